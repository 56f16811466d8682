//! The ways to see a pixel as one number, whatever the file stores for it.

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::intensity;
use crate::raster::{Error, Header, Meaning, Number, Result, Sample, SampleType, Samples};
use crate::with_samples;

/// The number that a [`Slab`](crate::raster::Slab) holds for each pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View<'a> {
    /// The intensity: the grey value with black as 0, after the file's scale and offset. Colours
    /// count by their Rec. 601 luminance, rounded unless they are floats, and characters must be digits.
    Grey,
    /// The palette index, the grey value, the code point of the character, or the colour without
    /// alpha: `0xRRGGBB`, or `0xRRRRGGGGBBBB` for 16 bits.
    Value,
    /// 1 for the foreground of a grid that has at most one value beside 0, and 0 for the rest and
    /// for absent pixels. A second such value is [`Error::Ambiguous`].
    ///
    /// The foreground is what is not black. A shape of one colour on a transparent ground is
    /// foreground even if it is black.
    Mask {
        /// Makes black the foreground instead.
        dark: bool,
    },
    /// 1 where a grid of characters has one of these, and 0 elsewhere. For any other grid they are
    /// pixels of [`Self::Value`], with commas between them.
    AnyOf(&'a str),
    /// 1 where every channel of a pixel lies within this much of one of these values, which are
    /// written as for [`Self::AnyOf`].
    Near(&'a str, f64),
}

impl View<'_> {
    /// The type of the pixels in this view of a grid.
    pub fn sample_type(self, header: &Header) -> Result<SampleType> {
        if self == Self::Grey {
            intensity::check_header(header)?;
            if let Some(scaling) = header.applied_scaling() {
                return Ok(scaling.sample_type(header.sample));
            }
        }
        self.unscaled_type(header)
    }

    /// The type of what [`Self::apply`] writes.
    pub(in crate::raster::read) fn unscaled_type(self, header: &Header) -> Result<SampleType> {
        Ok(match (self, &header.meaning, header.sample) {
            (Self::Near(..), ..) => Self::Value.unscaled_type(header).and(Ok(SampleType::U8))?,
            (Self::Mask { .. } | Self::AnyOf(_), ..) => SampleType::U8,
            (Self::Grey, Meaning::Palette(_) | Meaning::Characters, _) => SampleType::U8,
            (Self::Value, Meaning::Colour, SampleType::U8) => SampleType::U32,
            (Self::Value, Meaning::Colour, SampleType::U16) => SampleType::U64,
            (Self::Value, Meaning::Colour, wide) => {
                return Err(Error::unsupported(format!("going by value with colours of {wide}")));
            }
            (.., sample) => sample,
        })
    }

    /// Whether the stored samples are this view already.
    pub(in crate::raster::read) fn is_stored(self, header: &Header) -> bool {
        let is_grey = header.meaning == Meaning::Grey;
        header.channels() == 1
            && match self {
                Self::Grey => header.values_are_intensities(),
                Self::Value => true,
                Self::Mask { dark: false } => {
                    is_grey && header.max_value == Some(1) && !header.may_lack_pixels()
                }
                _ => false,
            }
    }

    /// Writes this view of `stored` to `out`, the bytes of an aligned buffer. A mask is the job
    /// of [`Masker`](super::mask::Masker), and a scale that of [`intensity::scale`].
    pub(in crate::raster::read) fn apply(
        self,
        header: &Header,
        stored: &Samples,
        out: &mut [u8],
    ) -> Result<()> {
        let channels = header.channels();
        match (self, &header.meaning, stored) {
            (Self::AnyOf(wanted), ..) if Self::Value.is_stored(header) => {
                with_samples!(stored, pixels => any_of(header, pixels, wanted, out))
            }
            (Self::AnyOf(wanted), ..) => {
                let mut values = Samples::empty(Self::Value.sample_type(header)?);
                with_samples!(&mut values, pixels => {
                    pixels.resize(out.len(), Zeroable::zeroed());
                    Self::Value.apply(header, stored, cast_slice_mut(pixels))?;
                    any_of(header, pixels, wanted, out);
                })
            }
            (Self::Near(wanted, tolerance), ..) => {
                with_samples!(stored, samples => near(header, samples, wanted, tolerance, out))
            }
            (Self::Grey, Meaning::Characters, _) => {
                with_samples!(stored, codes => digits(codes, out)?)
            }
            (Self::Grey, Meaning::Palette(colours), _) => {
                let grey = if header.as_intensity { intensity::brightest } else { luminance::<u8> };
                through_palette(header, colours, stored, out, grey);
            }
            (Self::Grey, Meaning::Colour, Samples::U8(samples)) => {
                map_colours(samples, channels, out, luminance::<u8>);
            }
            (Self::Grey, Meaning::Colour, Samples::U16(samples)) => {
                map_colours(samples, channels, out, luminance::<u16>);
            }
            (Self::Grey, Meaning::Colour, _) => {
                with_samples!(stored, wide => map_colours(wide, channels, out, wide_luminance));
            }
            (_, Meaning::Colour, Samples::U8(samples)) => map_colours(samples, channels, out, pack),
            (_, Meaning::Colour, Samples::U16(samples)) => {
                map_colours(samples, channels, out, |rgb| {
                    let [red, green, blue] = rgb.map(u64::from);
                    red << 32 | green << 16 | blue
                })
            }
            _ => with_samples!(stored, samples => first_channel(samples, channels, out)),
        }
        Ok(())
    }
}

