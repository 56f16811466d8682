//! Thresholds, distances and cuts, against brute force.
