//! `isles._native`, the compiled half of the Python package. Internal: it may change in any release.
//!
//! The Python half checks arguments, converts unusual arrays and allocates the results. This half
//! views the arrays in place and calls the library with the GIL released.
//! `python/isles/_native.pyi` declares what is here.

mod arrays;
mod error;
mod query;
mod regions;
mod shortcut;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::arrays::is_viewable;
    #[pymodule_export]
    use crate::query::{Flood, Query, otsu};
    #[pymodule_export]
    use crate::regions::Regions;
    #[pymodule_export]
    use crate::shortcut::label_plain;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
