//! The table of formats, and how a file's format is recognised.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::error::{Error, Result};
use super::paths::{is_gz, without_gz};
use super::read::formats::scan::{metaimage, nrrd};
use super::read::formats::{bmp, gif, jpeg, netpbm, nifti, npy, npz, png, text, tiff, webp, zarr};
use super::read::grid_file::Reading;
use super::write::{self, target::Writing};
use crate::text::{moving_ai, sample};

struct Row {
    format: Format,
    /// The name, and then the other extensions.
    names: &'static [&'static str],
    reading: &'static Reading,
    writings: &'static [Writing],
}

macro_rules! formats {
    ($($(#[$doc:meta])* $format:ident: $names:expr, $reading:expr, $writings:expr;)*) => {
        /// A format that can be read.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Format {
            $($(#[$doc])* $format,)*
        }

        /// In the order of [`Format`].
        static TABLE: &[Row] = &[$(Row {
            format: Format::$format,
            names: &$names,
            reading: &$reading,
            writings: &$writings,
        },)*];
    };
}

formats! {
    /// PNG.
    Png: ["png"], png::READING, [write::png::WRITING];
    /// TIFF and BigTIFF.
    Tiff: ["tiff", "tif", "btf", "tf8"], tiff::READING, [write::tiff::WRITING];
    /// JPEG.
    Jpeg: ["jpeg", "jpg", "jpe", "jfif"], jpeg::READING, [];
    /// Windows and OS/2 bitmaps.
    Bmp: ["bmp"], bmp::READING, [];
    /// GIF.
    Gif: ["gif"], gif::READING, [];
    /// WebP.
    Webp: ["webp"], webp::READING, [];
    /// PBM, PGM, PPM and PAM.
    Netpbm: ["netpbm", "pbm", "pgm", "ppm", "pnm", "pam"], netpbm::READING, write::netpbm::WRITINGS;
    /// A NumPy array.
    Npy: ["npy"], npy::READING, [write::npy::WRITING];
    /// An archive of NumPy arrays.
    Npz: ["npz"], npz::READING, [];
    /// NIfTI 1 and 2, in one file.
    Nifti: ["nifti", "nii"], nifti::READING, [write::nifti::WRITING];
    /// NRRD, with its header attached or detached.
    Nrrd: ["nrrd", "nhdr"], nrrd::READING, [write::scan::NRRD];
    /// MetaImage, with its header attached or detached.
    MetaImage: ["metaimage", "mha", "mhd"], metaimage::READING, [write::scan::METAIMAGE];
    /// Zarr 2 and 3, and OME-Zarr.
    Zarr: ["zarr"], zarr::READING, [write::zarr::WRITING];
    /// An ESRI ASCII grid.
    Asc: ["asc"], text::ESRI_READING, [write::esri::WRITING];
    /// A grid of characters, or of numbers with separators.
    Text: ["text", "txt"], text::READING, [write::text::WRITING];
    /// The same, but a number alone on a line is one pixel.
    Csv: ["csv", "tsv"], text::CSV_READING, [write::text::CSV_WRITING];
    /// A Moving AI map.
    Map: ["map"], text::MAP_READING, [];
}

const PAIR: &str = "a NIfTI in two files, .hdr and .img,";

/// Files that users may bring and that deserve better than "unknown": offset, signature, name.
const FOREIGN: [(usize, &[u8], &str); 14] = [
    (0, b"\x1f\x8b", "a gzip-compressed file"),
    (0, b"\x28\xb5\x2f\xfd", "a zstd-compressed file"),
    (0, b"PK\x03\x04", "a zip archive such as XLSX"),
    (0, b"%PDF-", "PDF"),
    (0, b"\x89HDF", "HDF5"),
    (0, b"8BPS\0", "a Photoshop file"),
    (0, b"\xff\x4f\xff\x51", "JPEG 2000"),
    (0, b"<svg ", "SVG"),
    (0, b"version https://git-lfs", "a Git LFS pointer in place of the file"),
    (4, b"jP  \r\n", "JPEG 2000"),
    (4, b"JXL \r\n", "JPEG XL"),
    (4, b"ftyp", "HEIC, AVIF or MP4"),
    (4, b"ni2\0", PAIR),
    (344, b"ni1\0", PAIR),
];

const DICOM: &str = "DICOM is not supported: convert its series to NIfTI or NRRD, as dcm2niix does";

/// The extensions of text that describes a grid in another file.
const HEADERS: [&str; 10] =
    ["hdr", "jgw", "pgw", "pngw", "prj", "tfw", "tifw", "vrt", "wld", "xml"];

impl Format {
    /// Each format's name, followed by its other extensions.
    pub fn extensions() -> impl Iterator<Item = &'static [&'static str]> {
        TABLE.iter().map(|row| row.names)
    }

    /// The name that [`FromStr`] and the docs know it by.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].names[0]
    }

    /// Whether its files are pictures, as against arrays and text.
    pub fn is_picture(self) -> bool {
        self.reading().is_picture
    }

    /// Whether its files are arrays with their own number of axes, and the size of a pixel along each.
    pub fn is_scan(self) -> bool {
        matches!(self, Self::Nifti | Self::Nrrd | Self::MetaImage | Self::Zarr)
    }

    pub(super) fn reading(self) -> &'static Reading {
        TABLE[self as usize].reading
    }

    /// The format whose signature `start` begins with.
    pub fn from_signature(start: &[u8]) -> Option<Self> {
        let is_signed = |row: &&Row| row.reading.signature.is_some_and(|begins| begins(start));
        TABLE.iter().find(is_signed).map(|row| row.format)
    }

    /// The format that the extension of `path` names, or the one before `.gz`.
    pub fn from_extension(path: &Path) -> Option<Self> {
        without_gz(path).extension()?.to_str()?.parse().ok()
    }

    /// Goes by content, then by extension, and takes the rest for text if it can be text.
    pub fn recognise(start: &[u8], path: Option<&Path>) -> Result<Self> {
        if let Some(format) = Self::from_signature(start) {
            return Ok(format);
        }
        let extension = path.and_then(Path::extension).unwrap_or_default();
        if start.get(128..132) == Some(b"DICM") || extension.eq_ignore_ascii_case("dcm") {
            return Err(Error::unfit(DICOM));
        }
        for (offset, signature, name) in FOREIGN {
            if (start.get(offset..)).is_some_and(|rest| rest.starts_with(signature)) {
                return Err(Error::unsupported(name));
            }
        }
        let is_text = !sample(start).bytes().any(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31));
        match path.and_then(Self::from_extension) {
            None if !is_text && extension.eq_ignore_ascii_case("raw") => Err(Error::unfit(
                "raw samples do not say their type and sizes: name the .nhdr or .mhd header that does",
            )),
            None if HEADERS.iter().any(|name| extension.eq_ignore_ascii_case(name)) => {
                Err(Error::UnknownFormat)
            }
            _ if is_text && moving_ai::is_map(start) => Ok(Self::Map),
            Some(Self::Map | Self::Asc) | None if is_text => Ok(Self::Text),
            Some(format) => Ok(format),
            None => Err(Error::UnknownFormat),
        }
    }

    /// Checks that a file in this format can begin with `start`.
    pub(super) fn expect_signature(self, start: &[u8]) -> Result<()> {
        if self.reading().signature.is_none_or(|begins| begins(start)) {
            return Ok(());
        }
        let name = format!("{self:?}").to_uppercase();
        Err(Error::unfit(format!("it does not begin as {name} files do")))
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        let name = name.to_ascii_lowercase();
        let found = TABLE.iter().find(|row| row.names.contains(&&*name));
        let names = || Vec::from_iter(Self::extensions().map(|names| names[0])).join(", ");
        found.map(|row| row.format).ok_or_else(|| format!("expected {}", names()))
    }
}

