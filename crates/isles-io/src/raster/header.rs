//! What a file says about its grid, in terms that do not depend on the format.
//!
//! A reader says four things of a stored sample, and a writer keeps each or warns:
//!
//! | | Fields |
//! | --- | --- |
//! | Its value | `sample`, `meaning`, `scaling`, `is_lossy` |
//! | How it is displayed | `shading` |
//! | Whether it is data | `transparency`, `is_masked`, `no_data` |
//! | Where it lies | `geometry`, `has_slices` |

use std::sync::Arc;

use super::error::{Error, Result};
use super::geometry::Geometry;
use super::meaning::{Meaning, Scaling, Shading, Transparency};
use super::nifti::NiftiHeader;
use super::samples::{Number, SampleType};
use super::tags::Field;

const MOST_EMPTY_PLANES: usize = 1 << 16;

/// The description of a picture or a volume.
#[derive(Clone, Debug)]
pub struct Header {
    /// Rows and columns, or planes, rows and columns.
    pub shape: Vec<usize>,
    /// In an output, the number of time points, each of which is a grid of that shape. In an input it is 1.
    pub frames: usize,
    /// The order in which the pixels arrive.
    pub order: Order,
    /// The type of a stored sample: a grey value, an index, a character or one colour channel.
    pub sample: SampleType,
    /// The top of the file's own range, such as 1 for a scan or 4095 for 12 bits. Signed samples,
    /// floats and plain arrays of numbers have none.
    pub max_value: Option<u64>,
    /// What the samples stand for.
    pub meaning: Meaning,
    /// How the file marks transparent pixels, apart from the alpha in a palette.
    pub transparency: Transparency,
    /// The sample value that the file declares to be missing data.
    pub no_data: Option<Number>,
    /// The place of the pixels in the file's coordinates. [`Header::pixel_size`] gives their size.
    pub geometry: Geometry,
    /// Whether slabs are decoded on demand. If not, the first one decodes the whole file.
    pub streams: bool,
    /// Roughly how many bytes the decoder needs, beside the caller's slab.
    pub memory: u64,
    /// Whether the compression changed the values, so that they are no ids.
    pub is_lossy: bool,
    /// What its user should hear about a file that is read right.
    pub warnings: Vec<String>,
    /// The palette or polarity that was set aside, since the pixels are the stored values.
    pub(super) shading: Shading,
    /// Whether the file's maker takes any palette or polarity for mere display, as ImageJ does.
    pub(super) shades_for_display: bool,
    /// Whether a lookup table that is stretched over the values shows the highest as the darkest.
    pub(super) has_inverting_table: bool,
    /// Whether the samples were inverted, since the file stores white as 0.
    pub(super) is_inverted: bool,
    /// How the file turns its values into intensities.
    pub(super) scaling: Option<Scaling>,
    /// Whether it does so by a curve instead, which is not applied.
    pub(super) has_curve: bool,
    /// As in [`Options`](super::Options).
    pub(super) stored_values: bool,
    pub(super) as_intensity: bool,
    /// Whether a mask beside the pixels marks those without data. A decoder delivers it as alpha.
    pub(super) is_masked: bool,
    /// The TIFF or Exif orientation, from 1 for a picture that is stored upright to 8.
    pub(super) orientation: u8,
    /// Whether the picture was turned or mirrored, as its orientation asks.
    pub(super) is_turned: bool,
    /// Whether the file or its user calls its planes the slices of a volume.
    pub has_slices: bool,
    /// The TIFF fields that a TIFF made from this grid keeps, such as its georeferencing.
    pub(super) kept_fields: Vec<Field>,
    /// Whether the pixels are coded as in a fax, and so are best written that way too.
    pub(super) is_fax: bool,
    pub(super) lineage: Lineage,
}

/// What an output takes over if it is of the input's format.
#[derive(Clone, Debug)]
pub enum Lineage {
    Plain,
    Nifti(Arc<NiftiHeader>),
    OmeZarr,
}

