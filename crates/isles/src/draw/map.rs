//! Regions drawn over the picture they were found in: outlined or filled, and numbered.

use super::{Canvas, Rgb, Undrawable, numbers};

/// Smaller pictures are enlarged by a whole factor, up to this size in pixels.
const COMFORTABLE_SIZE: usize = 1200;
const LARGEST_SCALE: usize = 48;
const ROOMY_SCALE: usize = 4;
/// How much of a region's colour goes over the picture.
const TINT: f32 = 0.6;

/// How regions are drawn.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    /// Whether they are filled, which hides the edges in a picture beneath.
    pub is_filled: bool,
    /// The colour of each region's class, if they have classes.
    pub classes: &'a [Rgb],
    /// The ids by which they are numbered, if they have any.
    pub ids: Option<&'a [i128]>,
}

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

    /// The factor by which so many rows and columns are enlarged.
    pub(super) fn scale_for([rows, cols]: [usize; 2]) -> usize {
        (COMFORTABLE_SIZE / rows.max(cols).max(1)).clamp(1, LARGEST_SCALE)
    }

    pub(super) fn new(shape: [usize; 2], scale: usize) -> Result<Self, Undrawable> {
        let canvas = Canvas::new(shape.map(|side| side * scale), Rgb::WHITE)?;
        Ok(Self { canvas, shape, scale })
    }

    /// `marks` has for each pixel of `picture` its label, 0 or [`DROPPED`](Self::DROPPED).
    pub(super) fn draw(
        mut self,
        picture: &[[u8; 3]],
        marks: &[u64],
        look: Look<'_>,
    ) -> crate::Result<Canvas> {
        for row in 0..self.shape[0] {
            for col in 0..self.shape[1] {
                self.paint([row, col], Rgb(picture[row * self.shape[1] + col]), marks, look);
            }
        }
        numbers::write(&mut self.canvas, marks, self.scale, look.ids)?;
        Ok(self.canvas)
    }

    fn paint(&mut self, [row, col]: [usize; 2], ground: Rgb, marks: &[u64], look: Look<'_>) {
        let ([rows, cols], scale) = (self.shape, self.scale);
        let (at, [top, bottom, left, right]) =
            (row * cols + col, [row, row + 1, col, col + 1].map(|edge| edge * scale));
        let (line, tint) = match marks[at] {
            0 => return self.canvas.fill(top..bottom, left..right, ground),
            Self::DROPPED if !look.is_filled => {
                (Self::GREY, ground.mix(Self::GREY.mix(Rgb::INK, 0.6), 0.6))
            }
            Self::DROPPED => (Self::GREY.mix(Rgb::INK, 0.25), ground.mix(Self::GREY, 0.85)),
            label => match (look.classes.get(label as usize - 1), look.is_filled) {
                (class, false) => (class.copied().unwrap_or(Rgb::of_label(label)), ground),
                // A line would bury the colour of a class unless its pixels are large.
                (Some(&class), true) if scale < ROOMY_SCALE => (class, class),
                (Some(&class), true) => (class.mix(Rgb::INK, 0.4), class),
                (None, true) => {
                    // The input's own hue would blur the difference between regions.
                    let (colour, grey) = (Rgb::of_label(label), Rgb([ground.0[1]; 3]));
                    (colour, grey.mix(colour, TINT))
                }
            },
        };
        let width =
            if look.classes.is_empty() { (scale / 8).max(scale.min(2)) } else { 1 + scale / 24 };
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
