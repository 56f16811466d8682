//! An open file or an array: the frames, channels and pages that there are to choose among.

use isles_io::raster::{Format, Header, Options, Raster, Reader, SampleType, Section};

use super::array::{Array, LastAxis};
use super::block::Block;
use crate::Result;

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a call on a small array must not allocate for it")]
pub enum Stack<'a> {
    File(Raster),
    Array(Array<'a>, Options),
}

impl<'a> Stack<'a> {
    pub fn options(&self) -> Options {
        match self {
            Self::File(raster) => raster.options(),
            Self::Array(_, options) => *options,
        }
    }

    /// The same with other options, which costs nothing.
    pub fn with(&self, change: impl FnOnce(&mut Options)) -> Self {
        let mut options = self.options();
        change(&mut options);
        match self {
            Self::File(raster) => Self::File(raster.with_options(options)),
            Self::Array(array, _) => Self::Array(array.clone(), options),
        }
    }

    /// The format of the file, or of the one that an array was read from.
    pub fn format(&self) -> Option<Format> {
        match self {
            Self::File(raster) => Some(raster.format()),
            Self::Array(array, _) => array.format(),
        }
    }

    pub fn frames(&self) -> usize {
        if let Self::File(raster) = self { raster.frames() } else { 1 }
    }

    pub fn channels(&self) -> Result<usize> {
        match self {
            Self::File(raster) => Ok(raster.channels()?.count),
            Self::Array(array, options) => Ok(array.axes(*options)?.1),
        }
    }

    /// Whether the channels are measured each by itself unless the user chooses among them.
    pub fn has_plain_channels(&self) -> bool {
        matches!(self, Self::Array(array, options) if array.last_axis_under(*options) == Ok(LastAxis::Channels))
    }

    /// The number of pages, and whether they are known to be the planes of one volume.
    pub fn pages(&self) -> Result<(usize, bool)> {
        match self {
            Self::File(raster) => Ok((raster.pages(), raster.is_volume())),
            Self::Array(array, options) => Ok(match array.axes(*options)?.0 {
                [pages, _, _, ..] => (*pages, true),
                _ => (1, false),
            }),
        }
    }

    /// The header and the pixels of a grid, if an array has them as they are to be read.
    pub fn lend(&self, section: Section) -> Result<Option<(Header, Block<'a>)>> {
        match self {
            Self::File(_) => Ok(None),
            Self::Array(array, options) => array.part(*options, section)?.lend(),
        }
    }

    /// Starts a pass over a grid.
    pub fn reader(&self, section: Section) -> Result<Reader> {
        match self {
            Self::File(raster) => Ok(raster.reader(section)?),
            Self::Array(array, options) => {
                let (raster, section) = array.part(*options, section)?.copy()?;
                Ok(raster.reader(section)?)
            }
        }
    }

    /// The integer type that holds the ids of every page, and if it is `for_each_frame` of every frame.
    pub fn id_type(&self, for_each_frame: bool) -> Result<SampleType> {
        if for_each_frame && self.frames() > 1 {
            let of_frame = |frame| self.with(|options| options.frame = Some(frame)).id_type(false);
            let mut types = (0..self.frames()).map(of_frame).collect::<Result<Vec<_>>>()?;
            types.dedup();
            return Ok(if let [only] = types[..] { only } else { SampleType::I64 });
        }
        Ok(match self {
            Self::File(raster) => raster.id_type()?,
            Self::Array(array, options) => {
                array.part(*options, Section::Volume)?.copy()?.0.id_type()?
            }
        })
    }

    /// The header of all pages together, for an output that has a plane for each.
    pub fn stacked_header(&self) -> Result<Header> {
        match (self, self.lend(Section::Volume)?) {
            (Self::File(raster), _) => Ok(raster.stacked_header()?),
            (_, Some((header, _))) => Ok(header),
            _ => Ok(self.reader(Section::Volume)?.header().clone()),
        }
    }
}
