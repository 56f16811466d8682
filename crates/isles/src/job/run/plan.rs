//! Whether a grid streams or is held in memory, and whether that memory can be had.
//!
//! The estimates come from the header. They refuse a hopeless grid before it is read, and keep files
//! from crowding each other.

use super::{otsu, stream};
use crate::input::Joining;
use crate::job::messages::{Asker, Refusal};
use crate::job::settings::Job;
use crate::job::source::Pixels;
use crate::steps::{Sees, conditions, stages_of};
use crate::{Measure, Measuring, Opt, Result, Threshold};

/// The most bytes of slabs that are kept for a further pass, which spares decoding them again.
const MOST_KEPT: u64 = 32 << 20;
/// The most bytes for which a grid is held although it could stream, since holding it spares
/// labelling it two or three times.
const MOST_HELD: u64 = 256 << 20;
/// The same for a job that would stream through windows, which takes about three times as long.
const MOST_HELD_FOR_WINDOWS: u64 = 4 << 30;
/// The passes of a threshold with filters, and those in which `auto` looks at the picture.
const CHOOSING: usize = 4;
const SETTLING: usize = 3;
/// Bytes for each pixel: those of the filters, of a mask, and of the engine on all but a very busy grid.
const FILTERS: u64 = 10;
/// Those of a split by intensity, which keeps the filtered picture beside its own relief.
const SPLIT_BY_INTENSITY: u64 = 16;
const MASK: u64 = 1;
const ENGINE: u64 = 1;
/// Those of a second grid of ids, which is held until its regions are found.
const OVERLAY: u64 = 4;
/// Bytes for each pixel of a drawn plane: the input in colour, the labels, depths and the canvas.
const DRAWING: u64 = 15;

