//! One run of a command: every grid of every input, with what is told and drawn of each.

use isles::Labeller;
use isles_io::raster::{Options, Raster, Section};
use isles_io::text::Diagnostic;

use super::explain::explain;
use super::notes::Notes;
use super::open_grid::OpenGrid;
use super::origin::Origin;
use super::plan::{Budget, Task};
use super::progress::Progress;
use super::settings::Settings;
use super::slabs::{self, SlabSource};
use super::values::Pages;
use super::{doubts, overlay, queue};
use crate::console::Console;
use crate::draw::Sketch;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::picture_files::PictureFiles;

/// One run of a command over its inputs.
pub struct Batch<'a> {
    settings: &'a Settings,
    inputs: &'a [FileArg],
    task: Task,
    /// The number of files that are worked on at once.
    workers: usize,
    pictures: Option<PictureFiles<'a>>,
    budget: Budget,
    progress: Progress,
    /// The frames of a second file, all of which an input of one frame serves.
    second_frames: usize,
}

/// What the work on a file has to tell.
enum Event<'a, T> {
    /// A doubt of the reader. It comes first, since it may explain a failure.
    Doubt(String),
    Done(Box<Finding<'a, T>>),
}

/// All that became of one grid.
struct Finding<'a, T> {
    origin: Origin<'a>,
    result: T,
    sketch: Option<Sketch>,
    notes: Notes,
}

impl<'a> Batch<'a> {
    /// `others` are the files beside `inputs` that the run reads or writes.
    pub fn new(
        settings: &'a Settings,
        inputs: &'a [FileArg],
        others: &'a [FileArg],
        task: Task,
    ) -> Outcome<Self> {
        if inputs.iter().filter(|input| input.is_stdin()).count() > 1 {
            return Err(Failure::Fatal(
                "standard input can be read only once, but `-` is named again".into(),
            ));
        }
        let pictures = settings.picture.as_deref();
        let pictures = pictures.map(|path| PictureFiles::new(path, inputs)).transpose()?;
        Ok(Self {
            settings,
            inputs,
            task,
            workers: settings.threads.min(inputs.len()),
            pictures: pictures.map(|pictures| pictures.sparing(others)),
            budget: Budget::new(settings.reading.memory_limit),
            progress: Progress::new(inputs.len()),
            second_frames: 1,
        })
    }

    /// Lets `--frame` choose among the frames of a second file, where an input has only one.
    pub fn with_second_frames(self, second_frames: usize) -> Self {
        Self { second_frames, ..self }
    }

    /// Whether a grid is the only one of the run.
    pub fn is_alone(&self, origin: Origin<'_>) -> bool {
        self.inputs.len() == 1 && origin.grids == 1
    }

