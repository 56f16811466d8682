//! Cutting touching objects apart at their necks.
//!
//! Every pixel climbs the distance map to a peak. The passes between those basins are then taken
//! from the highest down, and each that is no neck joins the pieces on its two sides.
//!
//! The nearest pixel outside a region is always background, so a region is split by its own shape
//! alone. Each is taken in a box of its own, which stays in the cache, and threads share the regions.

use isles_core::{Ink, Labelling, Pace, Plan, zeros};

use super::basins::root;
use super::grow::in_shortest_sides;
use super::neck::may_be_neck;
use super::terrain::{Bounds, Terrain};
use crate::lists::{collect, push};
use crate::measures::run_index::{RunIndex, Span};
use crate::spacing::require_distance;
use crate::{Error, Grid, Label, Opt, Order, Regions, Result, Sample, Spacing};

/// A region is sprawling if its box has more than this many times its pixels.
const SPRAWL: usize = 8;
/// The pixels of the boxes that a thread takes at once.
const BATCH: usize = 1 << 17;
/// Each box also costs as much as this many pixels.
const OVERHEAD: usize = 256;

impl Regions {
    /// Cuts a mask's touching, roundish objects apart at their necks. No pixel is lost or gained,
    /// and each piece is connected. Since pieces touch, they are no longer the regions of a mask.
    ///
    /// With no `depth`, what counts as a neck follows the size of each object, and a convex region
    /// stays whole. With one, a peak of the distance map makes a piece if it rises at least that
    /// far above its pass to a higher peak.
    ///
    /// ```
    /// use isles::{Grid, Labeller, Spacing};
    ///
    /// let pixels = b"\
    ///     .XXX...XXX.\
    ///     XXXXX.XXXXX\
    ///     XXXXXXXXXXX\
    ///     XXXXX.XXXXX\
    ///     .XXX...XXX.";
    /// let clump = Labeller::new().label(&Grid::new(pixels, &[5, 11])?.equal(b'X'))?;
    /// assert_eq!(clump.split(None, &Spacing::default())?.count(), 2);
    /// assert_eq!(clump.split(Some(3.0), &Spacing::default())?.count(), 1);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn split(&self, depth: Option<f64>, spacing: &Spacing) -> Result<Self> {
        if self.values.is_some() {
            return Err(Error::Value { name: "a grid to split", expected: "a mask, not by value" });
        }
        if self.wraps() {
            return Err(Error::Conflict { option: Opt::Split, other: Opt::Wrap });
        }
        require_distance(depth.unwrap_or(0.0), Opt::SplitDepth)?;
        let (unit, sides) = in_shortest_sides(spacing, &self.shape)?;
        let index = self.runs_along_rows()?;
        let depth = depth.map(|depth| depth / unit);
        let cuts = Splitting { regions: self, index: &index, sides, depth }.cut_all()?;
        drop(index);
        let pieces = match cuts.iter().flatten().map(|cut| cut.piece).max().unwrap_or(1) {
            ..256 => self.with_cuts::<u8>(&cuts)?,
            _ => self.with_cuts::<u32>(&cuts)?,
        };
        Ok(Self::new(pieces, None).touching())
    }

    /// Each region's runs, which lie along its rows whatever the order of the grid's memory.
    fn runs_along_rows(&self) -> Result<RunIndex> {
        if self.labelling.frame().run_axis() == 2 {
            return RunIndex::new(&self.labelling);
        }
        let mut pixels = zeros(self.shape.pixels())?;
        self.mark(&mut pixels, Order::RowMajor)?;
        let mask = Grid::new(&pixels, self.shape())?.nonzero().selection;
        RunIndex::new(&Labelling::new(self.labelling.plan(), &mask, mask.row_major_frame()?)?)
    }

    /// The pieces of all regions. No two regions touch, so all can number their pieces from 1.
    fn with_cuts<L: Label + Sample + Ink>(&self, cuts: &[Vec<Cut>]) -> Result<Labelling> {
        let mut pieces: Vec<L> = zeros(self.shape.pixels())?;
        let canvas = self.shape.canvas(&mut pieces, Order::RowMajor)?;
        self.labelling.paint_as(canvas.of_zeros(), |_| 1)?;
        for cut in cuts.iter().flatten() {
            pieces[cut.first..][..cut.len as usize].fill(L::from_raw(cut.piece.into()));
        }
        let pieces = Grid::new(&pieces, self.shape())?.by_value(Some(L::default()));
        Ok(self.labeller().label(&pieces)?.labelling)
    }
}

/// Pixels side by side that do not belong to their region's first piece.
struct Cut {
    /// The row-major index in the grid.
    first: usize,
    len: u32,
    piece: u32,
}

struct Splitting<'a> {
    regions: &'a Regions,
    index: &'a RunIndex,
    sides: [f64; 3],
    depth: Option<f64>,
}

