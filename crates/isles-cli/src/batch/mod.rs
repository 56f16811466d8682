//! One run of a command: a job on every grid of every input, with what is told and drawn of each.

pub mod notes;
mod progress;
mod queue;
mod sketch;

use std::path::{Path, PathBuf};

use isles::job::{Crew, Origin, Report, Warning};
use isles::{Found, Job, Source};
use isles_io::text::Diagnostic;

use crate::console::Console;
use crate::draw::Sketch;
use crate::failure::{AsFlags, Failure, Outcome, fatal};
use crate::file_arg::{FileArg, expand};
use crate::flags::Flags;
use crate::outputs;
use crate::picture_files::PictureFiles;
use progress::Progress;

/// A job with its inputs.
pub struct Run {
    pub job: Job<'static>,
    pub inputs: Vec<FileArg>,
    /// The second files that are read beside them.
    pub others: Vec<FileArg>,
    show: bool,
    picture: Option<PathBuf>,
    /// Whether standard output is meant for a program, and so has no room for a sketch.
    pub is_stdout_data: bool,
    /// Whether the result is the bare count, which a summary need not repeat.
    pub prints_count: bool,
}

impl Run {
    /// Refuses a job that makes no sense, and then finds the files in any folders among the `arguments`.
    pub fn new(
        console: &mut Console,
        job: Job<'static>,
        flags: Flags,
        arguments: &[FileArg],
    ) -> Outcome<Self> {
        job.check().map_err(fatal)?;
        let inputs = expand(console, arguments, |path| Ok(job.files_in(path)?))?;
        job.check_inputs(&sources(&inputs)).map_err(fatal)?;
        let others = inputs.iter().flat_map(|input| job.second_files(input.as_ref()));
        let mut others = Vec::from_iter(others.map(|path| FileArg::from(path.into_os_string())));
        others.dedup_by(|one, other| one.argument() == other.argument());
        let Flags { show, picture, .. } = flags;
        Ok(Self { job, inputs, others, show, picture, is_stdout_data: false, prints_count: false })
    }

    /// Gives all rows one unit, since they are to be one table.
    pub fn share_unit(&mut self) {
        self.job.share_unit(&sources(&self.inputs));
    }

    /// Starts the work. No picture is saved under a name of `output`.
    pub fn batch(&self, output: Option<&FileArg>) -> Outcome<Batch<'_>> {
        let outputs = output.map_or(Vec::new(), |output| output.for_inputs(&self.inputs));
        let pictures = self.picture.as_deref().map(|path| PictureFiles::new(path, &self.inputs));
        let pictures =
            pictures.transpose()?.map(|them| them.sparing(&self.others).sparing(&outputs));
        let workers = self.job.most_threads().min(self.inputs.len()).max(1);
        let (crew, progress) = (Crew::new(workers), Progress::new(self.inputs.len()));
        Ok(Batch { run: self, workers, crew, pictures, progress })
    }

    /// Whether a grid is the only one of the run, whatever any folder holds.
    pub fn is_alone(&self, input: &FileArg, origin: Origin) -> bool {
        self.inputs.len() == 1 && origin.grids == 1 && !input.is_from_folder()
    }
}

fn sources(inputs: &[FileArg]) -> Vec<Source<'static>> {
    inputs.iter().map(|input| Source::from(input.as_ref() as &Path)).collect()
}

/// A run in progress. Dropping it takes the progress bar off the terminal.
pub struct Batch<'a> {
    run: &'a Run,
    /// The number of files that are worked on at once.
    workers: usize,
    crew: Crew,
    pictures: Option<PictureFiles<'a>>,
    progress: Progress,
}

/// Does some work on the grids of one input in turn.
pub type Grids<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&mut Found<'_>) -> Outcome) -> Outcome;

/// What the work on a file has to tell.
enum Event<T> {
    Done(Box<Finding<T>>),
    /// A warning about the input, or else about this file that was written.
    Warning(Option<FileArg>, String),
}

/// All that became of one grid.
struct Finding<T> {
    origin: Origin,
    result: T,
    sketch: Option<Sketch>,
    report: Report,
}

type Tell<'t, T> = &'t mut dyn FnMut(Event<T>) -> Outcome;

