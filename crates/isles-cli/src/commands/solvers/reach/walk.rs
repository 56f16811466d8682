//! The answer of `isles reach`: what was reached, what is sealed off, and which goals were missed.

use std::collections::HashMap;

use isles_games::{Case, Feature, cell};
use isles_io::text::{Diagnostic, counted};

use super::goals::{Goal, Progress};
use crate::commands::solvers::{Answer, region_at};
use crate::console::Console;
use crate::draw::{Canvas, Glyph, Rgb, Sketch, Tiles};
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::json;

const WALL: Rgb = Rgb::hex(0x3d444d);
const START: Rgb = Rgb::hex(0x0969da);
const REACHED: Rgb = Rgb::hex(0x1a7f37);
const MISSED: Rgb = Rgb::hex(0xcf222e);
/// Doors and keys.
const LOCK: Rgb = Rgb::hex(0xbf8700);
const LOCKED: Rgb = Rgb::hex(0x7d4e00);

/// The most goals that get a badge, and sealed areas that get a circle. More would bury the level.
const MAX_MARKS: usize = 500;

pub struct Walk<'a> {
    pub case: &'a Case<'a>,
    pub progress: &'a Progress<'a>,
}

impl Walk<'_> {
    /// Fails the check at each goal that cannot be reached.
    pub fn report_misses(&self, console: &mut Console, input: &FileArg) -> Outcome {
        for (goal, why) in self.progress.misses(self.case)? {
            let fault = self.case.in_level(Diagnostic::new(why));
            console.fail_check(input, goal.position, fault.message());
        }
        Ok(())
    }

    /// Each goal's cell with the fewest steps to it, if those were asked for.
    fn steps(&self) -> impl Iterator<Item = ([usize; 2], Option<u64>)> + Clone {
        let cells = self.progress.goals.iter().map(|goal| goal.feature.cell);
        cells.zip(self.progress.steps.iter().flatten().copied())
    }

    /// The doors, and the keys.
    fn locks(&self) -> Outcome<[Vec<Feature>; 2]> {
        let locks = self.progress.locks.iter();
        let (doors, keys): (Vec<_>, Vec<_>) = locks.map(|lock| (&*lock.door, &*lock.key)).unzip();
        Ok([self.case.features(&doors)?, self.case.features(&keys)?])
    }

    fn is_wall(&self, at: [usize; 2]) -> bool {
        self.case.get(at) == Some(cell::WALL)
    }
}

impl Goal {
    fn colour(&self) -> Rgb {
        if self.is_reached { REACHED } else { MISSED }
    }
}

/// The character of a cell, or the first of an object's name.
fn initial(feature: &Feature) -> char {
    feature.name.chars().next().unwrap_or('?')
}

/// The same, with the start of the name's second word, as in `RK` for `RedKey` and `rk` for `red key`.
fn initials(feature: &Feature) -> String {
    let mut pairs = feature.name.chars().zip(feature.name.chars().skip(1));
    let second = pairs.find(|&(before, next)| {
        next.is_alphanumeric()
            && (!before.is_alphanumeric() || before.is_lowercase() && !next.is_lowercase())
    });
    [initial(feature)].into_iter().chain(second.map(|(_, next)| next)).collect()
}

