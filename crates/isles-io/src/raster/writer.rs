//! Writing one grid in any format, and saying what the format could not keep.

use std::borrow::Cow;
use std::io::{Seek, Write};

use super::error::{Error, Remedy, Result};
use super::format::{Format, OutputFormat};
use super::geometry::{Basis, Geometry};
use super::header::Header;
use super::samples::{Sample, SampleType};
use super::tags;
use super::write::content::Content;
use super::write::gzip::Gzip;
use super::write::target::{Encoder, Sink};
use super::write::unmarked::Unmarked;
use super::write::zarr;
use crate::output::OutputFolder;

/// The number of pixels that are converted and encoded in one step, unless a row is longer.
const STEP_PIXELS: usize = 1 << 16;

/// Writes one grid, in the order in which its input's pixels arrive.
pub struct Writer<'a> {
    encoder: Box<dyn Encoder + 'a>,
    gzip: Option<Gzip<'a>>,
    pub(super) header: Header,
    content: Content,
    pixel_type: SampleType,
    pixels_left: usize,
    samples: Vec<u8>,
    /// Set if the output cannot mark the pixels without data as the input does.
    unmarked: Option<Unmarked>,
    losses: Vec<String>,
}

impl<'a> Writer<'a> {
    /// Starts a grid of the shape and order of `input`, or says why `format` cannot hold it.
    ///
    /// A file or a folder gets its writer from [`OutputFormat::create`]. Only that writes a detached
    /// header, for which `out` is the data file, and a Zarr, whose files `out` gets end to end.
    pub fn new(
        out: impl Write + Seek + Send + 'a,
        format: OutputFormat,
        input: &Header,
        content: Content,
    ) -> Result<Self> {
        let (mut out, mut gzip): (Box<dyn Sink + 'a>, _) = (Box::new(out), None);
        let writer = Self::start(format, input, content, |header| {
            if format.is_gzipped {
                out = Box::new(gzip.insert(Gzip::new(out)).clone());
            }
            (format.writing.start)(out, header, format.extension)
        })?;
        Ok(Self { gzip, ..writer })
    }

    /// Starts a Zarr, whose files go to `folder`.
    pub(super) fn zarr(
        folder: &'a OutputFolder,
        format: OutputFormat,
        input: &Header,
        content: Content,
    ) -> Result<Self> {
        let add = |name: &str, bytes: &[u8]| folder.add(name, bytes);
        Self::start(format, input, content, |header| zarr::start(add, header))
    }

    fn start(
        format: OutputFormat,
        input: &Header,
        content: Content,
        encoder: impl FnOnce(&Header) -> Result<Box<dyn Encoder + 'a>>,
    ) -> Result<Self> {
        let wanted = Header { frames: input.frames, ..content.header(input, format.writing)? };
        let mut header = wanted.clone();
        (format.writing.keep)(&mut header);
        format.writing.check(&header)?;
        if wanted.has_curve && !wanted.stored_values {
            let cause = "no format keeps the curve that calibrates the input's values";
            return Err(Error::unsettled(cause, Remedy::StoredValues));
        }
        if wanted.applied_scaling().is_some() && header.scaling.is_none() {
            let cause = "its format cannot keep the input's scale and offset, as tif can";
            return Err(Error::unsettled(cause, Remedy::StoredValues));
        }
        check_map(&wanted.geometry, &header.geometry, format.format())?;
        Ok(Self {
            encoder: encoder(&header)?,
            gzip: None,
            pixel_type: content.pixel_type(input)?,
            pixels_left: header.pixels().saturating_mul(header.frames),
            content,
            samples: Vec::new(),
            unmarked: Unmarked::new(&wanted, &header, content),
            losses: losses(&wanted, &header, format.format()),
            header,
        })
    }

    /// Writes the next whole rows or planes, of the type that the [`Content`] names.
    ///
    /// `absent` are the input's pixels without data, which stay so where the format has the means.
    pub fn write<T: Sample>(&mut self, pixels: &[T], absent: Option<&[bool]>) -> Result<()> {
        let row = self.header.row_pixels().max(1);
        let fits = pixels.len() <= self.pixels_left && pixels.len().is_multiple_of(row);
        if T::TYPE != self.pixel_type
            || !fits
            || absent.is_some_and(|absent| absent.len() != pixels.len())
        {
            return Err(Error::unfit(format!(
                "expected whole rows of {row} pixels of {}",
                self.pixel_type
            )));
        }
        self.pixels_left -= pixels.len();
        let step = (STEP_PIXELS / row).max(1) * row;
        for (index, pixels) in pixels.chunks(step).enumerate() {
            let absent = absent.map(|absent| &absent[index * step..][..pixels.len()]);
            let mut pixels = Cow::Borrowed(pixels);
            if let Some(unmarked) = &mut self.unmarked {
                unmarked.fill(&mut pixels, absent)?;
            }
            let rows = self.content.samples(&self.header, &pixels, absent, &mut self.samples)?;
            self.encoder.write(rows, absent)?;
        }
        Ok(())
    }

    /// Ends the file, once all pixels are written, and returns a warning for each thing that the
    /// format could not keep.
    pub fn finish(mut self) -> Result<Vec<String>> {
        if self.pixels_left > 0 {
            return Err(Error::unfit(format!("{} pixels were never written", self.pixels_left)));
        }
        self.encoder.finish()?;
        self.gzip.map_or(Ok(()), Gzip::finish)?;
        self.losses.extend(self.unmarked.and_then(Unmarked::warning));
        Ok(self.losses)
    }
}

/// A format with geometry puts a map in its place and its coordinate system, or does not take it.
fn check_map(wanted: &Geometry, kept: &Geometry, format: Format) -> Result<()> {
    if format == Format::Asc && wanted.is_georeferenced() && !kept.is_georeferenced() {
        return Err(Error::unfit(
            "this format holds only maps with north up: use the extension tif",
        ));
    }
    let is_lost = wanted.crs != kept.crs || kept.transform().is_none();
    if format.is_scan() && wanted.is_georeferenced() && is_lost {
        return Err(Error::unfit(
            "this format cannot keep the place and the coordinate system of this map, as TIFF \
             can: use the extension tif",
        ));
    }
    if kept.is_georeferenced() && wanted.crs != kept.crs {
        let other = if format == Format::Asc { "tif" } else { "npy, which has no geometry" };
        return Err(Error::unfit(format!(
            "the input's coordinate system cannot be named in this format: use the extension {other}"
        )));
    }
    Ok(())
}

/// What `wanted` says and `kept` does not. A resolution on paper is not worth a warning.
fn losses(wanted: &Header, kept: &Header, format: Format) -> Vec<String> {
    let is_placed = |header: &Header| {
        let mut fields = header.kept_fields.iter();
        header.geometry.basis == Basis::Map || fields.any(|f| tags::GEOREFERENCING.contains(&f.tag))
    };
    let is_changed = wanted.geometry.basis == Basis::Specimen && wanted.geometry != kept.geometry;
    let mut straight = wanted.geometry.clone();
    straight.straighten();
    let is_straightened = is_changed
        && straight == kept.geometry
        && straight.has_depth == wanted.geometry.has_depth
        && straight.basis != Basis::None;
    let lost: [Option<String>; 3] = [
        (wanted.scaling.is_some() && kept.scaling.is_none())
            .then(|| "keep the scale, offset and unit of the values".into()),
        (is_placed(wanted) && !is_placed(kept)).then(|| "keep the georeferencing".into()),
        (is_changed && !is_straightened).then(|| "keep the spacing".into()),
    ];
    let turned = "the output's format keeps the spacing, but cannot keep the affine, as nii can";
    // A scan of one bit is a picture to everyone, and not an array of numbers.
    let is_turned_over = wanted.is_inverted
        && wanted.max_value != Some(1)
        && !(format == Format::Tiff && kept.is_inverted);
    let inverted = "the input stores white as 0 and the output black, so both look the same";
    let better = if format == Format::Tiff { "nii" } else { "tif" };
    lost.into_iter()
        .flatten()
        .map(|what| format!("the output's format cannot {what}, as {better} can"))
        .chain(is_straightened.then(|| turned.into()))
        .chain(is_turned_over.then(|| inverted.into()))
        .collect()
}
