//! NumPy arrays: a line such as `{'descr': '<u2', 'fortran_order': False, 'shape': (3, 4), }`,
//! then the samples.

use super::packing::Packing;
use super::{Decoder, SharedFile, rows};
use crate::raster::memory::Limit;
use crate::raster::{Error, Header, Order, Result};
use crate::text::quoted;

/// Where the length of that line is stored, after the signature and the version.
const LENGTH_AT: u64 = 8;

pub fn open(source: &SharedFile, limit: Limit) -> Result<Decoder> {
    let (line, start) = description(source, limit)?;
    let (packing, is_bool) = packing(value_of("descr", &line)?)?;
    let shape = shape(value_of("shape", &line)?)?;
    let mut header = Header::new(&shape, packing.sample)?;
    match value_of("fortran_order", &line)? {
        order if order.starts_with("True") => header.order = Order::ColumnMajor,
        order if order.starts_with("False") => {}
        _ => return Err(Error::damaged("its order is neither True nor False")),
    }
    if let [(5..), (5..), channels @ (3 | 4)] = shape[..] {
        let doubt =
            format!("read as a volume {channels} cells wide, though it may be a colour picture");
        header.warnings.push(doubt);
    }

    let body = source.section(start, packing.row_bytes(header.cells()) as u64)?;
    let mut rows = packing.unpack(rows::from_reader(body), header.row_cells(), limit);
    if is_bool {
        header.max_value = Some(1);
        // Any byte but 0 is true: Pillow's is 255.
        rows = rows::then(rows, |bytes| {
            bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
            Ok(())
        });
    }
    Ok(Decoder { header, rows })
}

/// The line that describes the array, and where the samples start.
fn description(source: &SharedFile, limit: Limit) -> Result<(String, u64)> {
    let width = match source.bytes(LENGTH_AT - 2, 1, limit)?[0] {
        1 => 2,
        2 | 3 => 4,
        version => return Err(Error::unsupported(format!("version {version} of NPY"))),
    };
    let length = source.little_endian(LENGTH_AT, width)?;
    let line = source.bytes(LENGTH_AT + width, length, limit)?;
    Ok((String::from_utf8_lossy(&line).replace('"', "'"), LENGTH_AT + width + length))
}

/// The rest of `line` from the value of `key` on.
fn value_of<'a>(key: &str, line: &'a str) -> Result<&'a str> {
    line.split_once(&format!("'{key}'"))
        .and_then(|(_, rest)| rest.trim_start().strip_prefix(':'))
        .map(str::trim_start)
        .ok_or_else(|| Error::damaged(format!("its header has no `{key}`")))
}

/// The packing for a type such as `'<u2'`, and whether that is `bool`.
fn packing(value: &str) -> Result<(Packing, bool)> {
    let Some((name, _)) = value.strip_prefix('\'').and_then(|rest| rest.split_once('\'')) else {
        return Err(Error::unsupported("an array of records"));
    };
    let code = name.trim_start_matches(['<', '>', '|', '=']);
    let (kind, bytes) = match *code.as_bytes() {
        [b'b', b'1'] | [b'?'] => ('b', 1),
        [kind @ (b'u' | b'i' | b'f'), size @ (b'1' | b'2' | b'4' | b'8')] => {
            (kind.into(), size - b'0')
        }
        _ => {
            let what = match code.bytes().next() {
                Some(b'c') => "complex numbers",
                Some(b'O') => "Python objects",
                Some(b'S' | b'U') => "strings",
                Some(b'M' | b'm') => "times",
                _ => "this type",
            };
            return Err(Error::unsupported(format!("an array of {what} ({})", quoted(name))));
        }
    };
    let mut packing = Packing::new(if kind == 'b' { 'u' } else { kind }, 8 * usize::from(bytes))?;
    packing.big_endian = name.starts_with('>');
    Ok((packing, kind == 'b'))
}

/// The shape for a tuple such as `(3, 4)`. A 1-D array is one row.
fn shape(value: &str) -> Result<Vec<usize>> {
    let fault = || Error::damaged("its shape is not a tuple of lengths");
    let tuple = value.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let sides = tuple.ok_or_else(fault)?.0.trim_end().split_terminator(',');
    // Python 2 wrote long integers with an `L`.
    let sides = sides.map(|side| side.trim().trim_end_matches('L').parse().map_err(|_| fault()));
    let shape: Vec<usize> = sides.collect::<Result<_>>()?;
    match shape[..] {
        [cols] => Ok(vec![1, cols]),
        [_, _] | [_, _, _] => Ok(shape),
        _ => Err(Error::unsupported(format!("an array of {} dimensions", shape.len()))),
    }
}
