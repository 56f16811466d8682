//! The result: each die that was found, and the reasons to distrust it.

use std::fmt;
use std::ops::Range;

use isles_core::Result;

use crate::choice::Dice;
use crate::geometry::Point;
use crate::lists::{collect, push};
use crate::pips;
use crate::pyramid::Pyramid;
use crate::reader::Reading;

/// A die touches another, or the frame, if the gap is less than this share of its width.
const TOUCHING_DIE: f32 = 0.15;
const TOUCHING_FRAME: f32 = 0.05;
/// A die with more doubt than this gets a warning.
const MOST_DOUBT: f32 = 0.3;

/// The dice in a photograph, from `dice_photo`.
#[derive(Clone, Debug, PartialEq)]
pub struct PhotoThrow {
    pips: Vec<u64>,
    dice: Vec<PhotoDie>,
    left_out: Vec<[usize; 2]>,
}

impl PhotoThrow {
    pub(crate) fn new(pyramid: &Pyramid, chosen: &Dice, left_out: &[Point]) -> Result<Self> {
        let mut dice = Vec::new();
        for die in chosen.all() {
            push(&mut dice, PhotoDie::new(pyramid, die, chosen)?)?;
        }
        dice.sort_unstable_by_key(|die| (die.rows.start, die.cols.start));
        let mut pips = collect(dice.iter().map(PhotoDie::value))?;
        pips.sort_unstable();
        let mut left_out = collect(left_out.iter().map(|&centre| nearest_pixel(pyramid, centre)))?;
        left_out.sort_unstable();
        Ok(Self { pips, dice, left_out })
    }

    /// The value of each die, in ascending order.
    pub fn pips(&self) -> &[u64] {
        &self.pips
    }

    /// The dice, ordered by the first row of their boxes and then by the first column.
    pub fn dice(&self) -> &[PhotoDie] {
        &self.dice
    }

    /// The `[row, col]` of each thing that may well be a die, but is too unclear to be counted.
    pub fn left_out(&self) -> &[[usize; 2]] {
        &self.left_out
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
    fn new(pyramid: &Pyramid, die: &Reading, dice: &Dice) -> Result<Self> {
        let (centres, radius) = pips::measure(pyramid, die)?;
        let ([start, end], half) = (die.outline.corners(), Point::new(0.5, 0.5));
        let [first, last] = [start + half, end - half].map(|corner| nearest_pixel(pyramid, corner));
        Ok(Self {
            rows: first[0]..last[0] + 1,
            cols: first[1]..last[1] + 1,
            pip_centres: collect(centres.iter().map(|pip| [pip.row.into(), pip.col.into()]))?,
            pip_radius: radius.into(),
            doubt: (1.0 - die.confidence()).clamp(0.0, 1.0).into(),
            warnings: collect(warnings(die, dice, pyramid.shape()))?,
        })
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

    /// From 0, for a clear reading, towards 1.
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
    /// It may show another value, or be no die.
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

fn nearest_pixel(pyramid: &Pyramid, point: Point) -> [usize; 2] {
    let [rows, cols] = pyramid.shape();
    [(point.row, rows), (point.col, cols)].map(|(at, side)| (at.round() as usize).min(side - 1))
}

fn warnings(
    die: &Reading,
    dice: &Dice,
    [rows, cols]: [usize; 2],
) -> impl Iterator<Item = DieWarning> {
    let ([start, end], width) = (die.outline.corners(), die.pose.width);
    let room =
        start.row.min(start.col).min(rows as f32 - 1.0 - end.row).min(cols as f32 - 1.0 - end.col);
    let touches = |other: &Reading| {
        !std::ptr::eq(other, die) && die.outline.gap(&other.outline) < TOUCHING_DIE * width
    };
    let in_range = (1..=6).contains(&die.value());
    [
        (DieWarning::TouchesFrame, room < TOUCHING_FRAME * width),
        (DieWarning::TouchesDie, dice.all_near(die.pose).any(touches)),
        (DieWarning::ValueOutOfRange, !in_range),
        (DieWarning::Doubtful, in_range && 1.0 - die.confidence() > MOST_DOUBT),
    ]
    .into_iter()
    .filter_map(|(warning, applies)| applies.then_some(warning))
}
