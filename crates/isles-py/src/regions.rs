//! Regions that have been found: painting them, and their measures as columns.

use isles::{Axes, Intensity, Nesting, Region};
use numpy::{Element, PyArray1};
use pyo3::prelude::*;

use crate::arrays::{Array, Output, grid, with_integer_type, with_sample_type};
use crate::error::{Result, detached};

type Column<'py> = Bound<'py, PyAny>;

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

    fn mark(&self, py: Python<'_>, mut out: Output<'_>) -> Result<()> {
        let (order, cells) = (out.order(), out.items()?);
        detached(py, || Ok(self.0.mark(cells, order)?))
    }

    /// The regions whose byte in `keep` is not zero.
    fn only(&self, py: Python<'_>, keep: &[u8]) -> Result<Self> {
        detached(py, || {
            let mut kept = self.0.clone();
            kept.retain(|label| keep[label as usize - 1] != 0);
            Ok(Self(kept))
        })
    }

    /// Fills the rows of `block`, each with one item for each region: label, area, the start and
    /// the stop on each axis, and the centroid on each axis as the bits of a float. With
    /// `exact`, the sums of the coordinates take the centroid's place.
    ///
    /// One block lets NumPy back a long table with huge pages.
    fn tabulate(&self, py: Python<'_>, mut block: Output<'_>, exact: bool) -> Result<()> {
        let block = block.items()?;
        detached(py, || {
            let table = self.0.measure()?;
            match self.0.shape().len() {
                2 => fill::<8>(block, &table, |region| {
                    let [label, area, _, _, top, bottom, left, right, _, row, col] =
                        fields(region, exact);
                    [label, area, top, bottom, left, right, row, col]
                }),
                _ => fill::<11>(block, &table, |region| fields(region, exact)),
            }
            Ok(())
        })
    }

    fn first_cells<'py>(&self, py: Python<'py>) -> Result<Column<'py>> {
        let cells = detached(py, || Ok(self.0.first_cells()?))?;
        Ok(column(py, &cells, |&cell| cell as i64))
    }

    /// Holes and parents.
    fn nesting<'py>(&self, py: Python<'py>) -> Result<[Column<'py>; 2]> {
        let nesting = detached(py, || Ok(self.0.nesting()?))?;
        Ok([Nesting::holes, Nesting::parent]
            .map(|field| column(py, &nesting, |one| field(one) as i64)))
    }

    fn perimeters<'py>(&self, py: Python<'py>) -> Result<Column<'py>> {
        let perimeters = detached(py, || Ok(self.0.perimeters()?))?;
        Ok(PyArray1::from_vec(py, perimeters).into_any())
    }

    /// Major axes, minor axes and orientations.
    fn axes<'py>(&self, py: Python<'py>) -> Result<[Column<'py>; 3]> {
        let axes = detached(py, || Ok(self.0.axes()?))?;
        Ok([Axes::major, Axes::minor, Axes::orientation].map(|field| column(py, &axes, field)))
    }

    /// Means, minima and maxima.
    fn intensities<'py>(&self, py: Python<'py>, samples: &Array<'py>) -> Result<[Column<'py>; 3]> {
        with_sample_type!(samples, T => {
            let grid = grid::<T>(samples)?;
            let found = detached(py, || Ok(self.0.intensities(&grid)?))?;
            Ok([
                column(py, &found, Intensity::mean),
                column(py, &found, Intensity::min),
                column(py, &found, Intensity::max),
            ])
        })
    }
}

fn column<'py, R, T: Element>(py: Python<'py>, rows: &[R], field: impl Fn(&R) -> T) -> Column<'py> {
    PyArray1::from_iter(py, rows.iter().map(field)).into_any()
}

#[inline(always)]
fn fields(region: Region<'_>, exact: bool) -> [u64; 11] {
    let [planes, rows, cols] = [region.planes(), region.rows(), region.cols()];
    let [plane, row, col] = if exact {
        region.sums()
    } else {
        [region.centroid_plane(), region.centroid_row(), region.centroid_col()].map(f64::to_bits)
    };
    [
        region.label(),
        region.area(),
        planes.start as u64,
        planes.end as u64,
        rows.start as u64,
        rows.end as u64,
        cols.start as u64,
        cols.end as u64,
        plane,
        row,
        col,
    ]
}

fn fill<const COLUMNS: usize>(
    block: &mut [u64],
    table: &isles::Table,
    fields: impl Fn(Region<'_>) -> [u64; COLUMNS],
) {
    for (at, region) in table.iter().enumerate() {
        for (column, field) in fields(region).into_iter().enumerate() {
            block[column * table.len() + at] = field;
        }
    }
}
