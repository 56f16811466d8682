//! Regions drawn over the picture they were found in: tinted, outlined and numbered.

use super::{Canvas, Rgb, Undrawable, numbers};

/// Smaller pictures are enlarged by a whole factor, up to this size in pixels.
const COMFORTABLE_SIZE: usize = 1200;
const LARGEST_SCALE: usize = 48;
/// How much of a region's colour goes over the picture.
const TINT: f32 = 0.6;

/// A picture of regions in the making.
pub struct Map {
    canvas: Canvas,
    /// Rows and columns, in pixels.
    shape: [usize; 2],
    /// The side of a pixel, in pixels.
    scale: usize,
}

impl Map {
    /// The mark of a pixel whose region was dropped.
    pub const DROPPED: u64 = u64::MAX;
    /// The colour of such a pixel.
    pub const GREY: Rgb = Rgb::hex(0x949494);
    /// The colour of a pixel that is transparent or has no data.
    pub const CLEAR: Rgb = Rgb::hex(0xe8ecf2);

    pub fn new(shape: [usize; 2]) -> Result<Self, Undrawable> {
        if shape.contains(&0) {
            return Err(Undrawable::Empty);
        }
        let scale = (COMFORTABLE_SIZE / shape[0].max(shape[1])).clamp(1, LARGEST_SCALE);
        let canvas = Canvas::new(shape.map(|side| side * scale), Rgb::WHITE)?;
        Ok(Self { canvas, shape, scale })
    }

    /// `marks` has for each pixel of `picture` its label, 0 or [`DROPPED`](Self::DROPPED).
    /// The regions are numbered by their `ids`, if they have any.
    pub fn draw(
        mut self,
        picture: &[[u8; 3]],
        marks: &[u64],
        ids: Option<&[i128]>,
    ) -> crate::Result<Canvas> {
        for row in 0..self.shape[0] {
            for col in 0..self.shape[1] {
                self.paint([row, col], Rgb(picture[row * self.shape[1] + col]), marks);
            }
        }
        numbers::write(&mut self.canvas, marks, self.scale, ids)?;
        Ok(self.canvas)
    }

    fn paint(&mut self, [row, col]: [usize; 2], ground: Rgb, marks: &[u64]) {
        let ([rows, cols], scale) = (self.shape, self.scale);
        let (at, [top, bottom, left, right]) =
            (row * cols + col, [row, row + 1, col, col + 1].map(|edge| edge * scale));
        let (line, tint) = match marks[at] {
            0 => return self.canvas.fill(top..bottom, left..right, ground),
            Self::DROPPED => (Self::GREY.mix(Rgb::INK, 0.25), ground.mix(Self::GREY, 0.85)),
            label => {
                // The input's own hue would blur the difference between regions.
                let (colour, grey) = (Rgb::of_label(label), Rgb([ground.0[1]; 3]));
                (colour, grey.mix(colour, TINT))
            }
        };
        let width = (scale / 8).max(scale.min(2));
        let inset = |has_neighbour: bool, neighbour: usize| {
            usize::from(has_neighbour && marks[neighbour] != marks[at]) * width
        };
        let inner_rows =
            top + inset(row > 0, at.wrapping_sub(cols))..bottom - inset(row + 1 < rows, at + cols);
        let inner_cols =
            left + inset(col > 0, at.wrapping_sub(1))..right - inset(col + 1 < cols, at + 1);
        self.canvas.fill(top..bottom, left..right, line);
        self.canvas.fill(inner_rows, inner_cols, tint);
    }
}
