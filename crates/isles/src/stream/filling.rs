//! Fills the holes of a grid that arrives in slabs, once a [search](super::hole_search) has judged
//! them. It finds the background's pieces again, and fills all but those that are to stay empty.

use isles_core::{Chain, Frame, Labelling, Mask, Packable, Pieces};

use crate::input::Joining;
use crate::lists::{filled, reserve};
use crate::{Input, Labeller, Regions, Result};

pub(super) struct Filling {
    pub labeller: Labeller,
    pub background: Chain,
    /// The ids of the background's regions that are not filled. They end up in ascending order.
    pub empty: Vec<u64>,
    /// By value or by label, the value of the last pixel so far.
    pub latest: Option<u64>,
}

impl Filling {
    pub fn rewind(&mut self) {
        self.background.rewind();
    }

    /// Gives `take` the next slab with its holes filled.
    pub fn with_filled<R>(
        &mut self,
        slab: &Input<'_>,
        frame: Frame,
        take: impl FnOnce(&dyn Packable) -> Result<R>,
    ) -> Result<R> {
        let foreground = slab.mask(frame)?;
        let holes = self.background_of(&foreground)?;
        let (own, mut is_filled) = (holes.first_own_id(), filled(false, 1)?);
        let mut later = &self.empty[self.empty.partition_point(|&id| id < own)..];
        reserve(&mut is_filled, holes.labelling.count() as usize)?;
        is_filled.extend((1..=holes.labelling.count() as u32).map(|label| match holes.id(label) {
            id if id < own => self.empty.binary_search(&id).is_err(),
            id => later.split_off(..usize::from(later.first() == Some(&id))) == Some(&[]),
        }));
        if slab.joining == Joining::Mask {
            let holes = holes.labelling.mask(|hole| is_filled[hole as usize])?;
            return take(&slab.with_known_pixels_of(foreground, holes)?);
        }
        // Only in a grid that is one pixel wide can a slab begin with a hole.
        if !is_filled.contains(&true) && slab.shape()[1..].iter().any(|&side| side > 1) {
            return take(&slab.selection);
        }
        let plan = self.labeller.plan(frame.is_volume())?;
        let labelling = Labelling::new(&plan, &slab.selection, frame)?;
        let regions = Regions::new(labelling, slab.values);
        let segments = regions.segments_with(&holes.labelling)?;
        let (last, mut values) = (regions.count() as u32, regions.values_by_label()?);
        reserve(&mut values, is_filled.len())?;
        values.resize(last as usize + is_filled.len(), None);
        // A hole reaches no edge of the grid, so each of its segments comes just after its region.
        for label in segments.labels() {
            if label > last && is_filled[(label - last) as usize] {
                values[label as usize] = self.latest;
            }
            self.latest = values[label as usize];
        }
        take(&regions.with_data(segments, slab)?.with_values(&values))
    }

    pub fn background_of(&mut self, foreground: &Mask) -> Result<Pieces> {
        let frame = foreground.frame();
        let plan = self.labeller.complement(frame.is_volume())?.plan(frame.is_volume())?;
        let background = Mask::full(frame)?.minus(foreground);
        Ok(self.background.push(&plan, &background, frame)?)
    }
}