impl Lineage {
    /// The same for pixels whose values are new.
    pub(super) fn for_new_values(&self) -> Self {
        match self {
            Self::Nifti(fields) => Self::Nifti(Arc::new(fields.for_new_values())),
            other => other.clone(),
        }
    }
}

/// The order of pixels in a file or a slab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The last axis varies fastest, and slabs divide the first.
    #[default]
    RowMajor,
    /// The first axis varies fastest, and slabs divide the last: NPY in Fortran order.
    ColumnMajor,
}

impl Header {
    /// The header of a plain array of numbers in row-major order.
    pub fn new(shape: &[usize], sample: SampleType) -> Result<Self> {
        // With this bound, no size in bits of a row or a grid overflows.
        let room = (shape.iter()).try_fold(256usize, |size, &side| size.checked_mul(side.max(1)));
        // A few bytes can claim billions of empty planes, and each would be a page to work on.
        let is_hollow =
            matches!(shape, [(MOST_EMPTY_PLANES..), 0, _] | [(MOST_EMPTY_PLANES..), _, 0]);
        if room.is_none() || is_hollow || !(2..=3).contains(&shape.len()) {
            return Err(Error::unsupported(format!("a grid of shape {shape:?}")));
        }
        Ok(Self {
            shape: shape.to_vec(),
            frames: 1,
            order: Order::RowMajor,
            sample,
            max_value: None,
            meaning: Meaning::Grey,
            transparency: Transparency::None,
            no_data: None,
            geometry: Geometry::default(),
            streams: true,
            memory: 0,
            is_lossy: false,
            warnings: Vec::new(),
            shading: Shading::Plain,
            shades_for_display: false,
            has_inverting_table: false,
            is_inverted: false,
            scaling: None,
            has_curve: false,
            stored_values: false,
            as_intensity: false,
            is_masked: false,
            orientation: 1,
            is_turned: false,
            has_slices: false,
            kept_fields: Vec::new(),
            is_fax: false,
            lineage: Lineage::Plain,
        })
    }

    /// The header of one plane of this volume, in its place. That of a picture stays as it is.
    pub(super) fn of_plane(&self, plane: usize) -> Self {
        let mut header = self.clone();
        header.shape.drain(..self.shape.len() - 2);
        if let Some(affine) = self.geometry.transform() {
            header.geometry.affine = affine.starting_at([plane as f64, 0.0, 0.0]);
        }
        header
    }

    /// The number of pixels.
    pub fn pixels(&self) -> usize {
        self.shape.iter().product()
    }

    /// The type in which labels for this grid are written.
    pub fn label_type(&self) -> SampleType {
        match i32::try_from(self.pixels()) {
            Ok(_) => SampleType::I32,
            Err(_) => SampleType::I64,
        }
    }

    /// The TIFF or Exif orientation from 2 to 8, if it has one, and whether that was obeyed.
    pub fn exif_orientation(&self) -> Option<(u8, bool)> {
        (self.orientation != 1).then_some((self.orientation, self.is_turned))
    }

    /// Whether the samples are inverted as they are read, since the file stores white as 0.
    pub fn is_inverted(&self) -> bool {
        self.is_inverted
    }

    /// Whether the pixels are stored values of which the file displays the highest as the darkest.
    pub fn shows_high_as_dark(&self) -> bool {
        self.shading.is_inverting() || self.has_inverting_table
    }

    /// The scale and offset by which [`View::Grey`](super::View::Grey) differs from the values.
    pub(super) fn applied_scaling(&self) -> Option<&Scaling> {
        self.scaling.as_ref().filter(|scaling| scaling.changes_values() && !self.stored_values)
    }

    /// Whether [`View::Value`](super::View::Value) is [`View::Grey`](super::View::Grey) too.
    pub fn values_are_intensities(&self) -> bool {
        self.meaning == Meaning::Grey && self.applied_scaling().is_none() && !self.has_curve
    }

    /// Makes the indices of a palette picture its values, and the palette a way to display them.
    pub(super) fn set_palette_aside(&mut self) {
        if let Meaning::Palette(colours) = &mut self.meaning {
            self.shading = Shading::Palette(std::mem::take(colours));
            self.meaning = Meaning::Grey;
        }
    }

