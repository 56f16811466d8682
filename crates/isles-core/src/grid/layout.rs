//! The shape of a grid, and where each of its pixels lies in a flat string of bits.
//!
//! Every row is followed by one clear bit, and every plane by one clear row:
//!
//! ```text
//! ##.
//! .##   ->   ##._.##_#.._
//! #..
//! ```
//!
//! Each neighbour of a pixel then lies a fixed number of bits away and nothing wraps round an edge,
//! so the kernels are flat loops that know nothing of rows, however narrow the grid is.

use std::ops::Range;

use crate::{Fault, Result};

/// Plane, row and column. A picture has plane 0 alone.
pub type Pixel = [usize; 3];

/// Positions within a part are `u32`, and a part holds at least two layers.
const MOST_LAYER_BITS: usize = (1 << 31) - 1024;

/// The shape of a grid as its owner sees it, and the order in which the engine scans it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub(crate) layout: BitLayout,
    /// Whether the axes are scanned in reverse, as suits column-major samples.
    pub(crate) transposed: bool,
}

impl Frame {
    /// Checks that a grid is within the engine's limits: sides under 2^32, a layer under 2^31
    /// pixels, and pixels times the longest side under 2^64, which keeps coordinate sums exact.
    #[inline]
    pub fn new(shape: Pixel, volume: bool, transposed: bool) -> Result<Self> {
        let mut frame = Self { layout: BitLayout { shape, volume }, transposed };
        frame.layout.shape = frame.turn(shape);
        if shape.contains(&0) {
            return Ok(frame);
        }
        let [planes, rows, cols] = frame.layout.shape;
        let longest = u32::try_from(planes.max(rows).max(cols)).map_err(|_| Fault::TooLarge)?;
        let layer_rows = if volume { rows as u128 + 1 } else { 1 };
        let layer_bits = layer_rows * (cols as u128 + 1);
        let bits = layer_bits * frame.layout.layers() as u128;
        let pixels = planes as u128 * rows as u128 * cols as u128;
        let fits = layer_bits <= MOST_LAYER_BITS as u128
            && bits <= isize::MAX as u128
            && pixels * u128::from(longest) <= u128::from(u64::MAX);
        if fits { Ok(frame) } else { Err(Fault::TooLarge) }
    }

    /// The owner's shape.
    #[inline]
    pub fn shape(&self) -> Pixel {
        self.turn(self.layout.shape)
    }

    /// Whether the grid has three axes.
    #[inline]
    pub fn is_volume(&self) -> bool {
        self.layout.volume
    }

    /// The owner's axis along which runs extend.
    #[inline]
    pub fn run_axis(&self) -> usize {
        self.turn([0, 1, 2])[2]
    }

    /// Turns per-axis values from the owner's order to scan order, or back.
    #[inline]
    pub fn turn<T>(&self, [plane, row, col]: [T; 3]) -> [T; 3] {
        match (self.transposed, self.layout.volume) {
            (false, _) => [plane, row, col],
            (true, false) => [plane, col, row],
            (true, true) => [col, row, plane],
        }
    }

    /// The owner's pixel in scan order, if it is in the grid.
    #[inline]
    pub(crate) fn locate(&self, pixel: Pixel) -> Option<Pixel> {
        let pixel = self.turn(pixel);
        (0..3).all(|axis| pixel[axis] < self.layout.shape[axis]).then_some(pixel)
    }
}

/// A shape in scan order. A layer is a row of a picture or a plane of a volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BitLayout {
    pub shape: Pixel,
    pub volume: bool,
}

impl BitLayout {
    #[inline]
    pub fn layer_axis(&self) -> usize {
        usize::from(!self.volume)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    #[inline]
    pub fn layers(&self) -> usize {
        if self.volume { self.shape[0] } else { self.shape[1] }
    }

    /// The same layout with another number of layers.
    #[inline]
    pub fn with_layers(self, layers: usize) -> Self {
        let [_, rows, cols] = self.shape;
        let shape = if self.volume { [layers, rows, cols] } else { [1, layers, cols] };
        Self { shape, ..self }
    }

    #[inline]
    pub fn cols(&self) -> usize {
        self.shape[2]
    }

    #[inline]
    pub fn layer_pixels(&self) -> usize {
        if self.volume { self.shape[1] * self.cols() } else { self.cols() }
    }

    #[inline]
    pub fn row_bits(&self) -> usize {
        self.cols() + 1
    }

    /// The clear bits after a plane's last row.
    #[inline]
    pub fn plane_gap(&self) -> usize {
        if self.volume { self.row_bits() } else { 0 }
    }

    #[inline]
    pub fn layer_bits(&self) -> usize {
        if self.volume { (self.shape[1] + 1) * self.row_bits() } else { self.row_bits() }
    }

    #[inline]
    pub fn bits(&self) -> usize {
        self.layers() * self.layer_bits()
    }

    /// The most layers that one part can hold.
    #[inline]
    pub fn most_part_layers(&self) -> usize {
        2 * MOST_LAYER_BITS / self.layer_bits()
    }

    #[inline]
    pub fn position(&self, [plane, row, col]: Pixel) -> usize {
        plane * self.layer_bits() + row * self.row_bits() + col
    }

    /// The planes that these layers span, and the rows that they span in each plane.
    #[inline]
    pub fn span(&self, layers: Range<usize>) -> (Range<usize>, Range<usize>) {
        if self.volume { (layers, 0..self.shape[1]) } else { (0..1, layers) }
    }
}
