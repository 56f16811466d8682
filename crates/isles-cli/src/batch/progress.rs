//! A progress bar, which appears on a terminal once a run has taken a while.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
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

    /// Whether a person is looking on.
    pub fn is_shown(&self) -> bool {
        self.bar.is_some()
    }

    /// Starts on a file.
    pub fn meter(&self) -> Meter<'_> {
        Meter { progress: self, done: Mutex::new(0.0) }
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
    /// From 0 to 1.
    done: Mutex<f64>,
}

impl Meter<'_> {
    /// Counts a further share of the file as done.
    pub fn advance(&self, share: f64) {
        if let Some(bar) = &self.progress.bar {
            let steps = |done: f64| (done * STEPS_PER_FILE as f64) as u64;
            let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
            let before = steps(*done);
            *done = (*done + share).min(1.0);
            bar.inc(steps(*done) - before);
        }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.advance(1.0);
        self.progress.show_count(self.progress.done.fetch_add(1, Ordering::Relaxed) + 1);
    }
}
