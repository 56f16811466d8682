//! The answer of `isles reach`: what was reached, what is sealed off, and which goals were missed.

use std::collections::HashMap;

use isles_games::{Feature, Goal, Progress, cell};
use isles_io::text::counted;
use serde::Serialize;

use crate::commands::solvers::{Answer, Bounds, Place, one_row, region_at};
use crate::console::Console;
use crate::draw::{Canvas, Glyph, Rgb, Sketch, Tiles};
use crate::failure::Outcome;
use crate::table::{Columns, Field};

const WALL: Rgb = Rgb::hex(0x3d444d);
const START: Rgb = Rgb::hex(0x0969da);
const REACHED: Rgb = Rgb::hex(0x1a7f37);
const MISSED: Rgb = Rgb::hex(0xcf222e);
/// Doors and keys.
const LOCK: Rgb = Rgb::hex(0xbf8700);
const LOCKED: Rgb = Rgb::hex(0x7d4e00);
const LINK: Rgb = Rgb::hex(0x8250df);

/// The most goals that get a badge, and sealed areas that get a circle. More would bury the level.
const MAX_MARKS: usize = 500;

pub struct Walk<'a> {
    pub progress: &'a Progress<'a>,
    pub counts_steps: bool,
}

#[derive(Serialize)]
struct WalkJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'a str>,
    area: u64,
    sealed: Vec<SealedJson<'a>>,
    unreachable: Vec<Located<'a, MissJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goals: Option<Vec<Located<'a, StepsJson>>>,
}

/// Something at a cell, with its level if the case is a world.
#[derive(Serialize)]
struct Located<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'a str>,
    #[serde(flatten)]
    cell: Place,
    #[serde(flatten)]
    what: T,
}

#[derive(Serialize)]
struct SealedJson<'a> {
    area: u64,
    #[serde(flatten)]
    place: Located<'a, Bounds>,
}

#[derive(Serialize)]
struct MissJson<'a> {
    character: &'a str,
}

#[derive(Serialize)]
struct StepsJson {
    steps: Option<u64>,
}

impl Walk<'_> {
    fn locate<T>(&self, cell: [usize; 2], what: T) -> Located<'_, T> {
        let case = self.progress.case;
        Located { level: case.level_at(cell), cell: case.place_of(cell).into(), what }
    }

    fn is_wall(&self, at: [usize; 2]) -> bool {
        self.progress.case.get(at) == Some(cell::WALL)
    }
}

fn colour(goal: &Goal) -> Rgb {
    if goal.is_reached { REACHED } else { MISSED }
}

/// The character of a cell, or the first of an object's name.
fn initial(feature: &Feature) -> char {
    feature.name.chars().next().unwrap_or('?')
}

