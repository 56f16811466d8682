//! The scores of each class: how much of it two grids share, and how far apart its surfaces lie.

use std::sync::Arc;

use isles_core::sort_by_key;

use super::nearest::Nearest;
use super::surface::{Point, surface};
use crate::lists::{collect, push, with_capacity};
use crate::measures::catalogue::label_column;
use crate::measures::run_index::{RunIndex, Span};
use crate::measures::totals::column;
use crate::regions::Naming;
use crate::sample::sealed::Sample as _;
use crate::sample_type::{SampleType, with_type};
use crate::spacing::require_distance;
use crate::{Column, Columns, Error, Opt, Regions, Result, Spacing};

/// Files store a pixel's size to about seven digits, so a distance may pass the tolerance by this share.
const ROUNDING: f64 = 1e-6;
/// The fewest runs that are worth a thread.
const RUNS_PER_THREAD: usize = 1 << 12;

/// One row of the table, with its areas in pixels.
struct Row {
    areas: [u64; 2],
    shared: u64,
    hd95: f64,
    assd: f64,
    surface_dice: f64,
}

impl Regions {
    /// A row for each class that these regions or the `truth` have, in ascending order. A class is an id
    /// of a label image, all regions of one value, or as class 1 all regions of a mask.
    ///
    /// The columns are `label`, `area_a`, `area_b`, `dice` and `iou`, and three of the distances from
    /// each pixel of either surface to the nearest of the other: `hd95`, the greater of the two
    /// directions' 95th percentiles; `assd`, the mean of all; and `surface_dice`, the share that are at
    /// most the `tolerance`, which by default is the longest side of a pixel. A class that one side
    /// lacks has infinite distances.
    ///
    /// ```
    /// use isles::{Grid, Labeller};
    ///
    /// let label = |pixels| Labeller::new().label(&Grid::new(pixels, &[1, 6])?.by_label(Some(0)));
    /// let found = label(&[4, 4, 4, 0, 0, 0])?;
    /// let scores = found.score_classes(&label(&[0, 4, 4, 4, 0, 9])?, None, None)?;
    /// let column = |name| scores.get(name).unwrap().to_floats();
    /// assert_eq!(column("label")?, [4.0, 9.0]);
    /// assert_eq!(column("iou")?, [0.5, 0.0]);
    /// assert_eq!(column("hd95")?, [1.0, f64::INFINITY]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn score_classes(
        &self,
        truth: &Self,
        spacing: Option<Spacing>,
        tolerance: Option<f64>,
    ) -> Result<Columns> {
        self.shape.require_same(&truth.shape)?;
        let (sides, borders) =
            (spacing.unwrap_or_default().sides(&self.shape)?, self.shape.borders());
        let longest =
            (0..3).filter(|&axis| borders[axis]).map(|axis| sides[axis]).fold(0.0, f64::max);
        let tolerance = tolerance.unwrap_or(longest);
        require_distance(tolerance, Opt::SurfaceTolerance)?;

        let both = [self.classes()?, truth.classes()?];
        let own_ids = both.each_ref().map(|classes| classes.ids().unwrap_or_default());
        let mut ids = collect(own_ids[0].iter().chain(own_ids[1]).copied())?;
        sort_by_key(&mut ids, |&id| id);
        ids.dedup();
        let frame = self.labelling.frame();
        let indices =
            [RunIndex::new(&both[0].labelling)?, RunIndex::new(&*both[1].labelling_along(frame)?)?];

        let plan = self.labelling.plan();
        let jobs = plan.workers().min(indices[0].runs() / RUNS_PER_THREAD).max(1).min(ids.len());
        let score_share = |job: usize| -> Result<Vec<Row>> {
            let mut scorer = Scorer {
                nearest: Nearest::new(frame.turn(self.shape.sides), frame.turn(sides))?,
                borders: frame.turn(borders),
                tolerance: tolerance * (1.0 + ROUNDING),
                surfaces: Default::default(),
                distances: Vec::new(),
            };
            let mut rows = Vec::new();
            for id in &ids[ids.len() * job / jobs..ids.len() * (job + 1) / jobs] {
                let spans = |side: usize| {
                    own_ids[side].binary_search(id).map_or(&[][..], |at| indices[side].of(at))
                };
                push(&mut rows, scorer.score([spans(0), spans(1)])?)?;
            }
            Ok(rows)
        };
        let mut rows = with_capacity(ids.len())?;
        for share in plan.map(0..jobs, |job| Ok(score_share(job)))? {
            rows.append(&mut share?);
        }
        table(ids, &rows, spacing.map(|_| sides.iter().product()))
    }

    /// A label image with one region for each class.
    pub(crate) fn classes(&self) -> Result<Self> {
        let mut classes = self.try_clone()?;
        let of_regions = match (&self.naming, self.values) {
            (Naming::Ids(..), _) => return Ok(classes),
            (Naming::Values, Some(sample)) => {
                let mut ids = with_capacity(self.count() as usize)?;
                for raw in self.labelling.values()? {
                    let id = with_type!(sample, T => whole(T::from_raw(raw)));
                    let expected = "given whole numbers as classes";
                    ids.push(id.ok_or(Error::OptionValue { option: Opt::PerClass, expected })?);
                }
                ids
            }
            _ => self.each(1)?,
        };
        let mut ids = collect(of_regions.iter().copied())?;
        sort_by_key(&mut ids, |&id| id);
        ids.dedup();
        let labels = of_regions.iter().map(|id| ids.partition_point(|other| other <= id) as u64);
        classes.labelling.relabel(collect([0].into_iter().chain(labels))?, ids.len() as u64);
        classes.naming = Naming::Ids(Arc::new(ids), self.values.unwrap_or(SampleType::U8));
        Ok(classes)
    }
}

