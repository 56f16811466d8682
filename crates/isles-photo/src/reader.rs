//! Step 2: whether a candidate is a die, and what it shows.
//!
//! A window is cut round the candidate, so that a die would be of one size in the middle of it. A
//! second network then gives the odds of each value and of no die at all, a better pose, the
//! outline, and a map of the pips.

use isles_core::Result;

use crate::finder::Candidate;
use crate::geometry::{Point, Pose};
use crate::network::{Maps, Network};
use crate::outline::{DIRECTIONS, Outline};
use crate::pyramid::Pyramid;

/// The side of the window, and the width of a die in it.
const WINDOW: usize = 48;
const DIE_WIDTH: f32 = 21.0;
/// The window is sampled on an octave whose pixels are up to this many of its own wide.
const COARSEST_PIXEL: f32 = 1.35;

/// The values are 0 to 9.
pub(crate) const MOST_PIPS: usize = 9;
const NO_DIE: usize = MOST_PIPS + 1;

/// The map of pips has a sample for every two pixels, and comes in blocks of 4 by 4.
const MAP: usize = WINDOW / 2;
const BLOCK: usize = 4;

/// What is added to the logarithms of the odds. Values outside 1 to 6 are far rarer on a table than
/// in training. The finder sees more of the surroundings, so its odds count too, up to a point.
const PRIOR: [f32; NO_DIE + 1] = [-1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -2.0, -2.0, -2.0, 0.0];
const FINDER_WEIGHT: f32 = 0.5;
const MOST_FINDER_ODDS: f32 = 3.0;

/// A candidate is dropped at a look that gives a die less than this chance.
const HOPELESS: f32 = 0.03;
/// A value with this chance needs no further look.
const SETTLED: f32 = 0.99;
/// After a first look has centred the die, the others see it at these sizes, mirrored by turns.
const ZOOMS: [f32; 4] = [1.0, 1.0, 0.88, 1.12];

/// What the network makes of a place.
pub(crate) struct Reading {
    pub pose: Pose,
    pub outline: Outline,
    /// The chance of each value, and last of no die.
    chances: [f32; NO_DIE + 1],
    /// The likeliest places of pips, the best first.
    spots: [Point; MOST_PIPS],
}

impl Reading {
    /// The chance that there is a die, whatever it shows.
    pub fn presence(&self) -> f32 {
        1.0 - self.chances[NO_DIE]
    }

    pub fn value(&self) -> usize {
        (0..NO_DIE).max_by(|&a, &b| self.chances[a].total_cmp(&self.chances[b])).unwrap_or(0)
    }

    /// The chance that there is a die, and that it shows [`value`](Self::value).
    pub fn confidence(&self) -> f32 {
        self.chances[self.value()]
    }

    pub fn pips(&self) -> &[Point] {
        &self.spots[..self.value()]
    }
}

pub(crate) struct Reader {
    trunk: Network,
    verdict: Network,
    pips: Network,
}

impl Reader {
    pub fn new() -> Result<Self> {
        let file = &mut &include_bytes!("reader.bin")[..];
        Ok(Self {
            trunk: Network::take(file)?,
            verdict: Network::take(file)?,
            pips: Network::take(file)?,
        })
    }

    /// Looks until the value is settled, and averages the chances. `None` if there is no die.
    pub fn read(&mut self, pyramid: &Pyramid, candidate: &Candidate) -> Result<Option<Reading>> {
        let mut prior = PRIOR;
        prior[NO_DIE] = -FINDER_WEIGHT * candidate.odds.min(MOST_FINDER_ODDS);
        let mut look = |pose, is_mirrored| self.look(pyramid, pose, is_mirrored, prior);
        let first = look(candidate.pose, false)?;
        if first.presence() < HOPELESS {
            return Ok(None);
        }
        let mut reading = look(first.pose, true)?;
        let is_repeated = first.chances[reading.value()] > SETTLED;
        for (earlier, zoom) in ZOOMS.into_iter().enumerate().skip(1) {
            if (is_repeated && reading.confidence() > SETTLED) || reading.presence() < HOPELESS {
                break;
            }
            let pose = Pose { width: zoom * reading.pose.width, ..reading.pose };
            let next = look(pose, earlier % 2 == 0)?;
            for (mean, chance) in reading.chances.iter_mut().zip(next.chances) {
                *mean += (chance - *mean) / (earlier + 1) as f32;
            }
        }
        Ok(Some(reading).filter(|reading| reading.presence() >= HOPELESS))
    }

