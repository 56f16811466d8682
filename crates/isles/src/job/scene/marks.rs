//! The region at each pixel of a grid, as the runs of each row.

use std::ops::Range;

use isles_io::raster::Meaning;

use super::window::{Window, sides_of};
use crate::by_label::id_of_value;
use crate::draw::Rgb;
use crate::input::Joining;
use crate::job::run::{Found, Task};
use crate::lists::{collect, filled, reserve, with_capacity};
use crate::{Error, Regions, Result};

/// A grid of up to this many pixels is held if the limit has so many bytes for each. The next job can
/// then take its [pixels](super::Recent).
const MOST_HELD: u64 = 1 << 26;
const AMPLE: u64 = 64;

/// Where the regions of a grid lie. A region's mark is its row in the table, counted from 1.
#[derive(Debug)]
pub struct Marks {
    sides: [usize; 3],
    kept: Rows,
    /// It has no rows if no region was dropped.
    dropped: Rows,
    classes: Vec<Rgb>,
}

/// Pixels side by side that have one mark.
#[derive(Clone, Copy, Debug)]
struct Run {
    start: u32,
    stop: u32,
    mark: u32,
}

/// The runs of all rows of all planes. They are kept in batches, so that no list is ever moved.
#[derive(Debug, Default)]
struct Rows {
    batches: Vec<Vec<Run>>,
    /// For each row its batch, and the range of its runs in that.
    rows: Vec<[usize; 3]>,
}

impl Rows {
    /// Adds the rows of the next block, whose regions `mark` takes from their labels to their marks.
    fn add(&mut self, regions: &Regions, mark: impl Fn(usize) -> usize) -> Result<()> {
        let [planes, rows, cols] = sides_of(regions.shape());
        let mut ranges = filled([self.batches.len(), 0, 0], planes * rows)?;
        let mut runs = Vec::new();
        let mut add = |runs: &mut Vec<Run>, row: usize, cols: Range<usize>, label: usize| {
            let range = &mut ranges[row];
            range[1] = if range[2] == 0 { runs.len() } else { range[1] };
            let (start, stop) = (cols.start as u32, cols.end as u32);
            runs.push(Run { start, stop, mark: mark(label) as u32 });
            range[2] = runs.len();
        };
        if regions.labelling.frame().turn([0, 1, 2]) == [0, 1, 2] {
            runs = with_capacity(regions.labelling.run_counts()?.iter().sum())?;
            regions.labelling.for_each_run(|run| {
                let [plane, row, col] = run.start;
                add(&mut runs, plane * rows + row, col..col + run.len, run.label);
            })?;
        } else {
            // The runs of a column-major array go down its columns.
            for (row, labels) in regions.to_vec::<u32>()?.chunks(cols.max(1)).enumerate() {
                let mut col = 0;
                for same in labels.chunk_by(PartialEq::eq) {
                    if same[0] != 0 {
                        reserve(&mut runs, 1)?;
                        add(&mut runs, row, col..col + same.len(), same[0] as usize);
                    }
                    col += same.len();
                }
            }
        }
        reserve(&mut self.rows, ranges.len())?;
        self.rows.extend(ranges);
        self.batches.push(runs);
        Ok(())
    }

    fn of(&self, row: usize) -> &[Run] {
        self.rows.get(row).map_or(&[], |&[batch, start, stop]| &self.batches[batch][start..stop])
    }

    /// Writes the marks at these ascending columns of a row, where there are any.
    fn sample(&self, row: usize, cols: &[usize], out: &mut [u32]) {
        let runs = self.of(row);
        let first = runs.partition_point(|run| run.stop as usize <= cols[0]);
        let mut runs = runs[first..].iter().peekable();
        for (&col, out) in cols.iter().zip(out) {
            while runs.next_if(|run| run.stop as usize <= col).is_some() {}
            match runs.peek() {
                Some(run) if run.start as usize <= col => *out = run.mark,
                Some(_) => {}
                None => break,
            }
        }
    }
}

impl Marks {
    /// The mark of a pixel whose region was dropped.
    pub const DROPPED: u32 = u32::MAX;

    /// The marks in a window, row by row, with 0 where there is no region.
    pub fn window(&self, window: Window) -> Result<Vec<u32>> {
        window.check(self.sides)?;
        self.sample(window)
    }

    pub(in crate::job) fn sample(&self, window: Window) -> Result<Vec<u32>> {
        let cols = collect(window.samples(1, self.sides))?;
        let mut marks = filled(0, window.shape[0] * cols.len())?;
        for (row, out) in window.samples(0, self.sides).zip(marks.chunks_mut(cols.len())) {
            let row = window.plane * self.sides[1] + row;
            self.dropped.sample(row, &cols, out);
            self.kept.sample(row, &cols, out);
        }
        Ok(marks)
    }

