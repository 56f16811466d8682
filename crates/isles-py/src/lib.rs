//! `isles._native`, the compiled half of the Python package. Internal: it may change in any release.
//!
//! The Python half checks arguments, converts unusual arrays and allocates the results. This half
//! views the arrays in place and calls the library with the GIL released.
//! `python/isles/_native.pyi` declares what is here.

mod arrays;
mod error;
mod fast_path;
mod query;
mod regions;
mod seams;
mod solvers;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::arrays::is_viewable;
    #[pymodule_export]
    use crate::fast_path::label_plain;
    #[pymodule_export]
    use crate::query::{Flood, Query, otsu};
    #[pymodule_export]
    use crate::regions::Regions;
    #[pymodule_export]
    use crate::seams::{links, renumber, unite};
    #[pymodule_export]
    use crate::solvers::{dice, dice_photo, mines, reach, read_board, read_level};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
