//! Which cells belong to no region: those that are fully transparent, NaN or the no-data value.

use std::ops::RangeInclusive;

use crate::raster::{Header, Meaning, Number, Sample, SampleType, Samples, Transparency};
use crate::with_samples;

/// The greatest `f32`, to five digits or more.
const EXTREME: RangeInclusive<f64> = 3.4027e38..=f32::MAX as f64;

/// Sets a flag in `absent` for each cell of `stored`, and returns whether any is absent.
pub fn find(header: &Header, stored: &Samples, absent: &mut [bool]) -> bool {
    absent.fill(false);
    with_samples!(stored, samples => match header.channels() {
        1 => mark::<_, 1>(header, samples, absent),
        2 => mark::<_, 2>(header, samples, absent),
        3 => mark::<_, 3>(header, samples, absent),
        _ => mark::<_, 4>(header, samples, absent),
    });
    if let (Meaning::Palette(colours), Samples::U8(indices)) = (&header.meaning, stored)
        && header.has_transparency()
    {
        let cells = indices.iter().step_by(header.channels());
        for (flag, &index) in absent.iter_mut().zip(cells) {
            *flag |= colours[usize::from(index)][3] == 0;
        }
    }
    absent.iter().fold(false, |any, &flag| any | flag)
}

/// Marks cells of `N` channels, of which the last is alpha if `N` is even.
fn mark<T: Sample, const N: usize>(header: &Header, samples: &[T], absent: &mut [bool]) {
    let cells = samples.as_chunks::<N>().0;
    let colours = if N < 3 { 1 } else { 3 };
    if N.is_multiple_of(2) {
        mark_if(cells, absent, |cell| cell[N - 1] == T::zeroed());
    }
    if T::TYPE.kind() == 'f' {
        mark_if(cells, absent, |cell| cell.iter().any(|sample| sample.to_f64().is_nan()));
    }
    if let Some(no_data) = header.no_data.and_then(T::from_number) {
        mark_if(cells, absent, |cell| cell[..colours].iter().all(|&sample| sample == no_data));
        // GIS programs mark floats by a value near the extreme, and round it differently in the
        // header and in the cells.
        let side = no_data.to_f64().signum();
        let is_extreme = |sample: &T| EXTREME.contains(&(sample.to_f64() * side));
        if T::TYPE == SampleType::F32 && is_extreme(&no_data) {
            mark_if(cells, absent, |cell| cell[..colours].iter().all(is_extreme));
        }
    }
    if let Transparency::Key(key) = &header.transparency {
        let typed = key.iter().map(|&channel| T::from_number(Number::Integer(channel.into())));
        let key: Vec<T> = typed.flatten().collect();
        if let Ok(key) = <[T; N]>::try_from(key) {
            mark_if(cells, absent, |cell| *cell == key);
        }
    }
}

fn mark_if<C>(cells: &[C], absent: &mut [bool], test: impl Fn(&C) -> bool) {
    for (flag, cell) in absent.iter_mut().zip(cells) {
        *flag |= test(cell);
    }
}
