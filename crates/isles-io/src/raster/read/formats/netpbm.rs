//! PBM, PGM and PPM, plain (`P1` to `P3`) or binary (`P4` to `P6`), and PAM (`P7`).

use std::io::{BufRead, BufReader, Seek};
use std::sync::Arc;

use crate::raster::meaning::Shading;
use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::{Cursor, SharedFile};
use crate::raster::read::decoding::bands::{Bands, Channels};
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::decoding::rows::{self, Rows};
use crate::raster::read::grid_file::{Address, GridFile, Reading};
use crate::raster::{Error, Header, Result};
use crate::text::quoted;

/// No number is longer, and no line of a PAM header.
const LONGEST_WORD: usize = 64;
const LONGEST_LINE: usize = 1024;

/// The fields of a header.
#[derive(Default)]
struct Fields {
    width: usize,
    height: usize,
    channels: usize,
    max: usize,
    /// PAM's name for the channels.
    kind: String,
}

impl Fields {
    /// Without a name, as OpenCV writes them, three channels are colours and a fourth is alpha.
    fn bands(&self) -> Bands {
        let (total, is_unnamed) = (self.channels, self.kind.is_empty());
        let is_colour =
            (self.kind.starts_with("RGB") && total >= 3) || (is_unnamed && matches!(total, 3 | 4));
        let colours = if is_colour { 3 } else { 1 };
        let has_alpha = self.kind.ends_with("_ALPHA") || (is_unnamed && is_colour);
        let alpha = (has_alpha && total > colours).then_some(colours);
        Bands { total, is_colour, alpha, names: Vec::new() }
    }
}

pub const READING: Reading = Reading {
    signature: Some(is_netpbm),
    is_picture: true,
    open: |source, limit| Ok(Arc::new(Netpbm { source, limit })),
};

fn is_netpbm(start: &[u8]) -> bool {
    matches!(start, [b'P', b'1'..=b'7', b' ' | b'\t'..=b'\r' | b'#', ..])
}

struct Netpbm {
    source: SharedFile,
    limit: Limit,
}

impl GridFile for Netpbm {
    fn channels(&self) -> Result<Channels> {
        Ok(Words(self.source.reader()).header()?.1.bands().channels())
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        decode(&self.source, address, self.limit)
    }
}

fn decode(source: &SharedFile, address: Address, limit: Limit) -> Result<Decoder> {
    let mut words = Words(source.reader());
    let (magic, fields) = words.header()?;
    let max = u16::try_from(fields.max).ok().filter(|&max| max > 0);
    let max = max.ok_or_else(|| Error::damaged("its largest value is not from 1 to 65535"))?;
    let bits = match (magic, max) {
        (b'4', _) => 1,
        (_, ..256) => 8,
        _ => 16,
    };
    let mut packing = Packing::new('u', bits)?;
    let is_bitmap = matches!(magic, b'1' | b'4');
    packing.inverted = is_bitmap && !address.stored_values;
    let mut header = packing.header(fields.height, fields.width)?;
    header.max_value = Some(max.into());
    if is_bitmap && address.stored_values {
        header.shading = Shading::WhiteIsZero;
    }
    Header::new(&[fields.channels, fields.height, fields.width], header.sample)?;

    let samples = fields.width * fields.channels;
    let (size, start) = (header.sample.size(), words.0.stream_position()?);
    let rows = if magic <= b'3' {
        source.expect(fields.height * samples, 1)?;
        words.plain_rows(is_bitmap.then_some(packing.inverted), size, fields.height * samples)
    } else {
        let length = (fields.height * packing.row_bytes(samples)) as u64;
        let body = source.section(start, length)?;
        let rest = source.len - start - length;
        Words(source.section(start + length, rest)?.buffered()).expect_end()?;
        packing.unpack(rows::from_reader(body), samples, limit)
    };
    let rows = if is_bitmap { rows } else { rows::at_most(rows, size, max, "a sample") };
    fields.bands().pick(Decoder { header, rows }, address.channel, limit)
}

/// The text of a file, in which `#` starts a comment.
struct Words(BufReader<Cursor>);

impl Words {
    fn byte(&mut self) -> Result<Option<u8>> {
        let byte = self.0.fill_buf()?.first().copied();
        self.0.consume(usize::from(byte.is_some()));
        Ok(byte)
    }

    /// The next byte, with a comment standing for the line end that closes it.
    fn character(&mut self) -> Result<Option<u8>> {
        let mut byte = self.byte()?;
        if byte == Some(b'#') {
            while !matches!(byte, None | Some(b'\n' | b'\r')) {
                byte = self.byte()?;
            }
        }
        Ok(byte)
    }

