//! The `isles` command.

mod commands;
mod console;
mod draw;
mod failure;
mod file_arg;
mod json;
mod picture_files;
mod pipeline;
mod table;

use std::process::ExitCode;

use clap::Parser;

use commands::Cli;
use console::Console;

fn main() -> ExitCode {
    console::catch_limits();
    let mut console = Console::new();
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.run(&mut console),
        Err(usage) => console.explain_usage(&usage),
    };
    console.finish(outcome)
}
