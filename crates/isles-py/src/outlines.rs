//! The regions of a picture as polygons, and as the files that other programs take.

use std::path::PathBuf;

use isles::Outlines;
use isles::job::{self, OutlineFile, OutlineFormat};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::error::{Keywords, Result, detached};

/// Each point's x and y in turn, and the offsets of the rings, the polygons and the regions.
type Ragged<'py> = (Bound<'py, PyArray1<f64>>, [Bound<'py, PyArray1<i64>>; 3]);

#[pyclass(frozen, module = "isles._native")]
pub struct Features(pub job::Features);

#[pymethods]
impl Features {
    fn ragged<'py>(&self, py: Python<'py>) -> Result<Ragged<'py>> {
        let Outlines { points, rings, polygons, regions, .. } =
            detached(py, || Ok(self.0.outlines()?))?;
        let array = |offsets: Vec<usize>| {
            PyArray1::from_vec(py, offsets.into_iter().map(|offset| offset as i64).collect())
        };
        Ok((PyArray1::from_vec(py, points.into_flattened()), [rings, polygons, regions].map(array)))
    }

    fn coco(&self, py: Python<'_>, name: &str) -> Result<String> {
        detached(py, || Ok(self.0.coco(name)?))
    }

    /// Gives the warnings about the file. `source` is the picture's own, if it has one.
    fn write(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        source: Option<PathBuf>,
    ) -> Result<Vec<String>> {
        let warnings = detached(py, || {
            let format = OutlineFormat::of(&path, format.map(str::parse).transpose()?)?;
            let name = source.as_ref().and_then(|source| match format {
                OutlineFormat::Coco => source.file_name(),
                _ => Some(source.as_os_str()),
            });
            let mut file = OutlineFile::create(&path, format, source.as_slice())?;
            file.add(&name.unwrap_or_default().to_string_lossy(), &self.0)?;
            Ok(file.finish()?)
        })?;
        Ok(warnings.iter().map(|warning| warning.spelled(&Keywords(""))).collect())
    }
}
