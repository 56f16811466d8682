//! [`isles::chunks`] for `isles.dask`.

use isles::chunks::{self, Settled, Size};
use isles::job::Warning;
use isles_core::collected;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::{Output, with_integer_type};
use crate::error::{Keywords, Result, detached};
use crate::job::{Job, Warned};
use crate::regions::Regions;
use crate::sources::Source;

/// The fields of [`Settled`].
pub type Numbers = (bool, Option<(f64, Option<i128>)>, Option<[f64; 3]>, Option<(f64, f64)>);

/// See [`isles::Job::settle_chunks`]. `read` gives the slab of a number.
pub fn settle(
    job: &isles::Job<'static>,
    (shape, like): (&[usize], &Source),
    slabs: usize,
    read: &Bound<'_, PyAny>,
) -> Result<Warned<(Numbers, usize, usize)>> {
    let (py, read, mut failure) = (read.py(), read.as_unbound(), None);
    let like = like.view(py)?;
    let found = detached(py, || {
        Ok(job.settle_chunks((shape, like), slabs, &mut |nth, visit| {
            let shown = Python::attach(|py| -> Result<()> {
                let slab: Source = read.bind(py).call1((nth,))?.extract()?;
                Ok(visit(slab.view(py)?)?)
            });
            shown.map_err(|error| {
                failure = Some(error);
                isles::Error::Changed
            })
        })?)
    });
    let (Settled { is_noise, cut, noise, range }, halo, step) = failure.map_or(found, Err)?;
    let warning = is_noise.then(|| Warning::Noise.spelled(&Keywords("")));
    Ok((((is_noise, cut, noise, range), halo, step), Vec::from_iter(warning)))
}

/// The pairs are side by side.
#[pyfunction]
pub fn links<'py>(
    py: Python<'py>,
    joint: &Regions,
    pieces: PyReadonlyArray1<'py, u64>,
) -> Result<Bound<'py, PyArray1<u64>>> {
    let pieces = pieces.as_array();
    let links = detached(py, || Ok(chunks::links(&joint.0, pieces.iter().copied())?))?;
    Ok(PyArray1::from_vec(py, links.into_flattened()))
}

#[pyfunction]
pub fn unite<'py>(
    py: Python<'py>,
    counts: Vec<usize>,
    firsts: PyReadonlyArray1<'py, i64>,
    links: PyReadonlyArray1<'py, u64>,
) -> Result<(Bound<'py, PyArray1<i64>>, i64)> {
    let (firsts, links) =
        (firsts.as_slice().map_err(PyErr::from)?, links.as_slice().map_err(PyErr::from)?);
    let (labels, count) =
        detached(py, || Ok(chunks::unite(&counts, firsts, links.as_chunks().0)?))?;
    Ok((PyArray1::from_vec(py, labels), count))
}

/// Whether each region stays after the job's steps. Equal `values` are of one class, and a region is on
/// the border if its entry there is not 0.
#[pyfunction]
pub fn sift<'py>(
    job: &Job,
    areas: PyReadonlyArray1<'py, u64>,
    values: PyReadonlyArray1<'py, u64>,
    borders: PyReadonlyArray1<'py, u64>,
) -> Result<Bound<'py, PyArray1<bool>>> {
    let (py, steps) = (areas.py(), job.job.steps_in_pixels()?);
    let (areas, values, borders) = (areas.as_array(), values.as_array(), borders.as_array());
    let stays = detached(py, || {
        let sizes = areas.iter().zip(values).zip(borders);
        let size = |((&area, &value), &border)| Size {
            area,
            value,
            is_on_border: border != 0,
            ..Size::default()
        };
        Ok(chunks::sift(&steps, &collected(sizes.map(size))?)?)
    })?;
    Ok(PyArray1::from_vec(py, stays))
}

/// Replaces each label by the item of `numbers` at that index.
#[pyfunction]
pub fn renumber(
    py: Python<'_>,
    mut labels: Output<'_>,
    numbers: PyReadonlyArray1<'_, i64>,
) -> Result<()> {
    let numbers = numbers.as_slice().map_err(PyErr::from)?;
    with_integer_type!(labels.array(), L => {
        let labels = labels.items::<L>()?;
        detached(py, || {
            labels.iter_mut().for_each(|label| *label = numbers[*label as usize] as L);
            Ok(())
        })
    })
}
