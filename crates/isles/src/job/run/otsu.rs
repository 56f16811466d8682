//! Otsu's threshold of a grid that comes in blocks, from all its pixels that have data.

use isles_io::raster::{Number, SampleType};

use crate::choosing::NoiseTest;
use crate::choosing::histogram::Bins;
use crate::choosing::otsu::otsu_of_levels;
use crate::job::source::{Block, Pixels};
use crate::lists::filled;
use crate::{Order, Result, Sample};

/// Unsigned pixels of up to 16 bits are counted at once. The bins of others depend on their range.
pub fn passes(sample: SampleType) -> usize {
    if matches!(sample, SampleType::U8 | SampleType::U16) { 1 } else { 2 }
}

/// The threshold, or `None` if the grid holds only noise.
pub fn threshold(pixels: &mut Pixels<'_>) -> Result<Option<Number>> {
    let mut noise = NoiseTest::new(&pixels.shape_as_read())?;
    let threshold = match pixels.sample_type()? {
        crate::sample_type::SampleType::U8 => of_few_levels::<u8>(pixels, &mut noise)?,
        crate::sample_type::SampleType::U16 => of_few_levels::<u16>(pixels, &mut noise)?,
        sample => crate::sample_type::with_type!(sample, T => of_range::<T>(pixels, &mut noise)?),
    };
    // With no pixel at all, any threshold will do.
    Ok((!noise.finish()?).then(|| threshold.unwrap_or(Number::Integer(0))))
}

/// Evaluates `$body` with an iterator over the pixels of a block that have data.
macro_rules! with_present {
    ($block:expr, $samples:ident => $body:expr) => {{
        let grid = $block.typed::<T>()?;
        match (grid.as_slice(), $block.absent) {
            (Some(all), None) => {
                let $samples = all.iter().copied();
                $body
            }
            (_, absent) => {
                let mut flags = absent.iter().flat_map(|flags| flags.iter());
                let $samples =
                    grid.iter().filter(move |_| flags.next().is_none_or(|flag| flag == 0));
                $body
            }
        }
    }};
}

fn test<T: Sample>(noise: &mut NoiseTest, block: Block<'_>) -> Result<()> {
    let missing = if block.absent.is_some() { block.missing(Order::RowMajor)? } else { None };
    let (grid, missing) = (block.typed::<T>()?, missing.unwrap_or_default());
    match grid.as_slice() {
        Some(all) => noise.push(all.iter().copied(), &missing),
        None => noise.push(grid.iter(), &missing),
    }
}

fn of_few_levels<T: Sample + Into<usize>>(
    pixels: &mut Pixels<'_>,
    noise: &mut NoiseTest,
) -> Result<Option<Number>> {
    let mut counts = filled(0, 1 << (8 * size_of::<T>()))?;
    pixels.pass(&mut |block| {
        let counts = &mut counts[..1 << (8 * size_of::<T>())];
        with_present!(block, samples => samples.for_each(|sample| counts[sample.into()] += 1));
        test::<T>(noise, block)
    })?;
    Ok(otsu_of_levels(&counts)?.and_then(number))
}

fn of_range<T: Sample>(pixels: &mut Pixels<'_>, noise: &mut NoiseTest) -> Result<Option<Number>> {
    let mut range = None;
    pixels.pass(&mut |block| {
        let ends = range.into_iter().flat_map(<[T; 2]>::from);
        range = with_present!(block, samples => Bins::range(ends.chain(samples)));
        test::<T>(noise, block)
    })?;
    let Some(mut bins) = range.map(Bins::new).transpose()? else {
        return Ok(None);
    };
    pixels.pass(&mut |block| with_present!(block, samples => bins.add(samples)))?;
    Ok(bins.otsu()?.and_then(number))
}

fn number<T: Sample>(threshold: T) -> Option<Number> {
    // Going through text keeps an `f32` as short as it prints.
    threshold.to_integer().map(Number::Integer).or_else(|| format!("{threshold:?}").parse().ok())
}
