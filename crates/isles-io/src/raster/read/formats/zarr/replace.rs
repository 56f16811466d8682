//! What would be lost with a Zarr that an output replaces.

use std::fs;
use std::path::Path;

use super::node::{Node, items};
use super::store::Store;
use crate::raster::error::listed;
use crate::raster::memory::Limit;
use crate::raster::paths::is_zarr;
use crate::raster::write::zarr_map;
use crate::raster::{Error, Options, Result};

/// Refuses a folder that holds more than one array, the levels of one image, or a map that isles wrote.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let store = Store::new(path, Limit(Options::default().memory_limit))?;
    let root = if is_zarr(path) { Node::at(&store, Path::new(""))? } else { None };
    let root =
        root.ok_or_else(|| Error::unfit("it exists and is no Zarr, so it is not replaced"))?;
    let image = root.images().next();
    let levels = image.as_ref().map_or(&[][..], |image| items(&image.pyramid["datasets"]));
    let mut others = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_metadata = name == "zarr.json" || name.starts_with('.') && entry.path().is_file();
        let is_key = name.trim_start_matches('c').chars().all(|c| c == '.' || c.is_ascii_digit());
        let is_chunk = root.is_array && is_key && !is_zarr(&entry.path());
        let is_of_map =
            root.attributes["source"] == zarr_map::SOURCE && zarr_map::ARRAYS.contains(&&*name);
        if !is_metadata
            && !is_chunk
            && !is_of_map
            && !levels.iter().any(|level| level["path"] == *name)
        {
            others.push(name);
        }
    }
    if others.is_empty() {
        return Ok(());
    }
    others.sort();
    let others = listed(&others);
    Err(Error::unfit(format!("replacing it would delete {others}: give the output another name")))
}
