//! `isles reach`: how many cells can be reached from the start, and whether the required ones can.

mod walk;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};
use isles::Connectivity;
use isles_io::games::{Format, Game, Rules, Start};
use isles_io::text::Diagnostic;

use super::{Answers, Presentation};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use walk::{Goals, Walk};

const EXAMPLES: &str = "\
Examples:
  isles reach rooms.in                         One number for each room
  isles reach levels/*.txt --require KD        Fail if a K or a D cannot be reached
  isles reach cave.txt --wall '#~' --from S    Start at the S, and let water block the way
  isles reach arena.map --from 16,38 --show    Draw the areas that are sealed off

Exit status: 1 if a required cell cannot be reached, 2 for bad input or usage.";

/// Count the cells that can be reached from the start, or check a game level
///
/// A room is rows of `.` (floor), `#` (wall) and one `@` (start). With several in a file, each has
/// the header `width height`. Moving AI maps are read too.
///
/// With --wall or --require the file is one level in any alphabet: every character that is not a
/// wall is floor, spaces included, and cells past the end of a short row are walls.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files to read; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    inputs: Vec<FileArg>,

    /// Where to start: a row and column counted from 0, or the character there [default: @]
    #[arg(long, value_name = "ROW,COL|CHAR", value_parser = start)]
    from: Option<Start>,

    /// The characters that are walls [default: #]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    wall: Vec<String>,

    /// A cell that must be reached; may be repeated
    #[arg(long, value_name = "ROW,COL", value_parser = cell)]
    to: Vec<[usize; 2]>,

    /// Characters whose every cell must be reached
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    require: Vec<String>,

    /// 4 for straight steps, 8 for diagonal ones too
    #[arg(long, value_name = "4|8", default_value = "4", value_parser = connectivity)]
    connectivity: Connectivity,

    /// The format of the files, if their content and the flags do not tell
    #[arg(long, value_enum, value_name = "FORMAT")]
    input_format: Option<InputFormat>,

    #[command(flatten)]
    presentation: Presentation,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum InputFormat {
    /// Rows of `.`, `#` and `@`, with or without headers
    Contest,
    /// One level in any alphabet
    Level,
    /// A Moving AI map
    Map,
}

impl Command {
    pub fn run(&self, console: &mut Console) -> Outcome {
        let is_level = !(self.wall.is_empty() && self.require.is_empty());
        if is_level && self.input_format == Some(InputFormat::Contest) {
            return Err(Failure::Fatal(
                "--wall and --require read a level, not `--input-format contest`".into(),
            ));
        }
        let walls = (!self.wall.is_empty()).then(|| self.wall.concat());
        let game = Game::Reach(Rules { start: self.from.unwrap_or_default(), walls, is_level });
        let goals = Goals { cells: &self.to, characters: &self.require.concat() };
        self.presentation
            .each_input(console, &self.inputs, |answers| self.solve(answers, &game, goals))
    }

    fn solve(&self, answers: &mut Answers<'_>, game: &Game, goals: Goals<'_>) -> Outcome {
        let window = answers.open()?;
        let format = match self.input_format {
            None => Format::detect(game, window.head(), answers.input.extension())?,
            Some(InputFormat::Contest) => Format::Contest,
            Some(InputFormat::Level) => Format::Level,
            Some(InputFormat::Map) => Format::MovingAi,
        };
        if format == Format::MovingAi && self.connectivity == Connectivity::EIGHT {
            let warning = "--connectivity 8 cuts corners, which Moving AI's rules forbid";
            answers.console.warn(answers.input, &Diagnostic::new(warning));
        }
        let mut was_read = false;
        let outcome = answers.each_case(window, game, format, |answers, case| {
            was_read = true;
            let reach = case.reach(self.connectivity)?;
            let walk = Walk::new(case, &reach, goals)?;
            // The verdict must stand even if nobody reads the answer.
            let presented = answers.present(&walk);
            walk.report_misses(answers.console, answers.input);
            presented
        });
        outcome.map_err(
            |failure| {
                if was_read { failure } else { self.with_advice(failure, format) }
            },
        )
    }

    /// A file that fails before its first case may only lack a flag.
    fn with_advice(&self, failure: Failure, format: Format) -> Failure {
        let is_located =
            matches!(&failure, Failure::Input { fault, .. } if fault.position().is_some());
        match format {
            Format::Contest if is_located => failure.with_hint(
                "to read one level in an alphabet of its own, name its walls, as in --wall '#'",
            ),
            Format::MovingAi if self.from.is_none() => {
                failure.with_hint("give the start with --from ROW,COL")
            }
            _ => failure,
        }
    }
}

fn cell(text: &str) -> Result<[usize; 2], &'static str> {
    let parse = || {
        let (row, col) = text.split_once(',')?;
        Some([row.trim().parse().ok()?, col.trim().parse().ok()?])
    };
    parse().ok_or("expected a row and a column counted from 0, as in 3,12")
}

fn start(text: &str) -> Result<Start, &'static str> {
    let start = text.parse().map(Start::Mark).or_else(|_| cell(text).map(Start::Cell));
    start.map_err(|_| "expected one character, or a row and a column counted from 0, as in 3,12")
}

fn connectivity(text: &str) -> Result<Connectivity, &'static str> {
    match text {
        "4" => Ok(Connectivity::FOUR),
        "8" => Ok(Connectivity::EIGHT),
        _ => Err("expected 4 or 8"),
    }
}
