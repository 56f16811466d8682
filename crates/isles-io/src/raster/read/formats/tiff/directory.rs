//! The container: a chain of directories, each a list of fields whose values are read on demand.

use std::io::Read;

use std::sync::Arc;

use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::shared_chunks::SharedChunks;
use crate::raster::tags::{self, DOUBLE, Field, RATIONAL, value_size};
use crate::raster::{Error, Result};

/// A directory with more fields is not a directory, by the rule of libtiff.
const MOST_FIELDS: u64 = 4096;

/// An open TIFF or BigTIFF file.
#[derive(Clone)]
pub struct Container {
    pub source: SharedFile,
    pub limit: Limit,
    pub big_endian: bool,
    pub chunks: Arc<SharedChunks>,
    /// The bytes in an offset or a count: 4, or 8 in BigTIFF.
    word: usize,
}

/// The fields of one picture.
pub struct Directory {
    pub file: Container,
    offset: u64,
    entries: Vec<u8>,
    /// Where the next directory is, or 0.
    pub next: u64,
}

impl Container {
    /// Opens the file, and returns where its first directory is.
    pub fn open(source: &SharedFile, limit: Limit) -> Result<(Self, u64)> {
        let start = source.bytes(0, 4, limit)?;
        let file = Self {
            source: source.clone(),
            limit,
            chunks: Arc::new(SharedChunks::new(limit)),
            big_endian: start[0] == b'M',
            word: if start.contains(&43) { 8 } else { 4 },
        };
        let first = file.number_at(file.word as u64, file.word)?;
        Ok((file, first))
    }

    pub fn directory(&self, offset: u64) -> Result<Directory> {
        let count_bytes = if self.word == 8 { 8 } else { 2 };
        let count = self.number_at(offset, count_bytes)?;
        if !(1..=MOST_FIELDS).contains(&count) {
            return Err(Error::damaged(format!("a directory has {count} fields")));
        }
        let (start, length) = (offset + count_bytes as u64, count * self.entry_bytes() as u64);
        Ok(Directory {
            file: self.clone(),
            offset,
            entries: self.source.bytes(start, length, self.limit)?,
            next: self.number_at(start + length, self.word)?,
        })
    }

    /// An entry holds a tag, a type, a count, and the values or else their offset.
    fn entry_bytes(&self) -> usize {
        4 + 2 * self.word
    }

    fn number_at(&self, offset: u64, size: usize) -> Result<u64> {
        let bytes = &mut [0; 8][..size];
        self.source.section(offset, size as u64)?.read_exact(bytes)?;
        Ok(number(bytes, self.big_endian))
    }
}

fn number(bytes: &[u8], big_endian: bool) -> u64 {
    let push = |high: u64, &low: &u8| high << 8 | u64::from(low);
    if big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
}

impl Directory {
    fn entry(&self, tag: u16) -> Option<&[u8]> {
        let mut entries = self.entries.chunks_exact(self.file.entry_bytes());
        entries.find(|entry| number(&entry[..2], self.file.big_endian) == u64::from(tag))
    }

    pub fn has(&self, tag: u16) -> bool {
        self.entry(tag).is_some()
    }

    /// Whether it comes before its strips or tiles, as ImageJ and tifffile write it. libtiff writes
    /// it after them.
    pub fn precedes_chunks(&self) -> Result<bool> {
        let offsets = [self.numbers(tags::STRIP_OFFSETS)?, self.numbers(tags::TILE_OFFSETS)?];
        Ok(offsets.iter().flatten().all(|&chunk| chunk == 0 || chunk > self.offset))
    }

    /// Whether its last strip is the end of the file, but for a byte of padding.
    pub fn ends_file(&self) -> Result<bool> {
        let last = |tag| self.numbers(tag).map(|numbers| numbers.last().copied().unwrap_or(0));
        let end = last(tags::STRIP_OFFSETS)?.saturating_add(last(tags::STRIP_BYTE_COUNTS)?);
        Ok([end, end.saturating_add(end % 2)].contains(&self.file.source.len))
    }

    pub fn field(&self, tag: u16) -> Result<Option<Field>> {
        let Some(entry) = self.entry(tag) else {
            return Ok(None);
        };
        let file = &self.file;
        let (count, value) = entry[4..].split_at(file.word);
        let kind = number(&entry[2..4], file.big_endian) as u16;
        let (size, part) = value_size(kind);
        let length = number(count, file.big_endian).saturating_mul(size as u64);
        let mut bytes = if length <= file.word as u64 {
            value[..length as usize].to_vec()
        } else {
            (file.source).bytes(number(value, file.big_endian), length, file.limit)?
        };
        if file.big_endian {
            bytes.chunks_exact_mut(part).for_each(<[u8]>::reverse);
        }
        Ok(Some(Field { tag, kind, bytes }))
    }

    /// The whole numbers in a field: none if it is missing.
    pub fn numbers(&self, tag: u16) -> Result<Vec<u64>> {
        let Some(field) = self.field(tag)? else {
            return Ok(Vec::new());
        };
        if !matches!(field.kind, 1 | 3 | 4 | 6..=9 | 13 | 16..=18) {
            return Err(Error::damaged(format!("field {tag} holds no whole numbers")));
        }
        let mut numbers = self.file.limit.zeroed(field.count())?;
        let values = field.bytes.chunks_exact(value_size(field.kind).0);
        (numbers.iter_mut().zip(values)).for_each(|(slot, value)| *slot = number(value, false));
        Ok(numbers)
    }

    /// The fractions, doubles or whole numbers in a field: none if it is missing or has others.
    pub fn reals(&self, tag: u16) -> Result<Vec<f64>> {
        let Some(field) = self.field(tag)? else {
            return Ok(Vec::new());
        };
        let real = |bytes: &[u8]| match field.kind {
            RATIONAL => Some(number(&bytes[..4], false) as f64 / number(&bytes[4..], false) as f64),
            DOUBLE => Some(f64::from_bits(number(bytes, false))),
            3 | 4 => Some(number(bytes, false) as f64),
            _ => None,
        };
        Ok(field.bytes.chunks_exact(value_size(field.kind).0).map_while(real).collect())
    }

    /// The one number in a field, which may repeat it for each channel.
    pub fn number(&self, tag: u16) -> Result<Option<u64>> {
        match self.numbers(tag)?[..] {
            [first, ref rest @ ..] if rest.iter().any(|&other| other != first) => {
                Err(Error::unsupported("a TIFF whose channels differ in type"))
            }
            ref numbers => Ok(numbers.first().copied()),
        }
    }

    /// A length from a field that must be there.
    pub fn length(&self, tag: u16, name: &str) -> Result<usize> {
        match self.number(tag)?.map(u32::try_from) {
            Some(Ok(length @ 1..)) => Ok(length as usize),
            _ => Err(Error::damaged(format!("its {name} is missing, zero or too large"))),
        }
    }

    /// The text in a field: empty if it is missing.
    pub fn text(&self, tag: u16) -> Result<String> {
        let bytes = self.field(tag)?.map(|field| field.bytes).unwrap_or_default();
        Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
    }
}