/// Maps palette indices to a function of their colour.
pub fn through_palette<T: Copy>(
    header: &Header,
    colours: &[[u8; 4]],
    stored: &Samples,
    out: &mut [T],
    of_colour: impl Fn([u8; 3]) -> T,
) {
    let colours = colours.iter().map(|&[red, green, blue, _]| [red, green, blue]);
    let table: Vec<T> = colours.map(of_colour).collect();
    let step = header.channels();
    // The decoders have checked that the indices are in range.
    match stored {
        Samples::U8(indices) if step == 1 => (out.iter_mut().zip(indices))
            .for_each(|(pixel, &index)| *pixel = table[usize::from(index)]),
        _ => with_samples!(stored, indices => (out.iter_mut().zip(indices.iter().step_by(step)))
            .for_each(|(pixel, index)| *pixel = table[index.to_f64() as usize])),
    }
}

pub fn pack([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

fn luminance<T: Into<u32> + TryFrom<u32> + Default>([red, green, blue]: [T; 3]) -> T {
    let thousandths = 299 * red.into() + 587 * green.into() + 114 * blue.into();
    T::try_from((thousandths + 500) / 1000).unwrap_or_default()
}

/// The luminance of red, green and blue, which is rounded unless they are floats.
pub fn wide_luminance<T: Sample>(rgb: [T; 3]) -> T {
    let [red, green, blue] = rgb.map(T::to_f64);
    let exact = (299.0 * red + 587.0 * green + 114.0 * blue) / 1000.0;
    let value = if T::TYPE.kind() == 'f' { exact } else { exact.round() };
    T::from_number(Number::Float(value)).unwrap_or(rgb[1])
}

fn map_colours<T: Copy, U: Pod>(
    samples: &[T],
    channels: usize,
    out: &mut [u8],
    map: impl Fn([T; 3]) -> U,
) {
    let out = cast_slice_mut::<u8, U>(out).iter_mut();
    match channels {
        3 => out.zip(samples.as_chunks().0).for_each(|(pixel, &rgb)| *pixel = map(rgb)),
        _ => (out.zip(samples.as_chunks().0))
            .for_each(|(pixel, &[red, green, blue, _])| *pixel = map([red, green, blue])),
    }
}

fn first_channel<T: Sample>(samples: &[T], channels: usize, out: &mut [u8]) {
    let out = cast_slice_mut::<u8, T>(out).iter_mut();
    (out.zip(samples.chunks_exact(channels))).for_each(|(pixel, samples)| *pixel = samples[0]);
}

fn character<T: Sample>(code: T) -> char {
    char::from_u32(code.to_f64() as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn digits<T: Sample>(codes: &[T], out: &mut [u8]) -> Result<()> {
    for (pixel, &code) in out.iter_mut().zip(codes) {
        let character = character(code);
        let Some(digit) = character.to_digit(10) else {
            return Err(Error::NotANumber(character));
        };
        *pixel = digit as u8;
    }
    Ok(())
}

fn any_of<T: Sample>(header: &Header, pixels: &[T], wanted: &str, out: &mut [u8]) {
    let names: Vec<&str> = match header.meaning {
        Meaning::Characters => wanted.split_inclusive(|_| true).collect(),
        _ => wanted.split(',').map(str::trim).collect(),
    };
    out.fill(0);
    for value in names.into_iter().filter_map(|name| T::from_number(header.parse_value(name)?)) {
        out.iter_mut().zip(pixels).for_each(|(flag, &pixel)| *flag |= u8::from(pixel == value));
    }
}

fn near<T: Sample>(header: &Header, samples: &[T], wanted: &str, tolerance: f64, out: &mut [u8]) {
    let (colours, bits) = (header.colours(), 8 * size_of::<T>());
    out.fill(0);
    for value in wanted.split(',').filter_map(|name| header.parse_value(name.trim())) {
        let channels = match value {
            Number::Integer(packed) if colours == 3 => {
                [2, 1, 0].map(|nth| (packed >> (nth * bits) & ((1 << bits) - 1)) as f64)
            }
            _ => [value.to_f64(); 3],
        };
        // The ends are rounded as the samples were, so that an `f32` of 0.6 is within 0.1 of 0.5.
        let rounded =
            |end: f64| if T::TYPE == SampleType::F32 { f64::from(end as f32) } else { end };
        let ranges = channels.map(|it| rounded(it - tolerance)..=rounded(it + tolerance));
        for (flag, pixel) in out.iter_mut().zip(samples.chunks_exact(header.channels())) {
            let mut pairs = pixel[..colours].iter().zip(&ranges);
            *flag |= u8::from(pairs.all(|(sample, range)| range.contains(&sample.to_f64())));
        }
    }
}
