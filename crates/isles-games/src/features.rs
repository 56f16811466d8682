//! What a level's start, goals, doors and keys are named by: characters, or an editor's objects.

use std::ops::Range;

use isles_io::text::{Diagnostic, quoted};

use super::case::Case;
use super::cell::WALL;
use super::scene::{MOST_CELLS, Scene};

/// Something in a level.
#[derive(Clone, Debug)]
pub struct Feature {
    /// The character, or the name by which the object was found.
    pub name: String,
    /// The cell, or the middle of the object.
    pub cell: [usize; 2],
    /// The 1-based line and column in the file.
    pub position: (usize, usize),
    span: [Range<usize>; 2],
}

impl Feature {
    fn of_cell(name: char, cell: [usize; 2], position: (usize, usize)) -> Self {
        Self { name: name.into(), cell, position, span: cell.map(|at| at..at + 1) }
    }

    /// The cells that it covers.
    pub fn cells(&self) -> impl Iterator<Item = [usize; 2]> + Clone + use<> {
        let [rows, cols] = self.span.clone();
        rows.flat_map(move |row| cols.clone().map(move |col| [row, col]))
    }
}

impl Case<'_> {
    /// Everything that has one of these names, in the order of the file. In a text, each name is
    /// one character.
    pub fn features(&self, names: &[&str]) -> Result<Vec<Feature>, Diagnostic> {
        let mut found = Vec::new();
        if let Some(scene) = self.scene {
            return objects(scene, names, self.shape);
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
    pub fn feature_at(&self, cell: [usize; 2]) -> Feature {
        match self.writing().spot(cell) {
            Some(spot) => Feature::of_cell(spot.character, cell, spot.position()),
            None => Feature::of_cell(self.get(cell).unwrap_or(WALL).into(), cell, (1, 1)),
        }
    }

    /// The fault of a level that has nothing called `name`, which it needs as its `role`.
    pub fn lacks(&self, role: &str, name: &str) -> Diagnostic {
        let name = quoted(name);
        Diagnostic::new(match self.scene {
            None => format!("the {role} character {name} appears nowhere"),
            Some(scene) => {
                format!("the {role} object {name} appears nowhere; {}", scene.inventory())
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

fn objects(scene: &Scene, names: &[&str], shape: [usize; 2]) -> Result<Vec<Feature>, Diagnostic> {
    let (mut found, mut covered) = (Vec::new(), 0);
    for object in &scene.objects {
        let Some(&name) = names.iter().find(|name| object.is_called(name)) else { continue };
        let within = |axis: usize, at: i64| at.clamp(0, shape[axis] as i64) as usize;
        let span = [0, 1]
            .map(|axis| within(axis, object.span[axis].start)..within(axis, object.span[axis].end));
        if span.iter().any(Range::is_empty) {
            let ([row, col], name) = (object.middle, quoted(name));
            return Err(Diagnostic::new(format!(
                "the object {name} at {row},{col} is outside the level"
            )));
        }
        covered += span[0].len() * span[1].len();
        if covered > MOST_CELLS {
            let message =
                format!("the objects {} cover more than {MOST_CELLS} cells", quoted(name));
            return Err(Diagnostic::new(message));
        }
        let cell = [0, 1].map(|axis| {
            within(axis, object.middle[axis]).clamp(span[axis].start, span[axis].end - 1)
        });
        found.push(Feature { name: name.into(), cell, position: object.position, span });
    }
    Ok(found)
}
