//! The pixels that the regions of one grid share with those of another.

use isles_core::{Fault, Segments, SimdLevel};
use rustc_hash::FxHashMap;

use super::catalogue::label_column;
use super::id_pairs::{FlatIds, id_pairs};
use super::scores::{Candidate, best_matches};
use super::totals::column;
use super::{Column, Columns, Score};
use crate::lists::{collect, filled, push};
use crate::regions::Naming;
use crate::{Error, Regions, Result};

/// The pixels of each pair, whose first label is in the high 32 bits.
type Shared = FxHashMap<u64, u64>;

/// Two regions, by their labels, and the pixels that they share.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub labels: [u32; 2],
    pub pixels: u64,
}

pub(crate) struct Contingency {
    /// Those of regions are in ascending order.
    pub pairs: Vec<Pair>,
    /// For either grid, the pixels of each label, from the background on.
    areas: [Vec<u64>; 2],
}

impl Contingency {
    pub fn of(one: &Regions, other: &Regions) -> Result<Self> {
        one.shape.require_same(&other.shape)?;
        let ours = one.segments()?;
        let theirs = Segments::of(&*other.labelling_along(one.labelling.frame())?)?;
        let mut shared = Shared::default();
        let counted = ours.for_overlaps(&theirs, &mut |stretches| {
            shared.try_reserve(stretches.len()).map_err(|_| Fault::OutOfMemory)?;
            for &([our, their], pixels) in stretches {
                *shared.entry(u64::from(our) << 32 | u64::from(their)).or_default() +=
                    u64::from(pixels);
            }
            Ok(())
        });
        counted?;

        let areas = |segments: Segments, of: &Regions| segments.areas(of.count() as usize);
        Self::new(shared, [areas(ours, one)?, areas(theirs, other)?])
    }

    fn new(shared: Shared, areas: [Vec<u64>; 2]) -> Result<Self> {
        let mut shared = collect(shared.into_iter())?;
        shared.sort_unstable_by_key(|&(labels, _)| labels);
        let pair = |(both, pixels): (u64, u64)| Pair {
            labels: [(both >> 32) as u32, both as u32],
            pixels,
        };
        Ok(Self { pairs: shared.into_iter().map(pair).collect(), areas })
    }

    /// The table of the pairs. With the `sides` of a pixel, areas are in their unit.
    pub fn columns(&self, namings: [&Naming; 2], sides: Option<[f64; 3]>) -> Result<Columns> {
        let pairs = || self.pairs.iter();
        let labels = |side: usize| {
            label_column(namings[side], pairs().map(|pair| pair.labels[side] as usize - 1))
        };
        let areas = |pixels: &dyn Fn(&Pair) -> u64| match sides
            .map(|sides| sides.iter().product::<f64>())
        {
            Some(pixel_size) => column(pairs().map(|pair| pixels(pair) as f64 * pixel_size)),
            None => column(pairs().map(|pair| pixels(pair) as i64)),
        };
        let columns = vec![
            Column::new("label_a", labels(0)?),
            Column::new("label_b", labels(1)?),
            Column::new("overlap", areas(&|pair| pair.pixels)?),
            Column::new("area_a", areas(&|pair| self.area(pair, 0))?),
            Column::new("area_b", areas(&|pair| self.area(pair, 1))?),
            Column::new("iou", column(pairs().map(|pair| self.iou(pair)))?),
        ];
        Ok(Columns { rows: self.pairs.len(), columns, over_missing: 0 })
    }

    /// The same with no labelling. The labels are in no stated order.
    pub(super) fn of_ids(
        images: &[FlatIds<'_>; 2],
        pixels: usize,
        level: SimdLevel,
    ) -> Result<Self> {
        let mut table = Self { pairs: Vec::new(), areas: [vec![0], vec![0]] };
        let mut known: [FxHashMap<u64, u32>; 2] =
            images.each_ref().map(|image| image.background.iter().map(|&id| (id, 0)).collect());
        for ((one, other), pixels) in id_pairs(images, pixels, level)? {
            let mut labels = [0; 2];
            for (side, id) in [one, other].into_iter().enumerate() {
                let (known, areas) = (&mut known[side], &mut table.areas[side]);
                let next = u32::try_from(areas.len()).map_err(|_| Error::TooLarge)?;
                known.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
                labels[side] = *known.entry(id).or_insert(next);
                if labels[side] == next {
                    push(areas, pixels)?
                } else {
                    areas[labels[side] as usize] += pixels
                }
            }
            if !labels.contains(&0) {
                push(&mut table.pairs, Pair { labels, pixels })?;
            }
        }
        Ok(table)
    }

    pub fn score(&self, iou: f64) -> Result<Score> {
        let [found, truth] = self.areas.each_ref().map(|areas| areas.len() as u64 - 1);
        let pairs =
            self.pairs.iter().map(|pair| Candidate { labels: pair.labels, iou: self.iou(pair) });
        let matches = best_matches(collect(pairs.filter(|pair| pair.iou > iou))?, truth as usize)?;
        // The sum of no floats is -0.
        let (matched, total) = (matches.len() as u64, matches.iter().sum::<f64>().abs());
        let shared: u64 = self.pairs.iter().map(|pair| pair.pixels).sum();
        let foregrounds: u64 = self.areas.iter().flat_map(|areas| &areas[1..]).sum();
        let share = |part: u64, whole: u64| part as f64 / whole as f64;
        Ok(Score {
            matched,
            spurious: found - matched,
            missed: truth - matched,
            precision: share(matched, found),
            recall: share(matched, truth),
            f1: share(2 * matched, found + truth),
            mean_iou: total / matched as f64,
            dice: share(2 * shared, foregrounds),
            pq: 2.0 * total / (found + truth) as f64,
        })
    }

    fn area(&self, pair: &Pair, side: usize) -> u64 {
        self.areas[side][pair.labels[side] as usize]
    }

    fn iou(&self, pair: &Pair) -> f64 {
        pair.pixels as f64 / (self.area(pair, 0) - pair.pixels + self.area(pair, 1)) as f64
    }
}

/// The same for grids that come a slab at a time.
pub(crate) struct SlabPairs {
    shared: Shared,
    areas: [Vec<u64>; 2],
}

impl SlabPairs {
    /// For grids with so many regions.
    pub fn new(counts: [u64; 2]) -> Result<Self> {
        let [ours, theirs] = counts.map(|count| {
            filled(0, u32::try_from(count).map_err(|_| Error::TooLarge)? as usize + 1)
        });
        Ok(Self { shared: Shared::default(), areas: [ours?, theirs?] })
    }

    /// Adds a slab of each grid. The regions' ids, if they have any, are their labels in the whole grid.
    pub fn add(&mut self, ours: &Regions, theirs: &Regions) -> Result<()> {
        let slab = Contingency::of(ours, theirs)?;
        let label = |side: usize, own: usize| {
            [ours, theirs][side].ids().map_or(own, |ids| ids[own - 1] as usize)
        };
        for (side, areas) in slab.areas.iter().enumerate() {
            (1..areas.len()).for_each(|own| self.areas[side][label(side, own)] += areas[own]);
        }
        self.shared.try_reserve(slab.pairs.len()).map_err(|_| Error::OutOfMemory)?;
        for Pair { labels, pixels } in slab.pairs {
            let [our, their] = [0, 1].map(|side| label(side, labels[side] as usize) as u64);
            *self.shared.entry(our << 32 | their).or_default() += pixels;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Contingency> {
        Contingency::new(self.shared, self.areas)
    }
}
