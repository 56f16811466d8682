//! The commonest call, from start to end in one step.
//!
//! On a small array, checking options and allocating in Python would cost more than labelling.

use isles::{Connectivity, Input, Labeller};
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::arrays::{Array, Output, grid, with_sample_type};
use crate::error::{Result, detached, guarded};

/// Fewer cells than this take microseconds, which is less than handing the GIL over may.
const FEWEST_DETACHED: usize = 1 << 12;

/// Labels a contiguous mask with plain options. For anything else, right or wrong, it gives `None`
/// and leaves the call to the general path.
#[pyfunction]
#[pyo3(signature = (image, connectivity, threads, /))]
pub fn label_plain<'py>(
    image: &Bound<'py, PyAny>,
    connectivity: &Bound<'py, PyAny>,
    threads: &Bound<'py, PyAny>,
) -> Result<Option<(Array<'py>, u64)>> {
    let Ok(cells) = image.cast_exact::<PyUntypedArray>() else {
        return Ok(None);
    };
    let (Some(input), Some(labeller)) = (mask(cells), labeller(cells, connectivity, threads))
    else {
        return Ok(None);
    };
    let mut out = Output::empty_like::<i32>(cells)?;
    let (order, labels) = (out.order(), out.items::<i32>()?);
    let work = || {
        let regions = labeller.label(&input)?;
        regions.paint(labels, order)?;
        Ok(regions.count())
    };
    let count =
        if cells.len() < FEWEST_DETACHED { guarded(work)? } else { detached(image.py(), work)? };
    Ok(Some((out.into_array(), count)))
}

fn mask<'a>(cells: &'a Array<'_>) -> Option<Input<'a>> {
    if !cells.is_contiguous() || i32::try_from(cells.len()).is_err() {
        return None;
    }
    with_sample_type!(cells, T => grid::<T>(cells).map(|grid| grid.nonzero())).ok()
}

fn labeller(
    cells: &Array<'_>,
    connectivity: &Bound<'_, PyAny>,
    threads: &Bound<'_, PyAny>,
) -> Option<Labeller> {
    let plain =
        |option: &Bound<'_, PyAny>| option.cast_exact::<PyInt>().ok()?.extract::<u32>().ok();
    let mut labeller = Labeller::new();
    if !connectivity.is_none() {
        let fits = |&number: &u32| matches!(number, 4 | 8) == (cells.ndim() < 3);
        labeller =
            labeller.connectivity(Connectivity::new(plain(connectivity).filter(fits)?).ok()?);
    }
    if !threads.is_none() {
        labeller = labeller.threads(plain(threads).filter(|&threads| threads > 0)? as usize);
    }
    Some(labeller)
}
