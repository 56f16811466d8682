//! An open file of any format, and the grids that it holds.

use std::path::Path;
use std::sync::Arc;

use super::error::{Error, Remedy, Result};
use super::format::Format;
use super::geometry::{Geometry, Turn};
use super::header::{Header, Lineage, Order};
use super::locate;
use super::meaning::Meaning;
use super::memory::Limit;
use super::options::{NoData, Options};
use super::read::decoding::bands::Channels;
use super::read::decoding::colour_array::ColourArray;
use super::read::decoding::decoder::Decoder;
use super::read::decoding::{transpose, volume};
use super::read::grid_file::{Address, Axes, Doubt, GridFile, Stacking};
use super::read::guard::guarded;
use super::read::in_memory::InMemory;
use super::read::metadata::sidecar::Sidecars;
use super::read::reader::Reader;

/// An array with fewer rows or columns is too small for a picture, unless the user says it is one.
const LEAST_SIDE: usize = 5;

/// Whether an array of this shape, whose axes have no names, is as likely a colour picture as a volume.
pub fn may_be_colour(shape: &[usize]) -> bool {
    matches!(shape, [(LEAST_SIDE..), (LEAST_SIDE..), 3 | 4])
}

/// Which grid of a file to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// One of the [`Raster::pages`] as a picture, counted from 0.
    Page(usize),
    /// All pages as the planes of one volume. A lone picture is a volume of one plane.
    Volume,
    /// That volume without its first side of 1, which makes it a picture. Without such a side it
    /// stays a volume.
    Squeezed,
}

/// An open file that holds a grid, or several pages of them. Clones share the file.
///
/// A file may have three axes beside its rows and columns. The [`Options`] choose a channel and a
/// frame, and the planes that remain are the *pages*. A file of one plane to a frame has its
/// frames for pages, unless one is chosen. With [`Options::is_stack`], so has a lone picture its channels.
#[derive(Clone)]
pub struct Raster {
    file: Arc<dyn GridFile>,
    sidecars: Arc<Sidecars>,
    format: Format,
    options: Options,
}

/// The axis of a file that its pages run along.
#[derive(Clone, Copy, PartialEq)]
enum Paging {
    Planes,
    Frames,
    Channels,
}

