//! One run of a command: every grid of every input, with what is told and drawn of each.

use isles::Labeller;
use isles_io::raster::{Options, Raster, Section};
use isles_io::text::Diagnostic;

use super::companion::Companion;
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
use crate::outputs;
use crate::picture_files::PictureFiles;

/// One run of a command over its inputs.
pub struct Batch<'a> {
    settings: &'a Settings,
    inputs: &'a [FileArg],
    others: &'a [FileArg],
    task: Task,
    /// The number of files that are worked on at once.
    workers: usize,
    pictures: Option<PictureFiles<'a>>,
    budget: Budget,
    progress: Progress,
    /// The second files, all of whose frames an input of one frame serves.
    seconds: Vec<&'a Companion>,
}

/// Does some work on the grids of one input in turn.
pub type Grids<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&mut OpenGrid<'_>) -> Outcome) -> Outcome;

/// What the work on a file has to tell.
enum Event<'a, T> {
    /// A doubt of the reader. It comes first, since it may explain a failure.
    Doubt(String),
    Done(Box<Finding<'a, T>>),
    /// A warning about the file that was written.
    Loss(FileArg, String),
}

/// All that became of one grid.
struct Finding<'a, T> {
    origin: Origin<'a>,
    result: T,
    sketch: Option<Sketch>,
    notes: Notes,
}

impl<'a> Batch<'a> {
    /// `others` are the files beside `inputs` that the run reads.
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
            others,
            task,
            workers: settings.threads.min(inputs.len()).max(1),
            pictures: pictures.map(|pictures| pictures.sparing(others)),
            budget: Budget::new(settings.reading.memory_limit),
            progress: Progress::new(inputs.len()),
            seconds: settings.greys.companion().into_iter().chain(&settings.within).collect(),
        })
    }

    /// Lets `--frame` choose among the frames of a second file, where an input has only one.
    pub fn with_frames_of(mut self, second: &'a Companion) -> Self {
        self.seconds.push(second);
        self
    }

    /// Keeps the pictures off the files that `output` names.
    pub fn sparing(self, output: &FileArg) -> Self {
        let pictures = self.pictures.map(|them| them.sparing(&output.for_inputs(self.inputs)));
        Self { pictures, ..self }
    }

    /// The inputs, and the other files that are read.
    pub fn files(&self) -> (&'a [FileArg], &'a [FileArg]) {
        (self.inputs, self.others)
    }

    /// Whether a grid is the only one of the run, whatever any folder holds.
    pub fn is_alone(&self, origin: Origin<'_>) -> bool {
        self.inputs.len() == 1 && origin.grids == 1 && !origin.input.is_from_folder()
    }

    /// Does `work` on every grid, several files at once, and lets `present` print the results in
    /// the order of the arguments.
    pub fn each_grid<T: Send>(
        &self,
        console: &mut Console,
        work: impl Fn(&mut OpenGrid<'_>) -> Outcome<T> + Sync,
        present: impl FnMut(&mut Console, Origin<'a>, T) -> Outcome,
    ) -> Outcome {
        self.each_file(console, |input, tell| self.examine_file(input, &work, tell), present)
    }

    /// Lets `write` make a file of each input, several at once. It is given the input, the name of
    /// its `output` and its grids, and returns warnings about the file.
    pub fn each_output(
        mut self,
        console: &mut Console,
        output: &FileArg,
        write: impl Fn(&FileArg, &FileArg, Grids<'_>) -> Outcome<Vec<String>> + Sync,
    ) -> Outcome {
        if self.settings.is_each_frame {
            return Err(Failure::Fatal(
                "--frame each makes several results, and -o holds one: give --frame N".into(),
            ));
        }
        outputs::check_each(output, self.inputs, self.others)?;
        self = self.sparing(output);
        let produce = |input: &'a FileArg, tell: &mut dyn FnMut(Event<'a, ()>) -> Outcome| {
            let file = outputs::prepare(output, input)?;
            let losses = write(input, &file, &mut |work| self.examine_file(input, work, tell))?;
            let about = if file.is_stdin() { input } else { &file };
            losses.into_iter().try_for_each(|loss| tell(Event::Loss(about.clone(), loss)))
        };
        self.each_file(
            console,
            |input, tell| outputs::confine(output, produce(input, tell)),
            |_, _, ()| Ok(()),
        )
    }

    fn each_file<T: Send>(
        &self,
        console: &mut Console,
        produce: impl Fn(&'a FileArg, &mut dyn FnMut(Event<'a, T>) -> Outcome) -> Outcome + Sync,
        mut present: impl FnMut(&mut Console, Origin<'a>, T) -> Outcome,
    ) -> Outcome {
        queue::in_order(self.inputs, self.workers, produce, |input, event| {
            self.progress.aside(console, |console| {
                let told = event.and_then(|event| self.tell(console, input, event, &mut present));
                console.report(input, told)
            })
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
        let mut second_frames = 1;
        for second in &self.seconds {
            second_frames = second_frames.max(second.open(input)?.0.frames());
        }
        let is_still = raster.frames() == 1 && second_frames > 1;
        let frames = match (settings.is_each_frame, is_still) {
            (true, true) => (0..second_frames).map(Some).collect(),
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
        let mut grid = OpenGrid::new(origin, source, None, self.settings, self.labeller())?;
        let result = work(&mut grid)?;
        let sketch = self.settings.show.then(|| overlay::sketch(&mut grid));
        if let Some(pictures) = &self.pictures {
            pictures.save(
                origin.input,
                origin.index + 1,
                &overlay::picture(&mut grid, &self.settings.greys)?,
            )?;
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
            Event::Loss(file, loss) => console.warn(&file, &Diagnostic::new(loss)),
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
