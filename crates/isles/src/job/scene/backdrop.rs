//! The pixels that regions are shown over.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use isles_io::raster::{self, Channels, Header, PixelSize, Reader, Samples, Slab};
use isles_io::with_samples;

use super::window::{Window, sides_of};
use crate::job::run::Found;
use crate::job::source::{Pixels, Stack};
use crate::lists::{collect, filled, reserve, resize, with_capacity};
use crate::{Error, Result};

/// Which pixels to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// Those that the job reads.
    Input,
    /// Another channel of the input.
    Channel(usize),
    /// The intensities at this index among the job's.
    Intensity(usize),
}

/// What there is to choose among in an input, beside its pages.
#[derive(Clone, Debug)]
pub struct Axes {
    /// Its channels.
    pub channels: Channels,
    /// The number of its time points.
    pub frames: usize,
}

/// The pixels of a grid, of which those that have been read can be looked at from other threads.
#[derive(Debug)]
pub struct Backdrop {
    header: Header,
    pub(super) sides: [usize; 3],
    /// Of every square of this side, one pixel is kept.
    step: usize,
    store: RwLock<Store>,
}

#[derive(Debug, Default)]
struct Store {
    samples: Samples,
    /// Which pixels have no data. It ends after the last slab that has any.
    absent: Vec<bool>,
    /// The rows of all planes that have been read.
    rows: usize,
}

/// What fills a [`Backdrop`].
pub struct Feed {
    reader: Reader,
    slab: Slab,
}

/// The pixels of a window, in their own type.
pub(super) struct Patch {
    pub samples: Samples,
    /// True where a pixel has no data, or has not been read yet.
    pub absent: Vec<bool>,
}

impl Found<'_> {
    /// What there is to choose among in the input.
    pub fn axes(&self) -> Result<Axes> {
        let Stack::File(file) = &self.study.pixels.stack else {
            return Err(Error::Value { name: "the input", expected: "a file" });
        };
        Ok(Axes { channels: file.channels()?, frames: file.frames() })
    }

    /// The size of a pixel: the one that the job measures with, or else the file's own.
    pub fn pixel_size(&self) -> Option<PixelSize> {
        let scale = &self.study.scale;
        let given =
            scale.spacing.map(|it| PixelSize { sides: it.as_slice().into(), unit: scale.unit });
        given.or(scale.calibration.clone().filter(|size| size.unit.is_some()))
    }

    /// An empty backdrop that will take at most about `bytes`, and what fills it.
    pub fn backdrop(&mut self, shown: Shown, bytes: u64) -> Result<(Backdrop, Feed)> {
        let reader = self.reader_of(shown)?;
        let header = reader.header().clone();
        let (sample, channels) = header.shown_as()?;
        let size = sample.size() * channels + usize::from(header.may_lack_pixels());
        let sides = sides_of(&header.shape);
        let kept = |step: usize| sides[0] * sides[1].div_ceil(step) * sides[2].div_ceil(step);
        let fits = |&step: &usize| (kept(step) * size) as u64 <= bytes;
        let step = (0..u32::BITS).map(|power| 1 << power).find(fits).ok_or(Error::OutOfMemory)?;
        let mut samples = Samples::empty(sample);
        with_samples!(&mut samples, list => *list = with_capacity(kept(step) * channels)?);
        let store = RwLock::new(Store { samples, ..Store::default() });
        Ok((Backdrop { header, sides, step, store }, Feed { reader, slab: Slab::default() }))
    }

    /// A new pass over the pixels to show, in row-major order.
    pub(in crate::job) fn reader_of(&mut self, shown: Shown) -> Result<Reader> {
        let (job, study) = (self.study.job, &mut self.study);
        let stack = match shown {
            Shown::Input => study.pixels.stack.clone(),
            Shown::Channel(channel) => study.pixels.stack.with(|it| it.channel = Some(channel)),
            Shown::Intensity(index) => {
                let unknown = Error::Value { name: "the intensities", expected: "of the job" };
                let second = job.intensities.get(index).ok_or(unknown)?;
                let pixels = study.intensities(index, job.channels.as_ref(), false)?.into_first();
                let reader = pixels.ok_or(Error::Changed)?.take_reader();
                return reader.map_err(|error| error.about(study.subject(second)));
            }
        };
        Ok(Pixels::open(stack, study.pixels.section)?.take_reader()?.into_row_major()?)
    }
}

impl Backdrop {
    /// What the file says about the pixels.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The numbers to a pixel: 1, or 3 for a colour.
    pub fn channels(&self) -> usize {
        self.header.shown_as().map_or(1, |(_, channels)| channels)
    }

