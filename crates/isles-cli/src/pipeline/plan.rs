//! Whether a grid streams or is held in memory, and whether that memory can be had.
//!
//! The estimates here come from the header. They refuse a hopeless grid before it is read, and keep
//! files from crowding each other. It is [`memory`](crate::memory) that enforces the limit.

use std::sync::{Condvar, Mutex, PoisonError};

use isles::Measure;
use isles::internal::{Joining, stages_of};
use isles_io::raster::{Bytes, Header};

use super::explain::explain;
use super::otsu;
use super::settings::{Choice, Settings};
use crate::draw::Sketch;
use crate::failure::{Failure, Outcome};
use crate::memory::{RAISE_LIMIT, system_grants};

/// The most bytes of slabs that are kept for a further pass, which spares decoding them again.
const MOST_KEPT: u64 = 32 << 20;
/// The most bytes for which a grid is held although it could stream, since holding it spares
/// labelling it two or three times.
const MOST_HELD: u64 = 256 << 20;
/// Bytes for each cell that filters and their mask take.
const FILTERS: u64 = 10;
/// Bytes for each cell that are set aside for the engine. Only a very busy grid takes more.
const ENGINE: u64 = 1;
/// Bytes for each cell of a drawn plane: the input in colour, the labels, depths and the canvas.
const DRAWING: u64 = 15;

/// What a command wants of each grid.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Count,
    /// The table of areas, boxes and centroids.
    Measure,
    /// Measures beyond that table, and the one that asks the most: one that does not merge, if any.
    MeasureMore(&'static Measure),
    Label,
    Clean,
}

/// How one grid is to be read.
pub struct ReadPlan {
    /// Whether the grid is read as one slab.
    pub is_whole: bool,
    /// Whether the slabs of the first pass are kept for the next.
    pub keeps_slabs: bool,
    /// How often the file is decoded.
    pub passes: usize,
    /// Roughly the memory that grows with the grid.
    pub bytes: u64,
}

impl ReadPlan {
    /// Fails before any cell is read if the grid must be held and cannot be.
    pub fn new(header: &Header, settings: &Settings, task: Task) -> Outcome<Self> {
        let sample = settings.view_of(header).sample_type(header).map_err(explain)?;
        let per_cell = sample.size() as u64 + u64::from(header.may_lack_cells());
        let (cells, limit) = (header.cells() as u64, settings.reading.memory_limit);
        let drawn = settings.picture.as_ref().map(|_| plane_shape(header));
        let drawn = drawn.map_or(0, |[rows, cols]| (rows * cols) as u64);
        let filters = matches!(settings.choice, Choice::Filtered { .. }).then_some(FILTERS);
        let steps = stages_of(&settings.steps).map(|(stage, _)| stage.bytes_per_cell);
        let working = steps.chain(filters).fold(task.bytes_per_cell(header), u64::max);
        let bytes = cells * (per_cell + ENGINE + working) + drawn * DRAWING;
        let whole = Self {
            is_whole: true,
            keeps_slabs: false,
            passes: 1,
            bytes: bytes.saturating_add(header.memory),
        };
        if let Some(option) = obstacle(header, settings, task) {
            require(whole.bytes, limit, &option)?;
            return Ok(whole);
        }
        let labellings = task.labellings(settings);
        let is_small = whole.bytes <= MOST_HELD.min(limit / 4);
        // Each pass would decode such a file into memory anyway.
        let gains_little = !header.streams && whole.bytes <= limit / 2;
        let only_paints =
            task == Task::Label && !settings.cleans() && settings.joining() != Joining::ByLabel;
        if cells == 0 || labellings > 1 && !only_paints && (is_small || gains_little) {
            return Ok(whole);
        }
        let passes = labellings + if settings.uses_otsu() { otsu::passes(sample) } else { 0 };
        let keeps_slabs = passes > 1 && cells * per_cell <= MOST_KEPT.min(limit / 4);
        Ok(Self {
            is_whole: false,
            keeps_slabs,
            passes: if keeps_slabs { 1 } else { passes },
            bytes: header.memory + u64::from(keeps_slabs) * cells * per_cell,
        })
    }
}

