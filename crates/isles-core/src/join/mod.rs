//! Joins runs into regions: within a part, and then across the seams between parts.

pub(crate) mod contacts;
pub(crate) mod forest;
pub(crate) mod links;
mod outside;
pub(crate) mod part;
pub(crate) mod seams;
pub(crate) mod small;