    fn look(
        &mut self,
        pyramid: &Pyramid,
        pose: Pose,
        is_mirrored: bool,
        prior: [f32; NO_DIE + 1],
    ) -> Result<Reading> {
        let step = pose.width / DIE_WIDTH;
        let across = if is_mirrored { -step } else { step };
        // From the middle of the window, in its pixels.
        let in_photo =
            |offset: Point| pose.centre + Point::new(offset.row * step, offset.col * across);
        let middle = Point::new(1.0, 1.0) * ((WINDOW - 1) as f32 / 2.0);

        let mut window = Maps::zeros([WINDOW, WINDOW, 3])?;
        let octave = pyramid.for_step(COARSEST_PIXEL * step);
        octave.sample::<WINDOW>(
            in_photo(middle * -1.0),
            Point::new(step, across),
            window.samples.as_chunks_mut().0,
        );
        normalise(window.samples.as_chunks_mut().0);
        let features = self.trunk.run(&window)?;
        let verdict = self.verdict.run(features)?.at(0, 0);

        // Lengths come in quarters of the width, and the reaches as their excess over the usual.
        let (odds, lengths) = verdict.split_at(NO_DIE + 1);
        let length = |index: usize| (lengths[index] / 4.0).clamp(-1.0, 1.0);
        let centre = in_photo(Point::new(length(1), length(0)) * DIE_WIDTH);
        let reaches = std::array::from_fn(|direction| {
            let seen = if is_mirrored { 3 * DIRECTIONS / 2 - direction } else { direction };
            (0.6 + length(3 + seen % DIRECTIONS)).max(0.1) * pose.width
        });
        Ok(Reading {
            pose: Pose { centre, width: pose.width * length(2).exp() },
            outline: Outline { origin: pose.centre, reaches },
            chances: softmax(std::array::from_fn(|index| odds[index] + prior[index])),
            spots: peaks(self.pips.run(features)?).map(|spot| in_photo(spot - middle)),
        })
    }
}

/// Scales the colours by their spread on the face, so that faint pips look like bold ones, and
/// softly limits what lies far outside that spread.
fn normalise(window: &mut [[f32; 3]]) {
    const FACE: std::ops::Range<usize> = WINDOW / 3..2 * WINDOW / 3;
    const NOISE: f32 = 5.0;
    let face = || FACE.flat_map(|row| &window[row * WINDOW..][FACE]);
    let count = FACE.len().pow(2) as f32;
    let mean = [0, 1, 2].map(|c| face().map(|pixel| pixel[c]).sum::<f32>() / count);
    let squares = face().flat_map(|pixel| [0, 1, 2].map(|c| (pixel[c] - mean[c]).powi(2)));
    let spread = (squares.sum::<f32>() / (3.0 * count)).sqrt() + NOISE;
    for pixel in window {
        for (sample, mean) in pixel.iter_mut().zip(mean) {
            *sample = (*sample - mean) / (spread + (*sample - mean).abs() / 3.0);
        }
    }
}

fn softmax(odds: [f32; NO_DIE + 1]) -> [f32; NO_DIE + 1] {
    let greatest = odds.into_iter().fold(f32::MIN, f32::max);
    let weights = odds.map(|odds| (odds - greatest).exp());
    weights.map(|weight| weight / weights.iter().sum::<f32>())
}

/// The highest peaks of the map of pips, in pixels of the window.
fn peaks(blocks: &Maps) -> [Point; MOST_PIPS] {
    let mut map: [f32; MAP * MAP] = std::array::from_fn(|index| {
        let (row, col) = (index / MAP, index % MAP);
        let odds = blocks.at(row / BLOCK, col / BLOCK)[row % BLOCK * BLOCK + col % BLOCK];
        1.0 / (1.0 + (-odds).exp())
    });
    [(); MOST_PIPS].map(|()| {
        let peak = (0..map.len()).fold(0, |best, at| if map[at] > map[best] { at } else { best });
        let around = |at: usize| at.saturating_sub(1)..MAP.min(at + 2);
        let (mut sum, mut total) = (Point::default(), f32::MIN_POSITIVE);
        for row in around(peak / MAP) {
            for col in around(peak % MAP) {
                let weight = std::mem::take(&mut map[row * MAP + col]);
                (sum, total) = (sum + Point::new(row as f32, col as f32) * weight, total + weight);
            }
        }
        sum * (2.0 / total) + Point::new(0.5, 0.5)
    })
}
