//! `count`, `measure`, `label` and `clean`.

mod batches;
mod choosing;
mod drawing;
pub mod files;
mod outputs;
mod streaming;
mod tables;
#[cfg(target_os = "linux")]
mod terminal;

use crate::sandbox::{Run, Sandbox};

/// Runs on a text grid whose rows are separated by `/`.
fn on(rows: &str, arguments: &str) -> Run {
    Sandbox::new().feed(arguments, rows.replace('/', "\n") + "\n")
}

/// The labels of a file, as rows that are separated by `/`.
#[track_caller]
fn labels(file: impl AsRef<[u8]>, flags: &str) -> String {
    let run = Sandbox::new().feed(&format!("label - -o - {flags}"), file);
    run.ended(0, "").trim_end().replace('\n', "/")
}

/// The values of one column of CSV that has no quoted field, separated by spaces.
#[track_caller]
pub fn column(csv: &str, name: &str) -> String {
    let mut rows = csv.lines().map(|line| line.split(','));
    let index = rows.next().unwrap().position(|field| field == name).unwrap();
    let values: Vec<&str> = rows.map(|mut row| row.nth(index).unwrap()).collect();
    values.join(" ")
}
