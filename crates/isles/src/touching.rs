//! Which regions touch, and along how many pixel faces.

use isles_core::{Fault, Neighbourhood, Segments, Touch, filled};
use rustc_hash::FxHashMap;

use crate::wrap::Crossing;
use crate::{Connectivity, Error, Regions, Result};

/// For each pair of labels that touch, the lower first, a total over their touches.
pub(crate) type Pairs<T> = FxHashMap<(u32, u32), T>;

/// The lower labels that share one table. A single table would hold its old and its new self at once
/// as it grew, and could not be interrupted then.
const LABELS_PER_TABLE: usize = 1 << 12;

impl Connectivity {
    /// The most axes along which two neighbours differ.
    pub(crate) fn reach(self) -> Result<usize> {
        let is_within = |&reach: &usize| {
            Neighbourhood::within(reach as isize, self.volume) == self.neighbourhood
        };
        (1..=3).find(is_within).ok_or(Error::NeedsStandardConnectivity)
    }
}

impl Regions {
    pub(crate) fn segments(&self) -> Result<Segments> {
        Ok(Segments::of(&self.labelling)?)
    }

    /// Gives `visit` all touches of the regions, whose `segments` these are, also those across wrapped
    /// edges. They come in batches, with the axis that their faces lie across.
    pub(crate) fn for_touches(
        &self,
        segments: &Segments,
        visit: &mut dyn FnMut(&[Touch], usize) -> isles_core::Result<()>,
    ) -> Result<()> {
        segments.for_touches(self.connectivity().reach()?, visit)?;
        self.for_each_crossing(&self.labelling, &mut |Crossing { labels, face, .. }| {
            if labels[0] == labels[1] {
                return Ok(());
            }
            Ok(visit(&[Touch { labels, faces: face.is_some().into() }], face.unwrap_or(0))?)
        })
    }

    /// The pairs that touch, in tables that ascend by the lower label. `add` is given a pair's total,
    /// some faces that the two share, and the axis that those lie across.
    pub(crate) fn touching_pairs<T: Clone + Default>(
        &self,
        add: impl Fn(&mut T, u32, usize),
    ) -> Result<Vec<Pairs<T>>> {
        let mut tables = filled(Pairs::default(), self.count() as usize / LABELS_PER_TABLE + 1)?;
        self.for_touches(&self.segments()?, &mut |touches, axis| {
            for &Touch { labels: [one, other], faces } in touches {
                let pair = (one.min(other), one.max(other));
                let table = &mut tables[pair.0 as usize / LABELS_PER_TABLE];
                table.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
                add(table.entry(pair).or_default(), faces, axis);
            }
            Ok(())
        })?;
        Ok(tables)
    }
}
