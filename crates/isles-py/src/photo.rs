//! Dice in photographs.

use isles::PhotoDie;
use pyo3::prelude::*;

use crate::arrays::{Array, grid};
use crate::error::{Result, detached};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(dice_photo, module)?)?;
    Ok(())
}

/// A die's value, box and doubt, and the names of its warnings.
type Die = (u64, [usize; 4], f64, Vec<&'static str>);
type Throw = (Vec<Die>, Vec<[usize; 2]>, Vec<String>);

/// The dice, the places of those that are left out, and the reasons to doubt the throw.
#[pyfunction]
pub fn dice_photo(py: Python<'_>, pixels: &Array<'_>) -> Result<Throw> {
    let describe = |die: &PhotoDie| {
        let (rows, cols) = (die.rows(), die.cols());
        let warnings = die.warnings().iter().map(|warning| warning.name());
        (die.value(), [rows.start, rows.end, cols.start, cols.end], die.doubt(), warnings.collect())
    };
    let image = grid(pixels)?;
    detached(py, || {
        let throw = isles::dice_photo(&image)?;
        Ok((throw.dice().iter().map(describe).collect(), throw.left_out().to_vec(), throw.doubts()))
    })
}
