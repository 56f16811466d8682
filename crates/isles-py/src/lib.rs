//! `isles._native`, the compiled half of the Python package. Internal: it may change in any release.
//!
//! The Python half checks arguments, converts unusual arrays and allocates the results. This half
//! views the arrays in place and calls the library with the GIL released.
//! The stubs in `python/isles/_native/` declare what is here.

mod arrays;
mod chunks;
mod error;
mod fast_path;
mod holes;
mod image;
mod job;
mod measuring;
mod outlines;
mod painting;
mod photo;
mod query;
mod regions;
mod separating;
mod solvers;
mod sources;
mod tables;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::arrays::is_viewable;
    #[pymodule_export]
    use crate::chunks::{links, renumber, sift, unite};
    #[pymodule_export]
    use crate::fast_path::{count_plain, distance_plain, fill_plain, flood_plain, label_plain};
    #[pymodule_export]
    use crate::holes::mark_unreached;
    #[pymodule_export]
    use crate::image::{Image, place_of, write};
    #[pymodule_export]
    use crate::job::{Job, options};
    #[pymodule_export]
    use crate::measuring::{Measuring, catalogue, is_measure, require_measure};
    #[pymodule_export]
    use crate::outlines::Features;
    #[pymodule_export]
    use crate::query::{Flood, Query, otsu};
    #[pymodule_export]
    use crate::regions::Regions;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn configuration() -> String {
        isles::configuration()
    }

    #[pyfunction]
    fn simd_warning() -> Option<String> {
        isles_core::SimdLevel::warning()
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::photo::register(module)?;
        crate::separating::register(module)?;
        crate::solvers::register(module)
    }
}
