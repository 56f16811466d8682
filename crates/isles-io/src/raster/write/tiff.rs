//! Writing little-endian TIFF in deflated strips, with a page for each plane.
//!
//! Each directory follows its strips, and is then linked from the one before. The file is BigTIFF
//! if its cells might not compress to under 4 GiB.

use std::io::{Seek, SeekFrom, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::Encoder;
use super::packing::{self, Packer};
use crate::raster::tags::{self, ASCII, Field, LONG, LONG8, SHORT};
use crate::raster::{Header, Meaning, Result, Transparency};

/// The bytes in a strip before it is packed, unless a row is longer.
const STRIP: usize = 256 << 10;

const DEFLATE: u64 = 8;

pub struct Tiff<W> {
    out: W,
    /// The bytes in an offset: 4, or 8 in BigTIFF.
    word: usize,
    position: u64,
    /// Where the offset of the next directory belongs.
    link: u64,
    /// The fields that all pages share.
    fields: Vec<Field>,
    packer: Packer,
    height: usize,
    strip_rows: usize,
    /// The rows of this page so far, those of them that are not yet written, and its strips.
    rows: usize,
    packed: Vec<u8>,
    offsets: Vec<u64>,
    lengths: Vec<u64>,
    deflater: ZlibEncoder<Vec<u8>>,
}

impl<W: Write + Seek> Tiff<W> {
    pub fn new(out: W, header: &Header) -> Result<Self> {
        let packer = Packer::new(header, packing::bits(header), false);
        let height = header.shape[header.shape.len() - 2];
        let strip_rows = (STRIP / packer.row_bytes).clamp(1, height);
        let fields = fields(header, height, strip_rows);
        let word = if may_pass_4_gib(header, height, &fields) { 8 } else { 4 };
        let mut tiff = Self {
            out,
            word,
            position: 0,
            link: word as u64,
            fields,
            packer,
            height,
            strip_rows,
            rows: 0,
            packed: Vec::new(),
            offsets: Vec::new(),
            lengths: Vec::new(),
            deflater: ZlibEncoder::new(Vec::new(), Compression::fast()),
        };
        tiff.append(match word {
            4 => b"II*\0\0\0\0\0",
            _ => b"II+\0\x08\0\0\0\0\0\0\0\0\0\0\0",
        })?;
        Ok(tiff)
    }

    /// Writes `bytes`, padded to an even length, and returns where they start.
    fn append(&mut self, bytes: &[u8]) -> Result<u64> {
        let (start, padding) = (self.position, bytes.len() % 2);
        self.out.write_all(bytes)?;
        self.out.write_all(&[0][..padding])?;
        self.position += (bytes.len() + padding) as u64;
        Ok(start)
    }

    fn write_strip(&mut self) -> Result<()> {
        self.deflater.write_all(&self.packed)?;
        self.packed.clear();
        let strip = self.deflater.reset(Vec::new())?;
        let offset = self.append(&strip)?;
        self.offsets.push(offset);
        self.lengths.push(strip.len() as u64);
        Ok(())
    }

    fn write_directory(&mut self) -> Result<()> {
        let word = self.word;
        let (kind, count_bytes) = if word == 8 { (LONG8, 8) } else { (LONG, 2) };
        let mut fields = self.fields.clone();
        fields.push(Field::unsigned(tags::STRIP_OFFSETS, kind, &self.offsets));
        fields.push(Field::unsigned(tags::STRIP_BYTE_COUNTS, kind, &self.lengths));
        fields.sort_by_key(|field| field.tag);
        self.offsets.clear();
        self.lengths.clear();

        let mut directory = (fields.len() as u64).to_le_bytes()[..count_bytes].to_vec();
        for mut field in fields {
            directory.extend(field.tag.to_le_bytes());
            directory.extend(field.kind.to_le_bytes());
            directory.extend(&(field.count() as u64).to_le_bytes()[..word]);
            if field.bytes.len() > word {
                field.bytes = self.append(&field.bytes)?.to_le_bytes().to_vec();
            }
            field.bytes.resize(word, 0);
            directory.extend(field.bytes);
        }
        directory.extend(&[0; 8][..word]);
        let offset = self.append(&directory)?;

        self.out.seek(SeekFrom::Start(self.link))?;
        self.out.write_all(&offset.to_le_bytes()[..word])?;
        self.out.seek(SeekFrom::Start(self.position))?;
        self.link = self.position - word as u64;
        Ok(())
    }
}

impl<W: Write + Seek> Encoder for Tiff<W> {
    fn write(&mut self, rows: &[u8]) -> Result<()> {
        for row in rows.chunks_exact(self.packer.row_bytes) {
            self.packer.pack(row, &mut self.packed);
            self.rows = (self.rows + 1) % self.height;
            if self.rows.is_multiple_of(self.strip_rows) {
                self.write_strip()?;
            }
            if self.rows == 0 {
                self.write_directory()?;
            }
        }
        Ok(())
    }
}

/// Fast deflate may take nine bits for a byte; a quarter more also covers the lists of strips.
fn may_pass_4_gib(header: &Header, height: usize, fields: &[Field]) -> bool {
    let pages = header.cells() / (height * header.row_cells());
    let directory = 256 + fields.iter().map(|field| field.bytes.len() + 16).sum::<usize>();
    let samples = header.cells() * header.channels() * packing::bits(header) / 8 + pages * height;
    u32::try_from((samples + samples / 4).saturating_add(pages.saturating_mul(directory))).is_err()
}

fn fields(header: &Header, height: usize, strip_rows: usize) -> Vec<Field> {
    let (bits, channels) = (packing::bits(header), header.channels());
    let sample_format = match header.sample.kind() {
        'u' => 1,
        'i' => 2,
        _ => 3,
    };
    let photometric = match header.meaning {
        Meaning::Colour => 2,
        Meaning::Palette(_) => 3,
        _ => 1,
    };
    let mut fields = vec![
        Field::unsigned(tags::WIDTH, LONG, &[header.row_cells() as u64]),
        Field::unsigned(tags::HEIGHT, LONG, &[height as u64]),
        Field::unsigned(tags::BITS_PER_SAMPLE, SHORT, &vec![bits as u64; channels]),
        Field::unsigned(tags::COMPRESSION, SHORT, &[DEFLATE]),
        Field::unsigned(tags::PHOTOMETRIC, SHORT, &[photometric]),
        Field::unsigned(tags::SAMPLES_PER_PIXEL, SHORT, &[channels as u64]),
        Field::unsigned(tags::ROWS_PER_STRIP, LONG, &[strip_rows as u64]),
        Field::unsigned(tags::PLANAR_CONFIGURATION, SHORT, &[1]),
        Field::unsigned(tags::SAMPLE_FORMAT, SHORT, &vec![sample_format; channels]),
    ];
    let kept = (header.kept_fields.iter()).filter(|field| field.tag != tags::COLOUR_MAP);
    fields.extend(kept.cloned());
    if let Meaning::Palette(colours) = &header.meaning {
        fields.push(colour_map(header, colours, 1 << bits));
    }
    if header.transparency == Transparency::Alpha {
        fields.push(Field::unsigned(tags::EXTRA_SAMPLES, SHORT, &[2]));
    }
    if let Some(no_data) = header.no_data {
        let bytes = format!("{no_data}\0").into_bytes();
        fields.push(Field { tag: tags::NO_DATA, kind: ASCII, bytes });
    }
    fields
}

/// The input's own map with all its 16 bits, or else one made from the palette.
fn colour_map(header: &Header, colours: &[[u8; 4]], entries: usize) -> Field {
    let is_own = |field: &&Field| field.tag == tags::COLOUR_MAP && field.count() == 3 * entries;
    header.kept_fields.iter().find(is_own).cloned().unwrap_or_else(|| {
        let level = |at: usize| colours.get(at % entries).map_or(0, |colour| colour[at / entries]);
        let levels: Vec<u64> = (0..3 * entries).map(|at| 257 * u64::from(level(at))).collect();
        Field::unsigned(tags::COLOUR_MAP, SHORT, &levels)
    })
}
