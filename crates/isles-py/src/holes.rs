//! Filling the holes of a mask, which needs no region to be numbered.

use isles::{Error, Order};
use isles_core::{Band, Canvas, Mask, Neighbourhood, Plan, Samples, Selection};
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::arrays::{Output, unsuitable};
use crate::error::{Result, detached};

/// SciPy's filling: marks each pixel that the outside cannot reach through zeros by the steps of a
/// symmetric `structure`. `pixels` is in C order, and has one plane if the structure has 9 flags.
#[pyfunction]
pub fn mark_unreached(
    pixels: PyReadonlyArray3<'_, u8>,
    structure: Vec<bool>,
    mut out: Output<'_>,
) -> Result<()> {
    let (&[planes, rows, cols], true) = (pixels.shape(), pixels.is_c_contiguous()) else {
        return Err(unsuitable().into());
    };
    let background = Selection {
        samples: Samples::U8(pixels.as_slice().map_err(PyErr::from)?),
        offset: 0,
        strides: [rows * cols, cols, 1].map(|stride| stride as isize),
        shape: [planes, rows, cols],
        volume: structure.len() == 27,
        band: Band { low: 0, high: 0, outside: false },
        by_value: false,
        no_data: Vec::new(),
    };
    let frame = background.row_major_frame().map_err(|_| Error::TooLarge)?;
    let plan = Plan::new(Neighbourhood::from_structure(&structure).ok_or(Error::Structure)?, 0);
    let is_column_major = out.order() == Order::ColumnMajor;
    let canvas = Canvas::new(out.items()?, background.shape, is_column_major);
    detached(pixels.py(), || {
        let reached = Mask::of(&background, frame)?.reached_from_outside(&plan)?;
        Mask::full(frame)?.minus(&reached).mark(canvas);
        Ok(())
    })
}
