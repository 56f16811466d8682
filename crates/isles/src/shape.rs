//! Shapes of two or three axes, and the order of a dense buffer.

use isles_core::{Canvas, Frame, Pixel};

use crate::{Error, Label, Result};

/// The order of the pixels in a buffer to paint.
///
/// Painting is fastest in the order that the input's samples had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// The last axis varies fastest, as in C.
    #[default]
    RowMajor,
    /// The first axis varies fastest, as in Fortran.
    ColumnMajor,
}

/// A shape as the engine wants it: a picture is one plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub sides: Pixel,
    pub volume: bool,
}

impl Shape {
    #[inline]
    pub fn new(shape: &[usize]) -> Result<Self> {
        match *shape {
            [rows, cols] => Ok(Self { sides: [1, rows, cols], volume: false }),
            [planes, rows, cols] => Ok(Self { sides: [planes, rows, cols], volume: true }),
            _ => Err(Error::Rank { found: shape.len() }),
        }
    }

    #[inline]
    pub fn of(frame: &Frame) -> Self {
        Self { sides: frame.shape(), volume: frame.is_volume() }
    }

    /// The first of the engine's three axes that the caller sees.
    #[inline]
    pub fn first_axis(&self) -> usize {
        usize::from(!self.volume)
    }

    #[inline]
    pub fn as_slice(&self) -> &[usize] {
        &self.sides[self.first_axis()..]
    }

    /// The same with so many rows, or in a volume planes.
    pub fn with_layers(mut self, layers: usize) -> Self {
        self.sides[self.first_axis()] = layers;
        self
    }

    /// Whether the two ends of each of the engine's axes are a border. An axis of length 1 has none,
    /// so a volume of one slice has that of a picture. A lone pixel is all border.
    #[inline]
    pub fn borders(&self) -> [bool; 3] {
        [0, 1, 2]
            .map(|axis| self.sides[axis] > 1 || self.sides == [1; 3] && axis >= self.first_axis())
    }

    /// The number of pixels, or `usize::MAX` if there are more.
    #[inline]
    pub fn pixels(&self) -> usize {
        self.sides.into_iter().fold(1, usize::saturating_mul)
    }

    /// A caller's position as the engine wants it, if it is in the grid.
    #[inline]
    pub fn pixel(&self, position: &[usize]) -> Option<Pixel> {
        let pixel = match (position, self.volume) {
            (&[row, col], false) => [0, row, col],
            (&[plane, row, col], true) => [plane, row, col],
            _ => return None,
        };
        (0..3).all(|axis| pixel[axis] < self.sides[axis]).then_some(pixel)
    }

    /// The pixel with this row-major index, which must be in the grid.
    #[inline]
    pub fn pixel_at(&self, index: usize) -> Pixel {
        let [_, rows, cols] = self.sides;
        let (line, col) = (index / cols, index % cols);
        if self.volume { [line / rows, line % rows, col] } else { [0, line, col] }
    }

    /// A caller's position as the engine wants it, where a position outside the grid is an error.
    #[inline]
    pub fn require_pixel(&self, position: &[usize]) -> Result<Pixel> {
        let outside =
            || Error::Outside { cell: position.to_vec(), shape: self.as_slice().to_vec() };
        self.pixel(position).ok_or_else(outside)
    }

    #[inline]
    pub fn require_same(&self, other: &Self) -> Result<()> {
        if self == other {
            return Ok(());
        }
        Err(Error::Shape { expected: self.as_slice().to_vec(), found: other.as_slice().to_vec() })
    }

    #[inline]
    pub fn require_picture(&self, what: &'static str) -> Result<()> {
        if self.volume { Err(Error::NeedsPicture { what }) } else { Ok(()) }
    }

    #[inline]
    pub fn require_length(&self, found: usize) -> Result<()> {
        let expected = self.pixels();
        if found == expected { Ok(()) } else { Err(Error::Length { expected, found }) }
    }

    pub fn canvas<'a, T: Copy + Default>(
        &self,
        out: &'a mut [T],
        order: Order,
    ) -> Result<Canvas<'a, T>> {
        self.require_length(out.len())?;
        Ok(Canvas::new(out, self.sides, order == Order::ColumnMajor))
    }

    /// A canvas for the labels of `count` regions.
    pub fn label_canvas<'a, L: Label>(
        &self,
        out: &'a mut [L],
        order: Order,
        count: u64,
    ) -> Result<Canvas<'a, L::Ink>> {
        if count > L::MOST {
            return Err(Error::LabelOverflow { count, most: L::MOST });
        }
        self.canvas(L::ink(out), order)
    }
}
