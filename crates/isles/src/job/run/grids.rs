//! The grids of an input under a job's options: one, or one for each page and frame.

use std::path::Path;
use std::sync::Arc;

use isles_core::{Neighbourhood, Plan, checkpoint};
use isles_io::raster::{self, Section};

use super::crew::Crew;
use super::found::Found;
use super::origin::Origin;
use super::study::{self, Study};
use crate::job::messages::Refusal;
use crate::job::settings::{Frames, Job, Pages, PixelSizes};
use crate::job::source::{Source, Stack};
use crate::{Error, Labeller, Opt, Result};

/// The grids of one input.
#[derive(Clone)]
pub struct Grids<'a> {
    job: &'a Job<'a>,
    path: Option<Arc<Path>>,
    stack: Stack<'a>,
    /// The number of frames, if each is taken in turn.
    frames: Option<usize>,
    /// Whether the input has one frame, which serves all those of a second grid.
    is_still: bool,
    /// The one section of a frame, or else each of so many pages.
    section: Option<Section>,
    pages: usize,
    crew: Option<&'a Crew>,
}

impl<'a> Job<'a> {
    /// Starts on an input of one grid.
    pub fn run(&'a self, source: impl Into<Source<'a>>) -> Result<Found<'a>> {
        let grids = self.grids(source)?;
        match grids.count() {
            1 => grids.get(0),
            _ => {
                let option = if grids.pages > 1 { Opt::Pages } else { Opt::Frame };
                Err(Refusal::SeveralGrids { option }.into())
            }
        }
    }

    /// Starts on an input whose pages or frames may be separate grids.
    pub fn grids(&'a self, source: impl Into<Source<'a>>) -> Result<Grids<'a>> {
        self.check()?;
        let source = source.into();
        let (path, stack) = (source.path().map(Arc::from), source.open(self.reading())?);
        let mut second_frames = 1;
        for second in self.seconds().filter(|second| second.source.path().is_some()) {
            let opened = second.open(path.as_deref(), self.reading_of(second));
            let opened = opened.map_err(|error| error.about(second.subject(path.as_deref())))?;
            second_frames = second_frames.max(opened.frames());
        }
        let is_still = stack.frames() == 1 && second_frames > 1;
        if self.frames == Some(Frames::Each) && stack.format().is_none() && !is_still {
            return Err(Refusal::FramesOfArray.into());
        }
        let frames = if is_still { second_frames } else { stack.frames() };
        let frames = (self.frames == Some(Frames::Each)).then_some(frames);
        let mut grids =
            Grids { job: self, path, stack, frames, is_still, section: None, pages: 1, crew: None };
        (grids.section, grids.pages) = sections(self, &grids.at(frames.and(Some(0))))?;
        Ok(grids)
    }

    /// Does `work` on every grid of every input, several at once, and gives the results in order. The
    /// first error ends it, and names its file.
    pub fn each<T: Send>(
        &'a self,
        inputs: &[Source<'a>],
        work: impl Fn(&Source<'a>, Found<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let crew = Crew::new(self.most_threads().min(inputs.len()));
        let each = |input: &Source<'a>| {
            let name = |error| input.blame(error);
            let grids = self.grids(input).map_err(name)?;
            let grids = if inputs.len() > 1 { grids.among(&crew) } else { grids };
            grids.map(|found| work(input, found)).map_err(name)
        };
        Ok(spread(crew.workers, inputs.iter(), each)?.into_iter().flatten().collect())
    }

    /// With the files' own sizes, makes the unit of the first of these inputs that has one the unit of
    /// all, as one table needs it.
    pub fn share_unit(&mut self, inputs: &[Source<'_>]) {
        let has_several = inputs.len() > 1 || self.pages == Some(Pages::Each);
        if self.pixel_sizes() == Some(PixelSizes::OfFile)
            && self.shared_unit.is_none()
            && has_several
        {
            let unit_of = |input| Some(self.grids(input).ok()?.get(0).ok()?.study.scale.unit);
            self.shared_unit =
                inputs.iter().filter(|input| !input.is_pipe()).find_map(unit_of).flatten();
        }
    }
}

impl<'a> Grids<'a> {
    /// The number of grids, which is at least 1.
    pub fn count(&self) -> usize {
        self.frames.unwrap_or(1) * self.pages
    }

    /// Lets the work on these grids share the job's threads and memory with others.
    #[must_use]
    pub fn among(self, crew: &'a Crew) -> Self {
        Self { crew: Some(crew), ..self }
    }

    /// Which grid the one at this index is. The pages of a frame come together.
    pub fn origin(&self, index: usize) -> Origin {
        let frame = self.frames.and(Some(index / self.pages));
        let page = self.section.is_none().then_some(index % self.pages);
        Origin { frame, page, pages: self.pages, index, grids: self.count() }
    }

    /// Starts on the grid at this index.
    pub fn get(&self, index: usize) -> Result<Found<'a>> {
        if index >= self.count() {
            return Err(Error::Value {
                name: "the index of a grid",
                expected: "below their number",
            });
        }
        let (job, origin) = (self.job, self.origin(index));
        let threads =
            self.crew.map_or(job.threads, |crew| (job.most_threads() / crew.workers).max(1));
        let mut labeller = Labeller::new().threads(threads);
        if let Some(connectivity) = job.connectivity {
            labeller = labeller.connectivity(connectivity);
        }
        let section = self.section.unwrap_or(Section::Page(index % self.pages));
        // A decoder that waits for threads may hold a lock that the file's other grids need.
        let is_alone = self.crew.is_none_or(|crew| crew.workers == 1);
        let decoders = if is_alone { threads } else { 1 };
        let stack = self.at(origin.frame).with(|options| options.threads = decoders);
        let opened = study::open(job, stack, section)?;
        let header = Arc::clone(&opened.0.header);
        Ok(Found::new(
            Study::new(job, (self.path.clone(), origin), labeller, opened, &header)?,
            self.crew,
        ))
    }

    /// Does `work` on each grid, and gives the results in order. An error names its page and frame.
    pub fn map<T: Send>(&self, work: impl Fn(Found<'_>) -> Result<T> + Sync) -> Result<Vec<T>> {
        let crew;
        let (grids, workers) = if self.count() == 1 || self.crew.is_some() {
            (None, 1)
        } else {
            crew = Crew::new(self.job.most_threads().min(self.count()));
            (Some(self.clone().among(&crew)), crew.workers)
        };
        spread(workers, 0..self.count(), |index| {
            let found = grids.as_ref().unwrap_or(self).get(index);
            found.and_then(&work).map_err(|error| self.origin(index).blame(error))
        })
    }

    /// The stack, and the section of it that is the first grid.
    pub(in crate::job) fn whole(&self) -> (Stack<'a>, Section) {
        (self.at(None), self.section.unwrap_or(Section::Page(0)))
    }

    fn at(&self, frame: Option<usize>) -> Stack<'a> {
        self.stack
            .with(|options| options.frame = frame.or(options.frame).filter(|_| !self.is_still))
    }
}

