//! The pixels of a mask that a walk from outside the grid can reach. The rest of a background is its
//! holes.
//!
//! No region needs a number for this, so the grid is taken in bands that fit the cache. Each band
//! is labelled alone, and only the regions on its two seams enter a forest with the outside. Each
//! band then selects its regions that touch the grid's edge or were united with the outside. Memory
//! thus follows the pixels and not the regions, of which a checkerboard has one for every two pixels.

use std::ops::Range;

use crate::Result;
use crate::bits::bitmap::Bitmap;
use crate::bits::mask::Mask;
use crate::grid::layout::{BitLayout, Frame};
use crate::isa::dispatch;
use crate::join::forest::Forest;
use crate::join::part::Part;
use crate::memory::allocation::{collected, filled};
use crate::work::interrupt::checkpoint;
use crate::work::plan::Plan;

/// The pixels in a band, unless it would have too few layers.
const BAND_PIXELS: usize = 1 << 19;
/// With fewer layers, a band's seams would cost as much as its inside.
const FEWEST_LAYERS: usize = 32;
/// A band with fewer pixels for each run is labelled a second time, as its labels would take more
/// than about a byte a pixel to keep. Noise has 4.
const FEWEST_PIXELS_PER_RUN: f32 = 3.5;
/// The node of the forest that stands for the outside. As the least, it is its set's root.
const OUTSIDE: u32 = 1;

struct Labelled {
    part: Part,
    /// For 0 and each local label, whether it is known to be reached.
    is_reached: Vec<bool>,
}

/// What is kept of a band until the seams are stitched.
struct Band {
    layers: Range<usize>,
    labelled: Option<Labelled>,
    /// The local labels that lie on a seam, in ascending order.
    on_seams: Vec<u32>,
    /// Whether each of those is known to be reached.
    is_reached: Vec<bool>,
    /// For each run of the halo, and of the last layer, its label's index in `on_seams`.
    seams: [Vec<u32>; 2],
}

impl Mask {
    /// The pixels to which steps of the plan's neighbourhood lead from outside the grid, through
    /// pixels of the mask.
    pub fn reached_from_outside(&self, plan: &Plan) -> Result<Self> {
        let (frame, layout) = (self.frame, self.frame.layout);
        let walk = Walk { mask: self, plan, is_open: plan.neighbourhood.turned(&frame).axes() };
        let mut cuts = cut(plan, &layout);
        if cuts.len() < 2 {
            let Some(layers) = cuts.next() else {
                return Self::empty(frame);
            };
            return Ok(Self { frame, bits: walk.select(&walk.label(layers)?)? });
        }
        let mut bands = plan.map(cuts, |layers| walk.band(layers))?;
        stitch(&mut bands)?;
        let pieces = plan.map(bands.into_iter(), |band| {
            let mut labelled = band.labelled.map_or_else(|| walk.label(band.layers), Ok)?;
            for (label, is_reached) in band.on_seams.into_iter().zip(band.is_reached) {
                labelled.is_reached[label as usize] = is_reached;
            }
            Ok((labelled.part.layers.start, labelled.part.own_bits(), walk.select(&labelled)?))
        })?;
        let mut reached = Self::empty(frame)?;
        for (first_layer, own_bits, bits) in pieces {
            reached.bits.copy(first_layer * layout.layer_bits(), &bits, own_bits);
        }
        Ok(reached)
    }
}

/// Cuts a grid into bands, as many for each thread.
fn cut(plan: &Plan, layout: &BitLayout) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
    let bands = if layout.is_empty() {
        0
    } else {
        (layout.bits() / BAND_PIXELS).min(layout.layers() / FEWEST_LAYERS)
    };
    Plan { threads: bands.max(1).next_multiple_of(plan.workers()), ..*plan }.cut(layout)
}

