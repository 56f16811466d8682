//! The answer of `isles reach`: what was reached, what is sealed off, and which goals were missed.

use std::collections::HashMap;

use isles::Reach;
use isles_io::games::{Case, Spot, cell};
use isles_io::text::{counted, quoted};

use crate::commands::solvers::{Answer, region_at};
use crate::console::Console;
use crate::draw::{Canvas, Glyph, Rgb, Sketch, Tiles};
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::json;

const WALL: Rgb = Rgb::hex(0x3d444d);
const START: Rgb = Rgb::hex(0x0969da);
const REACHED: Rgb = Rgb::hex(0x1a7f37);
const MISSED: Rgb = Rgb::hex(0xcf222e);

/// The most goals that get a badge, and sealed areas that get a circle. More would bury the level.
const MAX_MARKS: u64 = 500;

/// The cells that must be reached: these, and all that are written with one of these characters.
#[derive(Clone, Copy)]
pub struct Goals<'a> {
    pub cells: &'a [[usize; 2]],
    pub characters: &'a str,
}

pub struct Walk<'a> {
    case: &'a Case<'a>,
    reach: &'a Reach,
    goals: Goals<'a>,
}

impl<'a> Walk<'a> {
    /// A goal that the level does not have is a fault, or a typing error would pass the check.
    #[inline]
    pub fn new(case: &'a Case<'a>, reach: &'a Reach, goals: Goals<'a>) -> Outcome<Self> {
        for &goal in goals.cells {
            case.expect_inside(goal, "the goal")?;
        }
        for wanted in goals.characters.chars() {
            if !case.writing().spots().any(|spot| spot.character == wanted) {
                return Err(Failure::input(format!(
                    "the required character {} appears nowhere",
                    quoted(wanted)
                )));
            }
        }
        Ok(Self { case, reach, goals })
    }

    /// Fails the check at each goal that cannot be reached.
    pub fn report_misses(&self, console: &mut Console, input: &FileArg) {
        self.each_goal(|goal, is_reached| {
            if !is_reached {
                let ([row, col], name) = (goal.cell, quoted(goal.character));
                let why = if self.is_wall(goal.cell) { ": it is a wall" } else { "" };
                console.fail_check(
                    input,
                    goal.position(),
                    &format!("{name} at {row},{col} cannot be reached{why}"),
                );
            }
        });
    }

    /// Visits the cells with a required character in reading order, and then the other goals, once each.
    fn each_goal(&self, mut visit: impl FnMut(Spot, bool)) {
        let Goals { cells, characters } = self.goals;
        if cells.is_empty() && characters.is_empty() {
            return;
        }
        let writing = self.case.writing();
        let is_required = |spot: &Spot| characters.contains(spot.character);
        let required = (!characters.is_empty()).then(|| writing.spots().filter(is_required));
        let listed = (0..cells.len())
            .filter(|&nth| !cells[..nth].contains(&cells[nth]))
            .filter_map(|nth| writing.spot(cells[nth]))
            .filter(|spot| !is_required(spot));
        for goal in required.into_iter().flatten().chain(listed) {
            visit(goal, self.reach.contains(goal.cell));
        }
    }

    fn is_wall(&self, at: [usize; 2]) -> bool {
        self.case.get(at) == Some(cell::WALL)
    }
}

impl Answer for Walk<'_> {
    fn print(&self, console: &mut Console, _: usize) -> Outcome {
        console.print_number(self.reach.area())?;
        console.print("\n")
    }

    fn json(&self) -> Outcome<String> {
        let sealed = self.reach.sealed();
        let (table, width) = (sealed.measure()?, self.shape()[1]);
        let areas: Vec<_> = table.iter().zip(sealed.first_cells()?).map(|(region, first)| {
            let (area, rows, cols) = (region.area(), region.rows(), region.cols());
            format!(
                r#"{{"area":{area},"row":{},"col":{},"row_start":{},"row_stop":{},"col_start":{},"col_stop":{}}}"#,
                first / width, first % width, rows.start, rows.end, cols.start, cols.end,
            )
        }).collect();
        let mut misses = Vec::new();
        self.each_goal(|goal, is_reached| {
            if !is_reached {
                let ([row, col], character) = (goal.cell, goal.character.to_string());
                misses.push(format!(
                    r#"{{"row":{row},"col":{col},"character":{}}}"#,
                    json::string(&character)
                ));
            }
        });
        Ok(format!(
            r#""area":{},"sealed":{},"unreachable":{}"#,
            self.reach.area(),
            json::array(&areas),
            json::array(&misses)
        ))
    }

    fn shape(&self) -> [usize; 2] {
        self.case.shape()
    }

    fn sketch(&self) -> Outcome<Sketch> {
        let sealed = self.reach.sealed();
        let mut goals = HashMap::new();
        self.each_goal(|goal, is_reached| {
            let ground = if is_reached { REACHED } else { MISSED }.mix(Rgb::WHITE, 0.4);
            goals.insert(goal.cell, Glyph::new(goal.character).on(ground).marked(!is_reached));
        });
        Ok(Sketch::new(self.shape(), |at| match (goals.get(&at), region_at(&sealed, at)) {
            _ if self.case.start() == Some(at) => Glyph::new('@').on(START.mix(Rgb::WHITE, 0.4)),
            (Some(&goal), _) => goal,
            (None, Some(area)) => Glyph::of_label(area),
            (None, None) => Glyph::new(if self.is_wall(at) { '#' } else { '.' }),
        }))
    }

    fn picture(&self) -> Outcome<Canvas> {
        let sealed = self.reach.sealed();
        let caption = format!(
            "{} reached, {} sealed off",
            counted(self.reach.area(), "cell"),
            counted(sealed.count(), "area")
        );
        let mut tiles = Tiles::new(self.shape(), &caption, |at| match region_at(&sealed, at) {
            Some(area) => Rgb::of_label(area).mix(Rgb::WHITE, 0.35),
            None if self.is_wall(at) => WALL,
            None => Rgb::WHITE,
        })?;
        if sealed.count() <= MAX_MARKS {
            let cols = self.shape()[1];
            for (area, first) in (1..).zip(sealed.first_cells()?) {
                tiles.point_out([first / cols, first % cols], Rgb::of_label(area));
            }
        }
        let mut goal_count = 0;
        self.each_goal(|_, _| goal_count += 1);
        self.each_goal(|goal, is_reached| {
            let colour = if is_reached { REACHED } else { MISSED };
            if goal_count <= MAX_MARKS {
                tiles.badge(goal.cell, &goal.character.to_string(), colour);
            } else {
                tiles.disc(goal.cell, 0.6, colour);
            }
        });
        if let Some(start) = self.case.start() {
            tiles.badge(start, "@", START);
        }
        Ok(tiles.into_canvas())
    }
}
