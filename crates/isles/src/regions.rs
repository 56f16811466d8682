//! The result of a labelling.

use std::fmt;
use std::sync::Arc;

use isles_core::{Forest, Labelling, Mask, filled, zeros};

use crate::lists::{collect, with_capacity};
use crate::sample_type::SampleType;
use crate::shape::Shape;
use crate::{Connectivity, Label, Labeller, Order, Result};

/// The regions of a grid, numbered from 1 by their first pixel in row-major order. Those of a label
/// image are numbered in the order of their [`ids`](Self::ids).
///
/// They are held as runs of pixels, in far less memory than a label image, and do not borrow the
/// grid.
///
/// ```
/// use isles::{Grid, Labeller};
///
/// let mut regions = Labeller::new().label(&Grid::new(&[
///     1, 0, 1, 1,
///     0, 0, 1, 0,
/// ], &[2, 4])?.nonzero())?;
/// assert_eq!(regions.count(), 2);
/// assert_eq!(regions.label_at(&[1, 2]), Some(2));
///
/// regions.try_retain(|label| label == 2)?;
/// assert_eq!(regions.to_vec::<i32>()?, [
///     0, 0, 1, 1,
///     0, 0, 1, 0,
/// ]);
/// # Ok::<(), isles::Error>(())
/// ```
#[derive(Clone)]
pub struct Regions {
    pub(crate) labelling: Labelling,
    pub(crate) shape: Shape,
    /// The sample type, unless the regions are those of a mask.
    pub(crate) values: Option<SampleType>,
    pub(crate) naming: Naming,
    /// The axes whose opposite edges are neighbours.
    pub(crate) wrap: [bool; 3],
    /// The regions of the same scan that were dropped for touching the edge. They are still neighbours.
    pub(crate) cropped: Option<Arc<Labelling>>,
}

/// What tells regions apart in a table.
#[derive(Clone)]
pub(crate) enum Naming {
    /// Their labels.
    Numbers,
    /// Their labels, with their values beside them.
    Values,
    /// The ids that they have in a label image of this type.
    Ids(Arc<Vec<i128>>, SampleType),
}

impl Naming {
    pub fn of(values: Option<SampleType>) -> Self {
        if values.is_some() { Self::Values } else { Self::Numbers }
    }
}

impl Regions {
    #[inline]
    pub(crate) fn new(labelling: Labelling, values: Option<SampleType>) -> Self {
        let (shape, naming) = (Shape::of(&labelling.frame()), Naming::of(values));
        Self { labelling, shape, values, naming, wrap: [false; 3], cropped: None }
    }

    /// The number of regions, which is also the greatest label.
    #[inline]
    pub fn count(&self) -> u64 {
        self.labelling.count()
    }

    /// The length of each of the grid's axes.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.shape.as_slice()
    }

    /// The label at a pixel: 0 in the background, and `None` outside the grid.
    #[inline]
    pub fn label_at(&self, pixel: &[usize]) -> Option<u64> {
        self.labelling.label_at(self.shape.pixel(pixel)?)
    }

    /// The row-major index of each region's first pixel.
    pub fn first_pixels(&self) -> Result<Vec<usize>> {
        Ok(self.labelling.first_pixels()?)
    }

    /// Keeps the regions whose label `keep` accepts, and numbers them afresh in the same order.
    /// `keep` is called once for each label, in ascending order.
    /// If the system refuses memory, the regions are as they were.
    pub fn try_retain(&mut self, keep: impl FnMut(u64) -> bool) -> Result<()> {
        if let Naming::Ids(ids, _) = &mut self.naming
            && Arc::get_mut(ids).is_none()
        {
            *ids = Arc::new(collect(ids.iter().copied())?);
        }
        self.retain_in(with_capacity(self.count() as usize + 1)?, keep);
        Ok(())
    }

    /// Remembers the regions whose label `is_cropped` accepts, which are about to be dropped.
    pub(crate) fn remember_cropped(&mut self, is_cropped: impl FnMut(u64) -> bool) -> Result<()> {
        let mut cropped = self.labelling.try_clone()?;
        cropped.retain_in(with_capacity(self.count() as usize + 1)?, is_cropped);
        self.cropped = Some(Arc::new(cropped));
        Ok(())
    }

    /// As `clone`, but an error if memory is refused.
    pub fn try_clone(&self) -> Result<Self> {
        let labelling = self.labelling.try_clone()?;
        Ok(Self { labelling, naming: self.naming.clone(), cropped: self.cropped.clone(), ..*self })
    }

    pub(crate) fn retain_in(&mut self, labels: Vec<u64>, mut keep: impl FnMut(u64) -> bool) {
        let Naming::Ids(ids, _) = &mut self.naming else {
            return self.labelling.retain_in(labels, keep);
        };
        let (ids, mut kept) = (Arc::make_mut(ids), 0);
        self.labelling.retain_in(labels, |label| {
            let keeps = keep(label);
            ids[kept] = ids[label as usize - 1];
            kept += usize::from(keeps);
            keeps
        });
        ids.truncate(kept);
    }

    /// Makes one region of each set of labels, in the order of their lowest. They may have no ids.
    pub(crate) fn unite(&mut self, mut forest: Forest) -> Result<()> {
        let count = self.count() as usize;
        let (mut labels, mut united) = (filled(0, count + 1)?, 0);
        for label in 1..=count {
            let root = forest.root(label as u32) as usize;
            united += u64::from(root == label);
            labels[label] = if root == label { united } else { labels[root] };
        }
        self.labelling.relabel(labels, united);
        Ok(())
    }

    /// Writes every pixel's label into `out`, which needs one item for each pixel.
    ///
    /// A type too narrow for [`count`](Self::count) is an error, and `out` is then left as it was.
    pub fn paint<L: Label>(&self, out: &mut [L], order: Order) -> Result<()> {
        Ok(self.labelling.paint(self.shape.label_canvas(out, order, self.count())?)?)
    }

    /// The label image, in row-major order.
    pub fn to_vec<L: Label>(&self) -> Result<Vec<L>> {
        let mut out = zeros(self.shape.pixels())?;
        let canvas = self.shape.label_canvas(&mut out, Order::RowMajor, self.count())?;
        self.labelling.paint(canvas.of_zeros())?;
        Ok(out)
    }

    /// Sets the pixels of every region to true in `out`, and leaves the others as they are.
    pub fn mark(&self, out: &mut [bool], order: Order) -> Result<()> {
        let canvas = self.shape.canvas(out, order)?;
        self.mask(|_| true)?.mark(canvas);
        Ok(())
    }

    /// The pixels of the regions whose label `keep` accepts.
    #[inline]
    pub(crate) fn mask(&self, keep: impl Fn(u64) -> bool) -> Result<Mask> {
        Ok(self.labelling.mask(keep)?)
    }

    /// A labeller with the settings that found these regions.
    pub(crate) fn labeller(&self) -> Labeller {
        Labeller::new().connectivity(self.connectivity()).threads(self.labelling.plan().threads)
    }

    pub(crate) fn connectivity(&self) -> Connectivity {
        Connectivity {
            neighbourhood: self.labelling.plan().neighbourhood,
            volume: self.shape.volume,
        }
    }

    /// A list with `value` for each region.
    pub(crate) fn each<T: Clone>(&self, value: T) -> Result<Vec<T>> {
        Ok(filled(value, self.count() as usize)?)
    }
}

impl fmt::Debug for Regions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Regions")
            .field("shape", &self.shape())
            .field("count", &self.count())
            .finish_non_exhaustive()
    }
}
