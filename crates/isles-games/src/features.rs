//! What a level's start, goals, doors and keys are named by: characters, or an editor's objects.

use std::cmp::Reverse;

use isles_io::text::{Diagnostic, quoted};

use super::atlas::{Plot, Site};
use super::case::Case;
use super::cell::WALL;
use super::scene::{MOST_CELLS, Object, Scene};
use super::selector::Selector;

/// Something in a level.
#[derive(Clone, Debug)]
pub struct Feature {
    /// The character, or the name by which the object was found.
    pub name: String,
    /// The cell, or the middle of the object.
    pub cell: [usize; 2],
    /// The 1-based line and column in the file.
    pub position: (usize, usize),
    /// The cells of an object. A character has none besides its `cell`.
    covered: Vec<[usize; 2]>,
}

impl Feature {
    fn of_cell(name: char, cell: [usize; 2], position: (usize, usize)) -> Self {
        Self { name: name.into(), cell, position, covered: Vec::new() }
    }

    /// The cells that it covers.
    pub fn cells(&self) -> &[[usize; 2]] {
        if self.covered.is_empty() { std::slice::from_ref(&self.cell) } else { &self.covered }
    }
}

impl Case<'_> {
    /// Everything that has one of these names, in the order of the file. In a text, each name is
    /// one character.
    pub fn features(&self, names: &[&str]) -> Result<Vec<Feature>, Diagnostic> {
        let mut found = Vec::new();
        if let Some(scene) = self.scene {
            let selectors: Vec<_> = names.iter().map(|name| Selector::new(name)).collect();
            let mut room = MOST_CELLS;
            for object in &scene.objects {
                if let Some(nth) = selectors.iter().position(|one| one.matches(&object.traits)) {
                    found.push(scene.feature(object, names[nth], &mut room)?);
                }
            }
            return Ok(found);
        }
        let character = |name: &&str| {
            let message = || format!("a cell of a text is one character, not {}", quoted(name));
            name.parse().map_err(|_| Diagnostic::new(message()))
        };
        let wanted: Vec<char> = names.iter().map(character).collect::<Result<_, _>>()?;
        if !wanted.is_empty() {
            for spot in self.writing().spots().filter(|spot| wanted.contains(&spot.character)) {
                found.try_reserve(1).map_err(std::io::Error::from)?;
                found.push(Feature::of_cell(spot.character, spot.cell, spot.position()));
            }
        }
        Ok(found)
    }

    /// A cell of the grid, by the character that stands for it.
    pub(super) fn feature_at(&self, cell: [usize; 2]) -> Feature {
        match self.writing().spot(cell) {
            Some(spot) => Feature::of_cell(spot.character, cell, spot.position()),
            None => Feature::of_cell(self.get(cell).unwrap_or(WALL).into(), cell, (1, 1)),
        }
    }

    /// Where a walker stands in an object: in its middle, or else in its lowest row of floor. A
    /// tall sprite stands on its last row, and its head may lie beyond a wall.
    pub(super) fn foothold(&self, feature: &Feature) -> [usize; 2] {
        let is_floor = |&cell: &[usize; 2]| self.get(cell) != Some(WALL);
        let floor = feature.cells().iter().copied().filter(is_floor);
        let lowest = || floor.min_by_key(|&cell| Reverse(self.place_of(cell)[0]));
        Some(feature.cell).filter(is_floor).or_else(lowest).unwrap_or(feature.cell)
    }

    /// The fault of a level that has nothing called `name`, which it needs as its `role`.
    pub fn lacks(&self, role: &str, name: &str) -> Diagnostic {
        let shown = quoted(name);
        Diagnostic::new(match self.scene {
            None => format!("the {role} character {shown} appears nowhere"),
            Some(scene) => {
                let others = Selector::new(name).alternatives(scene.traits());
                format!("the {role} object {shown} appears nowhere; {others}")
            }
        })
    }

    /// The cells of all that is called `door` and of all that is called `key`, if there is a door.
    pub fn door(&self, door: &str, key: &str) -> Result<Option<[Vec<[usize; 2]>; 2]>, Diagnostic> {
        let cells = |name: &str| -> Result<Vec<_>, Diagnostic> {
            let (features, mut cells) = (self.features(&[name])?, Vec::new());
            let count = features.iter().flat_map(Feature::cells).count();
            cells.try_reserve_exact(count).map_err(std::io::Error::from)?;
            cells.extend(features.iter().flat_map(Feature::cells));
            Ok(cells)
        };
        match (cells(door)?, cells(key)?) {
            (doors, _) if doors.is_empty() => Ok(None),
            (_, keys) if keys.is_empty() => {
                let cause = self.lacks("key", key);
                Err(Diagnostic::new(format!("the door {} has no key: {cause}", quoted(door))))
            }
            (doors, keys) => Ok(Some([doors, keys])),
        }
    }
}

impl Scene {
    /// As much of an object as lies in its level. Its cells are taken from the `room` that is left.
    pub(super) fn feature(
        &self,
        object: &Object,
        name: &str,
        room: &mut usize,
    ) -> Result<Feature, Diagnostic> {
        let (level_name, Plot { depth, span: level }) = &self.levels[object.level];
        let span = [0, 1].map(|axis| {
            object.span[axis].start.max(level[axis].start)
                ..object.span[axis].end.min(level[axis].end)
        });
        let plot = Plot { depth: *depth, span };
        let ([rows, cols], shown) = (plot.shape(), quoted(name));
        if rows * cols == 0 {
            let [row, col] = [0, 1].map(|axis| object.middle[axis] - self.atlas.zero[axis]);
            let level = level_name.as_ref().filter(|_| self.is_world);
            let level =
                level.map_or("the level".into(), |name| format!("its level {}", quoted(name)));
            return Err(Diagnostic::new(format!(
                "the object {shown} at {row},{col} is outside {level}"
            )));
        }
        *room = room.checked_sub(rows * cols).ok_or_else(|| {
            Diagnostic::new(format!("the objects {shown} cover more than {MOST_CELLS} cells"))
        })?;
        let at = [0, 1]
            .map(|axis| object.middle[axis].clamp(plot.span[axis].start, plot.span[axis].end - 1));
        let cell = self.atlas.cell(Site { depth: *depth, at }).unwrap_or_default();
        let covered = plot.sites().filter_map(|site| self.atlas.cell(site)).collect();
        Ok(Feature { name: name.into(), cell, position: object.position, covered })
    }
}
