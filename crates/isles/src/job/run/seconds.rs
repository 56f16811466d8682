//! Finds the grid of a second file or array that goes with a grid of the input, and lays it on that.

use isles_io::raster::{self, Section};

use super::study::Study;
use crate::job::messages::{Refusal, Subject, Warning};
use crate::job::settings::{Align, Channels, Second};
use crate::job::source::{Array, LastAxis, Pixels, Stack};
use crate::{Error, Opt, Result};

impl<'a> Study<'a> {
    /// What messages call a second grid.
    pub fn subject(&self, second: &Second<'_>) -> Subject {
        second.subject(self.path.as_deref())
    }

    /// The second grid's stack, at the frame that goes with this grid. One of a single frame serves all.
    pub fn stack_of(&self, second: &Second<'a>) -> Result<Stack<'a>> {
        let stack = match second.open(self.path.as_deref(), self.job.reading_of(second))? {
            Stack::Array(array, options) if array.has_unknown_axes() => {
                Stack::Array(self.fitted(array, second.option), options)
            }
            stack => stack,
        };
        let (ours, theirs) = (self.pixels.stack.frames(), stack.frames());
        let frame = self.origin.frame.or(self.job.reading().frame).filter(|_| theirs > 1);
        if frame.is_some() && ours > 1 && ours != theirs {
            return Err(Refusal::SecondCount { what: "frames", theirs, ours }.into());
        }
        if frame.is_none() && theirs > 1 && ours == 1 && self.job.pages.is_none() {
            return Err(Refusal::SecondFrames { count: theirs }.into());
        }
        // One channel serves whichever channel of the input is chosen.
        let is_single = stack.options().channel.is_some() && stack.channels()? == 1;
        Ok(stack.with(|options| {
            (options.frame, options.channel) = (frame, options.channel.filter(|_| !is_single));
        }))
    }

    /// An array names no axes, so the shape of the input tells them: it may have one for the frames and
    /// one for the pages before those of the grid, and one for channels after them.
    fn fitted(&self, mut array: Array<'a>, option: Opt) -> Array<'a> {
        let (grid, origin) = (&self.header().shape, self.origin);
        let outer = [(origin.frame, origin.grids / origin.pages), (origin.page, origin.pages)];
        let outer = Vec::from_iter(outer.into_iter().filter_map(|(at, len)| Some((at?, len))));
        let leading = (0..outer.len()).map(|first| &outer[first..]).find(|outer| {
            array
                .shape()
                .starts_with(&Vec::from_iter(outer.iter().map(|it| it.1).chain(grid.clone())))
        });
        for &(index, _) in leading.unwrap_or_default() {
            array = array.at(0, index);
        }
        let flat = array.shape().iter().take(3).position(|&side| side == 1);
        if let (Section::Squeezed, Some(axis), 3..) =
            (self.pixels.section, flat, array.shape().len())
            && array.at(axis, 0).shape().starts_with(grid)
        {
            array = array.at(axis, 0);
        }
        match array.shape().strip_prefix(&grid[..]) {
            Some([3 | 4])
                if option == Opt::Intensity && self.job.channels == Some(Channels::Grey) =>
            {
                array.last_axis(LastAxis::Colour)
            }
            Some([_]) if option == Opt::Intensity => array.last_axis(LastAxis::Channels),
            Some([_]) if option == Opt::Against => array,
            _ => array.last_axis(LastAxis::Columns),
        }
    }

    /// The section of a second stack that goes with this grid: the same page, its only page, or all.
    pub fn section_of(&self, stack: &Stack<'_>) -> Result<Section> {
        let (pages, origin) = (stack.pages()?.0, self.origin);
        match origin.page {
            _ if self.header().shape.len() == 3 => Ok(Section::Volume),
            _ if pages == 1 => Ok(Section::Page(0)),
            _ if self.pixels.section == Section::Squeezed => Ok(Section::Squeezed),
            Some(page) if pages == origin.pages => {
                match (stack, &self.pixels.stack, self.job.align) {
                    (Stack::File(second), Stack::File(first), None | Some(Align::Nearest)) => {
                        Ok(Section::Page(second.page_on(first, page)))
                    }
                    _ => Ok(Section::Page(page)),
                }
            }
            _ if stack.frames() == pages => Err(Refusal::SecondFrames { count: pages }.into()),
            _ => {
                // An array's shape says more than the number of its pages.
                if let Stack::Array(array, _) = stack {
                    let pages = origin.page.map(|_| origin.pages).into_iter();
                    let ours = pages.chain(self.header().shape.clone()).collect();
                    return Err(Refusal::SecondShape { theirs: array.shape().into(), ours }.into());
                }
                Err(Refusal::SecondCount { what: "pages", theirs: pages, ours: origin.pages }
                    .into())
            }
        }
    }

    /// Turns or samples a second grid to fit, or refuses it if it lies elsewhere.
    pub fn lay(&self, second: &mut Pixels<'_>) -> Result<()> {
        match self.job.align {
            Some(Align::Index) => second.make_row_major()?,
            Some(Align::Nearest) => second.sample_on(self.header())?,
            None => second.lay_on(self.header())?,
        }
        let (theirs, ours) = (&second.header.shape, &self.header().shape);
        if theirs != ours {
            return Err(Refusal::SecondShape { theirs: theirs.clone(), ours: ours.clone() }.into());
        }
        Ok(())
    }

    /// Passes on the warnings about a second grid.
    pub fn heed(&mut self, second: &Second<'_>, warnings: impl IntoIterator<Item = Warning>) {
        for warning in warnings {
            self.report.warn(warning.about(self.subject(second)));
        }
    }
}

/// Rewords the error of a second grid with several channels, among which no option chooses.
pub fn of_one_channel(error: Error) -> Error {
    match error.of_file() {
        Some(raster::Error::Channels(channels)) => {
            Refusal::SecondChannels { channels: channels.clone() }.into()
        }
        Some(raster::Error::Unsettled { remedy: raster::Remedy::PagesOrChannel, .. }) => {
            Refusal::SecondChannels { channels: "colours or planes".into() }.into()
        }
        _ => error,
    }
}
