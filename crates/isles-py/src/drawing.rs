//! Regions drawn over a picture, as the command's `--picture` draws them.

use isles::internal::{Map, Undrawable};
use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::unsuitable;
use crate::error::{Failure, Result, detached};
use crate::regions::Regions;

/// `rgb` has three bytes for each cell in row-major order, and `clear` says which have no data.
#[pyfunction]
pub fn draw<'py>(
    py: Python<'py>,
    regions: &Regions,
    rgb: PyReadonlyArray1<'py, u8>,
    clear: PyReadonlyArray1<'py, bool>,
) -> Result<Bound<'py, PyArray3<u8>>> {
    let (regions, shape) = (&regions.0, regions.0.shape().try_into().map_err(|_| unsuitable())?);
    let (rgb, clear) =
        (rgb.as_slice().map_err(PyErr::from)?, clear.as_slice().map_err(PyErr::from)?);
    let canvas = detached(py, || {
        let map = Map::new(shape)?;
        let pixels = rgb.as_chunks().0.iter().zip(clear);
        let ground = pixels.map(|(&pixel, &is_clear)| if is_clear { Map::CLEAR.0 } else { pixel });
        Ok(map.draw(&isles_core::collected(ground)?, &regions.to_vec()?, regions.ids())?)
    })?;
    let [rows, cols] = canvas.shape();
    Ok(PyArray1::from_vec(py, canvas.into_bytes()).reshape([rows, cols, 3])?)
}

impl From<Undrawable> for Failure {
    fn from(cause: Undrawable) -> Self {
        match cause {
            Undrawable::OutOfMemory => isles::Error::OutOfMemory.into(),
            _ => PyValueError::new_err(format!("labels: {cause}")).into(),
        }
    }
}
