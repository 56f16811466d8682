//! Which regions touch, and along how many cell faces.

use isles_core::{Fault, Neighbourhood, Segments, Touch};
use rustc_hash::FxHashMap;

use crate::wrap::Crossing;
use crate::{Connectivity, Error, Regions, Result};

/// For each pair of labels that touch, the lower first, the faces that they share across each axis.
pub(crate) type Pairs = FxHashMap<(u32, u32), [u64; 3]>;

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

    pub(crate) fn touching_pairs(&self) -> Result<Pairs> {
        let mut pairs = Pairs::default();
        self.for_touches(&self.segments()?, &mut |touches, axis| {
            pairs.try_reserve(touches.len()).map_err(|_| Fault::OutOfMemory)?;
            for &Touch { labels: [one, other], faces } in touches {
                pairs.entry((one.min(other), one.max(other))).or_default()[axis] +=
                    u64::from(faces);
            }
            Ok(())
        })?;
        Ok(pairs)
    }
}
