//! How the regions of one grid lie over those of another.
//!
//! Each row of the one is merged with the same row of the other, so the cost follows their runs.

use std::borrow::Cow;

use isles_core::{Frame, Labelling};

use super::contingency::{Contingency, Pair};
use super::id_pairs::FlatIds;
use super::totals::column;
use super::{Column, Columns};
use crate::lists::collect;
use crate::regions::Naming;
use crate::sample_type::SampleType;
use crate::{Error, Grid, Input, Labeller, Opt, Regions, Result, Spacing};

/// How well regions match the true ones. See [`Regions::score`]. A share of nothing is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The number of pairs that match.
    pub matched: u64,
    /// The number of regions that match no true one.
    pub spurious: u64,
    /// The number of true regions that none matches.
    pub missed: u64,
    /// The share of the regions that match.
    pub precision: f64,
    /// The share of the true regions that match.
    pub recall: f64,
    /// The share of both together that match.
    pub f1: f64,
    /// The mean intersection over union of the matches.
    pub mean_iou: f64,
    /// Twice the pixels that the two foregrounds share, over the sum of their pixels.
    pub dice: f64,
    /// Panoptic quality: `f1` times `mean_iou`, and 0 if there are regions but no matches.
    pub pq: f64,
}

impl Score {
    /// The intersection over union above which two regions usually count as a match.
    pub const DEFAULT_IOU: f64 = 0.5;

    /// Refuses a threshold that is no share.
    pub fn check_iou(iou: f64) -> Result<()> {
        let (option, expected) = (Opt::Iou, "a number from 0 to 1");
        if (0.0..=1.0).contains(&iou) {
            Ok(())
        } else {
            Err(Error::OptionValue { option, expected })
        }
    }

    /// As a table of one row.
    pub(crate) fn row(&self) -> Result<Columns> {
        let Self { matched, spurious, missed, precision, recall, f1, mean_iou, dice, pq } = *self;
        let mut columns = Vec::new();
        for (name, count) in [("matched", matched), ("spurious", spurious), ("missed", missed)] {
            columns.push(Column::new(name, column([count as i64].into_iter())?));
        }
        let names = ["precision", "recall", "f1", "mean_iou", "dice", "pq"];
        for (name, share) in names.into_iter().zip([precision, recall, f1, mean_iou, dice, pq]) {
            columns.push(Column::new(name, column([share].into_iter())?));
        }
        Ok(Columns { rows: 1, columns, over_missing: 0 })
    }
}

/// [`Regions::score`] of the regions of two inputs. Plain label images are not labelled for it.
pub fn score_inputs(
    labeller: &Labeller,
    found: &Input<'_>,
    truth: &Input<'_>,
    iou: f64,
) -> Result<Score> {
    Score::check_iou(iou)?;
    let (grid, level) = (found.sides(), labeller.plan(found.sides().volume)?.level);
    match FlatIds::of_both(found, truth) {
        Some(images) => Contingency::of_ids(&images, grid.pixels(), level)?.score(iou),
        None => labeller.label(found)?.score(&labeller.label(truth)?, iou),
    }
}

impl Regions {
    /// A row for each of these regions and each of the `other` grid that share pixels, in ascending
    /// order.
    ///
    /// The columns are `label_a` and `label_b`, then `overlap`, `area_a` and `area_b` in pixels or
    /// in the unit of a spacing, and `iou`: the intersection over the union.
    ///
    /// ```
    /// use isles::{Grid, Labeller};
    ///
    /// let label = |pixels| Labeller::new().label(&Grid::new(pixels, &[1, 4])?.by_label(Some(0)));
    /// let pairs = label(&[4, 4, 4, 0])?.overlap(&label(&[0, 7, 9, 9])?, None)?;
    /// let column = |name| pairs.get(name).unwrap().to_floats();
    /// assert_eq!(column("label_b")?, [7.0, 9.0]);
    /// assert_eq!(column("iou")?, [1.0 / 3.0, 0.25]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn overlap(&self, other: &Self, spacing: Option<Spacing>) -> Result<Columns> {
        let sides = spacing.map(|spacing| spacing.sides(&self.shape)).transpose()?;
        Contingency::of(self, other)?.columns([&self.naming, &other.naming], sides)
    }

    /// Scores these regions against the `truth`. Two may match if their intersection over union is above
    /// `iou`, which is from 0 to 1. Matches are one to one, as many as can be, and among those they have
    /// the greatest sum of that.
    ///
    /// ```
    /// use isles::{Grid, Labeller};
    ///
    /// let label = |pixels| Labeller::new().label(&Grid::new(pixels, &[1, 5])?.by_label(Some(0)));
    /// let score = label(&[1, 1, 1, 0, 2])?.score(&label(&[0, 8, 8, 0, 0])?, 0.5)?;
    /// assert_eq!((score.matched, score.spurious, score.missed), (1, 1, 0));
    /// assert_eq!((score.precision, score.recall), (0.5, 1.0));
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn score(&self, truth: &Self, iou: f64) -> Result<Score> {
        Score::check_iou(iou)?;
        Contingency::of(self, truth)?.score(iou)
    }

    /// The column `within`: for each region, the id or label of the one of the `other` grid that
    /// covers most of it, or 0 if none covers any. A tie goes to the lower.
    ///
    /// ```
    /// use isles::{Grid, Labeller};
    ///
    /// let spots = Labeller::new().label(&Grid::new(&[1, 1, 1, 0, 1], &[1, 5])?.nonzero())?;
    /// let nuclei = Labeller::new().label(&Grid::new(&[3, 8, 8, 8, 0], &[1, 5])?.by_label(Some(0)))?;
    /// assert_eq!(spots.within(&nuclei)?.to_floats()?, [8.0, 0.0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn within(&self, other: &Self) -> Result<Column> {
        let mut most = self.each(Pair { labels: [0; 2], pixels: 0 })?;
        for pair in Contingency::of(self, other)?.pairs {
            let most = &mut most[pair.labels[0] as usize - 1];
            *most = if pair.pixels > most.pixels { pair } else { *most };
        }
        let ids = most.iter().map(|pair| match (pair.labels[1], other.ids()) {
            (label @ 1.., Some(ids)) => ids[label as usize - 1],
            (label, _) => label.into(),
        });
        let ids = match other.naming {
            Naming::Ids(_, SampleType::U64) => column(ids.map(|id| id as u64))?,
            _ => column(ids.map(|id| id as i64))?,
        };
        Ok(Column::new("within", ids))
    }

    /// The labelling, with its runs along the same axis as those of `frame`, which has this shape.
    /// A grid is scanned in the order of its memory, so two may differ in that.
    pub(super) fn labelling_along(&self, frame: Frame) -> Result<Cow<'_, Labelling>> {
        if frame == self.labelling.frame() {
            return Ok(Cow::Borrowed(&self.labelling));
        }
        let labels = self.to_vec::<u32>()?;
        let pixels = Grid::new(&labels, self.shape())?.by_value(Some(0)).selection;
        let mut pieces = Labelling::new(self.labelling.plan(), &pixels, frame)?;
        let owners = collect([0].into_iter().chain(pieces.values()?))?;
        pieces.relabel(owners, self.count());
        Ok(Cow::Owned(pieces))
    }
}