impl<'a> Batch<'a> {
    /// Does `work` on every grid, several files at once, and lets `present` print the results in
    /// the order of the arguments.
    pub fn each_grid<T: Send>(
        self,
        console: &mut Console,
        work: impl Fn(&mut Found<'_>) -> Outcome<T> + Sync,
        present: impl FnMut(&mut Console, &'a FileArg, Origin, T) -> Outcome,
    ) -> Outcome {
        self.each_file(console, |input, tell| self.examine_file(input, &work, tell), present)
    }

    /// Lets `write` make a file of each input, several at once. It is given the input, the name of
    /// its `output` and its grids, and returns warnings about the file.
    pub fn each_output(
        self,
        console: &mut Console,
        output: &FileArg,
        write: impl Fn(&FileArg, &FileArg, Grids<'_>) -> Outcome<Vec<Warning>> + Sync,
    ) -> Outcome {
        outputs::check_each(output, &self.run.inputs, &self.run.others)?;
        let produce = |input: &'a FileArg, tell: Tell<'_, ()>| {
            let file = outputs::prepare(output, input)?;
            let losses = write(input, &file, &mut |work| self.examine_file(input, work, tell))?;
            let about = (!file.is_stdin()).then_some(file);
            losses
                .iter()
                .try_for_each(|loss| tell(Event::Warning(about.clone(), loss.spelled(&AsFlags))))
        };
        self.each_file(
            console,
            |input, tell| outputs::confine(output, produce(input, tell)),
            |_, _, _, ()| Ok(()),
        )
    }

    fn each_file<T: Send>(
        &self,
        console: &mut Console,
        produce: impl Fn(&'a FileArg, Tell<'_, T>) -> Outcome + Sync,
        mut present: impl FnMut(&mut Console, &'a FileArg, Origin, T) -> Outcome,
    ) -> Outcome {
        queue::in_order(&self.run.inputs, self.workers, produce, |input, event| {
            self.progress.aside(console, |console| {
                let told = event.and_then(|event| self.tell(console, input, event, &mut present));
                console.report(input, told)
            })
        })
    }

    fn examine_file<T>(
        &self,
        input: &FileArg,
        mut work: impl FnMut(&mut Found<'_>) -> Outcome<T>,
        tell: Tell<'_, T>,
    ) -> Outcome {
        let meter = self.progress.meter();
        let grids = self.run.job.grids(input.as_ref() as &Path)?.among(&self.crew);
        let mut told = Vec::new();
        for origin in (0..grids.count()).map(|index| grids.origin(index)) {
            let mut found = grids.get(origin.index).map_err(|error| origin.blame(error))?;
            let meter = &meter;
            found.watch(self.progress.is_shown(), move |share| {
                meter.advance(share / origin.grids as f64)
            });
            // What the reader says may explain a failure. It comes with every page, and is told once.
            let of_reader = found.warnings().to_vec();
            for warning in of_reader.iter().filter(|warning| !told.contains(*warning)) {
                tell(Event::Warning(None, notes::about(origin, &warning.spelled(&AsFlags))))?;
            }
            let finding = self.examine(input, &mut found, &mut work);
            // Its memory goes first: a finding may wait for earlier files, and they for memory.
            drop(found);
            let mut finding = finding.map_err(|failure| failure.blame(origin))?;
            finding.report.warnings.drain(..of_reader.len());
            told = of_reader;
            tell(Event::Done(Box::new(finding)))?;
        }
        Ok(())
    }

    fn examine<T>(
        &self,
        input: &FileArg,
        found: &mut Found<'_>,
        work: impl FnOnce(&mut Found<'_>) -> Outcome<T>,
    ) -> Outcome<Finding<T>> {
        // Drawing holds the grid, which the work then need not read again.
        let picture = self.pictures.as_ref().map(|_| found.picture()).transpose()?;
        let size = self.run.show.then(|| Sketch::check_size(found.plane()));
        let sketch = matches!(size, Some(Ok(()))).then(|| sketch::of(found)).transpose()?;
        let (result, origin) = (work(found)?, found.origin());
        if let Some((pictures, picture)) = self.pictures.as_ref().zip(picture) {
            pictures.save(input, origin.index + 1, &picture)?;
        }
        let mut report = found.report().clone();
        if let Some(Err(too_large)) = size {
            report.warnings.push(Warning::File(too_large.message().into()));
        }
        Ok(Finding { origin, result, sketch, report })
    }

    fn tell<T>(
        &self,
        console: &mut Console,
        input: &'a FileArg,
        event: Event<T>,
        present: impl FnOnce(&mut Console, &'a FileArg, Origin, T) -> Outcome,
    ) -> Outcome {
        match event {
            Event::Warning(file, text) => {
                console.warn(file.as_ref().unwrap_or(input), &Diagnostic::new(text))
            }
            Event::Done(finding) => {
                match &finding.sketch {
                    Some(sketch) if self.run.is_stdout_data => console.show_aside(sketch),
                    Some(sketch) => console.show(sketch)?,
                    None => {}
                }
                present(console, input, finding.origin, finding.result)?;
                notes::tell(console, input, finding.origin, &finding.report, self.run.prints_count);
            }
        }
        Ok(())
    }
}

impl Failure {
    /// Adds the frame and the page to a fault of one grid.
    fn blame(self, origin: Origin) -> Self {
        match self {
            Self::Job(error) => Self::Job(origin.blame(error)),
            Self::Input { fault, .. } if origin.grids > 1 => {
                Self::input(notes::about(origin, fault.message()))
            }
            other => other,
        }
    }
}
