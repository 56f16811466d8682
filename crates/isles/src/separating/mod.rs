//! Distances, and cutting touching objects apart.

mod basins;
mod by_intensity;
mod distance;
mod front;
mod grow;
mod neck;
mod neighbours;
mod passes;
mod queue;
mod ridges;
mod shallow;
mod split;
mod terrain;
mod watershed;
