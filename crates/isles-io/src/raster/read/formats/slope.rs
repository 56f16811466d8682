//! NIfTI's slope and intercept, which turn the stored samples into the values of every view.
//!
//! To save floats in an integer type, nibabel stretches them over its whole range. The ids 1, 2 and
//! 7 then read 0.99998, 1.99997 and 7.0000001. Such a file is recognised, and gives whole numbers.

use crate::raster::meaning::Scaling;
use crate::raster::memory::Limit;
use crate::raster::read::decoding::rows::Rows;
use crate::raster::read::views::intensity;
use crate::raster::{Result, Sample, SampleType, Samples};
use crate::with_samples;

/// The samples that are looked at in one step.
const STEP: usize = 1 << 14;

/// The share by which a slope and an intercept of 32 bits may be off, generously.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// The values of the samples in `rows`, as `sample`.
pub fn apply(
    scaling: Scaling,
    mut rows: Rows,
    [stored, sample]: [SampleType; 2],
    limit: Limit,
) -> Rows {
    let mut samples = Samples::default();
    Box::new(move |out| {
        samples.reset(stored, out.len() / sample.size(), limit)?;
        rows(samples.bytes_mut())?;
        intensity::scale(&scaling, &samples, 1, sample, out);
        Ok(())
    })
}

/// The type for the values of the `count` samples in `rows`: `i32` if they stand for whole numbers.
///
/// They do if each value is whole but for rounding. They also do if each sample is the one nearest
/// to a whole number, and the top of the type's range is whole, as after stretching. Other data
/// ends the search within its first values beside 0.
pub fn sample_type(
    scaling: &Scaling,
    mut rows: Rows,
    stored: SampleType,
    count: usize,
    limit: Limit,
) -> Result<SampleType> {
    if scaling.sample_type(stored) == SampleType::I32 || scaling.scale.abs() >= 1.0 {
        return Ok(scaling.sample_type(stored));
    }
    let bits = 8 * stored.size() as i32 - i32::from(stored.kind() == 'i');
    let top = 2f64.powi(bits) - 1.0;
    let half_step = if stored.kind() == 'f' { 0.0 } else { scaling.scale.abs() / 2.0 };
    let (mut samples, mut is_whole, mut is_stretched) = (Samples::default(), true, false);
    for first in (0..count).step_by(STEP) {
        samples.reset(stored, STEP.min(count - first), limit)?;
        rows(samples.bytes_mut())?;
        with_samples!(&samples, samples => for run in samples.chunk_by(|a, b| a == b) {
            let sample = run[0].to_f64();
            let value = scaling.value(sample);
            let rounding = ROUNDING * ((sample * scaling.scale).abs() + scaling.offset.abs());
            let beyond = (value - value.round()).abs() - rounding;
            // The bound on rounding also keeps the values within `i32`, and NaN out.
            if !(beyond <= half_step && rounding < 0.05) {
                return Ok(SampleType::F64);
            }
            is_whole &= beyond <= 0.0;
            is_stretched |= beyond <= 0.0 && sample == top;
        });
    }
    Ok(if is_whole || is_stretched { SampleType::I32 } else { SampleType::F64 })
}
