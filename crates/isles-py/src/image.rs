//! What a file says about its pixels, and writing pixels to one.

use std::path::PathBuf;

use isles::{Opt, job};
use isles_io::raster::Meaning;
use pyo3::prelude::*;

use crate::error::{Keywords, Result, detached};
use crate::sources::Source;

#[pyclass(frozen, module = "isles._native")]
pub struct Image(pub job::Image);

#[pymethods]
impl Image {
    #[getter]
    fn shape(&self) -> Vec<usize> {
        self.0.header().shape.clone()
    }

    /// `colours`, `characters` or `numbers`.
    #[getter]
    fn meaning(&self) -> &'static str {
        match self.0.header().meaning {
            Meaning::Colour => "colours",
            Meaning::Characters => "characters",
            _ => "numbers",
        }
    }

    /// Whether the file says that some of its numbers stand for others, or for no data.
    #[getter]
    fn is_coded(&self) -> bool {
        let header = self.0.header();
        let is_deep = header.meaning == Meaning::Colour && header.sample.size() > 1;
        is_deep || header.is_scaled() || header.no_data.is_some_and(|it| !it.to_f64().is_nan())
    }

    /// The sides of a pixel, and their unit.
    #[getter]
    fn pixel_size(&self) -> Option<(Vec<f64>, Option<&'static str>)> {
        let size = self.0.header().pixel_size().ok()?;
        Some((size.sides, size.unit.map(job::Unit::symbol)))
    }

    /// x, y and z, each from the column, the row, the plane and 1, at the first pixel's outer corner.
    #[getter]
    fn transform(&self) -> Option<[[f64; 4]; 3]> {
        self.0.header().geometry.transform().map(|transform| transform.0)
    }

    #[getter]
    fn crs(&self) -> Option<String> {
        self.0.header().geometry.crs.as_ref()?.definition()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.header().warnings.clone()
    }
}

#[pyfunction]
pub fn place_of(py: Python<'_>, path: PathBuf) -> Result<Image> {
    detached(py, || Ok(Image(job::Image::of_file(&path)?)))
}

/// Gives the warnings about the file.
#[pyfunction]
pub fn write(
    py: Python<'_>,
    path: PathBuf,
    array: Source,
    like: Option<&Image>,
    spacing: Option<&str>,
) -> Result<Vec<String>> {
    let (array, mut job) = (array.array(py)?, isles::Job::default());
    spacing.map_or(Ok(()), |sizes| job.set(Opt::Spacing, sizes))?;
    let warnings = detached(py, || Ok(job.write(&path, array, like.map(|like| &like.0))?))?;
    Ok(warnings.iter().map(|warning| warning.spelled(&Keywords(""))).collect())
}
