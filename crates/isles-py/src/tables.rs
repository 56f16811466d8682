//! The library's tables as arrays.

use isles::job::{Constant, Entry, Number, Sheet, Warning};
use isles::{Column, Kind, Values};
use isles_core::{collected, reserve};
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::{Keywords, Result};

/// Each column's name, its entries, which of them are missing, and whether they are of pixels: their
/// `value` or their `intensity`.
pub type Columns<'py> =
    Vec<(String, Bound<'py, PyAny>, Option<Bound<'py, PyArray1<bool>>>, &'static str)>;
/// Those, and the warnings about them.
pub type Table<'py> = (Columns<'py>, Vec<String>);

macro_rules! with_values {
    ($values:expr, $variant:ident, $list:ident => $body:expr) => {
        with_values!(@each $values, $variant, $list, $body; Bool U8 U16 U32 U64 I8 I16 I32 I64 F32 F64)
    };
    (@each $values:expr, $variant:ident, $list:ident, $body:expr; $($name:ident)*) => {
        match $values {
            $(Values::$name($list) => {
                #[allow(unused_imports)]
                use Values::$name as $variant;
                $body
            })*
        }
    };
}

/// The array takes over the list's memory.
pub fn array(py: Python<'_>, values: Values) -> Bound<'_, PyAny> {
    with_values!(values, Variant, list => PyArray1::from_vec(py, list).into_any())
}

pub fn table(py: Python<'_>, table: isles::Columns) -> Result<Table<'_>> {
    let warning = (table.over_missing > 0)
        .then(|| Warning::OverMissing(table.over_missing).spelled(&Keywords("")));
    let mut columns = Vec::new();
    table.columns.into_iter().try_for_each(|column| add(py, &mut columns, column))?;
    Ok((columns, Vec::from_iter(warning)))
}

/// The sheets as one table, after the names of their files if they have any. `block` is as
/// [`isles::Found::table_in`] leaves it.
pub fn joined<'py>(
    py: Python<'py>,
    sheets: Vec<(Option<String>, Sheet)>,
    block: Vec<u64>,
) -> Result<Columns<'py>> {
    let rows = Vec::from_iter(sheets.iter().map(|(_, sheet)| sheet.rows));
    let (names, sheets): (Vec<_>, Vec<_>) = sheets.into_iter().unzip();
    let repeated = |name: &str, entries: Bound<'py, PyAny>| -> Result<_> {
        let entries = py.import("numpy")?.call_method1("repeat", (entries, &rows))?;
        Ok((name.to_owned(), entries, None, ""))
    };
    let mut columns = Vec::new();
    if let Some(names) = names.into_iter().collect::<Option<Vec<_>>>() {
        columns.push(repeated("file", names.into_pyobject(py)?)?);
    }
    let mut sheets =
        Vec::from_iter(sheets.into_iter().map(|sheet| sheet.into_entries().into_iter()));
    while let Some(entries) = sheets.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() {
        let (mut parts, mut constants) = (Vec::new(), Vec::new());
        for entry in entries {
            match entry {
                Entry::Column(column) => parts.push(column),
                Entry::Constant(name, constant) => constants.push((name, constant)),
            }
        }
        if let Some(&(name, _)) = constants.first() {
            let entries = constants.iter().map(|(_, constant)| of_constant(py, constant.clone()));
            columns
                .push(repeated(name, entries.collect::<PyResult<Vec<_>>>()?.into_pyobject(py)?)?);
        } else {
            add(py, &mut columns, end_to_end(parts, &rows)?)?;
        }
    }
    if !block.is_empty() {
        let block = PyArray1::from_vec(py, block).call_method1("reshape", (-1, rows[0]))?;
        let first = usize::from(columns[0].0 == "file");
        for (row, (_, entries, ..)) in block.try_iter()?.zip(&mut columns[first..]) {
            *entries = row?.call_method1("view", (entries.getattr("dtype")?,))?;
        }
    }
    Ok(columns)
}

fn of_constant(py: Python<'_>, constant: Constant) -> PyResult<Bound<'_, PyAny>> {
    use pyo3::IntoPyObjectExt;
    match constant {
        Constant::Number(Number::Integer(whole)) => whole.into_bound_py_any(py),
        Constant::Number(Number::Float(float)) => float.into_bound_py_any(py),
        Constant::Flags(text) => text.into_bound_py_any(py),
        Constant::Text(text) => text.into_bound_py_any(py),
    }
}

/// The parts of one column, which have so many `rows`. If their types differ, it is of floats.
fn end_to_end(mut parts: Vec<Column>, rows: &[usize]) -> Result<Column> {
    let mut kinds = parts.iter().zip(rows).filter(|(_, rows)| **rows > 0).map(|(it, _)| it.kind);
    if kinds.next().is_some_and(|first| kinds.any(|kind| kind != first)) {
        let message = "the values of one table must be all numbers, all colours or all characters";
        return Err(PyValueError::new_err(message).into());
    }
    let is_mixed = |other: &Column| {
        std::mem::discriminant(&other.values) != std::mem::discriminant(&parts[0].values)
    };
    if parts.iter().any(is_mixed) {
        for part in &mut parts {
            part.values = Values::F64(part.to_floats()?);
        }
    }
    let mut missing = None;
    if parts.iter().any(|part| part.missing.is_some()) {
        let flags = missing.insert(Vec::new());
        reserve(flags, rows.iter().sum())?;
        for (part, &rows) in parts.iter().zip(rows) {
            flags.extend(
                (0..rows).map(|row| part.missing.as_ref().is_some_and(|missing| missing[row])),
            );
        }
    }
    let kind = parts[rows.iter().position(|&rows| rows > 0).unwrap_or(0)].kind;
    let mut whole = parts.remove(0);
    with_values!(&mut whole.values, Variant, list => {
        reserve(list, rows[1..].iter().sum())?;
        for part in &parts {
            if let Variant(more) = &part.values {
                list.extend_from_slice(more);
            }
        }
    });
    (whole.missing, whole.kind) = (missing, kind);
    Ok(whole)
}

fn add<'py>(py: Python<'py>, columns: &mut Columns<'py>, column: Column) -> Result<()> {
    let (entries, of_pixels) = match column.kind {
        Kind::Character | Kind::Colour { .. } => {
            let texts = column
                .to_floats()?
                .into_iter()
                .map(|code| column.kind.text(code).unwrap_or_default());
            (py.import("numpy")?.call_method1("array", (collected(texts)?, "U"))?, "")
        }
        Kind::Value => (array(py, column.values), "value"),
        Kind::Intensity => (array(py, column.values), "intensity"),
        _ => (array(py, column.values), ""),
    };
    columns.push((
        column.name,
        entries,
        column.missing.map(|flags| PyArray1::from_vec(py, flags)),
        of_pixels,
    ));
    Ok(())
}
