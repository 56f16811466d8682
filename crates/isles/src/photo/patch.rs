//! Step 4: how far the colour of a face reaches around its pips.
//!
//! The surroundings of a layout are resampled into a small grid of differences from the face's
//! colour. At a given tolerance, the large regions that differ by more are the outside, and the
//! small ones are dirt, glints and the pips of side faces. Rays from the centre then run until
//! they meet the outside.
//!
//! Dice that touch may have no visible edge between them, so a ray also ends where another
//! matching pip is nearer than the layout's own.

use std::sync::LazyLock;

use super::geometry::{Point, grade};
use super::layout::Layout;
use super::paint::Paint;
use super::pip::{Pip, Pips};
use super::pyramid::Pyramid;
use crate::{Connectivity, Grid, Labeller, Result};

pub(super) const RAYS: usize = 48;
pub(super) static COMPASS: LazyLock<[Point; RAYS]> = LazyLock::new(Point::compass);

/// The cells from the centre of the patch to its border, and along its side.
const REACH: usize = 36;
const SIDE: usize = 2 * REACH + 1;
/// The patch reaches this many of the greatest half sides, to take in the corners.
const MARGIN: f32 = 1.6;

/// Regions of up to this many pip areas are marks on the die.
const LARGEST_MARK: f32 = 1.5;
/// The most that a face may vary between its pips, as a share of their contrast.
const MOST_UNEVENNESS: f32 = 0.25;
/// An edge within this factor beyond a neighbour's share is the better end for a ray.
const NEIGHBOUR_SLACK: f32 = 1.25;

/// What a ray ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stop {
    /// A change of colour, graded from 0 (no more than shading) to 1 (an edge).
    Edge(f32),
    /// The share of another pip.
    Neighbour,
    /// The frame of the photograph.
    Frame,
    /// The border of the patch.
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    /// In pixels of the photograph.
    pub length: f32,
    pub stop: Stop,
}

pub(super) struct Patch {
    /// The width of a cell, in pixels of the photograph.
    cell: f32,
    /// Each cell's difference from the face's colour, or 0 on the layout's pips.
    differences: Vec<u8>,
    /// The usual difference on the face itself, from noise and shading.
    pub unevenness: f32,
    largest_mark: u64,
    /// Where each ray ends at the latest.
    limits: [Ray; RAYS],
}

impl Patch {
    /// `None` if the ground between the pips is too uneven to be a face.
    pub fn new(pyramid: &Pyramid, pips: &Pips, layout: &Layout) -> Option<Self> {
        let cell = MARGIN * layout.half_sides().1 / REACH as f32;
        let level = pyramid.for_step(1.4 * cell);

        let pips_reach = 1.2 * layout.corner.length() + 2.0 * layout.model.radius + level.scale;
        let on_pip = |point: Point| {
            layout.centre.distance(point) < pips_reach
                && layout
                    .pips(pips)
                    .any(|pip| pip.centre.distance(point) < 1.2 * pip.radius + level.scale)
        };

        let face =
            face_offsets(layout, level.scale).filter(|&offset| !on_pip(layout.centre + offset));
        let model = layout.model;
        let samples = face.map(|offset| (offset, level.colour(layout.centre + offset)));
        // Crowded pips may leave no other sample than the ground around the model.
        let paint = Paint::fit(
            &samples
                .chain([(Point::default(), model.ground)])
                .collect::<Vec<_>>(),
        );
        if paint.unevenness > MOST_UNEVENNESS * model.contrast()
            || paint.middle.between(model.colour, model.ground) < 0.6
        {
            return None;
        }
        let differences = (0..SIDE * SIDE).map(|index| {
            let offset = Point::new(
                (index / SIDE) as f32 - REACH as f32,
                (index % SIDE) as f32 - REACH as f32,
            ) * cell;
            let point = layout.centre + offset;
            if on_pip(point) {
                0
            } else {
                level.colour(point).distance(paint.at(offset)) as u8
            }
        });
        let pip_area = std::f32::consts::PI * (model.radius / cell).powi(2);
        Some(Self {
            cell,
            differences: differences.collect(),
            unevenness: paint.unevenness,
            largest_mark: (LARGEST_MARK * pip_area) as u64,
            limits: limits(pyramid, pips, layout, cell),
        })
    }

