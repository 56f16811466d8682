//! The nearest other region, by the distance between the centres of two pixels.
//!
//! All runs go into one tree. Each then searches it for a run of another region that is nearer than any
//! that its own region has found so far.

use isles_core::{Pace, Run};

use super::label_column;
use crate::lists::with_capacity;
use crate::measures::box_tree::{BoxTree, Extent, Metric};
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;
use crate::sample_type::with_typed;
use crate::{Error, Regions, Result};

pub static NEAREST: Measure = Measure {
    name: "nearest",
    help: "The nearest other region, and the least distance between the centres of a pixel of each",
    picture: &["nearest_label", "nearest_distance"],
    volume: &["nearest_label", "nearest_distance"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Whole(|facts, objects| {
        let (regions, metric) = (objects.regions, Metric::new(facts.sides, facts.axes()));
        let found = nearest(regions, &metric)?;
        let indices = found.iter().map(|&(_, label)| if label == NONE { 0 } else { label - 1 });
        let mut labels = label_column(&regions.naming, indices.map(|index| index as usize))?;
        if regions.count() == 1 {
            with_typed!(Values, &mut labels, list => list.fill(Default::default()));
        }
        Ok(vec![labels, column(found.iter().map(|&(squared, _)| metric.length(squared)))?])
    }),
};

/// In place of a label, and above all.
const NONE: u32 = u32::MAX;

/// For each region, the squared distance and the label of its nearest.
fn nearest(regions: &Regions, metric: &Metric) -> Result<Vec<(f64, u32)>> {
    const NOTHING: (f64, u32) = (f64::INFINITY, NONE);
    let mut runs = runs_of(regions)?;
    let tree = BoxTree::new(&mut runs, metric)?;
    let (mut found, mut pace) = (regions.each(NOTHING)?, Pace::default());
    for run in tree.items() {
        let cost = |other: &Extent| {
            let gap = |axis: usize| {
                let before = run.first[axis].saturating_sub(other.last[axis]);
                before.max(other.first[axis].saturating_sub(run.last[axis]))
            };
            if other.labels == run.labels {
                NOTHING
            } else {
                (metric.squared(gap), other.labels[0])
            }
        };
        tree.search(&cost, &mut found[run.labels[0] as usize - 1]);
        pace.steps(16);
    }
    Ok(found)
}

/// The runs in the grid's own axes, so that no sum depends on the order of its memory.
fn runs_of(regions: &Regions) -> Result<Vec<Extent>> {
    if regions.count() >= NONE.into() {
        return Err(Error::TooLarge);
    }
    let (labelling, frame) = (&regions.labelling, regions.labelling.frame());
    let mut runs = with_capacity(labelling.run_counts()?.iter().sum())?;
    labelling.for_each_run(|Run { start, len, label }| {
        let first = start.map(|at| at as u32);
        let last = [first[0], first[1], first[2] + (len - 1) as u32];
        let (first, last) = (frame.turn(first), frame.turn(last));
        runs.push(Extent { first, last, labels: [label as u32; 2] });
    })?;
    Ok(runs)
}
