//! The `isles` command.

mod batch;
mod commands;
mod console;
mod draw;
mod failure;
mod file_arg;
mod flags;
mod json;
mod memory;
mod outputs;
mod picture_files;
mod short_help;
mod signals;
mod table;
mod viewer;
#[cfg(any(windows, test))]
mod wildcards;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use isles::Opt;
use isles_core::SimdLevel;

use commands::Cli;
use console::Console;
use flags::JobFlags;

fn main() -> ExitCode {
    console::catch_limits();
    signals::spare_outputs();
    silence_caught_panics();
    let mut console = Console::new();
    if let Some(warning) = SimdLevel::warning() {
        console.warn_of_setting(&warning);
    }
    let outcome = match parse() {
        _ if asks_for_configuration() => console.print(isles::configuration()),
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
    let (mut command, words) = (Cli::command(), std::env::args_os());
    if std::env::args_os().any(|word| word == "-h") {
        command = short_help::shorten(command);
    }
    #[cfg(windows)]
    let words = wildcards::expand(&command, words);
    let has_limit =
        |it: &&clap::Command| it.get_arguments().any(|arg| arg.get_id() == Opt::MaxMemory.name());
    let limited = Vec::from_iter(
        command.get_subcommands().filter(has_limit).map(|it| it.get_name().to_owned()),
    );
    let arguments = command.try_get_matches_from(words)?;
    if let Some((_, flags)) =
        arguments.subcommand().filter(|&(name, _)| limited.iter().any(|it| it == name))
    {
        memory::enforce(JobFlags::from_arg_matches(flags)?.job().memory_limit());
    }
    Cli::from_arg_matches(&arguments)
}
