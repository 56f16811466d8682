//! A file's pixels in memory.

use std::path::Path;
use std::sync::Arc;

use isles_io::raster::{self, Header, Meaning, Section, Slab, View};
use isles_io::with_samples;

use crate::job::messages::Refusal;
use crate::job::run::Grids;
use crate::job::settings::Job;
use crate::job::source::{Array, Model, Pixels, Source};
use crate::lists::reserve;
use crate::sample_type::{Typed, Values};
use crate::{Error, Result};

/// What a file says about its pixels, which stays with them in memory.
#[derive(Clone, Debug)]
pub struct Image(Arc<Model>);

impl Image {
    /// What a file says of where its pixels lie, which all its channels and frames share. Any pages are
    /// taken together.
    pub fn of_file(path: &Path) -> Result<Self> {
        let source = Source::from(path);
        let options = raster::Options {
            channel: Some(0),
            frame: Some(0),
            is_stack: path.is_dir(),
            ..Default::default()
        };
        let describe = || {
            let stack = source.open(options)?;
            let header = match stack.pages()? {
                (1, false) => stack.reader(Section::Page(0))?.header().clone(),
                _ => stack.stacked_header()?,
            };
            Ok(Self(Arc::new(Model { header, format: stack.format() })))
        };
        describe().map_err(|error| source.blame(error))
    }

    /// The header of the file, with all its pages together.
    #[doc(hidden)]
    pub fn header(&self) -> &Header {
        &self.0.header
    }

    /// Pixels that were read from the file, or made from those, which a job then takes as it would the file.
    pub fn holding<'a>(&self, pixels: Array<'a>) -> Array<'a> {
        pixels.read_from(Arc::clone(&self.0))
    }
}

/// What [`Job::read`] gives for each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// The intensity; or red, green and blue in turn; or a palette's index; or the code point of a
    /// character, unless all are digits.
    Plain,
    /// The intensity, which for a colour is its luminance.
    Intensity,
    /// A number that is equal where the pixels are: as `Plain`, but with a colour as `0xRRGGBB`.
    Value,
}

impl<'a> Job<'a> {
    /// Says what an input is under the options of this job that read, without reading its pixels.
    pub fn describe(&'a self, source: impl Into<Source<'a>>) -> Result<Image> {
        let grids = self.grids_to_read(source.into())?;
        let (stack, section) = grids.whole();
        let header = if grids.count() > 1 {
            stack.stacked_header()?
        } else {
            Arc::unwrap_or_clone(Pixels::open(stack.clone(), section)?.header)
        };
        Ok(Image(Arc::new(Model { header, format: stack.format() })))
    }

    /// Reads all pixels of an input in row-major order, and which have no data if any may lack it.
    pub fn read(
        &'a self,
        source: impl Into<Source<'a>>,
        reading: Reading,
    ) -> Result<(Image, Values, Option<Vec<bool>>)> {
        self.read_on(source, reading, None)
    }

    /// The same for a second grid, which is turned to lie on the `ground`, or refused if it lies elsewhere.
    pub fn read_on(
        &'a self,
        source: impl Into<Source<'a>>,
        reading: Reading,
        ground: Option<&Image>,
    ) -> Result<(Image, Values, Option<Vec<bool>>)> {
        let grids = self.grids_to_read(source.into())?;
        let (stack, section) = grids.whole();
        let open = |section| -> Result<_> {
            let reader = stack.reader(section)?;
            Ok(match ground.filter(|_| self.align.is_none()) {
                Some(ground) => reader.laid_on(ground.header())?,
                None => reader,
            })
        };
        let first = open(if grids.count() > 1 { Section::Page(0) } else { section })?;
        if first.header().is_lossy && self.reading().as_ids {
            return Err(Refusal::Lossy { is_second: true }.into());
        }
        let mut header =
            if grids.count() > 1 { stack.stacked_header()? } else { first.header().clone() };
        let sections = || {
            (0..grids.count())
                .map(|page| if grids.count() > 1 { Section::Page(page) } else { section })
        };
        let read = |view: Option<View<'_>>| -> Result<Slab> {
            let mut all = Slab::default();
            for (nth, section) in sections().enumerate() {
                let reader = open(section)?.into_row_major()?;
                if reader.header().shape.last_chunk::<2>() != header.shape.last_chunk() {
                    return Err(Error::Changed);
                }
                let slab = if let Some(view) = view {
                    reader.read_all(view)?
                } else {
                    reader.read_colours()?
                };
                all = if nth == 0 { slab } else { joined(all, slab)? };
            }
            Ok(all)
        };
        let as_grey = reading == Reading::Intensity;
        let (slab, meaning) = match &header.meaning {
            Meaning::Characters => match read(Some(View::Grey)) {
                Err(error)
                    if !as_grey
                        && matches!(error.of_file(), Some(raster::Error::NotANumber(_))) =>
                {
                    (read(Some(View::Value))?, Meaning::Characters)
                }
                digits => (digits?, Meaning::Grey),
            },
            Meaning::Colour if reading == Reading::Value => {
                (read(Some(View::Value))?, Meaning::Grey)
            }
            Meaning::Colour if !as_grey => (read(None)?, Meaning::Colour),
            Meaning::Palette(_) if !as_grey => (read(Some(View::Value))?, header.meaning.clone()),
            _ if self.reading().as_ids => (read(Some(View::Value))?, Meaning::Grey),
            _ => (read(Some(View::Grey))?, Meaning::Grey),
        };
        header.meaning = meaning;
        let Slab { pixels: samples, absent, shape, .. } = slab;
        let is_marked = header.has_transparency() || header.no_data.is_some();
        let absent = absent.or_else(|| is_marked.then(|| vec![false; shape.iter().product()]));
        let image = Image(Arc::new(Model { header, format: stack.format() }));
        Ok((image, with_samples!(samples, pixels => Typed::erase_list(pixels)), absent))
    }

    fn grids_to_read(&'a self, source: Source<'a>) -> Result<Grids<'a>> {
        self.check_one_frame()?;
        self.grids(source)
    }
}

/// The pixels of one page after those of the pages so far.
fn joined(mut all: Slab, next: Slab) -> Result<Slab> {
    fn append<T: raster::Sample>(all: &mut Vec<T>, next: &raster::Samples) -> Result<()> {
        let next = T::slice(next).ok_or(Error::SlabKind)?;
        reserve(all, next.len())?;
        all.extend_from_slice(next);
        Ok(())
    }
    let [before, more] = [&all, &next].map(|slab| slab.shape.iter().product::<usize>());
    with_samples!(&mut all.pixels, pixels => append(pixels, &next.pixels))?;
    if all.absent.is_some() || next.absent.is_some() {
        let absent = all.absent.get_or_insert_default();
        crate::lists::resize(absent, before + more)?;
        absent[before..]
            .iter_mut()
            .zip(next.absent.iter().flatten())
            .for_each(|(to, &flag)| *to = flag);
    }
    all.shape[0] += next.shape[0];
    Ok(all)
}
