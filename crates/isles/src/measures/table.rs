//! Area, box and centroid.

use std::ops::Range;

use isles_core::Tally;

use super::unrolling::Unrolled;
use crate::regions::Naming;
use crate::sample_type::SampleType;
use crate::shape::Shape;
use crate::{Error, Regions, Result, Sample};

impl Regions {
    /// The area, box and centroid of each region.
    ///
    /// ```
    /// let grid = isles::Grid::new(&[
    ///     0, 7, 7, 7,
    ///     0, 0, 7, 0,
    /// ], &[2, 4])?;
    /// let table = isles::Labeller::new().label(&grid.by_value(Some(0)))?.measure()?;
    /// let tee = table.get(1).unwrap();
    /// assert_eq!((tee.area(), tee.rows(), tee.cols()), (4, 0..2, 1..4));
    /// assert_eq!((tee.centroid_row(), tee.centroid_col()), (0.25, 2.0));
    /// assert_eq!(table.values::<i32>()?, [7]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn measure(&self) -> Result<Table> {
        Ok(Table {
            tallies: self.labelling.tallies()?,
            shape: self.shape,
            values: self.values.filter(|_| !matches!(self.naming, Naming::Numbers)),
            unrolled: self.unrolled()?,
        })
    }
}

/// The area, box and centroid of each region, in label order. The background has no entry.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) tallies: Vec<Tally>,
    pub(super) shape: Shape,
    pub(super) values: Option<SampleType>,
    pub(super) unrolled: Unrolled,
}

impl Table {
    pub(crate) fn new(tallies: Vec<Tally>, shape: Shape, values: Option<SampleType>) -> Self {
        Self { tallies, shape, values, unrolled: Unrolled::default() }
    }

    /// The number of regions.
    #[inline]
    pub fn len(&self) -> usize {
        self.tallies.len()
    }

    /// Whether there is no region.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tallies.is_empty()
    }

    /// The region with this label.
    #[inline]
    pub fn get(&self, label: u64) -> Option<Region<'_>> {
        let tally = self.tallies.get(usize::try_from(label.checked_sub(1)?).ok()?)?;
        Some(Region { label, tally, grid: &self.shape, unrolled: &self.unrolled })
    }

    /// The regions in label order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Region<'_>> + DoubleEndedIterator + Clone {
        self.tallies.iter().enumerate().map(|(at, tally)| Region {
            label: at as u64 + 1,
            tally,
            grid: &self.shape,
            unrolled: &self.unrolled,
        })
    }

    /// The value of each region that was found by value. `T` must be the grid's own type.
    pub fn values<T: Sample>(&self) -> Result<Vec<T>> {
        if self.values != Some(T::TYPE) {
            return Err(Error::NoValues);
        }
        crate::lists::collect(self.tallies.iter().map(|tally| T::from_raw(tally.value)))
    }
}

/// One row of a [`Table`]. A picture counts as plane 0.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    label: u64,
    tally: &'a Tally,
    grid: &'a Shape,
    unrolled: &'a Unrolled,
}

impl Region<'_> {
    /// The region's label.
    #[inline]
    pub fn label(&self) -> u64 {
        self.label
    }

    /// The number of pixels.
    #[inline]
    pub fn area(&self) -> u64 {
        self.tally.area
    }

    /// The planes that the region spans.
    #[inline]
    pub fn planes(&self) -> Range<usize> {
        self.span(0)
    }

    /// The rows that the region spans.
    #[inline]
    pub fn rows(&self) -> Range<usize> {
        self.span(1)
    }

    /// The columns that the region spans.
    #[inline]
    pub fn cols(&self) -> Range<usize> {
        self.span(2)
    }

    /// The mean plane of the pixels.
    #[inline]
    pub fn centroid_plane(&self) -> f64 {
        self.centroid(0)
    }

    /// The mean row of the pixels.
    #[inline]
    pub fn centroid_row(&self) -> f64 {
        self.centroid(1)
    }

    /// The mean column of the pixels.
    #[inline]
    pub fn centroid_col(&self) -> f64 {
        self.centroid(2)
    }

    /// Whether a pixel lies on an edge of the grid. An axis that [wraps](crate::Steps::wrap), or has
    /// length 1, has no edge.
    #[inline]
    pub fn touches_border(&self) -> bool {
        touches_border(self.tally, self.grid, self.unrolled.wrap)
    }

    #[inline]
    fn span(&self, axis: usize) -> Range<usize> {
        self.tally.start[axis] as usize..self.tally.stop[axis] as usize
    }

    #[inline]
    fn centroid(&self, axis: usize) -> f64 {
        self.unrolled.centroid(self.label as usize - 1, self.tally, axis)
    }
}

#[inline]
pub(crate) fn touches_border(tally: &Tally, grid: &Shape, wrap: [bool; 3]) -> bool {
    let touches =
        |axis: usize| tally.start[axis] == 0 || tally.stop[axis] as usize == grid.sides[axis];
    let borders = grid.borders();
    (0..3).any(|axis| borders[axis] && !wrap[axis] && touches(axis))
}
