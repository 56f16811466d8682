//! Draws the regions of a picture, or of a volume's middle plane: `--show` and `--picture`.

use isles::Cleaned;
use isles_io::raster::Picture;

use super::greys::GreySource;
use super::open_grid::{OpenGrid, resize};
use super::plan::plane_shape;
use crate::draw::{Canvas, Glyph, Map, Rgb, Sketch};
use crate::failure::Outcome;

/// What a sketch shows for the labels from 1 on. After the last it starts again.
const SYMBOLS: &[u8] = b"123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The sketch, or a warning and no sketch if the grid is too large.
pub fn sketch(grid: &mut OpenGrid<'_>) -> Outcome<Option<Sketch>> {
    let shape = plane_shape(grid.header());
    if let Err(too_large) = Sketch::check_size(shape) {
        grid.warn(too_large.message());
        return Ok(None);
    }
    let cleaned = grid.held()?.1;
    let marks = marks(cleaned, shape)?;
    Ok(Some(Sketch::new(shape, |[row, col]| match marks[row * shape[1] + col] {
        0 => Glyph::new('.'),
        Map::DROPPED => Glyph::new('-').on(Map::GREY),
        label => {
            let symbol =
                SYMBOLS[(id_of(cleaned, label) - 1).rem_euclid(SYMBOLS.len() as i128) as usize];
            Glyph::new(symbol.into()).on(Rgb::of_label(label))
        }
    })))
}

/// The regions over the file of their grey values, which may be the input.
pub fn picture(grid: &mut OpenGrid<'_>, greys: &GreySource) -> Outcome<Canvas> {
    let shape = plane_shape(grid.header());
    let map = Map::new(shape)?;
    let Picture { rgb, .. } = greys.picture(grid.source(), grid.origin, Map::CLEAR.0)?;
    let cleaned = grid.held()?.1;
    Ok(map.draw(rgb.as_chunks().0, &marks(cleaned, shape)?, cleaned.regions.ids())?)
}

/// What the table calls a region.
fn id_of(cleaned: &Cleaned, label: u64) -> i128 {
    cleaned.regions.ids().map_or(label.into(), |ids| ids[label as usize - 1])
}

/// For each cell of the plane its label, 0 or [`Map::DROPPED`].
fn marks(cleaned: &Cleaned, [rows, cols]: [usize; 2]) -> Outcome<Vec<u64>> {
    let sides = cleaned.found.shape();
    let mut marks = Vec::new();
    resize(&mut marks, rows * cols)?;
    for (row, marks) in marks.chunks_mut(cols.max(1)).enumerate() {
        for (col, mark) in marks.iter_mut().enumerate() {
            let cell = &[sides[0] / 2, row, col][3 - sides.len()..];
            let [kept, found] =
                [&cleaned.regions, &cleaned.found].map(|regions| regions.label_at(cell));
            *mark = match (kept.unwrap_or(0), found.unwrap_or(0)) {
                (0, 1..) => Map::DROPPED,
                (label, _) => label,
            };
        }
    }
    Ok(marks)
}
