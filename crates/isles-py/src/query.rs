//! An array that is labelled as it is, with no job: for the drop-ins, for Dask's chunks and for floods.

use isles::chunks::{Chunk, Subtotals};
use isles::{Connectivity, Grid, Input, Labeller};
use numpy::{PyArray1, PyUntypedArray};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::arrays::{Array, Item, Output, grid, is_bool, with_sample_type};
use crate::error::{Failure, Result, detached};
use crate::measuring::{Channel, Measuring, grey_values};
use crate::regions::Regions;

/// A number of neighbours, or the flags of a 3 x 3 or 3 x 3 x 3 structure.
pub struct Neighbours(pub Connectivity);

impl FromPyObject<'_, '_> for Neighbours {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let connectivity = match object.extract() {
            Ok(number) => Connectivity::new(number),
            Err(_) => Connectivity::from_structure(&object.extract::<Vec<bool>>()?),
        };
        Ok(Self(connectivity.map_err(Failure::from)?))
    }
}

#[pyclass(frozen, module = "isles._native")]
pub struct Query {
    pixels: Py<PyUntypedArray>,
    /// True where a pixel holds no data.
    missing: Option<Py<PyUntypedArray>>,
    by_value: bool,
    by_label: bool,
    background: Option<Py<PyAny>>,
    labeller: Labeller,
}

#[pymethods]
impl Query {
    #[new]
    #[pyo3(signature = (pixels, missing=None, connectivity=None, threads=0, by_value=false, background=None, by_label=false))]
    fn new(
        pixels: Py<PyUntypedArray>,
        missing: Option<Py<PyUntypedArray>>,
        connectivity: Option<Neighbours>,
        threads: usize,
        by_value: bool,
        background: Option<Py<PyAny>>,
        by_label: bool,
    ) -> Self {
        let mut labeller = Labeller::new().threads(threads);
        if let Some(Neighbours(connectivity)) = connectivity {
            labeller = labeller.connectivity(connectivity);
        }
        Self { pixels, missing, by_value, by_label, background, labeller }
    }

    fn label(&self, py: Python<'_>) -> Result<Regions> {
        let input = self.input(py)?;
        detached(py, || Ok(Regions(self.labeller.label(&input)?)))
    }

    /// The one value beside 0 of a mask, if it has any.
    fn only_nonzero<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let missing = self.missing.as_ref().map(|missing| grid(missing.bind(py))).transpose()?;
        with_sample_type!(self.pixels.bind(py), T => {
            let grid = grid::<T>(self.pixels.bind(py))?;
            Ok(detached(py, || Ok(grid.only_nonzero(missing.as_ref())?))?.into_bound_py_any(py)?)
        })
    }

    /// The totals of a chunk of a label image that begins at `origin`, after any halo.
    fn totals_of_ids<'py>(
        &self,
        py: Python<'py>,
        measuring: &Measuring,
        origin: Vec<usize>,
        greys: Vec<Channel<'py>>,
    ) -> Result<Bound<'py, PyArray1<u8>>> {
        let greys = grey_values(&greys)?;
        let block = Chunk { labels: self.input(py)?, origin: &origin, greys: &greys };
        let bytes = detached(py, || {
            Ok(Subtotals::of_chunk(&measuring.0, &self.labeller, block)?.into_bytes()?)
        })?;
        Ok(PyArray1::from_vec(py, bytes))
    }

    fn flood(&self, py: Python<'_>, seed: Vec<usize>, tolerance: f64) -> Result<Flood> {
        let input = self.known(py, alike(self.pixels.bind(py), &seed, tolerance)?)?;
        detached(py, || Ok(Flood(self.labeller.flood(&input, &seed)?)))
    }
}

impl Query {
    pub fn input<'a>(&'a self, py: Python<'a>) -> Result<Input<'a>> {
        let pixels = self.pixels.bind(py);
        let input: Result<_> = with_sample_type!(pixels, T => {
            let grid = grid::<T>(pixels)?;
            let background = self.background.as_ref().map(|value| value.extract(py)).transpose()?;
            Ok(match (self.by_label, self.by_value) {
                (true, _) => grid.by_label(background),
                (false, true) => grid.by_value(background),
                (false, false) => grid.nonzero(),
            })
        });
        self.known(py, input?)
    }

    /// Leaves out the pixels that hold no data.
    fn known<'a>(&'a self, py: Python<'a>, input: Input<'a>) -> Result<Input<'a>> {
        match &self.missing {
            Some(missing) => Ok(input.no_data(grid::<u8>(missing.bind(py))?.nonzero())?),
            None => Ok(input),
        }
    }
}

/// The pixels within a tolerance of the seed's value.
pub fn alike<'a>(pixels: &'a Array<'_>, seed: &[usize], tolerance: f64) -> Result<Input<'a>> {
    if is_bool(pixels) && tolerance < 1.0 {
        return Ok(same_truth(&grid(pixels)?, seed));
    }
    let tolerance = if is_bool(pixels) { f64::INFINITY } else { tolerance };
    with_sample_type!(pixels, T => near_seed(&grid::<T>(pixels)?, seed, tolerance))
}

fn near_seed<'a, T: Item>(grid: &Grid<'a, T>, seed: &[usize], tolerance: f64) -> Result<Input<'a>> {
    // The flood itself refuses a seed outside the grid.
    Ok(grid.near(grid.get(seed).unwrap_or_default(), tolerance)?)
}

/// Any byte but zero is true.
fn same_truth<'a>(bytes: &Grid<'a, u8>, seed: &[usize]) -> Input<'a> {
    match bytes.get(seed) {
        Some(0) => bytes.equal(0),
        _ => bytes.nonzero(),
    }
}

#[pyclass(frozen, module = "isles._native")]
pub struct Flood(pub isles::Flood);

#[pymethods]
impl Flood {
    #[getter]
    fn area(&self) -> u64 {
        self.0.area()
    }

    fn mark(&self, py: Python<'_>, mut out: Output<'_>) -> Result<()> {
        let (order, pixels) = (out.order(), out.items()?);
        detached(py, || Ok(self.0.mark(pixels, order)?))
    }

    /// Whether a mask of so many pixels is best made of pages that are provided as they are used.
    fn is_sparse_in(&self, pixels: usize) -> bool {
        // Clearing so many pixels costs about as much as being given one page.
        const PIXELS_PER_FAULT: usize = 1 << 15;
        self.0.stretches() < pixels / PIXELS_PER_FAULT
    }
}

#[pyfunction]
pub fn otsu<'py>(py: Python<'py>, pixels: &Array<'py>) -> Result<Bound<'py, PyAny>> {
    with_sample_type!(pixels, T => {
        let grid = grid::<T>(pixels)?;
        Ok(detached(py, || Ok(isles::try_otsu(grid.iter())?))?.into_bound_py_any(py)?)
    })
}
