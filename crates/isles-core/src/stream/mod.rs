//! Labels a grid that arrives in slabs of layers, holding only the latest part.
//!
//! The slabs of a stream must agree in all but their number of layers.

pub(crate) mod chain;

use crate::grid::canvas::Canvas;
use crate::grid::layout::Frame;
use crate::grid::samples::Selection;
use crate::join::part::Part;
use crate::join::seams::{Ids, Merge, Numbering, Seams};
use crate::labelling::paint::{Ink, paint_parts};
use crate::labelling::tally::{Ledger, Tally, tally_part};
use crate::memory::allocation::{filled, reserve};
use crate::work::plan::Plan;
use crate::{Fault, Result};

/// A stream that counts regions. The other streams are built on it.
#[derive(Debug, Default)]
pub struct CountStream {
    seams: Seams,
    last: Option<Part>,
}

/// A labelled and stitched slab.
struct Slab<'a> {
    frame: Frame,
    parts: &'a [Part],
    ids: &'a [Ids],
    merges: &'a [Merge],
}

impl Slab<'_> {
    /// Adds the weights of its pixels, which go by their rows, to those of their ids.
    fn weigh(&self, plan: &Plan, of_rows: &[f64], of_ids: &mut Vec<f64>) -> Result<()> {
        let pieces = plan.map(self.parts.iter(), |part| {
            let (mut weights, of_rows) = (
                filled(0.0, part.count as usize)?,
                of_rows.get(..part.layers.end).ok_or(Fault::Changed)?,
            );
            part.for_each_run::<false>(plan.level, |run| {
                weights[run.label - 1] += of_rows[run.start[1]] * run.len as f64;
            });
            Ok(weights)
        })?;
        for (ids, weights) in self.ids.iter().zip(pieces) {
            let (inherited, new) = weights.split_at(ids.inherited.len());
            ids.inherited.iter().zip(inherited).for_each(|(&id, it)| of_ids[id as usize - 1] += it);
            reserve(of_ids, new.len())?;
            of_ids.extend_from_slice(new);
        }
        for merge in self.merges {
            let absorbed = std::mem::replace(&mut of_ids[merge.absorbed as usize - 1], f64::NAN);
            of_ids[merge.into as usize - 1] += absorbed;
        }
        Ok(())
    }
}

impl CountStream {
    /// Adds the next slab.
    pub fn push(&mut self, plan: &Plan, slab: &Selection<'_>) -> Result<()> {
        self.push_then(plan, slab, |_| Ok(()))
    }

    /// The number of regions so far.
    pub fn count(&self) -> u64 {
        self.seams.count()
    }

    fn push_then(
        &mut self,
        plan: &Plan,
        slab: &Selection<'_>,
        then: impl FnOnce(Slab<'_>) -> Result<()>,
    ) -> Result<()> {
        let frame = slab.row_major_frame()?;
        let passed = self.last.as_ref().map_or(0, |part| part.layers.end);
        let so_far = frame.layout.with_layers(passed.saturating_add(frame.layout.layers()));
        Frame::new(so_far.shape, so_far.volume, false)?;

        let mut parts = Part::label_all(plan, slab, &frame, self.last.as_ref())?;
        let mut merges = Vec::new();
        let ids = parts.iter().map(|part| self.seams.stitch(part, &mut merges));
        let ids: Vec<_> = ids.collect::<Result<_>>()?;
        then(Slab { frame, parts: &parts, ids: &ids, merges: &merges })?;
        self.last = parts.pop().or(self.last.take());
        Ok(())
    }
}

/// A stream that measures regions.
#[derive(Debug, Default)]
pub struct TallyStream {
    stream: CountStream,
    ledger: Ledger,
    /// The weight of each id from 1, or NaN once it has been absorbed.
    weights: Vec<f64>,
}

impl TallyStream {
    /// Adds the next slab.
    pub fn push(&mut self, plan: &Plan, slab: &Selection<'_>) -> Result<()> {
        self.push_weighted(plan, slab, &[])
    }

    /// The same, with a weight for the pixels of each row of the whole picture, or with none.
    pub fn push_weighted(
        &mut self,
        plan: &Plan,
        slab: &Selection<'_>,
        of_rows: &[f64],
    ) -> Result<()> {
        self.stream.push_then(plan, slab, |slab| {
            if !of_rows.is_empty() {
                slab.weigh(plan, of_rows, &mut self.weights)?;
            }
            let pieces = plan.map(slab.parts.iter(), |part| tally_part(plan.level, part, 0))?;
            slab.ids.iter().zip(pieces).try_for_each(|(ids, piece)| self.ledger.add(ids, piece))?;
            self.ledger.merge(slab.merges);
            Ok(())
        })
    }

    /// Each region's weight, in label order.
    pub fn take_weights(&mut self) -> Vec<f64> {
        self.weights.retain(|weight| !weight.is_nan());
        std::mem::take(&mut self.weights)
    }

    /// Each region's tally, in label order.
    pub fn finish(self) -> Vec<Tally> {
        self.ledger.finish()
    }
}

/// What a slab was like in the first pass, to notice if the second differs.
pub(crate) fn fingerprint(frame: &Frame, parts: &[Part]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(ODD);
    parts.iter().fold(frame.layout.layers() as u64, |hash, part| {
        let runs = &part.runs;
        let words = runs.pixels.body().iter().chain(runs.starts.body()).chain(runs.run_values());
        words.fold(mix(hash, part.count.into()), |hash, &word| mix(hash, word))
    })
}

/// The first of two passes that write a label image: it finds which pieces are one region.
#[derive(Debug, Default)]
pub struct NumberStream {
    stream: CountStream,
    merges: Vec<Merge>,
    fingerprints: Vec<u64>,
}

impl NumberStream {
    /// Adds the next slab.
    pub fn push(&mut self, plan: &Plan, slab: &Selection<'_>) -> Result<()> {
        self.stream.push_then(plan, slab, |slab| {
            reserve(&mut self.merges, slab.merges.len())?;
            self.merges.extend_from_slice(slab.merges);
            self.fingerprints.push(fingerprint(&slab.frame, slab.parts));
            Ok(())
        })
    }

    /// Starts the second pass.
    pub fn finish(self) -> PaintStream {
        PaintStream {
            count: self.stream.count(),
            stream: CountStream::default(),
            numbering: Numbering::new(self.merges),
            fingerprints: self.fingerprints.into_iter(),
        }
    }
}

/// The second pass, which takes the same slabs with the same plan and paints their final labels.
#[derive(Debug)]
pub struct PaintStream {
    count: u64,
    stream: CountStream,
    numbering: Numbering,
    fingerprints: std::vec::IntoIter<u64>,
}

impl PaintStream {
    /// The number of regions in the whole grid.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Paints the next slab. The labels must fit the type.
    pub fn paint<T: Ink>(
        &mut self,
        plan: &Plan,
        slab: &Selection<'_>,
        canvas: Canvas<'_, T>,
    ) -> Result<()> {
        self.stream.push_then(plan, slab, |slab| {
            if self.fingerprints.next() != Some(fingerprint(&slab.frame, slab.parts)) {
                return Err(Fault::Changed);
            }
            let table = |nth: usize| {
                self.numbering.table(&slab.ids[nth], slab.parts[nth].count, T::from_label).map(Some)
            };
            paint_parts(plan, slab.parts, &slab.frame.layout, canvas, table)
        })
    }
}