fn whole<T: crate::Sample>(value: T) -> Option<i128> {
    let float = value.to_float();
    value.to_integer().or((float == float as i64 as f64).then_some(float as i128))
}

/// The table, with its areas in pixels unless those have a size.
fn table(ids: Vec<i128>, rows: &[Row], pixel: Option<f64>) -> Result<Columns> {
    let floats = |entry: &dyn Fn(&Row) -> f64| column(rows.iter().map(entry));
    let areas = |side: usize| match pixel {
        Some(pixel) => floats(&|row| row.areas[side] as f64 * pixel),
        None => column(rows.iter().map(|row| row.areas[side] as i64)),
    };
    let sum = |row: &Row| row.areas[0] + row.areas[1];
    let is_wide = ids.last().is_some_and(|&id| id > i64::MAX.into());
    let naming =
        Naming::Ids(Arc::new(ids), if is_wide { SampleType::U64 } else { SampleType::I64 });
    let columns = vec![
        Column::new("label", label_column(&naming, 0..rows.len())?),
        Column::new("area_a", areas(0)?),
        Column::new("area_b", areas(1)?),
        Column::new("dice", floats(&|row| 2.0 * row.shared as f64 / sum(row) as f64)?),
        Column::new("iou", floats(&|row| row.shared as f64 / (sum(row) - row.shared) as f64)?),
        Column::new("hd95", floats(&|row| row.hd95)?),
        Column::new("assd", floats(&|row| row.assd)?),
        Column::new("surface_dice", floats(&|row| row.surface_dice)?),
    ];
    Ok(Columns { rows: rows.len(), columns, over_missing: 0 })
}

/// Scores one class after another. Its axes are in scan order.
struct Scorer {
    nearest: Nearest,
    borders: [bool; 3],
    tolerance: f64,
    surfaces: [Vec<Point>; 2],
    distances: Vec<f64>,
}

impl Scorer {
    fn score(&mut self, spans: [&[Span]; 2]) -> Result<Row> {
        let areas = spans.map(|spans| spans.iter().map(|span| span.len() as u64).sum());
        if areas.contains(&0) {
            let (hd95, assd) = (f64::INFINITY, f64::INFINITY);
            return Ok(Row { areas, shared: 0, hd95, assd, surface_dice: 0.0 });
        }
        let (distances, [ours, theirs]) = (&mut self.distances, &mut self.surfaces);
        surface(spans[0], self.borders, ours)?;
        surface(spans[1], self.borders, theirs)?;
        distances.clear();
        self.nearest.distances(ours, theirs, distances)?;
        self.nearest.distances(theirs, ours, distances)?;

        let all = distances.len() as f64;
        let assd = distances.iter().sum::<f64>() / all;
        let near = distances.iter().filter(|&&distance| distance <= self.tolerance).count();
        let (there, back) = distances.split_at_mut(ours.len());
        let hd95 = percentile_95(there).max(percentile_95(back));
        Ok(Row { areas, shared: shared(spans), hd95, assd, surface_dice: near as f64 / all })
    }
}

/// The pixels that two regions share.
fn shared([mut ours, mut theirs]: [&[Span]; 2]) -> u64 {
    let mut pixels = 0;
    while let ([one, our_rest @ ..], [other, their_rest @ ..]) = (ours, theirs) {
        if one.line() == other.line() {
            pixels +=
                u64::from(one.stop.min(other.stop).saturating_sub(one.start.max(other.start)));
        }
        if (one.line(), one.stop) < (other.line(), other.stop) {
            ours = our_rest;
        } else {
            theirs = their_rest;
        }
    }
    pixels
}

/// It lies between the two nearest ranks, as by NumPy's default. No distance is negative.
fn percentile_95(distances: &mut [f64]) -> f64 {
    let rank = 0.95 * (distances.len() - 1) as f64;
    let (_, &mut low, above) =
        distances.select_nth_unstable_by_key(rank as usize, |it| it.to_bits());
    let high = above.iter().copied().reduce(f64::min).unwrap_or(low);
    if high > low { low + (high - low) * rank.fract() } else { low }
}
