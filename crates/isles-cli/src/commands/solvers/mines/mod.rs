//! `isles mines`: the fewest clicks that clear a Minesweeper board.

mod board;

use std::path::Path;

use board::{Board, print_clicks};
use clap::{Args, ValueEnum};
use isles::Chords;
use isles_games::{Format, Game, Window, is_link};

use super::{Answers, Formats, Inputs, Presentation};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::table;

const EXAMPLES: &str = "\
Examples:
  isles mines boards.in                     One number for each board
  isles mines game.avf --format jsonl       Clicks, openings and islands of a replay
  isles mines replays/ -o boards.csv        The same as a table
  isles mines board.mbf --clicks --show     Where to click
  isles mines game.evf --chords --clicks    The fewest moves with flags and chords
  isles mines '?b=1&m=...' --picture b.png  Draw the board in a link

Exit status: 1 if a count with chords is not proved, 2 for bad input or usage.";

/// Count the fewest clicks that clear a Minesweeper board (its 3BV)
///
/// One click opens a whole region of cells that have no mine beside them, and the numbers around
/// it. Every other safe cell takes a click of its own.
///
/// A board is rows of `*` (mine) and `.`. With several in a file, each has the header `rows cols`.
/// Kick Start files, MBF and ABF boards, board links, and AVF, EVF, MVF, RAWVF and RMV replays
/// are read too.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("files", |arg| arg.help("Files, folders or board links; - is standard input")))]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs<InputFormat>,

    /// Allow flags and chords, and count the fewest clicks with them
    ///
    /// Opening a cell, flagging a mine and chording a number each take one click. The count is
    /// proved to be the least, or else its bounds are told and the status is 1. With --clicks, each line is
    /// `open`, `flag` or `chord` and then the cell.
    #[arg(long)]
    chords: bool,

    /// List a shortest sequence of clicks after each count, as ROW,COL from 0
    #[arg(long, help_heading = "Output")]
    clicks: bool,

    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Clone, Copy, ValueEnum)]
enum InputFormat {
    /// Rows of `*` and `.`, with or without headers
    #[value(alias = "text")]
    Contest,
    /// MBF or ABF, binary or in hex
    #[value(aliases = ["abf", "hex"])]
    Mbf,
    /// Board links, one to a line
    Link,
    /// A replay in text
    Rawvf,
    /// A replay from Minesweeper Arbiter
    Avf,
    /// A replay from Metasweeper
    Evf,
    /// A replay from Viennasweeper
    Rmv,
    /// A replay from Minesweeper Clone
    Mvf,
}

impl Formats for InputFormat {
    fn knows(extension: &str) -> bool {
        matches!(extension, "mbf" | "abf" | "rawvf" | "avf" | "evf" | "rmv" | "mvf")
    }
}

impl Command {
    pub fn run(&self, console: &mut Console) -> Outcome {
        self.presentation.each_input(console, &self.inputs, None, |answers| {
            let is_table =
                answers.ledger.as_ref().is_some_and(|ledger| ledger.format != table::Format::Jsonl);
            if self.clicks && is_table {
                return Err(Failure::Fatal(
                    "--clicks is a list, and cannot go with a table: give --format text or jsonl"
                        .into(),
                ));
            }
            let (window, format) = self.open(answers)?;
            answers.each_case(window, &Game::Mines, format, |answers, case| {
                if answers.is_plain() && !self.chords && !self.clicks {
                    let (clicks, number) = (case.clicks()?, answers.next_case()?);
                    return print_clicks(answers.console, case, number, clicks);
                }
                let mines = &case.mines()?;
                let chords = self.chords.then(|| mines.chords()).transpose()?;
                let (chords, lists_clicks) = (chords.as_ref(), self.clicks);
                // The verdict must stand even if nobody reads the answer.
                let presented = answers.present(&Board { case, mines, chords, lists_clicks });
                if let Some(doubt) = chords.and_then(Chords::doubt) {
                    answers
                        .console
                        .doubt(answers.input, &format!("case {}: {doubt}", answers.count));
                }
                presented
            })
        })
    }

    fn open<'a>(&self, answers: &mut Answers<'a>) -> Outcome<(Window<'a>, Format)> {
        let input = answers.input;
        if is_link(input.argument()) && !Path::exists(input.as_ref()) {
            return Ok((Window::new(input.argument().as_bytes())?, Format::Link));
        }
        let window = answers.open()?;
        let format = match self.inputs.input_format {
            None => Format::detect(&Game::Mines, window.head(), input.extension())?,
            Some(InputFormat::Contest) => Format::Contest,
            Some(InputFormat::Mbf) => Format::Mbf,
            Some(InputFormat::Link) => Format::Link,
            Some(InputFormat::Rawvf) => Format::Rawvf,
            Some(InputFormat::Avf) => Format::Avf,
            Some(InputFormat::Evf) => Format::Evf,
            Some(InputFormat::Rmv) => Format::Rmv,
            Some(InputFormat::Mvf) => Format::Mvf,
        };
        Ok((window, format))
    }
}
