//! The photograph at full size, half size, quarter size and so on.
//!
//! Every die is 10 to 20 pixels wide on some octave, where averaging has also removed most of the
//! noise. The later steps therefore need to know only one range of sizes.

use std::borrow::Cow;

use isles_core::{Result, filled, reserve};

use crate::geometry::Point;
use crate::lists::collect;

/// Halving stops before a side gets shorter than this, where even a whole die is a small blob.
const SHORTEST_SIDE: usize = 10;

/// An octave with more pixels than this is large.
const LARGE: usize = 1 << 20;

/// What shows through transparent pixels and lies beyond the frame: a grey that white dice and
/// black dice both stand out on.
pub(crate) const BACKDROP: u8 = 128;

/// The photograph at one size.
pub(crate) struct Octave<'a> {
    pub rows: usize,
    pub cols: usize,
    /// The width of one of this octave's pixels, in pixels of the photograph.
    pub scale: f32,
    pixels: Cow<'a, [[u8; 3]]>,
}

impl Octave<'_> {
    /// Large octaves take most of the time, and are searched only where they may hold something new.
    pub fn is_large(&self) -> bool {
        self.rows.min(self.cols) >= 2 * SHORTEST_SIDE && self.rows * self.cols > LARGE
    }

    pub fn row(&self, row: usize) -> &[[u8; 3]] {
        &self.pixels[row * self.cols..][..self.cols]
    }

    /// Where a point of this octave lies in the photograph.
    pub fn in_photo(&self, point: Point) -> Point {
        let half = Point::new(0.5, 0.5);
        (point + half) * self.scale - half
    }

    /// Interpolates a square of colours, row by row. The first is at `origin` in the photograph,
    /// and the others follow at `steps`.
    pub fn sample<const SIDE: usize>(&self, origin: Point, steps: Point, colours: &mut [[f32; 3]]) {
        // The pixels on either side of each position, where they exist, and the share of the way.
        let straddles = |origin: f32, step: f32, length: usize| -> [_; SIDE] {
            std::array::from_fn(|index| {
                let position = (origin + index as f32 * step + 0.5) / self.scale - 0.5;
                let pixel = |at: f32| (at >= 0.0 && (at as usize) < length).then_some(at as usize);
                let before = position.floor();
                ([pixel(before), pixel(before + 1.0)], position - before)
            })
        };
        let mix = |[from, to]: [[f32; 3]; 2], share: f32| {
            [0, 1, 2].map(|c| from[c] + (to[c] - from[c]) * share)
        };
        let cols = straddles(origin.col, steps.col, self.cols);
        let lines = straddles(origin.row, steps.row, self.rows)
            .into_iter()
            .zip(colours.chunks_exact_mut(SIDE));
        for ((rows, down), line) in lines {
            let rows = rows.map(|row| row.map_or(&[][..], |row| self.row(row)));
            for (colour, &(cols, across)) in line.iter_mut().zip(&cols) {
                let along = |row: &[[u8; 3]]| {
                    let pixel = |col: Option<usize>| {
                        col.and_then(|col| row.get(col)).unwrap_or(&[BACKDROP; 3]).map(f32::from)
                    };
                    mix(cols.map(pixel), across)
                };
                *colour = mix(rows.map(along), down);
            }
        }
    }

    fn halved(&self) -> Result<Self> {
        let (rows, cols) = (self.rows / 2, self.cols / 2);
        let mut pixels = Vec::new();
        reserve(&mut pixels, rows * cols)?;
        let mut sums = filled([0_u16; 3], self.cols)?;
        for row in 0..rows {
            let (upper, lower) =
                (self.row(2 * row).as_flattened(), self.row(2 * row + 1).as_flattened());
            for (sum, (&a, &b)) in sums.as_flattened_mut().iter_mut().zip(upper.iter().zip(lower)) {
                *sum = u16::from(a) + u16::from(b) + 1;
            }
            pixels.extend(sums.as_chunks().0.iter().map(|[a, b]| {
                [((a[0] + b[0]) / 4) as u8, ((a[1] + b[1]) / 4) as u8, ((a[2] + b[2]) / 4) as u8]
            }));
        }
        Ok(Self { rows, cols, scale: 2.0 * self.scale, pixels: pixels.into() })
    }
}

/// The octaves, from the photograph itself to the smallest.
pub(crate) struct Pyramid<'a> {
    octaves: Vec<Octave<'a>>,
}

impl<'a> Pyramid<'a> {
    pub fn new(samples: &'a [u8], [rows, cols, channels]: [usize; 3]) -> Result<Self> {
        // A picture with no pixels may still claim an enormous side.
        let (rows, cols) = if rows.min(cols) == 0 { (0, 0) } else { (rows, cols) };
        let mut octaves =
            vec![Octave { rows, cols, scale: 1.0, pixels: pixels(samples, channels)? }];
        while let Some(last) =
            octaves.last().filter(|last| last.rows.min(last.cols) >= 2 * SHORTEST_SIDE)
        {
            octaves.push(last.halved()?);
        }
        Ok(Self { octaves })
    }

    pub fn octaves(&self) -> &[Octave<'a>] {
        &self.octaves
    }

    /// The rows and columns of the photograph.
    pub fn shape(&self) -> [usize; 2] {
        [self.octaves[0].rows, self.octaves[0].cols]
    }

    /// The octave to sample at steps of `step`: the smallest that loses no detail by it.
    pub fn for_step(&self, step: f32) -> &Octave<'a> {
        let fine_enough = self.octaves.iter().rfind(|octave| octave.scale <= step);
        fine_enough.unwrap_or(&self.octaves[0])
    }
}

/// The picture as red, green and blue, borrowed if it is stored that way.
fn pixels(samples: &[u8], channels: usize) -> Result<Cow<'_, [[u8; 3]]>> {
    if channels == 3 {
        return Ok(samples.as_chunks().0.into());
    }
    let pixels = samples.chunks_exact(channels).map(|pixel| match *pixel {
        [red, green, blue, opacity] => [red, green, blue].map(|channel| {
            let opacity = u16::from(opacity);
            ((u16::from(channel) * opacity + u16::from(BACKDROP) * (255 - opacity)) / 255) as u8
        }),
        _ => [pixel[0]; 3],
    });
    Ok(collect(pixels)?.into())
}
