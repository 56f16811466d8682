//! The server behind `isles view`. The page itself is in `page/`, beside `src/`.
//!
//! The page holds the settings and sends them with each request. The server turns them into a
//! [`Job`](isles::Job), and keeps only the pixels that are shown and the last good result.

mod backdrops;
mod findings;
mod latest;
mod page;
mod reply;
mod routes;
mod server;
mod settings;
mod spelling;

pub use server::Server;
pub use settings::Inputs;
