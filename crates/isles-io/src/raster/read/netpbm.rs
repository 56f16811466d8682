//! PBM, PGM and PPM, plain (`P1` to `P3`) or binary (`P4` to `P6`), and PAM (`P7`).

use std::io::{BufRead, BufReader, Seek};

use super::packing::Packing;
use super::rows::{self, Rows};
use super::shared_file::Cursor;
use super::{Decoder, SharedFile};
use crate::raster::memory::Limit;
use crate::raster::{Error, Format, Meaning, Result, Transparency};
use crate::text::quoted;

/// No keyword or number is longer.
const LONGEST_WORD: usize = 64;

/// The fields of a header.
#[derive(Default)]
struct Fields {
    width: usize,
    height: usize,
    channels: usize,
    max: usize,
}

pub fn open(source: &SharedFile, limit: Limit) -> Result<Decoder> {
    let mut words = Words(source.reader());
    words.byte()?;
    let magic = words.byte()?.ok_or(Error::Cut)?;
    let fields = match magic {
        b'7' => words.pam_fields()?,
        _ => words.pnm_fields(magic)?,
    };
    let max = u16::try_from(fields.max).ok().filter(|&max| max > 0);
    let max = max.ok_or_else(|| Error::damaged("its largest value is not from 1 to 65535"))?;
    let bits = match (magic, max) {
        (b'4', _) => 1,
        (_, ..256) => 8,
        _ => 16,
    };
    let mut packing = Packing::new('u', bits)?;
    packing.inverted = magic == b'4';
    let mut header = packing.header(fields.height, fields.width)?;
    header.max_value = Some(max.into());
    if fields.channels >= 3 {
        header.meaning = Meaning::Colour;
    }
    if fields.channels.is_multiple_of(2) {
        header.transparency = Transparency::Alpha;
    }

    let samples = fields.width * fields.channels;
    let (size, start) = (header.sample.size(), words.0.stream_position()?);
    let rows = if magic <= b'3' {
        source.expect(fields.height * samples, 1)?;
        words.plain_rows(magic == b'1', size, fields.height * samples)
    } else {
        let length = (fields.height * packing.row_bytes(samples)) as u64;
        let body = source.section(start, length)?;
        let rest = source.len - start - length;
        Words(source.section(start + length, rest)?.buffered()).expect_end()?;
        packing.unpack(rows::from_reader(body), samples, limit)
    };
    let rows = match magic {
        b'1' | b'4' => rows,
        _ => rows::at_most(rows, size, max, "a sample"),
    };
    Ok(Decoder { header, rows })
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

    fn pnm_fields(&mut self, magic: u8) -> Result<Fields> {
        Ok(Fields {
            width: self.number("the width")?,
            height: self.number("the height")?,
            channels: if matches!(magic, b'3' | b'6') { 3 } else { 1 },
            max: match magic {
                b'1' | b'4' => 1,
                _ => self.number("the largest value")?,
            },
        })
    }

    fn pam_fields(&mut self) -> Result<Fields> {
        let (mut fields, mut kind) = (Fields::default(), String::new());
        loop {
            match &*self.word(|word| Ok(word.to_owned()))? {
                "WIDTH" => fields.width = self.number("the width")?,
                "HEIGHT" => fields.height = self.number("the height")?,
                "DEPTH" => fields.channels = self.number("the depth")?,
                "MAXVAL" => fields.max = self.number("the largest value")?,
                "TUPLTYPE" => kind = self.word(|word| Ok(word.to_owned()))?,
                "ENDHDR" => break,
                other => {
                    return Err(Error::damaged(format!(
                        "its header has the field {}",
                        quoted(other)
                    )));
                }
            }
        }
        match (&*kind, fields.channels) {
            ("" | "BLACKANDWHITE" | "GRAYSCALE", 1)
            | ("BLACKANDWHITE_ALPHA" | "GRAYSCALE_ALPHA", 2)
            | ("" | "RGB", 3)
            | ("RGB_ALPHA", 4) => Ok(fields),
            (_, bands) => Err(Error::unsupported(format!(
                "a PAM picture of type {} with {bands} bands",
                quoted(kind)
            ))),
        }
    }

    /// Data past the last row means a second picture, a wrong size, or changed line ends.
    fn expect_end(&mut self) -> Result<()> {
        let Some(first) = self.visible()? else {
            return Ok(());
        };
        let start = [first, self.byte()?.unwrap_or(0), self.byte()?.unwrap_or(0)];
        Err(match Format::from_signature(&start) {
            Some(Format::Netpbm) => Error::unsupported("a Netpbm file with several pictures"),
            _ => Error::damaged("it holds more data than its header promises"),
        })
    }

    /// The `count` samples of a plain file. Those of a bitmap need no space between them.
    fn plain_rows(mut self, is_bitmap: bool, size: usize, mut count: usize) -> Rows {
        Box::new(move |out| {
            for sample in out.chunks_exact_mut(size) {
                match sample {
                    [bit] if is_bitmap => *bit = self.bit()?,
                    [byte] => *byte = self.number("a sample from 0 to 255")?,
                    _ => sample.copy_from_slice(
                        &self.number::<u16>("a sample from 0 to 65535")?.to_ne_bytes(),
                    ),
                }
            }
            count -= out.len() / size;
            if count == 0 { self.expect_end() } else { Ok(()) }
        })
    }

    /// In a bitmap, 1 is black.
    fn bit(&mut self) -> Result<u8> {
        match self.visible()?.ok_or(Error::Cut)? {
            digit @ (b'0' | b'1') => Ok(b'1' - digit),
            other => {
                Err(Error::damaged(format!("expected 0 or 1, found {}", quoted(char::from(other)))))
            }
        }
    }
}
