//! An open TIFF: from a plane, a channel and a frame to a page and a band.

use super::chain::{self, Place};
use super::directory::{Container, Directory};
use super::page::{self, PageRequest};
use super::stack::{BandRole, CHANNEL, FRAME, NO_PAGE, PLANE, Stack};
use super::{imagej, ome, tifffile};
use crate::raster::geometry::Basis;
use crate::raster::meaning::Shading;
use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::bands::Channels;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::{reorder, rows};
use crate::raster::read::grid_file::{Address, Axes, GridFile, Stacking};
use crate::raster::tags::{self, photometric};
use crate::raster::{Error, Number, Result, SampleType};

pub struct TiffFile {
    file: Container,
    places: Vec<Place>,
    stack: Stack,
    /// The number of bands in the first page.
    bands: usize,
}

impl TiffFile {
    pub fn open(source: &SharedFile, limit: Limit) -> Result<Self> {
        let (file, head) = Container::open(source, limit)?;
        let places = chain::places(&file, head)?;
        let first = file.directory(places[0].page)?;
        let bands = first.number(tags::SAMPLES_PER_PIXEL)?.unwrap_or(1).clamp(1, 0xFFFF) as usize;
        let stack = describe(&first, &places, bands)?;
        let tiff = Self { file, places, stack, bands };
        // Pages that only the description vouches for are there if the last one is.
        let pages = tiff.stack.arrangement.len() / tiff.arranged_bands();
        if pages > tiff.places.len() && !matches!(tiff.stack.stacking, Stacking::Images(_)) {
            tiff.page(pages - 1, Some(0), Address { stored_values: true, ..Address::default() })?;
        }
        Ok(tiff)
    }

    /// How many positions of the arrangement one page holds.
    fn arranged_bands(&self) -> usize {
        if self.stack.bands == BandRole::Arranged { self.bands } else { 1 }
    }

    fn page(&self, index: usize, band: Option<usize>, address: Address) -> Result<Decoder> {
        let (place, skipped) = match self.places.get(index) {
            Some(place) => (place, 0),
            None => (&self.places[0], index),
        };
        let (directory, stack) = (self.file.directory(place.page)?, &self.stack);
        let request = PageRequest {
            band,
            skipped,
            threads: address.threads,
            stored_values: address.stored_values || stack.shades_for_display,
            has_plain_bands: stack.bands != BandRole::Declared && band.is_some(),
        };
        let mut page = page::open(&directory, request)?;
        if stack.is_offset_signed && page.header.sample == SampleType::U16 {
            page = signed(page);
        }
        if let Some(mask) = place.mask {
            let mask = page::open(&self.file.directory(mask)?, PageRequest::default())?;
            page = page.masked(mask, self.file.limit)?;
        }
        let header = &mut page.header;
        header.shades_for_display = stack.shades_for_display;
        header.warnings.extend_from_slice(&stack.warnings);
        header.has_curve = stack.has_curve;
        header.scaling = header.scaling.take().or_else(|| stack.scaling.clone());
        let own = stack.page_geometries.get(&index).map(AsRef::as_ref);
        if let Some(geometry) = own.or(stack.geometry.as_ref())
            && header.geometry.basis != Basis::Map
        {
            header.geometry = geometry.clone();
        }
        orient(page, &directory)
    }
}

impl GridFile for TiffFile {
    fn axes(&self) -> Axes {
        let (stack, sizes) = (&self.stack, self.stack.arrangement.sizes);
        Axes {
            planes: sizes[PLANE],
            stacking: stack.stacking,
            frames: sizes[FRAME],
            doubt: stack.doubt,
        }
    }

