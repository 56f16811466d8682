//! `isles mines`: the fewest clicks that clear a Minesweeper board.

use std::path::Path;

use clap::{Args, ValueEnum};
use isles::Mines;
use isles_io::games::{Case, Format, Game, Window, cell, is_link};
use isles_io::text::counted;

use super::{Answer, Answers, Presentation, region_at};
use crate::console::Console;
use crate::draw::{Canvas, Glyph, Rgb, Sketch, Tiles};
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::json;

const EXAMPLES: &str = "\
Examples:
  isles mines boards.in                     One number for each board
  isles mines game.avf --format jsonl       Clicks, openings and islands of a replay
  isles mines board.mbf --clicks --show     Where to click
  isles mines '?b=1&m=...' --picture b.png  Draw the board in a link";

/// Count the fewest clicks that clear a Minesweeper board (its 3BV)
///
/// One click opens a whole region of cells that have no mine beside them, and the numbers around
/// it. Every other safe cell takes a click of its own.
///
/// A board is rows of `*` (mine) and `.`. With several in a file, each has the header `rows cols`.
/// Kick Start files, MBF and ABF boards, board links, and RAWVF and AVF replays are read too.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files or board links; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    inputs: Vec<FileArg>,

    /// The format of the files, if their content and extension do not tell
    #[arg(long, value_enum, value_name = "FORMAT")]
    input_format: Option<InputFormat>,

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
}

impl Command {
    pub fn run(&self, console: &mut Console) -> Outcome {
        self.presentation.each_input(console, &self.inputs, |answers| {
            let (window, format) = self.open(answers)?;
            answers.each_case(window, &Game::Mines, format, |answers, case| {
                answers.present(&Board { case, mines: &case.mines()?, lists_clicks: self.clicks })
            })
        })
    }

    fn open<'a>(&self, answers: &mut Answers<'a>) -> Outcome<(Window<'a>, Format)> {
        let input = answers.input;
        if is_link(input.argument()) && !Path::exists(input.as_ref()) {
            return Ok((Window::new(input.argument().as_bytes())?, Format::Link));
        }
        let window = answers.open()?;
        let format = match self.input_format {
            None => Format::detect(&Game::Mines, window.head(), input.extension())?,
            Some(InputFormat::Contest) => Format::Contest,
            Some(InputFormat::Mbf) => Format::Mbf,
            Some(InputFormat::Link) => Format::Link,
            Some(InputFormat::Rawvf) => Format::Rawvf,
            Some(InputFormat::Avf) => Format::Avf,
        };
        Ok((window, format))
    }
}

/// The colours in which Minesweeper writes the numbers 1 to 8.
const NUMBER_COLOURS: [u32; 8] =
    [0x1a4fd6, 0x1a7f37, 0xcf222e, 0x1b1f7a, 0x7d1a1a, 0x0b7a7a, 0x111111, 0x6e7781];
const MINE_GROUND: Rgb = Rgb::hex(0xc4c9d0);
const CLICK: Rgb = Rgb::hex(0xf27d0c);

struct Board<'a> {
    case: &'a Case<'a>,
    mines: &'a Mines,
    lists_clicks: bool,
}

impl Board<'_> {
    fn is_mine(&self, at: [usize; 2]) -> bool {
        self.case.get(at) == Some(cell::MINE)
    }

    /// An opening whose click uncovers a numbered cell.
    fn opening_beside(&self, [row, col]: [usize; 2]) -> Option<u64> {
        let around = |middle: usize| middle.saturating_sub(1)..=middle + 1;
        let mut neighbours = around(row).flat_map(|row| around(col).map(move |col| [row, col]));
        neighbours.find_map(|at| region_at(self.mines.openings(), at))
    }

    fn ground(&self, at: [usize; 2]) -> Rgb {
        let tint = |label, paleness| Rgb::of_label(label).mix(Rgb::WHITE, paleness);
        if self.is_mine(at) {
            MINE_GROUND
        } else if let Some(label) = region_at(self.mines.openings(), at) {
            tint(label, 0.3)
        } else {
            self.opening_beside(at).map_or(Rgb::WHITE, |label| tint(label, 0.72))
        }
    }
}

impl Answer for Board<'_> {
    fn print(&self, console: &mut Console, number: usize) -> Outcome {
        if self.case.is_numbered() {
            console.print("Case #")?;
            console.print_number(number)?;
            console.print(": ")?;
        }
        console.print_number(self.mines.clicks())?;
        console.print("\n")?;
        if self.lists_clicks {
            for [row, col] in self.mines.click_list()? {
                writeln!(console, "{row},{col}")?;
            }
        }
        Ok(())
    }

    fn json(&self) -> Outcome<String> {
        let (clicks, openings, islands) =
            (self.mines.clicks(), self.mines.openings().count(), self.mines.islands()?.count());
        let counts = format!(r#""clicks":{clicks},"openings":{openings},"islands":{islands}"#);
        if !self.lists_clicks {
            return Ok(counts);
        }
        let list = self.mines.click_list()?;
        Ok(format!(r#"{counts},"click_list":{}"#, json::array(list.iter().map(json::array))))
    }

    fn shape(&self) -> [usize; 2] {
        self.case.shape()
    }

    fn sketch(&self) -> Outcome<Sketch> {
        let (numbers, mut clicks) = (self.mines.numbers()?, self.mines.click_list()?);
        clicks.sort_unstable();
        Ok(Sketch::new(self.shape(), |at| {
            let glyph = match region_at(self.mines.openings(), at) {
                Some(label) => Glyph::of_label(label),
                None if self.is_mine(at) => Glyph::new('*'),
                None => Glyph::new((b'0' + numbers[at[0] * self.shape()[1] + at[1]]).into())
                    .on(self.ground(at)),
            };
            glyph.marked(clicks.binary_search(&at).is_ok())
        }))
    }

    fn picture(&self) -> Outcome<Canvas> {
        let caption = format!(
            "{}, {}, {}",
            counted(self.mines.clicks(), "click"),
            counted(self.mines.openings().count(), "opening"),
            counted(self.mines.islands()?.count(), "island"),
        );
        let mut tiles = Tiles::new(self.shape(), &caption, |at| self.ground(at))?;
        for click in self.mines.click_list()? {
            tiles.ring(click, CLICK);
        }
        let cols = self.shape()[1];
        for (index, number) in self.mines.numbers()?.into_iter().enumerate() {
            let at = [index / cols, index % cols];
            if self.is_mine(at) {
                tiles.disc(at, 0.5, Rgb::INK);
            } else if number > 0 {
                let colour = Rgb::hex(NUMBER_COLOURS[usize::from(number - 1)]);
                tiles.text(at, itoa::Buffer::new().format(number), colour);
            }
        }
        Ok(tiles.into_canvas())
    }
}
