//! The commonest calls, from start to end in one step.
//!
//! On a small array, checking options and allocating in Python would cost more than labelling.

use isles::{Connectivity, Input, Labeller, Spacing};
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use crate::arrays::{Array, Item, Output, grid, is_bool, is_viewable, with_sample_type};
use crate::error::{Result, detached, guarded};
use crate::query::{Flood, alike};

/// Fewer pixels than this take microseconds, which is less than handing the GIL over may.
const FEWEST_DETACHED: usize = 1 << 12;

/// Labels a contiguous mask with plain options. For anything else, right or wrong, it gives `None`
/// and leaves the call to the general path. So do all the functions here.
#[pyfunction]
#[pyo3(signature = (image, connectivity, threads, /))]
pub fn label_plain<'py>(
    image: &Bound<'py, PyAny>,
    connectivity: &Bound<'py, PyAny>,
    threads: &Bound<'py, PyAny>,
) -> Result<Option<(Array<'py>, u64)>> {
    let Some((pixels, labeller, input)) = plain_mask(image, [connectivity, threads], true)? else {
        return Ok(None);
    };
    let mut out = Output::empty_like::<i32>(pixels)?;
    let (order, labels) = (out.order(), out.items::<i32>()?);
    let count = run(pixels, || {
        let regions = labeller.label(&input)?;
        regions.paint(labels, order)?;
        Ok(regions.count())
    })?;
    Ok(Some((out.into_array(), count)))
}

/// Counts the regions of a mask with any strides.
#[pyfunction]
#[pyo3(signature = (image, connectivity, threads, /))]
pub fn count_plain<'py>(
    image: &Bound<'py, PyAny>,
    connectivity: &Bound<'py, PyAny>,
    threads: &Bound<'py, PyAny>,
) -> Result<Option<u64>> {
    let Some((pixels, labeller, input)) = plain_mask(image, [connectivity, threads], false)? else {
        return Ok(None);
    };
    run(pixels, || Ok(labeller.count(&input)?)).map(Some)
}

/// Fills the holes of a contiguous mask.
#[pyfunction]
#[pyo3(signature = (image, connectivity, threads, /))]
pub fn fill_plain<'py>(
    image: &Bound<'py, PyAny>,
    connectivity: &Bound<'py, PyAny>,
    threads: &Bound<'py, PyAny>,
) -> Result<Option<Array<'py>>> {
    let Some((pixels, labeller, input)) = plain_mask(image, [connectivity, threads], true)? else {
        return Ok(None);
    };
    let mut out = Output::zeros_like::<bool>(pixels)?;
    let (order, filled) = (out.order(), out.items::<bool>()?);
    run(pixels, || Ok(labeller.mark_filled(&input, filled, order)?))?;
    Ok(Some(out.into_array()))
}

/// The distances within a mask in C order, in pixels.
#[pyfunction]
#[pyo3(signature = (image, connectivity, threads, /))]
pub fn distance_plain<'py>(
    image: &Bound<'py, PyAny>,
    connectivity: &Bound<'py, PyAny>,
    threads: &Bound<'py, PyAny>,
) -> Result<Option<Array<'py>>> {
    let mask = plain_mask(image, [connectivity, threads], true)?;
    let Some((pixels, labeller, input)) = mask.filter(|mask| mask.0.is_c_contiguous()) else {
        return Ok(None);
    };
    let mut out = Output::empty_like::<f32>(pixels)?;
    let distances = out.items::<f32>()?;
    run(pixels, || Ok(labeller.distance(&input, &Spacing::default(), false, distances)?))?;
    Ok(Some(out.into_array()))
}

/// The array, if it is a mask that `i32` could number, with its labeller and its foreground.
fn plain_mask<'a, 'py>(
    image: &'a Bound<'py, PyAny>,
    [connectivity, threads]: [&Bound<'py, PyAny>; 2],
    must_be_contiguous: bool,
) -> Result<Option<(&'a Array<'py>, Labeller, Input<'a>)>> {
    let Ok(pixels) = image.cast_exact::<PyUntypedArray>() else {
        return Ok(None);
    };
    let is_plain = (1..=3).contains(&pixels.ndim())
        && (pixels.is_contiguous() || !must_be_contiguous)
        && i32::try_from(pixels.len()).is_ok()
        && is_viewable(pixels);
    let Some(labeller) = labeller(pixels, connectivity, Some(threads)).filter(|_| is_plain) else {
        return Ok(None);
    };
    let input = with_sample_type!(pixels, T => mask::<T>(pixels))?;
    Ok(input.map(|input| (pixels, labeller, input)))
}

/// Floods a picture or a volume with no tolerance, from a tuple that names one of its pixels.
#[pyfunction]
#[pyo3(signature = (image, seed, connectivity, /))]
pub fn flood_plain(
    image: &Bound<'_, PyAny>,
    seed: &Bound<'_, PyAny>,
    connectivity: &Bound<'_, PyAny>,
) -> Result<Option<Flood>> {
    let (Ok(pixels), Ok(seed)) =
        (image.cast_exact::<PyUntypedArray>(), seed.cast_exact::<PyTuple>())
    else {
        return Ok(None);
    };
    let seed: Option<Vec<_>> = seed.iter().map(|index| Some(plain(&index)? as usize)).collect();
    let is_inside = |seed: &Vec<usize>| {
        seed.len() == pixels.ndim()
            && seed.len() > 1
            && seed.iter().zip(pixels.shape()).all(|(at, side)| at < side)
    };
    let (Some(seed), Some(labeller)) =
        (seed.filter(is_inside), labeller(pixels, connectivity, None))
    else {
        return Ok(None);
    };
    let Ok(input) = alike(pixels, &seed, 0.0) else {
        return Ok(None);
    };
    let flood = run(pixels, || Ok(labeller.flood(&input, &seed)?))?;
    // A seed that is NaN has no region, and the general path warns of that.
    Ok(flood.contains(&seed).then_some(Flood(flood)))
}

fn run<T: Send>(pixels: &Array<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if pixels.len() < FEWEST_DETACHED { guarded(work) } else { detached(pixels.py(), work) }
}

fn plain(number: &Bound<'_, PyAny>) -> Option<u32> {
    number.cast_exact::<PyInt>().ok()?.extract().ok()
}

fn mask<'a, T: Item>(pixels: &'a Array<'_>) -> Result<Option<Input<'a>>> {
    let grid = grid::<T>(pixels)?;
    let is_mask = is_bool(pixels) || run(pixels, || Ok(grid.only_nonzero(None).is_ok()))?;
    Ok(is_mask.then(|| grid.nonzero()))
}

fn labeller(
    pixels: &Array<'_>,
    connectivity: &Bound<'_, PyAny>,
    threads: Option<&Bound<'_, PyAny>>,
) -> Option<Labeller> {
    let mut labeller = Labeller::new();
    if connectivity.is_none() && isles_io::raster::may_be_colour(pixels.shape()) {
        return None;
    }
    if !connectivity.is_none() {
        let fits = |&number: &u32| matches!(number, 4 | 8) == (pixels.ndim() < 3);
        labeller =
            labeller.connectivity(Connectivity::new(plain(connectivity).filter(fits)?).ok()?);
    }
    if let Some(threads) = threads.filter(|threads| !threads.is_none()) {
        labeller = labeller.threads(plain(threads).filter(|&threads| threads > 0)? as usize);
    }
    Some(labeller)
}
