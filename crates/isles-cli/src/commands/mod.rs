//! The commands. Each module holds one command's flags, its help and its work.

mod completions;
mod info;
mod regions;
mod solvers;
mod view;

use clap::{Parser, Subcommand};

use crate::console::Console;
use crate::failure::Outcome;
use regions::{clean, contacts, count, distance, label, measure, outline, overlap, summary};
use solvers::{dice, mines, reach};

/// Find, count and measure connected regions in text maps, pictures and volumes
#[derive(Parser)]
#[command(name = "isles", version, max_term_width = 100, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  isles count cells.png --auto           The number of objects in a raw picture
  isles count scan.tif --dark            The number of black marks on a page
  isles measure *.png --threshold otsu   A table of the bright objects in each picture
  isles mines board.mbf --show           The fewest clicks that clear a board
  isles dice throw.txt                   The pips on each die
  isles reach level.txt --require KD     Can every K and D be reached from the @?

In a volume, a pixel is a voxel and an area is a volume.

`isles --version --verbose` names the vector code in use, which ISLES_SIMD can cap.

Exit status: 0 for success, 1 for a failed check, 2 for bad input or usage.";

#[derive(Subcommand)]
enum Command {
    Count(count::Command),
    Measure(measure::Command),
    Summary(summary::Command),
    View(view::Command),
    Label(label::Command),
    Clean(clean::Command),
    Distance(distance::Command),
    Contacts(contacts::Command),
    Overlap(overlap::Command),
    Outline(outline::Command),
    Info(info::Command),
    Mines(mines::Command),
    Dice(dice::Command),
    Reach(reach::Command),
    Completions(completions::Command),
}

impl Cli {
    pub fn run(self, console: &mut Console) -> Outcome {
        match self.command {
            Command::Count(command) => command.run(console),
            Command::Measure(command) => command.run(console),
            Command::Summary(command) => command.run(console),
            Command::View(command) => command.run(console),
            Command::Label(command) => command.run(console),
            Command::Clean(command) => command.run(console),
            Command::Distance(command) => command.run(console),
            Command::Contacts(command) => command.run(console),
            Command::Overlap(command) => command.run(console),
            Command::Outline(command) => command.run(console),
            Command::Info(command) => command.run(console),
            Command::Mines(command) => command.run(console),
            Command::Dice(command) => command.run(console),
            Command::Reach(command) => command.run(console),
            Command::Completions(command) => command.run(console),
        }
    }
}
