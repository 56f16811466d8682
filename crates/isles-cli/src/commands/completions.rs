//! `isles completions`: a script that teaches a shell the commands and their flags.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::console::Console;
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  isles completions bash > ~/.local/share/bash-completion/completions/isles
  isles completions zsh > ~/.zfunc/_isles
  isles completions fish > ~/.config/fish/completions/isles.fish";

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// The shell
    shell: Shell,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        // The generator would panic on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "isles", &mut script);
        console.print(script)
    }
}
