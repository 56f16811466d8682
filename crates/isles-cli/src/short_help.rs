//! What `-h` shows of a command on grids: its own flags and the commonest of the job's, on one screen.

use clap::{Arg, Command};
use isles::Opt;

/// The shared flags that `-h` lists, by their ids, each with words that fit on one line of 80 columns.
const COMMON: [(&str, &str); 10] = [
    ("auto", "Find compact objects in a raw picture or volume"),
    ("threshold", "Choose what is above N, or otsu, li or triangle"),
    ("dark", "The objects are darker than their ground"),
    ("by_value", "Each patch of equal value is a region"),
    ("by_label", "The input is a label image"),
    ("channel", "The channel or band to read, from 0"),
    ("split", "Cut touching, roundish objects apart"),
    ("drop_border", "Drop the regions that touch the edge"),
    ("min_area", "Drop the regions of fewer than N pixels"),
    ("picture", "Draw the numbered regions in this PNG"),
];

/// Those that it adds for the commands that measure.
const MEASURING: [(&str, &str); 3] = [
    ("spacing", "A pixel's size, such as 0.5um, or `file`"),
    ("unit", "The unit of the table, such as um, ha or ml"),
    ("intensity", "Measure the intensities of this file"),
];

/// Shortens the help of each subcommand that runs a job. What it parses stays the same.
pub fn shorten(command: Command) -> Command {
    command.mut_subcommands(|command| {
        if !command.get_arguments().any(|arg| arg.get_id() == Opt::Threshold.name()) {
            return command;
        }
        let name = command.get_name().to_owned();
        let measures = matches!(name.as_str(), "measure" | "summary" | "outline" | "view");
        let after = format!("`isles {name} --help` has every flag, and examples.");
        let long = command.get_after_help().cloned().unwrap_or_default();
        command.mut_args(|arg| shorten_flag(arg, measures)).after_help(after).after_long_help(long)
    })
}

fn shorten_flag(arg: Arg, measures: bool) -> Arg {
    let more: &[_] = if measures { &MEASURING } else { &[] };
    if let Some(&(_, words)) = COMMON.iter().chain(more).find(|(id, _)| arg.get_id() == id) {
        return arg.help(words).help_heading(None);
    }
    // A command's own flags have no heading.
    let is_shared = arg.get_help_heading().is_some();
    arg.hide_short_help(is_shared)
}
