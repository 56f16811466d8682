//! What was seen of a grid, beside its result.

use isles_io::raster::Number;

use crate::job::messages::Warning;
use crate::{Dropped, Opt};

/// What a job has seen of one grid so far.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The one number that chose the foreground, if there was one.
    pub threshold: Option<Number>,
    /// The options that `auto` stood for, each with its value as [`Job::set`](crate::Job::set) takes it.
    pub auto: Vec<(Opt, String)>,
    /// The number of regions before any was dropped.
    pub found: u64,
    /// The number that remain.
    pub kept: u64,
    /// How many were dropped for each reason.
    pub dropped: Dropped,
    /// Whether every pixel is foreground. Only a grid that [is watched](crate::Found::watch) tells.
    pub is_full: bool,
    /// The percentage of such a picture that one region covers, if that reaches every edge and is so
    /// large that the other side of the threshold was probably meant; and whether it is the dark side.
    pub ground: Option<(u64, bool)>,
    /// What the user should hear.
    pub warnings: Vec<Warning>,
}

impl Report {
    /// The command's flags that give the same regions in place of `--auto` and `--diameter`, if those
    /// were used.
    pub fn flags(&self) -> Option<String> {
        let flags = self.auto.iter().map(|(option, value)| {
            format!("--{} {value}", option.name().replace('_', "-")).trim_end().to_owned()
        });
        (!self.auto.is_empty()).then(|| Vec::from_iter(flags).join(" "))
    }

    pub(in crate::job) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(in crate::job) fn count(&mut self, found: u64, kept: u64, dropped: Dropped) {
        (self.found, self.kept, self.dropped) = (found, kept, dropped);
    }
}
