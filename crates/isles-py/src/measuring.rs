//! The catalogue of measures, and what the drop-ins and Dask measure with.

use isles::chunks::Subtotals;
use isles::{GreyValues, Measure, Spacing};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::arrays::{Array, grid, unsuitable, with_sample_type};
use crate::error::{Result, detached};
use crate::tables::{Table, table};

#[pyclass(frozen, module = "isles._native")]
pub struct Measuring(pub isles::Measuring);

#[pymethods]
impl Measuring {
    /// `alone` has the spacing and `skip_missing` for use with no job, which would else give those and
    /// the coordinates.
    #[new]
    fn new(names: Vec<String>, alone: Option<(Option<Vec<f64>>, bool)>) -> Result<Self> {
        let mut measuring = isles::Measuring::new();
        for name in names {
            let hidden =
                Measure::of_scikit_image().iter().copied().find(|measure| measure.name() == name);
            measuring = measuring.with(hidden.map_or_else(|| Measure::named(&name), Ok)?);
        }
        if let Some((spacing, skip_missing)) = alone {
            measuring = measuring.transform(isles::job::pixel_centres()).skip_missing(skip_missing);
            if let Some(sizes) = spacing {
                measuring = measuring.spacing(Spacing::new(&sizes)?);
            }
        }
        Ok(Self(measuring))
    }

    fn on_map(&self, shape: [usize; 2], transform: [f64; 6], crs: &str) -> Result<Self> {
        Ok(Self(self.0.clone().on_map(shape, transform, crs)?))
    }

    #[getter]
    fn needs_halo(&self) -> bool {
        Subtotals::needs_halo(&self.0)
    }

    /// The table of an array of this shape, from the totals of its chunks, of which there is at
    /// least one. If those were of pieces, `labels` has the final label of each.
    fn merge<'py>(
        &self,
        py: Python<'py>,
        chunks: Vec<PyReadonlyArray1<'py, u8>>,
        labels: Vec<PyReadonlyArray1<'py, i64>>,
        shape: Vec<usize>,
    ) -> Result<Table<'py>> {
        let chunks = chunks.iter().map(|bytes| bytes.as_slice());
        let chunks = chunks.collect::<std::result::Result<Vec<_>, _>>().map_err(PyErr::from)?;
        let labels: Vec<_> = labels.iter().map(|labels| labels.as_array()).collect();
        let columns = detached(py, || {
            let mut all = None;
            for (nth, bytes) in chunks.into_iter().enumerate() {
                let mut chunk = Subtotals::from_bytes(&self.0, bytes)?;
                chunk.rename(labels.get(nth).into_iter().flatten().map(|&label| label.into()));
                all.get_or_insert_with(|| chunk.emptied()).absorb(&chunk)?;
            }
            Ok(all.ok_or_else(unsuitable)?.finish(&shape, false)?)
        })?;
        table(py, columns)
    }
}

/// A measure's name, help, columns in 2-D and in 3-D, and whether it is of intensities and
/// whether it merges.
type Entry = (&'static str, &'static str, [Vec<&'static str>; 2], bool, bool);

#[pyfunction]
pub fn catalogue() -> Vec<Entry> {
    let entry = |measure: &&Measure| {
        let columns = [2, 3].map(|axes| measure.columns(axes).to_vec());
        (measure.name(), measure.help(), columns, measure.needs_intensity(), measure.merges())
    };
    Measure::all().iter().map(entry).collect()
}

/// Whether there is a measure of this name, if only as a percentile that the catalogue does not list.
#[pyfunction]
pub fn is_measure(name: &str) -> bool {
    Measure::named(name).is_ok()
}

#[pyfunction]
pub fn require_measure(name: &str) -> Result<()> {
    Ok(Measure::named(name).map(drop)?)
}

/// Intensities, which of them are masked, and the number that their columns end in.
pub type Channel<'py> = (Array<'py>, Option<Array<'py>>, Option<usize>);

pub fn grey_values<'a>(channels: &'a [Channel<'_>]) -> Result<Vec<GreyValues<'a>>> {
    let view = |(samples, missing, number): &'a Channel<'_>| {
        let greys: Result<_> =
            with_sample_type!(samples, T => Ok(GreyValues::new(&grid::<T>(samples)?)));
        let greys = match missing {
            Some(missing) => greys?.no_data(grid::<u8>(missing)?.nonzero())?,
            None => greys?,
        };
        Ok(number.iter().fold(greys, |greys, &number| greys.channel(number)))
    };
    channels.iter().map(view).collect()
}
