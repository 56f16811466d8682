//! What the fields of one page say about its samples.

use super::chunks::Chunks;
use super::directory::Directory;
use super::geotiff;
use crate::raster::meaning::Shading;
use crate::raster::read::decoding::bands::Bands;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::metadata::gdal::{self, BandItems};
use crate::raster::tags::photometric::{BLACK_IS_ZERO, MASK, PALETTE, RGB, WHITE_IS_ZERO, Y_CB_CR};
use crate::raster::{Error, Header, Meaning, Remedy, Result, SampleType, tags};

/// How a page is to be read.
#[derive(Clone, Copy, Default)]
pub struct PageRequest {
    pub band: Option<usize>,
    /// The page that is wanted lies this many pages after the directory's, and has none.
    pub skipped: usize,
    pub threads: usize,
    pub stored_values: bool,
    /// Whether no band is a colour or alpha, whatever the fields say.
    pub has_plain_bands: bool,
}

pub fn open(directory: &Directory, request: PageRequest) -> Result<Decoder> {
    let photometric = photometric(directory)?;
    let bands = bands(directory, request.has_plain_bands)?;
    // GIS programs read a map's numbers, and take its colours for display. A scan stays a picture.
    let is_map = tags::GEOREFERENCING.iter().any(|&tag| directory.has(tag));
    let is_scan =
        photometric == WHITE_IS_ZERO && directory.number(tags::BITS_PER_SAMPLE)?.unwrap_or(1) == 1;
    let stored_values = request.stored_values || is_map && !is_scan;
    let packing = packing(directory, photometric == WHITE_IS_ZERO && !stored_values)?;
    let mut header = packing.header(
        directory.length(tags::HEIGHT, "height")?,
        directory.length(tags::WIDTH, "width")?,
    )?;
    if directory.number(tags::DEPTH)?.is_some_and(|depth| depth > 1) {
        return Err(Error::unsupported("a TIFF with a depth inside each page"));
    }
    if packing.inverted && bands.alpha.is_some() {
        return Err(Error::unsupported("a TIFF with white as zero and alpha"));
    }
    match photometric {
        PALETTE if stored_values => header.shading = lookup_table(directory, packing),
        PALETTE => header.meaning = Meaning::Palette(palette(directory, packing)?),
        WHITE_IS_ZERO if stored_values => header.shading = Shading::WhiteIsZero,
        _ => {}
    }
    if request.stored_values && photometric != WHITE_IS_ZERO {
        let table = colour_map(directory, usize::MAX);
        header.has_inverting_table =
            table.is_ok_and(|table| Shading::Palette(table).is_inverting());
    }
    let picked = bands.choose(request.band, &mut header)?;
    describe(directory, picked[0], &mut header)?;
    // GDAL puts the high byte first whatever the file's byte order, and libtiff does not.
    if !packing.big_endian && matches!(packing.bits, 24 | 40 | 48 | 56) && !is_map {
        let bits = packing.bits;
        return Err(Error::unsupported(format!(
            "a little-endian TIFF of {bits} bits, on whose byte order programs disagree,"
        )));
    }

    let mut chunks = Chunks::new(directory, &header, packing, photometric, bands.total)?;
    chunks.locate(request.skipped)?;
    header.memory = chunks.share_out(request.threads, picked.len())?;
    header.is_lossy = chunks.is_lossy()?;
    header.invert_no_data();
    Decoder { header, rows: chunks.into_rows(picked) }.within_palette()
}

/// Adds what the page says about the values of `band`, and about their place.
fn describe(directory: &Directory, band: usize, header: &mut Header) -> Result<()> {
    header.no_data = gdal::no_data(&directory.text(tags::NO_DATA)?, header.sample)?;
    header.scaling = band_items(directory)?.scaling(band);
    header.is_fax = is_fax(directory)?;
    header.geometry = geotiff::geometry(directory)?;
    for tag in [&tags::RESOLUTION[..], &tags::GEOREFERENCING, &[tags::COLOUR_MAP]].concat() {
        header.kept_fields.extend(directory.field(tag)?);
    }
    Ok(())
}

fn band_items(directory: &Directory) -> Result<BandItems> {
    Ok(match directory.has(tags::GDAL_METADATA) {
        true => BandItems::parse(&directory.text(tags::GDAL_METADATA)?, directory.file.limit),
        false => BandItems::default(),
    })
}

