//! What the fields of one page say about its samples.

use super::super::packing::Packing;
use super::super::{Decoder, reorder, rows};
use super::chunks::Chunks;
use super::directory::Directory;
use crate::raster::{Error, Header, Meaning, Number, Result, SampleType, Transparency, tags};
use crate::text::quoted;

pub const WHITE_IS_ZERO: u64 = 0;
const BLACK_IS_ZERO: u64 = 1;
const RGB: u64 = 2;
const PALETTE: u64 = 3;
const MASK: u64 = 4;
pub const Y_CB_CR: u64 = 6;

/// Opens the page of `directory`, or the one that lies `skipped` pages after it without one.
pub fn open(directory: &Directory, skipped: usize) -> Result<Decoder> {
    let limit = directory.file.limit;
    let bands = directory.number(tags::SAMPLES_PER_PIXEL)?.unwrap_or(1);
    let photometric = photometric(directory, bands)?;
    let packing = packing(directory, photometric)?;
    let mut header = packing.header(
        directory.length(tags::HEIGHT, "height")?,
        directory.length(tags::WIDTH, "width")?,
    )?;
    if directory.number(tags::DEPTH)?.is_some_and(|depth| depth > 1) {
        return Err(Error::unsupported("a TIFF with a depth inside each page"));
    }
    header.meaning = meaning(directory, photometric, packing)?;
    header.transparency = transparency(directory, bands, &header, photometric)?;
    header.no_data = no_data(directory, header.sample)?;
    for tag in [&tags::RESOLUTION[..], &tags::GEOREFERENCING, &[tags::COLOUR_MAP]].concat() {
        header.kept_fields.extend(directory.field(tag)?);
    }

    if !packing.big_endian && matches!(packing.bits, 24 | 40 | 48 | 56) {
        let doubt =
            "programs disagree on the byte order of samples of this width; read high byte first";
        header.warnings.push(doubt.into());
    }

    let chunks = Chunks::new(directory, &header, packing, photometric, skipped)?;
    header.memory = chunks.memory();
    let rows = rows::interleave(chunks.into_channels(), header.sample.size(), limit);
    if packing.inverted {
        header.no_data = header.no_data.map(|stored| invert(stored, &header));
    }
    orient(Decoder { header, rows }.within_palette()?, directory)
}

fn photometric(directory: &Directory, bands: u64) -> Result<u64> {
    let is_fax = matches!(directory.number(tags::COMPRESSION)?, Some(2..=4));
    Ok(match directory.number(tags::PHOTOMETRIC)? {
        Some(photometric) => photometric,
        None if is_fax => WHITE_IS_ZERO,
        None if bands == 3 => RGB,
        None => BLACK_IS_ZERO,
    })
}

fn packing(directory: &Directory, photometric: u64) -> Result<Packing> {
    let kind = match directory.number(tags::SAMPLE_FORMAT)?.unwrap_or(1) {
        1 | 4 => 'u',
        2 => 'i',
        3 => 'f',
        5 | 6 => return Err(Error::unsupported("a TIFF of complex numbers")),
        other => return Err(Error::unsupported(format!("TIFF sample format {other}"))),
    };
    if kind == 'f' && photometric == WHITE_IS_ZERO {
        return Err(Error::unsupported("a TIFF of floats with white as zero"));
    }
    let bits = directory.number(tags::BITS_PER_SAMPLE)?.unwrap_or(1);
    Ok(Packing {
        big_endian: directory.file.big_endian,
        inverted: photometric == WHITE_IS_ZERO,
        ..Packing::new(kind, bits as usize)?
    })
}

fn meaning(directory: &Directory, photometric: u64, packing: Packing) -> Result<Meaning> {
    let model = match photometric {
        WHITE_IS_ZERO | BLACK_IS_ZERO | MASK => return Ok(Meaning::Grey),
        RGB | Y_CB_CR => return Ok(Meaning::Colour),
        PALETTE => return palette(directory, packing),
        5 => "CMYK".into(),
        8..=10 => "L*a*b*".into(),
        32803 | 34892 => "a camera's raw colours".into(),
        other => format!("colour model {other}"),
    };
    Err(Error::unsupported(format!("a TIFF in {model}")))
}

/// The colour map holds all reds, then all greens, then all blues.
fn palette(directory: &Directory, packing: Packing) -> Result<Meaning> {
    if !matches!(packing.sample, SampleType::U8 | SampleType::U16) {
        return Err(Error::unsupported(format!("a palette with indices of {}", packing.sample)));
    }
    let map = directory.numbers(tags::COLOUR_MAP)?;
    // Some writers leave 8-bit colours unscaled.
    let shift = if map.iter().all(|&level| level < 256) { 0 } else { 8 };
    let entries = map.len() / 3;
    let levels = (0..entries.min(1 << packing.bits))
        .flat_map(|index| [0, 1, 2].map(|channel| (map[channel * entries + index] >> shift) as u8));
    Ok(Meaning::palette(&levels.collect::<Vec<_>>(), |_| 255))
}

fn transparency(
    directory: &Directory,
    bands: u64,
    header: &Header,
    photometric: u64,
) -> Result<Transparency> {
    let extra = directory.numbers(tags::EXTRA_SAMPLES)?;
    // OpenCV and others write RGBA without saying what the fourth band is.
    let is_alpha = matches!(extra[..], [1 | 2]) || (extra.is_empty() && photometric == RGB);
    match bands.checked_sub(header.colours() as u64) {
        Some(0) => Ok(Transparency::None),
        Some(1) if is_alpha && matches!(photometric, BLACK_IS_ZERO | RGB) => {
            Ok(Transparency::Alpha)
        }
        Some(_) => {
            Err(Error::unsupported(format!("a picture with further bands ({bands} in all)")))
        }
        None => Err(Error::damaged(format!("{bands} bands are too few for its colours"))),
    }
}

fn no_data(directory: &Directory, sample: SampleType) -> Result<Option<Number>> {
    let text = directory.text(tags::NO_DATA)?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    let fault = |_| Error::damaged(format!("its no-data value {} is no number", quoted(&text)));
    let number: Number = text.trim().replace(',', ".").parse().map_err(fault)?;
    let (float, extreme) = (number.to_f64(), f64::from(f32::MAX));
    Ok(Some(match sample {
        // Rounding its digits can take the extreme `f32` out of range.
        SampleType::F32 if float.is_finite() && float.abs() > extreme => {
            Number::Float(extreme.copysign(float))
        }
        SampleType::F32 | SampleType::F64 => number,
        _ => number.to_integer().map_or(number, Number::Integer),
    }))
}

/// What a stored value becomes when all its bits are flipped.
fn invert(stored: Number, header: &Header) -> Number {
    match stored {
        Number::Integer(value) => {
            Number::Integer(header.max_value.map_or(-1, i128::from).saturating_sub(value))
        }
        Number::Float(_) => stored,
    }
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
    header.warnings.push(format!(
        "turned upright as its orientation ({orientation}) asks, which some programs do not do"
    ));
    Ok(reorder::upright(decoder, orientation, directory.file.limit))
}
