//! Pages as the planes of one volume.

use super::decoder::Decoder;
use super::{rows, transpose};
use crate::raster::memory::Limit;
use crate::raster::{Error, Header, Result};

/// The `count` pages are all checked first, so that a misfit is refused at once.
pub fn of_pages(
    count: usize,
    page: impl Fn(usize) -> Result<Decoder> + Send + 'static,
    limit: Limit,
) -> Result<Decoder> {
    of_named(count, page, |index| format!("page {index}"), limit)
}

/// The same, of pages that a message calls by their `name`.
pub fn of_named(
    count: usize,
    page: impl Fn(usize) -> Result<Decoder> + Send + 'static,
    name: impl Fn(usize) -> String,
    limit: Limit,
) -> Result<Decoder> {
    let Decoder { header: first, rows } = transpose::row_major(page(0)?, limit);
    let mut header = first.clone();
    for index in 1..count {
        let other = page(index)?.header;
        if let Some(difference) = difference(&first, &other) {
            let [misfit, model] = [index, 0].map(name);
            return Err(Error::unfit(format!(
                "its pages are no volume: {misfit} differs from {model} in {difference}"
            )));
        }
        if let (Some(ours), Some(theirs)) = (first.calibration(), other.calibration())
            && !ours.agrees_with(&theirs)
        {
            header.geometry.contradiction = Some((0, "its pages have pixels of different sizes"));
        }
        header.memory = header.memory.max(other.memory);
        header.is_lossy |= other.is_lossy;
    }
    header.shape = Header::new(&[count, first.shape[0], first.shape[1]], first.sample)?.shape;
    let (mut opened, bytes) = (Some(rows), first.pixels() * first.pixel_bytes());
    let rows = rows::chain(move |index| match opened.take() {
        Some(rows) => Ok((rows, bytes)),
        None => Ok((page(index)?.rows, bytes)),
    });
    Ok(Decoder { header, rows })
}

fn difference(first: &Header, other: &Header) -> Option<&'static str> {
    if first.shape != other.shape {
        Some("size")
    } else if (first.sample, first.max_value) != (other.sample, other.max_value) {
        Some("type")
    } else if (&first.meaning, &first.transparency) != (&other.meaning, &other.transparency) {
        Some("channels or palette")
    } else if (first.applied_scaling(), first.has_curve)
        != (other.applied_scaling(), other.has_curve)
    {
        Some("scale or offset")
    } else if other.no_data.is_some_and(|value| {
        // NaN equals itself only in writing.
        first.no_data.is_none_or(|first| first.to_string() != value.to_string())
    }) {
        Some("no-data value")
    } else {
        None
    }
}
