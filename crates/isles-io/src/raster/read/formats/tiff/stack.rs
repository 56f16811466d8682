//! What the description of the first page says about all pages.
//!
//! ImageJ, OME and tifffile store arrays of up to five dimensions as a flat run of pages.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::raster::geometry::Geometry;
use crate::raster::meaning::Scaling;
use crate::raster::read::grid_file::{Doubt, Stacking};

/// An axis of a stack, as an index into its sizes and strides.
pub const PLANE: usize = 0;
pub const CHANNEL: usize = 1;
pub const FRAME: usize = 2;

/// In place of a page that the file does not have.
pub const NO_PAGE: usize = usize::MAX;

/// Where each plane of each channel of each frame is among the pages.
#[derive(Clone)]
pub struct Arrangement {
    pub sizes: [usize; 3],
    strides: [usize; 3],
    /// The page at each position, unless the positions are the pages.
    pages: Option<Vec<usize>>,
}

impl Arrangement {
    /// Pages in the `order` of these axes, from the one that varies fastest. The product of the
    /// sizes must not overflow.
    pub fn new(sizes: [usize; 3], order: [usize; 3]) -> Self {
        let (mut strides, mut stride) = ([0; 3], 1);
        for axis in order {
            strides[axis] = stride;
            stride *= sizes[axis];
        }
        Self { sizes, strides, pages: None }
    }

    /// Pages that are listed by frame, then by plane, then by channel.
    pub fn listed(sizes: [usize; 3], pages: Vec<usize>) -> Self {
        Self { pages: Some(pages), ..Self::new(sizes, [CHANNEL, PLANE, FRAME]) }
    }

    pub fn len(&self) -> usize {
        self.sizes.iter().product()
    }

    pub fn page(&self, index: [usize; 3]) -> usize {
        let position = index.iter().zip(self.strides).map(|(index, stride)| index * stride).sum();
        self.pages.as_ref().map_or(position, |pages: &Vec<usize>| pages[position])
    }
}

/// What the bands of a page are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BandRole {
    /// What its fields say.
    Declared,
    /// Colours, unless one is chosen. Then all are channels of an array, the fourth too.
    LastAxis,
    /// Perhaps colours, and perhaps an axis of an array that was three or four long.
    Doubtful,
    /// The fastest axis of the arrangement, whose positions then count bands.
    Arranged,
}

pub struct Stack {
    pub arrangement: Arrangement,
    pub stacking: Stacking,
    pub bands: BandRole,
    pub doubt: Option<Doubt>,
    pub channel_names: Vec<String>,
    /// Whether a palette or white-is-zero is only a way to display the values.
    pub shades_for_display: bool,
    /// Whether unsigned samples of 16 bits are signed ones plus 32768.
    pub is_offset_signed: bool,
    pub scaling: Option<Scaling>,
    /// Whether the values are calibrated by more than a scale and an offset.
    pub has_curve: bool,
    /// A geometry that outranks the resolution of the pages.
    pub geometry: Option<Geometry>,
    /// The same for single pages, since each OME image has its own.
    pub page_geometries: BTreeMap<usize, Arc<Geometry>>,
    pub warnings: Vec<String>,
}

impl Stack {
    /// So many pages, of which nothing is known.
    pub fn flat(pages: usize) -> Self {
        Self {
            arrangement: Arrangement::new([pages, 1, 1], [PLANE, CHANNEL, FRAME]),
            stacking: Stacking::Unnamed,
            bands: BandRole::Declared,
            doubt: None,
            channel_names: Vec::new(),
            shades_for_display: false,
            is_offset_signed: false,
            scaling: None,
            has_curve: false,
            geometry: None,
            page_geometries: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    /// Takes `arrangement`, whose planes, if there are several, are slices.
    pub fn arrange(&mut self, arrangement: Arrangement) {
        if arrangement.sizes[PLANE] > 1 {
            self.stacking = Stacking::Slices;
        }
        self.arrangement = arrangement;
    }

    /// Programs that save a part of a stack often keep the description of the whole.
    pub fn doubt_description(&mut self, maker: &str) {
        let doubt = format!("its {maker} description does not fit its pages, so it names no axes");
        self.warnings.push(doubt);
    }
}

/// The product of `sizes`, which is `usize::MAX` if it is more.
pub fn product(sizes: &[usize]) -> usize {
    sizes.iter().fold(1, |product, &size| product.saturating_mul(size))
}
