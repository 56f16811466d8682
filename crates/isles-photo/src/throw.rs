//! The result: each die that was found, and the reasons to distrust it.

use std::fmt;
use std::ops::Range;

use isles_core::Result;

use crate::choice::Dice;
use crate::geometry::{Point, Pose};
use crate::lists::{collect, push};
use crate::pips;
use crate::pyramid::Pyramid;
use crate::reader::Reading;

/// The frame cuts a top face if more than this share of its width lies outside. The pips begin
/// further in, so less hides none.
const CUT: f32 = 0.125;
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
            push(&mut dice, PhotoDie::new(pyramid, die)?)?;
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

    /// Whether no die has a warning, and nothing was left out. If not, the pips are a guess.
    pub fn is_sure(&self) -> bool {
        self.left_out.is_empty() && self.dice.iter().all(|die| die.warnings.is_empty())
    }

    /// Each reason why the throw is not [sure](Self::is_sure), with its place counted from 0.
    pub fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        for die in &self.dice {
            let [row, col] = [&die.rows, &die.cols].map(|span| span.start.midpoint(span.end));
            let name = format!("the {} at row {row}, column {col}", die.value());
            doubts.extend(die.warnings.iter().map(|warning| format!("{name} {warning}")));
        }
        for [row, col] in &self.left_out {
            doubts.push(format!(
                "what may be a die at row {row}, column {col} is too unclear to be counted"
            ));
        }
        doubts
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
    fn new(pyramid: &Pyramid, die: &Reading) -> Result<Self> {
        let (centres, radius) = pips::measure(pyramid, die)?;
        let ([start, end], half) = (die.outline.corners(), Point::new(0.5, 0.5));
        let [first, last] = [start + half, end - half].map(|corner| nearest_pixel(pyramid, corner));
        Ok(Self {
            rows: first[0]..last[0] + 1,
            cols: first[1]..last[1] + 1,
            pip_centres: collect(centres.iter().map(|pip| [pip.row.into(), pip.col.into()]))?,
            pip_radius: radius.into(),
            doubt: (1.0 - die.confidence()).clamp(0.0, 1.0).into(),
            warnings: collect(warnings(die, pyramid.shape()))?,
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
    /// The frame cuts the top face, so some of its pips may be out of view.
    TouchesFrame,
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
            Self::ValueOutOfRange => "value_out_of_range",
            Self::Doubtful => "doubtful",
        }
    }
}

impl fmt::Display for DieWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TouchesFrame => "touches the frame with its top face, so pips may be out of view",
            Self::ValueOutOfRange => "has a value outside 1 to 6",
            Self::Doubtful => "is hard to read, so its value may be wrong",
        })
    }
}

fn nearest_pixel(pyramid: &Pyramid, point: Point) -> [usize; 2] {
    let [rows, cols] = pyramid.shape();
    [(point.row, rows), (point.col, cols)].map(|(at, side)| (at.round() as usize).min(side - 1))
}

fn warnings(die: &Reading, [rows, cols]: [usize; 2]) -> impl Iterator<Item = DieWarning> {
    let ([start, end], Pose { centre, width }) = (die.outline.corners(), die.pose);
    // Along each axis a side face widens the outline at one end, so the other is the top face's.
    let room = |start: f32, middle: f32, end: f32, side: usize| {
        (middle + 0.5).min(side as f32 - 0.5 - middle) - (middle - start).min(end - middle)
    };
    let room =
        room(start.row, centre.row, end.row, rows).min(room(start.col, centre.col, end.col, cols));
    let in_range = (1..=6).contains(&die.value());
    [
        (DieWarning::TouchesFrame, room < -CUT * width),
        (DieWarning::ValueOutOfRange, !in_range),
        (DieWarning::Doubtful, in_range && 1.0 - die.confidence() > MOST_DOUBT),
    ]
    .into_iter()
    .filter_map(|(warning, applies)| applies.then_some(warning))
}
