//! NumPy arrays: a line such as `{'descr': '<u2', 'fortran_order': False, 'shape': (3, 4), }`,
//! then the samples.

use std::sync::{Arc, Mutex, PoisonError};

use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::bands::Channels;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::decoding::{rows, transpose};
use crate::raster::read::grid_file::{Address, Axes, Doubt, GridFile, Reading, Stacking};
use crate::raster::{Error, Header, Order, Result};
use crate::text::quoted;

/// Where the length of that line is stored, after the signature and the version.
const LENGTH_AT: u64 = 8;

const PICKLED: &str = "an array of Python objects is not supported, since loading one can run any \
    code. If it is Cellpose's `_seg.npy` and you trust it, save its labels with \
    np.save(\"masks.npy\", np.load(FILE, allow_pickle=True).item()[\"masks\"]), \
    or run Cellpose with --save_tif";

pub const READING: Reading = Reading {
    signature: Some(is_npy),
    is_picture: false,
    open: |source, limit| Ok(Arc::new(open(source, limit)?)),
};

pub fn is_npy(start: &[u8]) -> bool {
    start.starts_with(b"\x93NUMPY")
}

struct Npy {
    source: SharedFile,
    limit: Limit,
    header: Header,
    packing: Packing,
    /// Where the samples start.
    start: u64,
    /// A column-major volume in row-major order, once one of its planes has been asked for.
    reordered: Mutex<Option<SharedFile>>,
}

fn open(source: SharedFile, limit: Limit) -> Result<Npy> {
    let (line, start) = description(&source, limit)?;
    let (packing, is_bool) = packing(value_of("descr", &line)?)?;
    let shape = shape(value_of("shape", &line)?)?;
    let mut header = Header::new(&shape, packing.sample)?;
    match value_of("fortran_order", &line)? {
        order if order.starts_with("True") => header.order = Order::ColumnMajor,
        order if order.starts_with("False") => {}
        _ => return Err(Error::damaged("its order is neither True nor False")),
    }
    header.max_value = is_bool.then_some(1);
    source.section(start, packing.row_bytes(header.pixels()) as u64)?;
    Ok(Npy { source, limit, header, packing, start, reordered: Mutex::default() })
}

impl Npy {
    /// The grid of `header`, which starts `skipped` pixels into the array.
    fn decoder(&self, header: Header, skipped: usize) -> Result<Decoder> {
        let bytes = |pixels| self.packing.row_bytes(pixels) as u64;
        let body = self.source.section(self.start + bytes(skipped), bytes(header.pixels()))?;
        // Samples fill whole bytes, so that any number of them may stand for a row.
        let mut rows = self.packing.unpack(rows::from_reader(body), 1, self.limit);
        if header.max_value == Some(1) {
            rows = rows::truths(rows);
        }
        Ok(Decoder { header, rows })
    }

    fn reordered(&self) -> Result<SharedFile> {
        let mut kept = self.reordered.lock().unwrap_or_else(PoisonError::into_inner);
        let pixels = match kept.take() {
            Some(pixels) => pixels,
            None => transpose::stored(self.decoder(self.header.clone(), 0)?, self.limit)?,
        };
        Ok(kept.insert(pixels).clone())
    }
}

impl GridFile for Npy {
    fn axes(&self) -> Axes {
        match self.header.shape[..] {
            [planes, _, _] => {
                let doubt = Doubt::of_array(&self.header.shape);
                Axes { planes, stacking: Stacking::Slices, doubt, ..Axes::PICTURE }
            }
            _ => Axes::PICTURE,
        }
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        Channels::ONE.choose(address.channel)?;
        let mut header = self.header.clone();
        if header.shape.len() == 3 {
            header.shape.remove(0);
        }
        let (skipped, size) = (address.plane * header.pixels(), header.sample.size());
        if header.order == Order::RowMajor || header.pixels() == self.header.pixels() {
            return self.decoder(header, skipped);
        }
        header.order = Order::RowMajor;
        if transpose::is_held(&self.header, self.limit) {
            (header.streams, header.memory) = (false, (self.header.pixels() * size) as u64);
        }
        let pixels =
            self.reordered()?.section((skipped * size) as u64, (header.pixels() * size) as u64)?;
        Ok(Decoder { header, rows: rows::from_reader(pixels) })
    }

    fn volume(&self, address: Address) -> Option<Result<Decoder>> {
        (self.header.shape.len() == 3).then(|| {
            Channels::ONE.choose(address.channel)?;
            self.decoder(self.header.clone(), 0)
        })
    }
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

fn packing(value: &str) -> Result<(Packing, bool)> {
    let Some((name, _)) = value.strip_prefix('\'').and_then(|rest| rest.split_once('\'')) else {
        return Err(Error::unsupported("an array of records"));
    };
    packing_of(name)
}

/// The packing for a type such as `<u2`, and whether that is `bool`.
pub fn packing_of(name: &str) -> Result<(Packing, bool)> {
    let code = name.trim_start_matches(['<', '>', '|', '=']);
    let (kind, bytes) = match *code.as_bytes() {
        [b'b', b'1'] | [b'?'] => ('b', 1),
        [kind @ (b'u' | b'i' | b'f'), size @ (b'1' | b'2' | b'4' | b'8')] => {
            (kind.into(), size - b'0')
        }
        _ => {
            let what = match code.bytes().next() {
                Some(b'c') => "complex numbers",
                Some(b'O') => return Err(Error::unfit(PICKLED)),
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
