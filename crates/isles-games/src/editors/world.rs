//! One level, or all levels of a world, in one grid.

use isles_io::text::{Diagnostic, quoted};

use super::document::within;
use super::draft::{Budget, Draft, World, area};
use super::walls::{Flat, Plan};
use crate::atlas::{Atlas, Plot};
use crate::cell::WALL;
use crate::scene::{Object, Scene};

/// A cell that no level has covered yet.
const UNSET: u8 = 0;

/// A level in its place.
struct Placed<'a> {
    level: &'a Draft,
    flat: Flat<'a>,
    plot: Plot,
    /// The whole cells by which it is moved, and the part of a cell by which it then is off.
    shift: [i64; 2],
    rest: [f64; 2],
}

/// The cells of some `levels` of a world, and all else that they have.
pub fn assemble(
    world: &World,
    levels: &[Draft],
    plan: &Plan<'_>,
) -> Result<(Vec<u8>, Scene), Diagnostic> {
    let (is_world, mut budget, mut placed) = (plan.rules.is_world, Budget::default(), Vec::new());
    for level in levels {
        let one =
            Placed::new(level, plan, levels.len() == 1).map_err(|fault| match &level.name {
                Some(name) => within("level", name, &fault),
                None => fault,
            })?;
        budget.spend(one.plot.shape())?;
        placed.push(one);
    }
    expect_one_lattice(&placed)?;

    let atlas = Atlas::new(&placed.iter().map(|one| &one.plot).collect::<Vec<_>>(), is_world);
    let (shape, mut cells) = (atlas.shape(), Vec::new());
    cells.try_reserve_exact(area(shape)?).map_err(std::io::Error::from)?;
    cells.resize(shape[0] * shape[1], UNSET);
    for one in &placed {
        for (site, &cell) in one.plot.sites().zip(&one.flat.cells) {
            let [row, col] = atlas.cell(site).unwrap_or_default();
            let earlier = std::mem::replace(&mut cells[row * shape[1] + col], cell);
            if earlier != UNSET && earlier != cell {
                let other = placed.iter().find(|other| other.plot.contains(site)).unwrap_or(one);
                let [row, col] = [0, 1].map(|axis| site.at[axis] - atlas.zero[axis]);
                return Err(of_two(
                    other,
                    one,
                    &format!("overlap, and only one has a wall at {row},{col}"),
                ));
            }
        }
    }
    cells.iter_mut().filter(|cell| **cell == UNSET).for_each(|cell| *cell = WALL);

    let (kind, name) = if is_world { ("world", &world.name) } else { ("level", &levels[0].name) };
    let scene = Scene {
        title: name.as_ref().map(|name| format!("{kind} {}", quoted(name))),
        is_world,
        objects: placed.iter().enumerate().flat_map(|(nth, one)| one.objects(nth)).collect(),
        levels: placed.into_iter().map(|one| (one.level.name.clone(), one.plot)).collect(),
        atlas,
    };
    Ok((cells, scene))
}

impl<'a> Placed<'a> {
    fn new(level: &'a Draft, plan: &Plan<'_>, is_alone: bool) -> Result<Self, Diagnostic> {
        let flat = plan.flatten(level)?;
        let (mut shift, mut rest) = ([0; 2], [0.0; 2]);
        if !is_alone {
            let fault = || Diagnostic::new("an isometric map has no place on the grid of a world");
            let (corner, cell) = (level.corner.ok_or_else(fault)?, flat.grid.cell);
            let whole = |pixels: [f64; 2], axis: usize| (pixels[axis] / cell[axis] + 0.5).floor();
            shift = [0, 1].map(|axis| (whole(corner, axis) + whole(flat.grid.offset, axis)) as i64);
            rest = [0, 1].map(|axis| corner[axis].rem_euclid(cell[axis]));
        }
        let span = [0, 1]
            .map(|axis| flat.bounds[axis].start + shift[axis]..flat.bounds[axis].end + shift[axis]);
        Ok(Self { level, flat, plot: Plot { depth: level.depth, span }, shift, rest })
    }

    fn objects(&self, level: usize) -> impl Iterator<Item = Object> {
        self.level.layers.iter().flat_map(|layer| layer.sprites()).map(move |sprite| {
            let ((span, middle), shift) = (sprite.shape.span(self.flat.grid), self.shift);
            Object {
                traits: sprite.traits.clone(),
                level,
                span: [0, 1]
                    .map(|axis| span[axis].start + shift[axis]..span[axis].end + shift[axis]),
                middle: [0, 1].map(|axis| middle[axis] + shift[axis]),
                position: sprite.position,
            }
        })
    }

    /// Whether the two may touch, before they were moved by up to half a cell each.
    fn is_near(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.plot.span, &other.plot.span);
        self.plot.depth == other.plot.depth
            && (0..2).all(|axis| {
                ours[axis].start <= theirs[axis].end + 1 && theirs[axis].start <= ours[axis].end + 1
            })
    }
}

/// Where the cells of two neighbours do not line up, no rule says which of them touch.
fn expect_one_lattice(placed: &[Placed<'_>]) -> Result<(), Diagnostic> {
    let first = &placed[0];
    for one in placed {
        if one.flat.grid.cell != first.flat.grid.cell {
            return Err(of_two(first, one, "have cells of different sizes"));
        }
        if one.rest != first.rest
            && let Some(other) =
                placed.iter().find(|other| other.rest != one.rest && other.is_near(one))
        {
            return Err(of_two(other, one, "touch, but their cells do not line up"));
        }
    }
    Ok(())
}

fn of_two(one: &Placed<'_>, other: &Placed<'_>, fault: &str) -> Diagnostic {
    let [one, other] =
        [one, other].map(|placed| quoted(placed.level.name.as_deref().unwrap_or_default()));
    Diagnostic::new(format!("the levels {one} and {other} {fault}"))
}
