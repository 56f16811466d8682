//! Pixels in memory, with what a file's header would say about them.

use std::sync::Arc;

use isles_io::raster::{self, Format, Header, Meaning, NoData, Options, Raster, Remedy, Section};

use super::block::{Block, interleaved};
use super::strided::Strided;
use crate::job::messages::Refusal;
use crate::sample_type::{AnyGrid, with_typed};
use crate::{Error, Grid, Result, Sample};

/// Borrowed pixels that are more than a [`Grid`]: a batch of pages, or a picture with channels.
///
/// Plain numbers are read in place. Colours, and `foreground` or `nodata`, cost a copy.
///
/// ```
/// use isles::job::{Array, LastAxis};
/// use isles::{Job, Select};
///
/// let rgb: [u8; 9] = [255, 0, 0,  0, 0, 255,  255, 0, 0];
/// let picture = Array::strided(&rgb, &[1, 3, 3], &[9, 3, 1], 0)?.last_axis(LastAxis::Colour);
/// assert_eq!(Job::new(Select::foreground("#ff0000")).run(picture)?.count()?, 2);
/// # Ok::<(), isles::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Array<'a> {
    pixels: Strided<'a>,
    absent: Option<Strided<'a>>,
    last_axis: LastAxis,
    is_mask: bool,
    is_transparent: bool,
    model: Option<Arc<Model>>,
}

/// What the last axis of an [`Array`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastAxis {
    /// The job's options must tell, unless the shape does.
    Unknown,
    /// Columns.
    Columns,
    /// Channels, of which the job chooses one.
    Channels,
    /// Red, green and blue, and perhaps opacity.
    Colour,
}

/// The file that an array was read from.
#[derive(Clone, Debug)]
pub struct Model {
    pub header: Header,
    pub format: Option<Format>,
}

impl<'a, T: Sample> From<Grid<'a, T>> for Array<'a> {
    fn from(grid: Grid<'a, T>) -> Self {
        Self::of(Strided::of_grid(grid), T::TYPE).last_axis(LastAxis::Columns)
    }
}

impl<'a> Array<'a> {
    /// Views samples along 2 to 5 axes, as [`Grid::strided`] does.
    pub fn strided<T: Sample>(
        samples: &'a [T],
        shape: &[usize],
        strides: &[isize],
        offset: usize,
    ) -> Result<Self> {
        Ok(Self::of(Strided::new(samples, shape, strides, offset)?, T::TYPE))
    }

    fn of(pixels: Strided<'a>, sample: crate::sample_type::SampleType) -> Self {
        let (last_axis, is_mask) =
            (LastAxis::Unknown, sample == crate::sample_type::SampleType::Bool);
        Self { pixels, absent: None, last_axis, is_mask, is_transparent: false, model: None }
    }

    /// Says what the last axis holds.
    #[must_use]
    pub fn last_axis(self, last_axis: LastAxis) -> Self {
        Self { last_axis, ..self }
    }

    /// Says that the samples are booleans held as bytes, of which any but 0 is true.
    #[must_use]
    pub fn truths(self) -> Self {
        Self { is_mask: true, ..self }
    }

    /// Says which pixels have no data: those that are true, or not 0, in an array of this shape.
    pub fn no_data(self, absent: &Self) -> Result<Self> {
        let (expected, found) = (self.shape(), absent.shape());
        if expected != found {
            return Err(Error::Shape { expected: expected.into(), found: found.into() });
        }
        Ok(Self { absent: Some(absent.pixels), ..self })
    }

    /// Says that the pixels without data are transparent, and so are the ground of a picture.
    #[must_use]
    pub fn transparent(self) -> Self {
        Self { is_transparent: true, ..self }
    }

    pub(in crate::job) fn read_from(self, model: Arc<Model>) -> Self {
        let is_colour =
            model.header.meaning == Meaning::Colour || self.last_axis == LastAxis::Colour;
        let last_axis = if is_colour { LastAxis::Colour } else { LastAxis::Columns };
        let is_transparent = self.is_transparent || model.header.is_ground_transparent();
        Self { last_axis, is_transparent, model: Some(model), ..self }
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.pixels.shape()
    }