    /// The rays, in the directions of [`COMPASS`], over cells within `tolerance`.
    pub fn rays(&self, tolerance: u8) -> Result<[Ray; RAYS]> {
        let grid = Grid::new(&self.differences, &[SIDE, SIDE])?;
        let regions = Labeller::new()
            .connectivity(Connectivity::EIGHT)
            .threads(1)
            .label(&grid.above(tolerance))?;
        let is_large: Vec<bool> = regions
            .measure()?
            .iter()
            .map(|region| region.area() > self.largest_mark)
            .collect();
        let is_outside = |cell: [usize; 2]| {
            self.difference(cell) > tolerance
                && regions
                    .label_at(&cell)
                    .is_some_and(|label| label > 0 && is_large[label as usize - 1])
        };
        Ok(std::array::from_fn(|ray| {
            let (step, limit) = (COMPASS[ray], self.limits[ray]);

            let slack = if limit.stop == Stop::Neighbour {
                NEIGHBOUR_SLACK
            } else {
                1.0
            };
            let last = (slack * limit.length / self.cell) as usize;
            match (1..last.min(REACH)).find(|&cells| is_outside(cell_at(step, cells))) {
                Some(cells) => Ray {
                    length: (cells as f32 - 0.5) * self.cell,
                    stop: Stop::Edge(self.edge(step, cells)),
                },
                None => limit,
            }
        }))
    }

    /// Grades the change of colour `cells` along a ray against the unevenness of the face.
    fn edge(&self, step: Point, cells: usize) -> f32 {
        let at = |cells| f32::from(self.difference(cell_at(step, cells)));
        let rise = at(cells).max(at(cells + 1)) - at(cells.saturating_sub(2));
        // One grey level stands for the rounding that even a perfectly even face has.
        grade(rise / (self.unevenness + 1.0), 1.0, 4.0)
    }

    fn difference(&self, [row, col]: [usize; 2]) -> u8 {
        self.differences[row * SIDE + col]
    }
}

/// The cell that lies `cells` from the centre, at most [`REACH`], in the direction of `step`.
fn cell_at(step: Point, cells: usize) -> [usize; 2] {
    [step.row, step.col].map(|part| (REACH as f32 + 0.5 + part * cells as f32) as usize)
}

/// Offsets that lie on the face if the layout is right: rings around its centre.
fn face_offsets(layout: &Layout, blur: f32) -> impl Iterator<Item = Point> {
    let (radius, corner) = (layout.model.radius, layout.corner.length());
    let rings = if layout.value() == 1 {
        [1.4, 1.6, 1.8].map(|ring| ring * radius + blur)
    } else {
        [0.4, 0.7, 0.95].map(|ring| ring * corner)
    };
    rings
        .into_iter()
        .flat_map(|ring| COMPASS.map(|step| step * ring))
}

/// Where each ray meets the frame, a neighbour's share or the border of the patch.
fn limits(pyramid: &Pyramid, pips: &Pips, layout: &Layout, cell: f32) -> [Ray; RAYS] {
    let reach = REACH as f32 * cell;
    let neighbours: Vec<Point> = pips
        .near(layout.centre, 1.5 * reach)
        .filter(|(index, pip)| {
            layout.value() > 0
                && !layout.members.contains(index)
                && could_be_neighbour(pip, &layout.model)
        })
        .map(|(_, pip)| pip.centre)
        .collect();
    // A one's pip is further from the seam than the corner pips across it.
    let nearer = if layout.value() == 1 { 0.7 } else { 1.0 };
    let stop = |point: Point| {
        let own = layout
            .pips(pips)
            .map(|pip| pip.centre.distance(point))
            .fold(f32::MAX, f32::min);
        if pyramid.contains(point) {
            neighbours
                .iter()
                .any(|pip| pip.distance(point) < nearer * own)
                .then_some(Stop::Neighbour)
        } else {
            Some(Stop::Frame)
        }
    };
    COMPASS.map(|step| {
        let mut lengths = (1..REACH).map(|cells| cells as f32 * cell);
        let ray = lengths.find_map(|length| {
            Some(Ray {
                length,
                stop: stop(layout.centre + step * length)?,
            })
        });
        ray.unwrap_or(Ray {
            length: reach,
            stop: Stop::Nothing,
        })
    })
}

/// Whether `pip` is likely to be on a die of the same colour as the one that `model` is on.
fn could_be_neighbour(pip: &Pip, model: &Pip) -> bool {
    let same_ground = pip.ground.distance(model.ground) < 0.3 * model.contrast();
    let as_good = pip.quality > 0.6 * model.quality && pip.elongation < model.elongation + 0.2;
    // A one's pip may be twice as wide as the others, and red where they are black.
    let similar = (0.45..2.2).contains(&(pip.radius / model.radius))
        && pip.contrast() > 0.6 * model.contrast();
    pip.matches(model) || (same_ground && as_good && similar)
}
