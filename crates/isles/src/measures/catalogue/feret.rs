//! Feret's diameters: the greatest and the least width between parallel jaws.
//!
//! As in scikit-image, the jaws close on the outline of the pixels within the convex hull, which runs
//! through the midpoints of their edges.

use isles_core::Pace;

use super::hull::{Hull, Point, turn};
use crate::lists::{reserve, with_capacity};
use crate::measures::accumulator::accumulator;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;

pub static FERET: Measure = Measure {
    name: "feret",
    help: "The greatest and the least width of that hull's outline",
    picture: &["feret_max", "feret_min"],
    volume: &[],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Hull>()],
    formula: Formula::Merged(|facts| {
        let (mut outline, mut covered, mut corners) =
            (Hull::default(), Hull::default(), Vec::new());
        let mut rows = Vec::new();
        let halves = [facts.sides[1] / 2.0, facts.sides[2] / 2.0];
        let (mut widths, mut pace) = (with_capacity(facts.list::<Hull>().len())?, Pace::default());
        for hull in facts.list::<Hull>() {
            hull.outline(&mut outline)?;
            outline.covered_rows(&mut rows)?;
            pace.steps(rows.len());
            covered.enclose(rows.iter().copied(), rows.len())?;
            covered.outline(&mut outline)?;
            outline.straighten();
            corners.clear();
            reserve(&mut corners, outline.corners().count())?;
            corners.extend(outline.corners());
            corners.dedup();
            if corners.first() == corners.last() {
                corners.pop();
            }
            widths.push(calipers(&corners, halves));
        }
        (0..2).map(|nth| column(widths.iter().map(|widths| widths[nth]))).collect()
    }),
};

/// The greatest and the least width of a convex polygon, whose coordinates count in these `units`.
///
/// One jaw lies on each edge in turn, and the other on the corner that is farthest from it, which
/// only ever moves on. Stretching an axis does not change which corner that is.
fn calipers(corners: &[Point], units: [f64; 2]) -> [f64; 2] {
    let next = |nth: usize| if nth + 1 < corners.len() { nth + 1 } else { 0 };
    let squared = |one: Point, other: Point| {
        (0..2).map(|axis| ((one[axis] - other[axis]) as f64 * units[axis]).powi(2)).sum::<f64>()
    };
    let (mut greatest, mut least, mut far) = (0.0_f64, f64::INFINITY, 1);
    for edge in 0..corners.len() {
        let (from, to) = (corners[edge], corners[next(edge)]);
        let height = |nth: usize| turn(from, to, corners[nth]);
        while height(next(far)) > height(far) {
            far = next(far);
        }
        // An edge that is parallel to this one has its turn as well, for the corner after `far`.
        greatest = greatest.max(squared(from, corners[far])).max(squared(to, corners[far]));
        least = least.min((height(far) as f64 * units[0] * units[1]).powi(2) / squared(from, to));
    }
    [greatest.sqrt(), least.sqrt()]
}
