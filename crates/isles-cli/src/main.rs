//! The `isles` command.

mod commands;
mod console;
mod draw;
mod failure;
mod file_arg;
mod json;
mod memory;
mod outputs;
mod picture_files;
mod pipeline;
mod signals;
mod table;
#[cfg(any(windows, test))]
mod wildcards;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use isles_core::SimdLevel;

use commands::Cli;
use console::Console;

fn main() -> ExitCode {
    console::catch_limits();
    signals::spare_outputs();
    silence_caught_panics();
    let mut console = Console::new();
    if let Some(warning) = SimdLevel::warning() {
        console.warn_of_setting(&warning);
    }
    let outcome = match parse() {
        _ if asks_for_configuration() => console.print(isles::internal::configuration()),
        Ok(cli) => cli.run(&mut console),
        Err(usage) => console.explain_usage(&usage),
    };
    console.finish(outcome)
}

/// A decoder's panic is reported as an error of its file, and that is enough.
fn silence_caught_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !isles_io::raster::catches_panics() {
            usual(panic);
        }
    }));
}

/// Whether the arguments are `--version --verbose`. The parser stops at the first of the two.
fn asks_for_configuration() -> bool {
    let arguments: Vec<_> = std::env::args_os().skip(1).take(3).collect();
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    arguments.len() == 2 && has("--verbose") && (has("--version") || has("-V"))
}

/// Reads the arguments, and puts `--max-memory` in force for any command that has it.
fn parse() -> Result<Cli, clap::Error> {
    let (command, words) = (Cli::command(), std::env::args_os());
    #[cfg(windows)]
    let words = wildcards::expand(&command, words);
    let arguments = command.try_get_matches_from(words)?;
    let limit =
        arguments.subcommand().and_then(|(_, flags)| flags.try_get_one("max_memory").ok()?);
    if let Some(&limit) = limit {
        memory::enforce(limit);
    }
    Cli::from_arg_matches(&arguments)
}
