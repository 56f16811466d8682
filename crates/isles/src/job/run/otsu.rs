//! Otsu's threshold of a grid that comes in blocks, from all its pixels that have data.

use isles_core::Plan;
use isles_io::raster::{Number, SampleType};

use crate::choosing::NoiseTest;
use crate::choosing::counting::{Levels, extremes};
use crate::choosing::ground::{Ground, Peaks, Survey};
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

/// What the first pass learns of the noise.
struct Tests {
    alone: NoiseTest,
    survey: Survey,
}

/// The threshold, or `None` if the grid holds only noise. To move it out of the noise of the ground
/// takes one more pass.
pub fn threshold(plan: &Plan, pixels: &mut Pixels<'_>, dark: bool) -> Result<Option<Number>> {
    let is_reversed = pixels.header.order == isles_io::raster::Order::ColumnMajor;
    let mut noise = Tests {
        alone: NoiseTest::new(&pixels.shape_as_read())?,
        survey: Survey::new(&pixels.header.shape, is_reversed)?,
    };
    let threshold = crate::sample_type::with_type!(pixels.sample_type()?, T => {
        if const { size_of::<T>() <= 2 } {
            of_few_levels::<T>(plan, pixels, &mut noise)?
        } else {
            of_range::<T>(plan, pixels, &mut noise)?
        }
    });
    if noise.alone.finish()? {
        return Ok(None);
    }
    // With no pixel at all, any threshold will do.
    let threshold = threshold.unwrap_or(Number::Integer(0));
    let peaks = noise.survey.noise().and_then(|noise| noise.around(threshold.to_f64(), dark));
    let Some((peaks, ground)) = peaks.and_then(|peaks| Some((peaks, noise.survey.ground()?)))
    else {
        return Ok(Some(threshold));
    };
    crate::sample_type::with_type!(pixels.sample_type()?, T => {
        beyond_noise::<T>(pixels, peaks, ground)
    })
}

fn beyond_noise<T: Sample>(
    pixels: &mut Pixels<'_>,
    mut peaks: Peaks,
    ground: Ground,
) -> Result<Option<Number>> {
    pixels.pass(&mut |block| {
        peaks.add(present::<T>(block)?.map(|pixel| (pixel.to_float(), 1.0)));
        Ok(())
    })?;
    let is_whole = T::default().to_integer().is_some();
    let number = |it: f64| if is_whole { Number::Integer(it as i128) } else { Number::Float(it) };
    Ok(peaks.threshold(ground, is_whole)?.map(number))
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

fn test<T: Sample>(tests: &mut Tests, block: Block<'_>) -> Result<()> {
    let Tests { alone: noise, survey } = tests;
    let is_absent = |at| block.absent.is_some_and(|flags| flags.at(flags.shape.pixel_at(at)) != 0);
    survey.push(&block.typed::<T>()?, &is_absent);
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
    noise: &mut Tests,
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
    noise: &mut Tests,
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
