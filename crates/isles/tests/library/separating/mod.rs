//! Thresholds, distances and cuts, against brute force.

mod choosing;
mod distances;
mod noise;
mod pieces;