    /// Whether it has the shape and the type of a colour picture.
    pub(in crate::job) fn is_like_a_photo(&self) -> bool {
        raster::may_be_colour(self.shape())
            && !self.is_mask
            && matches!(self.pixels.grid(), Ok(AnyGrid::U8(_) | AnyGrid::U16(_)))
    }

    /// Whether any of its colours is neither opaque nor wholly transparent.
    pub(in crate::job) fn is_translucent(&self) -> bool {
        let [others @ .., 4] = self.shape() else { return false };
        match self.pixels.at(others.len(), 3).grid() {
            Ok(AnyGrid::U8(alpha)) => alpha.iter().any(|it| (1..u8::MAX).contains(&it)),
            Ok(AnyGrid::U16(alpha)) => alpha.iter().any(|it| (1..u16::MAX).contains(&it)),
            _ => false,
        }
    }

    pub(in crate::job) fn has_unknown_axes(&self) -> bool {
        self.last_axis == LastAxis::Unknown
    }

    pub(super) fn format(&self) -> Option<Format> {
        self.model.as_ref()?.format
    }

    pub(in crate::job) fn at(&self, axis: usize, index: usize) -> Self {
        let at = |view: Strided<'a>| view.at(axis, index);
        Self { pixels: at(self.pixels), absent: self.absent.map(at), ..self.clone() }
    }

    /// What the last axis holds under these options, which is never unknown.
    pub(super) fn last_axis_under(&self, options: Options) -> Result<LastAxis> {
        let (&last, others) = self.shape().split_last().unwrap_or((&0, &[]));
        let may_be_colour = matches!(last, 3 | 4);
        match self.last_axis {
            LastAxis::Colour if !may_be_colour => Err(Error::Channels { found: last }),
            LastAxis::Unknown if others.len() < 2 => Ok(LastAxis::Columns),
            LastAxis::Unknown if options.channel.is_some() => {
                if last > 4 && others.iter().rev().take(2).any(|&side| side <= last) {
                    return Err(Refusal::ChannelsNotLast.into());
                }
                Ok(LastAxis::Channels)
            }
            LastAxis::Unknown if may_be_colour && options.is_colour => Ok(LastAxis::Colour),
            LastAxis::Unknown if !options.is_stack && raster::may_be_colour(self.shape()) => {
                let cause = format!("its last axis of {last} may hold colours, or columns");
                Err(raster::Error::Unsettled { cause, remedy: Remedy::PagesOrChannel }.into())
            }
            LastAxis::Unknown => Ok(LastAxis::Columns),
            known => Ok(known),
        }
    }

    /// The shape without any axis of channels, and the number of those.
    pub(super) fn axes(&self, options: Options) -> Result<(&[usize], usize)> {
        let shape = self.shape();
        let (others, last) = (&shape[..shape.len() - 1], shape[shape.len() - 1]);
        Ok(match self.last_axis_under(options)? {
            LastAxis::Channels => (others, last),
            LastAxis::Colour => (others, 3),
            _ => (shape, 1),
        })
    }

    /// One grid of the array, in one channel unless it is to be read as colours.
    pub(super) fn part(&self, options: Options, section: Section) -> Result<Part<'a>> {
        let ((space, channels), last_axis) = (self.axes(options)?, self.last_axis_under(options)?);
        let (mut array, mut plane) = (self.clone().last_axis(last_axis), None);
        let is_scaled = self.model.as_ref().is_some_and(|model| model.header.is_scaled());
        if is_scaled && (options.as_ids || options.stored_values) {
            return Err(Refusal::ScaledAlready.into());
        }
        if let Some(frame @ 1..) = options.frame {
            return Err(raster::Error::missing("frame", frame, 1).into());
        }
        match (options.channel, last_axis) {
            (Some(channel), _) if channel >= channels => {
                return Err(raster::Error::missing("channel", channel, channels).into());
            }
            (_, LastAxis::Columns) | (None, LastAxis::Colour) => {}
            (None, _) if channels != 1 => {
                return Err(raster::Error::Channels(format!("{channels} channels")).into());
            }
            (channel, _) => {
                array = array.at(space.len(), channel.unwrap_or(0)).last_axis(LastAxis::Columns);
            }
        }
        match (section, space.iter().position(|&side| side == 1)) {
            (Section::Page(page), _) if space.len() > 2 => {
                (array, plane) = (array.at(0, page), Some(page))
            }
            (Section::Squeezed, Some(axis)) if space.len() == 3 && self.model.is_none() => {
                array = array.at(axis, 0);
            }
            _ => {}
        }
        let section = if plane.is_some() { None } else { Some(section) };
        Ok(Part {
            array,
            plane,
            section,
            options: Options { channel: None, frame: None, ..options },
        })
    }
}

