//! What the benchmarks share.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_secs_f64())
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
