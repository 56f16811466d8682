//! Distances, and cutting touching objects apart.