/// The same, with the start of the name's second word, as in `RK` for `RedKey` and `rk` for `red key`.
fn initials(feature: &Feature) -> String {
    // The value in `Key[colour=Red]` tells more than the field.
    let name = &feature.name;
    let name = name
        .split_once('[')
        .zip(name.rsplit_once('='))
        .map_or(name.clone(), |((name, _), (_, value))| format!("{name} {value}"));
    let mut pairs = name.chars().zip(name.chars().skip(1));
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
        for goal in self.progress.goals.iter().filter(|_| self.counts_steps) {
            let [row, col] = self.progress.case.place_of(goal.feature.cell);
            match goal.steps {
                Some(steps) => writeln!(console, "{row},{col} {steps}")?,
                None => writeln!(console, "{row},{col} unreachable")?,
            }
        }
        Ok(())
    }

    fn json(&self) -> Outcome<impl Serialize> {
        let progress = self.progress;
        let sealed = progress.sealed()?.into_iter().map(|one| SealedJson {
            area: one.area,
            place: self.locate(one.cell, one.span.into()),
        });
        let missed =
            progress.missed().map(|one| self.locate(one.cell, MissJson { character: &one.name }));
        let goals = progress.goals.iter();
        let goals =
            goals.map(|goal| self.locate(goal.feature.cell, StepsJson { steps: goal.steps }));
        Ok(WalkJson {
            level: progress.case.level(),
            area: progress.reach.area(),
            sealed: sealed.collect(),
            unreachable: missed.collect(),
            goals: self.counts_steps.then(|| goals.collect()),
        })
    }

    fn table(&self) -> Outcome<Columns> {
        let progress = self.progress;
        let mut row = vec![
            ("level", Field::Text(progress.case.level().unwrap_or_default().into())),
            ("area", progress.reach.area().into()),
            ("sealed", progress.sealed()?.len().into()),
            ("unreachable", progress.missed().count().into()),
        ];
        if self.counts_steps {
            let steps: Option<Vec<_>> = progress.goals.iter().map(|goal| goal.steps).collect();
            let most = steps.and_then(|steps| steps.into_iter().max());
            row.push(("steps", most.map_or(Field::Double(f64::NAN), Field::from)));
        }
        Ok(one_row(row))
    }

    fn shape(&self) -> [usize; 2] {
        self.progress.case.shape()
    }

    fn sketch(&self) -> Outcome<Sketch> {
        let sealed = self.progress.reach.sealed();
        let mut marks = HashMap::new();
        let glyph =
            |feature, colour: Rgb| Glyph::new(initial(feature)).on(colour.mix(Rgb::WHITE, 0.4));
        let locks = self.progress.doors_and_keys()?;
        for (parts, colour) in [(&self.progress.pads, LINK), (&locks[0], LOCK), (&locks[1], LOCK)] {
            for part in parts {
                marks.extend(part.cells().iter().map(|&at| (at, glyph(part, colour))));
            }
        }
        for goal in &self.progress.goals {
            marks.insert(
                goal.feature.cell,
                glyph(&goal.feature, colour(goal)).marked(!goal.is_reached),
            );
        }
        Ok(Sketch::new(self.shape(), |at| match (marks.get(&at), region_at(&sealed, at)) {
            _ if self.progress.case.start() == Some(at) => {
                Glyph::new('@').on(START.mix(Rgb::WHITE, 0.4))
            }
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
            counted(self.progress.sealed()?.len(), "area")
        );
        let mut tiles = Tiles::new(self.shape(), &caption, |at| match region_at(&sealed, at) {
            Some(area) => Rgb::of_label(area).mix(Rgb::WHITE, 0.35),
            None if self.is_wall(at) => WALL,
            None => Rgb::WHITE,
        })?;
        if sealed.count() <= MAX_MARKS as u64 {
            let cols = self.shape()[1];
            for (area, first) in (1..).zip(sealed.first_pixels()?) {
                tiles.point_out([first / cols, first % cols], Rgb::of_label(area));
            }
        }
        let [doors, keys] = self.progress.doors_and_keys()?;
        for door in &doors {
            let is_passed = self.progress.reach.contains(door.cell);
            let (ground, ink) = if is_passed {
                (LOCK.mix(Rgb::WHITE, 0.6), Rgb::INK)
            } else {
                (LOCKED, Rgb::WHITE)
            };
            door.cells().iter().for_each(|&at| tiles.fill(at, ground));
            tiles.text(door.cell, &initials(door), ink);
        }
        let goals = &self.progress.goals;
        let mut mark = |feature: &Feature, colour: Rgb, count: usize| match count {
            ..=MAX_MARKS => tiles.badge(feature.cell, &initials(feature), colour),
            _ => tiles.disc(feature.cell, 0.6, colour),
        };
        self.progress.pads.iter().for_each(|pad| mark(pad, LINK, self.progress.pads.len()));
        keys.iter().for_each(|key| mark(key, LOCK, keys.len()));
        goals.iter().for_each(|goal| mark(&goal.feature, colour(goal), goals.len()));
        if let Some(start) = self.progress.case.start() {
            tiles.badge(start, "@", START);
        }
        Ok(tiles.into_canvas())
    }
}
