//! The tables that compare a grid with a second one: of pairs of regions, of classes, and of the whole.

use std::sync::Arc;

use super::sheet::Sheet;
use crate::job::messages::{Asker, Refusal};
use crate::job::run::{Found, Task};
use crate::lists::collect;
use crate::measures::score_inputs;
use crate::regions::Naming;
use crate::shape::Shape;
use crate::{Columns, Error, Grid, Kind, Opt, Order, Regions, Result, Score, Values};

const HELD: Task = Task::Regions("overlap");

impl Found<'_> {
    /// A row for each pair of regions, of this grid and of the one that it is set
    /// [`against`](crate::Job::against), that [share pixels](Regions::overlap). With
    /// [`per_class`](crate::Job::per_class), the [scores of each class](Regions::score_classes) instead.
    pub fn overlap(&mut self) -> Result<Sheet> {
        let spacing = self.study.scale.spacing;
        let table = if self.study.job.per_class {
            self.score_classes()?
        } else {
            let graticule = self.study.scale.graticule.clone();
            self.compare(graticule.is_none(), |ours, theirs| match graticule {
                Some(graticule) => ours.regions()?.true_overlap(theirs.regions()?, &graticule),
                None if ours.is_held && theirs.is_held => {
                    ours.regions()?.overlap(theirs.regions()?, spacing)
                }
                None => {
                    let sides = spacing.unwrap_or_default().sides(&Shape::new(ours.shape())?)?;
                    let (table, [our_naming, their_naming]) = ours.contingency(theirs)?;
                    table.columns([&our_naming, &their_naming], spacing.map(|_| sides))
                }
            })?
        };
        Ok(self.sheet(self.study.scale.convert_areas(table), true))
    }

    /// [Scores](Regions::score) this grid, with the one that it is set [`against`](crate::Job::against)
    /// as the truth. Pixels that have no data in either are left out of both.
    pub fn score(&mut self, iou: f64) -> Result<Score> {
        Score::check_iou(iou)?;
        self.require_truth_as_given()?;
        if self.study.job.per_class {
            return Err(Error::Conflict { option: Opt::Iou, other: Opt::PerClass });
        }
        self.compare(!self.has_missing(), |ours, theirs| {
            if !(ours.is_held && theirs.is_held || ours.has_missing() || theirs.has_missing()) {
                return ours.contingency(theirs)?.0.score(iou);
            }
            ours.prepare(HELD)?;
            theirs.prepare(HELD)?;
            let gaps = gaps([ours, theirs])?;
            if gaps.is_empty() && !ours.has_steps() && ours.study.pixels.progress.is_none() {
                return score_inputs(&ours.study.labeller, &ours.input()?, &theirs.input()?, iou);
            }
            without(ours.regions()?, &gaps)?.score(&without(theirs.regions()?, &gaps)?, iou)
        })
    }

    /// The [score](Self::score) as a table of one row. With [`per_class`](crate::Job::per_class) it has
    /// a row for each class, and `iou` must be the default.
    pub fn score_sheet(&mut self, iou: f64) -> Result<Sheet> {
        if self.study.job.per_class && iou == Score::DEFAULT_IOU {
            return self.overlap();
        }
        let row = self.score(iou)?.row()?;
        Ok(self.sheet(row, false))
    }

    fn require_truth_as_given(&self) -> Result<()> {
        if self.study.job.select.auto { Err(Refusal::AutoOfTruth.into()) } else { Ok(()) }
    }

    fn score_classes(&mut self) -> Result<Columns> {
        self.require_truth_as_given()?;
        self.study.scale.require_even(|| Some(Asker::Option(Opt::PerClass)))?;
        self.study.scale.require_lengths(|| Some(Asker::Option(Opt::PerClass)))?;
        let (spacing, tolerance) = (self.study.scale.spacing, self.study.job.surface_tolerance);
        let mut table = self.compare(false, |ours, theirs| {
            let gaps = gaps([ours, theirs])?;
            let classes = |side: &mut Self| without(&side.regions()?.classes()?, &gaps);
            let (graticule, sides) =
                (ours.study.scale.graticule.clone(), [classes(ours)?, classes(theirs)?]);
            let mut table = sides[0].score_classes(&sides[1], spacing, tolerance)?;
            for (column, side) in table.columns[1..].iter_mut().zip(&sides) {
                if let (Some(graticule), Values::F64(areas)) = (&graticule, &mut column.values) {
                    // The classes that a side has are in the order of its regions.
                    let present = areas.iter_mut().filter(|area| **area > 0.0);
                    present.zip(side.true_areas(graticule, 0)?).for_each(|(area, own)| *area = own);
                }
            }
            Ok(table)
        })?;
        if let kind @ (Kind::Character | Kind::Colour { .. }) = self.kind_of_values() {
            table.columns[0].kind = kind;
        }
        Ok(table)
    }

    fn compare<T>(
        &mut self,
        may_stream: bool,
        work: impl FnOnce(&mut Self, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let task = if may_stream { Task::Runs } else { HELD };
        self.prepare(task)?;
        let mut other = self.other(task)?;
        let result = work(self, &mut other)?;
        if let Some(second) = &self.study.job.against {
            self.study.heed(second, other.study.report.warnings);
        }
        Ok(result)
    }
}

/// For each grid that has any, its pixels without data.
fn gaps(both: [&Found<'_>; 2]) -> Result<Vec<Vec<bool>>> {
    let mut gaps = Vec::new();
    for side in both.into_iter().filter(|side| side.has_missing()) {
        gaps.extend(side.block()?.missing(Order::RowMajor)?);
    }
    Ok(gaps)
}

/// The regions less the pixels that are true in any of the `gaps`. Ids stay.
fn without(regions: &Regions, gaps: &[Vec<bool>]) -> Result<Regions> {
    if gaps.is_empty() {
        return regions.try_clone();
    }
    let labels = regions.to_vec::<u32>()?;
    let mut input = Grid::new(&labels, regions.shape())?.by_label(Some(0));
    for gap in gaps {
        input = input.no_data(Grid::new(gap, regions.shape())?.nonzero())?;
    }
    let mut left = regions.labeller().label(&input)?;
    if let (Naming::Ids(ids, sample), Some(labels)) = (&regions.naming, left.ids()) {
        let ids = collect(labels.iter().map(|&label| ids[label as usize - 1]))?;
        left.naming = Naming::Ids(Arc::new(ids), *sample);
    }
    Ok(left)
}