    fn channels(&self) -> Result<Channels> {
        let (stack, paged) = (&self.stack, self.stack.arrangement.sizes[CHANNEL]);
        let own = match stack.bands {
            BandRole::Arranged => Channels::ONE,
            role => {
                let first = self.file.directory(self.places[0].page)?;
                let channels = page::bands(&first, false)?.channels();
                let count = if role == BandRole::Declared { channels.count } else { self.bands };
                Channels {
                    count,
                    is_colour: channels.is_colour && role != BandRole::Doubtful,
                    ..channels
                }
            }
        };
        if paged == 1 {
            return Ok(own);
        }
        let (count, names) = (paged.saturating_mul(own.count), stack.channel_names.clone());
        Ok(Channels { count, is_colour: false, names })
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        let arrangement = &self.stack.arrangement;
        let paged = arrangement.sizes[CHANNEL];
        // Where no axis but the bands has channels, each page checks the choice itself.
        let (channel, band) = if paged == 1 && self.stack.bands != BandRole::Arranged {
            if self.stack.bands == BandRole::Doubtful && !address.is_colour {
                self.channels()?.choose(address.channel)?;
            }
            (0, address.channel)
        } else {
            let channels = self.channels()?;
            let chosen = channels.choose(address.channel)?.unwrap_or(0);
            let per_page = (channels.count / paged).max(1);
            (chosen / per_page, Some(chosen % per_page))
        };
        let position = arrangement.page([address.plane, channel, address.frame]);
        if position == NO_PAGE {
            return Err(Error::unfit(format!("its image has no channel {channel}")));
        }
        match self.arranged_bands() {
            1 => self.page(position, band, address),
            bands => self.page(position / bands, Some(position % bands), address),
        }
    }
}

fn describe(first: &Directory, places: &[Place], bands: usize) -> Result<Stack> {
    if first.has(tags::ZEISS_LSM) {
        return Err(Error::unsupported("a Zeiss LSM file"));
    }
    let (text, pages) = (first.text(tags::DESCRIPTION)?, places.len());
    // Pages without a directory are never compressed, and follow the first. Any other lone page
    // that is described as a stack was saved from one.
    let is_raw = first.number(tags::COMPRESSION)?.is_none_or(|code| code == 1);
    let may_run_on = pages == 1 && is_raw && first.precedes_chunks()? && !first.ends_file()?;
    // The further pages of a slide are overviews, though they are not marked so.
    if text.starts_with("Aperio") {
        return Ok(Stack::flat(1));
    }
    if text.starts_with("ImageJ=") {
        return imagej::stack(&text, first, pages, may_run_on);
    }
    let shape = tifffile::Shape::parse(&text, first)?;
    if shape.is_none() && (text.contains("<OME") || text.contains(":OME")) {
        return ome::stack(&text, places, bands, first.file.limit);
    }
    let is_by_tifffile = shape.is_some() || first.text(tags::SOFTWARE)?.starts_with("tifffile");
    let mut stack = match shape {
        Some(shape) => shape.stack(first, pages, may_run_on)?,
        None => Stack::flat(pages),
    };
    // tifffile saves an array of `bool` with white as 0.
    stack.shades_for_display = is_by_tifffile
        && first.number(tags::BITS_PER_SAMPLE)?.is_none_or(|bits| bits == 1)
        && first.number(tags::PHOTOMETRIC)? == Some(photometric::WHITE_IS_ZERO);
    Ok(stack)
}

/// ImageJ stores signed samples of 16 bits as unsigned ones plus 32768.
fn signed(Decoder { mut header, rows }: Decoder) -> Decoder {
    (header.sample, header.max_value) = (SampleType::I16, None);
    header.has_inverting_table |= header.shading.is_inverting();
    header.shading = Shading::Plain;
    header.no_data = header.no_data.map(|stored| Number::Float(stored.to_f64() - 32768.0));
    let rows = rows::then(rows, |bytes| {
        for sample in bytes.as_chunks_mut().0 {
            *sample = (u16::from_ne_bytes(*sample) ^ 0x8000).to_ne_bytes();
        }
        Ok(())
    });
    Decoder { header, rows }
}

/// Viewers obey the orientation. Georeferencing describes the stored grid, so there it is ignored.
fn orient(mut decoder: Decoder, directory: &Directory) -> Result<Decoder> {
    let orientation = directory.number(tags::ORIENTATION)?.unwrap_or(1);
    if !(2..=8).contains(&orientation) || tags::GEOREFERENCING.iter().any(|&tag| directory.has(tag))
    {
        return Ok(decoder);
    }
    let header = &mut decoder.header;
    header.kept_fields.retain(|field| !tags::RESOLUTION.contains(&field.tag));
    header
        .warnings
        .push("turned upright as its orientation asks, which some programs do not do".into());
    Ok(reorder::upright(decoder, orientation as u8, directory.file.limit))
}
