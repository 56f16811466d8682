//! Files to read, and short ways to read them.

use std::io::Cursor;
use std::path::Path;

use isles_io::raster::{
    Content, Header, Options, OutputFormat, Raster, Reader, Result, Sample, Section, Slab, View,
    Writer,
};
use isles_io::with_samples;

pub const ROWS: usize = 18;
pub const COLS: usize = 21;

/// One layer of the pattern that `make_files.py` stores.
pub fn pattern(bits: u32, layer: usize) -> Vec<u64> {
    let position = |at| (at / COLS / 2 * 100 + at % COLS / 3 + layer * 10_000) as u64;
    let hash = |at| position(at).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits);
    (0..ROWS * COLS).map(hash).collect()
}

/// The names and bytes of the files whose names start with `prefix`.
pub fn files(prefix: &str) -> Vec<(String, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/raster/files");
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap());
    let mut found: Vec<_> = entries
        .map(|entry| (entry.file_name().into_string().unwrap(), entry.path()))
        .filter(|(name, _)| name.starts_with(prefix))
        .map(|(name, path)| (name, std::fs::read(path).unwrap()))
        .collect();
    assert!(!found.is_empty(), "no file starts with {prefix}");
    found.sort();
    found
}

pub fn file(name: &str) -> Vec<u8> {
    files(name).remove(0).1
}

/// A reader of the only page, or of all pages as a volume.
pub fn open_with(bytes: &[u8], options: Options) -> Result<Reader> {
    let raster = Raster::from_bytes(bytes.to_vec(), None, options)?;
    raster.reader(if raster.pages() > 1 { Section::Volume } else { Section::Page(0) })
}

pub fn open(bytes: impl AsRef<[u8]>) -> Reader {
    open_with(bytes.as_ref(), Options { is_colour: true, ..Options::default() }).unwrap()
}

pub fn read(bytes: impl AsRef<[u8]>, view: View<'_>) -> Slab {
    open(bytes).into_row_major().unwrap().read_all(view).unwrap()
}

/// The message with which reading in `view` fails.
pub fn fault(bytes: impl AsRef<[u8]>, view: View<'_>) -> String {
    let reader = open_with(bytes.as_ref(), Options::default());
    reader.and_then(|reader| reader.read_all(view)).unwrap_err().to_string()
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let message = fault(bytes, View::Value);
    assert!(message.contains(cause), "expected `{cause}` in: {message}");
}

/// The pixels, separated by spaces, with `-` for those that are absent.
pub fn spelled(slab: &Slab) -> String {
    let is_absent = |index: usize| slab.absent.as_ref().is_some_and(|absent| absent[index]);
    let words: Vec<String> = with_samples!(&slab.pixels, pixels => (pixels.iter().enumerate())
        .map(|(index, pixel)| if is_absent(index) { "-".into() } else { pixel.to_string() })
        .collect());
    words.join(" ")
}

pub fn pixels(bytes: impl AsRef<[u8]>, view: View<'_>) -> String {
    spelled(&read(bytes, view))
}

pub fn output(extension: &str) -> OutputFormat {
    OutputFormat::of(&Path::new("out").with_extension(extension)).unwrap()
}

pub fn write<T: Sample>(
    format: &str,
    header: &Header,
    content: Content,
    pixels: &[T],
    absent: Option<&[bool]>,
) -> Result<Vec<u8>> {
    let mut out = Cursor::new(Vec::new());
    let mut writer = Writer::new(&mut out, output(format), header, content)?;
    writer.write(pixels, absent)?;
    writer.finish()?;
    Ok(out.into_inner())
}

/// The values of a file, written again in `format`.
pub fn rewrite(bytes: &[u8], format: &str) -> Result<Vec<u8>> {
    let reader = open(bytes).into_row_major()?;
    let header = reader.header().clone();
    let Slab { pixels, absent, .. } = reader.read_all(View::Value)?;
    let absent = absent.as_deref();
    with_samples!(&pixels, pixels => write(format, &header, Content::Values { background: None }, pixels, absent))
}

/// A PNG of one row and 8 bits, with the chunks `PLTE` and `tRNS` where they are not empty.
pub fn png_row(colour: png::ColorType, row: &[u8], palette: &[u8], marks: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, (row.len() / colour.samples()) as u32, 1);
    encoder.set_color(colour);
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    if !marks.is_empty() {
        encoder.set_trns(marks);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    bytes
}

pub fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let line =
        format!("{{'descr': {descr}, 'fortran_order': {fortran_order}, 'shape': {shape}}}\n");
    let length = (line.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], line.as_bytes(), data].concat()
}
