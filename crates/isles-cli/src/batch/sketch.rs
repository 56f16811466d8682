//! The regions of a picture, or of a volume's middle plane, for `--show`.

use isles::Found;

use crate::draw::{Glyph, Map, Rgb, Sketch};
use crate::failure::Outcome;

/// What a sketch shows for the labels from 1 on. After the last it starts again.
const SYMBOLS: &[u8] = b"123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub fn of(found: &mut Found<'_>) -> Outcome<Sketch> {
    let (shape, marks) = (found.plane(), found.marks()?);
    let ids = found.regions()?.ids();
    Ok(Sketch::new(shape, |[row, col]| match marks[row * shape[1] + col] {
        0 => Glyph::new('.'),
        Map::DROPPED => Glyph::new('-').on(Map::GREY),
        label => {
            let id = ids.map_or(label.into(), |ids| ids[label as usize - 1]);
            let symbol = SYMBOLS[(id - 1).rem_euclid(SYMBOLS.len() as i128) as usize];
            Glyph::new(symbol.into()).on(Rgb::of_label(label))
        }
    }))
}
