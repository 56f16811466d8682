//! Labels some consecutive layers with no knowledge of the rest of the grid.

use std::ops::Range;

use crate::Result;
use crate::bits::bitmap::Bitmap;
use crate::bits::mask::Mask;
use crate::bits::packable::Packable;
use crate::bits::runs::Runs;
use crate::grid::layout::{Frame, Pixel};
use crate::grid::neighbourhood::Neighbourhood;
use crate::isa::{Isa, SimdLevel, dispatch, window};
use crate::join::contacts::{Contacts, Pairs};
use crate::join::forest::Forest;
use crate::join::links::Link;
use crate::memory::allocation::foresee;
use crate::memory::buffer::Buffer;
use crate::work::plan::Plan;

/// Labelled layers. Every part but a grid's first begins with a halo: a second copy of the layer
/// before its own, by whose runs it is stitched to the previous part.
#[derive(Debug)]
pub(crate) struct Part {
    pub runs: Runs,
    /// The grid's layers that are this part's own.
    pub layers: Range<usize>,
    /// Each run's local label. Local labels count from 1 in scan order, halo included.
    pub labels: Buffer<u32>,
    pub count: u32,
}

/// Pixels side by side that belong to one region.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// The first pixel, in scan order: see [`Frame::turn`].
    pub start: Pixel,
    /// The number of pixels.
    pub len: usize,
    /// The region.
    pub label: usize,
}

impl Part {
    /// Labels a source in as many parts as the plan asks for. A source that is a slab of a stream
    /// continues from `previous`.
    pub fn label_all(
        plan: &Plan,
        source: &dyn Packable,
        frame: &Frame,
        previous: Option<&Self>,
    ) -> Result<Vec<Self>> {
        let cuts = plan.cut(&frame.layout);
        if cuts.len() > 1 {
            foresee(Runs::least_bytes(&frame.layout))?;
        }
        plan.map(cuts, |layers| Self::label(plan, source, frame, layers, previous))
    }

    /// Labels some layers of a source, as one part of those that [`Self::label_all`] makes.
    #[inline]
    pub fn label(
        plan: &Plan,
        source: &dyn Packable,
        frame: &Frame,
        layers: Range<usize>,
        previous: Option<&Self>,
    ) -> Result<Self> {
        let near = plan.neighbourhood.turned(frame);
        let passed = previous.map_or(0, |part| part.layers.end);
        let above = previous.filter(|_| layers.start == 0).map(|part| &part.runs);
        let packed = layers.start.saturating_sub(1)..layers.end;
        let runs = Runs::find(plan.level, source, frame, packed, above, near.joins_sideways())?;
        Self::new(plan.level, runs, near, passed + layers.start..passed + layers.end)
    }

    /// Labels a mask. If it makes only one part, its bits serve as they are.
    #[inline]
    pub fn label_mask(plan: &Plan, mask: Mask) -> Result<Vec<Self>> {
        let (frame, layout) = (mask.frame, mask.frame.layout);
        if plan.cut(&layout).len() != 1 {
            return Self::label_all(plan, &mask, &frame, None);
        }
        let near = plan.neighbourhood.turned(&frame);
        let runs = Runs::of_mask(plan.level, layout, mask.bits, near.joins_sideways())?;
        Ok(vec![Self::new(plan.level, runs, near, 0..layout.layers())?])
    }

    #[inline(always)]
    fn new(
        level: SimdLevel,
        runs: Runs,
        near: Neighbourhood,
        layers: Range<usize>,
    ) -> Result<Self> {
        let (labels, count) = join(level, &runs, near)?;
        Ok(Self { runs, layers, labels, count })
    }

    /// The grid's layer at which the bits begin.
    #[inline(always)]
    fn first_layer(&self) -> usize {
        self.layers.start.saturating_sub(1)
    }

    /// The positions of the part's own layers.
    #[inline(always)]
    pub fn own_bits(&self) -> Range<usize> {
        let layout = &self.runs.layout;
        (if self.layers.start > 0 { layout.layer_bits() } else { 0 })..layout.bits()
    }

    /// The position of a pixel of the grid, given in scan order.
    #[inline(always)]
    pub fn position(&self, pixel: Pixel) -> usize {
        self.runs.layout.position(pixel) - self.first_layer() * self.runs.layout.layer_bits()
    }

    /// The local labels of the halo's runs.
    pub fn halo(&self) -> &[u32] {
        &self.labels[1..=self.runs.count_before(self.own_bits().start)]
    }

