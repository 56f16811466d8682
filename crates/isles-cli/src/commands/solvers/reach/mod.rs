//! `isles reach`: how many cells can be reached from the start, and whether the required ones can.

mod door_tally;
mod goals;
mod walk;

use std::path::Path;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};
use isles::Connectivity;
use isles_games::{Case, Format, Game, Rules, Start, Window, read_levels};
use isles_io::text::Diagnostic;

use super::{Answers, Formats, Inputs, Presentation};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use door_tally::DoorTally;
use goals::{Lock, Quest};
use walk::Walk;

const EXAMPLES: &str = "\
Examples:
  isles reach rooms.in                         One number for each room
  isles reach levels/*.txt --require KD        Fail if a K or a D cannot be reached
  isles reach cave.txt --wall '#~' --from S    Start at the S, and let water block the way
  isles reach arena.map --from 16,38 --show    Draw the areas that are sealed off
  isles reach keep.txt --door D=K --require E --steps
                                               The steps to the E, with the walk to fetch a K
  isles reach world.ldtk --wall-layer Walls --from Player --require Exit --door Gate=Key
                                               Check each level of a project

Exit status: 1 if a required cell cannot be reached, 2 for bad input or usage.";

/// Count the cells that can be reached from the start, or check a game level
///
/// A room is rows of `.` (floor), `#` (wall) and one `@` (start). With several in a file, each has
/// the header `width height`. Moving AI maps are read too.
///
/// With --wall, --require or --door the file is one level in any alphabet: every character that is
/// not a wall is floor, spaces included, and cells past the end of a short row are walls.
///
/// In a Tiled map (.tmx, .tmj) or an LDtk project (.ldtk), layers give the walls, and --from,
/// --require and --door take the names or classes of objects.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs<InputFormat>,

    /// Where to start: a row and column counted from 0, a character or an object [default: @]
    #[arg(long, value_name = "ROW,COL|CHAR|NAME", value_parser = start)]
    from: Option<Start>,

    /// The characters that are walls [default: #]
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    wall: Vec<String>,

    /// A layer of Tiled or LDtk whose tiles or values are walls; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "wall")]
    wall_layer: Vec<String>,

    /// A layer of Tiled or LDtk whose empty cells are walls; if repeated, those empty in all
    #[arg(long, value_name = "NAME", conflicts_with = "wall")]
    floor_layer: Vec<String>,

    /// Character or object D is a wall until a K has been reached; may be repeated
    #[arg(long, value_name = "D=K", allow_hyphen_values = true, value_parser = lock)]
    door: Vec<Lock>,

    /// A cell that must be reached; may be repeated
    #[arg(long, value_name = "ROW,COL", value_parser = cell)]
    to: Vec<[usize; 2]>,

    /// Characters whose every cell must be reached, or one name of objects; may be repeated
    #[arg(long, value_name = "CHARS|NAME", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    require: Vec<String>,

    /// Also give the fewest steps to each required cell, with the walks to fetch keys
    #[arg(long)]
    steps: bool,

    /// 4 for straight steps, 8 for diagonal ones too
    #[arg(long, value_name = "4|8", default_value = "4", value_parser = connectivity)]
    connectivity: Connectivity,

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
    /// A Tiled map, in XML or JSON
    #[value(aliases = ["tmx", "tmj"])]
    Tiled,
    /// An LDtk project
    Ldtk,
}

impl Formats for InputFormat {
    fn knows(extension: &str) -> bool {
        matches!(extension, "map" | "tmx" | "tmj" | "ldtk")
    }
}

impl Command {
    pub fn run(&self, console: &mut Console) -> Outcome {
        let is_level = !(self.wall.is_empty() && self.require.is_empty() && self.door.is_empty());
        if is_level && self.inputs.input_format == Some(InputFormat::Contest) {
            return Err(Failure::Fatal(
                "--wall, --require and --door read a level, not `--input-format contest`".into(),
            ));
        }
        if self.steps && self.to.is_empty() && self.require.is_empty() {
            return Err(Failure::Fatal("--steps needs a goal from --require or --to".into()));
        }
        let rules = Rules {
            start: self.from.clone().unwrap_or_default(),
            walls: (!self.wall.is_empty()).then(|| self.wall.concat()),
            is_level,
            wall_layers: self.wall_layer.clone(),
            floor_layers: self.floor_layer.clone(),
        };
        let mut tally = DoorTally::new(&self.door);
        let inputs = &self.inputs;
        self.presentation
            .each_input(console, inputs, |answers| self.solve(answers, &rules, &mut tally))?;
        tally.expect_each_somewhere()
    }

    fn solve(&self, answers: &mut Answers<'_>, rules: &Rules, tally: &mut DoorTally) -> Outcome {
        let (window, game) = (answers.open()?, Game::Reach(rules.clone()));
        let format = self.format(answers, rules, &window)?;
        let quest = Quest {
            cells: &self.to,
            names: self.required_names(format),
            locks: &self.door,
            connectivity: self.connectivity,
            counts_steps: self.steps,
        };
        let has_quest = !(self.to.is_empty() && self.require.is_empty() && self.door.is_empty());
        let wants_only_area = answers.is_plain() && !has_quest && format == Format::Contest;
        let mut was_read = false;
        let mut answer = |answers: &mut Answers<'_>, case: &Case<'_>| {
            was_read = true;
            if wants_only_area {
                let area = case.reached_area(self.connectivity)?;
                answers.next_case()?;
                answers.console.print_number(area)?;
                return answers.console.print("\n");
            }
            tally.note(case, &self.door);
            let progress = quest.attempt(case)?;
            let walk = Walk { case, progress: &progress };
            // The verdict must stand even if nobody reads the answer.
            let presented = answers.present(&walk);
            walk.report_misses(answers.console, answers.input)?;
            presented
        };
        let outcome = match format {
            Format::Editor => each_level(answers, window, rules, &mut answer),
            _ => answers.each_case(window, &game, format, &mut answer),
        };
        outcome.map_err(
            |failure| if was_read { failure } else { self.with_advice(failure, format, rules) },
        )
    }

    /// The format of an input, which the flags must suit.
    fn format(
        &self,
        answers: &mut Answers<'_>,
        rules: &Rules,
        window: &Window<'_>,
    ) -> Outcome<Format> {
        let format = match self.inputs.input_format {
            None => Format::detect(
                &Game::Reach(rules.clone()),
                window.head(),
                answers.input.extension(),
            )?,
            Some(InputFormat::Contest) => Format::Contest,
            Some(InputFormat::Level) => Format::Level,
            Some(InputFormat::Map) => Format::MovingAi,
            Some(InputFormat::Tiled | InputFormat::Ldtk) => Format::Editor,
        };
        match format {
            Format::Editor if !self.wall.is_empty() => Err(Failure::input(
                "--wall is for a level in text, and this one from an editor takes --wall-layer",
            )),
            Format::Editor => Ok(format),
            _ if rules.names_layers() => Err(Failure::input(
                "--wall-layer and --floor-layer are for Tiled and LDtk, and a level in text takes --wall",
            )),
            Format::MovingAi if self.connectivity == Connectivity::EIGHT => {
                let warning = "--connectivity 8 cuts corners, which Moving AI's rules forbid";
                answers.console.warn(answers.input, &Diagnostic::new(warning));
                Ok(format)
            }
            _ => Ok(format),
        }
    }

    /// In a text, each character of --require is a name.
    fn required_names(&self, format: Format) -> Vec<&str> {
        let arguments = self.require.iter();
        match format {
            Format::Editor => arguments.map(String::as_str).collect(),
            _ => arguments.flat_map(|text| text.split_inclusive(|_| true)).collect(),
        }
    }

    /// A file that fails before its first case may only lack a flag.
    fn with_advice(&self, failure: Failure, format: Format, rules: &Rules) -> Failure {
        let is_located =
            matches!(&failure, Failure::Input { fault, .. } if fault.position().is_some());
        match format {
            Format::Contest if is_located => failure.with_hint(
                "to read one level in an alphabet of its own, name its walls, as in --wall '#'",
            ),
            Format::MovingAi if self.from.is_none() => {
                failure.with_hint("give the start with --from ROW,COL")
            }
            Format::Editor if !rules.names_layers() => {
                failure.with_hint("name a layer with --wall-layer NAME or --floor-layer NAME")
            }
            Format::Editor if self.from.is_none() => {
                failure.with_hint("give the start with --from NAME or --from ROW,COL")
            }
            _ => failure,
        }
    }
}

/// Answers each level from an editor. One that lacks something is reported, and keeps its number.
fn each_level(
    answers: &mut Answers<'_>,
    window: Window<'_>,
    rules: &Rules,
    mut answer: impl FnMut(&mut Answers<'_>, &Case<'_>) -> Outcome,
) -> Outcome {
    let folder = answers.input.as_ref().parent().unwrap_or(Path::new(""));
    let warnings = read_levels(window, folder, rules, |level| {
        let number = answers.count + 1;
        let outcome = level.map_err(Failure::from).and_then(|case| answer(answers, case));
        answers.count = number;
        answers.console.report(answers.input, outcome)
    })?;
    answers.warn_all(&warnings);
    Ok(())
}

fn cell(text: &str) -> Result<[usize; 2], &'static str> {
    let parse = || {
        let (row, col) = text.split_once(',')?;
        Some([row.trim().parse().ok()?, col.trim().parse().ok()?])
    };
    parse().ok_or("expected a row and a column counted from 0, as in 3,12")
}

fn start(text: &str) -> Result<Start, &'static str> {
    match (text.parse(), cell(text)) {
        (Ok(mark), _) => Ok(Start::Mark(mark)),
        (_, Ok(cell)) => Ok(Start::Cell(cell)),
        _ if text.is_empty() => Err("expected one character, a name, or a row and a column"),
        _ => Ok(Start::Object(text.into())),
    }
}

/// The door may itself be a `=`.
fn lock(text: &str) -> Result<Lock, &'static str> {
    match text.match_indices('=').find(|&(at, _)| at > 0) {
        Some((at, _)) if at + 1 < text.len() => {
            Ok(Lock { door: text[..at].into(), key: text[at + 1..].into() })
        }
        _ => Err("expected a door and its key, as in D=K"),
    }
}

fn connectivity(text: &str) -> Result<Connectivity, &'static str> {
    match text {
        "4" => Ok(Connectivity::FOUR),
        "8" => Ok(Connectivity::EIGHT),
        _ => Err("expected 4 or 8"),
    }
}
