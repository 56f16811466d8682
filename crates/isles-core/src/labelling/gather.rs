//! Passes over the runs of a labelling, which gather something for each region.

use super::{Labelling, Scan};
use crate::Result;
use crate::allocation::filled;
use crate::part::{Part, Run};
use crate::tally::{Ledger, Tally, tally_part};

/// So many totals cost nothing worth saving.
const FEW_PIECES: u64 = 1 << 16;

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
    #[inline]
    pub fn accumulate<A: Clone + Default + Send>(
        &self,
        add: impl Fn(&mut A, Run) + Sync,
        merge: impl Fn(&mut A, &A),
    ) -> Result<Vec<A>> {
        let Scan { plan, parts, .. } = &*self.scan;
        let mut totals = filled(A::default(), self.count as usize)?;
        // A total for each piece is a waste where the regions are far fewer.
        if parts.len() < 2 || self.scan.count > 2 * self.count + FEW_PIECES {
            self.for_each_run(|run| add(&mut totals[run.label - 1], run))?;
            return Ok(totals);
        }
        let sums = plan.map(parts.iter().enumerate(), |(nth, part)| {
            let labels = self.table(nth, |label| label as usize)?;
            let mut pieces = filled(A::default(), labels.len())?;
            part.for_each_run::<true>(plan.level, |run| match labels[run.label] {
                0 => {}
                label => add(&mut pieces[run.label], Run { label, ..run }),
            });
            Ok((labels, pieces))
        })?;
        for (labels, pieces) in sums {
            for (label, piece) in labels.into_iter().zip(&pieces).filter(|&(label, _)| label != 0) {
                merge(&mut totals[label - 1], piece);
            }
        }
        Ok(totals)
    }

    /// For each region, a number that its runs do not exceed.
    pub fn run_counts(&self) -> Result<Vec<usize>> {
        let mut counts = filled(0, self.count as usize + 1)?;
        for (nth, part) in self.scan.parts.iter().enumerate() {
            let labels = self.table(nth, |label| label as usize)?;
            let runs = &part.labels[1..=part.runs.count()];
            runs.iter().for_each(|&local| counts[labels[local as usize]] += 1);
        }
        counts.remove(0);
        Ok(counts)
    }

    /// Each region's value as [`Lane::to_raw`](crate::Lane::to_raw) gives it, or 0 for a mask.
    pub fn values(&self) -> Result<Vec<u64>> {
        let mut values = filled(0, self.count as usize + 1)?;
        for (nth, part) in self.scan.parts.iter().enumerate() {
            let labels = self.table(nth, |label| label as usize)?;
            for (&value, &local) in part.runs.run_values().iter().zip(part.labels.iter()) {
                values[labels[local as usize]] = value;
            }
        }
        values.remove(0);
        Ok(values)
    }

    /// The index of each region's first cell in the owner's row-major order.
    pub fn first_cells(&self) -> Result<Vec<usize>> {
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
