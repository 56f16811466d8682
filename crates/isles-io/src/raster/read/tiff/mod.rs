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

use super::{Decoder, Source, rows};
use crate::raster::memory::Limit;
use crate::raster::{Error, Header, Result, tags};
use directory::{Container, Directory};

/// The pages of a file, which leaves out its thumbnails, overviews and masks.
pub struct Pages {
    file: Container,
    directories: Vec<u64>,
    /// The number of pages, which for some stacks is more than the number of directories.
    len: usize,
    has_mask: bool,
}

impl Pages {
    pub fn list(source: &Source, limit: Limit) -> Result<Self> {
        let (file, first) = Container::open(source, limit)?;
        if first == 0 {
            return Err(Error::damaged("it has no page"));
        }
        let (mut directories, mut has_mask) = (Vec::new(), false);
        let (mut offset, mut seen) = (first, HashSet::new());
        while offset != 0 {
            if !seen.insert(offset) {
                return Err(Error::damaged("its pages form a loop"));
            }
            let directory = file.directory(offset)?;
            match role(&directory)? {
                Role::Page => directories.push(offset),
                Role::Mask => has_mask = true,
                Role::Reduced => {}
            }
            offset = directory.next;
        }
        if directories.is_empty() {
            directories.push(first);
        }
        let len = stack::count_pages(&file.directory(directories[0])?, directories.len())?;
        directories.truncate(len);
        Ok(Self {
            file,
            directories,
            len,
            has_mask,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn page(&self, index: usize) -> Result<Decoder> {
        let mut decoder = match self.directories.get(index) {
            Some(&offset) => page::open(&self.file.directory(offset)?, 0),
            None => page::open(&self.file.directory(self.directories[0])?, index),
        }?;
        if self.has_mask {
            let doubt = "its transparency mask is ignored, so masked cells count like any other";
            decoder.header.warnings.push(doubt.into());
        }
        Ok(decoder)
    }

    /// The pages as planes. They are all checked first, so that a misfit is refused at once.
    pub fn volume(self: &Arc<Self>) -> Result<Decoder> {
        let first = self.page(0)?.header;
        let mut header = first.clone();
        for index in 1..self.directories.len() {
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

enum Role {
    Page,
    Reduced,
    Mask,
}

fn role(directory: &Directory) -> Result<Role> {
    let flags = directory.number(tags::NEW_SUBFILE_TYPE)?.unwrap_or(0);
    Ok(if flags & 4 != 0 {
        Role::Mask
    } else if flags & 1 != 0 || directory.number(tags::SUBFILE_TYPE)? == Some(2) {
        Role::Reduced
    } else {
        Role::Page
    })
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
