//! The groups and arrays of a Zarr, and the choice of the one array to read.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::store::Store;
use crate::raster::error::listed;
use crate::raster::{Error, Result};
use crate::text::quoted;

/// Groups within groups are searched to this depth.
const MOST_DEPTH: usize = 32;

/// An array or a group.
pub struct Node {
    pub key: PathBuf,
    pub description: Value,
    pub attributes: Value,
    pub is_array: bool,
}

/// What OME-Zarr says about an image.
pub struct Image {
    /// An entry of `multiscales`, whose first level is the one that is read.
    pub pyramid: Value,
    pub channel_names: Vec<String>,
}

impl Node {
    pub fn at(store: &Store, key: &Path) -> Result<Option<Self>> {
        let json = |name| store.json(&key.join(name));
        let (description, attributes, is_array) = match json("zarr.json")? {
            Some(mut description) => {
                let attributes = description.get_mut("attributes").map(Value::take);
                let is_array = description["node_type"] == "array";
                (Some(description), attributes, is_array)
            }
            None => match json(".zarray")? {
                Some(description) => (Some(description), json(".zattrs")?, true),
                None => (json(".zgroup")?, json(".zattrs")?, false),
            },
        };
        let attributes = attributes.unwrap_or_default();
        Ok(description.map(|description| Self {
            key: key.into(),
            description,
            attributes,
            is_array,
        }))
    }

    pub fn images(&self) -> impl Iterator<Item = Image> {
        // Version 0.5 moved all that is OME's under one key.
        let ome = self.attributes.get("ome").unwrap_or(&self.attributes);
        let name = |channel: &Value| channel["label"].as_str().unwrap_or_default().to_owned();
        items(&ome["multiscales"]).iter().filter(|_| !self.is_array).map(move |pyramid| Image {
            pyramid: pyramid.clone(),
            channel_names: items(&ome["omero"]["channels"]).iter().map(name).collect(),
        })
    }
}

/// The items of a list, and none of anything else.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The only array, or the full size of the only image.
pub fn find(store: &Store) -> Result<(Node, Option<Image>)> {
    let root = Node::at(store, Path::new(""))?;
    let root = root.ok_or_else(|| Error::damaged("it has no zarr.json, .zarray or .zgroup"))?;
    let mut found = Vec::new();
    search(store, root, &mut found)?;
    // xarray and GDAL store the coordinates of a grid as arrays beside it.
    let is_grid = |node: &Node| !node.is_array || items(&node.description["shape"]).len() > 1;
    if found.iter().any(is_grid) {
        found.retain(is_grid);
    }
    if found.len() > 1 {
        let names = Vec::from_iter(found.iter().map(|node| node.key.display().to_string()));
        let (count, names) = (names.len(), listed(&names));
        return Err(Error::unfit(format!(
            "it holds {count} arrays ({names}): name one, as in FILE.zarr/NAME"
        )));
    }
    let node = found.pop().ok_or_else(|| Error::unfit("it is a group that holds no array"))?;
    let Some(image) = node.images().next() else {
        let image = image_of_level(store, &node.key)?;
        return Ok((node, image));
    };
    // The levels are listed from the largest down.
    let path = image.pyramid["datasets"][0]["path"].as_str();
    let path = path.ok_or_else(|| Error::damaged("its image lists no array"))?;
    match Node::at(store, &node.key.join(path))? {
        Some(array) if array.is_array => Ok((array, Some(image))),
        _ => Err(Error::damaged(format!("the array {} of its image is missing", quoted(path)))),
    }
}

/// The image that lists the array at `key` as a level, with no other level.
fn image_of_level(store: &Store, key: &Path) -> Result<Option<Image>> {
    for (parent, key) in store.parents(key) {
        let group = Node::at(&parent, Path::new(""))?;
        for mut image in group.iter().flat_map(Node::images) {
            let is_it = |level: &&Value| {
                level["path"]
                    .as_str()
                    .is_some_and(|path| key == Path::new(path.trim_start_matches("./")))
            };
            if let Some(level) = items(&image.pyramid["datasets"]).iter().find(is_it) {
                image.pyramid["datasets"] = Value::Array(vec![level.clone()]);
                return Ok(Some(image));
            }
        }
    }
    Ok(None)
}

/// Adds the arrays and images at or below `node`. What an image holds is a part of it.
fn search(store: &Store, node: Node, found: &mut Vec<Node>) -> Result<()> {
    if node.is_array || node.images().next().is_some() {
        found.push(node);
        return Ok(());
    }
    if node.key.components().count() > MOST_DEPTH {
        return Err(Error::unsupported(format!("a Zarr of groups over {MOST_DEPTH} deep")));
    }
    for key in store.members(&node.key)? {
        Node::at(store, &key)?.map_or(Ok(()), |member| search(store, member, found))?;
    }
    Ok(())
}
