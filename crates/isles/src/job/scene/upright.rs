//! Which way up the planes of a scan or a map are shown.

use std::borrow::Cow;

use isles_io::raster::Header;

use crate::Result;
use crate::lists::collect;

/// How a plane is turned for the eye. A scan is shown as radiologists see it: the head or else the
/// front at the top, and the patient's right or else the front at the left. A map has north at the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Upright {
    /// Whether the rows run across the screen, and the columns down.
    pub is_transposed: bool,
    /// Whether the last row comes first, and whether the last column does.
    pub is_reversed: [bool; 2],
}

/// Each direction with the one that is shown at the top or the left. An earlier pair runs down the screen.
const DIRECTIONS: [[&str; 2]; 5] = [
    ["inferior", "superior"],
    ["posterior", "anterior"],
    ["left", "right"],
    ["south", "north"],
    ["east", "west"],
];

impl Upright {
    /// The turn for a grid. There is none unless the file places it in a patient or on a map.
    pub fn of(header: &Header) -> Self {
        let Some([across, down, _]) = header.geometry.directions() else { return Self::default() };
        let place = |word| DIRECTIONS.as_flattened().iter().position(|known| *known == word);
        match [down, across].map(place) {
            [Some(rows), Some(cols)] => Self {
                is_transposed: cols / 2 < rows / 2,
                is_reversed: [rows % 2 == 1, cols % 2 == 1],
            },
            _ => Self::default(),
        }
    }

    /// The height and the width on the screen of a plane with these rows and columns.
    pub(in crate::job) fn shape(self, [rows, cols]: [usize; 2]) -> [usize; 2] {
        if self.is_transposed { [cols, rows] } else { [rows, cols] }
    }

    /// The pixels of such a plane as they are shown.
    pub(in crate::job) fn turn<T: Copy>(
        self,
        pixels: &[T],
        shape: [usize; 2],
    ) -> Result<Cow<'_, [T]>> {
        if self == Self::default() {
            return Ok(pixels.into());
        }
        let width = self.shape(shape)[1];
        let shown = (0..pixels.len()).map(|at| {
            let place = self.shape([at / width, at % width]);
            let [row, col] = [0, 1].map(|axis| {
                if self.is_reversed[axis] { shape[axis] - 1 - place[axis] } else { place[axis] }
            });
            pixels[row * shape[1] + col]
        });
        Ok(collect(shown)?.into())
    }
}
