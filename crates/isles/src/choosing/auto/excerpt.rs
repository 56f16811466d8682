//! The part of a picture that is looked at: all of a small one, and some tiles of a large one.

use isles_core::{Pixel, Plan, checkpoint};

use crate::choosing::filters::Filters;
use crate::choosing::try_otsu;
use crate::lists::{collect, push, with_capacity};
use crate::shape::Shape;
use crate::{Grid, Labeller, Result, Sample};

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
}

/// Given a first pixel, a length and a step, writes those pixels of the row, with NaN for no data.
type Rows<'a> = &'a dyn Fn(Pixel, usize, usize, &mut Vec<f64>);

impl Excerpt {
    /// `absent` is not 0 where a pixel has no data.
    pub fn of<T: Sample>(
        labeller: &Labeller,
        grid: &Grid<'_, T>,
        absent: Option<Grid<'_, u8>>,
    ) -> Result<Self> {
        let read = |[plane, row, first]: Pixel, len: usize, step: usize, out: &mut Vec<f64>| {
            out.clear();
            out.extend((first..first + len).step_by(step).map(|col| {
                let pixel = grid.at([plane, row, col]).to_float();
                let is_absent = absent.is_some_and(|flags| flags.at([plane, row, col]) != 0);
                if is_absent || !pixel.is_finite() { f64::NAN } else { pixel }
            }));
        };
        Self::read(labeller.plan(grid.shape.volume)?, grid.shape, &read)
    }

    fn read(plan: Plan, shape: Shape, read: Rows<'_>) -> Result<Self> {
        let (sides, origins) = match shape.pixels() {
            0 => (shape.sides, Vec::new()),
            1..=MOST => (shape.sides, vec![[0; 3]]),
            _ => busy_tiles(shape.sides, read)?,
        };
        let (mut row, mut tiles) = (with_capacity(sides[2])?, Vec::new());
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for first in origins.iter().flat_map(|&origin| rows_of(origin, sides, 1)) {
            read(first, sides[2], 1, &mut row);
            for &pixel in &row {
                low = if pixel < low { pixel } else { low };
                high = if pixel > high { pixel } else { high };
            }
        }
        let range = if high > low { high - low } else { 1.0 };
        for origin in origins {
            let mut pixels = with_capacity(sides.iter().product())?;
            for first in rows_of(origin, sides, 1) {
                read(first, sides[2], 1, &mut row);
                pixels.extend(row.iter().map(|pixel| ((pixel - low) / range) as f32));
            }
            tiles.push(Tile { sides, pixels });
        }
        Ok(Self { plan, tiles, range })
    }
}

/// The first pixel of every so many rows of each plane of a tile.
fn rows_of([front, top, left]: Pixel, sides: Pixel, step: usize) -> impl Iterator<Item = Pixel> {
    (front..front + sides[0]).flat_map(move |plane| {
        (top..top + sides[1]).step_by(step).map(move |row| [plane, row, left])
    })
}

/// The sides and the origins of some tiles, spread evenly over those whose intensities vary most. Much
/// of a slide is bare glass.
fn busy_tiles(grid: Pixel, read: Rows<'_>) -> Result<(Pixel, Vec<Pixel>)> {
    let most = TILES[usize::from(grid[0] > 1)];
    let sides = [0, 1, 2].map(|axis| most[axis].min(grid[axis]));
    let starts = |axis: usize| {
        (0..grid[axis]).step_by(sides[axis]).map(move |start| start.min(grid[axis] - sides[axis]))
    };
    let (mut tiles, mut row) = (Vec::new(), Vec::new());
    for front in starts(0) {
        for origin in starts(1).flat_map(|top| starts(2).map(move |left| [front, top, left])) {
            checkpoint();
            let mut squares = 0.0;
            for first in rows_of(origin, sides, GLANCE) {
                read(first, sides[2], GLANCE, &mut row);
                let steps = row.windows(2).map(|pair| (pair[1] - pair[0]).powi(2));
                squares += steps.filter(|step| step.is_finite()).sum::<f64>();
            }
            push(&mut tiles, (squares.sqrt(), origin))?;
        }
    }
    let wanted = MOST / sides.iter().product::<usize>();
    let quiet = try_otsu(tiles.iter().map(|tile| tile.0))?.unwrap_or(0.0);
    let busy = collect(tiles.iter().filter(|tile| tile.0 >= quiet).map(|tile| tile.1))?;
    let count = wanted.min(busy.len());
    Ok((sides, collect((0..count).map(|nth| busy[(2 * nth + 1) * busy.len() / (2 * count)]))?))
}
