//! A picture in memory, with the few shapes that answers are drawn from.
//!
//! Points are (row, col) in pixels, and the pixel (0, 0) spans 0.0 to 1.0 on both axes. Whatever
//! falls outside the picture is left out.

use std::ops::Range;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::Rgb;

/// The most pixels in a picture, which then takes 768 MiB.
const MAX_PIXELS: usize = 1 << 28;

/// Why there can be no picture.
#[derive(Debug, thiserror::Error)]
pub enum Undrawable {
    #[error("it has no pixel to draw")]
    Empty,
    #[error("a picture of {width} x {height} pixels is too large to draw")]
    TooLarge { height: usize, width: usize },
    #[error("there is not enough memory")]
    OutOfMemory,
}

/// The heights of text.
#[derive(Clone, Copy)]
pub enum TextSize {
    Small,
    Large,
}

impl TextSize {
    /// The height and the width of `text`, in pixels.
    pub fn measure(self, text: &str) -> [usize; 2] {
        let advance = get_raster_width(FontWeight::Bold, self.raster());
        [self.raster().val(), advance * text.chars().count()]
    }

    fn raster(self) -> RasterHeight {
        match self {
            Self::Small => RasterHeight::Size16,
            Self::Large => RasterHeight::Size24,
        }
    }
}

/// An RGB picture.
pub struct Canvas {
    pixels: Vec<[u8; 3]>,
    shape: [usize; 2],
}

impl Canvas {
    /// A picture of one colour, with this many rows and columns.
    pub fn new(shape: [usize; 2], ground: Rgb) -> Result<Self, Undrawable> {
        let count = shape[0].saturating_mul(shape[1]);
        if count > MAX_PIXELS {
            let [height, width] = shape;
            return Err(Undrawable::TooLarge { height, width });
        }
        let pixels = isles_core::filled(ground.0, count).map_err(|_| Undrawable::OutOfMemory)?;
        Ok(Self { pixels, shape })
    }

    /// Fills a box.
    pub fn fill(&mut self, rows: Range<usize>, cols: Range<usize>, colour: Rgb) {
        let [height, width] = self.shape;
        for row in rows.start..rows.end.min(height) {
            let line = &mut self.pixels[row * width..][..cols.end.min(width)];
            line.get_mut(cols.start..).unwrap_or_default().fill(colour.0);
        }
    }

    /// Copies another picture, with its first pixel at `corner`.
    pub fn paste(&mut self, [top, left]: [usize; 2], other: &Self) {
        let lines = self.pixels.chunks_mut(self.shape[1].max(1)).skip(top);
        for (line, theirs) in lines.zip(other.pixels.chunks(other.shape[1].max(1))) {
            line.iter_mut().skip(left).zip(theirs).for_each(|(ours, theirs)| *ours = *theirs);
        }
    }

    /// Draws a filled circle.
    pub fn disc(&mut self, centre: [f32; 2], radius: f32, colour: Rgb) {
        self.ring(centre, radius, radius + 1.0, colour);
    }

    /// Draws a circle whose line reaches `thickness` inwards from `radius`.
    pub fn ring(&mut self, centre: [f32; 2], radius: f32, thickness: f32, colour: Rgb) {
        let [rows, cols] =
            centre.map(|middle| (middle - radius) as usize..(middle + radius) as usize + 1);
        for row in rows {
            for col in cols.clone() {
                let distance = (row as f32 + 0.5 - centre[0]).hypot(col as f32 + 0.5 - centre[1]);
                let depth = (radius - distance).min(distance - (radius - thickness));
                self.blend([row, col], colour, (depth + 0.5).clamp(0.0, 1.0));
            }
        }
    }

    /// Writes one line of text around `centre`. Characters beyond ASCII leave a gap.
    pub fn text(&mut self, centre: [f32; 2], text: &str, size: TextSize, colour: Rgb) {
        let extent = size.measure(text);
        let [top, left] =
            [0, 1].map(|axis| (centre[axis] - extent[axis] as f32 / 2.0).round() as usize);
        for (index, character) in text.chars().enumerate() {
            let Some(glyph) = get_raster(character, FontWeight::Bold, size.raster()) else {
                continue;
            };
            for (row, coverages) in glyph.rows().enumerate() {
                for (col, &coverage) in coverages.iter().enumerate() {
                    let at = [top + row, left + index * glyph.width() + col];
                    self.blend(at, colour, f32::from(coverage) / 255.0);
                }
            }
        }
    }

    /// Draws a short text on a disc with a white rim.
    pub fn badge(&mut self, centre: [f32; 2], radius: f32, text: &str, colour: Rgb) {
        self.disc(centre, radius + 1.5, Rgb::WHITE);
        self.disc(centre, radius, colour);
        self.text(centre, text, TextSize::Small, Rgb::WHITE);
    }

    /// Moves one pixel towards `colour` by a `share` from 0 to 1.
    pub fn blend(&mut self, [row, col]: [usize; 2], colour: Rgb, share: f32) {
        if row < self.shape[0] && col < self.shape[1] {
            let pixel = &mut self.pixels[row * self.shape[1] + col];
            *pixel = Rgb(*pixel).mix(colour, share).0;
        }
    }

    /// The rows and the columns.
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// Red, green and blue for each pixel, in row-major order.
    pub fn as_bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.pixels.into_flattened()
    }
}
