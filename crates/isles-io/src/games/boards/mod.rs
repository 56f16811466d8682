//! The Minesweeper boards that players exchange.

pub(super) mod avf;
pub(super) mod link;
pub(super) mod mbf;
mod mine_list;
pub(super) mod rawvf;
