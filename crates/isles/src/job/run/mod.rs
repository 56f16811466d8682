//! The work on one grid, which gives the same answers whether the grid is held or streamed.
//!
//! A [`Found`] does nothing until it is asked for a result. It then makes a [`Plan`](plan::Plan) for
//! that, and either holds the grid or hands it to a [`Stream`](stream::Stream).

mod auto;
mod crew;
mod found;
mod globe;
mod grids;
mod ground;
mod intensities;
mod origin;
mod otsu;
mod overlays;
mod plan;
mod report;
mod rule;
mod scale;
mod seconds;
mod stream;
mod study;

pub use crew::Crew;
pub use found::Found;
pub use grids::Grids;
pub use origin::Origin;
pub(super) use plan::Task;
pub use report::Report;
pub(super) use rule::exactly;
pub use scale::pixel_centres;
pub(super) use scale::sides_in_words;
