//! NumPy's memory as grids and slices. All of the bindings' `unsafe` is here.
//!
//! A view borrows a reference to its array, which keeps the memory alive and stops NumPy from
//! resizing it. As in NumPy's own functions, nothing stops another thread from writing to an array
//! during a call. The engine checks every index, so that can spoil a result but not memory. For
//! the same reason booleans are read as bytes, which also admits Pillow's true of 255.
#![allow(unsafe_code)]

use std::{ptr, slice};

use isles::{Grid, Order, Sample};
use numpy::npyffi::{
    _PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE, NpyTypes, PY_ARRAY_API, get_type_object,
};
use numpy::{Element, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error::Result;

pub type Array<'py> = Bound<'py, PyUntypedArray>;

/// A number whose every bit pattern is valid, or a `bool`, with NumPy's letter for its kind.
pub trait Item: Sample {
    const KIND: u8;
}

macro_rules! items {
    ($($kind:literal: $($item:ty),*;)*) => {$($(
        impl Item for $item {
            const KIND: u8 = $kind;
        }
    )*)*};
}
items! {
    b'b': bool;
    b'u': u8, u16, u32, u64;
    b'i': i8, i16, i32, i64;
    b'f': f32, f64;
}

/// Evaluates `$body` with `$item` as the array's integer type.
macro_rules! with_integer_type {
    ($array:expr, $item:ident => $body:expr) => {
        $crate::arrays::with_type!($array, $item => $body;)
    };
}

/// Evaluates `$body` with `$item` as the type in which the array's samples are read.
macro_rules! with_sample_type {
    ($array:expr, $item:ident => $body:expr) => {
        $crate::arrays::with_type!($array, $item => $body;
            (b'b', 1) u8, (b'f', 4) f32, (b'f', 8) f64,)
    };
}

macro_rules! with_type {
    ($array:expr, $item:ident => $body:expr; $($key:tt $type:ty,)*) => {
        $crate::arrays::with_type!(@among $array, $item => $body; $($key $type,)*
            (b'u', 1) u8, (b'u', 2) u16, (b'u', 4) u32, (b'u', 8) u64,
            (b'i', 1) i8, (b'i', 2) i16, (b'i', 4) i32, (b'i', 8) i64,)
    };
    (@among $array:expr, $item:ident => $body:expr; $($key:tt $type:ty,)*) => {
        match $crate::arrays::item_type($array) {
            $(Some($key) => {
                type $item = $type;
                $body
            })*
            _ => Err($crate::arrays::unsuitable().into()),
        }
    };
}
pub(crate) use {with_integer_type, with_sample_type, with_type};

/// The kind and the size of the items, if they are in this machine's byte order.
pub fn item_type(array: &Array<'_>) -> Option<(u8, usize)> {
    let dtype = array.dtype();
    (dtype.is_native_byteorder() != Some(false)).then(|| (dtype.kind(), dtype.itemsize()))
}

pub fn is_bool(array: &Array<'_>) -> bool {
    item_type(array) == Some((b'b', 1))
}

/// The Python half converts such arrays, so a user never meets this.
pub fn unsuitable() -> PyErr {
    PyTypeError::new_err("the array's type or layout does not suit this call")
}

/// Whether an array can be read in place.
#[pyfunction]
pub fn is_viewable(array: &Array<'_>) -> bool {
    with_sample_type!(array, T => Result::Ok(lies_as::<T>(array))).unwrap_or(false)
}

/// Whether every item lies where one of a slice of `T` could.
fn lies_as<T>(array: &Array<'_>) -> bool {
    let mut steps = array.shape().iter().zip(array.strides());
    first_item::<T>(array).is_aligned()
        && steps.all(|(&side, &stride)| side < 2 || stride % size_of::<T>() as isize == 0)
}

fn first_item<T>(array: &Array<'_>) -> *mut T {
    // SAFETY: the pointer is to a live array object.
    unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data.cast() }
}

/// The most axes of an array: pages, planes, rows, columns and channels.
const MOST_AXES: usize = 5;