    /// The local labels of the last layer's runs.
    pub fn last_layer(&self) -> &[u32] {
        let layout = &self.runs.layout;
        let before = self.runs.count_before(layout.bits() - layout.layer_bits());
        &self.labels[before + 1..=self.runs.count()]
    }

    /// Gives `visit` each run of the part's own layers, with its local label. `VOLUME` must be
    /// true for a volume; false makes a picture faster.
    #[inline(always)]
    pub fn for_each_run<const VOLUME: bool>(&self, level: SimdLevel, mut visit: impl FnMut(Run)) {
        let layout = self.runs.layout;
        let (by_layer, by_row) =
            (Divisor::new(layout.layer_bits()), Divisor::new(layout.row_bits()));
        let (first_layer, halo) = (self.first_layer(), self.halo().len());
        self.runs.for_spans(level, &mut move |first, spans| {
            let of_halo = (halo + 1).saturating_sub(first).min(spans.len());
            for (&[position, stop], &label) in
                spans[of_halo..].iter().zip(&self.labels[first + of_halo..])
            {
                let (layer, rest) = by_layer.divide(position);
                let start = if VOLUME && layout.volume {
                    let (row, col) = by_row.divide(rest as u32);
                    [first_layer + layer, row, col]
                } else {
                    [0, first_layer + layer, rest]
                };
                visit(Run { start, len: (stop - position) as usize, label: label as usize });
            }
        });
    }

    /// The pixels whose local label `keep` accepts.
    #[inline(always)]
    pub fn select(&self, isa: impl Isa, keep: impl Fn(u32) -> bool) -> Result<Bitmap> {
        self.runs.select(
            isa,
            #[inline(always)]
            |first| {
                let labels: &[u32; 64] = window(&self.labels, first);
                isa.test::<u32>(|run| keep(labels[run]))
            },
        )
    }
}

/// Joins the runs that touch, and numbers the regions.
fn join(level: SimdLevel, runs: &Runs, near: Neighbourhood) -> Result<(Buffer<u32>, u32)> {
    match runs.values.as_ref().map(|values| &values.of_run[..]) {
        None => dispatch!(level, isa => join_alike(isa, runs, near, |_, _| true)),
        Some(values) => dispatch!(level, isa => {
            join_alike(isa, runs, near, |one, other| values[one] == values[other])
        }),
    }
}

#[inline(always)]
fn join_alike(
    isa: impl Isa,
    runs: &Runs,
    near: Neighbourhood,
    alike: impl Fn(usize, usize) -> bool + Copy,
) -> Result<(Buffer<u32>, u32)> {
    let mut forest = Forest::with_room(runs.count())?;
    let mut links = [None; 12];
    let mut slots = links.iter_mut();
    Link::for_each(near, &runs.layout, runs.values.is_some(), |link| {
        if let Some(slot) = slots.next() {
            *slot = Some(link);
        }
    });
    let (mut contacts, mut pairs) = (Contacts::new(), Pairs::new());
    for block in runs.blocks() {
        // Nodes are made just before they are needed, so that they are still in the cache.
        forest.grow_to(runs.before[block.end] as usize + 64);
        for (nth, link) in links.iter().map_while(Option::as_ref).enumerate() {
            let is_compared =
                runs.values.as_ref().is_none_or(|values| block.start * 64 >= values.compared_from);
            let link = if is_compared { *link } else { link.without_skipping() };
            contacts.find(runs, &link, block.clone());
            if nth == 0 && link.is_certain() {
                contacts.adopt(isa, runs, forest.parents());
            }
            contacts.skip(runs, &link);
            contacts.list(
                isa,
                runs,
                &mut pairs,
                #[inline(always)]
                |pairs| forest.unite_all(isa, pairs, alike),
            );
        }
    }
    Ok(forest.into_labels(isa, runs.count()))
}

/// Division by a multiplication, exact for 32-bit numbers and any divisor from 2 on.
///
/// The reciprocal is 2^64 / divisor, rounded up. That adds less than 2^-32 to a quotient, whose
/// fraction is at least 1 / divisor short of the next whole number.
#[derive(Clone, Copy)]
struct Divisor {
    divisor: usize,
    reciprocal: u64,
}

impl Divisor {
    #[inline(always)]
    fn new(divisor: usize) -> Self {
        Self { divisor, reciprocal: u64::MAX / divisor as u64 + 1 }
    }

    /// The quotient and the remainder.
    #[inline(always)]
    fn divide(self, number: u32) -> (usize, usize) {
        let quotient = ((u128::from(self.reciprocal) * u128::from(number)) >> 64) as usize;
        debug_assert_eq!(quotient, number as usize / self.divisor);
        (quotient, number as usize - quotient * self.divisor)
    }
}
