//! What the user is told about a grid beside its result: warnings, a hint, and on a terminal a
//! summary.

use std::io::{self, IsTerminal};

use isles::Dropped;
use isles::Input;
use isles_io::raster::Number;
use isles_io::text::{Diagnostic, counted};

use super::origin::Origin;
use super::plan::Task;
use super::rule::Rule;
use super::settings::Settings;
use super::slabs::SlabSource;
use crate::console::Console;

/// A foreground that takes more of a picture than this is probably its ground.
const SUSPECT_PERCENT: u64 = 65;
/// A white foreground that takes more than this is so like paper that a log gets the hint too.
const PAPER_PERCENT: u64 = 80;

/// What was seen of one grid.
pub struct Notes {
    is_watched: bool,
    /// Whether `--dark` was given, if it is worth a hint that it may be wrong.
    polarity: Option<bool>,
    threshold: Option<Number>,
    /// The cells that were looked at, and how many of them are foreground.
    seen: u64,
    foreground: u64,
    /// The regions before and after cleaning.
    found: u64,
    kept: u64,
    dropped: Vec<(u64, &'static str)>,
    warnings: Vec<String>,
}

impl Notes {
    pub fn new(source: &SlabSource<'_>, settings: &Settings, rule: Rule) -> Self {
        let is_watched = io::stderr().is_terminal();
        let is_dark = settings.is_dark();
        // Where high values are shown dark, they are the foreground with `--dark` or without.
        let is_picture = source.raster.format().is_picture()
            && (settings.reading.stored_values || !source.header().shows_high_as_dark());
        Self {
            is_watched,
            polarity: (is_picture && settings.has_sides() && (is_watched || !is_dark))
                .then_some(is_dark),
            threshold: match rule {
                Rule::Threshold { threshold, .. } => Some(threshold),
                _ => None,
            },
            seen: 0,
            foreground: 0,
            found: 0,
            kept: 0,
            dropped: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Looking costs time, so with nobody watching it ends once no warning or hint is in sight.
    pub fn see_slab(&mut self, slab: &Input<'_>) -> isles::Result<()> {
        let may_hint = self.polarity.is_some() && (self.is_watched || self.is_suspect());
        if may_hint || self.foreground == self.seen {
            self.seen += slab.shape().iter().product::<usize>() as u64;
            self.foreground += slab.area()?;
        }
        Ok(())
    }

    pub fn see_threshold(&mut self, threshold: Option<f64>) {
        self.threshold = threshold.map(Number::Float);
    }

    pub fn threshold(&self) -> Option<Number> {
        self.threshold
    }

    pub fn see_count(&mut self, count: u64) {
        (self.found, self.kept) = (count, count);
    }

    pub fn see_cleaned(&mut self, [found, kept]: [u64; 2], dropped: Dropped) {
        (self.found, self.kept) = (found, kept);
        self.dropped = vec![
            (dropped.on_border, "on the border"),
            (dropped.too_small, "too small"),
            (dropped.too_large, "too large"),
            (dropped.not_passing, "failing --keep"),
            (dropped.not_largest, "not among the largest"),
        ];
        self.dropped.retain(|&(regions, _)| regions > 0);
    }

    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().cloned().chain(self.extreme())
    }

    pub fn tell(&self, console: &mut Console, origin: Origin<'_>, task: Task) {
        for warning in self.warnings() {
            console.warn(origin.input, &Diagnostic::new(origin.about(&warning)));
        }
        let name = origin.input.name();
        let is_bare = self.threshold.is_none() && self.dropped.is_empty();
        let repeats_result = task == Task::Count && is_bare && io::stdout().is_terminal();
        if self.is_watched && !repeats_result {
            console.summary(&format!("{name}: {}", origin.about(&self.summary())));
        }
        if let Some(hint) = self.hint() {
            console.hint(&format!("{name}: {}", origin.about(&hint)));
        }
    }

    /// A result that is seldom what the user was after.
    fn extreme(&self) -> Option<String> {
        match (self.found, self.kept) {
            (0, _) => Some("nothing is foreground".into()),
            (1, _) if self.foreground == self.seen => Some("everything is foreground".into()),
            (found, 0) => Some(format!("cleaning leaves nothing of {}", counted(found, "region"))),
            _ => None,
        }
    }

    fn summary(&self) -> String {
        let threshold = self.threshold.map(|threshold| match threshold {
            Number::Float(long) => Number::Float(format!("{long:.6e}").parse().unwrap_or(long)),
            whole => whole,
        });
        let threshold = threshold.map(|threshold| format!("threshold {threshold}, "));
        let mut summary = threshold.unwrap_or_default() + &counted(self.kept, "region");
        if !self.dropped.is_empty() {
            let dropped = self.dropped.iter().map(|(regions, why)| format!("{regions} {why}"));
            let dropped = dropped.collect::<Vec<_>>().join(", ");
            summary += &format!(" of {} (dropped {dropped})", self.found);
        }
        summary
    }

    fn hint(&self) -> Option<String> {
        let remedy = match self.polarity? {
            false => "for dark objects on a light ground, add --dark",
            true => "for light objects on a dark ground, leave out --dark",
        };
        let percent = self.percent();
        (self.is_suspect()).then(|| format!("{percent}% of it is foreground; {remedy}"))
    }

    fn is_suspect(&self) -> bool {
        match self.is_watched {
            true => self.percent() > SUSPECT_PERCENT,
            false => self.percent() > PAPER_PERCENT,
        }
    }

    fn percent(&self) -> u64 {
        self.foreground.saturating_mul(100) / self.seen.max(1)
    }
}
