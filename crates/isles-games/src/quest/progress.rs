//! How far a walk through a level gets, and why no farther.

use std::ops::Range;

use isles::{Link, Reach};
use isles_core::Forest;
use isles_io::text::{Diagnostic, quoted};

use super::{Lock, cells_of, fault};
use crate::case::Case;
use crate::cell::WALL;
use crate::features::Feature;

/// The outcome of a [`Quest`](super::Quest) in one case.
#[derive(Debug)]
pub struct Progress<'a> {
    /// The level.
    pub case: &'a Case<'a>,
    /// What was reached.
    pub reach: Reach,
    /// Those with a required name in the order of the file, and then the other cells, once each.
    pub goals: Vec<Goal>,
    /// The objects at which a link starts.
    pub pads: Vec<Feature>,
    /// Those of the quest's locks whose door the level has.
    pub(super) locks: Vec<&'a Lock>,
    pub(super) seams: Vec<Link>,
}

/// Something that must be reached.
#[derive(Debug)]
pub struct Goal {
    /// What and where it is.
    pub feature: Feature,
    /// An object of several cells is reached as soon as one of them is.
    pub is_reached: bool,
    /// The fewest steps to it, if those were asked for.
    pub steps: Option<u64>,
}

/// An area of floor that cannot be reached.
#[derive(Debug)]
pub struct Sealed {
    /// The number of its cells.
    pub area: u64,
    /// Its first cell.
    pub cell: [usize; 2],
    /// The rows and the columns of its box, as the user knows them.
    pub span: [Range<usize>; 2],
}

impl Progress<'_> {
    /// The doors, and the keys.
    pub fn doors_and_keys(&self) -> Result<[Vec<Feature>; 2], Diagnostic> {
        let (doors, keys): (Vec<_>, Vec<_>) =
            self.locks.iter().map(|lock| (&*lock.door, &*lock.key)).unzip();
        Ok([self.case.features(&doors)?, self.case.features(&keys)?])
    }

    /// The goals that were missed.
    pub fn missed(&self) -> impl Iterator<Item = &Feature> + Clone {
        self.goals.iter().filter(|goal| !goal.is_reached).map(|goal| &goal.feature)
    }

    /// For each goal that was [missed](Self::missed), a message that says why.
    pub fn explanations(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        if self.missed().next().is_none() {
            return Ok(Vec::new());
        }
        let case = self.case;
        let mut doors =
            self.reach.doors_in_the_way(&cells_of(self.missed())).map_err(fault)?.into_iter();
        let keys = self.locks.iter().map(|lock| self.why_locked(&lock.key));
        let keys = keys.collect::<Result<Vec<_>, _>>()?;
        let explain = |goal: &Feature| {
            let in_the_way = doors.by_ref().take(goal.cells().len()).flatten();
            let why = match in_the_way.map(|locked| (locked.door, locked.cell)).min() {
                Some((nth, at)) => {
                    let door = self.named(&self.locks[nth].door, at);
                    format!(": it is behind the door {door}, and {}", keys[nth])
                }
                None if goal.cells().iter().all(|&at| case.get(at) == Some(WALL)) => {
                    ": it is a wall".into()
                }
                None => String::new(),
            };
            let goal = self.named(&goal.name, goal.cell);
            case.in_level(Diagnostic::new(format!("{goal} cannot be reached{why}")))
        };
        Ok(self.missed().map(explain).collect())
    }

    /// What is wrong with the keys of this name.
    fn why_locked(&self, name: &str) -> Result<String, Diagnostic> {
        let keys = self.case.features(&[name])?;
        let (subject, verb) = match &keys[..] {
            [only] => (format!("its key {}", self.named(name, only.cell)), "is"),
            all => (format!("its {} keys {}", all.len(), quoted(name)), "are"),
        };
        if keys.iter().flat_map(Feature::cells).any(|&cell| self.reach.contains(cell)) {
            return Ok(format!("no walk leads there from {subject}"));
        }
        Ok(format!("{subject} {verb} out of reach"))
    }

    fn named(&self, name: &str, cell: [usize; 2]) -> String {
        format!("{} at {}", quoted(name), self.case.describe(cell))
    }

    /// The areas that are sealed off. One that lies on several pages of a world counts once.
    pub fn sealed(&self) -> Result<Vec<Sealed>, Diagnostic> {
        let (regions, cols) = (self.reach.sealed(), self.case.shape[1]);
        let mut forest = Forest::new(regions.count() as usize).map_err(fault)?;
        for seam in &self.seams {
            if let [Some(one @ 1..), Some(other @ 1..)] =
                [seam.from, seam.to].map(|cell| regions.label_at(&cell))
            {
                forest.unite(one as u32, other as u32);
            }
        }
        let (table, firsts) =
            (regions.measure().map_err(fault)?, regions.first_pixels().map_err(fault)?);
        let mut areas: Vec<Option<Sealed>> = Vec::new();
        for (label, (region, first)) in (1..).zip(table.iter().zip(firsts)) {
            let (cell, spans) = ([first / cols, first % cols], [region.rows(), region.cols()]);
            let corner = self.case.place_of([spans[0].start, spans[1].start]);
            let span = [0, 1].map(|axis| corner[axis]..corner[axis] + spans[axis].len());
            // A tree's root is its least label, so it is listed already, unless it is this one.
            let Some(Some(whole)) = areas.get_mut(forest.root(label) as usize - 1) else {
                areas.push(Some(Sealed { area: region.area(), cell, span }));
                continue;
            };
            whole.area += region.area();
            whole.cell = std::cmp::min_by_key(whole.cell, cell, |&at| self.case.place_of(at));
            for (all, part) in whole.span.iter_mut().zip(span) {
                *all = all.start.min(part.start)..all.end.max(part.end);
            }
            areas.push(None);
        }
        Ok(areas.into_iter().flatten().collect())
    }
}
