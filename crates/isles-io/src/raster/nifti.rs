//! The header of a NIfTI file, in version 1 or 2. An output starts from a copy of its input's.

use super::samples::SampleType;

/// Where a field lies in versions 1 and 2, and how its numbers are stored there.
#[derive(Clone, Copy)]
pub struct Field([(usize, Kind); 2]);

#[derive(Clone, Copy)]
enum Kind {
    Integer(usize),
    F32,
    F64,
}

use Kind::{F32, F64, Integer};

const HEADER_SIZE: Field = Field([(0, Integer(4)), (0, Integer(4))]);
/// The number of axes, and then the length of each from the fastest on.
pub const DIM: Field = Field([(40, Integer(2)), (16, Integer(8))]);
const INTENT_CODE: Field = Field([(68, Integer(2)), (504, Integer(4))]);
const INTENT_PARAMETERS: Field = Field([(56, F32), (80, F64)]);
pub const DATATYPE: Field = Field([(70, Integer(2)), (12, Integer(2))]);
pub const BITPIX: Field = Field([(72, Integer(2)), (14, Integer(2))]);
/// The handedness of the quaternion's axes, and then the step along each axis.
pub const PIXDIM: Field = Field([(76, F32), (104, F64)]);
pub const VOX_OFFSET: Field = Field([(108, F32), (168, Integer(8))]);
/// The slope and the intercept.
pub const SCALING: Field = Field([(112, F32), (176, F64)]);
pub const UNITS: Field = Field([(123, Integer(1)), (500, Integer(4))]);
/// The greatest and the least value to display.
pub const WINDOW: Field = Field([(124, F32), (192, F64)]);
pub const QFORM_CODE: Field = Field([(252, Integer(2)), (344, Integer(4))]);
pub const SFORM_CODE: Field = Field([(254, Integer(2)), (348, Integer(4))]);
/// b, c and d of a rotation, and then the place of the first pixel.
pub const QUATERNION: Field = Field([(256, F32), (352, F64)]);
/// The three rows of an affine map.
pub const SROW: Field = Field([(280, F32), (400, F64)]);

/// For each version, the size of the header, and the place and the bytes of its signature.
const VERSIONS: [(usize, usize, &[u8]); 2] = [(348, 344, b"n+1\0"), (540, 4, b"n+2\0\r\n\x1a\n")];

/// For each version, the place and the length of each field of free text, where scanners and
/// converters leave a patient's name: `descrip`, `aux_file`, `intent_name`, and the unused ones such
/// as `db_name`.
const TEXTS: [[(usize, usize); 4]; 2] =
    [[(148, 80), (228, 24), (328, 16), (4, 28)], [(240, 80), (320, 24), (508, 16), (525, 15)]];

/// The bytes after the header that say whether extensions follow.
const EXTENDER: usize = 4;

/// The values of [`DATATYPE`] for plain numbers.
pub const TYPES: [(u16, SampleType); 10] = [
    (2, SampleType::U8),
    (4, SampleType::I16),
    (8, SampleType::I32),
    (16, SampleType::F32),
    (64, SampleType::F64),
    (256, SampleType::I8),
    (512, SampleType::U16),
    (768, SampleType::U32),
    (1024, SampleType::I64),
    (1280, SampleType::U64),
];

/// The values of the lowest three bits of [`UNITS`].
pub const METRES: u8 = 1;
pub const MILLIMETRES: u8 = 2;
pub const MICROMETRES: u8 = 3;

/// The header without its extensions, whose comments and DICOM fields may name a patient.
#[derive(Clone, Debug)]
pub struct NiftiHeader {
    pub bytes: Vec<u8>,
    /// The index in [`VERSIONS`].
    version: usize,
    pub big_endian: bool,
}

impl NiftiHeader {
    /// The header that `start` begins with, without its extensions.
    pub fn parse(start: &[u8]) -> Option<Self> {
        VERSIONS.into_iter().enumerate().find_map(|(version, (size, at, signature))| {
            let bytes = start.get(..size).filter(|bytes| bytes[at..].starts_with(signature))?;
            let mut header = Self { bytes: bytes.into(), version, big_endian: bytes[0] == 0 };
            header.bytes.extend([0; EXTENDER]);
            (header.get(HEADER_SIZE) == [size as f64]).then_some(header)
        })
    }

    /// A header that says nothing yet. Only version 2 holds a side beyond 32,767.
    pub fn new(longest_side: usize) -> Self {
        let version = usize::from(i16::try_from(longest_side).is_err());
        let (size, at, signature) = VERSIONS[version];
        let mut header = Self { bytes: vec![0; size + EXTENDER], version, big_endian: false };
        header.bytes[at..][..signature.len()].copy_from_slice(signature);
        header.set(HEADER_SIZE, &[size as f64]);
        header.set(PIXDIM, &[1.0; 8]);
        header
    }

    /// The first `N` numbers of a field.
    pub fn get<const N: usize>(&self, field: Field) -> [f64; N] {
        let (start, kind) = field.0[self.version];
        std::array::from_fn(|index| {
            let (size, mut bytes) = (kind.size(), [0; 8]);
            bytes[..size].copy_from_slice(&self.bytes[start + index * size..][..size]);
            if self.big_endian {
                bytes[..size].reverse();
            }
            let (bits, spare) = (u64::from_le_bytes(bytes), 64 - 8 * size);
            match kind {
                Integer(_) => ((bits << spare).cast_signed() >> spare) as f64,
                F32 => f32::from_bits(bits as u32).into(),
                F64 => f64::from_bits(bits),
            }
        })
    }

    /// Sets the first numbers of a field.
    pub fn set(&mut self, field: Field, numbers: &[f64]) {
        let (start, kind) = field.0[self.version];
        for (place, &number) in self.bytes[start..].chunks_exact_mut(kind.size()).zip(numbers) {
            let bits = match kind {
                Integer(_) => (number as i64).cast_unsigned(),
                F32 => (number as f32).to_bits().into(),
                F64 => number.to_bits(),
            };
            place.copy_from_slice(&bits.to_le_bytes()[..kind.size()]);
            if self.big_endian {
                place.reverse();
            }
        }
    }

    /// The header for pixels whose values are new. The intent and the range to display were about
    /// the old ones.
    pub fn for_new_values(&self) -> Self {
        let mut header = self.clone();
        header.drop_intent();
        header.set(WINDOW, &[0.0; 2]);
        header
    }

    /// The header for any output, which has no free text and one number for each voxel.
    pub fn for_output(&self) -> Self {
        let mut header = self.clone();
        for (start, length) in TEXTS[self.version] {
            header.bytes[start..][..length].fill(0);
        }
        let [axes, .., channels] = self.get::<6>(DIM);
        let is_scalar = match self.get::<1>(INTENT_CODE)[0] as i64 {
            // A statistic's further channels are its parameters.
            2..=24 => axes < 5.0 || channels == 1.0,
            // An estimate, a label, a NeuroNames label, and a number without a unit.
            1001..=1003 | 1011 => true,
            _ => false,
        };
        if !is_scalar {
            header.drop_intent();
        }
        header
    }

    fn drop_intent(&mut self) {
        self.set(INTENT_CODE, &[0.0]);
        self.set(INTENT_PARAMETERS, &[0.0; 3]);
    }
}

impl Kind {
    fn size(self) -> usize {
        match self {
            Integer(size) => size,
            F32 => 4,
            F64 => 8,
        }
    }
}
