//! Labels each slab of a stream alone, and tells which of their pieces are one region.
//!
//! A slab's [`Labelling`] is then that of an ordinary grid, and all that works on one works on it.
//! The price is a *bridge* at each cut: the two layers on either side are labelled together, and
//! stitched to both slabs as if they were a part between them.

use crate::bits::packable::Packable;
use crate::join::part::Part;
use crate::join::seams::{Ids, Merge, Seams};
use crate::memory::allocation::reserve;
use crate::stream::fingerprint;
use crate::{Fault, Frame, Labelling, Plan, Result};

/// Gives the pieces of a stream's slabs their ids. Those count from 1 in the order of first sight.
#[derive(Debug, Default)]
pub struct Chain {
    seams: Seams,
    last: Option<Labelling>,
    /// The slabs of this pass so far, and what each was like in the first pass.
    slabs: usize,
    fingerprints: Vec<u64>,
}

/// The regions of one slab.
#[derive(Debug)]
pub struct Pieces {
    /// The slab, labelled alone.
    pub labelling: Labelling,
    /// The earlier ids that this slab has shown to be one region, in the order in which it did.
    pub merges: Vec<Merge>,
    ids: Ids,
}

impl Pieces {
    /// The id of the region that a piece belongs to, as far as is known. Several may have the same.
    #[inline]
    pub fn id(&self, label: u32) -> u64 {
        self.ids.of(label)
    }

    /// The pieces that begin after the slab's first layer have an id each to themselves: this one
    /// and those after it, in the order of their labels. In the first slab all pieces do.
    pub fn first_own_id(&self) -> u64 {
        self.ids.earlier + 1
    }
}

impl Chain {
    /// Adds the next slab, which has the row-major `frame` and is otherwise like the earlier ones.
    pub fn push(&mut self, plan: &Plan, source: &dyn Packable, frame: Frame) -> Result<Pieces> {
        let labelling = Labelling::new(plan, source, frame)?;
        let count = u32::try_from(labelling.count()).map_err(|_| Fault::TooLarge)?;
        self.compare(fingerprint(&frame, labelling.parts()))?;
        let mut merges = Vec::new();
        let Some([mut first, last]) = labelling.end_layers()? else {
            return Ok(Pieces { labelling, merges, ids: Ids::default() });
        };
        match self.last.replace(labelling.clone()) {
            Some(above) => {
                let bridge = Part::label(plan, source, &frame, 0..1, above.parts().last())?;
                self.seams.stitch(&bridge, &mut merges)?;
            }
            None => first.clear(),
        }
        let ids = self.seams.stitch_labels(&first, count, &last, &mut merges)?;
        Ok(Pieces { labelling, merges, ids })
    }

    /// The number of ids that have been given out.
    pub fn ids(&self) -> u64 {
        self.seams.ids()
    }

    /// The ids of the regions that reach the last layer so far, and so may go on. They may repeat.
    pub fn open(&self) -> &[u64] {
        self.seams.open()
    }

    /// Goes back before the first slab. The same slabs then get the same ids again, and any other
    /// is [`Fault::Changed`].
    pub fn rewind(&mut self) {
        (self.seams, self.last, self.slabs) = (Seams::default(), None, 0);
    }

    fn compare(&mut self, fingerprint: u64) -> Result<()> {
        if self.slabs == self.fingerprints.len() {
            reserve(&mut self.fingerprints, 1)?;
            self.fingerprints.push(fingerprint);
        }
        self.slabs += 1;
        if self.fingerprints[self.slabs - 1] == fingerprint { Ok(()) } else { Err(Fault::Changed) }
    }
}
