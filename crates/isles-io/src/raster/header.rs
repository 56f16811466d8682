//! What a file says about its grid, in terms that do not depend on the format.

use super::tags::Field;
use super::{Error, Number, Result, SampleType};

/// The description of a picture or a volume.
#[derive(Clone, Debug)]
pub struct Header {
    /// Rows and columns, or planes, rows and columns.
    pub shape: Vec<usize>,
    /// The order in which the cells arrive.
    pub order: Order,
    /// The type of a stored sample: a grey value, an index, a character or one colour channel.
    pub sample: SampleType,
    /// The top of the file's own range, such as 1 for a scan or 4095 for 12 bits. Signed samples,
    /// floats and plain arrays of numbers have none.
    pub max_value: Option<u64>,
    /// What the samples stand for.
    pub meaning: Meaning,
    /// How the file marks transparent cells, apart from the alpha in a palette.
    pub transparency: Transparency,
    /// The sample value that the file declares to be missing data.
    pub no_data: Option<Number>,
    /// Whether slabs are decoded on demand. If not, the first one decodes the whole file.
    pub streams: bool,
    /// Roughly how many bytes the decoder needs, beside the caller's slab.
    pub memory: u64,
    /// Doubts about the file that its user should hear.
    pub warnings: Vec<String>,
    /// The TIFF fields that a TIFF made from this grid keeps, such as its georeferencing.
    pub(super) kept_fields: Vec<Field>,
}

/// The order of cells in a file or a slab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The last axis varies fastest, and slabs divide the first.
    #[default]
    RowMajor,
    /// The first axis varies fastest, and slabs divide the last: NPY in Fortran order.
    ColumnMajor,
}

/// What the samples of a grid stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A grey value with black as 0, or a plain number.
    Grey,
    /// An index into these colours: red, green, blue and alpha.
    Palette(Vec<[u8; 4]>),
    /// Red, green and blue.
    Colour,
    /// The code point of a character. Only digits have a grey value.
    Characters,
}

impl Meaning {
    /// A palette of three bytes for each colour, with the alpha that `alpha` gives for its index.
    pub(super) fn palette(rgb: &[u8], alpha: impl Fn(usize) -> u8) -> Self {
        let colours = rgb.as_chunks().0.iter().enumerate();
        Self::Palette(colours.map(|(index, &[r, g, b])| [r, g, b, alpha(index)]).collect())
    }
}

/// How a file marks cells as transparent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transparency {
    /// It does not.
    None,
    /// By a last channel, in which 0 is fully transparent.
    Alpha,
    /// By one grey value or colour, given channel by channel.
    Key(Vec<u16>),
}

impl Header {
    /// The header of a plain array of numbers in row-major order.
    pub fn new(shape: &[usize], sample: SampleType) -> Result<Self> {
        // With this bound, no size in bits of a row or a grid overflows.
        let room = (shape.iter()).try_fold(256usize, |size, &side| size.checked_mul(side.max(1)));
        if room.is_none() || !(2..=3).contains(&shape.len()) {
            return Err(Error::unsupported(format!("a grid of shape {shape:?}")));
        }
        Ok(Self {
            shape: shape.to_vec(),
            order: Order::RowMajor,
            sample,
            max_value: None,
            meaning: Meaning::Grey,
            transparency: Transparency::None,
            no_data: None,
            streams: true,
            memory: 0,
            warnings: Vec::new(),
            kept_fields: Vec::new(),
        })
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.shape.iter().product()
    }

    /// The type in which labels for this grid are written.
    pub fn label_type(&self) -> SampleType {
        match i32::try_from(self.cells()) {
            Ok(_) => SampleType::I32,
            Err(_) => SampleType::I64,
        }
    }

    /// The cell of [`View::Value`](super::View::Value) that a user means by `text`: a character
    /// in a grid of characters, else a number, or `#rrggbb` for a colour.
    pub fn parse_value(&self, text: &str) -> Option<Number> {
        if self.meaning == Meaning::Characters {
            let character: char = text.parse().ok()?;
            return Some(Number::Integer(u32::from(character).into()));
        }
        match (&self.meaning, text.strip_prefix('#')) {
            (Meaning::Colour, Some(hex)) if hex.len() == 6 * self.sample.size() => {
                i128::from_str_radix(hex, 16).ok().map(Number::Integer)
            }
            _ => text.parse().ok(),
        }
    }

    /// The cell of [`View::Value`](super::View::Value) that marks missing data.
    pub fn no_data_value(&self) -> Option<Number> {
        match (&self.meaning, self.no_data?) {
            (Meaning::Colour, Number::Integer(channel)) if self.sample.size() <= 2 => {
                let shift = 8 * self.sample.size();
                Some(Number::Integer((channel << shift | channel) << shift | channel))
            }
            (_, value) => Some(value),
        }
    }

    /// Whether some cells may be transparent, NaN or the no-data value.
    pub fn may_lack_cells(&self) -> bool {
        self.has_transparency() || self.no_data.is_some() || self.sample.kind() == 'f'
    }

    /// Whether some cells may be transparent.
    pub(super) fn has_transparency(&self) -> bool {
        match &self.meaning {
            Meaning::Palette(colours) if colours.iter().any(|colour| colour[3] == 0) => true,
            _ => self.transparency != Transparency::None,
        }
    }

    /// The samples in a cell, without alpha.
    pub(super) fn colours(&self) -> usize {
        if self.meaning == Meaning::Colour { 3 } else { 1 }
    }

    /// The samples in a cell.
    pub(super) fn channels(&self) -> usize {
        self.colours() + usize::from(self.transparency == Transparency::Alpha)
    }

    pub(super) fn cell_bytes(&self) -> usize {
        self.channels() * self.sample.size()
    }

    /// The number of cells along the axis that varies fastest.
    pub(super) fn row_cells(&self) -> usize {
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

    /// The number of cells in one step along the [`slab_axis`](Self::slab_axis).
    pub fn layer_cells(&self) -> usize {
        self.cells() / self.shape[self.slab_axis()].max(1)
    }
}
