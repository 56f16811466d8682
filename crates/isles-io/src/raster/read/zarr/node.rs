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

/// What OME-Zarr says about the full size of an image.
pub struct Image {
    /// The first entry of `multiscales`.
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

    pub fn image(&self) -> Option<Image> {
        // Version 0.5 moved all that is OME's under one key.
        let ome = self.attributes.get("ome").unwrap_or(&self.attributes);
        let pyramid = ome["multiscales"].get(0).filter(|_| !self.is_array)?.clone();
        let name = |channel: &Value| channel["label"].as_str().unwrap_or_default().to_owned();
        let channel_names = items(&ome["omero"]["channels"]).iter().map(name).collect();
        Some(Image { pyramid, channel_names })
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
    if found.len() > 1 {
        let names = Vec::from_iter(found.iter().map(|node| node.key.display().to_string()));
        let (count, names) = (names.len(), listed(&names));
        return Err(Error::unfit(format!(
            "it holds {count} arrays ({names}): name one, as in FILE.zarr/NAME"
        )));
    }
    let node = found.pop().ok_or_else(|| Error::unfit("it is a group that holds no array"))?;
    let Some(image) = node.image() else {
        return Ok((node, None));
    };
    // The levels are listed from the largest down.
    let path = image.pyramid["datasets"][0]["path"].as_str();
    let path = path.ok_or_else(|| Error::damaged("its image lists no array"))?;
    match Node::at(store, &node.key.join(path))? {
        Some(array) if array.is_array => Ok((array, Some(image))),
        _ => Err(Error::damaged(format!("the array {} of its image is missing", quoted(path)))),
    }
}

/// Adds the arrays and images at or below `node`. What an image holds is a part of it.
fn search(store: &Store, node: Node, found: &mut Vec<Node>) -> Result<()> {
    if node.is_array || node.image().is_some() {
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