/// Does `work` on each item, on so many threads.
fn spread<I: Send, T: Send>(
    threads: usize,
    items: impl ExactSizeIterator<Item = I> + Send,
    work: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    if items.len() == 1 {
        return items.map(work).collect();
    }
    // Nothing after a failure is worth starting, and nothing before it is skipped.
    let failed = AtomicUsize::new(usize::MAX);
    let results = Plan::new(Neighbourhood::within(1, false), threads).map(
        items.enumerate(),
        |(nth, item)| {
            // A small grid passes no checkpoint of its own.
            checkpoint();
            let result = (nth < failed.load(Relaxed)).then(|| work(item));
            if let Some(Err(_)) = result {
                failed.fetch_min(nth, Relaxed);
            }
            Ok(result)
        },
    );
    results?.into_iter().flatten().collect()
}

/// The one section that is a frame's grid, or else the number of pages that are its grids.
fn sections(job: &Job<'_>, stack: &Stack<'_>) -> Result<(Option<Section>, usize)> {
    let (pages, is_volume) = stack.pages()?;
    // Choices that hold for every page are asked for first, and once.
    if let Stack::File(file) = stack
        && pages > 1
        && (job.pages == Some(Pages::Each) || !is_volume)
        && let Err(error @ (raster::Error::Channels(_) | raster::Error::Frames(_))) =
            file.reader(Section::Page(0))
    {
        return Err(error.into());
    }
    let section = match (job.pages, job.axes()) {
        (Some(Pages::Each), _) if pages == 0 => return Err(Refusal::NoPlane.into()),
        (Some(Pages::Each), _) => return Ok((None, pages)),
        (Some(Pages::Volume), _) => Section::Volume,
        // A volume with a side of 1 is a picture to a connectivity of 4 or 8.
        (None, Some(2)) if is_volume => Section::Squeezed,
        (None, _) if is_volume => Section::Volume,
        (None, _) if pages == 1 => Section::Page(0),
        (None, Some(3)) => Section::Volume,
        (None, _) => {
            if let Stack::File(file) = stack {
                file.check_volume()?;
            }
            Err(Refusal::Pages { count: pages, are_frames: pages == stack.frames() })?
        }
    };
    Ok((Some(section), 1))
}
