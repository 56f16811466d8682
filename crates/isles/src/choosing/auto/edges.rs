//! The objects' polarity and width, from their edges.
//!
//! An edge bends round its object, whether that is bright or dark, and however much of the picture
//! the objects cover. A chord from an edge straight across the object gives its width. Neither needs a
//! threshold or even light. If noise hides the edges, they are looked for again at half the size.

use isles_core::checkpoint;

use super::Excerpt;
use super::excerpt::Tile;
use super::numbers::{otsu, quantile, scattered};
use super::slopes::{NOISE_GAIN, Slopes};
use crate::Result;
use crate::lists::{collect, push, reserve};

/// No edge is looked for in a plane with a shorter side.
const LEAST_SIDE: usize = 12;
/// The most planes of each tile that are looked at, and about the most chords.
const PLANES: usize = 16;
const CHORDS: usize = 1000;
/// Edges stand out if so many pixels are steeper than so many deviations of the noise. Any pixel that
/// is steeper than the third number is then beyond the noise.
const STANDING_OUT: (usize, f32, f32) = (12, 7.0, 4.0);
/// Every edge is steeper than so many deviations of the white noise, which may be skewed.
const ABOVE_WHITE: f32 = 2.5;
/// The lead of one polarity in the vote that settles it, where edges stand out and where they do not.
const LEADS: [f32; 2] = [0.2, 0.35];
/// In noise, the lead times the root of the number of votes stays below this.
const CHANCE: f32 = 16.0;
/// At least this share of the chords must cross an object.
const CROSSING: f32 = 0.3;
/// A slope is of the light, and no edge, if its rise takes more than so many pixels or this share of
/// the plane's side, and also more than the third share of its chord.
const GENTLE: (f32, f32, f32) = (16.0, 1.0 / 12.0, 1.0 / 8.0);
/// A chord is even if it sags by less than this.
const EVEN: f32 = 0.26;
/// The median chord of a nucleus is this share of the width of a disc of its area.
const CHORD_OF_WIDTH: f32 = 0.91;

/// What the edges show. Widths are in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Objects {
    pub dark: bool,
    pub diameter: f64,
    /// The width that few objects or clumps exceed.
    pub widest: f64,
    /// The deviation of the pixels' noise, as a share of the objects' contrast.
    pub noise: f64,
    /// Whether they are of one intensity from edge to edge.
    pub are_even: bool,
    /// If their edges stand out from all the rest, half their contrast in the excerpt.
    pub(super) clear_rise: Option<f32>,
}

/// The edges at one size.
struct Sighting {
    objects: Objects,
    lead: f32,
    is_settled: bool,
}

/// The planes at one size.
struct Level {
    planes: Vec<Slopes>,
    /// The pixels of the picture along the side of one of its own.
    scale: f32,
    /// The deviation of its white noise.
    noise: f32,
}

impl Excerpt {
    /// Whether the planes are large enough to show [objects](Self::objects).
    pub fn can_show_edges(&self) -> bool {
        self.side() >= LEAST_SIDE
    }

    /// The shorter side of a plane.
    pub fn side(&self) -> usize {
        self.tiles.first().map_or(0, |tile| tile.sides[1].min(tile.sides[2]))
    }

    /// The objects, unless there is only noise and uneven light. The user may have said that they are
    /// `dark`, and their `diameter`.
    pub fn objects(&self, dark: bool, diameter: Option<f64>) -> Result<Option<Objects>> {
        let mut planes = Vec::new();
        for Tile { sides: [depth, rows, cols], pixels } in &self.tiles {
            let step = depth.div_ceil(PLANES);
            for plane in pixels.chunks(rows * cols).skip(step / 2).step_by(step) {
                planes.push(Tile {
                    sides: [1, *rows, *cols],
                    pixels: collect(plane.iter().copied())?,
                });
            }
        }
        let gentle = GENTLE.0.min(GENTLE.1 * self.side() as f32).max(4.0);
        let gentle = gentle.max(diameter.unwrap_or(0.0) as f32 / 2.0);
        let (mut best, mut scale) = (None::<Sighting>, 1);
        while self.side() / scale >= LEAST_SIDE {
            let (mut slopes, mut variance) = (Vec::new(), 0.0);
            for plane in &mut planes {
                checkpoint();
                slopes.push(Slopes::of(&self.plan, plane)?);
                let (half, own) = plane.halved()?;
                (*plane, variance) = (half, variance + own);
            }
            let noise = (variance / planes.len() as f32).sqrt();
            match (Level { planes: slopes, scale: scale as f32, noise }).look(dark, gentle)? {
                Some(seen) if seen.is_settled => return Ok(Some(seen.objects)),
                Some(seen) if best.as_ref().is_none_or(|best| seen.lead > best.lead) => {
                    best = Some(seen)
                }
                _ => {}
            }
            scale *= 2;
        }
        Ok(best.map(|best| best.objects))
    }
}

