//! The intensity of a pixel: its value after any scale and offset, if it has but one.

use super::view::wide_luminance;
use crate::raster::meaning::Scaling;
use crate::raster::{Error, Header, Meaning, Remedy, Result, Sample, SampleType, Samples};
use crate::with_samples;

/// Refuses a grid whose header leaves its intensities in doubt.
pub fn check_header(header: &Header) -> Result<()> {
    if header.has_curve || header.is_inverted && header.applied_scaling().is_some() {
        let cause = "its values have a calibration that is no plain scale and offset";
        return Err(Error::unsettled(cause, Remedy::StoredValues));
    }
    let counts_down = |colours: &[[u8; 4]]| {
        colours.len() > 2
            && colours.iter().zip((0..=255).rev()).all(|(c, grey)| c[..3] == [grey; 3])
    };
    let is_inverted = match &header.meaning {
        Meaning::Palette(colours) => counts_down(colours),
        // A scan of one bit is a picture to everyone, and not an array of numbers.
        _ => header.is_inverted && header.max_value != Some(1),
    };
    if header.as_intensity && is_inverted {
        return Err(Error::unsettled("it stores white as 0", Remedy::StoredOrShown));
    }
    Ok(())
}

/// Refuses pixels in colour, unless they are `absent`.
///
/// A palette's entry whose brightest channel is its index is no colour: it only tints that number,
/// as a microscope's lookup table does.
pub fn check_pixels(header: &Header, stored: &Samples, absent: Option<&[bool]>) -> Result<()> {
    with_samples!(stored, samples => {
        let pixels = samples.chunks_exact(header.channels()).enumerate();
        let mut pixels = pixels.filter(|&(at, _)| absent.is_none_or(|absent| !absent[at]));
        match &header.meaning {
            Meaning::Colour if pixels.any(|(_, pixel)| !is_grey(pixel)) => {
                Err(Error::unsettled("its red, green and blue differ", Remedy::IntensityChannel))
            }
            Meaning::Palette(colours) if pixels.any(|(_, pixel)| is_coloured(colours, pixel[0])) => {
                Err(Error::unsettled("it has a palette of colours", Remedy::StoredOrShown))
            }
            _ => Ok(()),
        }
    })
}

fn is_grey<T: PartialEq>(pixel: &[T]) -> bool {
    pixel[0] == pixel[1] && pixel[1] == pixel[2]
}

fn is_coloured(colours: &[[u8; 4]], index: impl Sample) -> bool {
    let index = index.to_f64() as usize;
    let [red, green, blue, _] = colours[index];
    !is_grey(&[red, green, blue]) && usize::from(brightest([red, green, blue])) != index
}

/// The intensity of a palette's entry that [`check_pixels`] lets pass.
pub fn brightest([red, green, blue]: [u8; 3]) -> u8 {
    red.max(green).max(blue)
}

/// Writes the scaled values of pixels of so many `channels` to `out`, as `sample`: `i32` or `f64`.
pub fn scale(
    scaling: &Scaling,
    stored: &Samples,
    channels: usize,
    sample: SampleType,
    out: &mut [u8],
) {
    with_samples!(stored, samples => {
        let values = samples.chunks_exact(channels).map(|pixel| match *pixel {
            [red, green, blue, ..] => scaling.value(wide_luminance([red, green, blue]).to_f64()),
            _ => scaling.value(pixel[0].to_f64()),
        });
        if sample == SampleType::I32 {
            for (bytes, value) in out.as_chunks_mut().0.iter_mut().zip(values) {
                *bytes = (value.round() as i32).to_ne_bytes();
            }
        } else {
            for (bytes, value) in out.as_chunks_mut().0.iter_mut().zip(values) {
                *bytes = value.to_ne_bytes();
            }
        }
    });
}
