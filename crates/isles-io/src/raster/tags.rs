//! The TIFF fields that are read or written, by their numbers in TIFF 6.0, GeoTIFF and GDAL.

pub const NEW_SUBFILE_TYPE: u16 = 254;
pub const SUBFILE_TYPE: u16 = 255;
pub const WIDTH: u16 = 256;
pub const HEIGHT: u16 = 257;
pub const BITS_PER_SAMPLE: u16 = 258;
pub const COMPRESSION: u16 = 259;
pub const PHOTOMETRIC: u16 = 262;
pub const FILL_ORDER: u16 = 266;
pub const DESCRIPTION: u16 = 270;
pub const STRIP_OFFSETS: u16 = 273;
pub const ORIENTATION: u16 = 274;
pub const SAMPLES_PER_PIXEL: u16 = 277;
pub const ROWS_PER_STRIP: u16 = 278;
pub const STRIP_BYTE_COUNTS: u16 = 279;
pub const PLANAR_CONFIGURATION: u16 = 284;
pub const T4_OPTIONS: u16 = 292;
pub const PREDICTOR: u16 = 317;
pub const COLOUR_MAP: u16 = 320;
pub const TILE_WIDTH: u16 = 322;
pub const TILE_HEIGHT: u16 = 323;
pub const TILE_OFFSETS: u16 = 324;
pub const TILE_BYTE_COUNTS: u16 = 325;
pub const EXTRA_SAMPLES: u16 = 338;
pub const SAMPLE_FORMAT: u16 = 339;
pub const JPEG_TABLES: u16 = 347;
pub const DEPTH: u16 = 32997;
pub const ZEISS_LSM: u16 = 34412;
pub const NO_DATA: u16 = 42113;

/// The resolution across and down, and its unit.
pub const RESOLUTION: [u16; 3] = [282, 283, 296];

/// Pixel scale, tie points, transformation, the three GeoTIFF key fields, and RPC coefficients.
pub const GEOREFERENCING: [u16; 7] = [33550, 33922, 34264, 34735, 34736, 34737, 50844];

/// The codes of the field types that are written.
pub const ASCII: u16 = 2;
pub const SHORT: u16 = 3;
pub const LONG: u16 = 4;
pub const LONG8: u16 = 16;

/// A field with its values, in little-endian order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub tag: u16,
    pub kind: u16,
    pub bytes: Vec<u8>,
}

impl Field {
    pub fn unsigned(tag: u16, kind: u16, values: &[u64]) -> Self {
        let (size, _) = value_size(kind);
        let bytes = (values.iter()).flat_map(|value| value.to_le_bytes().into_iter().take(size));
        Self { tag, kind, bytes: bytes.collect() }
    }

    pub fn count(&self) -> usize {
        self.bytes.len() / value_size(self.kind).0
    }
}

/// The bytes in a value of a field type, and in each of the numbers that make up the value.
pub fn value_size(kind: u16) -> (usize, usize) {
    match kind {
        3 | 8 => (2, 2),
        4 | 9 | 11 | 13 => (4, 4),
        5 | 10 => (8, 4),
        12 | 16..=18 => (8, 8),
        _ => (1, 1),
    }
}
