//! From files to regions: what `count`, `measure`, `label` and `clean` share.
//!
//! ```text
//! Flags -> Settings -> Batch -> SlabSource -> Rule -> OpenGrid -> the command's result
//!                      (files)   (slabs)   (mask)  (regions)
//! ```
//!
//! A [`ReadPlan`](plan::ReadPlan) decides for each grid whether it streams or is held in memory.

mod doubts;
mod flags;
mod notes;
mod open_grid;
mod otsu;
mod overlay;
mod plan;
mod progress;
mod queue;
mod rule;
mod settings;
mod slabs;

use isles::Labeller;
use isles_io::raster::{Raster, Section};
use isles_io::text::Diagnostic;

use crate::console::Console;
use crate::draw::Sketch;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::picture_files::PictureFiles;
pub use flags::Flags;
use notes::Notes;
pub use open_grid::{OpenGrid, resize};
use plan::Budget;
pub use plan::Task;
use progress::Progress;
pub use rule::Sample;
pub use settings::{Pages, Settings};
use slabs::SlabSource;
pub use slabs::{explain, read_whole};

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
}

/// Which grid a result is of.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub input: &'a FileArg,
    /// With `--pages each`, the page, counted from 0.
    pub page: Option<usize>,
    /// The number of grids in the input.
    pub grids: usize,
}

impl Origin<'_> {
    /// The page, if the file's name alone would not tell which grid this is.
    pub fn page_of_several(&self) -> Option<usize> {
        self.page.filter(|_| self.grids > 1)
    }

    /// A message about this grid, to follow the file's name.
    fn about(&self, message: &str) -> String {
        match self.page_of_several() {
            Some(page) => format!("page {page}: {message}"),
            None => message.into(),
        }
    }

    /// Adds the page to a fault of this grid.
    fn blame(&self, failure: Failure) -> Failure {
        match failure {
            Failure::Input { fault, hint } if self.page_of_several().is_some() => {
                Failure::Input { fault: Diagnostic::new(self.about(fault.message())), hint }
            }
            other => other,
        }
    }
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
        })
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
        let parts = slabs::parts(&raster, settings)?;
        let mut told: Vec<String> = Vec::new();
        for &part in &parts {
            let origin = Origin {
                input,
                page: match (settings.pages, part) {
                    (Some(Pages::Each), Section::Page(page)) => Some(page),
                    _ => None,
                },
                grids: parts.len(),
            };
            let blame = |failure| origin.blame(failure);
            let source =
                SlabSource::open(&raster, part, settings, self.task, &meter).map_err(blame)?;
            // A doubt about the whole file comes with every page, and is told once.
            let doubts = doubts::of_header(source.header(), settings);
            for doubt in doubts.iter().filter(|doubt| !told.contains(doubt)) {
                tell(Event::Doubt(origin.about(doubt)))?;
            }
            told = doubts;
            meter.expect([parts.len(), source.plan.passes, source.header().cells()]);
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
            let number = origin.page.unwrap_or(0) + 1;
            pictures.save(origin.input, number, &overlay::picture(&mut grid)?)?;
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
