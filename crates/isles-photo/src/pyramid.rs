//! The photograph at full size, half size, quarter size and so on.
//!
//! Every pip is a few pixels wide on some octave, where averaging has also removed most of the
//! noise. The later steps therefore need to know only one range of sizes.

use std::borrow::Cow;

use isles_core::{Result, filled, reserve};

use crate::colour::Colour;
use crate::geometry::Point;

/// Halving stops before a side gets shorter than this, where even a whole die is a small blob.
const SHORTEST_SIDE: usize = 10;

/// An octave with more pixels than this is large.
const LARGE: usize = 1 << 20;

/// What shows through transparent pixels: a grey that white dice and black dice both stand out on.
const BACKDROP: u16 = 128;

/// The pixels before and after a position on one axis, and the share of the way between them.
#[derive(Clone, Copy)]
pub(crate) struct Straddle(usize, usize, f32);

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

    /// The interpolated colour at a point of the photograph. The rim continues beyond the frame.
    #[inline]
    pub fn colour(&self, point: Point) -> Colour {
        self.blend(self.straddle(point.row, self.rows), self.straddle(point.col, self.cols))
    }

    /// Where a position in the photograph falls on an axis of this octave that has this length.
    #[inline]
    pub fn straddle(&self, position: f32, length: usize) -> Straddle {
        let position = ((position + 0.5) / self.scale - 0.5).max(0.0);
        let before = (position as u32 as usize).min(length - 1);
        Straddle(before, (before + 1).min(length - 1), (position - before as f32).min(1.0))
    }

    /// The colour between two rows and two columns.
    #[inline]
    pub fn blend(
        &self,
        Straddle(top, bottom, down): Straddle,
        Straddle(left, right, across): Straddle,
    ) -> Colour {
        let (top, bottom) = (self.row(top), self.row(bottom));
        let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
        let corners = [top[left], top[right], bottom[left], bottom[right]];
        let channel = |c: usize| {
            let at = |corner: usize| f32::from(corners[corner][c]);
            mix(mix(at(0), at(1), across), mix(at(2), at(3), across), down)
        };
        Colour([channel(0), channel(1), channel(2)])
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

    pub fn contains(&self, point: Point) -> bool {
        let within = |position: f32, length: usize| (-0.5..length as f32 - 0.5).contains(&position);
        let [rows, cols] = self.shape();
        within(point.row, rows) && within(point.col, cols)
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
            ((u16::from(channel) * opacity + BACKDROP * (255 - opacity)) / 255) as u8
        }),
        _ => [pixel[0]; 3],
    });
    let mut collected = Vec::new();
    reserve(&mut collected, pixels.len())?;
    collected.extend(pixels);
    Ok(collected.into())
}
