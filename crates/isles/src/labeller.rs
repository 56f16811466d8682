//! The settings of a labelling, and its two plainest uses.

use isles_core::{Labelling, Mask, Plan};

use crate::input::Joining;
use crate::{Connectivity, Error, Input, Regions, Result};

/// Finds regions. It holds only settings, so it is cheap to make and to copy.
///
/// ```
/// use isles::{Connectivity, Grid, Labeller};
///
/// let diagonal = Grid::new(&[
///     1, 0,
///     0, 1,
/// ], &[2, 2])?.nonzero();
/// assert_eq!(Labeller::new().count(&diagonal)?, 1);
/// assert_eq!(Labeller::new().connectivity(Connectivity::FOUR).count(&diagonal)?, 2);
/// # Ok::<(), isles::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Labeller {
    connectivity: Option<Connectivity>,
    threads: usize,
}

impl Labeller {
    /// A labeller with the fullest connectivity, 8 or 26, that may use every core.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which pixels count as neighbours.
    #[inline]
    #[must_use]
    pub fn connectivity(self, connectivity: Connectivity) -> Self {
        Self { connectivity: Some(connectivity), ..self }
    }

    /// Sets the most threads to use, or one for each core if 0. A small grid uses only the
    /// caller's.
    #[inline]
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The number of threads that it may use.
    pub(crate) fn workers(&self) -> usize {
        self.threads_plan().workers()
    }

    /// A plan for work to which the connectivity means nothing.
    pub(crate) fn threads_plan(&self) -> Plan {
        Plan::new(Connectivity::FOUR.neighbourhood, self.threads)
    }

    /// Counts the regions.
    pub fn count(&self, input: &Input<'_>) -> Result<u64> {
        if input.joining == Joining::ByLabel {
            return Ok(self.label(input)?.count());
        }
        let plan = self.plan(input.selection.volume)?;
        Ok(Labelling::count_of(&plan, &input.selection, input.frame()?)?)
    }

    /// Finds the regions. No label image is made until [`Regions::paint`] asks for one.
    pub fn label(&self, input: &Input<'_>) -> Result<Regions> {
        let plan = self.plan(input.selection.volume)?;
        let labelling = Labelling::new(&plan, &input.selection, input.frame()?)?;
        let mut regions = Regions::new(labelling, input.values);
        if let (Joining::ByLabel, Some(sample)) = (input.joining, input.values) {
            regions.unite_equal_values(sample)?;
        }
        Ok(regions)
    }

    #[inline]
    pub(crate) fn label_mask(&self, mask: Mask) -> Result<Regions> {
        let plan = self.plan(mask.frame().is_volume())?;
        Ok(Regions::new(Labelling::of_mask(&plan, mask)?, None))
    }

    /// The labeller that finds the background's regions.
    pub(crate) fn complement(&self, volume: bool) -> Result<Self> {
        Ok(self.connectivity(self.connectivity_in(volume)?.complement()?))
    }

    #[inline]
    pub(crate) fn plan(&self, volume: bool) -> Result<Plan> {
        Ok(Plan::new(self.connectivity_in(volume)?.neighbourhood, self.threads))
    }

    #[inline]
    fn connectivity_in(&self, volume: bool) -> Result<Connectivity> {
        match self.connectivity {
            None => Ok(Connectivity::fullest(volume)),
            Some(connectivity) if connectivity.volume == volume => Ok(connectivity),
            Some(_) => Err(Error::ConnectivityRank { axes: if volume { 3 } else { 2 } }),
        }
    }
}
