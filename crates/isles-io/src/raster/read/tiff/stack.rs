//! What the description of the first page says about the pages after it.
//!
//! ImageJ, OME and tifffile store arrays of four or five dimensions as a flat run of pages, which
//! would pass for a volume. ImageJ and tifffile may also give a large stack only one directory.

use super::directory::Directory;
use crate::raster::{Error, Result, tags};

/// The number of pages in a file that has `directories` directories for them.
pub fn count_pages(first: &Directory, directories: usize) -> Result<usize> {
    let text = first.text(tags::DESCRIPTION)?;
    let bands = first.number(tags::SAMPLES_PER_PIXEL)?.unwrap_or(1) as usize;
    if first.has(tags::ZEISS_LSM) {
        return Err(Error::unsupported("a Zeiss LSM file"));
    }
    // The further pages of a slide are overviews, though they are not marked so.
    if text.starts_with("Aperio") {
        return Ok(1);
    }
    let promised = if text.starts_with("ImageJ=") {
        let size = |key| number_after(&text, &format!("\n{key}="));
        refuse_hyperstack("an ImageJ", size("channels"), size("slices"), size("frames"))?;
        size("images")
    } else if text.contains("<OME") || text.contains(":OME") {
        let size = |axis| number_after(&text, &format!("Size{axis}="));
        refuse_hyperstack("an OME", size('C') / bands.max(1), size('Z'), size('T'))?;
        1
    } else {
        array_pages(&text, bands)?
    };
    match directories {
        1 => Ok(promised.max(1)),
        _ if directories < promised && text.starts_with("ImageJ=") => Err(Error::Cut),
        _ => Ok(directories),
    }
}

fn refuse_hyperstack(maker: &str, channels: usize, slices: usize, frames: usize) -> Result<()> {
    if channels > 1 || (slices > 1 && frames > 1) {
        return Err(Error::unsupported(format!(
            "{maker} hyperstack (channels: {channels}, slices: {slices}, frames: {frames})"
        )));
    }
    Ok(())
}

/// The pages that tifffile's `{"shape": [5, 30, 40]}` promises beyond its directories.
fn array_pages(text: &str, bands: usize) -> Result<usize> {
    let list = text.strip_prefix(r#"{"shape": ["#).and_then(|rest| rest.split_once(']'));
    let Some((list, rest)) = list else {
        return Ok(1);
    };
    let sides: Vec<usize> = list.split(',').filter_map(|side| side.trim().parse().ok()).collect();
    let axes = sides.iter().filter(|&&side| side > 1).count()
        - usize::from(bands > 1 && sides.contains(&bands));
    if axes > 3 {
        return Err(Error::unsupported(format!("a hyperstack of shape {sides:?}")));
    }
    let is_truncated = rest.contains(r#""truncated": true"#);
    let stacked = sides.iter().rev().skip(2 + usize::from(bands > 1));
    Ok(stacked.copied().max().filter(|_| is_truncated).unwrap_or(1))
}

/// The number that follows `key`, quoted or not, or else 1.
fn number_after(text: &str, key: &str) -> usize {
    let rest = text.split_once(key).map_or("", |(_, rest)| rest);
    let mut words = (rest.trim_start_matches(['"', '\''])).split(|c: char| !c.is_ascii_digit());
    words.next().and_then(|digits| digits.parse().ok()).unwrap_or(1)
}
