//! The passes over the pixels: their basins, the seams between those, and the totals of each piece.

use std::collections::HashMap;
use std::ops::Range;

use isles_core::{Pace, Pixel, refusable};

use super::piece::{Piece, Seam};
use super::root;
use crate::lists::{collect, filled, push};
use crate::separating::neighbours::{NONE, Neighbours};
use crate::{Error, Result};

pub(super) struct Relief<'a> {
    /// The distance times the [`weight`] of the brightness, which is 0 in the background.
    heights: Vec<f32>,
    brightness: &'a [f32],
    knows_size: bool,
    neighbours: Neighbours,
    /// The inverse of the length of the step to each neighbour.
    steepness: Vec<f32>,
}

/// Where the objects' size is known, that finds most cuts, and their texture is best played down. Where
/// it is not, two peaks must show even within one oval.
#[inline(always)]
fn weight(brightness: f32, knows_size: bool) -> f32 {
    if knows_size { brightness.sqrt() } else { brightness * brightness }
}

impl<'a> Relief<'a> {
    pub fn new(
        mut distances: Vec<f32>,
        brightness: &'a [f32],
        neighbours: Neighbours,
        sides: [f64; 3],
        knows_size: bool,
    ) -> Self {
        for (distance, brightness) in distances.iter_mut().zip(brightness) {
            *distance *= weight(*brightness, knows_size);
        }
        let steepness = |step: &[isize; 3]| {
            let squares = (0..3).map(|axis| (step[axis] as f64 * sides[axis]).powi(2));
            squares.sum::<f64>().sqrt().recip() as f32
        };
        let steepness = neighbours.steps.iter().map(steepness).collect();
        Self { heights: distances, brightness, knows_size, neighbours, steepness }
    }

    /// The number of the basin of each pixel, or [`NONE`]; and the height of each basin's peak.
    pub fn basins(&self) -> Result<(Vec<u32>, Vec<f32>)> {
        let (mut parents, mut peaks) = (filled(NONE, self.heights.len())?, Vec::new());
        self.for_foreground(|at, pixel| {
            let (mut steepest, mut way) = (0.0, at);
            self.for_neighbours(at, pixel, 0..self.steepness.len(), |nth, other| {
                let slope = (self.heights[other] - self.heights[at]) * self.steepness[nth];
                // A plateau is crossed forwards, so that no way leads in a circle.
                if slope > steepest || (slope == 0.0 && way == at && other > at) {
                    (steepest, way) = (slope, other);
                }
            });
            parents[at] = way as u32;
            if way == at { push(&mut peaks, at as u32) } else { Ok(()) }
        })?;
        self.for_foreground(|at, _| {
            parents[at] = root(&mut parents, at as u32);
            Ok(())
        })?;
        let mut last = (NONE, NONE);
        for parent in parents.iter_mut().filter(|parent| **parent != NONE) {
            if *parent != last.0 {
                last = (*parent, peaks.partition_point(|peak| *peak < *parent) as u32);
            }
            *parent = last.1;
        }
        Ok((parents, collect(peaks.iter().map(|&peak| self.heights[peak as usize]))?))
    }

    /// One seam for each two basins that touch, in no order.
    pub fn seams(&self, basins: &[u32]) -> Result<Vec<Seam>> {
        let mut seams = HashMap::<u64, Seam>::new();
        let earlier = 0..self.steepness.len() / 2;
        self.for_foreground(|at, pixel| {
            if seams.capacity() - seams.len() < earlier.len() {
                refusable(|| seams.try_reserve(earlier.len())).map_err(|_| Error::OutOfMemory)?;
            }
            self.for_neighbours(at, pixel, earlier.clone(), |_, other| {
                if basins[other] != NONE && basins[other] != basins[at] {
                    let sides = [basins[at].min(basins[other]), basins[at].max(basins[other])];
                    let distance = self.distance(at).min(self.distance(other));
                    let brightness = self.brightness[at].min(self.brightness[other]);
                    let contact = Seam::new(
                        sides,
                        distance,
                        brightness,
                        self.heights[at].min(self.heights[other]),
                    );
                    let key = u64::from(sides[0]) << 32 | u64::from(sides[1]);
                    seams.entry(key).and_modify(|seam| seam.add(&contact)).or_insert(contact);
                }
            });
            Ok(())
        })?;
        collect(seams.into_values())
    }

    pub fn pieces(&self, owners: &[u32], count: usize, first: usize) -> Result<Vec<Piece>> {
        let mut pieces = filled(Piece::default(), count)?;
        self.for_foreground(|at, mut pixel| {
            pixel[self.neighbours.shape.first_axis()] += first;
            let piece = &mut pieces[owners[at] as usize];
            *piece = piece.with(&Piece::new(
                pixel,
                self.distance(at),
                self.brightness[at],
                self.heights[at],
            ));
            Ok(())
        })?;
        Ok(pieces)
    }

    fn distance(&self, at: usize) -> f32 {
        self.heights[at] / weight(self.brightness[at], self.knows_size)
    }

    #[inline(always)]
    fn for_foreground(&self, mut visit: impl FnMut(usize, Pixel) -> Result<()>) -> Result<()> {
        let ([_, rows, cols], mut pace) = (self.neighbours.shape.sides, Pace::default());
        for (nth, heights) in self.heights.chunks(cols).enumerate() {
            let (plane, row) = (nth / rows, nth % rows);
            for (col, _) in heights.iter().enumerate().filter(|&(_, &height)| height > 0.0) {
                visit(nth * cols + col, [plane, row, col])?;
            }
            pace.advance(cols * self.steepness.len());
        }
        Ok(())
    }

    /// Gives `visit` the number and the index of those of these neighbours that lie in the grid.
    #[inline(always)]
    fn for_neighbours(
        &self,
        at: usize,
        pixel: Pixel,
        which: Range<usize>,
        mut visit: impl FnMut(usize, usize),
    ) {
        let Neighbours { shape, steps, offsets } = &self.neighbours;
        let is_inner = (0..3).all(|axis| {
            shape.sides[axis] == 1 || (pixel[axis] > 0 && pixel[axis] + 1 < shape.sides[axis])
        });
        for nth in which {
            if is_inner || self.neighbours.allows(pixel, steps[nth]) {
                visit(nth, at.wrapping_add_signed(offsets[nth]));
            }
        }
    }
}
