//! The pages of a file, which leaves out its thumbnails, overviews and masks.

use std::collections::HashSet;

use super::directory::{Container, Directory};
use crate::raster::{Error, Result, tags};

/// A pyramid has fewer levels than this, so no more sub-directories of one page are searched.
const MOST_LEVELS: usize = 64;

/// Where the directories of a page and of its transparency mask are.
pub struct Place {
    /// Its position among all directories of the chain, which is how OME names it.
    pub number: usize,
    pub page: u64,
    pub mask: Option<u64>,
}

/// Walks the chain of directories. There is always a page, if need be a reduced one.
pub fn places(file: &Container, first: u64) -> Result<Vec<Place>> {
    if first == 0 {
        return Err(Error::damaged("it has no page"));
    }
    let mut places: Vec<Place> = Vec::new();
    let (mut offset, mut seen) = (first, HashSet::new());
    while offset != 0 {
        let number = seen.len();
        if !seen.insert(offset) {
            return Err(Error::damaged("its pages form a loop"));
        }
        let directory = file.directory(offset)?;
        let flags = flags(&directory)?;
        match (full_size_below(&directory)?, places.last_mut()) {
            (Some(page), _) => places.push(Place { number, page, mask: None }),
            _ if flags & tags::IS_REDUCED != 0 => {}
            (_, Some(place)) if flags & tags::IS_MASK != 0 => place.mask = Some(offset),
            _ => places.push(Place { number, page: offset, mask: None }),
        }
        offset = directory.next;
    }
    if places.is_empty() {
        places.push(Place { number: 0, page: first, mask: None });
    }
    Ok(places)
}

fn flags(directory: &Directory) -> Result<u64> {
    let is_reduced = directory.number(tags::SUBFILE_TYPE)? == Some(2);
    Ok(directory.number(tags::NEW_SUBFILE_TYPE)?.unwrap_or(0) | u64::from(is_reduced))
}

/// The picture that `parent` is only a thumbnail of: the largest of its sub-directories, if that
/// is larger than itself and not reduced.
fn full_size_below(parent: &Directory) -> Result<Option<u64>> {
    if !parent.has(tags::SUB_DIRECTORIES) {
        return Ok(None);
    }
    let pixels = |directory: &Directory| -> Result<u64> {
        let side = |tag| directory.number(tag).map(Option::unwrap_or_default);
        Ok(side(tags::WIDTH)?.saturating_mul(side(tags::HEIGHT)?))
    };
    let (mut largest, mut found) = (pixels(parent)?, None);
    for offset in parent.numbers(tags::SUB_DIRECTORIES)?.into_iter().take(MOST_LEVELS) {
        // Programs that copy a page leave its offsets pointing at nothing.
        let size = parent.file.directory(offset).and_then(|below| {
            let is_page = flags(&below)? & (tags::IS_REDUCED | tags::IS_MASK) == 0;
            Ok(u64::from(is_page) * pixels(&below)?)
        });
        match size {
            Ok(size) if size > largest => (largest, found) = (size, Some(offset)),
            Err(error) if flags(parent)? & tags::IS_REDUCED != 0 => return Err(error),
            _ => {}
        }
    }
    Ok(found)
}
