//! Writing NumPy arrays, in native byte order.

use std::io::Write;

use super::target::{Encoder, Holds, Writing, keep_only_pixels};
use crate::raster::{Header, Meaning, Order, Result};

const SIGNATURE: &[u8] = b"\x93NUMPY\x01\x00";

/// The samples start at a multiple of this, so that the file can be mapped.
const ALIGNMENT: usize = 64;

pub const WRITING: Writing = Writing {
    extensions: &["npy"],
    holds: &[Holds::AnyNumbers, Holds::Truths, Holds::Volumes, Holds::Frames, Holds::AnyArray],
    keep: keep_only_pixels,
    start: |out, header, _| Ok(Box::new(Npy::new(out, header)?)),
};

struct Npy<W>(W);

impl<W: Write> Npy<W> {
    fn new(mut out: W, header: &Header) -> Result<Self> {
        let (kind, size) = (header.sample.kind(), header.sample.size());
        let descr = match size {
            1 if header.max_value == Some(1) && header.meaning == Meaning::Grey => "|b1".into(),
            1 => format!("|{kind}1"),
            _ if cfg!(target_endian = "big") => format!(">{kind}{size}"),
            _ => format!("<{kind}{size}"),
        };
        let fortran = if header.order == Order::ColumnMajor { "True" } else { "False" };
        let frames = Some(&header.frames).filter(|&&frames| frames > 1);
        let sides: Vec<_> = frames.into_iter().chain(&header.shape).map(usize::to_string).collect();
        let shape = sides.join(", ");
        let line =
            format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape}), }}");
        let before = SIGNATURE.len() + 2;
        let length = (before + line.len() + 1).next_multiple_of(ALIGNMENT) - before;
        out.write_all(SIGNATURE)?;
        out.write_all(&(length as u16).to_le_bytes())?;
        writeln!(out, "{line:width$}", width = length - 1)?;
        Ok(Self(out))
    }
}

impl<W: Write + Send> Encoder for Npy<W> {
    fn write(&mut self, rows: &[u8], _: Option<&[bool]>) -> Result<()> {
        Ok(self.0.write_all(rows)?)
    }
}
