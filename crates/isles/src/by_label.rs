//! Label images: each value is one region, connected or not.
//!
//! The grid is labelled by value, and the pieces that share a value are then united. The regions
//! are numbered from 1 as ever, and their ids stand beside them, so no cost follows the greatest id.

use std::sync::Arc;

use crate::lists::collect;
use crate::regions::Naming;
use crate::sample::sealed::Sample as _;
use crate::sample_type::{SampleType, with_type};
use crate::{Error, Label, Order, Regions, Result, Sample};

impl Regions {
    /// The id of each region of a label image, in ascending order. Other regions have none.
    ///
    /// ```
    /// let pixels = isles::Grid::new(&[900, 0, 900, -4], &[1, 4])?.by_label(Some(0));
    /// let regions = isles::Labeller::new().label(&pixels)?;
    /// assert_eq!(regions.ids(), Some(&[-4, 900][..]));
    /// assert_eq!(regions.to_vec::<u8>()?, [2, 0, 2, 1]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn ids(&self) -> Option<&[i128]> {
        match &self.naming {
            Naming::Ids(ids, _) => Some(ids),
            Naming::Numbers | Naming::Values => None,
        }
    }

    /// As [`paint`](Self::paint), but with the [`ids`](Self::ids) in place of the labels if there
    /// are any, and with `background` in the pixels of no region.
    pub fn paint_ids<L: Label + Sample>(
        &self,
        out: &mut [L],
        order: Order,
        background: L,
    ) -> Result<()> {
        let id = |label: u64| self.ids().map_or(label.into(), |ids| ids[label as usize - 1]);
        let ends = [1, self.count()].into_iter().filter(|_| self.count() > 0);
        if let Some(id) = ends.map(id).find(|&id| L::from_integer(id).to_integer() != Some(id)) {
            return Err(Error::IdOverflow { id });
        }
        // The engine's background is 0. Flipping bits before and after makes it any other value.
        let flip = background.to_raw();
        let canvas = self.shape.canvas(L::ink(out), order)?;
        self.labelling.paint_as(canvas, |label| id(label) as u64 ^ flip)?;
        if flip != 0 {
            out.iter_mut().for_each(|pixel| *pixel = L::from_raw(pixel.to_raw() ^ flip));
        }
        Ok(())
    }

    /// Makes one region of all that were found with the same value, whose type is `sample`.
    pub(crate) fn unite_equal_values(&mut self, sample: SampleType) -> Result<()> {
        let mut pieces = collect(self.labelling.values()?.into_iter().zip(1..))?;
        let id_of = with_type!(sample, T => id_of::<T> as fn(u64) -> Result<i128>);
        let rank = with_type!(sample, T => (|raw| T::from_raw(raw).rank()) as fn(u64) -> u64);
        pieces.iter_mut().for_each(|(value, _)| *value = rank(*value));
        isles_core::sort_by_key(&mut pieces, |&(rank, _)| rank);

        let mut labels = crate::lists::filled(0, pieces.len() + 1)?;
        let mut ids = Vec::new();
        for equals in pieces.chunk_by(|one, other| one.0 == other.0) {
            crate::lists::push(&mut ids, id_of(equals[0].0)?)?;
            equals.iter().for_each(|&(_, piece): &(u64, usize)| labels[piece] = ids.len() as u64);
        }
        self.labelling.relabel(labels, ids.len() as u64);
        self.naming = Naming::Ids(Arc::new(ids), sample);
        Ok(())
    }
}

/// The id that a value of this type stands for, as the engine holds it.
pub(crate) fn id_of_value(sample: SampleType, raw: u64) -> Result<i128> {
    with_type!(sample, T => id_of::<T>(T::from_raw(raw).rank()))
}

/// The id that the sample of this rank stands for. A float must be whole, and fit an `i64`.
fn id_of<T: Sample>(rank: u64) -> Result<i128> {
    let sample = T::from_rank(rank);
    let whole = || {
        let (float, bound) = (sample.to_float(), -(i64::MIN as f64));
        (float.fract() == 0.0 && (-bound..bound).contains(&float)).then_some(float as i128)
    };
    sample.to_integer().or_else(whole).ok_or_else(|| Error::Id { found: format!("{sample:?}") })
}
