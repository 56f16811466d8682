//! `isles dice`: the pips on each die in a picture.

use clap::{Args, ValueEnum};
use isles::Throw;
use isles_games::{Case, Format, Game, Window, cell};
use isles_io::text::counted;
use serde::Serialize;

use super::pips::{DieRow, Tally, print_pips, table_of};
use super::{Answer, Answers, Formats, Inputs, Presentation, photo, region_at};
use crate::console::Console;
use crate::draw::{Canvas, Glyph, Rgb, Sketch, Tiles};
use crate::failure::Outcome;
use crate::table::Columns;

const EXAMPLES: &str = "\
Examples:
  isles dice throws.in                      The pips of each throw, in ascending order
  isles dice throws.in --format jsonl       The same as JSON
  isles dice photos/ -o dice.csv            A row for each die
  isles dice photos/ --tally                How often each value came up
  isles dice throw.txt --picture throw.png  Draw each die in its own colour
  isles dice photo.jpg --picture dice.png   Read a photograph, and mark each die and pip

Exit status: 1 if the reading of a photograph is in doubt, 2 for bad input or usage.";

/// Count the pips on each die in a picture
///
/// A picture is a photograph taken from above, or rows of `.` (table), `*` (die) and `X` (pip).
/// In text, cells belong together when they share an edge, and each of several pictures in a file
/// has the header `width height`.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs<InputFormat>,

    /// Print only how often each value from 1 to 6 came up in all inputs
    ///
    /// On a terminal, the chi-squared test of fairness follows.
    #[arg(long, help_heading = "Output")]
    tally: bool,

    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Clone, Copy, ValueEnum)]
enum InputFormat {
    /// Rows of `.`, `*` and `X`, with or without headers
    #[value(alias = "text")]
    Contest,
    /// A photograph: JPEG, PNG, TIFF, WebP, BMP, GIF, Netpbm or NPY
    Photo,
}

impl Formats for InputFormat {
    fn knows(extension: &str) -> bool {
        use isles_io::raster::Format;
        extension.parse().is_ok_and(|format: Format| format.is_picture() || format == Format::Npy)
    }
}

impl Command {
    pub fn run(&self, console: &mut Console) -> Outcome {
        let mut tally = self.tally.then(Tally::default);
        self.presentation
            .each_input(console, &self.inputs, tally.as_mut(), |answers| self.solve(answers))
    }

    fn solve(&self, answers: &mut Answers<'_>) -> Outcome {
        let window = answers.open()?;
        let format = self.inputs.input_format.unwrap_or_else(|| {
            if photo::is_picture(window.head(), answers.input) {
                InputFormat::Photo
            } else {
                InputFormat::Contest
            }
        });
        match format {
            InputFormat::Photo => photo::solve(answers, window),
            InputFormat::Contest if answers.is_plain() => solve_plainly(answers, window),
            InputFormat::Contest => {
                answers.each_case(window, &Game::Dice, Format::Contest, solve_case)
            }
        }
    }
}

fn solve_case(answers: &mut Answers<'_>, case: &Case<'_>) -> Outcome {
    answers.present(&TextThrow { case, throw: &case.dice()? })
}

/// Gives only the counts, which is faster.
fn solve_plainly(answers: &mut Answers<'_>, window: Window<'_>) -> Outcome {
    let mut pips = Vec::new();
    answers.each_case(window, &Game::Dice, Format::Contest, |answers, case| {
        case.pips(&mut pips)?;
        let number = answers.next_case()?;
        print_pips(answers.console, number, &pips)
    })
}

const TABLE: Rgb = Rgb::hex(0xf3f4f6);

/// A throw that was given as text.
struct TextThrow<'a> {
    case: &'a Case<'a>,
    throw: &'a Throw,
}

impl TextThrow<'_> {
    fn is_pip(&self, at: [usize; 2]) -> bool {
        self.case.get(at) == Some(cell::PIP)
    }
}

impl Answer for TextThrow<'_> {
    fn print(&self, console: &mut Console, number: usize) -> Outcome {
        print_pips(console, number, &self.throw.pips())
    }

    fn json(&self) -> Outcome<impl Serialize> {
        Ok(serde_json::json!({ "pips": self.throw.pips() }))
    }

    fn table(&self) -> Outcome<Columns> {
        let regions = self.throw.dice().measure()?;
        let dice = regions.iter().zip(self.throw.pips_by_die());
        let dice = dice.map(|(die, &value)| DieRow {
            value,
            bounds: [die.rows(), die.cols()].into(),
            doubt: 0.0,
        });
        Ok(table_of(&dice.collect::<Vec<_>>(), true))
    }

    fn pips(&self) -> Vec<u64> {
        self.throw.pips()
    }

    fn shape(&self) -> [usize; 2] {
        self.case.shape()
    }

    fn sketch(&self) -> Outcome<Sketch> {
        Ok(Sketch::new(self.shape(), |at| match region_at(self.throw.dice(), at) {
            None => Glyph::new('.'),
            Some(_) if self.is_pip(at) => Glyph::new('X').on(Rgb::WHITE),
            Some(die) => Glyph::of_label(die),
        }))
    }

    fn picture(&self) -> Outcome<Canvas> {
        let pips = self.throw.pips();
        let caption = format!(
            "{} {}, {}",
            pips.len(),
            if pips.len() == 1 { "die" } else { "dice" },
            counted(pips.iter().sum::<u64>(), "pip"),
        );
        let mut tiles =
            Tiles::new(self.shape(), &caption, |at| match region_at(self.throw.dice(), at) {
                None => TABLE,
                Some(_) if self.is_pip(at) => Rgb::INK,
                Some(die) => Rgb::of_label(die).mix(Rgb::WHITE, 0.3),
            })?;
        let (firsts, cols) = (self.throw.dice().first_pixels()?, self.shape()[1]);
        for (die, (first, count)) in (1..).zip(firsts.into_iter().zip(self.throw.pips_by_die())) {
            tiles.tag(
                [first / cols, first % cols],
                &count.to_string(),
                Rgb::of_label(die).mix(Rgb::INK, 0.45),
            );
        }
        Ok(tiles.into_canvas())
    }
}