    /// The palette, whether it gives the values or only displays them.
    pub fn palette(&self) -> Option<&[[u8; 4]]> {
        match (&self.meaning, &self.shading) {
            (Meaning::Palette(colours), _) | (_, Shading::Palette(colours)) => Some(colours),
            _ => None,
        }
    }

    /// Takes a no-data value as the file stores it to the value that its pixels are read as.
    pub(super) fn invert_no_data(&mut self) {
        if let (true, Some(Number::Integer(stored))) = (self.is_inverted, self.no_data) {
            let white = self.max_value.map_or(-1, i128::from);
            self.no_data = Some(Number::Integer(white.saturating_sub(stored)));
        }
    }

    /// A transparent colour is PNG's no-data value, so it goes too.
    pub(super) fn replace_no_data(&mut self, value: Option<Number>) {
        if let Transparency::Key(_) = self.transparency {
            self.transparency = Transparency::None;
        }
        self.no_data = value.and_then(|value| self.parse_value(&value.to_string()));
        if let Some(value) = value
            && !self.no_data.is_some_and(|pixel| self.sample.holds(pixel))
        {
            self.warnings.push(format!("no pixel has the no-data value {value}"));
        }
    }

    /// The pixel of [`View::Value`](super::View::Value) that a user means by `text`: a character
    /// in a grid of characters, else a number, or `#rrggbb` for a colour.
    pub fn parse_value(&self, text: &str) -> Option<Number> {
        if self.meaning == Meaning::Characters {
            let character: char = crate::text::unstyled(text).parse().ok()?;
            return Some(Number::Integer(u32::from(character).into()));
        }
        match (&self.meaning, text.strip_prefix('#')) {
            (Meaning::Colour, Some(hex)) if hex.len() == 6 * self.sample.size() => {
                i128::from_str_radix(hex, 16).ok().map(Number::Integer)
            }
            _ => text.parse().ok(),
        }
    }

    /// The pixel of [`View::Value`](super::View::Value) that marks missing data.
    pub fn no_data_value(&self) -> Option<Number> {
        match (&self.meaning, self.no_data?) {
            (Meaning::Colour, Number::Integer(channel)) if self.sample.size() <= 2 => {
                let shift = 8 * self.sample.size();
                Some(Number::Integer((channel << shift | channel) << shift | channel))
            }
            (_, value) => Some(value),
        }
    }

    /// Whether some pixels may be transparent, NaN or the no-data value.
    pub fn may_lack_pixels(&self) -> bool {
        self.has_transparency() || self.no_data.is_some() || self.sample.kind() == 'f'
    }

    /// Whether some pixels may be transparent, or hidden by a mask.
    pub fn has_transparency(&self) -> bool {
        let is_clear = |colours: &[[u8; 4]]| colours.iter().any(|colour| colour[3] == 0);
        self.transparency != Transparency::None || self.palette().is_some_and(is_clear)
    }

    /// The samples in a pixel, without alpha.
    pub(super) fn colours(&self) -> usize {
        if self.meaning == Meaning::Colour { 3 } else { 1 }
    }

    /// The samples in a pixel.
    pub(super) fn channels(&self) -> usize {
        self.colours() + usize::from(self.transparency == Transparency::Alpha)
    }

    pub(super) fn pixel_bytes(&self) -> usize {
        self.channels() * self.sample.size()
    }

    /// The number of pixels along the axis that varies fastest.
    pub(super) fn row_pixels(&self) -> usize {
        match self.order {
            Order::RowMajor => self.shape[self.shape.len() - 1],
            Order::ColumnMajor => self.shape[0],
        }
    }

    /// The axis that slabs divide.
    pub fn slab_axis(&self) -> usize {
        match self.order {
            Order::RowMajor => 0,
            Order::ColumnMajor => self.shape.len() - 1,
        }
    }

    /// The number of pixels in one step along the [`slab_axis`](Self::slab_axis).
    pub fn layer_pixels(&self) -> usize {
        self.pixels() / self.shape[self.slab_axis()].max(1)
    }
}
