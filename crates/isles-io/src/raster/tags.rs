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
pub const X_RESOLUTION: u16 = 282;
pub const Y_RESOLUTION: u16 = 283;
pub const PLANAR_CONFIGURATION: u16 = 284;
pub const T4_OPTIONS: u16 = 292;
pub const RESOLUTION_UNIT: u16 = 296;
pub const SOFTWARE: u16 = 305;
pub const PREDICTOR: u16 = 317;
pub const COLOUR_MAP: u16 = 320;
pub const TILE_WIDTH: u16 = 322;
pub const TILE_HEIGHT: u16 = 323;
pub const TILE_OFFSETS: u16 = 324;
pub const TILE_BYTE_COUNTS: u16 = 325;
pub const SUB_DIRECTORIES: u16 = 330;
pub const EXTRA_SAMPLES: u16 = 338;
pub const SAMPLE_FORMAT: u16 = 339;
pub const JPEG_TABLES: u16 = 347;
pub const DEPTH: u16 = 32997;
pub const PIXEL_SCALE: u16 = 33550;
pub const TIE_POINTS: u16 = 33922;
pub const TRANSFORMATION: u16 = 34264;
pub const ZEISS_LSM: u16 = 34412;
pub const GEO_KEYS: u16 = 34735;
pub const GEO_DOUBLES: u16 = 34736;
pub const GEO_TEXTS: u16 = 34737;
pub const GDAL_METADATA: u16 = 42112;
pub const NO_DATA: u16 = 42113;
pub const LERC_PARAMETERS: u16 = 50674;

/// The resolution across and down, and its unit.
pub const RESOLUTION: [u16; 3] = [X_RESOLUTION, Y_RESOLUTION, RESOLUTION_UNIT];

/// Pixel scale, tie points, transformation, the three GeoTIFF key fields, and RPC coefficients.
pub const GEOREFERENCING: [u16; 7] =
    [PIXEL_SCALE, TIE_POINTS, TRANSFORMATION, GEO_KEYS, GEO_DOUBLES, GEO_TEXTS, 50844];

/// The flags of a directory that is not a page.
pub const IS_REDUCED: u64 = 1;
pub const IS_MASK: u64 = 4;

/// The values of [`PHOTOMETRIC`].
pub mod photometric {
    pub const WHITE_IS_ZERO: u64 = 0;
    pub const BLACK_IS_ZERO: u64 = 1;
    pub const RGB: u64 = 2;
    pub const PALETTE: u64 = 3;
    pub const MASK: u64 = 4;
    pub const Y_CB_CR: u64 = 6;
}

/// The keys in [`GEO_KEYS`], and some of their values.
pub mod geo_key {
    pub const MODEL: u64 = 1024;
    pub const RASTER_TYPE: u64 = 1025;
    pub const GEOGRAPHIC_CODE: u64 = 2048;
    pub const PROJECTED_CODE: u64 = 3072;
    pub const PROJECTED_CITATION: u64 = 3073;
    pub const LINEAR_UNIT: u64 = 3076;

    pub const PROJECTED: u64 = 1;
    pub const GEOGRAPHIC: u64 = 2;
    pub const METRE: u64 = 9001;
    /// From this code on, a thing is the file's own.
    pub const USER_DEFINED: u64 = 32767;
    /// What ESRI and GDAL put before well-known text in a citation.
    pub const WKT_PREFIX: &str = "ESRI PE String = ";
}

/// The codes of the field types that are written.
pub const ASCII: u16 = 2;
pub const SHORT: u16 = 3;
pub const LONG: u16 = 4;
pub const RATIONAL: u16 = 5;
pub const DOUBLE: u16 = 12;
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

    pub fn text(tag: u16, text: &str) -> Self {
        Self { tag, kind: ASCII, bytes: format!("{text}\0").into_bytes() }
    }

    pub fn doubles(tag: u16, values: &[f64]) -> Self {
        Self { tag, kind: DOUBLE, bytes: values.iter().flat_map(|v| v.to_le_bytes()).collect() }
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
