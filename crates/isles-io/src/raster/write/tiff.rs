//! Writing little-endian TIFF with a page for each plane, in strips of deflate or of Group 4.
//!
//! Each directory follows its strips, and is then linked from the one before. The file is BigTIFF
//! if its pixels might not compress to under 4 GiB. Pixels without data that no value stands for are
//! marked as GDAL does it, by a directory of one bit to a pixel after that of their page.

use std::io::{Seek, SeekFrom, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::packing::{self, Packer};
use super::target::{Encoder, Holds, Writing};
use super::tiff_fields;
use crate::raster::meaning::Shading;
use crate::raster::tags::{self, Field, LONG, LONG8};
use crate::raster::{Header, Number, Result, SampleType, Transparency};

/// The bytes in a strip before it is packed, unless a row is longer.
const STRIP: usize = 256 << 10;

/// The longest code of Group 4 for a change of colour.
const MOST_FAX_BITS: usize = 7;

pub const WRITING: Writing = Writing {
    extensions: &["tif", "tiff"],
    holds: &[Holds::AnyNumbers, Holds::Colours, Holds::Volumes, Holds::Frames],
    keep,
    start: |out, header, _| Ok(Box::new(Tiff::new(out, header)?)),
};

fn keep(header: &mut Header) {
    tiff_fields::keep_crs(header);
    tiff_fields::keep_spacing(header);
    header.is_fax &= packing::bits(header) == 1;
    // Classes keep both their stored numbers and their look. A scan of one bit has only its look.
    let bits = packing::bits(header);
    header.is_inverted &= bits > 1
        && header.max_value.is_none_or(|white| white == u64::MAX >> (64 - bits))
        && header.transparency == Transparency::None;
    if header.is_inverted {
        header.shading = Shading::WhiteIsZero;
        header.invert_no_data();
    }
    let has_alpha = header.transparency != Transparency::None;
    // A palette in TIFF has no alpha, but one transparent index can be the no-data value.
    let entries = header.palette().unwrap_or_default().iter().zip(0..);
    let clear: Vec<i128> = entries.filter_map(|(rgba, at)| (rgba[3] == 0).then_some(at)).collect();
    let needs_mask = clear.len() > usize::from(header.no_data.is_none());
    header.no_data = header.no_data.or(clear.first().copied().map(Number::Integer));
    // GDAL knows alpha only in unsigned intensities and colours of up to 16 bits.
    let is_plain = header.palette().is_none() && header.shading == Shading::Plain;
    let suits_alpha = is_plain && matches!(header.sample, SampleType::U8 | SampleType::U16);
    // Most programs would take the masks of a volume for further planes, so only an input that
    // had them gives them.
    let is_unasked = header.shape.len() == 3 && !has_alpha && !needs_mask;
    // Those that read ImageJ's description take every directory for a plane.
    let may_mask = !is_unasked && tiff_fields::description(header).is_none();
    header.is_masked = may_mask && (header.is_masked || needs_mask || (has_alpha && !suits_alpha));
    header.transparency = match has_alpha && !header.is_masked {
        true => Transparency::Alpha,
        false => Transparency::None,
    };
}

/// A page or its mask, in the making.
#[derive(Default)]
struct Picture {
    fields: Vec<Field>,
    /// The rows that are not yet written.
    packed: Vec<u8>,
    offsets: Vec<u64>,
    lengths: Vec<u64>,
    /// The pixels in a row, if the rows are coded in Group 4.
    fax_width: Option<usize>,
}

struct Tiff<W> {
    file: Container<W>,
    packer: Packer,
    is_inverted: bool,
    shape: [usize; 2],
    strip_rows: usize,
    /// The rows of this page so far.
    rows: usize,
    /// A field for the first page only.
    description: Option<Field>,
    page: Picture,
    mask: Option<Picture>,
    /// Whether the mask is written. A picture gets one only once a pixel is absent.
    is_mask_due: bool,
}

impl<W: Write + Seek> Tiff<W> {
    fn new(out: W, header: &Header) -> Result<Self> {
        let packer = Packer::new(header, packing::bits(header), false);
        let height = header.shape[header.shape.len() - 2];
        let strip_rows = (STRIP / packer.row_bytes).clamp(1, height);
        let picture = |fields| Picture { fields, ..Picture::default() };
        let mut page = picture(tiff_fields::of_page(header, strip_rows));
        page.fax_width = header.is_fax.then(|| header.row_pixels());
        Ok(Self {
            file: Container::new(out, may_pass_4_gib(header, height, &page.fields))?,
            packer,
            is_inverted: header.is_inverted,
            shape: [height, header.row_pixels()],
            strip_rows,
            rows: 0,
            description: tiff_fields::description(header),
            page,
            mask: header.is_masked.then(|| picture(tiff_fields::of_mask(header, strip_rows))),
            is_mask_due: header.shape.len() == 3,
        })
    }

    fn write_strips(&mut self) -> Result<()> {
        if let Some(mask) = &mut self.mask {
            let rows = std::mem::take(&mut mask.packed);
            if self.is_mask_due {
                while mask.offsets.len() < self.page.offsets.len() {
                    mask.packed.resize(self.strip_rows * self.shape[1].div_ceil(8), 0xFF);
                    self.file.write_strip(mask)?;
                }
                mask.packed = rows;
                self.file.write_strip(mask)?;
            }
        }
        self.file.write_strip(&mut self.page)
    }
}

impl<W: Write + Seek + Send> Encoder for Tiff<W> {
    fn write(&mut self, rows: &[u8], absent: Option<&[bool]>) -> Result<()> {
        let [height, width] = self.shape;
        for (index, row) in rows.chunks_exact(self.packer.row_bytes).enumerate() {
            let before = self.page.packed.len();
            self.packer.pack(row, &mut self.page.packed);
            if self.is_inverted {
                self.page.packed[before..].iter_mut().for_each(|byte| *byte = !*byte);
            }
            if let Some(Picture { packed, .. }) = &mut self.mask {
                let start = packed.len();
                if let Some(absent) = absent {
                    packing::narrow::<8>(
                        bytemuck::cast_slice(&absent[index * width..][..width]),
                        packed,
                    );
                }
                packed.resize(start + width.div_ceil(8), 0);
                self.is_mask_due |= packed[start..].iter().any(|&bits| bits != 0);
                packed[start..].iter_mut().for_each(|bits| *bits = !*bits);
            }
            self.rows = (self.rows + 1) % height;
            if self.rows.is_multiple_of(self.strip_rows) {
                self.write_strips()?;
            }
            if self.rows == 0 {
                self.file.write_directory(&mut self.page, self.description.take())?;
                if let Some(mask) = self.mask.as_mut().filter(|_| self.is_mask_due) {
                    self.file.write_directory(mask, None)?;
                }
            }
        }
        Ok(())
    }
}

struct Container<W> {
    out: W,
    /// The bytes in an offset: 4, or 8 in BigTIFF.
    word: usize,
    position: u64,
    /// Where the offset of the next directory belongs.
    link: u64,
    deflater: ZlibEncoder<Vec<u8>>,
}

impl<W: Write + Seek> Container<W> {
    fn new(out: W, is_big: bool) -> Result<Self> {
        let word = if is_big { 8 } else { 4 };
        let deflater = ZlibEncoder::new(Vec::new(), Compression::fast());
        let mut file = Self { out, word, position: 0, link: word as u64, deflater };
        file.append(if is_big { b"II+\0\x08\0\0\0\0\0\0\0\0\0\0\0" } else { b"II*\0\0\0\0\0" })?;
        Ok(file)
    }

    /// Writes `bytes`, padded to an even length, and returns where they start.
    fn append(&mut self, bytes: &[u8]) -> Result<u64> {
        let (start, padding) = (self.position, bytes.len() % 2);
        self.out.write_all(bytes)?;
        self.out.write_all(&[0][..padding])?;
        self.position += (bytes.len() + padding) as u64;
        Ok(start)
    }

    fn write_strip(&mut self, picture: &mut Picture) -> Result<()> {
        let strip = match picture.fax_width {
            Some(width) => group_4(&picture.packed, width),
            None => {
                self.deflater.write_all(&picture.packed)?;
                self.deflater.reset(Vec::new())?
            }
        };
        picture.packed.clear();
        let offset = self.append(&strip)?;
        picture.offsets.push(offset);
        picture.lengths.push(strip.len() as u64);
        Ok(())
    }

    fn write_directory(&mut self, picture: &mut Picture, extra: Option<Field>) -> Result<()> {
        let word = self.word;
        let (kind, count_bytes) = if word == 8 { (LONG8, 8) } else { (LONG, 2) };
        let mut fields = picture.fields.clone();
        fields.push(Field::unsigned(tags::STRIP_OFFSETS, kind, &picture.offsets));
        fields.push(Field::unsigned(tags::STRIP_BYTE_COUNTS, kind, &picture.lengths));
        fields.extend(extra);
        fields.sort_by_key(|field| field.tag);
        picture.offsets.clear();
        picture.lengths.clear();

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

/// The codes call a bit of 0 white, whatever the page makes of it.
fn group_4(packed: &[u8], width: usize) -> Vec<u8> {
    let mut encoder = fax::encoder::Encoder::new(fax::VecWriter::new());
    for row in packed.chunks_exact(width.div_ceil(8)) {
        let colour = |col: usize| match row[col / 8] << (col % 8) {
            ..0x80 => fax::Color::White,
            _ => fax::Color::Black,
        };
        let Ok(()) = encoder.encode_line((0..width).map(colour), width as u32);
    }
    let Ok(codes) = encoder.finish();
    codes.finish()
}

/// Fast deflate may take nine bits for a byte; a quarter more also covers the lists of strips.
fn may_pass_4_gib(header: &Header, height: usize, fields: &[Field]) -> bool {
    let pixels = header.pixels().saturating_mul(header.frames);
    let pages = pixels / (height * header.row_pixels());
    let directory = 512 + fields.iter().map(|field| field.bytes.len() + 16).sum::<usize>();
    let bits = if header.is_fax { MOST_FAX_BITS } else { packing::bits(header) };
    let bits = header.channels() * bits + usize::from(header.is_masked);
    let samples =
        (pixels.saturating_mul(bits) / 8).saturating_add(pages.saturating_mul(2 * height));
    u32::try_from(
        samples.saturating_add(samples / 4).saturating_add(pages.saturating_mul(directory)),
    )
    .is_err()
}