/// One grid of an array.
pub struct Part<'a> {
    array: Array<'a>,
    /// Which plane of the model it is, or else how it is to be read.
    plane: Option<usize>,
    section: Option<Section>,
    options: Options,
}

impl<'a> Part<'a> {
    /// The header and the pixels as they lie, if they need no converting.
    pub fn lend(&self) -> Result<Option<(Header, Block<'a>)>> {
        let array = &self.array;
        if array.last_axis == LastAxis::Colour
            || array.is_transparent
            || self.options.no_data != NoData::Declared
        {
            return Ok(None);
        }
        let absent = array.absent.map(|absent| absent.flags()).transpose()?;
        let block = Block { grid: array.pixels.grid()?, absent };
        let header = self.header(block.grid, false, absent.is_some())?;
        let is_as_it_lies = match self.section {
            Some(Section::Volume) => block.shape().len() == 3,
            Some(Section::Squeezed) => array.model.is_none(),
            _ => true,
        };
        Ok((header.meaning == Meaning::Grey && is_as_it_lies).then_some((header, block)))
    }

    /// A copy of the pixels that reads as a file does, and the section of it that is the grid.
    pub fn copy(&self) -> Result<(Raster, Section)> {
        let (array, last) = (&self.array, self.array.shape().len() - 1);
        let is_colour = array.last_axis == LastAxis::Colour;
        let split = |view: Strided<'a>| match is_colour {
            true => Vec::from_iter((0..view.shape()[last]).map(|channel| view.at(last, channel))),
            false => vec![view],
        };
        let channels: Vec<_> =
            split(array.pixels).iter().map(Strided::grid).collect::<Result<_>>()?;
        // The option takes the place of the no-data value that the mask was made from.
        let is_replaced = self.options.no_data != NoData::Declared
            && array.model.as_ref().is_some_and(|model| model.header.no_data.is_some());
        let absent = array.absent.filter(|_| !is_replaced && channels.len() < 4);
        let absent = absent.map_or(Vec::new(), split);
        let absent: Vec<_> = absent.iter().map(Strided::flags).collect::<Result<_>>()?;

        let header =
            self.header(channels[0], is_colour, channels.len() == 4 || !absent.is_empty())?;
        let whole = if header.shape.len() == 3 { Section::Volume } else { Section::Page(0) };
        let raster = Raster::of_samples(header, interleaved(&channels, &absent)?, self.options);
        Ok((raster, self.section.unwrap_or(whole)))
    }

    fn header(&self, grid: AnyGrid<'_>, is_colour: bool, has_gaps: bool) -> Result<Header> {
        let array = &self.array;
        let mut header =
            with_typed!(AnyGrid, &grid, grid => Header::new(grid.shape(), stored_as(grid))?);
        if is_colour {
            header.meaning = Meaning::Colour;
        }
        let most = if array.is_mask { 1 } else { 255 };
        header.max_value = (header.sample == raster::SampleType::U8).then_some(most);
        if let Some(model) = &array.model {
            header = header.read_from(&model.header, self.plane);
        }
        let is_transparent = array.is_transparent || is_colour && array.shape().last() == Some(&4);
        Ok(if has_gaps { header.with_gaps(is_transparent) } else { header })
    }
}

/// The type in which a file holds such samples.
fn stored_as<T: Sample>(_: &Grid<'_, T>) -> raster::SampleType {
    T::TYPE.stored()
}
