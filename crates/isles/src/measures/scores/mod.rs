//! Scores of a segmentation against its truth, beyond what the table of overlaps holds.

mod classes;
mod matching;
mod nearest;
mod point_tree;
mod surface;

pub(super) use matching::{Candidate, best_matches};