impl Splitting<'_> {
    fn cut_all(&self) -> Result<Vec<Vec<Cut>>> {
        let (plan, pixels) = (self.regions.labelling.plan(), self.regions.shape.pixels());
        let Boxes { mut alone, together } = self.boxes()?;
        // A large box has all threads to itself.
        let is_large = |size: usize| size > BATCH.max(pixels / (2 * plan.workers()));
        let mut cuts = Vec::new();
        for &(region, _) in alone.iter().filter(|&&(_, size)| is_large(size)) {
            push(&mut cuts, self.cut_together(&[region])?)?;
        }
        if !together.is_empty() {
            push(&mut cuts, self.cut_together(&together)?)?;
        }
        alone.retain(|&(_, size)| !is_large(size));
        let mut taken = 0;
        let batches = alone.split_inclusive(|&(_, size)| {
            taken += size + OVERHEAD;
            taken >= BATCH && std::mem::take(&mut taken) > 0
        });
        let single = Plan { threads: 1, ..*plan };
        for more in
            plan.map(collect(batches)?.into_iter(), |batch| Ok(self.cut_each(&single, batch)))?
        {
            push(&mut cuts, more?)?;
        }
        Ok(cuts)
    }

    fn boxes(&self) -> Result<Boxes> {
        let (grid, mut pace) = (self.regions.shape, Pace::default());
        // With no step along some axis, the nearest pixel outside a region may be another region's.
        let steps = self.regions.labelling.plan().neighbourhood.steps();
        let faces = steps.filter(|step| step.iter().map(|by| by.abs()).sum::<isize>() == 1).count();
        let are_apart = faces == 2 * grid.as_slice().len();
        let (mut alone, mut sprawling, mut covered) = (Vec::new(), Vec::new(), 0);
        for region in 0..self.index.regions() {
            let spans = self.index.of(region);
            let area: usize = spans.iter().map(Span::len).sum();
            let size = Bounds::of(spans.iter()).pixels();
            if !are_apart || size / SPRAWL > area {
                push(&mut sprawling, (region, size))?;
            } else if size > area {
                // A region that fills its box is convex.
                push(&mut alone, (region, size))?;
            }
            covered += area;
            pace.steps(spans.len());
        }
        let sprawl = sprawling.iter().fold(0_usize, |sum, &(_, size)| sum.saturating_add(size));
        if covered == grid.pixels() {
            sprawling.clear();
        } else if are_apart && sprawl <= grid.pixels() {
            sprawling.drain(..).try_for_each(|region| push(&mut alone, region))?;
        }
        Ok(Boxes { alone, together: collect(sprawling.into_iter().map(|(region, _)| region))? })
    }

    fn cut_each(&self, plan: &Plan, batch: &[(usize, usize)]) -> Result<Vec<Cut>> {
        let mut cuts = Vec::new();
        isles_core::checkpoint();
        for &(region, _) in batch {
            let spans = self.index.of(region).iter();
            let terrain = Terrain::new(plan, self.regions.shape, self.sides, spans.clone())?;
            if !terrain.is_surely_whole(plan, self.depth)? {
                self.cut(plan, terrain, spans, &mut cuts)?;
            }
        }
        Ok(cuts)
    }

    fn cut_together(&self, regions: &[usize]) -> Result<Vec<Cut>> {
        let (plan, mut cuts) = (self.regions.labelling.plan(), Vec::new());
        let spans = regions.iter().flat_map(|&region| self.index.of(region));
        let terrain = Terrain::new(plan, self.regions.shape, self.sides, spans.clone())?;
        self.cut(plan, terrain, spans, &mut cuts)?;
        Ok(cuts)
    }

    /// Adds the cuts of the runs whose terrain this is.
    fn cut<'a>(
        &self,
        plan: &Plan,
        terrain: Terrain,
        spans: impl Iterator<Item = &'a Span>,
        cuts: &mut Vec<Cut>,
    ) -> Result<()> {
        let (basins, tops) = self.pieces(plan, &terrain)?;
        let (bounds, [_, rows, cols], mut pace) =
            (terrain.bounds, terrain.grid.sides, Pace::default());
        drop(terrain);
        for span in spans.take_while(|_| tops.len() > 1) {
            let line = span.plane as usize * rows + span.row as usize;
            let (mut first, earlier) = (line * cols + span.start as usize, cuts.len());
            for stretch in basins[bounds.indices(span)].chunk_by(u32::eq) {
                let top = basins[stretch[0] as usize];
                let piece = tops.partition_point(|&other| other <= top) as u32;
                match cuts[earlier..].last_mut() {
                    _ if piece == 1 => {}
                    Some(cut) if (cut.piece, cut.first + cut.len as usize) == (piece, first) => {
                        cut.len += stretch.len() as u32;
                    }
                    _ => push(cuts, Cut { first, len: stretch.len() as u32, piece })?,
                }
                first += stretch.len();
            }
            pace.steps(span.len());
        }
        Ok(())
    }

    /// For each pixel its peak, and for each peak the highest of its piece; and those highest peaks.
    fn pieces(&self, plan: &Plan, terrain: &Terrain) -> Result<(Vec<u32>, Vec<u32>)> {
        let (mut basins, mut peaks) = terrain.basins(plan)?;
        let mut pace = Pace::default();
        for pass in terrain.passes(plan, &basins, &peaks)? {
            // The search for a dent looks at hundreds of pixels.
            pace.steps(16);
            let [one, other] = pass.peaks.map(|peak| root(&mut basins, peak));
            let is_higher = (terrain.height(one), other) > (terrain.height(other), one);
            let [high, low] = if is_higher { [one, other] } else { [other, one] };
            let heights = [terrain.height(high), terrain.height(low), pass.height.into()];
            let is_cut = match self.depth {
                Some(_) => may_be_neck(heights, self.depth),
                None => terrain.is_neck(&pass, [high, low], &self.regions.labelling),
            };
            if !is_cut {
                basins[low as usize] = high;
            }
        }
        peaks.retain(|&peak| {
            pace.steps(1);
            basins[peak as usize] = root(&mut basins, peak);
            basins[peak as usize] == peak
        });
        Ok((basins, peaks))
    }
}

/// The regions that may have a neck.
struct Boxes {
    /// Those that get a box each, with its number of pixels.
    alone: Vec<(usize, usize)>,
    /// Those whose boxes would cover the grid many times over, as rings within rings do. They share one.
    together: Vec<usize>,
}
