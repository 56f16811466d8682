//! Regions that have been found: painting them, and their measures as columns.

use isles::chunks::Subtotals;
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::arrays::{Output, with_integer_type};
use crate::error::{Result, detached};
use crate::measuring::{Channel, Measuring, grey_values};
use crate::tables::{Table, table};

#[pyclass(frozen, module = "isles._native")]
pub struct Regions(pub isles::Regions);

#[pymethods]
impl Regions {
    #[getter]
    fn count(&self) -> u64 {
        self.0.count()
    }

    #[getter]
    fn shape(&self) -> &[usize] {
        self.0.shape()
    }

    fn paint(&self, py: Python<'_>, mut out: Output<'_>) -> Result<()> {
        let order = out.order();
        with_integer_type!(out.array(), L => {
            let labels = out.items::<L>()?;
            detached(py, || Ok(self.0.paint(labels, order)?))
        })
    }

    /// Paints the ids of a label image, with `background` between the regions.
    fn paint_ids(
        &self,
        py: Python<'_>,
        mut out: Output<'_>,
        background: &Bound<'_, PyAny>,
    ) -> Result<()> {
        let order = out.order();
        with_integer_type!(out.array(), L => {
            let (labels, background) = (out.items::<L>()?, background.extract()?);
            detached(py, || Ok(self.0.paint_ids(labels, order, background)?))
        })
    }

    /// The least id of a label image, or 0 if there is none.
    #[getter]
    fn least_id(&self) -> i128 {
        self.0.ids().and_then(|ids| ids.first().copied()).unwrap_or(0)
    }

    fn mark(&self, py: Python<'_>, mut out: Output<'_>) -> Result<()> {
        let (order, pixels) = (out.order(), out.items()?);
        detached(py, || Ok(self.0.mark(pixels, order)?))
    }

    /// The regions whose byte in `keep` is not zero.
    fn only(&self, py: Python<'_>, keep: &[u8]) -> Result<Self> {
        detached(py, || {
            let mut kept = self.0.try_clone()?;
            kept.try_retain(|label| keep[label as usize - 1] != 0)?;
            Ok(Self(kept))
        })
    }

    fn first_pixels<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyArray1<i64>>> {
        let pixels = detached(py, || Ok(self.0.first_pixels()?))?;
        Ok(PyArray1::from_vec(py, pixels.into_iter().map(|pixel| pixel as i64).collect()))
    }

    #[pyo3(signature = (measuring=None, greys=Vec::new()))]
    fn tabulate<'py>(
        &self,
        py: Python<'py>,
        measuring: Option<&Measuring>,
        greys: Vec<Channel<'py>>,
    ) -> Result<Table<'py>> {
        let (plain, greys) = (isles::Measuring::new(), grey_values(&greys)?);
        let measuring = measuring.map_or(&plain, |measuring| &measuring.0);
        table(py, detached(py, || Ok(self.0.tabulate(measuring, &greys)?))?)
    }

    /// The totals of these pieces of a chunk that begins at `origin`.
    fn totals_of_pieces<'py>(
        &self,
        py: Python<'py>,
        measuring: &Measuring,
        origin: Vec<usize>,
        greys: Vec<Channel<'py>>,
    ) -> Result<Bound<'py, PyArray1<u8>>> {
        let greys = grey_values(&greys)?;
        let bytes = detached(py, || {
            Ok(Subtotals::of_pieces(&measuring.0, &self.0, &origin, &greys)?.into_bytes()?)
        })?;
        Ok(PyArray1::from_vec(py, bytes))
    }
}
