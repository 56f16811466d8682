//! Paths and arrays on their way to a job.

use std::path::PathBuf;

use isles::job::{self, LastAxis};
use numpy::PyUntypedArray;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::lent;
use crate::error::Result;
use crate::image::Image;

/// An array's samples, which of them have no data, whether it is known to be in colour and whether
/// those samples are transparent, and the file that it was read from.
type Lent = (Py<PyUntypedArray>, Option<Py<PyUntypedArray>>, bool, bool, Option<Py<Image>>);

pub enum Source {
    Path(PathBuf),
    Array(Lent),
}

impl FromPyObject<'_, '_> for Source {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyTuple>() {
            object.extract().map(Self::Array)
        } else {
            object.extract().map(Self::Path)
        }
    }
}

impl Source {
    pub fn view<'a>(&'a self, py: Python<'a>) -> Result<isles::Source<'a>> {
        match self {
            Self::Path(path) => Ok(path.as_path().into()),
            Self::Array(array) => Ok(view(py, array)?.into()),
        }
    }

    pub fn array<'a>(&'a self, py: Python<'a>) -> Result<job::Array<'a>> {
        match self {
            Self::Path(_) => Err(crate::arrays::unsuitable().into()),
            Self::Array(array) => view(py, array),
        }
    }
}

fn view<'a>(
    py: Python<'a>,
    (pixels, missing, is_colour, is_transparent, image): &'a Lent,
) -> Result<job::Array<'a>> {
    let mut array = lent(pixels.bind(py))?;
    if let Some(missing) = missing {
        array = array.no_data(&lent(missing.bind(py))?)?;
    }
    if *is_colour {
        array = array.last_axis(LastAxis::Colour);
    }
    if *is_transparent {
        array = array.transparent();
    }
    Ok(if let Some(image) = image { image.get().0.holding(array) } else { array })
}
