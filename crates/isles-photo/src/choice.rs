//! Step 3: which readings are the dice.
//!
//! Of readings that overlap, the likeliest stands. Dice in one picture are of much the same size,
//! so the sure ones then vouch for weak ones of their size, and discredit the others.

use isles_core::Result;

use crate::geometry::{Point, Pose};
use crate::lists::{collect, push};
use crate::reader::Reading;
use crate::spatial_hash::SpatialHash;

/// The [presence](Reading::presence) of a die that can judge others.
const SURE: f32 = 0.95;
/// The least presence of a die that a sure one vouches for, of one where none is sure, and of a
/// likely die that is worth a warning.
const VOUCHED: f32 = 0.5;
const ALONE: f32 = 0.6;
const LIKELY: f32 = 0.25;
/// A crumb or two can pass for a one or a two, so those need this presence in any company. They need
/// the second with no die to vouch for them or where the frame cuts them. Among tufts, small ones
/// need the third.
const FEW_PIPS: f32 = 0.7;
const FEW_PIPS_ALONE: f32 = 0.9;
const FEW_PIPS_IN_TUFTS: f32 = 0.99;
/// A die that is wider than this share of the picture needs this presence, as a blank one does,
/// unless nothing smaller is likely.
const FILLING: f32 = 0.8;
const CLEAR: f32 = 0.85;
/// On a die of so many pixels, pips are plain to see. A value with less than this chance then
/// means that the face has a picture.
const LEGIBLE: (f32, f32) = (64.0, 0.5);
/// A sure die vouches for those whose width is within this factor of its own.
const WIDTH_VARIETY: f32 = 1.6;
/// With so many weak readings, and so many for each strong one, the table itself looks like dice, as
/// a carpet's tufts do. Some of those are strong by chance, so only a die whose value is sure counts.
const TUFTED: (usize, usize) = (4, 2);
/// What lies on a die and has less than this share of its width is a detail of it.
const DETAIL_WIDTH: f32 = 0.6;

/// Any pale square passes for a blank die, so one is never sure.
pub(crate) fn is_sure(reading: &Reading) -> bool {
    reading.presence() >= SURE && reading.value() > 0
}

/// Readings that can be looked up by place.
#[derive(Default)]
pub(crate) struct Dice {
    readings: Vec<Reading>,
    places: SpatialHash,
}

impl Dice {
    pub fn add(&mut self, reading: Reading) -> Result<()> {
        self.places.add(self.readings.len(), reading.pose.corners())?;
        push(&mut self.readings, reading)
    }

    pub fn all(&self) -> &[Reading] {
        &self.readings
    }

    /// Every die that may touch one at `pose`, and some others.
    pub fn all_near(&self, pose: Pose) -> impl Iterator<Item = &Reading> {
        self.places.near(pose.corners()).map(|index| &self.readings[index])
    }

    pub fn into_vec(self) -> Vec<Reading> {
        self.readings
    }
}

/// The dice, and the centres of likely dice that are left out.
pub(crate) fn choose(
    mut readings: Vec<Reading>,
    [rows, cols]: [usize; 2],
) -> Result<(Dice, Vec<Point>)> {
    let merit = |reading: &Reading| reading.presence() + reading.confidence() / 4.0;
    readings.sort_unstable_by(|a, b| merit(b).total_cmp(&merit(a)));
    // A whole table, with dice for pips, looks much like a die that fills the frame.
    let fills_frame = |reading: &Reading| reading.pose.width > FILLING * rows.min(cols) as f32;
    let may_be_table = readings.iter().any(|it| it.presence() >= LIKELY && !fills_frame(it));
    let least_filling = if may_be_table { CLEAR } else { FEW_PIPS };
    let mut distinct = Dice::default();
    for reading in readings {
        if reading.presence() >= if fills_frame(&reading) { least_filling } else { LIKELY }
            && !distinct.all_near(reading.pose).any(|better| are_rivals(better, &reading))
        {
            distinct.add(reading)?;
        }
    }
    let weak = distinct.all().iter().filter(|reading| reading.presence() < FEW_PIPS).count();
    let is_tufted = weak >= TUFTED.0.max(TUFTED.1 * (distinct.all().len() - weak));
    let can_judge = |die: &Reading| {
        let may_be_tuft = die.value() <= 2 && die.pose.width < LEGIBLE.0;
        let least = if may_be_tuft { FEW_PIPS_IN_TUFTS } else { SURE };
        is_sure(die) && (!is_tufted || die.confidence() >= least)
    };
    let mut widths =
        collect(distinct.all().iter().filter(|die| can_judge(die)).map(|die| die.pose.width))?;
    widths.sort_unstable_by(f32::total_cmp);

    let (mut dice, mut left_out) = (Dice::default(), Vec::new());
    for reading in distinct.into_vec() {
        let Pose { centre: Point { row, col }, width } = reading.pose;
        let is_cut = row.min(col).min(rows as f32 - row).min(cols as f32 - col) < width / 2.0;
        let peer = widths.get(widths.partition_point(|&sure| sure < width / WIDTH_VARIETY));
        let is_vouched = peer.is_some_and(|&sure| sure < width * WIDTH_VARIETY);
        if !is_vouched && !widths.is_empty() {
            continue;
        }
        let is_die = match reading.value() {
            _ if is_tufted => can_judge(&reading),
            _ if reading.confidence() < 1.0 - reading.presence() => false,
            _ if width >= LEGIBLE.0 && reading.confidence() < LEGIBLE.1 => false,
            0 => reading.presence() >= CLEAR && reading.confidence() >= ALONE,
            1 | 2 if is_vouched && !is_cut || fills_frame(&reading) => {
                reading.presence() >= FEW_PIPS
            }
            1 | 2 => reading.presence() >= FEW_PIPS_ALONE,
            _ => reading.presence() >= if is_vouched { VOUCHED } else { ALONE },
        };
        if is_die { dice.add(reading)? } else { push(&mut left_out, reading.pose.centre)? }
    }
    Ok((dice, left_out))
}

/// From the side, a die may well stand before another. A side face read as a die does the same,
/// but is seldom sure.
fn are_rivals(better: &Reading, worse: &Reading) -> bool {
    let is_detail = |part: &Reading, whole: &Reading| {
        whole.outline.holds(part.pose.centre)
            && (part.pose.width < DETAIL_WIDTH * whole.pose.width || !is_sure(worse))
    };
    better.pose.is_at(worse.pose.centre)
        || worse.pose.is_at(better.pose.centre)
        || is_detail(worse, better)
        || is_detail(better, worse)
}