impl Raster {
    /// Opens `path`, or standard input for `-`. A pipe is first copied to a temporary file.
    ///
    /// The path may be gzipped, a Zarr, `FILE.npz:NAME`, or with [`Options::is_stack`] a folder
    /// whose pictures are the pages.
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let (file, format) = locate::open(path, options)?;
        let sidecars = Sidecars::beside(path, format, Limit(options.memory_limit))?;
        Ok(Self { file, sidecars: Arc::new(sidecars), format, options })
    }

    /// Opens a file that is already in memory. Of `name`, only the extension matters.
    pub fn from_bytes(bytes: Vec<u8>, name: Option<&Path>, options: Options) -> Result<Self> {
        let (file, format) = locate::open_bytes(bytes, name, options)?;
        Ok(Self { file, sidecars: Arc::default(), format, options })
    }

    /// An array as a file. `bytes` has the samples of the header's pixels, channel by channel and in
    /// row-major order.
    pub fn of_samples(header: Header, bytes: Vec<u8>, options: Options) -> Self {
        let file = Arc::new(InMemory(Arc::new((header, bytes))));
        Self { file, sidecars: Arc::default(), format: Format::Npy, options }
    }

    /// The format in which the file is read.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The options with which it is read.
    pub fn options(&self) -> Options {
        self.options
    }

    /// The same file with another channel, frame, no-data value or `stored_values`. This costs
    /// nothing, and also works for a pipe. The format and the memory limit stay as they were.
    ///
    /// ```
    /// use isles_io::raster::{Options, Raster, Samples, Section, View};
    ///
    /// let colours = Raster::from_bytes(b"P3 2 1 9  1 2 3  4 5 6".into(), None, Options::default())?;
    /// assert_eq!(colours.channels()?.count, 3);
    /// let green = colours.with_options(Options { channel: Some(1), ..colours.options() });
    /// let slab = green.reader(Section::Page(0))?.read_all(View::Grey)?;
    /// assert_eq!(slab.pixels, Samples::U8(vec![2, 5]));
    /// # Ok::<(), isles_io::raster::Error>(())
    /// ```
    pub fn with_options(&self, options: Options) -> Self {
        let Options { format, memory_limit, .. } = self.options;
        Self { options: Options { format, memory_limit, ..options }, ..self.clone() }
    }

    /// The channels that [`Options::channel`] chooses among. Unless they are red, green and blue,
    /// reading several with none chosen is [`Error::Channels`].
    pub fn channels(&self) -> Result<Channels> {
        guarded(|| self.file().channels())
    }

    /// The number of time points that [`Options::frame`] chooses among. If each has several
    /// planes, reading with none chosen is [`Error::Frames`].
    pub fn frames(&self) -> usize {
        self.file.axes().frames
    }

    /// The number of pages: those of a TIFF, or the planes of a 3-D array.
    pub fn pages(&self) -> usize {
        self.paging().1
    }

    /// Whether the file itself says that its pages are the planes of one volume.
    pub fn is_volume(&self) -> bool {
        self.file().axes().stacking == Stacking::Slices
    }

    /// Fails if the file says that its pages are no whole volume.
    pub fn check_volume(&self) -> Result<()> {
        let cause = match self.file.axes().stacking {
            Stacking::Images(count) => {
                format!("it holds {count} separate images, which are no volume")
            }
            Stacking::SomeSlices(_) => "some planes of its OME image are in other files".into(),
            Stacking::Unnamed | Stacking::Slices => return Ok(()),
        };
        Err(Error::unsettled(cause, Remedy::EachPage))
    }

    /// Starts a pass over `part`. Only text is decoded before its pixels are asked for.
    pub fn reader(&self, part: Section) -> Result<Reader> {
        if !matches!(part, Section::Page(_)) {
            self.check_volume()?;
        }
        let raster = self.taken_for(part);
        raster.check_doubt()?;
        Reader::new(Arc::new(move || guarded(|| raster.decoder(part))), self.limit())
    }

    /// The page that lies on this `page` of `first`: the same one, unless both are volumes whose
    /// slices run in opposite directions.
    pub fn page_on(&self, first: &Self, page: usize) -> usize {
        let turn = || {
            // Only these formats place each slice, and open a volume with no pass over its pages.
            let places_slices = |raster: &Self| raster.is_volume() && raster.format != Format::Tiff;
            (places_slices(self) && places_slices(first)).then_some(())?;
            let [ours, theirs] = [self, first].map(|raster| raster.stacked_header().ok());
            ours?.turn_onto(&theirs?).ok()
        };
        match turn() {
            Some(turn) if turn.axes[0] == 0 && turn.flipped[0] => {
                self.pages().saturating_sub(page + 1)
            }
            _ => page,
        }
    }

    /// The header of all pages together, for an output that has a plane for each. Unlike
    /// [`Section::Volume`], this is no claim that they belong together.
    pub fn stacked_header(&self) -> Result<Header> {
        let header = guarded(|| self.taken_for(Section::Volume).decoder(Section::Volume))?.header;
        Ok(Header { order: Order::RowMajor, has_slices: self.is_volume(), ..header })
    }

    fn limit(&self) -> Limit {
        Limit(self.options.memory_limit)
    }

    /// To ask for a volume, or for the intensities of a picture, says whether an axis is colours.
    fn taken_for(&self, part: Section) -> Self {
        let mut options = self.options;
        match self.file.axes().doubt {
            Some(Doubt::Colours | Doubt::LastAxis(_)) if part == Section::Volume => {
                options.is_stack = true;
            }
            Some(Doubt::Colours | Doubt::LastAxis([(LEAST_SIDE..), (LEAST_SIDE..), _])) => {
                options.is_colour |= options.as_intensity;
            }
            _ => {}
        }
        self.with_options(options)
    }

    fn check_doubt(&self) -> Result<()> {
        let Options { is_stack, is_colour, channel, .. } = self.options;
        let cause = match self.file.axes().doubt {
            _ if is_stack => return Ok(()),
            Some(Doubt::Part) => {
                let remedy =
                    if self.is_volume() { Remedy::PagesAsVolume } else { Remedy::EachPage };
                return Err(Error::unsettled(
                    "only a part of its OME image is in this file",
                    remedy,
                ));
            }
            _ if is_colour || channel.is_some() => return Ok(()),
            Some(Doubt::Colours) => {
                format!(
                    "tifffile saves {} planes in the same way as colours",
                    self.channels()?.count
                )
            }
            Some(Doubt::LastAxis(shape)) if may_be_colour(&shape) => {
                format!("an array of shape {shape:?} may be a volume or a picture in colour")
            }
            _ => return Ok(()),
        };
        Err(Error::unsettled(cause, Remedy::PagesOrChannel))
    }

    /// The file, with an array that may be in colour as a picture.
    fn file(&self) -> Arc<dyn GridFile> {
        let Options { is_stack, is_colour, channel, .. } = self.options;
        let file = Arc::clone(&self.file);
        match file.axes().doubt {
            Some(Doubt::LastAxis([rows, cols, colours]))
                if !is_stack
                    && (is_colour || channel.is_some() || rows.min(cols) >= LEAST_SIDE) =>
            {
                Arc::new(ColourArray { volume: file, colours, limit: self.limit() })
            }
            _ => file,
        }
    }

    fn paging(&self) -> (Paging, usize) {
        let Axes { planes, frames, stacking, .. } = self.file().axes();
        let Options { channel, frame, is_stack, is_colour, .. } = self.options;
        if planes != 1 || stacking == Stacking::Slices {
            return (Paging::Planes, planes);
        }
        if frames > 1 && frame.is_none() {
            return (Paging::Frames, frames);
        }
        // If the channels cannot be counted, reading the page will say why.
        if is_stack
            && channel.is_none()
            && !is_colour
            && let Ok(Channels { count: count @ 2.., is_colour: false, .. }) = self.channels()
        {
            return (Paging::Channels, count);
        }
        (Paging::Planes, 1)
    }

    fn decoder(&self, part: Section) -> Result<Decoder> {
        let (paging, pages) = self.paging();
        let first = self.first_address(paging)?;
        let (file, limit) = (self.file(), self.limit());
        let page = move |index| {
            file.plane(match paging {
                Paging::Planes => Address { plane: index, ..first },
                Paging::Frames => Address { frame: index, ..first },
                Paging::Channels => Address { channel: Some(index), ..first },
            })
        };
        let mut decoder = match part {
            Section::Page(index) if index < pages => page(index)?,
            Section::Page(index) => {
                return Err(Error::unfit(format!("there is no page {index}")));
            }
            _ => match self.file().volume(first).filter(|_| paging == Paging::Planes) {
                Some(volume) => volume?,
                None => volume::of_pages(pages, page, limit)?,
            },
        };
        decoder.header.has_slices = self.is_volume() || part == Section::Volume;
        decoder.header.geometry.has_depth &= paging != Paging::Frames;
        if (part, pages, &decoder.header.meaning) == (Section::Volume, 1, &Meaning::Colour) {
            if self.file.axes().doubt == Some(Doubt::Columns) {
                return Err(Error::unfit(
                    "it is no volume: tifffile saved its last axis as colours, which it does not \
                     do with photometric=\"minisblack\"",
                ));
            }
            decoder.header.warnings.push("it is one picture in colour, and so one plane".into());
        }
        if part == Section::Squeezed {
            decoder = squeezed(transpose::row_major(decoder, limit));
        }
        let mut decoder = self.sidecars.apply(decoder, first.channel)?;
        let header = &mut decoder.header;
        // A scale is of numbers, and not of the colours in which they are shown.
        if first.stored_values || header.applied_scaling().is_some() {
            header.set_palette_aside();
        }
        (header.stored_values, header.as_intensity) =
            (self.options.stored_values, self.options.as_intensity);
        header.has_curve &= !header.stored_values;
        match self.options.no_data {
            NoData::Declared => {}
            NoData::None => decoder.header.replace_no_data(None),
            NoData::Value(value) => decoder.header.replace_no_data(Some(value)),
        }
        Ok(decoder)
    }

    fn first_address(&self, paging: Paging) -> Result<Address> {
        let Options { channel, stored_values, as_ids, is_colour, header, index, .. } = self.options;
        let frame = match (self.options.frame, self.frames()) {
            (None, frames @ 2..) if paging != Paging::Frames => return Err(Error::Frames(frames)),
            (Some(frame), frames) if frame >= frames => {
                return Err(Error::missing("frame", frame, frames));
            }
            (frame, _) => frame.unwrap_or(0),
        };
        Ok(Address {
            plane: 0,
            channel,
            frame,
            stored_values: stored_values || as_ids,
            is_unscaled: stored_values,
            threads: self.options.threads,
            is_colour,
            header,
            index,
        })
    }
}

fn squeezed(mut decoder: Decoder) -> Decoder {
    let header = &mut decoder.header;
    if let Some(axis) = header.shape.iter().position(|&side| side == 1) {
        let shape = header.shape.clone();
        header.shape.remove(axis);
        if axis > 0 {
            let geometry = &mut header.geometry;
            if geometry.has_depth {
                let turn = Turn { axes: vec![axis, 0, 3 - axis], ..Turn::none(3) };
                geometry.affine = turn.transform(geometry.affine, &shape);
                geometry.contradiction = geometry.contradiction.map(|(_, how)| (0, how));
            } else {
                *geometry = Geometry::default();
            }
            header.kept_fields.clear();
            header.lineage = Lineage::Plain;
        }
    }
    decoder
}
