//! Which pixels belong to no region: those that are fully transparent, NaN or the no-data value.

use std::ops::RangeInclusive;

use crate::raster::{Header, Number, Sample, Samples, Transparency};
use crate::with_samples;

/// The greatest `f32`, to five digits or more.
const EXTREME: RangeInclusive<f64> = 3.4027e38..=3.403e38;

/// GDAL takes floats of either width for equal if they differ by less than this share.
const TOLERANCE: f64 = 4.0 * f32::EPSILON as f64;

/// Sets a flag in `absent` for each pixel of `stored`, and returns whether any is absent.
pub fn find(header: &Header, stored: &Samples, absent: &mut [bool]) -> bool {
    absent.fill(false);
    with_samples!(stored, samples => match header.channels() {
        1 => mark::<_, 1>(header, samples, absent),
        2 => mark::<_, 2>(header, samples, absent),
        3 => mark::<_, 3>(header, samples, absent),
        _ => mark::<_, 4>(header, samples, absent),
    });
    if let (Some(colours), Samples::U8(indices)) = (header.palette(), stored)
        && header.has_transparency()
    {
        let pixels = indices.iter().step_by(header.channels());
        for (flag, &index) in absent.iter_mut().zip(pixels) {
            *flag |= colours[usize::from(index)][3] == 0;
        }
    }
    absent.iter().fold(false, |any, &flag| any | flag)
}

/// Marks pixels of `N` channels, of which the last is alpha if `N` is even.
fn mark<T: Sample, const N: usize>(header: &Header, samples: &[T], absent: &mut [bool]) {
    let pixels = samples.as_chunks::<N>().0;
    let colours = if N < 3 { 1 } else { 3 };
    if N.is_multiple_of(2) {
        mark_if(pixels, absent, |pixel| pixel[N - 1] == T::zeroed());
    }
    if T::TYPE.kind() == 'f' {
        mark_if(pixels, absent, |pixel| pixel.iter().any(|sample| sample.to_f64().is_nan()));
    }
    if let Some(no_data) = header.no_data.and_then(T::from_number) {
        mark_if(pixels, absent, |pixel| pixel[..colours].iter().all(|&sample| sample == no_data));
        let wanted = no_data.to_f64();
        if T::TYPE.kind() == 'f' && wanted.is_normal() {
            let near = near(wanted);
            let is_near = |sample: &T| near.contains(&sample.to_f64());
            mark_if(pixels, absent, |pixel| pixel[..colours].iter().all(is_near));
        }
    }
    if let Transparency::Key(key) = &header.transparency {
        let typed = key.iter().map(|&channel| T::from_number(Number::Integer(channel.into())));
        let key: Vec<T> = typed.flatten().collect();
        if let Ok(key) = <[T; N]>::try_from(key) {
            mark_if(pixels, absent, |pixel| *pixel == key);
        }
    }
}

/// The floats that count as `no_data`. GIS programs round that value differently in the header and
/// in the pixels, above all the extreme `f32`.
fn near(no_data: f64) -> RangeInclusive<f64> {
    let size = no_data.abs();
    let (least, most) = match EXTREME.contains(&size) {
        true => EXTREME.into_inner(),
        false => (size * (1.0 - TOLERANCE), (size * (1.0 + TOLERANCE)).min(f64::MAX)),
    };
    if no_data < 0.0 { -most..=-least } else { least..=most }
}

fn mark_if<C>(pixels: &[C], absent: &mut [bool], test: impl Fn(&C) -> bool) {
    for (flag, pixel) in absent.iter_mut().zip(pixels) {
        *flag |= test(pixel);
    }
}
