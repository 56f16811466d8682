//! `isles reach`: how many cells can be reached from the start, and whether the required ones can.

pub mod listing;
mod walk;

use std::path::Path;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};
use isles::Connectivity;
use isles_games::{
    Advice, Case, Format, Game, Lock, Quest, Rules, Sightings, Start, Teleporter, Window,
    read_levels,
};
use isles_io::text::{Diagnostic, unstyled};

use super::{Answers, Formats, Inputs, Presentation};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use walk::Walk;

const ADVICE: Advice = Advice {
    on_walls: "name the characters that are its walls with --wall",
    on_layout: "take every line as a row and every character as a cell with --input-format literal",
};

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
  isles reach world.ldtk --world --wall-layer Ground=dirt,stone --from Player --require Exit
      --door 'Door[lock=Red]=Key[colour=Red]' --link Teleporter.destination
                                               Check all of its levels as one

Exit status: 1 if a required cell cannot be reached, 2 for bad input or usage.";

/// Count the cells that can be reached from the start, or check a game level
///
/// A room is rows of `.` (floor), `#` (wall) and one `@` (start). With several in a file, each has
/// the header `width height`. Moving AI maps are read too.
///
/// With --wall, --require or --door a level may be in any alphabet: every character that is not a
/// wall is floor, and cells past the end of a short row are walls.
///
/// In Tiled's maps and worlds (.tmx, .tmj, .world) and LDtk's projects (.ldtk), layers give the
/// walls, and objects go by their name or class. `Door[lock=Red]` is only those with that field
/// or property. `isles info` lists the layers, values and objects.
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

    /// A layer whose tiles or objects are walls, or only these values or classes in it; may be repeated
    #[arg(long, value_name = "NAME[=V,V]", conflicts_with = "wall")]
    wall_layer: Vec<String>,

    /// A layer that is the floor in the same way, so that all other cells are walls; may be repeated
    #[arg(long, value_name = "NAME[=V,V]", conflicts_with = "wall")]
    floor_layer: Vec<String>,

    /// Only tiles with this property are walls: in --wall-layer, or else in all layers; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "wall")]
    wall_property: Vec<String>,

    /// Character or object D is a wall until a K has been reached; may be repeated
    #[arg(long, value_name = "D=K", allow_hyphen_values = true)]
    door: Vec<Lock>,

    /// Such an object leads, one way and in one step, to the one that its field refers to; may be repeated
    #[arg(long, value_name = "NAME.FIELD", conflicts_with = "wall")]
    link: Vec<Teleporter>,

    /// Check all levels of an LDtk world, or all maps of a Tiled world, as one
    #[arg(long, conflicts_with = "wall")]
    world: bool,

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
    /// One level, with no title, margin or separator taken off
    Literal,
    /// A Moving AI map
    Map,
    /// A Tiled map or world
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
        if self.steps && self.to.is_empty() && self.require.is_empty() {
            return Err(Failure::Fatal("--steps needs a goal from --require or --to".into()));
        }
        let quest = Quest {
            places: &self.to,
            required: &self.require,
            locks: &self.door,
            teleporters: &self.link,
            connectivity: self.connectivity,
            counts_steps: self.steps,
        };
        let rules = Rules {
            start: self.from.clone().unwrap_or_default(),
            walls: (!self.wall.is_empty()).then(|| self.wall.concat()),
            marks: quest.marks(),
            wall_layers: self.wall_layer.clone(),
            floor_layers: self.floor_layer.clone(),
            wall_properties: self.wall_property.clone(),
            is_world: self.world,
            advice: ADVICE,
        };
        let mut sightings = Sightings::default();
        let solve = |answers: &mut Answers<'_>| self.solve(answers, &rules, quest, &mut sightings);
        self.presentation.each_input(console, &self.inputs, None, solve)?;
        Ok(sightings.expect_each()?)
    }

    fn solve(
        &self,
        answers: &mut Answers<'_>,
        rules: &Rules,
        quest: Quest<'_>,
        sightings: &mut Sightings,
    ) -> Outcome {
        let (window, game) = (answers.open()?, Game::Reach(rules.clone()));
        let format = self.format(answers, rules, &window)?;
        let wants_only_area = answers.is_plain() && quest.is_empty() && format == Format::Contest;
        let mut was_read = false;
        let mut answer = |answers: &mut Answers<'_>, case: &Case<'_>| {
            was_read = true;
            if wants_only_area {
                let area = case.reached_area(self.connectivity)?;
                answers.next_case()?;
                answers.console.print_number(area)?;
                return answers.console.print("\n");
            }
            let progress = &quest.attempt(case, sightings)?;
            // The verdict must stand even if nobody reads the answer.
            let presented = answers.present(&Walk { progress, counts_steps: self.steps });
            for (goal, why) in progress.missed().zip(progress.explanations()?) {
                answers.console.fail_check(answers.input, goal.position, why.message());
            }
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
            Some(InputFormat::Literal) => Format::Literal,
            Some(InputFormat::Map) => Format::MovingAi,
            Some(InputFormat::Tiled | InputFormat::Ldtk) => Format::Editor,
        };
        match format {
            Format::Editor if !self.wall.is_empty() => Err(Failure::input(
                "--wall is for a level in text, and this one from an editor takes --wall-layer",
            )),
            Format::Editor => Ok(format),
            _ if rules.names_layers() || self.world || !self.link.is_empty() => {
                Err(Failure::input(
                    "--wall-layer, --floor-layer, --wall-property, --link and --world are for Tiled and LDtk, and a level in text takes --wall",
                ))
            }
            Format::MovingAi if self.connectivity == Connectivity::EIGHT => {
                let warning = "--connectivity 8 cuts corners, which Moving AI's rules forbid";
                answers.console.warn(answers.input, &Diagnostic::new(warning));
                Ok(format)
            }
            _ => Ok(format),
        }
    }

    /// A file that fails before its first case may only lack a flag.
    fn with_advice(&self, failure: Failure, format: Format, rules: &Rules) -> Failure {
        let is_located =
            matches!(&failure, Failure::Input { fault, .. } if fault.position().is_some());
        match format {
            Format::Contest if is_located && rules.allow_any_alphabet() => failure.with_hint(
                "if the first line is no room's `width height`, give --input-format level",
            ),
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

/// Answers each level from an editor. One that lacks something is reported, and keeps its number.
fn each_level(
    answers: &mut Answers<'_>,
    window: Window<'_>,
    rules: &Rules,
    mut answer: impl FnMut(&mut Answers<'_>, &Case<'_>) -> Outcome,
) -> Outcome {
    let folder = answers.input.as_ref().parent().unwrap_or(Path::new(""));
    read_levels(window, folder, rules, |level| {
        let number = answers.count + 1;
        let outcome = level.map_err(Failure::from).and_then(|case| answer(answers, case));
        answers.count = number;
        answers.console.report(answers.input, outcome)
    })
}

fn cell(text: &str) -> Result<[usize; 2], &'static str> {
    let parse = || {
        let (row, col) = text.split_once(',')?;
        Some([row.trim().parse().ok()?, col.trim().parse().ok()?])
    };
    parse().ok_or("expected a row and a column counted from 0, as in 3,12")
}

fn start(text: &str) -> Result<Start, &'static str> {
    match (unstyled(text).parse(), cell(text)) {
        (Ok(mark), _) => Ok(Start::Mark(mark)),
        (_, Ok(cell)) => Ok(Start::Cell(cell)),
        _ if text.is_empty() => Err("expected one character, a name, or a row and a column"),
        _ => Ok(Start::Object(text.into())),
    }
}

fn connectivity(text: &str) -> Result<Connectivity, &'static str> {
    match text {
        "4" => Ok(Connectivity::FOUR),
        "8" => Ok(Connectivity::EIGHT),
        _ => Err("expected 4 or 8"),
    }
}
