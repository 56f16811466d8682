//! The regions of a grid that is wholly in memory.

pub(crate) mod by_id;
mod ends;
mod gather;
pub(crate) mod paint;
pub(crate) mod tally;

use std::sync::Arc;

use crate::bits::mask::Mask;
use crate::bits::packable::Packable;
use crate::fault::{Fault, Result};
use crate::grid::canvas::Canvas;
use crate::grid::layout::{Frame, Pixel};
use crate::isa::dispatch;
use crate::join::part::Part;
use crate::join::seams::{Ids, Merge, Numbering, Seams};
use crate::labelling::paint::{Ink, paint_parts};
use crate::memory::allocation::{collected, filled};
use crate::work::plan::Plan;

/// Runs with an owner. The owners are numbered from 1, by their first pixel in the caller's row-major
/// order until they are [relabelled](Self::relabel).
#[derive(Clone, Debug)]
pub struct Labelling {
    scan: Arc<Scan>,
    /// The final label for each label in scan order, where they differ. A dropped region has 0,
    /// and regions that were united have the same.
    renamed: Option<Vec<u64>>,
    count: u64,
}

#[derive(Debug)]
struct Scan {
    plan: Plan,
    frame: Frame,
    parts: Vec<Part>,
    /// Each part's ids. A lone part needs none, as its local labels are in scan order already.
    ids: Vec<Ids>,
    merges: Vec<Merge>,
    numbering: Numbering,
    count: u64,
}

impl Scan {
    #[inline(always)]
    fn stitch(plan: &Plan, frame: Frame, parts: Vec<Part>) -> Result<Self> {
        let (mut merges, mut ids, mut numbering) = (Vec::new(), Vec::new(), Numbering::default());
        let count = if let [part] = &parts[..] {
            u64::from(part.count)
        } else {
            let mut seams = Seams::default();
            ids =
                parts.iter().map(|part| seams.stitch(part, &mut merges)).collect::<Result<_>>()?;
            numbering = Numbering::new(collected(merges.iter().copied())?);
            seams.count()
        };
        Ok(Self { plan: *plan, frame, parts, ids, merges, numbering, count })
    }
}

impl Labelling {
    /// Counts the regions of a source, which spares putting them in order.
    pub fn count_of(plan: &Plan, source: &dyn Packable, frame: Frame) -> Result<u64> {
        Ok(Scan::stitch(plan, frame, Part::label_all(plan, source, &frame, None)?)?.count)
    }

    /// Labels a source.
    pub fn new(plan: &Plan, source: &dyn Packable, frame: Frame) -> Result<Self> {
        Self::of_parts(plan, frame, Part::label_all(plan, source, &frame, None)?)
    }

    /// Labels a mask.
    pub fn of_mask(plan: &Plan, mask: Mask) -> Result<Self> {
        Self::of_parts(plan, mask.frame, Part::label_mask(plan, mask)?)
    }

    #[inline(always)]
    fn of_parts(plan: &Plan, frame: Frame, parts: Vec<Part>) -> Result<Self> {
        let scan = Arc::new(Scan::stitch(plan, frame, parts)?);
        let mut labelling = Self { count: scan.count, scan, renamed: None };
        if frame.transposed && labelling.count > 1 {
            let mut order = collected(labelling.first_pixels()?.into_iter().zip(1..))?;
            order.sort_unstable_by_key(|&(first, _)| first);
            let mut renamed = filled(0, order.len() + 1)?;
            for (label, (_, scanned)) in (1..).zip(order) {
                renamed[scanned] = label;
            }
            labelling.renamed = Some(renamed);
        }
        Ok(labelling)
    }

    /// A copy, if there is memory for it. The runs are shared.
    pub fn try_clone(&self) -> Result<Self> {
        let renamed = self.renamed.as_ref().map(|labels| collected(labels.iter().copied()));
        Ok(Self { scan: Arc::clone(&self.scan), renamed: renamed.transpose()?, count: self.count })
    }

    /// The number of regions.
    #[inline]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// A number that the runs of all regions together do not exceed.
    pub(crate) fn runs(&self) -> usize {
        self.scan.parts.iter().map(|part| part.runs.count()).sum()
    }

    /// The grid's frame.
    #[inline]
    pub fn frame(&self) -> Frame {
        self.scan.frame
    }

    /// The plan that the grid was labelled with.
    #[inline]
    pub fn plan(&self) -> &Plan {
        &self.scan.plan
    }

    /// The label at a pixel, or `None` outside the grid.
    #[inline]
    pub fn label_at(&self, pixel: Pixel) -> Option<u64> {
        let Scan { frame, parts, ids, numbering, .. } = &*self.scan;
        let pixel = frame.locate(pixel)?;
        let nth = parts.partition_point(|part| part.layers.end <= pixel[frame.layout.layer_axis()]);
        let part = &parts[nth];
        let local = part.labels[part.runs.at(part.position(pixel))];
        Some(self.rename(match ids.get(nth) {
            Some(ids) if local > 0 => numbering.label(ids.of(local)),
            _ => local.into(),
        }))
    }

