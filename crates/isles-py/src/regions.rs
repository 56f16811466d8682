//! Regions that have been found: painting them, and their measures as columns.

use isles::internal::{Subtotals, stamp, tabulate_in, try_clone};
use isles::{Outlines, Spacing};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::arrays::{Output, with_integer_type, with_sample_type};
use crate::error::{Result, detached};
use crate::measuring::{Channel, Measuring, Table, array, grey_values, table};
use crate::query::Query;

/// Each point's x and y in turn, and the offsets of the rings, the polygons and the regions.
type Ragged<'py> = (Bound<'py, PyArray1<f64>>, [Bound<'py, PyArray1<i64>>; 3]);

/// A shorter table gains nothing from huge pages.
const FEWEST_IN_A_BLOCK: u64 = 1 << 13;

#[pyclass(frozen, module = "isles._native")]
pub struct Regions(pub isles::Regions);

#[pymethods]
impl Regions {
    #[getter]
    fn count(&self) -> u64 {
        self.0.count()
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

    /// Writes each region's value, or else its id or its label, into its cells.
    fn stamp(&self, py: Python<'_>, mut out: Output<'_>) -> Result<()> {
        let order = out.order();
        with_sample_type!(out.array(), T => {
            let cells = out.items::<T>()?;
            detached(py, || Ok(stamp(&self.0, cells, order)?))
        })
    }

    /// The least id of a label image, or 0 if there is none.
    #[getter]
    fn least_id(&self) -> i128 {
        self.0.ids().and_then(|ids| ids.first().copied()).unwrap_or(0)
    }

    fn has_id(&self, id: i128) -> bool {
        self.0.ids().is_some_and(|ids| ids.binary_search(&id).is_ok())
    }

    fn mark(&self, py: Python<'_>, mut out: Output<'_>) -> Result<()> {
        let (order, cells) = (out.order(), out.items()?);
        detached(py, || Ok(self.0.mark(cells, order)?))
    }

    /// The regions whose byte in `keep` is not zero.
    fn only(&self, py: Python<'_>, keep: &[u8]) -> Result<Self> {
        detached(py, || {
            let mut kept = try_clone(&self.0)?;
            kept.try_retain(|label| keep[label as usize - 1] != 0)?;
            Ok(Self(kept))
        })
    }

    fn first_cells<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyArray1<i64>>> {
        let cells = detached(py, || Ok(self.0.first_cells()?))?;
        Ok(PyArray1::from_vec(py, cells.into_iter().map(|cell| cell as i64).collect()))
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
        if self.0.count() < FEWEST_IN_A_BLOCK {
            return Ok(table(py, detached(py, || Ok(self.0.tabulate(measuring, &greys)?))?));
        }
        let shape = (2 + 3 * self.0.shape().len(), self.0.count());
        let block = py.import("numpy")?.call_method1("empty", (shape, "u8"))?;
        let mut out: Output<'_> = block.extract()?;
        let bits = out.items()?;
        let mut found =
            table(py, detached(py, || Ok(tabulate_in(&self.0, measuring, &greys, bits)?))?);
        for (row, (_, entries, _)) in block.try_iter()?.zip(&mut found.0) {
            *entries = row?.call_method1("view", (entries.getattr("dtype")?,))?;
        }
        Ok(found)
    }

    fn contacts<'py>(&self, py: Python<'py>, spacing: Option<Vec<f64>>) -> Result<Table<'py>> {
        let spacing = spacing.map(|sizes| Spacing::new(&sizes)).transpose()?;
        Ok(table(py, detached(py, || Ok(self.0.contacts(spacing)?))?))
    }

    fn overlap<'py>(
        &self,
        py: Python<'py>,
        other: &Self,
        spacing: Option<Vec<f64>>,
    ) -> Result<Table<'py>> {
        let spacing = spacing.map(|sizes| Spacing::new(&sizes)).transpose()?;
        Ok(table(py, detached(py, || Ok(self.0.overlap(&other.0, spacing)?))?))
    }

    fn within<'py>(&self, py: Python<'py>, other: &Self) -> Result<Bound<'py, PyAny>> {
        Ok(array(py, detached(py, || Ok(self.0.within(&other.0)?))?.values))
    }

    /// `query` is what found these regions.
    fn summary<'py>(
        &self,
        py: Python<'py>,
        query: &Query,
        spacing: Option<Vec<f64>>,
    ) -> Result<Table<'py>> {
        let spacing = spacing.map(|sizes| Spacing::new(&sizes)).transpose()?;
        let input = query.input(py)?;
        Ok(table(py, detached(py, || Ok(self.0.summary(&input, spacing)?))?))
    }

    fn outline<'py>(&self, py: Python<'py>, transform: Option<[f64; 6]>) -> Result<Ragged<'py>> {
        let Outlines { points, rings, polygons, regions, .. } =
            detached(py, || Ok(self.0.outline(transform)?))?;
        let array = |offsets: Vec<usize>| {
            PyArray1::from_vec(py, offsets.into_iter().map(|offset| offset as i64).collect())
        };
        Ok((PyArray1::from_vec(py, points.into_flattened()), [rings, polygons, regions].map(array)))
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