/// What is wanted of a grid.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Count,
    /// The table of areas, boxes and centroids.
    Measure,
    /// Measures beyond that table, and the one that must see the most.
    MeasureMore(&'static Measure),
    Label,
    Clean,
    Draw,
    /// The pairs that touch or overlap, or the runs of all regions.
    Runs,
    /// The regions themselves, for the command of this name.
    Regions(&'static str),
}

/// How one grid is to be read.
pub struct Plan {
    pub is_held: bool,
    /// Whether the slabs of the first pass are kept for the next.
    pub keeps_slabs: bool,
    /// How often the file is decoded.
    pub passes: usize,
    /// Roughly the memory that grows with the grid.
    pub bytes: u64,
}

impl Plan {
    /// Fails before any pixel is read if the grid must be held and cannot be.
    pub fn new(job: &Job<'_>, pixels: &Pixels<'_>, task: Task) -> Result<Self> {
        let held = |bytes| Self { is_held: true, keeps_slabs: false, passes: 1, bytes };
        if pixels.is_in_memory() {
            return Ok(held(0));
        }
        let header = &*pixels.header;
        let sample = pixels.view.sample_type(header)?;
        let per_pixel = sample.size() as u64 + u64::from(header.may_lack_pixels());
        let (count, limit) = (header.pixels() as u64, job.reading.memory_limit);
        let plane = header.shape.iter().rev().take(2).product::<usize>() as u64;
        let own = match task {
            Task::Count | Task::Measure | Task::Draw | Task::Runs | Task::Regions(_) => 0,
            Task::MeasureMore(measure) if !measure.needs_intensity() => 0,
            Task::MeasureMore(_) => header.sample.size() as u64,
            Task::Label => header.label_type().size() as u64,
            Task::Clean => {
                MASK + if job.joining() == Joining::Mask { 0 } else { sample.size() as u64 }
            }
        };
        let filters =
            job.select.filtering().map(|it| if it == Opt::Threshold { MASK } else { FILTERS });
        let keeps_brightness = job.select.auto || job.steps.splitting_by_intensity().is_some();
        let filters = if keeps_brightness { Some(SPLIT_BY_INTENSITY) } else { filters };
        let steps = stages_of(&job.steps).map(|(stage, _)| stage.bytes_per_pixel);
        let overlay = job.held_seconds().any(|it| it.option != Opt::Against).then_some(OVERLAY);
        let working = steps.chain(filters).chain(overlay).fold(own, u64::max);
        let drawing = u64::from(task == Task::Draw) * plane * DRAWING;
        let bytes =
            (count * (per_pixel + ENGINE + working) + drawing).saturating_add(header.memory);

        let is_granted = || isles_core::has_room_for(bytes.try_into().unwrap_or(usize::MAX));
        if let Some(asker) = obstacle(job, task, sample.kind() == 'f') {
            if bytes > limit || !is_granted() {
                return Err(Refusal::Memory {
                    asker,
                    bytes,
                    limit: (bytes > limit).then_some(limit),
                }
                .into());
            }
            return Ok(held(bytes));
        }
        let has_windows = filters.is_some()
            || stages_of(&job.steps).any(|(stage, _)| matches!(stage.sees, Sees::Window))
            || measures(job, task).any(|(measure, _)| !measure.merges());
        if has_windows && bytes <= MOST_HELD_FOR_WINDOWS.min(limit) && is_granted() {
            return Ok(held(bytes));
        }
        let labellings = task.labellings(job);
        let is_small = bytes <= MOST_HELD.min(limit / 4);
        // Each pass would decode such a file into memory anyway.
        let gains_little = !header.streams && bytes <= limit / 2;
        let only_paints = task == Task::Label && !job.cleans() && job.joining() != Joining::ByLabel;
        if count == 0 || labellings > 1 && !only_paints && (is_small || gains_little) {
            return Ok(held(bytes));
        }
        let is_otsu = job.select.threshold == Some(Threshold::Otsu);
        let passes = match filters {
            Some(_) => {
                CHOOSING
                    + SETTLING * usize::from(job.select.auto)
                    + usize::from(task != Task::Count)
            }
            None => labellings + if is_otsu { otsu::passes(sample) } else { 0 },
        };
        let windows = if has_windows { stream::budget(limit) } else { 0 };
        let keeps_slabs = passes > 1 && count * per_pixel <= MOST_KEPT.min(limit / 4);
        Ok(Self {
            is_held: false,
            keeps_slabs,
            passes: if keeps_slabs { 1 } else { passes },
            bytes: header.memory + windows + u64::from(keeps_slabs) * count * per_pixel,
        })
    }
}

impl Task {
    /// The task of making a table of these measures.
    pub fn of(measuring: &Measuring) -> Self {
        let measures = || measuring.measures().iter().copied();
        let of_others = measures().find(|measure| measure.needs_whole_grid(false));
        of_others
            .or(measures().find(|measure| measure.needs_whole_grid(true)))
            .or(measures().find(|measure| !measure.merges()))
            .or(measures().find(|measure| !measure.accumulators.is_empty()))
            .map_or(Self::Measure, Self::MeasureMore)
    }

    /// The passes in which a grid that streams is labelled.
    fn labellings(self, job: &Job<'_>) -> usize {
        let needs_last_pass = match self {
            Self::Count => false,
            Self::Measure => job.cleans(),
            Self::MeasureMore(_) => job.cleans() || job.joining() != Joining::ByLabel,
            _ => true,
        };
        let has_tests = !conditions(&job.steps).is_empty();
        [job.fills_holes(), true, has_tests, needs_last_pass].into_iter().map(usize::from).sum()
    }
}

/// The measures of a job's tests and of its task, with what asks for each.
fn measures<'j>(
    job: &'j Job<'_>,
    task: Task,
) -> impl Iterator<Item = (&'static Measure, Asker)> + 'j {
    let tests = conditions(&job.steps).iter();
    let own = if let Task::MeasureMore(measure) = task { Some(measure) } else { None };
    (tests.filter_map(|test| Some((test.measure()?, Asker::Test(test.column().into())))))
        .chain(own.map(|measure| (measure, Asker::Measure(measure.name()))))
}

/// What keeps a grid from streaming, if anything does.
fn obstacle(job: &Job<'_>, task: Task, has_floats: bool) -> Option<Asker> {
    let step = stages_of(&job.steps).find(|(stage, _)| matches!(stage.sees, Sees::Grid));
    let measure = measures(job, task).find(|(it, _)| it.needs_whole_grid(job.steps.drop_border));
    let own = match task {
        Task::Regions(command) => Some(Asker::Command(command)),
        Task::Draw => Some(Asker::Option(Opt::Picture)),
        _ => None,
    };
    // Li's threshold of floats comes from all of them, in order.
    let is_blurred = job.select.auto || job.select.smooth.is_some_and(|sigma| sigma > 0.0);
    let sorts = job.select.threshold == Some(Threshold::Li) && (has_floats || is_blurred);
    let others = job
        .held_seconds()
        .map(|second| second.option)
        .filter(|&it| it != Opt::Against || task != Task::Runs)
        .chain(sorts.then_some(Opt::Threshold));
    (step.map(|(_, first)| Asker::Option(first.option)))
        .or(measure.map(|(_, asker)| asker))
        .or(own)
        .or(others.map(Asker::Option).next())
}