impl Level {
    /// The pixels on edges, each with its plane, and whether they stand out from the rest.
    fn edges(&self) -> Result<(Vec<(&Slopes, usize)>, bool)> {
        let mut all = Vec::new();
        for plane in &self.planes {
            reserve(&mut all, plane.steepness.len())?;
            all.extend(&plane.steepness);
        }
        // In noise, the steepness has Rayleigh's distribution, whose median is 1.18 deviations.
        let median = quantile(&mut collect(scattered(&all, 1 << 13))?, 0.5).unwrap_or(0.0);
        let noise = (median / 1.18).max(NOISE_GAIN * self.noise);
        let (fewest, clear, beyond) = STANDING_OUT;
        let stand_out = all.iter().filter(|&&slope| slope > clear * noise).count() >= fewest;
        let least = otsu(&all)?.max(if stand_out { beyond * noise } else { 0.0 });
        let mut edges = Vec::new();
        if least < ABOVE_WHITE * NOISE_GAIN * self.noise {
            return Ok((edges, false));
        }
        for plane in &self.planes {
            for (at, _) in plane.steepness.iter().enumerate().filter(|&(_, &slope)| slope > least) {
                push(&mut edges, (plane, at))?;
            }
        }
        Ok((edges, stand_out))
    }

    fn look(&self, is_dark: bool, gentle: f32) -> Result<Option<Sighting>> {
        let (mut edges, stand_out) = self.edges()?;
        let (mut for_bright, mut votes, mut squares) = (0.0, 0.0, 0.0);
        for &(plane, at) in edges.iter().step_by((edges.len() >> 14) | 1) {
            let weight = f64::from(plane.steepness[at]).powi(2);
            for_bright += weight * f64::from(plane.bend(at));
            (votes, squares) = (votes + weight, squares + weight * weight);
        }
        let lead = (for_bright.abs() / votes) as f32;
        let is_beyond_chance = for_bright.abs() > f64::from(CHANCE) * squares.sqrt();
        if !(stand_out || is_beyond_chance && lead > LEADS[0]) {
            return Ok(None);
        }
        let dark = is_dark || for_bright < 0.0;
        let sign = if dark { -1.0 } else { 1.0 };
        if is_dark && for_bright > 0.0 {
            edges.retain(|&(plane, at)| plane.bend(at) < 0.0);
        }

        let starts = edges.iter().step_by((edges.len() / CHORDS) | 1);
        let (cast, mut lengths, mut rises) = (starts.len(), Vec::new(), Vec::new());
        let mut even = 0;
        for chord in starts.filter_map(|&(plane, at)| plane.chord(at, sign)) {
            if chord.rise / chord.slope <= (gentle / self.scale).max(GENTLE.2 * chord.length) {
                lengths.push(chord.length * self.scale);
                rises.push(chord.rise);
                even += usize::from(chord.sag < EVEN);
            }
        }
        let (Some(median), Some(widest), Some(rise), true) = (
            quantile(&mut lengths, 0.5),
            quantile(&mut lengths, 0.95),
            quantile(&mut rises, 0.5),
            lengths.len() as f32 >= CROSSING * cast as f32,
        ) else {
            return Ok(None);
        };
        // A chord starts half way up, and each halving has halved the noise.
        let noise = (self.noise * self.scale / (2.0 * rise)).into();
        let objects = Objects {
            dark,
            diameter: (median / CHORD_OF_WIDTH).into(),
            widest: widest.into(),
            noise,
            are_even: 2 * even > lengths.len(),
            clear_rise: stand_out.then_some(rise),
        };
        let is_settled = lead >= LEADS[usize::from(!stand_out)];
        Ok(Some(Sighting { objects, lead, is_settled }))
    }
}