    /// The planes, rows and columns of the grid.
    pub fn sides(&self) -> [usize; 3] {
        self.sides
    }

    /// The marks of the regions that remain in a plane, once for each of their runs.
    pub(in crate::job) fn in_plane(&self, plane: usize) -> impl Iterator<Item = u32> {
        let rows = plane * self.sides[1]..(plane + 1) * self.sides[1];
        rows.flat_map(|row| self.kept.of(row)).map(|run| run.mark)
    }

    /// By value, the colour of each region's class. It is empty for other regions.
    pub fn classes(&self) -> &[Rgb] {
        &self.classes
    }
}

impl Found<'_> {
    /// Finds the regions, and where they lie.
    pub fn all_marks(&mut self) -> Result<Marks> {
        let sides = sides_of(self.shape());
        let most_held = MOST_HELD.min(self.study.job.memory_limit() / AMPLE);
        let is_small = self.header().pixels() as u64 <= most_held
            && self.header().memory <= most_held * AMPLE / 4;
        let is_held =
            self.start_walk(if is_small { Task::Regions("view") } else { Task::Label })?;
        let (count, has_dropped) = (self.report().kept, self.report().found != self.report().kept);
        if count.max(sides[2] as u64) >= Marks::DROPPED.into() {
            let expected = "below 4 billion, to be shown";
            return Err(Error::Value { name: "the number of regions and of columns", expected });
        }
        let mut marks =
            Marks { sides, kept: Rows::default(), dropped: Rows::default(), classes: Vec::new() };
        let classes = (self.study.rule.joining() == Joining::ByValue).then(|| self.classes());
        if classes.is_some() {
            marks.classes = filled(Rgb::WHITE, count as usize)?;
        }
        let mut add = |found: Option<Regions>, regions: &Regions| {
            if let Some(found) = found {
                marks.dropped.add(&without(found, regions)?, |_| Marks::DROPPED as usize)?;
            }
            let labels = regions.ids().filter(|_| !is_held);
            let mark = |label: usize| labels.map_or(label, |labels| labels[label - 1] as usize);
            if let Some((classes, sample)) = classes.as_ref().zip(regions.values) {
                for (label, raw) in (1..).zip(regions.labelling.values()?) {
                    // A value that is no whole number has a colour by its bits.
                    let value = id_of_value(sample, raw).map_or(raw, |value| value as u64);
                    marks.classes[mark(label) - 1] = classes.colour(value);
                }
            }
            marks.kept.add(regions, mark)
        };
        if is_held {
            let cleaned = self.found()?;
            add(has_dropped.then(|| cleaned.found.try_clone()).transpose()?, &cleaned.regions)?;
        } else {
            let labeller = self.study.labeller;
            self.stream().walk_foreground(&mut |input, regions| {
                add(has_dropped.then(|| labeller.label(input)).transpose()?, regions)
            })?;
        }
        Ok(marks)
    }

    /// Whether there is more to see beneath the regions than the mask or the values that they are.
    pub fn has_picture_beneath(&self) -> bool {
        let job = self.study.job;
        let is_photo = job.select.tolerance.is_some_and(|tolerance| tolerance > 0.0);
        !job.intensities.is_empty() || job.select.choosing().is_some() || is_photo
    }

    fn classes(&self) -> Classes {
        let header = self.header();
        match header.palette() {
            Some(colours) => Classes::Palette(colours.to_vec()),
            None if header.meaning == Meaning::Colour => Classes::Bits(8 * header.sample.size()),
            None => Classes::Numbers,
        }
    }
}

/// Those of the regions that were `found` whose first pixel is in none that was `kept`.
fn without(mut found: Regions, kept: &Regions) -> Result<Regions> {
    let firsts = found.first_pixels()?;
    found.try_retain(|label| {
        kept.labelling.label_at(kept.shape.pixel_at(firsts[label as usize - 1])) == Some(0)
    })?;
    Ok(found)
}

/// What gives the classes of a map their colours.
enum Classes {
    Palette(Vec<[u8; 4]>),
    /// The values are colours, with so many bits to a channel.
    Bits(usize),
    Numbers,
}

impl Classes {
    fn colour(&self, value: u64) -> Rgb {
        match self {
            Self::Palette(colours) if value < colours.len() as u64 => {
                let [red, green, blue, _] = colours[value as usize];
                Rgb([red, green, blue])
            }
            Self::Bits(bits) => Rgb([3, 2, 1].map(|nth| (value >> (nth * bits - 8)) as u8)),
            _ => Rgb::of_label(value),
        }
    }
}
