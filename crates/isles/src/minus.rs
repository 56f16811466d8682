//! Taking the pixels of another grid out of regions, as a nucleus out of its cell.

use std::sync::Arc;

use isles_core::Labelling;

use crate::lists::collect;
use crate::regions::Naming;
use crate::sample_type::SampleType;
use crate::{Error, Input, Opt, Regions, Result};

impl Regions {
    /// These regions without the pixels that `taken` selects. One that is cut in two is still one, and
    /// one that is left empty goes. The others keep their [ids](Self::ids). If they had neither ids nor
    /// values and one goes, their old labels become their ids.
    ///
    /// ```
    /// use isles::{Grid, Labeller};
    ///
    /// let cells = Labeller::new().label(&Grid::new(&[1, 0, 1, 1, 1], &[1, 5])?.nonzero())?;
    /// let rest = cells.minus(&Grid::new(&[1, 0, 0, 1, 0], &[1, 5])?.nonzero())?;
    /// assert_eq!(rest.to_vec::<u8>()?, [0, 0, 1, 0, 1]);
    /// assert_eq!(rest.ids(), Some(&[2][..]));
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn minus(&self, taken: &Input<'_>) -> Result<Self> {
        self.shape.require_same(&taken.sides())?;
        if self.wrap.contains(&true) {
            return Err(Error::Conflict { option: Opt::Minus, other: Opt::Wrap });
        }
        // The regions that were dropped at the edge are still neighbours, and so lose pixels too.
        let mut all = Self { naming: Naming::Numbers, cropped: None, ..self.try_clone()? };
        if let Some(cropped) = &self.cropped {
            all.labelling = self.labelling.followed_by(cropped)?;
        }
        let remains = all.subtract(taken)?;
        let mut kept = self.try_clone()?;
        if matches!(kept.naming, Naming::Numbers)
            && remains[..self.count() as usize].contains(&false)
        {
            let ids = collect((0..self.count()).map(|index| i128::from(index) + 1))?;
            kept.naming = Naming::Ids(Arc::new(ids), SampleType::I64);
        }
        kept.try_retain(|label| remains[label as usize - 1])?;
        if all.count() > kept.count() {
            all.remember_cropped(|label| label > kept.count())?;
            all.try_retain(|label| label <= kept.count())?;
        }
        Ok(Self { naming: kept.naming, ..all }.touching())
    }

    /// Takes the pixels away, and says which of the regions so far remain.
    fn subtract(&mut self, taken: &Input<'_>) -> Result<Vec<bool>> {
        let (plan, frame) = (*self.labelling.plan(), self.labelling.frame());
        let taken = self.labeller().label_mask(taken.mask(frame)?.in_scan_order())?.segments()?;
        let rest =
            self.segments()?.mixed(&taken, |label, taken| if taken == 0 { label } else { 0 })?;
        let areas = rest.areas(self.count() as usize)?;
        let remains = collect(areas[1..].iter().map(|&area| area > 0))?;
        self.try_retain(|label| remains[label as usize - 1])?;

        let mut count = 0;
        let labels = remains.iter().map(|&remains| {
            count += u64::from(remains);
            remains.then_some(count)
        });
        let labels = collect([None].into_iter().chain(labels))?;
        let mut pieces = Labelling::new(&plan, &rest.with_values(&labels), frame)?;
        pieces.relabel(collect([0].into_iter().chain(pieces.values()?))?, count);
        pieces.set_values(&self.labelling.values()?)?;
        self.labelling = pieces;
        Ok(remains)
    }
}
