//! What is written: labels, a mask or the input's own values.

use bytemuck::cast_slice;

use crate::raster::{
    Error, Header, Meaning, Number, OutputFormat, Result, Sample, SampleType, Transparency, View,
    tags,
};

/// What the cells given to a [`Writer`](super::Writer) are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Labels of the input's [`Header::label_type`]. PNG and Netpbm store them in 16 bits.
    Labels {
        /// The highest label.
        count: u64,
    },
    /// A mask of `u8`, in which the foreground is not 0. It is stored as black and white.
    Mask {
        /// Makes the foreground black instead of white.
        dark: bool,
    },
    /// Cells of the input's [`View::Value`], stored with its type, palette and no-data value.
    Values,
}

impl Content {
    pub(super) fn cell_type(self, input: &Header) -> Result<SampleType> {
        match self {
            Self::Labels { .. } => Ok(input.label_type()),
            Self::Mask { .. } => Ok(SampleType::U8),
            Self::Values => View::Value.sample_type(input),
        }
    }

    /// The header of the output.
    pub(super) fn header(self, input: &Header, format: OutputFormat) -> Result<Header> {
        use OutputFormat::{Npy, Pbm, Text, Tiff};

        let (sample, max_value) = match (self, format) {
            (Self::Values, _) => return Ok(values_header(input, format)),
            (Self::Labels { .. }, Npy | Tiff | Text(_)) => (input.label_type(), None),
            (Self::Labels { count: ..=0xFFFF }, _) => (SampleType::U16, Some(0xFFFF)),
            (Self::Labels { count }, _) => {
                return Err(Error::unfit(format!(
                    "{count} labels do not fit in 16 bits: use the extension npy or tif"
                )));
            }
            (Self::Mask { .. }, Npy | Text(_) | Pbm) => (SampleType::U8, Some(1)),
            (Self::Mask { .. }, _) if input.max_value == Some(1) => (SampleType::U8, Some(1)),
            (Self::Mask { .. }, _) => (SampleType::U8, Some(255)),
        };
        let kept = (input.kept_fields.iter()).filter(|field| field.tag != tags::COLOUR_MAP);
        Ok(Header {
            order: input.order,
            max_value,
            kept_fields: kept.cloned().collect(),
            ..Header::new(&input.shape, sample)?
        })
    }

    /// The samples of `cells` in the output that `header` describes.
    pub(super) fn samples<'a, T: Sample>(
        self,
        header: &Header,
        cells: &'a [T],
        absent: Option<&[bool]>,
        buffer: &'a mut Vec<u8>,
    ) -> &'a [u8] {
        buffer.clear();
        match self {
            Self::Mask { dark } => {
                let white = header.max_value.unwrap_or(1) as u8;
                let shade = |&cell: &T| u8::from((cell != T::zeroed()) != dark) * white;
                buffer.extend(cells.iter().map(shade));
            }
            _ if header.sample == T::TYPE && header.channels() == 1 => return cast_slice(cells),
            Self::Labels { .. } => {
                buffer.extend(cells.iter().flat_map(|label| (label.to_f64() as u16).to_ne_bytes()));
            }
            Self::Values => spread(header, cast_slice(cells), size_of::<T>(), absent, buffer),
        }
        buffer
    }
}

/// The input's header, with transparency marked in a way that `format` has.
fn values_header(input: &Header, format: OutputFormat) -> Header {
    let mut header = input.clone();
    if let Meaning::Palette(_) = header.meaning {
        header.transparency = Transparency::None;
    }
    let no_data = header.no_data.and_then(u16::from_number);
    let key = no_data.filter(|&value| u64::from(value) < 1 << super::packing::bits(&header));
    match (format, &header.transparency, key) {
        (OutputFormat::Png, Transparency::None, Some(key)) => match &mut header.meaning {
            Meaning::Palette(colours) => {
                (colours.iter_mut().skip(key.into()).take(1)).for_each(|colour| colour[3] = 0);
            }
            _ => header.transparency = Transparency::Key(vec![key; header.colours()]),
        },
        (OutputFormat::Png, ..) | (OutputFormat::Tiff, Transparency::None, _) => {}
        (OutputFormat::Tiff, ..) => header.transparency = Transparency::Alpha,
        _ => header.transparency = Transparency::None,
    }
    // A palette in TIFF has no alpha, but one transparent index can be the no-data value.
    if let (OutputFormat::Tiff, Meaning::Palette(colours), None) =
        (format, &header.meaning, header.no_data)
    {
        let clear = colours.iter().position(|colour| colour[3] == 0);
        header.no_data = clear.map(|index| Number::Integer(index as i128));
    }
    header
}

/// Unpacks colours, which take `cell_size` bytes, into channels, and adds alpha.
fn spread(
    header: &Header,
    cells: &[u8],
    cell_size: usize,
    absent: Option<&[bool]>,
    out: &mut Vec<u8>,
) {
    let size = header.sample.size();
    let opaque = match header.sample {
        SampleType::F32 => 1f32.to_ne_bytes().to_vec(),
        SampleType::F64 => 1f64.to_ne_bytes().to_vec(),
        _ => vec![0xFF; size],
    };
    // Counted from the least significant end, a packed colour is blue, green, red, nothing.
    let channels: &[usize] = match header.meaning {
        Meaning::Colour if cfg!(target_endian = "little") => &[2, 1, 0],
        Meaning::Colour => &[1, 2, 3],
        _ => &[0],
    };
    for (index, cell) in cells.chunks_exact(cell_size).enumerate() {
        for channel in channels {
            out.extend_from_slice(&cell[channel * size..][..size]);
        }
        if header.transparency == Transparency::Alpha {
            let is_absent = absent.is_some_and(|absent| absent[index]);
            out.extend_from_slice(if is_absent { &[0; 8][..size] } else { &opaque });
        }
    }
}
