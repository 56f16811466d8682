//! The mask of a grid that has only two values, and the check that it has no more.
//!
//! Pixels are compared by their *tone*: a number that is 0 for black alone, and equal only for
//! equal colours. Neither luminance nor a palette index would do.

use bytemuck::{bytes_of, cast_slice_mut, pod_read_unaligned};

use super::view::{self, View};
use crate::raster::memory::Limit;
use crate::raster::{Error, Header, Meaning, Result, Sample, SampleType, Samples};
use crate::with_samples;

/// Makes masks of the slabs of one grid.
pub struct Masker {
    /// Whether the grid is a black shape on a transparent ground.
    black_shape: bool,
    /// The bytes of the one tone beside black, once it has been met.
    bright: Option<Vec<u8>>,
    tones: Samples,
    limit: Limit,
}

impl Masker {
    pub fn new(black_shape: bool, limit: Limit) -> Self {
        Self { black_shape, bright: None, tones: Samples::default(), limit }
    }

    /// Whether all pixels of `stored` are black or absent.
    pub fn is_black(
        &mut self,
        header: &Header,
        stored: &Samples,
        absent: Option<&[bool]>,
    ) -> Result<bool> {
        let tones = tones(header, stored, &mut self.tones, self.limit)?;
        Ok(with_samples!(tones, tones => first_bright(tones, absent).is_none()))
    }

    /// Writes 1 to `out` for the foreground of `stored`, and 0 for the rest.
    pub fn apply(
        &mut self,
        header: &Header,
        stored: &Samples,
        absent: Option<&[bool]>,
        dark: bool,
        out: &mut [u8],
    ) -> Result<()> {
        let dark = dark || self.black_shape;
        let tones = tones(header, stored, &mut self.tones, self.limit)?;
        with_samples!(tones, tones => select(tones, absent, &mut self.bright, dark, out))
    }
}

fn tones<'a>(
    header: &Header,
    stored: &'a Samples,
    buffer: &'a mut Samples,
    limit: Limit,
) -> Result<&'a Samples> {
    let pixels = stored.bytes().len() / header.pixel_bytes();
    let view = match &header.meaning {
        Meaning::Grey if header.channels() == 1 => return Ok(stored),
        Meaning::Palette(colours) => {
            buffer.reset(SampleType::U32, pixels, limit)?;
            view::through_palette(
                header,
                colours,
                stored,
                cast_slice_mut(buffer.bytes_mut()),
                view::pack,
            );
            return Ok(buffer);
        }
        // Colours too wide to pack go by luminance, which at that width tells them apart.
        Meaning::Colour if View::Value.sample_type(header).is_ok() => View::Value,
        _ => View::Grey,
    };
    buffer.reset(view.unscaled_type(header)?, pixels, limit)?;
    view.apply(header, stored, buffer.bytes_mut())?;
    Ok(buffer)
}

fn first_bright<T: Sample>(tones: &[T], absent: Option<&[bool]>) -> Option<T> {
    let is_present = |index: usize| absent.is_none_or(|absent| !absent[index]);
    let mut pixels = tones.iter().enumerate();
    pixels.find_map(|(index, &tone)| (tone != T::zeroed() && is_present(index)).then_some(tone))
}

fn select<T: Sample>(
    tones: &[T],
    absent: Option<&[bool]>,
    bright: &mut Option<Vec<u8>>,
    dark: bool,
    out: &mut [u8],
) -> Result<()> {
    if bright.is_none() {
        *bright = first_bright(tones, absent).map(|tone| bytes_of(&tone).to_vec());
    }
    let black = T::zeroed();
    let bright = bright.as_deref().map_or(black, pod_read_unaligned);
    // Free of branches, so that the compiler vectorises both loops.
    let mut stray = false;
    let mut judge = |pixel: &mut u8, tone: T, present: bool| {
        stray |= present & (tone != black) & (tone != bright);
        *pixel = u8::from(present & ((tone == black) == dark));
    };
    let pixels = out.iter_mut().zip(tones);
    match absent {
        None => pixels.for_each(|(pixel, &tone)| judge(pixel, tone, true)),
        Some(absent) => {
            (pixels.zip(absent)).for_each(|((pixel, &tone), &absent)| judge(pixel, tone, !absent))
        }
    }
    if stray { Err(Error::Ambiguous) } else { Ok(()) }
}