/// The rows and columns that are drawn.
pub fn plane_shape(header: &Header) -> [usize; 2] {
    *header.shape.last_chunk().unwrap_or(&[0; 2])
}

impl Task {
    /// The passes in which a grid that streams is labelled.
    fn labellings(self, settings: &Settings) -> usize {
        let needs_last_pass = match self {
            Self::Count => false,
            Self::Measure => settings.cleans(),
            Self::MeasureMore(_) => settings.cleans() || settings.joining() != Joining::ByLabel,
            Self::Label | Self::Clean => true,
        };
        let passes = [settings.fills_holes(), true, settings.has_step("keep"), needs_last_pass];
        passes.into_iter().map(usize::from).sum()
    }

    /// What the task needs beside a grid that is held in memory.
    fn bytes_per_cell(self, header: &Header) -> u64 {
        match self {
            Self::Count | Self::Measure => 0,
            Self::MeasureMore(_) => header.sample.size() as u64,
            Self::Label => header.label_type().size() as u64,
            Self::Clean => 1,
        }
    }
}

/// What keeps a grid from streaming, if anything does.
fn obstacle(header: &Header, settings: &Settings, task: Task) -> Option<String> {
    let fits_sketch = Sketch::check_size(plane_shape(header)).is_ok();
    let other = match (task, &settings.choice) {
        _ if settings.holder.is_some() => settings.holder,
        (Task::MeasureMore(measure), _) if !measure.merges() => {
            return settings.step_of_whole_grid().or(Some(format!("--with {}", measure.name())));
        }
        (_, Choice::Filtered { flag, .. }) => Some(*flag),
        _ if settings.picture.is_some() => Some("--picture"),
        _ if settings.show && fits_sketch => Some("--show"),
        _ => None,
    };
    settings.step_of_whole_grid().or(other.map(String::from))
}

fn require(bytes: u64, limit: u64, option: &str) -> Outcome {
    let needs = format!("{option} needs the whole grid in memory, about {}", Bytes(bytes));
    if bytes > limit {
        let fault = Failure::input(format!("{needs}, and the limit is {}", Bytes(limit)));
        return Err(fault.with_hint(RAISE_LIMIT));
    }
    if !system_grants(bytes.try_into().unwrap_or(usize::MAX)) {
        return Err(Failure::input(format!("{needs}, which is more than the system gives")));
    }
    Ok(())
}

/// The memory limit, which the files in progress share.
pub struct Budget {
    limit: u64,
    taken: Mutex<u64>,
    returned: Condvar,
}

/// A part of the [`Budget`], which goes back when this is dropped.
pub struct Share<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, taken: Mutex::new(0), returned: Condvar::new() }
    }

    /// Waits until `bytes` are free, or until nobody else holds any.
    pub fn take(&self, bytes: u64) -> Share<'_> {
        let bytes = bytes.min(self.limit);
        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = self.returned.wait_while(taken, |taken| self.limit - *taken < bytes);
        *taken.unwrap_or_else(PoisonError::into_inner) += bytes;
        Share { budget: self, bytes }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let Budget { taken, returned, .. } = self.budget;
        *taken.lock().unwrap_or_else(PoisonError::into_inner) -= self.bytes;
        returned.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    use std::thread;

    use super::*;

    #[test]
    fn shares_never_add_up_to_more_than_the_limit() {
        let (budget, held) = (Budget::new(10), AtomicU64::new(0));
        let hold = |bytes| {
            for _ in 0..200 {
                let _share = budget.take(bytes);
                assert!(held.fetch_add(bytes, SeqCst) + bytes <= 10);
                thread::yield_now();
                held.fetch_sub(bytes, SeqCst);
            }
        };
        thread::scope(|scope| {
            for bytes in [3, 4, 6, 10] {
                scope.spawn(move || hold(bytes));
            }
        });
    }
}
