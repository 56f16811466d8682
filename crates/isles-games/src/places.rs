//! The cells of a case as the user knows them. In a world they are not those of the grid.

use isles_io::text::{Diagnostic, counted, quoted};

use super::atlas::Site;
use super::case::Case;

impl Case<'_> {
    /// The cell at the row and column that the user gave for a `role`. Of several depths, it is
    /// in that nearest to 0.
    pub fn pixel_at(&self, place: [usize; 2], role: &str) -> Result<[usize; 2], Diagnostic> {
        let ([row, col], [rows, cols]) = (place, self.shape);
        let Some(world) = self.scene.filter(|scene| scene.is_world) else {
            return self.get(place).map(|_| place).ok_or_else(|| {
                let size = format!("{} and {}", counted(rows, "row"), counted(cols, "column"));
                Diagnostic::new(format!(
                    "{role} {row},{col} is outside the grid of {size}, which count from 0"
                ))
            });
        };
        let at =
            [0, 1].map(|axis| world.atlas.zero[axis].saturating_add_unsigned(place[axis] as u64));
        let sites = world.levels.iter().filter_map(|(_, plot)| {
            Some(Site { depth: plot.depth, at }).filter(|&site| plot.contains(site))
        });
        let cell =
            sites.min_by_key(|site| site.depth.abs()).and_then(|site| world.atlas.cell(site));
        cell.ok_or_else(|| Diagnostic::new(format!("{role} {row},{col} is in no level")))
    }

    /// The row and column by which the user knows a cell of a level.
    pub fn place_of(&self, cell: [usize; 2]) -> [usize; 2] {
        let Some(scene) = self.scene else { return cell };
        let site = scene.atlas.site(cell);
        [0, 1].map(|axis| (site.at[axis] - scene.atlas.zero[axis]) as usize)
    }

    /// The name of the world's level that holds a cell. A case that is no world gives none.
    pub fn level_at(&self, cell: [usize; 2]) -> Option<&str> {
        let world = self.scene.filter(|scene| scene.is_world)?;
        let site = world.atlas.site(cell);
        world.levels.iter().find(|(_, plot)| plot.contains(site))?.0.as_deref()
    }

    /// The name of the level that is this case, if its file may hold several.
    pub fn level(&self) -> Option<&str> {
        self.scene.filter(|scene| !scene.is_world)?.levels.first()?.0.as_deref()
    }

    /// A cell in words, as in "4,13", or "4,13 in level `Cave`".
    pub(super) fn describe(&self, cell: [usize; 2]) -> String {
        let [row, col] = self.place_of(cell);
        match self.level_at(cell) {
            Some(level) => format!("{row},{col} in level {}", quoted(level)),
            None => format!("{row},{col}"),
        }
    }

    /// A message about this case, with its name if its file may hold several.
    pub(super) fn in_level(&self, fault: Diagnostic) -> Diagnostic {
        match self.scene.and_then(|scene| scene.title.as_ref()) {
            Some(title) => Diagnostic::new(format!("{title}: {}", fault.message())),
            None => fault,
        }
    }
}