    /// The side of the squares of which one pixel is kept. It is 1 unless memory is short.
    pub fn step(&self) -> usize {
        self.step
    }

    /// The share of the pixels that has been read.
    pub fn progress(&self) -> f64 {
        let rows = self.sides[0] * self.sides[1];
        if rows == 0 { 1.0 } else { self.store().rows as f64 / rows as f64 }
    }

    /// Reads a further slab, and returns `false` if none was left.
    pub fn fill(&self, feed: &mut Feed) -> Result<bool> {
        if !feed.reader.read_shown(&mut feed.slab)? {
            return Ok(false);
        }
        let Slab { pixels, absent, shape, .. } = &feed.slab;
        let ([_, rows, cols], channels) = (self.sides, self.channels());
        let mut store = self.store.write().unwrap_or_else(PoisonError::into_inner);
        let Store { samples, absent: flags, rows: done } = &mut *store;
        let count = shape[..shape.len() - 1].iter().product();
        for row in (0..count).filter(|row| ((*done + row) % rows).is_multiple_of(self.step)) {
            let before = with_samples!(&mut *samples, list => {
                let before = list.len() / channels;
                let line = row * cols * channels..(row + 1) * cols * channels;
                let all = raster::Sample::slice(pixels).ok_or(Error::SlabKind)?;
                thin(&all[line], channels, self.step, list);
                before
            });
            if let Some(absent) = absent {
                if flags.is_empty() {
                    let kept = self.sides[0] * rows.div_ceil(self.step) * cols.div_ceil(self.step);
                    reserve(flags, kept)?;
                }
                resize(flags, before)?;
                thin(&absent[row * cols..][..cols], 1, self.step, flags);
            }
        }
        *done += count;
        Ok(true)
    }

    /// The pixels of a window row by row, with NaN where there are none, and whether all have been read.
    pub fn window(&self, window: Window) -> Result<(Vec<f32>, bool)> {
        window.check(self.sides)?;
        let last = window.samples(0, self.sides).last().unwrap_or(0);
        let is_whole = window.plane * self.sides[1] + last < self.store().rows;
        Ok((self.floats(window)?, is_whole))
    }

    pub(super) fn floats(&self, window: Window) -> Result<Vec<f32>> {
        let Patch { samples, absent } = self.patch(window)?;
        let mut floats = with_samples!(&samples, list => {
            collect(list.iter().map(|&sample| raster::Sample::to_f64(sample) as f32))?
        });
        let pixels = floats.chunks_mut(self.channels()).zip(absent);
        pixels.filter(|(_, is_absent)| *is_absent).for_each(|(pixel, _)| pixel.fill(f32::NAN));
        Ok(floats)
    }

    pub(super) fn patch(&self, window: Window) -> Result<Patch> {
        let (store, channels) = (self.store(), self.channels());
        let [_, rows, cols] = self.sides.map(|side| side.div_ceil(self.step));
        let across = collect(window.samples(1, self.sides).map(|col| col / self.step))?;
        let mut absent = filled(false, window.shape[0] * across.len())?;
        let mut samples = Samples::empty(store.samples.sample_type());
        with_samples!(&mut samples, out => {
            *out = filled(Default::default(), absent.len() * channels)?;
            let all = raster::Sample::slice(&store.samples).ok_or(Error::SlabKind)?;
            let lines = out.chunks_mut(across.len() * channels).zip(absent.chunks_mut(across.len()));
            for (row, (out, absent)) in window.samples(0, self.sides).zip(lines) {
                let first = (window.plane * rows + row / self.step) * cols;
                match all.get(first * channels..(first + cols) * channels) {
                    Some(line) => pick(line, channels, &across, out),
                    None => absent.fill(true),
                }
                if let Some(flags) = store.absent.get(first..first + cols) {
                    pick(flags, 1, &across, absent);
                }
            }
        });
        Ok(Patch { samples, absent })
    }

    fn store(&self) -> RwLockReadGuard<'_, Store> {
        self.store.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Appends one in every `step` pixels of a row.
fn thin<T: Copy>(line: &[T], channels: usize, step: usize, out: &mut Vec<T>) {
    if step == 1 {
        return out.extend_from_slice(line);
    }
    out.extend(line.chunks(channels).step_by(step).flatten());
}

/// Copies the pixels at these columns of a row.
fn pick<T: Copy>(line: &[T], channels: usize, cols: &[usize], out: &mut [T]) {
    if channels == 1 {
        return out.iter_mut().zip(cols).for_each(|(out, &col)| *out = line[col]);
    }
    let (line, out) = (line.as_chunks::<3>().0, out.as_chunks_mut::<3>().0);
    out.iter_mut().zip(cols).for_each(|(out, &col)| *out = line[col]);
}
