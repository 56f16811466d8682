//! Floods from markers, and growing labels.

use isles::{Connectivity, Error, Input, Labeller, Spacing};
use isles_core::{Frame, Neighbourhood, Plan, Search, Ties};
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;

use crate::arrays::{
    Array, Output, grid, unsuitable, with_integer_type, with_sample_type, with_type,
};
use crate::error::{Result, detached};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(watershed, module)?)?;
    module.add_function(wrap_pyfunction!(grow, module)?)?;
    module.add_function(wrap_pyfunction!(nearest, module)?)
}

fn labeller(neighbours: Option<u32>, threads: usize) -> Result<Labeller> {
    let (labeller, connectivity) =
        (Labeller::new().threads(threads), neighbours.map(Connectivity::new));
    Ok(connectivity.transpose()?.map_or(labeller, |chosen| labeller.connectivity(chosen)))
}

fn spacing(sizes: Option<Vec<f64>>) -> Result<Spacing> {
    Ok(sizes.map_or(Ok(Spacing::default()), |sizes| Spacing::new(&sizes))?)
}

fn nonzero<'a>(pixels: &'a Array<'_>) -> Result<Input<'a>> {
    with_sample_type!(pixels, T => Ok(grid::<T>(pixels)?.nonzero()))
}

/// The shape of a row-major output, where one axis is one row.
fn row_major_shape(out: &Output<'_>) -> Result<Vec<usize>> {
    match out.array().shape() {
        _ if !out.array().is_c_contiguous() => Err(unsuitable().into()),
        &[cols] => Ok(vec![1, cols]),
        shape => Ok(shape.to_vec()),
    }
}

/// `labels` is a fresh copy of the markers.
#[pyfunction]
fn watershed(
    relief: &Array<'_>,
    mask: Option<&Array<'_>>,
    neighbours: Option<u32>,
    mut labels: Output<'_>,
) -> Result<()> {
    let (labeller, mask) = (labeller(neighbours, 0)?, mask.map(nonzero).transpose()?);
    with_sample_type!(relief, T => {
        let heights = grid::<T>(relief)?;
        with_integer_type!(labels.array(), L => {
            let labels = labels.items::<L>()?;
            detached(relief.py(), || Ok(labeller.watershed(&heights, mask.as_ref(), labels)?))
        })
    })
}

#[pyfunction]
fn grow(
    py: Python<'_>,
    mut labels: Output<'_>,
    distance: f64,
    sizes: Option<Vec<f64>>,
) -> Result<()> {
    let (shape, spacing) = (row_major_shape(&labels)?, spacing(sizes)?);
    with_integer_type!(labels.array(), L => {
        let labels = labels.items::<L>()?;
        detached(py, || Ok(Labeller::new().grow(labels, &shape, distance, &spacing)?))
    })
}

/// Grows unsigned labels with SciPy's ties and arithmetic. `distances` may be empty.
#[pyfunction]
fn nearest(
    py: Python<'_>,
    mut labels: Output<'_>,
    within: f64,
    sides: [f64; 3],
    mut distances: Output<'_>,
) -> Result<()> {
    let frame = match row_major_shape(&labels)?[..] {
        [rows, cols] => Frame::new([1, rows, cols], false, false),
        [planes, rows, cols] => Frame::new([planes, rows, cols], true, false),
        _ => return Err(unsuitable().into()),
    };
    let search =
        Search { frame: frame.or(Err(Error::TooLarge))?, sides, within, ties: Ties::First };
    let (plan, distances) = (Plan::new(Neighbourhood::within(1, false), 0), distances.items()?);
    with_type!(@among labels.array(), L => {
        let labels = labels.items::<L>()?;
        detached(py, || Ok(isles_core::nearest(&plan, &search, labels, distances)?))
    }; (b'u', 1) u8, (b'u', 2) u16, (b'u', 4) u32, (b'u', 8) u64,)
}
