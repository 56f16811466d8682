//! A grid drawn as square tiles above a caption. The larger the grid, the smaller the tiles, down to
//! one pixel each; marks and text that would no longer fit are left out.

use super::{Canvas, Rgb, TextSize};
use crate::failure::Outcome;

/// Tiles shrink once the grid would be larger than this, in pixels.
const COMFORTABLE_SIZE: usize = 1600;
const LARGEST_TILE: usize = 32;
/// The smallest tile that has a line between it and the next.
const SMALLEST_LINED_TILE: usize = 8;
const MARGIN: usize = 16;

/// A picture of a grid, addressed by cell.
pub struct Tiles {
    canvas: Canvas,
    /// The top left pixel of the first tile.
    origin: [usize; 2],
    side: usize,
}

impl Tiles {
    /// Draws every tile in the colour that `ground` gives for its cell.
    pub fn new(
        [rows, cols]: [usize; 2],
        caption: &str,
        ground: impl Fn([usize; 2]) -> Rgb,
    ) -> Outcome<Self> {
        let side = (COMFORTABLE_SIZE / rows.max(cols)).clamp(1, LARGEST_TILE);
        let [caption_height, caption_width] = TextSize::Small.measure(caption);
        let caption_top = rows * side + 2 * MARGIN;
        let width = (cols * side).max(caption_width) + 2 * MARGIN;
        let mut canvas = Canvas::new([caption_top + caption_height + MARGIN, width], Rgb::WHITE)?;
        let middle = [(caption_top + caption_height / 2) as f32, width as f32 / 2.0];
        canvas.text(middle, caption, TextSize::Small, Rgb::INK);

        let mut tiles = Self { canvas, origin: [MARGIN, (width - cols * side) / 2], side };
        for row in 0..rows {
            for col in 0..cols {
                tiles.fill([row, col], ground([row, col]));
            }
        }
        Ok(tiles)
    }

    /// Draws a filled circle on a cell. Its diameter is a `share` of the tile's side.
    pub fn disc(&mut self, cell: [usize; 2], share: f32, colour: Rgb) {
        if self.side < SMALLEST_LINED_TILE {
            return self.fill(cell, colour);
        }
        self.canvas.disc(self.centre(cell), share * self.side as f32 / 2.0, colour);
    }

    /// Draws a circle just inside a cell.
    pub fn ring(&mut self, cell: [usize; 2], colour: Rgb) {
        if self.side < SMALLEST_LINED_TILE {
            return self.fill(cell, colour);
        }
        let side = self.side as f32;
        self.canvas.ring(self.centre(cell), 0.44 * side, 0.08 * side, colour);
    }

    /// Draws a square along the edges of a cell.
    pub fn frame(&mut self, cell: [usize; 2], colour: Rgb) {
        if self.side < SMALLEST_LINED_TILE {
            return self.fill(cell, colour);
        }
        let ([top, left], side, line) = (self.corner(cell), self.side - 1, self.side.div_ceil(12));
        for inset in [0, side - line] {
            self.canvas.fill(top + inset..top + inset + line, left..left + side, colour);
            self.canvas.fill(top..top + side, left + inset..left + inset + line, colour);
        }
    }

    /// Draws a pennant on a pole, in place of what the cell showed.
    pub fn flag(&mut self, cell: [usize; 2], ground: Rgb, colour: Rgb) {
        if self.side < SMALLEST_LINED_TILE {
            return self.fill(cell, colour);
        }
        self.fill(cell, ground);
        let ([top, left], side) = (self.corner(cell), self.side);
        let (top, pole, cloth) = (top + side / 6, left + side / 4, side / 2);
        for row in 0..cloth {
            let length = 2 * (row + 1).min(cloth - row);
            self.canvas.fill(top + row..top + row + 1, pole..pole + length + 1, colour);
        }
        self.canvas.fill(top..top + 2 * side / 3, pole..pole + side.div_ceil(16), Rgb::INK);
    }

    /// Draws a circle around a cell, if tiles are so small that it could be overlooked.
    pub fn point_out(&mut self, cell: [usize; 2], colour: Rgb) {
        if self.side < SMALLEST_LINED_TILE {
            self.canvas.ring(self.centre(cell), 14.0, 3.0, colour);
        }
    }

    /// Draws a labelled circle on a cell. It can be read and found however small the tiles are.
    pub fn badge(&mut self, cell: [usize; 2], text: &str, colour: Rgb) {
        self.badge_around(self.centre(cell), text, colour);
    }

    /// Draws a labelled circle on the top left corner of a cell, where it hides little.
    pub fn tag(&mut self, cell: [usize; 2], text: &str, colour: Rgb) {
        self.badge_around(self.corner(cell).map(|edge| edge as f32), text, colour);
    }

    fn badge_around(&mut self, centre: [f32; 2], text: &str, colour: Rgb) {
        let [height, width] = TextSize::Small.measure(text);
        let radius = (height.max(width) as f32 / 2.0 + 2.0).max(0.4 * self.side as f32);
        self.canvas.badge(centre, radius, text, colour);
    }

    /// Writes on a cell, in the largest size that fits.
    pub fn text(&mut self, cell: [usize; 2], text: &str, colour: Rgb) {
        let fits = |size: &TextSize| size.measure(text).iter().all(|&extent| extent <= self.side);
        if let Some(size) = [TextSize::Large, TextSize::Small].into_iter().find(fits) {
            self.canvas.text(self.centre(cell), text, size, colour);
        }
    }

    pub fn into_canvas(self) -> Canvas {
        self.canvas
    }

    /// Gives a cell another colour.
    pub fn fill(&mut self, cell: [usize; 2], colour: Rgb) {
        let [top, left] = self.corner(cell);
        let mut side = self.side;
        if side >= SMALLEST_LINED_TILE {
            self.canvas.fill(top..top + side, left..left + side, colour.mix(Rgb::INK, 0.12));
            side -= 1;
        }
        self.canvas.fill(top..top + side, left..left + side, colour);
    }

    fn corner(&self, cell: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| self.origin[axis] + cell[axis] * self.side)
    }

    fn centre(&self, cell: [usize; 2]) -> [f32; 2] {
        self.corner(cell).map(|edge| edge as f32 + (self.side - 1) as f32 / 2.0)
    }
}
