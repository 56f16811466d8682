//! The part of a picture that is looked at: all of a small one, and some tiles of a large one.

use isles_core::{Pixel, Plan, checkpoint};

use super::artefacts::{cool_hot_pixels, remove_padding};
use crate::choosing::bands::{Bands, Halo};
use crate::choosing::filters::Filters;
use crate::choosing::try_otsu;
use crate::lists::{collect, filled, push, with_capacity};
use crate::sample::sealed::Sample as _;
use crate::sample_type::with_typed;
use crate::shape::Shape;
use crate::{Labeller, Result};

/// The most pixels that are looked at.
const MOST: usize = 5 << 20;
/// The greatest sides of a tile of a picture, and of a volume.
const TILES: [Pixel; 2] = [[1, 1024, 1024], [32, 256, 256]];
/// The step between the rows, and between the columns, by which a tile is seen to be busy.
const GLANCE: usize = 6;

/// A box of pixels in row-major order, with NaN where there is no data.
pub(super) struct Tile {
    pub sides: Pixel,
    pub pixels: Vec<f32>,
}

impl Tile {
    pub fn filtered(
        &self,
        plan: &Plan,
        sigma: f64,
        width: Option<u64>,
        dark: bool,
    ) -> Result<Vec<f32>> {
        let has_gaps = self.pixels.iter().fold(false, |gaps, pixel| gaps | pixel.is_nan());
        let read = |first, out: &mut [f32]| out.copy_from_slice(&self.pixels[first..][..out.len()]);
        let shape = Shape { sides: self.sides, volume: self.sides[0] > 1 };
        Ok(Filters { sigma, width, dark, has_gaps }.apply(plan, shape, &read)?)
    }
}

/// Tiles whose intensities run from 0 to 1.
pub(crate) struct Excerpt {
    pub(super) plan: Plan,
    pub(super) tiles: Vec<Tile>,
    /// The difference of intensity that 1 stands for.
    pub(super) range: f64,
    /// The intensity of a border that was left out, and whether that is darker than the picture.
    pub padding: Option<(f64, bool)>,
    /// Whether there are just two intensities, which no camera's noise has.
    pub is_mask: bool,
}

impl Excerpt {
    pub fn of(labeller: &Labeller, shape: Shape, bands: &mut dyn Bands) -> Result<Self> {
        let (sides, origins) = match shape.pixels() {
            0 => (shape.sides, Vec::new()),
            1..=MOST => (shape.sides, vec![[0; 3]]),
            _ => busy_tiles(shape.sides, bands)?,
        };
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for_rows(bands, (&origins, sides), 1, &mut |_, row| {
            for &pixel in row {
                low = if pixel < low { pixel } else { low };
                high = if pixel > high { pixel } else { high };
            }
        })?;
        let range = if high > low { high - low } else { 1.0 };
        let tile = |_| Ok(Tile { sides, pixels: with_capacity(sides.iter().product())? });
        let mut tiles = origins.iter().map(tile).collect::<Result<Vec<_>>>()?;
        for_rows(bands, (&origins, sides), 1, &mut |nth, row| {
            tiles[nth].pixels.extend(row.iter().map(|pixel| ((pixel - low) / range) as f32));
        })?;
        let is_between = |&pixel: &f32| 0.0 < pixel && pixel < 1.0;
        let is_mask = high > low && !tiles.iter().flat_map(|tile| &tile.pixels).any(is_between);
        let padding = remove_padding(&mut tiles);
        let padding = padding.map(|value| if value == 0.0 { (low, true) } else { (high, false) });
        cool_hot_pixels(&mut tiles)?;
        Ok(Self { plan: labeller.plan(shape.volume)?, tiles, range, padding, is_mask })
    }
}

/// Shows `visit` the number of a tile and every `step`th pixel of every `step`th row, with NaN for no
/// data. The rows of one tile come in order.
fn for_rows(
    bands: &mut dyn Bands,
    (origins, sides): (&[Pixel], Pixel),
    step: usize,
    visit: &mut dyn FnMut(usize, &[f64]),
) -> Result<()> {
    let mut line = with_capacity(sides[2])?;
    bands.pass(Halo::NONE, &mut |band| {
        let (shape, own) = (band.shape(), &band.own);
        let axis = shape.first_axis();
        let meets =
            |origin: &Pixel| origin[axis] < own.end && own.start < origin[axis] + sides[axis];
        for (nth, &origin) in origins.iter().enumerate().filter(|(_, origin)| meets(origin)) {
            checkpoint();
            for mut first in rows_of(origin, sides, step).filter(|it| own.contains(&it[axis])) {
                first[axis] -= band.first;
                let [plane, row, left] = first;
                let start = (plane * shape.sides[1] + row) * shape.sides[2];
                line.clear();
                with_typed!(AnyGrid, &band.grid, grid => {
                    line.extend((left..left + sides[2]).step_by(step).map(|col| {
                        let pixel = grid.at([plane, row, col]).to_float();
                        let is_missing = band.missing.get(start + col) == Some(&true);
                        if is_missing || !pixel.is_finite() { f64::NAN } else { pixel }
                    }));
                });
                visit(nth, &line);
            }
        }
        Ok(origins.iter().any(|origin| own.end < origin[axis] + sides[axis]))
    })
}

/// The first pixel of every so many rows of each plane of a tile.
fn rows_of([front, top, left]: Pixel, sides: Pixel, step: usize) -> impl Iterator<Item = Pixel> {
    (front..front + sides[0]).flat_map(move |plane| {
        (top..top + sides[1]).step_by(step).map(move |row| [plane, row, left])
    })
}

/// The sides and the origins of some tiles, spread evenly over those whose intensities vary most. Much
/// of a slide is bare glass.
fn busy_tiles(grid: Pixel, bands: &mut dyn Bands) -> Result<(Pixel, Vec<Pixel>)> {
    let most = TILES[usize::from(grid[0] > 1)];
    let sides = [0, 1, 2].map(|axis| most[axis].min(grid[axis]));
    let starts = |axis: usize| {
        (0..grid[axis]).step_by(sides[axis]).map(move |start| start.min(grid[axis] - sides[axis]))
    };
    let mut origins = Vec::new();
    for front in starts(0) {
        for origin in starts(1).flat_map(|top| starts(2).map(move |left| [front, top, left])) {
            push(&mut origins, origin)?;
        }
    }
    let mut squares = filled(0.0, origins.len())?;
    for_rows(bands, (&origins, sides), GLANCE, &mut |nth, row| {
        let steps = row.windows(2).map(|pair| (pair[1] - pair[0]).powi(2));
        squares[nth] += steps.filter(|step| step.is_finite()).sum::<f64>();
    })?;
    let tiles = collect(squares.into_iter().map(f64::sqrt).zip(origins))?;
    let wanted = MOST / sides.iter().product::<usize>();
    let quiet = try_otsu(tiles.iter().map(|tile| tile.0))?.unwrap_or(0.0);
    let busy = collect(tiles.iter().filter(|tile| tile.0 >= quiet).map(|tile| tile.1))?;
    let count = wanted.min(busy.len());
    Ok((sides, collect((0..count).map(|nth| busy[(2 * nth + 1) * busy.len() / (2 * count)]))?))
}