/// Passes on what is reached from band to band, in both directions.
fn stitch(bands: &mut [Band]) -> Result<()> {
    let mut forest = Forest::new(1 + bands.iter().map(|band| band.on_seams.len()).sum::<usize>())?;
    // A band's regions are the nodes from `first` on.
    let (mut first, mut first_above, mut above) = (OUTSIDE + 1, 0, &[][..]);
    for Band { is_reached, seams: [halo, last], .. } in &*bands {
        checkpoint();
        for (node, _) in (first..).zip(is_reached).filter(|&(_, &is_reached)| is_reached) {
            forest.unite(node, OUTSIDE);
        }
        for (ours, theirs) in halo.iter().zip(above) {
            forest.unite(first + ours, first_above + theirs);
        }
        (first, first_above, above) = (first + is_reached.len() as u32, first, last);
    }
    let flags = bands.iter_mut().flat_map(|band| &mut band.is_reached);
    for (is_reached, node) in flags.zip(OUTSIDE + 1..) {
        *is_reached = forest.root(node) == OUTSIDE;
    }
    Ok(())
}

struct Walk<'a> {
    mask: &'a Mask,
    plan: &'a Plan,
    /// Whether some step moves along each axis of the scan, and so can enter at that axis's ends.
    is_open: [bool; 3],
}

impl Walk<'_> {
    fn label(&self, layers: Range<usize>) -> Result<Labelled> {
        let part = Part::label(self.plan, self.mask, &self.mask.frame, layers, None)?;
        Ok(Labelled { is_reached: self.on_edge(&part)?, part })
    }

    fn band(&self, layers: Range<usize>) -> Result<Band> {
        let labelled = self.label(layers.clone())?;
        let Labelled { part, is_reached } = &labelled;
        let is_last = layers.end == self.mask.frame.layout.layers();
        let seams = [part.halo(), if is_last { &[] } else { part.last_layer() }];
        let mut on_seams = collected(seams[0].iter().chain(seams[1]).copied())?;
        on_seams.dedup();
        on_seams.sort_unstable();
        on_seams.dedup();
        let index = |label: &u32| on_seams.partition_point(|other| other < label) as u32;
        let [halo, last] = seams.map(|labels| collected(labels.iter().map(index)));
        let is_reached = collected(on_seams.iter().map(|&label| is_reached[label as usize]))?;
        let is_light =
            part.runs.count() as f32 * FEWEST_PIXELS_PER_RUN <= part.runs.layout.bits() as f32;
        let labelled = is_light.then_some(labelled);
        Ok(Band { layers, labelled, on_seams, is_reached, seams: [halo?, last?] })
    }

    /// The pixels of the regions that are reached.
    fn select(&self, Labelled { part, is_reached }: &Labelled) -> Result<Bitmap> {
        dispatch!(self.plan.level, isa => part.select(isa, |label| is_reached[label as usize]))
    }

    /// For 0 and each local label, whether it has a pixel on an open edge of the grid.
    fn on_edge(&self, part: &Part) -> Result<Vec<bool>> {
        let (Frame { layout, .. }, runs) = (self.mask.frame, &part.runs);
        let is_edge = |axis: usize, at: usize| {
            self.is_open[axis] && (at == 0 || at + 1 == layout.shape[axis])
        };
        let mut on_edge = filled(false, part.count as usize + 1)?;
        let mut touch = |run: usize| on_edge[part.labels[run] as usize] = true;
        let (planes, rows) = layout.span(part.layers.clone());
        dispatch!(self.plan.level, _isa => for plane in planes {
            for row in rows.clone() {
                let first = part.position([plane, row, 0]);
                let last = first + layout.cols() - 1;
                if is_edge(0, plane) || is_edge(1, row) {
                    (runs.count_before(first) + 1..=runs.count_before(last + 1)).for_each(&mut touch);
                } else if self.is_open[2] {
                    // Run 0 stands in for a clear pixel, which spares a branch that narrow grids miss.
                    for end in [first, last] {
                        touch(runs.count_before(end + 1) * usize::from(runs.pixels.get(end)));
                    }
                }
            }
        });
        on_edge[0] = false;
        Ok(on_edge)
    }
}
