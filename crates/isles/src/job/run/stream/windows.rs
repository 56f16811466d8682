//! Cuts a stream into windows: layers that are held together, and handed to the code for grids in memory.
//!
//! A window has layers of its own, and beside them what bears on those. That is a halo of fixed height,
//! or the rest of every region that reaches into them:
//!
//! ```text
//! . . . . . . . .   margin
//! . a a . . . . .
//! . a a . b . . .   own
//! . . . . b b . .   own
//! c . . . . b . .
//! c . . . . . . .   margin
//! ```

use std::ops::Range;

use crate::choosing::bands::Halo;
use crate::job::messages::{Asker, Refusal};
use crate::job::source::Block;
use crate::lists::{collect, push, resize};
use crate::sample_type::{SampleType, Typed, Values, with_type, with_typed};
use crate::shape::Shape;
use crate::{Error, Grid, Result, Sample};

/// The pixels of a slab, unless the limit on memory is very low.
const SLAB: u64 = 1 << 20;
/// The bytes that a window aims for.
const MOST_BYTES: u64 = 192 << 20;
/// The layers beyond its regions that a window has, so that none of them meets its edge.
const MARGIN: usize = 2;

/// The bytes that a window aims for under a limit.
pub fn budget(limit: u64) -> u64 {
    MOST_BYTES.min(limit / 4)
}

pub fn slab_layers(shape: Shape, limit: u64) -> usize {
    (SLAB.min(limit / 16) as usize / shape.with_layers(1).pixels().max(1)).max(1)
}

/// The layers of one window.
pub struct Span {
    pub all: Range<usize>,
    pub own: Range<usize>,
}

impl Span {
    /// The window's indices of its own pixels.
    pub fn own_pixels(&self, shape: Shape) -> Range<usize> {
        let index = |layer: usize| shape.with_layers(layer - self.all.start).pixels();
        index(self.own.start)..index(self.own.end)
    }
}

/// What decides the size of windows.
pub struct Room {
    pub shape: Shape,
    pub limit: u64,
    /// Those of the window and of the work on it.
    pub bytes_per_pixel: u64,
    pub asker: Asker,
}

impl Room {
    pub fn with_halo(self, Halo { layers: halo, step, .. }: Halo) -> Result<Windows> {
        let layers = self.shape.as_slice()[0];
        let halo = halo.min(layers);
        let wanted = slab_layers(self.shape, self.limit).max(8 * halo);
        let height = wanted.min(self.usual_layers().saturating_sub(2 * halo)).max(halo / 2 + 1);
        let height = height.next_multiple_of(step);
        let span = |start: usize| Span {
            all: start.saturating_sub(halo)..layers.min(start + height + halo),
            own: start..layers.min(start + height),
        };
        self.windows(collect((0..layers).step_by(height).map(span))?, false)
    }

    /// `stops` has for each layer the farthest that a region which begins there reaches, or 0.
    pub fn round_regions(self, stops: &[usize]) -> Result<Windows> {
        let (layers, height) = (stops.len(), (self.usual_layers() / 4 * 3).max(1));
        let (mut spans, mut own, mut top, mut bottom) = (Vec::new(), 0..0, 0, 0);
        while own.end < layers {
            own = own.end..layers.min(own.end + height);
            top += stops[top..own.start].iter().take_while(|&&stop| stop <= own.start).count();
            bottom = stops[own.clone()].iter().fold(bottom.max(own.end), |it, &stop| it.max(stop));
            // A tall region would else be in many windows.
            if bottom - own.end > height {
                let (most, below) = (bottom + height / 4, &stops[own.end..bottom]);
                for &stop in below.iter().take_while(|&&stop| stop <= most) {
                    (own.end, bottom) = (own.end + 1, bottom.max(stop));
                }
            }
            let all = top.saturating_sub(MARGIN)..layers.min(bottom + MARGIN);
            push(&mut spans, Span { all, own: own.clone() })?;
        }
        self.windows(spans, true)
    }

    fn bytes(&self, layers: usize) -> u64 {
        (self.shape.with_layers(layers).pixels() as u64).saturating_mul(self.bytes_per_pixel)
    }

    fn usual_layers(&self) -> usize {
        (budget(self.limit) / self.bytes(1).max(1)) as usize
    }

    fn windows(self, mut spans: Vec<Span>, holds_regions: bool) -> Result<Windows> {
        let layers = spans.iter().map(|span| span.all.len()).max().unwrap_or(0);
        let Self { limit, shape, .. } = self;
        let bytes = self.bytes(layers);
        if bytes > limit {
            let (asker, is_volume) = (self.asker, shape.volume);
            Err(Refusal::Window { asker, layers, is_volume, holds_regions, bytes, limit })?;
        }
        spans.reverse();
        Ok(Windows { spans, held: 0..0, grids: Vec::new() })
    }
}

/// Is shown a window of each grid.
pub type Visit<'a> = dyn FnMut(&[Block<'_>], &Span) -> Result<()> + 'a;

