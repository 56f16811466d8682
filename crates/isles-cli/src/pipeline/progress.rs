//! A progress bar, which appears on a terminal once a run has taken a while.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::console::Console;
use crate::failure::Outcome;

const PATIENCE: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(100);
const STEPS_PER_FILE: u64 = 1000;
const TEMPLATE: &str = "{spinner:.cyan} {bar:32.cyan/dim} {percent:>3}% {msg}{elapsed:.dim}";

/// The progress of a run. Every file counts the same.
pub struct Progress {
    bar: Option<ProgressBar>,
    files: usize,
    done: AtomicUsize,
}

impl Progress {
    pub fn new(files: usize) -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let steps = files as u64 * STEPS_PER_FILE;
            let bar = ProgressBar::with_draw_target(Some(steps), ProgressDrawTarget::hidden());
            if let Ok(style) = ProgressStyle::with_template(TEMPLATE) {
                bar.set_style(style.progress_chars("━╸─"));
            }
            let late = bar.clone();
            // Without this thread the run merely has no bar.
            let _ = thread::Builder::new().spawn(move || {
                thread::sleep(PATIENCE);
                late.set_draw_target(ProgressDrawTarget::stderr());
                late.enable_steady_tick(TICK);
            });
            bar
        });
        let progress = Self { bar, files, done: AtomicUsize::new(0) };
        progress.show_count(0);
        progress
    }

    fn show_count(&self, done: usize) {
        if let (Some(bar), files @ 2..) = (&self.bar, self.files) {
            // A file that is tried again ends twice.
            bar.set_message(format!("{} of {files} files ", done.min(files)));
        }
    }

    /// Takes the bar off the terminal while `print` runs.
    pub fn aside(
        &self,
        console: &mut Console,
        print: impl FnOnce(&mut Console) -> Outcome,
    ) -> Outcome {
        match &self.bar {
            Some(bar) => bar.suspend(|| print(console).and_then(|()| console.flush())),
            None => print(console),
        }
    }

    /// Starts on a file.
    pub fn meter(&self) -> Meter<'_> {
        Meter { progress: self, steps_per_cell: Cell::new(0.0), steps: Cell::new(0.0) }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// The progress of one file, which is complete when this is dropped.
pub struct Meter<'a> {
    progress: &'a Progress,
    steps_per_cell: Cell<f64>,
    steps: Cell<f64>,
}

impl Meter<'_> {
    /// Sets how many cells the file takes in all: the product of these numbers.
    pub fn expect(&self, factors: [usize; 3]) {
        let cells: f64 = factors.iter().map(|&factor| factor as f64).product();
        self.steps_per_cell.set(STEPS_PER_FILE as f64 / cells.max(1.0));
    }

    pub fn advance(&self, cells: usize) {
        self.move_to(self.steps.get() + cells as f64 * self.steps_per_cell.get());
    }

    fn move_to(&self, steps: f64) {
        let steps = steps.min(STEPS_PER_FILE as f64);
        let before = self.steps.replace(steps);
        if let Some(bar) = &self.progress.bar {
            bar.inc(steps as u64 - before as u64);
        }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.move_to(f64::INFINITY);
        self.progress.show_count(self.progress.done.fetch_add(1, Ordering::Relaxed) + 1);
    }
}
