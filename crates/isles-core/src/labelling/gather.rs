//! Passes over the runs of a labelling, which gather something for each region.

use super::{Labelling, Scan};
use crate::Result;
use crate::join::part::{Part, Run};
use crate::labelling::tally::{Ledger, Tally, tally_part};
use crate::memory::allocation::filled;

/// So many totals cost nothing worth saving.
const FEW_PIECES: u64 = 1 << 16;
/// The index of no region.
const DROPPED: usize = usize::MAX;

impl Labelling {
    /// Each region's tally, in label order.
    pub fn tallies(&self) -> Result<Vec<Tally>> {
        let Scan { plan, frame, parts, ids, merges, .. } = &*self.scan;
        // The first part's list becomes the whole table, and growing it would cost more than
        // filling it.
        let later = parts.iter().skip(1).map(|part| part.count as usize).sum();
        let room = |part: &Part| if part.layers.start == 0 { later } else { 0 };
        let mut pieces = plan.map(parts.iter(), |part| tally_part(plan.level, part, room(part)))?;
        let scanned = if ids.is_empty() {
            pieces.pop().unwrap_or_default()
        } else {
            let mut ledger = Ledger::default();
            ids.iter().zip(pieces).try_for_each(|(ids, tallies)| ledger.add(ids, tallies))?;
            ledger.merge(merges);
            ledger.finish()
        };
        let Some(renamed) = &self.renamed else {
            let mut tallies = scanned;
            if frame.transposed {
                tallies.iter_mut().for_each(|tally| *tally = tally.turned(frame));
            }
            return Ok(tallies);
        };
        let mut tallies = filled(Tally::EMPTY, self.count as usize)?;
        for (tally, &label) in scanned.iter().zip(&renamed[1..]).filter(|&(_, &label)| label != 0) {
            tallies[label as usize - 1].merge(&tally.turned(frame));
        }
        Ok(tallies)
    }

    /// Gives `visit` every run of every region, in scan order.
    #[inline]
    pub fn for_each_run(&self, mut visit: impl FnMut(Run)) -> Result<()> {
        for (nth, part) in self.scan.parts.iter().enumerate() {
            let labels =
                if self.is_plain() { Vec::new() } else { self.table(nth, |at| at as usize)? };
            part.for_each_run::<true>(self.scan.plan.level, |run| {
                let label = labels.get(run.label).copied().unwrap_or(run.label);
                if label != 0 {
                    visit(Run { label, ..run });
                }
            });
        }
        Ok(())
    }

    /// Adds each region's runs to a total of its own. Every part is summed up alone, on a thread
    /// if there is one, and `merge` then adds up the totals of a region's parts.
    ///
    /// `add` gets the runs in batches. Each one's `label` is the index of its total.
    pub fn accumulate<A: Clone + Default + Send>(
        &self,
        add: &(dyn Fn(&mut [A], &[Run]) + Sync),
        merge: fn(&mut A, &A),
    ) -> Result<Vec<A>> {
        let Scan { plan, parts, .. } = &*self.scan;
        let mut totals = filled(A::default(), self.count as usize)?;
        // A total for each piece is a waste where the regions are far fewer.
        if parts.len() < 2 || self.scan.count > 2 * self.count + FEW_PIECES {
            for nth in 0..parts.len() {
                self.run_batches(nth, &self.indices(nth)?, &mut |runs| add(&mut totals, runs));
            }
            return Ok(totals);
        }
        let sums = plan.map(0..parts.len(), |nth| {
            let indices = self.indices(nth)?;
            let mut own = filled(DROPPED, indices.len())?;
            (0..own.len()).filter(|&at| indices[at] != DROPPED).for_each(|at| own[at] = at);
            let mut pieces = filled(A::default(), indices.len())?;
            self.run_batches(nth, &own, &mut |runs| add(&mut pieces, runs));
            Ok((indices, pieces))
        })?;
        for (indices, pieces) in sums {
            for (index, piece) in indices.into_iter().zip(&pieces) {
                if let Some(total) = totals.get_mut(index) {
                    merge(total, piece);
                }
            }
        }
        Ok(totals)
    }

    /// For each of the nth part's local labels, its region counted from 0, or [`DROPPED`].
    fn indices(&self, nth: usize) -> Result<Vec<usize>> {
        self.table(nth, |label| (label as usize).wrapping_sub(1))
    }

    /// Gives `visit` the nth part's runs with these `labels` in place of their local ones.
    fn run_batches(&self, nth: usize, labels: &[usize], visit: &mut dyn FnMut(&[Run])) {
        const BATCH: usize = 256;
        let (mut batch, mut len) = ([Run { start: [0; 3], len: 0, label: 0 }; BATCH], 0);
        self.scan.parts[nth].for_each_run::<true>(self.scan.plan.level, |run| {
            let label = labels[run.label];
            batch[len % BATCH] = Run { label, ..run };
            len += usize::from(label != DROPPED);
            if len == BATCH {
                visit(&batch[..std::mem::take(&mut len)]);
            }
        });
        visit(&batch[..len]);
    }

    /// For each region, a number that its runs do not exceed.
    pub fn run_counts(&self) -> Result<Vec<usize>> {
        let mut counts = filled(0, self.count as usize)?;
        for (nth, part) in self.scan.parts.iter().enumerate() {
            let indices = self.indices(nth)?;
            for &local in &part.labels[1..=part.runs.count()] {
                if let Some(count) = counts.get_mut(indices[local as usize]) {
                    *count += 1;
                }
            }
        }
        Ok(counts)
    }

    /// Each region's value as [`Lane::to_raw`](crate::Lane::to_raw) gives it, or 0 for a mask.
    pub fn values(&self) -> Result<Vec<u64>> {
        let mut values = filled(0, self.count as usize)?;
        for (nth, part) in self.scan.parts.iter().enumerate() {
            let indices = self.indices(nth)?;
            for (&value, &local) in part.runs.run_values().iter().zip(part.labels.iter()) {
                if let Some(of) = values.get_mut(indices[local as usize]) {
                    *of = value;
                }
            }
        }
        Ok(values)
    }

    /// The index of each region's first pixel in the owner's row-major order.
    pub fn first_pixels(&self) -> Result<Vec<usize>> {
        let frame = self.frame();
        let [_, rows, cols] = frame.shape();
        let strides = frame.turn([rows.saturating_mul(cols), cols, 1]);
        let mut firsts = filled(usize::MAX, self.count as usize)?;
        self.for_each_run(|run| {
            let first = &mut firsts[run.label - 1];
            *first = (*first).min((0..3).map(|axis| run.start[axis] * strides[axis]).sum());
        })?;
        Ok(firsts)
    }
}