/// A format that can be written, by one of its extensions.
#[derive(Clone, Copy)]
pub struct OutputFormat {
    pub(super) extension: &'static str,
    pub(super) writing: &'static Writing,
    pub(super) is_gzipped: bool,
    format: Format,
}

impl OutputFormat {
    /// The format that the extension of `path` names. `.gz` may follow it, and standard output,
    /// `-`, takes text.
    pub fn of(path: &Path) -> Result<Self> {
        let is_stream = path == Path::new("-") || path.parent() == Some(Path::new("/dev"));
        let extension =
            without_gz(path).extension().unwrap_or(if is_stream { "txt" } else { "" }.as_ref());
        let found = Self::all().find(|known| extension.eq_ignore_ascii_case(known.extension));
        let found = found.ok_or_else(|| {
            let known = Vec::from_iter(Self::all().map(|known| known.extension)).join(", ");
            Error::unfit(format!("the extension must be one of {known}"))
        })?;
        let compressed = [Format::Tiff, Format::Zarr, Format::Nrrd, Format::MetaImage];
        if is_gz(path) && compressed.contains(&found.format) {
            return Err(Error::unfit("this format is compressed already: leave out .gz"));
        }
        Ok(Self { is_gzipped: is_gz(path), ..found })
    }

    /// The format in which such a file is read.
    pub fn format(self) -> Format {
        self.format
    }

    fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().flat_map(|&Row { format, writings, .. }| {
            writings.iter().flat_map(move |writing| {
                writing.extensions.iter().map(move |&extension| Self {
                    extension,
                    writing,
                    is_gzipped: false,
                    format,
                })
            })
        })
    }
}

impl fmt::Debug for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.extension)
    }
}
