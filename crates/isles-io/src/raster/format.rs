//! The names of the formats, and how a file's format is recognised.

use std::path::Path;
use std::str::FromStr;

use super::{Error, Result};
use crate::games::moving_ai;
use crate::text::Encoding;

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// PNG.
    Png,
    /// TIFF and BigTIFF.
    Tiff,
    /// JPEG.
    Jpeg,
    /// Windows and OS/2 bitmaps.
    Bmp,
    /// GIF.
    Gif,
    /// WebP.
    Webp,
    /// PBM, PGM, PPM and PAM.
    Netpbm,
    /// A NumPy array.
    Npy,
    /// A grid of characters, or of numbers with separators.
    Text,
    /// A Moving AI map.
    Map,
}

/// Each format with its extensions, of which the first is its name.
const EXTENSIONS: [(Format, &[&str]); 10] = [
    (Format::Png, &["png"]),
    (Format::Tiff, &["tiff", "tif", "btf", "tf8"]),
    (Format::Jpeg, &["jpeg", "jpg", "jpe", "jfif"]),
    (Format::Bmp, &["bmp"]),
    (Format::Gif, &["gif"]),
    (Format::Webp, &["webp"]),
    (Format::Netpbm, &["netpbm", "pbm", "pgm", "ppm", "pnm", "pam"]),
    (Format::Npy, &["npy"]),
    (Format::Text, &["text", "txt", "csv", "tsv"]),
    (Format::Map, &["map"]),
];

/// Files that users may bring and that deserve better than "unknown": offset, signature, name.
const FOREIGN: [(usize, &[u8], &str); 13] = [
    (0, b"\x1f\x8b", "a gzip-compressed file"),
    (0, b"\x28\xb5\x2f\xfd", "a zstd-compressed file"),
    (0, b"PK\x03\x04", "a zip archive such as NPZ or XLSX"),
    (0, b"%PDF-", "PDF"),
    (0, b"\x89HDF", "HDF5"),
    (0, b"8BPS\0", "a Photoshop file"),
    (0, b"\xff\x4f\xff\x51", "JPEG 2000"),
    (0, b"<svg ", "SVG"),
    (0, b"version https://git-lfs", "a Git LFS pointer in place of the file"),
    (4, b"jP  \r\n", "JPEG 2000"),
    (4, b"JXL \r\n", "JPEG XL"),
    (4, b"ftyp", "HEIC, AVIF or MP4"),
    (128, b"DICM", "DICOM"),
];

impl Format {
    /// Each format's name, followed by its other extensions.
    pub fn extensions() -> impl Iterator<Item = &'static [&'static str]> {
        EXTENSIONS.iter().map(|&(_, extensions)| extensions)
    }

    /// The binary format, or Netpbm, whose signature `start` begins with.
    pub fn from_signature(start: &[u8]) -> Option<Self> {
        let after = |offset: usize| start.get(offset..).unwrap_or_default();
        Some(match start {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [0xFF, 0xD8, 0xFF, ..] => Self::Jpeg,
            [b'B', b'M', ..] if matches!(after(14), [12..=124, 0, 0, 0, ..]) => Self::Bmp,
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Self::Gif,
            [b'R', b'I', b'F', b'F', ..] if after(8).starts_with(b"WEBP") => Self::Webp,
            [b'P', b'1'..=b'7', b' ' | b'\t'..=b'\r' | b'#', ..] => Self::Netpbm,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Npy,
            _ => return None,
        })
    }

    /// The format that the extension of `path` names.
    pub fn from_extension(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// Goes by content, then by extension, and takes the rest for text if it can be text.
    pub fn recognise(start: &[u8], path: Option<&Path>) -> Result<Self> {
        if let Some(format) = Self::from_signature(start) {
            return Ok(format);
        }
        for (offset, signature, name) in FOREIGN {
            if (start.get(offset..)).is_some_and(|rest| rest.starts_with(signature)) {
                return Err(Error::unsupported(name));
            }
        }
        let is_control = |byte: &u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
        let is_text =
            Encoding::from_start(start).0 != Encoding::Utf8 || !start.iter().any(is_control);
        match path.and_then(Self::from_extension) {
            _ if is_text && moving_ai::is_map(start) => Ok(Self::Map),
            Some(Self::Map) | None if is_text => Ok(Self::Text),
            Some(format) => Ok(format),
            None => Err(Error::UnknownFormat),
        }
    }

    /// Checks that a file in this format can begin with `start`.
    pub(super) fn expect_signature(self, start: &[u8]) -> Result<()> {
        if matches!(self, Self::Text | Self::Map) || Self::from_signature(start) == Some(self) {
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
        let found = EXTENSIONS.iter().find(|(_, names)| names.contains(&&*name));
        let expected = || format!("expected {}", EXTENSIONS.map(|(_, names)| names[0]).join(", "));
        found.map(|&(format, _)| format).ok_or_else(expected)
    }
}

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    /// A NumPy array: the only format that also takes column-major cells.
    Npy,
    /// Deflated TIFF, with a page for each plane.
    Tiff,
    /// PNG.
    Png,
    /// Black and white Netpbm.
    Pbm,
    /// Grey Netpbm.
    Pgm,
    /// Colour Netpbm.
    Ppm,
    /// Whichever of PBM, PGM and PPM suits the cells.
    Pnm,
    /// Text, with this character between cells. Characters get no space between them.
    Text(char),
}

impl OutputFormat {
    /// The format that the extension of `path` names. Standard output, `-`, takes text.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Ok(match &*extension.to_ascii_lowercase() {
            "npy" => Self::Npy,
            "tif" | "tiff" => Self::Tiff,
            "png" => Self::Png,
            "pbm" => Self::Pbm,
            "pgm" => Self::Pgm,
            "ppm" => Self::Ppm,
            "pnm" => Self::Pnm,
            "csv" => Self::Text(','),
            "tsv" => Self::Text('\t'),
            "txt" => Self::Text(' '),
            "" if path == Path::new("-") || path.parent() == Some(Path::new("/dev")) => {
                Self::Text(' ')
            }
            _ => {
                let known = "npy, tif, tiff, png, pbm, pgm, ppm, pnm, txt, csv or tsv";
                return Err(Error::unfit(format!("the extension must be {known}")));
            }
        })
    }
}