    /// Drops the regions that `keep` refuses, and numbers the rest afresh in the same order.
    /// `labels` is an empty list to work in. With room for one more than the count, nothing is allocated.
    pub fn retain_in(&mut self, mut labels: Vec<u64>, mut keep: impl FnMut(u64) -> bool) {
        let mut kept = 0;
        labels.push(0);
        labels.extend((1..=self.count).map(|label| {
            let keeps = u64::from(keep(label));
            kept += keeps;
            kept * keeps
        }));
        self.relabel(labels, kept);
    }

    /// Gives region `n` the label `labels[n]`. That drops it if it is 0, and unites it with any
    /// other that gets the same. `labels[0]` is 0, and each of 1 to `count` occurs.
    pub fn relabel(&mut self, labels: Vec<u64>, count: u64) {
        match &mut self.renamed {
            Some(renamed) => renamed.iter_mut().for_each(|label| *label = labels[*label as usize]),
            None => self.renamed = Some(labels),
        }
        self.count = count;
    }

    /// These regions and then those of `other`, which are other regions of the same scan.
    pub fn followed_by(&self, other: &Self) -> Result<Self> {
        debug_assert!(Arc::ptr_eq(&self.scan, &other.scan));
        let label = |scanned| match other.rename(scanned) {
            0 => self.rename(scanned),
            theirs => self.count + theirs,
        };
        let renamed = Some(collected((0..=self.scan.count).map(label))?);
        Ok(Self { scan: Arc::clone(&self.scan), renamed, count: self.count + other.count })
    }

    /// Gives each region of a fresh labelling by value another value, as [`Self::values`] lists them.
    pub fn set_values(&mut self, values: &[u64]) -> Result<()> {
        for nth in 0..self.scan.parts.len() {
            let table =
                self.table(nth, |label| label.checked_sub(1).map_or(0, |at| values[at as usize]))?;
            let part = &mut Arc::get_mut(&mut self.scan).ok_or(Fault::Changed)?.parts[nth];
            let of_runs = part.runs.values.iter_mut().flat_map(|values| values.of_run.iter_mut());
            of_runs
                .zip(part.labels.iter())
                .for_each(|(value, &local)| *value = table[local as usize]);
        }
        Ok(())
    }

    /// The number of connected pieces that each region was united from.
    pub fn pieces(&self) -> Result<Vec<u64>> {
        let mut pieces = filled(u64::from(self.renamed.is_none()), self.count as usize)?;
        for &label in self.renamed.iter().flatten().filter(|&&label| label != 0) {
            pieces[label as usize - 1] += 1;
        }
        Ok(pieces)
    }

    #[inline]
    fn rename(&self, scanned: u64) -> u64 {
        self.renamed.as_ref().map_or(scanned, |renamed| renamed[scanned as usize])
    }

    /// Whether the local labels of the one part are the final ones.
    #[inline]
    fn is_plain(&self) -> bool {
        self.scan.ids.is_empty() && self.renamed.is_none()
    }

    /// A table from the nth part's local labels to `convert` of their final labels.
    fn table<T>(&self, nth: usize, convert: impl Fn(u64) -> T) -> Result<Vec<T>> {
        let Scan { parts, ids, numbering, .. } = &*self.scan;
        let lone = Ids::default();
        let (ids, count) = (ids.get(nth).unwrap_or(&lone), parts[nth].count);
        match &self.renamed {
            Some(renamed) => numbering.table(ids, count, |at| convert(renamed[at as usize])),
            None => numbering.table(ids, count, convert),
        }
    }

    /// Writes the label image. The labels must fit the type.
    pub fn paint<T: Ink>(&self, canvas: Canvas<'_, T>) -> Result<()> {
        let Scan { plan, frame, parts, .. } = &*self.scan;
        let table = |nth| (!self.is_plain()).then(|| self.table(nth, T::from_label)).transpose();
        paint_parts(plan, parts, &frame.layout, canvas.turned(frame), table)
    }

    /// Writes the low bits of `ink(label)` in each region's pixels, and 0 in the background.
    pub fn paint_as<T: Ink>(
        &self,
        canvas: Canvas<'_, T>,
        ink: impl Fn(u64) -> u64 + Sync,
    ) -> Result<()> {
        let Scan { plan, frame, parts, .. } = &*self.scan;
        let ink = |label| T::from_label(if label == 0 { 0 } else { ink(label) });
        let table = |nth| self.table(nth, ink).map(Some);
        paint_parts(plan, parts, &frame.layout, canvas.turned(frame), table)
    }

    /// The pixels of the regions that `keep` accepts.
    pub fn mask(&self, keep: impl Fn(u64) -> bool) -> Result<Mask> {
        let Scan { plan, frame, parts, .. } = &*self.scan;
        let keep = |label: u64| (label != 0) & keep(label);
        if let ([part], true) = (&parts[..], self.is_plain()) {
            let bits = dispatch!(plan.level, isa => part.select(isa, |local| keep(local.into())))?;
            return Ok(Mask { frame: *frame, bits });
        }
        let mut mask = Mask::empty(*frame)?;
        for (nth, part) in parts.iter().enumerate() {
            let kept = self.table(nth, keep)?;
            let bits =
                dispatch!(plan.level, isa => part.select(isa, |local| kept[local as usize]))?;
            mask.bits.copy(part.layers.start * frame.layout.layer_bits(), &bits, part.own_bits());
        }
        Ok(mask)
    }
}
