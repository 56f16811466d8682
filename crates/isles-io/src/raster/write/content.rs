//! What is written: labels, a mask or the input's own values.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::target::{Holds, Writing};
use crate::raster::header::Lineage;
use crate::raster::{
    Error, Header, Meaning, Number, Raster, Result, Sample, SampleType, Section, Slab,
    Transparency, View, tags,
};
use crate::with_samples;

const WIDER: &str = "16 bits: use the extension npy or tif";

/// What the pixels given to a [`Writer`](crate::raster::Writer) are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    /// Labels of the input's [`Header::label_type`]. PNG and Netpbm store them in 16 bits.
    Labels {
        /// The highest label.
        count: u64,
    },
    /// Labels that keep the ids of a label image, in this integer type, such as the input's own.
    /// They are plain numbers with the input's geometry, and no palette or no-data value. PNG and
    /// Netpbm store wider types in 16 bits, and refuse an id that does not fit. A map of
    /// floats, such as distances, is written in the same way where the format has floats.
    Ids(SampleType),
    /// A mask of `u8`, in which the foreground is not 0. It is stored as black and white.
    Mask {
        /// Makes the foreground black instead of white.
        dark: bool,
    },
    /// Pixels of the input's [`View::Value`], stored with its type, palette and no-data value.
    Values {
        /// What a pixel without data becomes if the format cannot mark it. With none, a float
        /// becomes NaN, and an integer is an error unless the no-data value is 0.
        background: Option<Number>,
    },
}

impl Raster {
    /// The integer type for the ids of this label image. For floats it is the narrowest of 32 bits
    /// or more that holds those of every page, which takes a pass over the file.
    pub fn id_type(&self) -> Result<SampleType> {
        let mut sections = Vec::from_iter((0..self.pages()).map(Section::Page));
        if self.is_volume() {
            sections = vec![Section::Volume];
        }
        let (mut least, mut most, mut slab) = (0.0_f64, 0.0_f64, Slab::default());
        for section in sections {
            let mut reader = self.reader(section)?;
            let stored = View::Value.sample_type(reader.header())?;
            if stored.kind() != 'f' {
                return Ok(stored);
            }
            while reader.read_next(View::Value, &mut slab)? {
                with_samples!(&slab.pixels, ids => for (index, id) in ids.iter().enumerate() {
                    if slab.absent.as_ref().is_none_or(|absent| !absent[index]) {
                        (least, most) = (least.min(id.to_f64()), most.max(id.to_f64()));
                    }
                });
            }
        }
        let holds = |sample: &SampleType| {
            [least, most].into_iter().all(|id| sample.holds(Number::Integer(id as i128)))
        };
        Ok([SampleType::I32, SampleType::U32].into_iter().find(holds).unwrap_or(SampleType::I64))
    }
}

impl Content {
    pub(in crate::raster) fn pixel_type(self, input: &Header) -> Result<SampleType> {
        match self {
            Self::Labels { .. } => Ok(input.label_type()),
            Self::Ids(sample) => Ok(sample),
            Self::Mask { .. } => Ok(SampleType::U8),
            Self::Values { .. } => View::Value.sample_type(input),
        }
    }

    /// The header of an output that keeps all there is to keep.
    pub(in crate::raster) fn header(self, input: &Header, writing: &Writing) -> Result<Header> {
        let is_wide = writing.holds(Holds::AnyNumbers);
        let (sample, max_value) = match self {
            Self::Values { .. } => return Ok(input.clone()),
            Self::Labels { .. } | Self::Ids(_) if is_wide => (self.pixel_type(input)?, None),
            Self::Ids(SampleType::F32 | SampleType::F64) => {
                return Err(Error::unfit("its format holds no fractions: use .tif or .npy"));
            }
            Self::Ids(SampleType::U8) => (SampleType::U8, Some(0xFF)),
            Self::Labels { count: ..=0xFFFF } | Self::Ids(_) => (SampleType::U16, Some(0xFFFF)),
            Self::Labels { count } => {
                return Err(Error::unfit(format!("{count} labels do not fit in {WIDER}")));
            }
            Self::Mask { .. } if writing.holds(Holds::Truths) || input.max_value == Some(1) => {
                (SampleType::U8, Some(1))
            }
            Self::Mask { .. } => (SampleType::U8, Some(255)),
        };
        let kept = (input.kept_fields.iter()).filter(|field| field.tag != tags::COLOUR_MAP);
        let lineage = match (self, &input.lineage) {
            (Self::Ids(sample), _) if sample.kind() != 'f' => input.lineage.clone(),
            (_, Lineage::Nifti(fields)) => Lineage::Nifti(Arc::new(fields.for_new_values())),
            (_, other) => other.clone(),
        };
        Ok(Header {
            lineage,
            is_fax: input.is_fax && matches!(self, Self::Mask { .. }),
            order: input.order,
            max_value,
            geometry: input.geometry.clone(),
            has_slices: input.has_slices,
            // No value is left over to stand for missing data.
            is_masked: input.may_lack_pixels(),
            kept_fields: kept.cloned().collect(),
            ..Header::new(&input.shape, sample)?
        })
    }

    /// The samples of `pixels` in the output that `header` describes.
    pub(in crate::raster) fn samples<'a, T: Sample>(
        self,
        header: &Header,
        pixels: &'a [T],
        absent: Option<&[bool]>,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8]> {
        buffer.clear();
        match self {
            Self::Mask { dark } => {
                let white = header.max_value.unwrap_or(1) as u8;
                let shade = |&pixel: &T| u8::from((pixel != T::zeroed()) != dark) * white;
                buffer.extend(pixels.iter().map(shade));
            }
            _ if header.sample == T::TYPE && header.channels() == 1 => {
                return Ok(cast_slice(pixels));
            }
            Self::Labels { .. } => {
                buffer
                    .extend(pixels.iter().flat_map(|label| (label.to_f64() as u16).to_ne_bytes()));
            }
            Self::Ids(_) => {
                for id in pixels {
                    if !(0.0..=u16::MAX.into()).contains(&id.to_f64()) {
                        return Err(Error::unfit(format!("the id {id} does not fit in {WIDER}")));
                    }
                    buffer.extend((id.to_f64() as u16).to_ne_bytes());
                }
            }
            Self::Values { .. } => {
                spread(header, cast_slice(pixels), size_of::<T>(), absent, buffer)
            }
        }
        Ok(buffer)
    }
}

/// Unpacks colours, which take `cell_size` bytes, into channels, and adds alpha.
fn spread(
    header: &Header,
    pixels: &[u8],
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
    for (index, pixel) in pixels.chunks_exact(cell_size).enumerate() {
        for channel in channels {
            out.extend_from_slice(&pixel[channel * size..][..size]);
        }
        if header.transparency == Transparency::Alpha {
            let is_absent = absent.is_some_and(|absent| absent[index]);
            out.extend_from_slice(if is_absent { &[0; 8][..size] } else { &opaque });
        }
    }
}