pub fn bands(directory: &Directory, are_plain: bool) -> Result<Bands> {
    let total = directory.number(tags::SAMPLES_PER_PIXEL)?.unwrap_or(1);
    let colours = if matches!(photometric(directory)?, RGB | Y_CB_CR) { 3 } else { 1 };
    let total = match u16::try_from(total).map(usize::from) {
        Ok(total) if total >= colours => total,
        _ => return Err(Error::damaged(format!("{total} bands do not suit its colours"))),
    };
    let extra = directory.numbers(tags::EXTRA_SAMPLES)?;
    let alpha = match extra.iter().position(|kind| matches!(kind, 1 | 2)) {
        // OpenCV and others write RGBA without saying what the fourth band is.
        None if extra.is_empty() && (colours, total) == (3, 4) => Some(3),
        found => found.map(|index| colours + index).filter(|&alpha| alpha < total),
    };
    let items = band_items(directory)?;
    // Bands that differ in scale have no luminance.
    let is_colour = colours == 3 && (1..3).all(|band| items.scaling(band) == items.scaling(0));
    Ok(Bands {
        total,
        is_colour: is_colour && !are_plain,
        alpha: alpha.filter(|_| !are_plain),
        names: if total > 1 { items.names(total) } else { Vec::new() },
    })
}

fn is_fax(directory: &Directory) -> Result<bool> {
    Ok(matches!(directory.number(tags::COMPRESSION)?, Some(2..=4)))
}

fn photometric(directory: &Directory) -> Result<u64> {
    let model = match directory.number(tags::PHOTOMETRIC)? {
        Some(known @ (WHITE_IS_ZERO | BLACK_IS_ZERO | RGB | PALETTE | MASK | Y_CB_CR)) => {
            return Ok(known);
        }
        None if is_fax(directory)? => return Ok(WHITE_IS_ZERO),
        None if directory.number(tags::SAMPLES_PER_PIXEL)? == Some(3) => return Ok(RGB),
        None => return Ok(BLACK_IS_ZERO),
        Some(5) => "CMYK".into(),
        Some(8..=10) => "L*a*b*".into(),
        Some(32803 | 34892) => "a camera's raw colours".into(),
        Some(other) => format!("colour model {other}"),
    };
    Err(Error::unsupported(format!("a TIFF in {model}")))
}

fn packing(directory: &Directory, inverted: bool) -> Result<Packing> {
    let kind = match directory.number(tags::SAMPLE_FORMAT)?.unwrap_or(1) {
        1 | 4 => 'u',
        2 => 'i',
        3 => 'f',
        5 | 6 => return Err(Error::unsupported("a TIFF of complex numbers")),
        other => return Err(Error::unsupported(format!("TIFF sample format {other}"))),
    };
    if kind == 'f' && inverted {
        let cause = "floats with white as zero have no value for black";
        return Err(Error::unsettled(cause, Remedy::StoredValues));
    }
    let bits = directory.number(tags::BITS_PER_SAMPLE)?.unwrap_or(1);
    let big_endian = directory.file.big_endian;
    Ok(Packing { big_endian, inverted, ..Packing::new(kind, bits as usize)? })
}

fn palette(directory: &Directory, packing: Packing) -> Result<Vec<[u8; 4]>> {
    if !matches!(packing.sample, SampleType::U8 | SampleType::U16) {
        return Err(Error::unsupported(format!("a palette with indices of {}", packing.sample)));
    }
    colour_map(directory, 1 << packing.bits)
}

/// At `most` so many colours. The field holds all reds, then all greens, then all blues.
fn colour_map(directory: &Directory, most: usize) -> Result<Vec<[u8; 4]>> {
    let map = directory.numbers(tags::COLOUR_MAP)?;
    // Some writers leave 8-bit colours unscaled.
    let shift = if map.iter().all(|&level| level < 256) { 0 } else { 8 };
    let entries = map.len() / 3;
    let level = |channel: usize, index: usize| (map[channel * entries + index] >> shift) as u8;
    let colour = |index| [level(0, index), level(1, index), level(2, index), 255];
    Ok((0..entries.min(most)).map(colour).collect())
}

/// A table that lacks some values, as ImageJ's for 16 bits does, is stretched over a range of
/// them, and is no palette.
fn lookup_table(directory: &Directory, packing: Packing) -> Shading {
    match palette(directory, packing) {
        Ok(colours) if colours.len() == 1 << packing.bits => Shading::Palette(colours),
        _ => Shading::Plain,
    }
}
