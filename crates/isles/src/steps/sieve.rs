//! The stage that gives small regions the values of their neighbours.
//!
//! It works in rounds on the pairs that touch. Each small region joins its largest neighbour, which
//! may itself be small and join another. Every group takes the value of its largest member, and groups
//! that then touch and are equal become one. Each round at least halves the small regions that have a
//! neighbour.

use std::cmp::Reverse;

use isles_core::{Forest, Segments, checkpoint, reserve};

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work, require_by_value};
use crate::lists::{collect, filled};
use crate::{Opt, Regions, Result};

pub static SIEVE: Stage = Stage {
    options: &[StepOption {
        option: Opt::Sieve,
        value_name: "N",
        help: "By value, give each region of fewer than N pixels, or of under an area such as 1ha, the value \
               of its largest neighbour",
        setter: Setter::Area(|steps, pixels| steps.sieve = Some(pixels)),
        is_given: |steps| steps.sieve.is_some(),
    }],
    sees: Sees::Window,
    effect: Effect::Rewrites,
    bytes_per_pixel: 0,
    can_wrap: true,
    check: |_, joining| require_by_value(Opt::Sieve, joining),
    run: sieve,
};

impl Steps {
    /// By value and first of all, gives each region of fewer than this many `pixels` the value of its
    /// largest neighbour, until no small region has a neighbour. A tie goes to the lower label.
    ///
    /// ```
    /// use isles::{Grid, Labeller, Steps};
    ///
    /// let classes = Grid::new(&[5, 5, 9, 7, 7, 7], &[1, 6])?.by_value(None);
    /// let sieved = Labeller::new().find(&classes, &Steps::new().sieve(2))?.regions;
    /// assert_eq!(sieved.to_vec::<u8>()?, [1, 1, 2, 2, 2, 2]);
    /// assert_eq!(sieved.measure()?.values::<i32>()?, [5, 7]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    #[must_use]
    pub fn sieve(self, pixels: u64) -> Self {
        Self { sieve: Some(pixels), ..self }
    }
}

fn sieve(work: &mut Work<'_>) -> Result<()> {
    let (least, mut regions) = (work.steps.sieve.unwrap_or(0), work.take_regions()?);
    let (segments, count) = (regions.segments()?, regions.count() as usize);
    let mut areas = segments.areas(count)?;
    areas[0] = 0;
    let pairs = pairs_with_small(&regions, segments, &areas, least)?;
    let values = collect([0].into_iter().chain(regions.labelling.values()?))?;
    let groups = Groups::sieved(areas, values, pairs, least)?;
    let values = collect(groups.roots.iter().map(|&root| groups.values[root as usize]))?;
    regions.unite(groups.forest)?;
    regions.labelling.set_values(&values)?;
    work.replace(regions)
}

/// The value that each label gets. `areas` and `values` begin with 0 for no region, and `pairs` are
/// those that touch and are not both large.
pub fn sieved_values(
    areas: Vec<u64>,
    values: Vec<u64>,
    pairs: Vec<[u32; 2]>,
    least: u64,
) -> Result<Vec<u64>> {
    let Groups { mut forest, values, .. } = Groups::sieved(areas, values, pairs, least)?;
    collect((0..values.len() as u32).map(|label| values[forest.root(label) as usize]))
}

/// The pairs that touch and are not both large. Some come more than once.
fn pairs_with_small(
    regions: &Regions,
    segments: Segments,
    areas: &[u64],
    least: u64,
) -> Result<Vec<[u32; 2]>> {
    // Whether each region is small, and its latest neighbour, which is most often also its next.
    let mut latest = collect(areas.iter().map(|&area| (area < least, 0)))?;
    let mut pairs = Vec::new();
    regions.for_touches(&segments, &mut |touches, _| {
        reserve(&mut pairs, touches.len())?;
        let mut len = pairs.len();
        pairs.resize(len + touches.len(), [0; 2]);
        for labels @ [one, other] in touches.iter().map(|touch| touch.labels) {
            let mut is_new = |label: u32, neighbour| {
                let (is_small, latest) = &mut latest[label as usize];
                *is_small & (std::mem::replace(latest, neighbour) != neighbour)
            };
            pairs[len] = labels;
            len += usize::from(is_new(one, other) | is_new(other, one));
        }
        pairs.truncate(len);
        Ok(())
    })?;
    Ok(pairs)
}

/// The regions so far, each known by its lowest label. Label 0 is no region, and has no area.
struct Groups {
    forest: Forest,
    roots: Vec<u32>,
    areas: Vec<u64>,
    values: Vec<u64>,
}

impl Groups {
    fn sieved(
        areas: Vec<u64>,
        values: Vec<u64>,
        mut pairs: Vec<[u32; 2]>,
        least: u64,
    ) -> Result<Self> {
        let count = areas.len() - 1;
        let (forest, roots) = (Forest::new(count)?, collect(1..=count as u32)?);
        let (mut groups, mut largest) =
            (Self { forest, roots, areas, values }, filled(0, count + 1)?);
        while !pairs.is_empty() {
            groups.join_largest(&pairs, least, &mut largest);
            groups.join_equal(&mut pairs, least);
            checkpoint();
        }
        Ok(groups)
    }

    /// Makes `largest` the larger of itself and `other`.
    #[inline]
    fn offer(&self, largest: &mut u32, other: u32) {
        let rank = |label: u32| (self.areas[label as usize], Reverse(label));
        *largest = if rank(other) > rank(*largest) { other } else { *largest };
    }

    /// Joins each small region to its largest neighbour. `largest` is all 0, before and after.
    fn join_largest(&mut self, pairs: &[[u32; 2]], least: u64, largest: &mut [u32]) {
        for &[one, other] in pairs {
            self.offer(&mut largest[one as usize], other);
            self.offer(&mut largest[other as usize], one);
        }
        for &label in &self.roots {
            let neighbour = std::mem::take(&mut largest[label as usize]);
            if neighbour != 0 && self.areas[label as usize] < least {
                self.forest.unite(label, neighbour);
            }
        }
        // A large region joins no other, so a group has at most one, and that keeps its value.
        for &label in &self.roots {
            let root = self.forest.root(label);
            self.offer(&mut largest[root as usize], label);
        }
        for &label in &self.roots {
            let chief = largest[self.forest.root(label) as usize];
            self.values[label as usize] = self.values[chief as usize];
        }
        self.roots.iter().for_each(|&label| largest[label as usize] = 0);
    }

    /// Joins the neighbours that have come to be equal, and keeps the pairs that may yet change.
    fn join_equal(&mut self, pairs: &mut Vec<[u32; 2]>, least: u64) {
        let Self { forest, roots, areas, values } = self;
        pairs.retain(|&[one, other]| {
            let is_equal = values[one as usize] == values[other as usize];
            if is_equal {
                forest.unite(one, other);
            }
            !is_equal
        });
        roots.retain(|&label| {
            let root = forest.root(label);
            areas[root as usize] += if root == label { 0 } else { areas[label as usize] };
            root == label
        });
        pairs.retain_mut(|pair| {
            *pair = pair.map(|label| forest.root(label));
            pair.iter().any(|&label| areas[label as usize] < least)
        });
    }
}
