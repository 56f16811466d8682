//! Tiled's worlds, which list their maps, or find them by a pattern of file names.

use std::collections::HashSet;
use std::path::Path;

use isles_io::text::{Diagnostic, quoted};
use regex_lite::Regex;

use super::{is_map, map_draft};
use crate::editors::document::{Element, bounded, expected, with_file, within};
use crate::editors::draft::{Budget, Draft, World};
use crate::editors::tiled::library::TilesetFiles;

pub fn is_world(root: Element<'_>) -> bool {
    ["maps", "patterns"].iter().any(|key| root.member(key).is_array())
}

pub fn read_world(
    root: Element<'_>,
    folder: &Path,
    budget: &mut Budget,
) -> Result<World, Diagnostic> {
    let mut maps = Vec::new();
    for map in root.each("maps") {
        let name = map.text("fileName").ok_or_else(|| expected("fileName", "a file's name"))?;
        maps.push((name.to_owned(), map.pair(["y", "x"])?));
    }
    for pattern in root.each("patterns") {
        let known: HashSet<_> = maps.iter().map(|(name, _)| name.clone()).collect();
        maps.extend(
            matches(pattern, folder)?.into_iter().filter(|(name, _)| !known.contains(name)),
        );
    }
    let (mut levels, mut files) = (Vec::new(), TilesetFiles::new());
    for (name, place) in maps {
        let path = folder.join(&name);
        let draft = with_file(&path, |map| {
            if !is_map(map.root()) {
                return Err(Diagnostic::new("it is no Tiled map"));
            }
            // Messages point into the world's file, where the objects have no line.
            map_draft(map.root(), Vec::new(), path.parent().unwrap_or(folder), &mut files, budget)
        });
        let draft = draft.map_err(|fault| within("map", &name, &fault))?;
        levels.push(Draft { name: Some(name), corner: draft.corner.and(Some(place)), ..draft });
    }
    Ok(World { name: None, levels })
}

/// The files whose names a pattern matches. Its two groups are a map's column and row.
fn matches(pattern: Element<'_>, folder: &Path) -> Result<Vec<(String, [f64; 2])>, Diagnostic> {
    let text = pattern.text("regexp").unwrap_or_default();
    let regex = Regex::new(text).ok().filter(|regex| regex.captures_len() == 3);
    let regex = regex.ok_or_else(|| expected("regexp", "a pattern with two groups"))?;
    let offset = pattern.pair(["offsetY", "offsetX"])?;
    let factors = [pattern.number("multiplierY")?, pattern.number("multiplierX")?];
    let mut found = Vec::new();
    for entry in folder.join(".").read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let Some(groups) = regex.captures(&name) else { continue };
        let along = |axis: usize| {
            let index = groups.get(2 - axis).and_then(|group| group.as_str().parse::<i32>().ok());
            let index = index
                .ok_or_else(|| within("map", &name, &expected("regexp", "a pattern of numbers")))?;
            bounded("regexp", f64::from(index) * factors[axis].unwrap_or(1.0) + offset[axis])
        };
        found.push((name.clone(), [along(0)?, along(1)?]));
    }
    if found.is_empty() {
        return Err(Diagnostic::new(format!("no file beside the world matches {}", quoted(text))));
    }
    found.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(found)
}
