//! Areas, boundaries, contacts and overlaps on the ellipsoid, added up row by row.

use std::ops::Range;

use isles_core::Pace;
use rustc_hash::FxHashMap;

use super::Columns;
use super::accumulator::{Accumulator, Reads};
use super::objects::Objects;
use super::run_index::{Span, for_each_meeting, for_each_row};
use super::wire::{DAMAGED, Wire};
use crate::graticule::Graticule;
use crate::lists::collect;
use crate::{Error, Regions, Result, Values};

#[derive(Clone, Copy, Default)]
pub struct TrueArea(pub f64);

impl Accumulator for TrueArea {
    const READS: Reads = Reads::Pixels;

    fn gather(objects: &Objects<'_>, _: usize) -> Result<Vec<Self>> {
        let graticule = objects.graticule.as_ref().ok_or(DAMAGED)?;
        Ok(objects
            .regions
            .true_areas(graticule, objects.origin[1])?
            .into_iter()
            .map(Self)
            .collect())
    }

    fn merge(&mut self, other: &Self) {
        self.0 += other.0;
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.field(&mut self.0)
    }
}

/// The edges round each run, less twice those that two runs of the region share.
#[derive(Clone, Copy, Default)]
pub struct TrueBoundary(pub f64);

impl Accumulator for TrueBoundary {
    const READS: Reads = Reads::Windows;

    fn gather(objects: &Objects<'_>, _: usize) -> Result<Vec<Self>> {
        let (graticule, top) = (objects.graticule.as_ref().ok_or(DAMAGED)?, objects.origin[1]);
        graticule.require_rows(top + objects.regions.shape.sides[1])?;
        let (edges, is_level) = (graticule.edges()?, objects.frame().run_axis() == 2);
        let (level, upright) = (&edges.level[top..], &edges.upright[top..]);
        // The edges along a stretch of the line before a row of runs, and the one across a run's end.
        let along = |line: u32, Range { start, end }: Range<u32>| {
            if is_level {
                level[line as usize] * f64::from(end - start)
            } else {
                upright[start as usize..end as usize].iter().sum()
            }
        };
        let across = |span: &Span, end: u32| {
            if is_level { upright[span.row as usize] } else { level[end as usize] }
        };
        objects.map(|(), spans| {
            let mut length = 0.0;
            for_each_row(spans, |row| {
                for span @ &Span { row, start, stop, .. } in row.spans {
                    length += along(row, start..stop) + along(row + 1, start..stop);
                    length += across(span, start) + across(span, stop);
                }
                for_each_meeting(row.spans, row.earlier[0], |ours, theirs| {
                    length -= 2.0
                        * along(ours.row, ours.start.max(theirs.start)..ours.stop.min(theirs.stop));
                });
            });
            Ok(Self(length))
        })
    }

    fn merge(&mut self, other: &Self) {
        self.0 += other.0;
    }

    fn negate(&mut self) {
        self.0 = -self.0;
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.field(&mut self.0)
    }
}

/// A total for each pair of labels, neither of which is 0.
#[derive(Default)]
pub struct PairTotals(pub FxHashMap<(u32, u32), f64>);

impl PairTotals {
    /// Adds `size` for each place in two lines of labels, to the pair that `key` makes of the two there.
    fn add(
        &mut self,
        [ours, theirs]: [&[u32]; 2],
        size: f64,
        key: impl Fn(u32, u32) -> Option<(u32, u32)>,
    ) -> Result<()> {
        let mut pairs = ours.iter().zip(theirs).peekable();
        while let Some(pair @ (&one, &other)) = pairs.next() {
            let len = 1 + std::iter::from_fn(|| pairs.next_if_eq(&pair)).count();
            if let Some(key) = key(one, other).filter(|_| one != 0 && other != 0) {
                self.0.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
                *self.0.entry(key).or_default() += size * len as f64;
            }
        }
        Ok(())
    }
}

impl Regions {
    /// The length of the edges that each two regions share, with the lower label first.
    pub(super) fn true_contacts(&self, graticule: &Graticule) -> Result<PairTotals> {
        let (labels, edges, cols) =
            (self.to_vec::<u32>()?, graticule.edges()?, self.shape.sides[2].max(1));
        let key = |one: u32, other: u32| (one != other).then(|| (one.min(other), one.max(other)));
        let (mut totals, mut pace) = (PairTotals::default(), Pace::default());
        let mut above = labels.rchunks(cols).next().filter(|_| self.wrap[1]).unwrap_or_default();
        for (row, line) in labels.chunks(cols).enumerate() {
            totals.add([line, above], edges.level[row], key)?;
            totals.add([line, &line[1..]], edges.upright[row], key)?;
            if self.wrap[2] {
                totals.add([line, &line[cols - 1..]], edges.upright[row], key)?;
            }
            above = line;
            pace.advance(cols);
        }
        Ok(totals)
    }

    /// The table of [`overlap`](Self::overlap), by true areas.
    pub(crate) fn true_overlap(&self, other: &Self, graticule: &Graticule) -> Result<Columns> {
        let mut table = self.overlap(other, None)?;
        let (ours, theirs, cols) =
            (self.to_vec::<u32>()?, other.to_vec::<u32>()?, self.shape.sides[2].max(1));
        let (mut totals, mut pace) = (PairTotals::default(), Pace::default());
        for ((ours, theirs), &area) in
            ours.chunks(cols).zip(theirs.chunks(cols)).zip(graticule.areas())
        {
            totals.add([ours, theirs], area, |one, other| Some((one, other)))?;
            pace.advance(cols);
        }
        let mut pairs = collect(totals.0.into_iter())?;
        isles_core::sort_by_key(&mut pairs, |pair| pair.0);
        let (ours, theirs) = (self.true_areas(graticule, 0)?, other.true_areas(graticule, 0)?);
        let entries = |&((a, b), shared): &((u32, u32), f64)| {
            let (a, b) = (ours[a as usize - 1], theirs[b as usize - 1]);
            [shared, a, b, (shared / (a + b - shared)).min(1.0)]
        };
        for (nth, column) in table.columns[2..].iter_mut().enumerate() {
            column.values = Values::F64(collect(pairs.iter().map(|pair| entries(pair)[nth]))?);
        }
        Ok(table)
    }
}
