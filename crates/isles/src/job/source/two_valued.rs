//! The check that an array is a mask, which costs one pass at the speed of memory.

use isles_core::SimdLevel;
use isles_io::raster;

use crate::{Grid, Result, Sample};

impl<T: Sample> Grid<'_, T> {
    /// The one value beside 0 and NaN that the grid has, if it has any. A second such value is an
    /// error, since the grid is then no mask. Pixels that are not 0 in `missing` do not count.
    ///
    /// ```
    /// assert_eq!(isles::Grid::new(&[0, 255, 255], &[1, 3])?.only_nonzero(None)?, Some(255));
    /// assert!(isles::Grid::new(&[0, 1, 2], &[1, 3])?.only_nonzero(None).is_err());
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn only_nonzero(&self, missing: Option<&Grid<'_, u8>>) -> Result<Option<T>> {
        let mut search = Search { found: None, has_second: false };
        match missing {
            Some(missing) => {
                self.shape.require_same(&missing.shape)?;
                let present = self.iter().zip(missing.iter()).filter(|&(_, flag)| flag == 0);
                present.for_each(|(sample, _)| search.see(&[sample]));
            }
            None => SimdLevel::best().run(
                #[inline(always)]
                || self.scan(&mut search),
            ),
        }
        if search.has_second { Err(raster::Error::Ambiguous.into()) } else { Ok(search.found) }
    }

    /// Shows the search every sample, in the order of memory, until it has found a second value.
    #[inline(always)]
    fn scan(&self, search: &mut Search<T>) {
        /// The samples between two looks at whether the search can end.
        const STRETCH: usize = 1 << 12;
        if self.shape.pixels() == 0 {
            return;
        }
        let (samples, mut first, strides) = self.memory();
        let mut axes = std::array::from_fn::<_, 3, _>(|axis| {
            let (side, stride) = (self.shape.sides[axis], strides[axis]);
            first -= if stride < 0 { (side - 1) * stride.unsigned_abs() } else { 0 };
            if side == 1 || stride == 0 { (usize::MAX, 1) } else { (stride.unsigned_abs(), side) }
        });
        axes.sort_unstable();
        // Lines that follow each other in memory are one line.
        for _ in 0..2 {
            if axes[0].0.checked_mul(axes[0].1) == Some(axes[1].0) {
                axes = [(axes[0].0, axes[0].1 * axes[1].1), axes[2], (usize::MAX, 1)];
            }
        }
        let [(step, len), (row, rows), (plane, planes)] = axes;
        let (mut gathered, mut pace) = ([T::default(); 256], isles_core::Pace::default());
        for line in 0..planes * rows {
            let start = first + line / rows * plane + line % rows * row;
            for from in (0..len).step_by(if step == 1 { STRETCH } else { gathered.len() }) {
                let (rest, left) = (&samples[start + from * step..], len - from);
                let stretch = if step == 1 {
                    &rest[..left.min(STRETCH)]
                } else {
                    let stretch = &mut gathered[..left.min(256)];
                    stretch.iter_mut().enumerate().for_each(|(nth, to)| *to = rest[nth * step]);
                    stretch
                };
                search.see(stretch);
                pace.advance(stretch.len());
                if search.has_second {
                    return;
                }
            }
        }
    }
}

struct Search<T> {
    found: Option<T>,
    has_second: bool,
}

impl<T: Sample> Search<T> {
    #[inline(always)]
    fn see(&mut self, samples: &[T]) {
        // NaN is neither above nor below. The fold has no branch, so that it is vectorised.
        let is_nonzero = |sample: T| (sample > T::default()) | (sample < T::default());
        let has_other = |than: T| {
            samples.iter().fold(false, |any, &sample| any | (is_nonzero(sample) & (sample != than)))
        };
        if has_other(self.found.unwrap_or_default()) {
            self.found = self.found.or_else(|| samples.iter().copied().find(|&it| is_nonzero(it)));
            self.has_second |= has_other(self.found.unwrap_or_default());
        }
    }
}
