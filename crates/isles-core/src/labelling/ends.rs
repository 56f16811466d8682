//! The two ends of a labelling, by which it is stitched to others.

use super::Labelling;
use crate::Result;
use crate::join::part::Part;
use crate::memory::allocation::collected;

impl Labelling {
    pub(crate) fn parts(&self) -> &[Part] {
        &self.scan.parts
    }

    /// The label of each run in the first layer and in the last, unless the grid has no pixel. There
    /// must be fewer than 2^32 regions.
    pub(crate) fn end_layers(&self) -> Result<Option<[Vec<u32>; 2]>> {
        let parts = self.parts();
        let (Some(first), Some(last)) = (parts.first(), parts.last()) else {
            return Ok(None);
        };
        let labels = |nth: usize, runs: &[u32]| {
            let table = self.table(nth, |label| label as u32)?;
            collected(runs.iter().map(|&local| table[local as usize]))
        };
        let runs = first.runs.count_before(first.runs.layout.layer_bits());
        Ok(Some([labels(0, &first.labels[1..=runs])?, labels(parts.len() - 1, last.last_layer())?]))
    }
}
