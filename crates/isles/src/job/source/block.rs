//! Some layers of a grid, or all of it, wherever they are held.

use isles_core::{Mask, zeros};
use isles_io::raster::Slab;
use isles_io::with_samples;

use crate::lists::filled;
use crate::sample_type::{AnyGrid, Typed, with_typed};
use crate::{Error, GreyValues, Grid, Input, Order, Result, Sample};

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub grid: AnyGrid<'a>,
    /// Not 0 where a pixel has no data. NaN has none either way.
    pub absent: Option<Grid<'a, u8>>,
}

impl<'a> Block<'a> {
    /// The pixels of a row-major slab.
    pub fn of(slab: &'a Slab) -> Result<Self> {
        let grid = with_samples!(&slab.pixels, pixels => Typed::erase_grid(Grid::new(pixels, &slab.shape)?));
        let absent = slab.absent.as_deref().map(bytemuck::must_cast_slice);
        Ok(Self { grid, absent: absent.map(|flags| Grid::new(flags, &slab.shape)).transpose()? })
    }

    pub fn shape(&self) -> &[usize] {
        with_typed!(AnyGrid, &self.grid, grid => grid.shape())
    }

    pub fn len(&self) -> usize {
        self.shape().iter().product()
    }

    /// Takes the pixels without data out of an input of this block.
    pub fn known(&self, input: Input<'a>) -> Result<Input<'a>> {
        match self.absent {
            Some(absent) => input.no_data(absent.nonzero()),
            None => Ok(input),
        }
    }

    /// The pixels that have data, or `None` if all must.
    pub fn with_data(&self) -> Result<Option<Input<'a>>> {
        let all = self.known(with_typed!(AnyGrid, self.grid, grid => grid.nonzero()))?;
        Ok(all.selection.known().map(|selection| Input { selection, ..all }))
    }

    /// True where a pixel has no data, if any has none.
    pub fn missing(&self, order: Order) -> Result<Option<Vec<bool>>> {
        let Some(known) = self.with_data()? else { return Ok(None) };
        let frame = known.frame()?;
        let gaps = Mask::full(frame)?.minus(&known.mask(frame)?);
        if gaps.area() == 0 {
            return Ok(None);
        }
        let mut flags = filled(false, self.len())?;
        gaps.mark(known.sides().canvas(&mut flags, order)?);
        Ok(Some(flags))
    }

    pub fn intensities(&self) -> Result<GreyValues<'a>> {
        let values = with_typed!(AnyGrid, &self.grid, grid => GreyValues::new(grid));
        match self.absent {
            Some(absent) => values.no_data(absent.nonzero()),
            None => Ok(values),
        }
    }

    /// The pixels, which must be of type `T`.
    pub fn typed<T: Sample>(&self) -> Result<Grid<'a, T>> {
        T::grid_in(self.grid).ok_or(Error::NoValues)
    }

    /// Whether the pixels with data have at most one value beside 0.
    pub fn is_two_valued(&self) -> bool {
        with_typed!(AnyGrid, &self.grid, grid => {
            grid.only_nonzero(None).is_ok()
                || self.absent.is_some_and(|absent| grid.only_nonzero(Some(&absent)).is_ok())
        })
    }
}

/// The samples of some channels in turn, as a decoder gives them. With `absent`, a last channel is 0
/// there, and not elsewhere.
pub fn interleaved(channels: &[AnyGrid<'_>], absent: &[Grid<'_, u8>]) -> Result<Vec<u8>> {
    let (pixels, size) = with_typed!(AnyGrid, &channels[0], grid => {
        (grid.shape.pixels(), size_of_sample(grid))
    });
    let step = size * (channels.len() + usize::from(!absent.is_empty()));
    let mut bytes: Vec<u8> = zeros(pixels.checked_mul(step).ok_or(Error::OutOfMemory)?)?;
    for (nth, channel) in channels.iter().enumerate() {
        with_typed!(AnyGrid, channel, grid => lay(grid, &mut bytes, nth * size, step));
    }
    if !absent.is_empty() {
        bytes.chunks_exact_mut(step).for_each(|pixel| pixel[step - size..].fill(1));
    }
    for flags in absent {
        let pixels = bytes.chunks_exact_mut(step).zip(flags.iter());
        pixels.filter(|&(_, flag)| flag != 0).for_each(|(pixel, _)| pixel[step - size..].fill(0));
    }
    Ok(bytes)
}

fn size_of_sample<T>(_: &Grid<'_, T>) -> usize {
    size_of::<T>()
}

fn lay<T: Sample + bytemuck::NoUninit>(
    grid: &Grid<'_, T>,
    bytes: &mut [u8],
    first: usize,
    step: usize,
) {
    let mut pixels = bytes.chunks_exact_mut(step);
    grid.iter().for_each(|sample| {
        if let Some(pixel) = pixels.next() {
            pixel[first..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&sample));
        }
    });
}