    /// Does `work` on every grid, several files at once, and lets `present` print the results in
    /// the order of the arguments.
    pub fn each_grid<T: Send>(
        &self,
        console: &mut Console,
        work: impl Fn(&mut OpenGrid<'_>) -> Outcome<T> + Sync,
        mut present: impl FnMut(&mut Console, Origin<'a>, T) -> Outcome,
    ) -> Outcome {
        queue::in_order(
            self.inputs,
            self.workers,
            |input, tell| self.examine_file(input, &work, tell),
            |input, event| {
                self.progress.aside(console, |console| {
                    let told =
                        event.and_then(|event| self.tell(console, input, event, &mut present));
                    console.report(input, told)
                })
            },
        )
    }

    /// Does `work` on the grids of `input` in turn, for a command that makes one file of them.
    pub fn each_grid_of(
        &self,
        console: &mut Console,
        input: &'a FileArg,
        work: impl FnMut(&mut OpenGrid<'_>) -> Outcome,
    ) -> Outcome {
        if self.settings.is_each_frame {
            return Err(Failure::Fatal(
                "--frame each makes several results, and -o holds one: give --frame N".into(),
            ));
        }
        self.examine_file(input, work, &mut |event| {
            self.progress
                .aside(console, |console| self.tell(console, input, event, |_, _, ()| Ok(())))
        })
    }

    /// Takes the progress bar off the terminal, to make room for what is printed last.
    pub fn finish(self) {
        drop(self.progress);
    }

    fn examine_file<T>(
        &self,
        input: &'a FileArg,
        mut work: impl FnMut(&mut OpenGrid<'_>) -> Outcome<T>,
        tell: &mut dyn FnMut(Event<'a, T>) -> Outcome,
    ) -> Outcome {
        let settings = self.settings;
        let meter = self.progress.meter();
        let raster = Raster::open(input.as_ref(), settings.reading).map_err(explain)?;
        let is_still = raster.frames() == 1 && self.second_frames > 1;
        let frames = match (settings.is_each_frame, is_still) {
            (true, true) => (0..self.second_frames).map(Some).collect(),
            (true, false) => (0..raster.frames()).map(Some).collect(),
            (false, _) => vec![None],
        };
        let at = |frame: Option<usize>| {
            let frame = frame.or(settings.reading.frame).filter(|_| !is_still);
            raster.with_options(Options { frame, ..settings.reading })
        };
        let parts = slabs::parts(&at(frames.first().copied().flatten()), settings)?;
        let grids = frames.iter().flat_map(|&frame| parts.iter().map(move |&part| (frame, part)));
        let mut told: Vec<String> = Vec::new();
        for (index, (frame, part)) in grids.enumerate() {
            let raster = at(frame);
            let origin = Origin {
                input,
                frame,
                index,
                pages: parts.len(),
                page: match (settings.pages, part) {
                    (Some(Pages::Each), Section::Page(page)) => Some(page),
                    _ => None,
                },
                grids: frames.len() * parts.len(),
            };
            let blame = |failure| origin.blame(failure);
            let source =
                SlabSource::open(&raster, part, settings, self.task, &meter).map_err(blame)?;
            // A doubt about the whole file comes with every page, and is told once.
            let doubts = doubts::of_header(source.header(), raster.format(), settings);
            for doubt in doubts.iter().filter(|doubt| !told.contains(doubt)) {
                tell(Event::Doubt(origin.about(doubt)))?;
            }
            told = doubts;
            meter.expect([origin.grids, source.plan.passes, source.header().cells()]);
            let finding = self.examine(origin, source, &mut work).map_err(blame)?;
            tell(Event::Done(Box::new(finding)))?;
        }
        Ok(())
    }

    fn examine<T>(
        &self,
        origin: Origin<'a>,
        source: SlabSource<'_>,
        work: impl FnOnce(&mut OpenGrid<'_>) -> Outcome<T>,
    ) -> Outcome<Finding<'a, T>> {
        // The share ends with this call: a finding may wait for earlier files, and they for memory.
        let _share = self.budget.take(source.plan.bytes);
        let mut grid = OpenGrid::new(origin, source, self.settings, self.labeller())?;
        let result = work(&mut grid)?;
        let sketch = self.settings.show.then(|| overlay::sketch(&mut grid));
        if let Some(pictures) = &self.pictures {
            pictures.save(origin.input, origin.index + 1, &overlay::picture(&mut grid)?)?;
        }
        Ok(Finding {
            origin,
            result,
            sketch: sketch.transpose()?.flatten(),
            notes: grid.into_notes(),
        })
    }

    fn tell<T>(
        &self,
        console: &mut Console,
        input: &FileArg,
        event: Event<'a, T>,
        present: impl FnOnce(&mut Console, Origin<'a>, T) -> Outcome,
    ) -> Outcome {
        match event {
            Event::Doubt(doubt) => console.warn(input, &Diagnostic::new(doubt)),
            Event::Done(finding) => {
                match &finding.sketch {
                    Some(sketch) if self.settings.is_stdout_data => console.show_aside(sketch),
                    Some(sketch) => console.show(sketch)?,
                    None => {}
                }
                present(console, finding.origin, finding.result)?;
                finding.notes.tell(console, finding.origin, self.task);
            }
        }
        Ok(())
    }

    /// The threads that are not at work on other files go to the engine.
    fn labeller(&self) -> Labeller {
        let labeller = Labeller::new().threads(self.settings.threads / self.workers);
        match self.settings.connectivity {
            Some(connectivity) => labeller.connectivity(connectivity),
            None => labeller,
        }
    }
}
