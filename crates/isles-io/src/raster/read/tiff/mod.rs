//! TIFF and BigTIFF.
//!
//! The container and the layout are read here, and the compression is left to libraries. That is
//! what lets a strip of any size stream, which no TIFF library offers.

mod chunks;
mod codec;
mod directory;
mod fax;
mod page;
mod predictor;
mod stack;

use std::collections::HashSet;
use std::sync::Arc;

use super::{Decoder, SharedFile, rows};
use crate::raster::memory::Limit;
use crate::raster::{Error, Header, Result, Transparency, tags};
use directory::Container;

/// The flags of a directory that is not a page.
const REDUCED: u64 = 1;
const MASK: u64 = 4;

/// The pages of a file, which leaves out its thumbnails, overviews and masks.
pub struct Pages {
    file: Container,
    places: Vec<Place>,
    /// The number of pages, which for some stacks is more than the number of directories.
    len: usize,
}

/// Where the directories of a page and of its transparency mask are.
struct Place {
    page: u64,
    mask: Option<u64>,
}

impl Pages {
    pub fn list(source: &SharedFile, limit: Limit) -> Result<Self> {
        let (file, first) = Container::open(source, limit)?;
        let mut places = places(&file, first)?;
        let len = stack::count_pages(&file.directory(places[0].page)?, places.len())?;
        places.truncate(len);
        let pages = Self { file, places, len };
        // Pages that only the description vouches for are there if the last one is.
        if len > pages.places.len() {
            pages.page(len - 1)?;
        }
        Ok(pages)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn page(&self, index: usize) -> Result<Decoder> {
        let (place, skipped) = match self.places.get(index) {
            Some(place) => (place, 0),
            None => (&self.places[0], index),
        };
        let page = page::open(&self.file.directory(place.page)?, skipped)?;
        match place.mask {
            Some(mask) => {
                masked(page, page::open(&self.file.directory(mask)?, 0)?, self.file.limit)
            }
            None => Ok(page),
        }
    }

    /// The pages as planes. They are all checked first, so that a misfit is refused at once.
    pub fn volume(self: &Arc<Self>) -> Result<Decoder> {
        let first = self.page(0)?.header;
        let mut header = first.clone();
        for index in 1..self.places.len() {
            let page = self.page(index)?.header;
            if let Some(difference) = difference(&first, &page) {
                return Err(Error::unfit(format!(
                    "its pages are no volume: page {index} differs from page 0 in {difference}"
                )));
            }
            header.memory = header.memory.max(page.memory);
        }
        header.shape =
            Header::new(&[self.len, first.shape[0], first.shape[1]], first.sample)?.shape;
        let (pages, bytes) = (Arc::clone(self), first.cells() * first.cell_bytes());
        let rows = rows::chain(move |index| Ok((pages.page(index)?.rows, bytes)));
        Ok(Decoder { header, rows })
    }
}

/// Walks the chain of directories. There is always a page, if need be a reduced one.
fn places(file: &Container, first: u64) -> Result<Vec<Place>> {
    if first == 0 {
        return Err(Error::damaged("it has no page"));
    }
    let mut places: Vec<Place> = Vec::new();
    let (mut offset, mut seen) = (first, HashSet::new());
    while offset != 0 {
        if !seen.insert(offset) {
            return Err(Error::damaged("its pages form a loop"));
        }
        let directory = file.directory(offset)?;
        let flags = directory.number(tags::NEW_SUBFILE_TYPE)?.unwrap_or(0);
        let is_reduced = flags & REDUCED != 0 || directory.number(tags::SUBFILE_TYPE)? == Some(2);
        match places.last_mut() {
            _ if is_reduced => {}
            Some(place) if flags & MASK != 0 => place.mask = Some(offset),
            _ => places.push(Place { page: offset, mask: None }),
        }
        offset = directory.next;
    }
    if places.is_empty() {
        places.push(Place { page: first, mask: None });
    }
    Ok(places)
}

/// Gives a page an alpha channel that is 0 where its mask is, as GDAL marks missing data.
fn masked(mut page: Decoder, mut mask: Decoder, limit: Limit) -> Result<Decoder> {
    let (cell, header) = (page.header.cell_bytes(), &mut page.header);
    let fits = mask.header.shape == header.shape && mask.header.cell_bytes() == 1;
    if !fits || header.transparency != Transparency::None {
        return Err(Error::unsupported("a transparency mask of another size, or beside alpha"));
    }
    header.transparency = Transparency::Alpha;
    header.memory = header.memory.saturating_add(mask.header.memory);
    let with_alpha = header.cell_bytes();
    let (mut cells, mut flags) = (Vec::new(), Vec::new());
    let rows = Box::new(move |out: &mut [u8]| {
        limit.resize(&mut flags, out.len() / with_alpha)?;
        limit.resize(&mut cells, flags.len() * cell)?;
        (page.rows)(&mut cells)?;
        (mask.rows)(&mut flags)?;
        let sources = cells.chunks_exact(cell).zip(&flags);
        for (target, (samples, &flag)) in out.chunks_exact_mut(with_alpha).zip(sources) {
            target[..cell].copy_from_slice(samples);
            target[cell..].fill(flag);
        }
        Ok(())
    });
    Ok(Decoder { header: page.header, rows })
}

fn difference(first: &Header, other: &Header) -> Option<&'static str> {
    if first.shape != other.shape {
        Some("size")
    } else if (first.sample, first.max_value) != (other.sample, other.max_value) {
        Some("type")
    } else if (&first.meaning, &first.transparency) != (&other.meaning, &other.transparency) {
        Some("channels or palette")
    } else {
        None
    }
}
