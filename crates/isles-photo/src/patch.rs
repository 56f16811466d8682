//! Step 4: how far the colour of a face reaches around its pips.
//!
//! The surroundings of a group are resampled into a small grid of differences from the face's
//! colour. At a given tolerance, the large regions that differ by more are the outside, and the
//! small ones are dirt, glints and the pips of side faces. Rays from the centre then run until
//! they meet the outside, or a neighbour's [share](crate::shares).

use isles_core::Result;

use crate::geometry::{COMPASS, Point, RAYS, Ramp};
use crate::ground::Ground;
use crate::group::PipGroup;
use crate::pips::Pips;
use crate::pyramid::Pyramid;
use crate::regions::{self, EIGHT};
use crate::shares::Shares;

/// The cells from the centre of the patch to its border, and along its side.
const REACH: usize = 36;
const SIDE: usize = 2 * REACH + 1;
/// The patch reaches this many of the greatest half sides, to take in the corners.
const MARGIN: f32 = 1.6;

/// The patch is sampled on an octave whose pixels are up to this many cells wide.
const COARSEST_PIXEL: f32 = 1.4;
/// Noise reaches this many times a face's unevenness, and never fewer grey levels than this.
const NOISE_PEAK: f32 = 1.5;
const LEAST_NOISE: f32 = 4.0;

/// Regions of up to this many pip areas are marks on the die.
const LARGEST_MARK: f32 = 1.5;
/// An edge within this factor beyond a neighbour's share is the better end for a ray.
const NEIGHBOUR_SLACK: f32 = 1.25;

/// The rise in difference across an edge, in multiples of the face's unevenness.
const EDGE: Ramp = Ramp::new(1.0, 4.0);

/// What a ray ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// A change of colour, graded from 0 (no more than shading) to 1 (an edge).
    Edge(f32),
    /// The share of another pip.
    Neighbour,
    /// The frame of the photograph.
    Frame,
    /// The border of the patch.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ray {
    /// In pixels of the photograph.
    pub length: f32,
    pub stop: Stop,
}

pub(crate) struct Patch {
    /// The width of a cell, in pixels of the photograph.
    cell: f32,
    /// Each cell's difference from the face's colour, or 0 on the group's pips.
    differences: Vec<u8>,
    /// The usual difference on the face itself, from noise and shading.
    pub unevenness: f32,
    largest_mark: u64,
    /// Where each ray meets the frame or the border of the patch.
    limits: [Ray; RAYS],
    /// Where it enters a neighbour's share, if it does.
    shares: [Option<f32>; RAYS],
}

impl Patch {
    /// `None` if the ground between the pips is too uneven to be a face, or has no edge at all.
    pub fn new(pyramid: &Pyramid, pips: &Pips, group: &PipGroup) -> Option<Self> {
        let cell = MARGIN * group.believable_half_sides().1 / REACH as f32;
        let ground = Ground::new(pyramid.for_step(COARSEST_PIXEL * cell), pips, group)?;
        let shares = Shares::new(pips, group, REACH as f32 * cell);
        let share = |step: Point| Some(shares.end(step)?.max(cell));
        // A dotted cloth proposes groups by the thousand, and this spares them the patch.
        let has_no_edge = |ray: usize| {
            share(COMPASS[ray]).is_some_and(|share| {
                let is_edge = |length| {
                    ground.difference(COMPASS[ray] * length)
                        > least_tolerance(2.0 * ground.unevenness())
                };
                first_length(cell, |length| length > share || is_edge(length))
                    .is_none_or(|length| length > share)
            })
        };
        if (0..RAYS).step_by(3).all(has_no_edge) {
            return None;
        }
        let offsets: [f32; SIDE] =
            std::array::from_fn(|index| (index as f32 - REACH as f32) * cell);
        let pip_area = std::f32::consts::PI * (group.model.radius / cell).powi(2);
        Some(Self {
            cell,
            differences: ground.differences(offsets),
            unevenness: ground.unevenness(),
            largest_mark: (LARGEST_MARK * pip_area) as u64,
            limits: COMPASS.map(|step| limit(pyramid, group.centre, step, cell)),
            shares: COMPASS.map(share),
        })
    }

    /// The rays, in the directions of [`COMPASS`], over cells within `tolerance`.
    pub fn rays(&self, tolerance: u8) -> Result<[Ray; RAYS]> {
        let regions = regions::label(&self.differences, [SIDE; 2], tolerance + 1..=u8::MAX, EIGHT)?;
        let is_large: Vec<bool> =
            regions.tallies()?.iter().map(|region| region.area > self.largest_mark).collect();
        let is_outside = |cell: [usize; 2]| {
            self.difference(cell) > tolerance
                && regions
                    .label_at([0, cell[0], cell[1]])
                    .is_some_and(|label| label > 0 && is_large[label as usize - 1])
        };
        Ok(std::array::from_fn(|ray| {
            let (step, limit) = (COMPASS[ray], self.limits[ray]);
            let last = (limit.length / self.cell) as usize;
            match (1..last.min(REACH)).find(|&cells| is_outside(cell_at(step, cells))) {
                Some(cells) => Ray {
                    length: (cells as f32 - 0.5) * self.cell,
                    stop: Stop::Edge(self.edge(step, cells)),
                },
                None => limit,
            }
        }))
    }

    /// The same rays, cut short where they run well into a neighbour's share.
    pub fn among_neighbours(&self, rays: &[Ray; RAYS]) -> [Ray; RAYS] {
        std::array::from_fn(|ray| match self.shares[ray] {
            Some(length) if rays[ray].length > NEIGHBOUR_SLACK * length => {
                Ray { length, stop: Stop::Neighbour }
            }
            _ => rays[ray],
        })
    }

    /// Grades the change of colour `cells` along a ray against the unevenness of the face.
    fn edge(&self, step: Point, cells: usize) -> f32 {
        let at = |cells| f32::from(self.difference(cell_at(step, cells)));
        let rise = at(cells).max(at(cells + 1)) - at(cells.saturating_sub(2));
        // One grey level stands for the rounding that even a perfectly even face has.
        EDGE.grade(rise / (self.unevenness + 1.0))
    }

    fn difference(&self, [row, col]: [usize; 2]) -> u8 {
        self.differences[row * SIDE + col]
    }
}

/// The cell that lies `cells` from the centre, at most [`REACH`], in the direction of `step`.
fn cell_at(step: Point, cells: usize) -> [usize; 2] {
    [step.row, step.col].map(|part| (REACH as f32 + 0.5 + part * cells as f32) as usize)
}

/// Where a ray meets the frame, or else the border of the patch.
fn limit(pyramid: &Pyramid, start: Point, step: Point, cell: f32) -> Ray {
    match first_length(cell, |length| !pyramid.contains(start + step * length)) {
        Some(length) => Ray { length, stop: Stop::Frame },
        None => Ray { length: REACH as f32 * cell, stop: Stop::Nothing },
    }
}

/// A difference up to this one is noise, on a face with this unevenness.
pub(crate) fn least_tolerance(unevenness: f32) -> u8 {
    (NOISE_PEAK * unevenness).max(LEAST_NOISE) as u8
}

/// The first length, in whole cells, at which a ray `has_arrived`.
fn first_length(cell: f32, has_arrived: impl Fn(f32) -> bool) -> Option<f32> {
    (1..REACH).map(|cells| cells as f32 * cell).find(|&length| has_arrived(length))
}
