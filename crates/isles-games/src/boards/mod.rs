//! The Minesweeper boards that players exchange.

pub(super) mod avf;
pub(super) mod evf;
mod fields;
pub(super) mod link;
pub(super) mod mbf;
mod mine_list;
pub(super) mod mvf;
pub(super) mod rawvf;
pub(super) mod rmv;
