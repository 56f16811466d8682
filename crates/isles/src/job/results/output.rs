//! The file that a job makes of an input. It appears whole or not at all.

use std::io;
use std::path::Path;

use isles_io::raster::{self, Content, Format, GridOutput, Header, OutputFormat, Section, Writer};

use crate::job::messages::Warning;
use crate::job::run::Found;
use crate::job::settings::PixelSizes;
use crate::{Error, Result};

/// A file in the making, in which each grid of one input becomes a plane or a frame.
pub struct Output<'o> {
    path: &'o Path,
    format: OutputFormat,
    /// The file until its first pixels come, since labels are counted only by then.
    unused: Option<&'o mut GridOutput>,
    writer: Option<Writer<'o>>,
    /// Of all the grids together, and what they are.
    grid: Option<(Header, Content)>,
}

impl Output<'_> {
    /// Refuses a name whose extension is that of no format that can be written.
    pub fn check(path: &Path) -> Result<()> {
        OutputFormat::of(path).map(drop).map_err(|error| unwritable(path, error))
    }

    /// Lets `work` [write](Found::write) the grids of a file, and then puts that in place. It is an error
    /// if that would replace any of the files that are `read`. The warnings are about the new file.
    pub fn create<E: From<Error>>(
        path: &Path,
        read: &[impl AsRef<Path>],
        work: impl FnOnce(&mut Output<'_>) -> std::result::Result<(), E>,
    ) -> std::result::Result<Vec<Warning>, E> {
        let failed = |error| unwritable(path, error);
        let format = OutputFormat::of(path).map_err(failed)?;
        let mut file = format.create(path, read).map_err(failed)?;
        let losses = {
            let unused = Some(&mut file);
            let mut output = Output { path, format, unused, writer: None, grid: None };
            work(&mut output)?;
            output.start()?;
            output.writer.map_or(Ok(Vec::new()), Writer::finish).map_err(failed)?
        };
        file.commit().map_err(|error| failed(raster::Error::Io(error)))?;
        Ok(losses.into_iter().map(Warning::File).collect())
    }

    /// Says what the next grid is. The first one settles the file's shape and geometry.
    pub(super) fn expect(&mut self, found: &Found<'_>, content: Content) -> Result<()> {
        if self.grid.is_some() {
            return Ok(());
        }
        let (study, format) = (&found.study, self.format.format());
        let (stack, section) = (&study.pixels.stack, study.pixels.section);
        // An array keeps the side of 1 that it was read without.
        let keeps_side = stack.pages()?.1 && (format == Format::Npy || format.is_scan());
        let mut header = found.header().clone();
        if study.origin.pages > 1 || (keeps_side && section != Section::Volume) {
            header = stack.stacked_header()?;
            header.no_data = found.header().no_data;
            header.has_slices &= study.origin.pages == 1;
        }
        header.frames = study.origin.grids / study.origin.pages;
        if let Some(PixelSizes::Given(spacing, unit)) = study.job.spacing {
            let mut sides = Vec::from_iter(
                spacing.as_slice().iter().copied().cycle().take(found.shape().len()),
            );
            // A picture that was squeezed out of a volume may lie along any two of the output's axes.
            if section == Section::Squeezed && sides.len() < header.shape.len() {
                sides.insert(header.shape.iter().position(|&side| side == 1).unwrap_or(0), 1.0);
            }
            if matches!(format, Format::Tiff | Format::Asc) || format.is_scan() {
                header.geometry.calibrate(&sides, unit);
            }
        }
        self.expect_header(header, content)
    }

    /// A format that cannot hold the grid is refused before any pass over it.
    pub(super) fn expect_header(&mut self, header: Header, content: Content) -> Result<()> {
        let trial = Writer::new(io::empty(), self.format, &header, content);
        trial.map_err(|error| unwritable(self.path, error))?;
        self.grid = Some((header, content));
        Ok(())
    }

    /// What the file holds, once a grid has said so.
    pub(super) fn content(&self) -> Option<Content> {
        self.grid.as_ref().map(|grid| grid.1)
    }

    /// Says how many labels the first grid has, before its pixels come.
    pub(super) fn count(&mut self, count: u64) {
        if let (Some(grid), None) = (&mut self.grid, &self.writer) {
            grid.1 = Content::Labels { count };
        }
    }

    pub(super) fn header(&self) -> Option<&Header> {
        self.grid.as_ref().map(|grid| &grid.0)
    }

    /// Writes the next whole rows.
    pub(super) fn write<T: raster::Sample>(
        &mut self,
        pixels: &[T],
        absent: Option<&[bool]>,
    ) -> Result<()> {
        self.start()?;
        let written = self.writer.iter_mut().try_for_each(|writer| writer.write(pixels, absent));
        written.map_err(|error| unwritable(self.path, error))
    }

    fn start(&mut self) -> Result<()> {
        if let Some(file) = self.unused.take() {
            let expected = "given at least one grid";
            let (header, content) =
                self.grid.as_ref().ok_or(Error::Value { name: "an output", expected })?;
            self.writer =
                Some(file.writer(header, *content).map_err(|error| unwritable(self.path, error))?);
        }
        Ok(())
    }
}

pub(super) fn unwritable(path: &Path, cause: raster::Error) -> Error {
    Error::Unwritable { path: path.into(), cause: cause.into() }
}
