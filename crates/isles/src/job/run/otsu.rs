//! Otsu's threshold of a grid that comes in blocks, from all its pixels that have data.

use isles_core::Plan;
use isles_io::raster::{Number, SampleType};

use crate::choosing::NoiseTest;
use crate::choosing::counting::{Levels, extremes};
use crate::choosing::histogram::Bins;
use crate::choosing::otsu::best_cut;
use crate::job::source::{Block, Pixels};
use crate::{Order, Result, Sample};

/// Pixels of up to 16 bits are counted at once. The bins of others depend on their range.
pub fn passes(sample: SampleType) -> usize {
    if matches!(sample, SampleType::U8 | SampleType::I8 | SampleType::U16 | SampleType::I16) {
        1
    } else {
        2
    }
}

/// The threshold, or `None` if the grid holds only noise.
pub fn threshold(plan: &Plan, pixels: &mut Pixels<'_>) -> Result<Option<Number>> {
    let mut noise = NoiseTest::new(&pixels.shape_as_read())?;
    let threshold = crate::sample_type::with_type!(pixels.sample_type()?, T => {
        if const { size_of::<T>() <= 2 } {
            of_few_levels::<T>(plan, pixels, &mut noise)?
        } else {
            of_range::<T>(plan, pixels, &mut noise)?
        }
    });
    // With no pixel at all, any threshold will do.
    Ok((!noise.finish()?).then(|| threshold.unwrap_or(Number::Integer(0))))
}

/// The pixels of a block in any order, if they lie side by side and none is marked as having no data.
fn dense<'a, T: Sample>(block: Block<'a>) -> Result<Option<&'a [T]>> {
    let grid = block.typed::<T>()?;
    Ok(grid.as_slice().or(grid.transposed().as_slice()).filter(|_| block.absent.is_none()))
}

/// The pixels of any block that have data.
fn present<T: Sample>(block: Block<'_>) -> Result<impl Iterator<Item = T>> {
    let mut flags = block.absent.into_iter().flat_map(|flags| flags.iter());
    Ok(block.typed::<T>()?.iter().filter(move |_| flags.next().is_none_or(|flag| flag == 0)))
}

fn test<T: Sample>(noise: &mut NoiseTest, block: Block<'_>) -> Result<()> {
    if noise.is_settled() {
        return Ok(());
    }
    let missing = if block.absent.is_some() { block.missing(Order::RowMajor)? } else { None };
    let (grid, missing) = (block.typed::<T>()?, missing.unwrap_or_default());
    match grid.as_slice() {
        Some(all) => noise.push(all.iter().copied(), &missing),
        None => noise.push(grid.iter(), &missing),
    }
}

fn of_few_levels<T: Sample>(
    plan: &Plan,
    pixels: &mut Pixels<'_>,
    noise: &mut NoiseTest,
) -> Result<Option<Number>> {
    let mut levels = Levels::new::<T>()?;
    pixels.pass(&mut |block| {
        match dense::<T>(block)? {
            Some(samples) => levels.add_slice(plan, samples)?,
            None => levels.add(present::<T>(block)?),
        }
        test::<T>(noise, block)
    })?;
    Ok(best_cut(&levels.finish(T::LEAST.to_float() as i64)?)?.and_then(number))
}

fn of_range<T: Sample>(
    plan: &Plan,
    pixels: &mut Pixels<'_>,
    noise: &mut NoiseTest,
) -> Result<Option<Number>> {
    let mut range = None;
    pixels.pass(&mut |block| {
        let own = match dense::<T>(block)? {
            Some(samples) => extremes(plan, samples)?.0,
            None => Bins::range(present(block)?),
        };
        range = Bins::range(range.into_iter().chain(own).flat_map(<[T; 2]>::from));
        test::<T>(noise, block)
    })?;
    let Some(mut bins) = range.map(Bins::new).transpose()? else {
        return Ok(None);
    };
    pixels.pass(&mut |block| match dense::<T>(block)? {
        Some(samples) => bins.add_slice(plan, samples),
        None => bins.add(present(block)?),
    })?;
    Ok(bins.otsu()?.and_then(number))
}

fn number<T: Sample>(threshold: T) -> Option<Number> {
    // Going through text keeps an `f32` as short as it prints.
    threshold.to_integer().map(Number::Integer).or_else(|| format!("{threshold:?}").parse().ok())
}