    fn visible(&mut self) -> Result<Option<u8>> {
        loop {
            match self.character()? {
                Some(b' ' | b'\t'..=b'\r') => {}
                other => return Ok(other),
            }
        }
    }

    /// Reads a word and the one byte of white space that ends it.
    fn word<T>(&mut self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let (mut word, mut length) = ([0; LONGEST_WORD], 0);
        let mut next = Some(self.visible()?.ok_or(Error::Cut)?);
        while let Some(byte) = next.filter(|byte| !matches!(byte, b' ' | b'\t'..=b'\r')) {
            *word.get_mut(length).ok_or_else(|| Error::damaged("a word is too long"))? = byte;
            length += 1;
            next = self.character()?;
        }
        parse(&String::from_utf8_lossy(&word[..length]))
    }

    fn number<T: std::str::FromStr>(&mut self, what: &str) -> Result<T> {
        self.word(|word| {
            let fault = |_| Error::damaged(format!("expected {what}, found {}", quoted(word)));
            word.parse().map_err(fault)
        })
    }

    /// The digit of the signature, and the fields.
    fn header(&mut self) -> Result<(u8, Fields)> {
        self.byte()?;
        let magic = self.byte()?.ok_or(Error::Cut)?;
        Ok((magic, if magic == b'7' { self.pam_fields()? } else { self.pnm_fields(magic)? }))
    }

    fn pnm_fields(&mut self, magic: u8) -> Result<Fields> {
        Ok(Fields {
            width: self.number("the width")?,
            height: self.number("the height")?,
            channels: if matches!(magic, b'3' | b'6') { 3 } else { 1 },
            max: match magic {
                b'1' | b'4' => 1,
                _ => self.number("the largest value")?,
            },
            kind: String::new(),
        })
    }

    /// The next line that is neither blank nor a comment, without the white space around it.
    fn line(&mut self) -> Result<String> {
        let mut line = vec![self.visible()?.ok_or(Error::Cut)?];
        loop {
            match self.character()?.ok_or(Error::Cut)? {
                b'\n' => return Ok(String::from_utf8_lossy(&line).trim_end().into()),
                _ if line.len() == LONGEST_LINE => {
                    return Err(Error::damaged("a line is too long"));
                }
                byte => line.push(byte),
            }
        }
    }

    /// A line for each field. The samples start after the line `ENDHDR`.
    fn pam_fields(&mut self) -> Result<Fields> {
        let mut fields = Fields::default();
        loop {
            let line = self.line()?;
            let (name, value) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            let fault = || Error::damaged(format!("its header has the line {}", quoted(&line)));
            let number = || value.trim().parse().map_err(|_| fault());
            match name {
                "WIDTH" => fields.width = number()?,
                "HEIGHT" => fields.height = number()?,
                "DEPTH" => fields.channels = number()?,
                "MAXVAL" => fields.max = number()?,
                "TUPLTYPE" => fields.kind = value.trim().into(),
                "ENDHDR" if fields.channels > 0 => return Ok(fields),
                "ENDHDR" => return Err(Error::damaged("its depth is missing or zero")),
                _ => return Err(fault()),
            }
        }
    }

    /// Data past the last row means a second picture, a wrong size, or changed line ends.
    fn expect_end(&mut self) -> Result<()> {
        let Some(first) = self.visible()? else {
            return Ok(());
        };
        let start = [first, self.byte()?.unwrap_or(0), self.byte()?.unwrap_or(0)];
        Err(match is_netpbm(&start) {
            true => Error::unsupported("a Netpbm file with several pictures"),
            false => Error::damaged("it holds more data than its header promises"),
        })
    }

    /// The `count` samples of a plain file. Those of a bitmap need no space between them, and may
    /// be `inverted`.
    fn plain_rows(mut self, inverted: Option<bool>, size: usize, mut count: usize) -> Rows {
        Box::new(move |out| {
            for sample in out.chunks_exact_mut(size) {
                match (&mut *sample, inverted) {
                    ([bit], Some(inverted)) => *bit = self.bit()? ^ u8::from(inverted),
                    ([byte], None) => *byte = self.number("a sample from 0 to 255")?,
                    _ => sample.copy_from_slice(
                        &self.number::<u16>("a sample from 0 to 65535")?.to_ne_bytes(),
                    ),
                }
            }
            count -= out.len() / size;
            if count == 0 { self.expect_end() } else { Ok(()) }
        })
    }

    fn bit(&mut self) -> Result<u8> {
        match self.visible()?.ok_or(Error::Cut)? {
            digit @ (b'0' | b'1') => Ok(digit - b'0'),
            other => {
                Err(Error::damaged(format!("expected 0 or 1, found {}", quoted(char::from(other)))))
            }
        }
    }
}