/// All the memory of an array, the index of its first item there, and its strides in items.
fn memory<'a, T: Item>(array: &'a Array<'_>) -> Result<(&'a [T], usize, [isize; MOST_AXES])> {
    let is_number = matches!(item_type(array), Some((b'b' | b'u' | b'i' | b'f', size)) if size == size_of::<T>());
    if T::KIND == b'b' || !is_number || !lies_as::<T>(array) || array.ndim() > MOST_AXES {
        return Err(unsuitable().into());
    }
    let (mut strides, mut before, mut after) = ([0; MOST_AXES], 0, 0);
    for (step, (&side, &stride)) in
        strides.iter_mut().zip(array.shape().iter().zip(array.strides()))
    {
        *step = stride / size_of::<T>() as isize;
        *(if stride < 0 { &mut before } else { &mut after }) +=
            side.saturating_sub(1) * step.unsigned_abs();
    }
    if array.shape().contains(&0) {
        return Ok((&[], 0, strides));
    }
    // SAFETY: these are the array's items from the lowest address to the highest, which lie in one
    // allocation. They are aligned, and any bits are a valid `T`.
    let samples =
        unsafe { slice::from_raw_parts(first_item::<T>(array).sub(before), before + 1 + after) };
    Ok((samples, before, strides))
}

/// Views an array of 1 to 3 axes. One axis is one row.
pub fn grid<'a, T: Item>(array: &'a Array<'_>) -> Result<Grid<'a, T>> {
    let (samples, first, strides) = memory(array)?;
    Ok(match *array.shape() {
        [cols] => Grid::strided(samples, &[1, cols], &[0, strides[0]], first)?,
        _ => Grid::strided(samples, array.shape(), &strides[..array.ndim()], first)?,
    })
}

/// Views an array of any type for a job.
pub fn lent<'a>(array: &'a Array<'_>) -> Result<isles::job::Array<'a>> {
    with_sample_type!(array, T => {
        let (samples, first, strides) = memory::<T>(array)?;
        let view = isles::job::Array::strided(samples, array.shape(), &strides[..array.ndim()], first)?;
        Ok(if is_bool(array) { view.truths() } else { view })
    })
}

/// A contiguous array that is to be written.
pub struct Output<'py>(Array<'py>);

impl<'py> FromPyObject<'_, 'py> for Output<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array = object.cast::<PyUntypedArray>()?.to_owned();
        // SAFETY: the pointer is to a live array object.
        let is_writable = unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).flags }
            & NPY_ARRAY_WRITEABLE
            != 0;
        if is_writable && array.is_contiguous() { Ok(Self(array)) } else { Err(unsuitable()) }
    }
}

impl<'py> Output<'py> {
    /// `numpy.empty_like(model, T)` for a contiguous model, without the cost of a Python call.
    pub fn empty_like<T: Element>(model: &Array<'py>) -> PyResult<Self> {
        let py = model.py();
        // SAFETY: NumPy only reads the shape, takes over the reference to the type, and returns a
        // new array or null.
        unsafe {
            let array = PY_ARRAY_API.PyArray_NewFromDescr(
                py,
                get_type_object(py, NpyTypes::PyArray_Type),
                T::get_dtype(py).into_dtype_ptr(),
                model.ndim() as _,
                model.shape().as_ptr().cast_mut().cast(),
                ptr::null_mut(),
                ptr::null_mut(),
                (!model.is_c_contiguous()).into(),
                ptr::null_mut(),
            );
            Ok(Self(Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked()))
        }
    }

    /// `numpy.zeros_like(model, T)` for a contiguous model.
    pub fn zeros_like<T: Element>(model: &Array<'py>) -> PyResult<Self> {
        let py = model.py();
        // SAFETY: as in `empty_like`.
        unsafe {
            let array = PY_ARRAY_API.PyArray_Zeros(
                py,
                model.ndim() as _,
                model.shape().as_ptr().cast_mut().cast(),
                T::get_dtype(py).into_dtype_ptr(),
                (!model.is_c_contiguous()).into(),
            );
            Ok(Self(Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked()))
        }
    }

    pub fn into_array(self) -> Array<'py> {
        self.0
    }

    pub fn array(&self) -> &Array<'py> {
        &self.0
    }

    pub fn order(&self) -> Order {
        if self.0.is_c_contiguous() { Order::RowMajor } else { Order::ColumnMajor }
    }

    /// The items in memory order.
    ///
    /// The Python half hands over only fresh zeros as booleans. An output that the user chose may
    /// share memory with their input, so a call that writes such a one views no other array.
    pub fn items<T: Item>(&mut self) -> Result<&mut [T]> {
        if item_type(&self.0) != Some((T::KIND, size_of::<T>())) {
            return Err(unsuitable().into());
        }
        match self.0.len() {
            0 => Ok(&mut []),
            _ if !lies_as::<T>(&self.0) => Err(unsuitable().into()),
            // SAFETY: the array is writable, contiguous and aligned, and holds `len` items of type `T`.
            len => Ok(unsafe { slice::from_raw_parts_mut(first_item(&self.0), len) }),
        }
    }
}
