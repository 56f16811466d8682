//! The arrays of the crate `ndarray`.
//!
//! A grid borrows all the memory between its first sample and its last. The gaps of a view may be lent
//! to a writer, so a view with gaps needs the whole array beside it, which proves that they are not.

use ndarray::{ArrayView, AsArray, Dimension};

use crate::{Error, Grid, Result, Sample};

impl<'a, T: Sample> Grid<'a, T> {
    /// Views any slice of an array, such as a crop, a channel or every second row.
    ///
    /// ```
    /// use ndarray::{array, s};
    ///
    /// let array = array![[1, 2, 3], [4, 5, 6]];
    /// let corners = isles::Grid::part_of(&array, array.slice(s![..;-1, ..;2]))?;
    /// assert!(corners.iter().eq([4, 6, 1, 3]));
    /// assert!(isles::Grid::part_of(&array, array.clone().view()).is_err());
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn part_of<W: Dimension, D: Dimension>(
        whole: impl AsArray<'a, T, W>,
        part: ArrayView<'_, T, D>,
    ) -> Result<Self> {
        let expected = "without gaps: for a slice, pass the whole array to `Grid::part_of`";
        let samples = whole.into().to_slice_memory_order();
        let samples = samples.ok_or(Error::Value { name: "the array", expected })?;
        let offset = part.as_ptr().addr().wrapping_sub(samples.as_ptr().addr()) / size_of::<T>();
        Self::strided(samples, part.shape(), part.strides(), offset)
    }
}

impl<'a, T: Sample, D: Dimension> TryFrom<ArrayView<'a, T, D>> for Grid<'a, T> {
    type Error = Error;

    fn try_from(view: ArrayView<'a, T, D>) -> Result<Self> {
        Self::part_of(view.clone(), view)
    }
}
