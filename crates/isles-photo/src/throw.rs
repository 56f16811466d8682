//! The result: each die that was found, and the reasons to distrust it.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use crate::faces::{Face, by_place};
use crate::geometry::Point;
use crate::group::FAINT;
use crate::pips::Pips;
use crate::spatial_hash;

/// Dice touch if one's outline enters the other's box, enlarged by this factor.
const TOUCHING: f32 = spatial_hash::MARGIN;
/// An outline may stop short of its die's edge by this share of the width.
const BEVEL: f32 = 0.07;
/// A pip within this many widths of a die's centre might be its own.
const STRAY_REACH: f32 = 0.9;
/// Pips of less regularity are not in their usual pattern.
const LEAST_REGULARITY: f32 = 0.5;

/// The dice in a photograph, from `dice_photo`.
#[derive(Clone, Debug, PartialEq)]
pub struct PhotoThrow {
    pips: Vec<u64>,
    dice: Vec<PhotoDie>,
}

impl PhotoThrow {
    pub(crate) fn new(faces: &[Face], pips: &Pips, shape: [usize; 2]) -> Self {
        let taken: HashSet<usize> =
            faces.iter().flat_map(|face| &face.group.members).copied().collect();
        let mut dice: Vec<_> = faces
            .iter()
            .zip(touching(faces))
            .map(|(face, touches_die)| {
                let warnings =
                    warnings(face, shape, touches_die, has_stray_pip(face, pips, &taken));
                PhotoDie::new(face, pips, shape, warnings)
            })
            .collect();
        dice.sort_by_key(|die| (die.rows.start, die.cols.start));
        let mut pips: Vec<u64> = dice.iter().map(PhotoDie::value).collect();
        pips.sort_unstable();
        Self { pips, dice }
    }

    /// The value of each die, in ascending order.
    pub fn pips(&self) -> &[u64] {
        &self.pips
    }

    /// The dice, ordered by the first row of their boxes and then by the first column.
    pub fn dice(&self) -> &[PhotoDie] {
        &self.dice
    }
}

/// One die in a photograph.
#[derive(Clone, Debug, PartialEq)]
pub struct PhotoDie {
    rows: Range<usize>,
    cols: Range<usize>,
    pip_centres: Vec<[f64; 2]>,
    pip_radius: f64,
    doubt: f64,
    warnings: Vec<DieWarning>,
}

impl PhotoDie {
    fn new(face: &Face, pips: &Pips, [rows, cols]: [usize; 2], warnings: Vec<DieWarning>) -> Self {
        let span = |part: fn(&Point) -> f32, length: usize| {
            let parts = face.outline.points.iter().map(part);
            let (low, high) = (parts.clone().fold(f32::MAX, f32::min), parts.fold(0.0, f32::max));
            low.round() as usize..length.min(high.round() as usize + 1)
        };
        let centres = face.group.pips(pips).map(|pip| pip.centre);
        Self {
            rows: span(|point| point.row, rows),
            cols: span(|point| point.col, cols),
            pip_centres: centres.map(|centre| [centre.row.into(), centre.col.into()]).collect(),
            pip_radius: face.group.model.radius.into(),
            doubt: (1.0 - face.score).clamp(0.0, 1.0).into(),
            warnings,
        }
    }

    /// The number of pips on the top face.
    pub fn value(&self) -> u64 {
        self.pip_centres.len() as u64
    }

    /// The rows of the die's box.
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// The columns of the die's box.
    pub fn cols(&self) -> Range<usize> {
        self.cols.clone()
    }

    /// The centre of each pip, as `[row, col]`.
    pub fn pip_centres(&self) -> &[[f64; 2]] {
        &self.pip_centres
    }

    /// The radius of the pips, in pixels.
    pub fn pip_radius(&self) -> f64 {
        self.pip_radius
    }

    /// From 0, for clean pips in their pattern inside a clear square, towards 1.
    /// It ranks readings, and is not a probability.
    pub fn doubt(&self) -> f64 {
        self.doubt
    }

    /// The reasons to check this die by eye.
    pub fn warnings(&self) -> &[DieWarning] {
        &self.warnings
    }
}

/// A reason to check a die by eye. It displays as the rest of a sentence that starts "the die".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DieWarning {
    /// The die touches the frame, so some of its pips may be out of view.
    TouchesFrame,
    /// The die seems to touch another, so pips may have gone to the wrong one.
    TouchesDie,
    /// The value is not from 1 to 6.
    ValueOutOfRange,
    /// The evidence is weak, or the pips are not in the usual pattern for their number.
    Doubtful,
}

impl DieWarning {
    /// A name for programs to match on, such as `touches_frame`.
    pub fn name(self) -> &'static str {
        match self {
            Self::TouchesFrame => "touches_frame",
            Self::TouchesDie => "touches_die",
            Self::ValueOutOfRange => "value_out_of_range",
            Self::Doubtful => "doubtful",
        }
    }
}

impl fmt::Display for DieWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TouchesFrame => "touches the frame, so pips may be out of view",
            Self::TouchesDie => "seems to touch another die",
            Self::ValueOutOfRange => "has a value outside 1 to 6",
            Self::Doubtful => "is hard to read, so its value may be wrong",
        })
    }
}

/// Whether a pip like the face's own lies on or beside it, and no die has `taken` it.
fn has_stray_pip(face: &Face, pips: &Pips, taken: &HashSet<usize>) -> bool {
    pips.near(face.group.centre, STRAY_REACH * face.outline.width()).any(|(index, pip)| {
        let model = &face.group.model;
        pip.matches(model) && pip.contrast() > FAINT * model.contrast() && !taken.contains(&index)
    })
}

fn touches_frame(face: &Face, [rows, cols]: [usize; 2]) -> bool {
    let room = |Point { row, col }| row.min(col).min(rows as f32 - row).min(cols as f32 - col);
    let outline = &face.outline;
    // Pips that the frame cuts can pass for the die's edge. The box is then too narrow, and a
    // square die would not fit in the picture.
    room(face.group.centre) < outline.half_sides().1
        || outline.spills_to_frame
        || outline.points.iter().any(|&point| room(point) < BEVEL * outline.width())
}

/// Whether each face touches another.
fn touching(faces: &[Face]) -> Vec<bool> {
    let nearby = by_place(faces);
    let mut touching = vec![false; faces.len()];
    for (index, face) in faces.iter().enumerate() {
        for point in face.outline.points {
            for other in nearby.near(point) {
                if other != index && faces[other].outline.holds(point, TOUCHING) {
                    (touching[index], touching[other]) = (true, true);
                }
            }
        }
    }
    touching
}

fn warnings(
    face: &Face,
    shape: [usize; 2],
    touches_die: bool,
    has_stray_pip: bool,
) -> Vec<DieWarning> {
    let in_range = (1..=6).contains(&face.group.value());
    // With a side missing, one or two pips may be just a corner of some other face.
    let is_guess = face.outline.is_guessed && face.group.value() <= 2;
    let irregular = face.group.regularity < LEAST_REGULARITY;
    [
        (DieWarning::TouchesFrame, touches_frame(face, shape)),
        (DieWarning::TouchesDie, touches_die),
        (DieWarning::ValueOutOfRange, !in_range),
        (
            DieWarning::Doubtful,
            in_range && (irregular || is_guess || has_stray_pip || !face.is_trusted()),
        ),
    ]
    .into_iter()
    .filter_map(|(warning, applies)| applies.then_some(warning))
    .collect()
}