impl Answer for Walk<'_> {
    fn print(&self, console: &mut Console, _: usize) -> Outcome {
        console.print_number(self.progress.reach.area())?;
        console.print("\n")?;
        self.steps().try_for_each(|([row, col], steps)| match steps {
            Some(steps) => writeln!(console, "{row},{col} {steps}"),
            None => writeln!(console, "{row},{col} unreachable"),
        })
    }

    fn json(&self) -> Outcome<String> {
        let sealed = self.progress.reach.sealed();
        let (table, width) = (sealed.measure()?, self.shape()[1]);
        let areas: Vec<_> = table.iter().zip(sealed.first_cells()?).map(|(region, first)| {
            let (area, rows, cols) = (region.area(), region.rows(), region.cols());
            format!(
                r#"{{"area":{area},"row":{},"col":{},"row_start":{},"row_stop":{},"col_start":{},"col_stop":{}}}"#,
                first / width, first % width, rows.start, rows.end, cols.start, cols.end,
            )
        }).collect();
        let missed = self.progress.goals.iter().filter(|goal| !goal.is_reached);
        let misses = json::array(missed.map(|goal| {
            let ([row, col], name) = (goal.feature.cell, json::string(&goal.feature.name));
            format!(r#"{{"row":{row},"col":{col},"character":{name}}}"#)
        }));
        let (area, areas) = (self.progress.reach.area(), json::array(&areas));
        let mut members = format!(r#""area":{area},"sealed":{areas},"unreachable":{misses}"#);
        if self.progress.steps.is_some() {
            let goals = json::array(self.steps().map(|([row, col], steps)| {
                let steps = steps.map_or("null".into(), |steps| steps.to_string());
                format!(r#"{{"row":{row},"col":{col},"steps":{steps}}}"#)
            }));
            members += &format!(r#","goals":{goals}"#);
        }
        Ok(members)
    }

    fn shape(&self) -> [usize; 2] {
        self.case.shape()
    }

    fn sketch(&self) -> Outcome<Sketch> {
        let sealed = self.progress.reach.sealed();
        let mut marks = HashMap::new();
        let glyph =
            |feature, colour: Rgb| Glyph::new(initial(feature)).on(colour.mix(Rgb::WHITE, 0.4));
        let locks = self.locks()?;
        for part in locks.iter().flatten() {
            marks.extend(part.cells().map(|at| (at, glyph(part, LOCK))));
        }
        for goal in &self.progress.goals {
            marks.insert(
                goal.feature.cell,
                glyph(&goal.feature, goal.colour()).marked(!goal.is_reached),
            );
        }
        Ok(Sketch::new(self.shape(), |at| match (marks.get(&at), region_at(&sealed, at)) {
            _ if self.case.start() == Some(at) => Glyph::new('@').on(START.mix(Rgb::WHITE, 0.4)),
            (Some(&mark), _) => mark,
            (None, Some(area)) => Glyph::of_label(area),
            (None, None) => Glyph::new(if self.is_wall(at) { '#' } else { '.' }),
        }))
    }

    fn picture(&self) -> Outcome<Canvas> {
        let sealed = self.progress.reach.sealed();
        let caption = format!(
            "{} reached, {} sealed off",
            counted(self.progress.reach.area(), "cell"),
            counted(sealed.count(), "area")
        );
        let mut tiles = Tiles::new(self.shape(), &caption, |at| match region_at(&sealed, at) {
            Some(area) => Rgb::of_label(area).mix(Rgb::WHITE, 0.35),
            None if self.is_wall(at) => WALL,
            None => Rgb::WHITE,
        })?;
        if sealed.count() <= MAX_MARKS as u64 {
            let cols = self.shape()[1];
            for (area, first) in (1..).zip(sealed.first_cells()?) {
                tiles.point_out([first / cols, first % cols], Rgb::of_label(area));
            }
        }
        let [doors, keys] = self.locks()?;
        for door in &doors {
            let is_passed = self.progress.reach.contains(door.cell);
            let (ground, ink) = if is_passed {
                (LOCK.mix(Rgb::WHITE, 0.6), Rgb::INK)
            } else {
                (LOCKED, Rgb::WHITE)
            };
            door.cells().for_each(|at| tiles.fill(at, ground));
            tiles.text(door.cell, &initials(door), ink);
        }
        let goals = &self.progress.goals;
        let mut mark = |feature: &Feature, colour: Rgb, count: usize| match count {
            ..=MAX_MARKS => tiles.badge(feature.cell, &initials(feature), colour),
            _ => tiles.disc(feature.cell, 0.6, colour),
        };
        keys.iter().for_each(|key| mark(key, LOCK, keys.len()));
        goals.iter().for_each(|goal| mark(&goal.feature, goal.colour(), goals.len()));
        if let Some(start) = self.case.start() {
            tiles.badge(start, "@", START);
        }
        Ok(tiles.into_canvas())
    }
}
