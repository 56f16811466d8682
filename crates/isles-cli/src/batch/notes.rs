//! What the user is told about a grid beside its result: warnings, and on a terminal a summary and a hint.

use std::io::{self, IsTerminal};

use isles::job::{Number, Origin, Report};
use isles_io::text::{Diagnostic, counted};

use crate::console::Console;
use crate::failure::AsFlags;
use crate::file_arg::FileArg;

/// A message about one grid, to follow the file's name.
pub fn about(origin: Origin, message: &str) -> String {
    origin.places().map(|place| place.spelled(&AsFlags) + ": ").collect::<String>() + message
}

/// If the result `is_count` on a terminal, a summary that would only repeat it is left out.
pub fn tell(
    console: &mut Console,
    input: &FileArg,
    origin: Origin,
    report: &Report,
    is_count: bool,
) {
    for warning in warnings(report) {
        console.warn(input, &Diagnostic::new(about(origin, &warning)));
    }
    let named = |message: &str| format!("{}: {}", input.name(), about(origin, message));
    let is_bare = report.threshold.is_none() && report.found == report.kept;
    if io::stderr().is_terminal() && !(is_count && is_bare && io::stdout().is_terminal()) {
        if let Some(flags) = report.flags() {
            console.summary(&named(&format!("--auto is {flags}")));
        }
        console.summary(&named(&summary(report)));
    }
    if let Some(hint) = hint(report) {
        console.hint(&named(&hint));
    }
}

pub fn warnings(report: &Report) -> impl Iterator<Item = String> {
    report.warnings.iter().map(|warning| warning.spelled(&AsFlags)).chain(extreme(report))
}

/// What to do about a ground that may have been taken for the foreground.
pub fn hint(report: &Report) -> Option<String> {
    let (percent, is_dark) = report.ground?;
    let remedy = if is_dark {
        "for light objects on a dark ground, leave out --dark"
    } else {
        "for dark objects on a light ground, add --dark"
    };
    Some(format!("{percent}% of it is one region that reaches every edge; {remedy}"))
}

/// A result that is seldom what the user was after.
fn extreme(report: &Report) -> Option<String> {
    match (report.found, report.kept) {
        _ if report.warnings.contains(&isles::job::Warning::Noise) => None,
        (0, _) => Some("nothing is foreground".into()),
        (1, _) if report.is_full => Some("everything is foreground".into()),
        (found, 0) => Some(format!("cleaning leaves nothing of {}", counted(found, "region"))),
        _ => None,
    }
}

fn summary(report: &Report) -> String {
    let threshold = report.threshold.map(|threshold| match threshold {
        Number::Float(long) => Number::Float(format!("{long:.6e}").parse().unwrap_or(long)),
        whole => whole,
    });
    let threshold = threshold.map(|threshold| format!("threshold {threshold}, "));
    let mut summary = threshold.unwrap_or_default() + &counted(report.kept, "region");
    let dropped = dropped(report);
    if !dropped.is_empty() {
        summary += &format!(" of {} (dropped {})", report.found, dropped.join(", "));
    }
    summary
}

/// How many regions were dropped for each reason that applies.
pub fn dropped(report: &Report) -> Vec<String> {
    let dropped = [
        (report.dropped.on_border, "on the border"),
        (report.dropped.too_small, "too small"),
        (report.dropped.too_large, "too large"),
        (report.dropped.not_passing, "failing --keep"),
        (report.dropped.not_largest, "not among the largest"),
        (report.dropped.emptied, "emptied by --minus"),
    ];
    let dropped = dropped.iter().filter(|(regions, _)| *regions > 0);
    dropped.map(|(regions, why)| format!("{regions} {why}")).collect()
}