pub struct Windows {
    /// Those to come, the next one last.
    spans: Vec<Span>,
    held: Range<usize>,
    grids: Vec<Layers>,
}

impl Windows {
    /// Cuts so many layers into slabs of this height.
    pub fn slabs(layers: usize, height: usize) -> Result<Self> {
        let slabs =
            (0..layers).step_by(height).rev().map(|start| start..layers.min(start + height));
        let spans = collect(slabs.map(|own| Span { all: own.clone(), own }))?;
        Ok(Self { spans, held: 0..0, grids: Vec::new() })
    }

    /// Takes the next layers of one or more grids, and shows `visit` the windows that those complete.
    pub fn push(&mut self, blocks: &[Block<'_>], visit: &mut Visit<'_>) -> Result<()> {
        self.held.end += blocks[0].shape()[0];
        if let [.., after, next] = &self.spans[..]
            && next.all == self.held
            && (next.all.len(), next.all.end) == (blocks[0].shape()[0], after.all.start)
        {
            visit(blocks, next)?;
            self.held.start = self.held.end;
            self.spans.pop();
            return Ok(());
        }
        for (nth, &block) in blocks.iter().enumerate() {
            if nth == self.grids.len() {
                let sample = with_typed!(AnyGrid, &block.grid, grid => grid.sample_type());
                self.grids.push(Layers::new(Shape::new(block.shape())?, sample));
            }
            self.grids[nth].push(block)?;
        }
        let first = self.held.start;
        while let Some(span) = self.spans.pop_if(|span| span.all.end <= self.held.end) {
            let layers = span.all.start - first..span.all.end - first;
            let blocks = self.grids.iter().map(|grid| grid.block(layers.clone()));
            visit(&blocks.collect::<Result<Vec<_>>>()?, &span)?;
        }
        self.held.start = self.spans.last().map_or(self.held.end, |span| span.all.start);
        self.grids.iter_mut().for_each(|grid| grid.drop_first(self.held.start - first));
        Ok(())
    }
}

/// Some layers of a grid.
pub struct Layers {
    pub shape: Shape,
    pub pixels: Values,
    /// Empty, or true for each pixel that has no data.
    pub missing: Vec<bool>,
}

impl Layers {
    /// None yet of a grid of this shape.
    pub fn new(shape: Shape, sample: SampleType) -> Self {
        let pixels = with_type!(sample, T => T::erase_list(Vec::new()));
        Self { shape: shape.with_layers(0), pixels, missing: Vec::new() }
    }

    pub fn block(&self, layers: Range<usize>) -> Result<Block<'_>> {
        let shape = self.shape.with_layers(layers.len());
        let range =
            shape.with_layers(layers.start).pixels()..shape.with_layers(layers.end).pixels();
        let missing = self.missing.get(range.clone()).unwrap_or_default();
        with_typed!(Values, &self.pixels, pixels => block_of(&pixels[range], missing, shape.as_slice()))
    }

    pub fn push(&mut self, block: Block<'_>) -> Result<()> {
        let before = self.shape.pixels();
        self.shape = self.shape.with_layers(self.shape.as_slice()[0] + block.shape()[0]);
        if self.shape.pixels() != before + block.len() {
            return Err(Error::Changed);
        }
        with_typed!(Values, &mut self.pixels, pixels => append(pixels, block.typed()?)?);
        if block.absent.is_some() || !self.missing.is_empty() {
            resize(&mut self.missing, self.shape.pixels())?;
        }
        if let Some(absent) = block.absent {
            self.missing[before..].iter_mut().zip(absent.iter()).for_each(|(to, it)| *to = it != 0);
        }
        Ok(())
    }

    fn drop_first(&mut self, layers: usize) {
        let len = self.shape.with_layers(layers).pixels();
        self.shape = self.shape.with_layers(self.shape.as_slice()[0] - layers);
        with_typed!(Values, &mut self.pixels, pixels => drop(pixels.drain(..len)));
        self.missing.drain(..len.min(self.missing.len()));
    }
}

fn append<T: Sample>(pixels: &mut Vec<T>, more: Grid<'_, T>) -> Result<()> {
    isles_core::refusable(|| pixels.try_reserve_exact(more.shape.pixels()))
        .map_err(|_| Error::OutOfMemory)?;
    match more.as_slice() {
        Some(more) => pixels.extend_from_slice(more),
        None => pixels.extend(more.iter()),
    }
    Ok(())
}

/// `missing` is empty, or true for each pixel that has no data.
pub fn block_of<'a, T: Sample>(
    pixels: &'a [T],
    missing: &'a [bool],
    shape: &[usize],
) -> Result<Block<'a>> {
    let absent =
        (!missing.is_empty()).then(|| Grid::new(bytemuck::must_cast_slice(missing), shape));
    Ok(Block { grid: T::erase_grid(Grid::new(pixels, shape)?), absent: absent.transpose()? })
}
