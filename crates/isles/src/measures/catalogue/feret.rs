//! Feret's diameters: the greatest and the least width between parallel jaws.
//!
//! As in scikit-image, the jaws close on the outline of the pixels within the convex hull, which runs
//! through the midpoints of their edges. In a volume there is only the greatest, which is between the
//! centres of two voxels.

use isles_core::{Pace, Tally};

use super::corners::Corners;
use super::hull::{Hull, Point, turn};
use crate::lists::{reserve, with_capacity};
use crate::measures::accumulator::accumulator;
use crate::measures::box_tree::Metric;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;
use crate::sample_type::Values;

pub static FERET: Measure = Measure {
    name: "feret",
    help: "The greatest and the least width of that hull's outline; in a volume, the greatest distance between two voxels",
    picture: &["feret_max", "feret_min"],
    volume: &["feret_max"],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Hull>(), accumulator::<Corners>()],
    formula: Formula::Merged(|facts| {
        if facts.grid.volume {
            let (metric, mut pace) = (Metric::new(facts.sides, facts.axes()), Pace::default());
            let mut diameters = with_capacity(facts.list::<Corners>().len())?;
            for corners in facts.list::<Corners>() {
                diameters.push(corners.diameter(&metric, &mut pace)?);
            }
            return Ok(vec![Values::F64(diameters)]);
        }
        let (mut outline, mut covered, mut corners) =
            (Hull::default(), Hull::default(), Vec::new());
        let mut rows = Vec::new();
        let (mut widths, mut pace) = (with_capacity(facts.list::<Hull>().len())?, Pace::default());
        for (hull, tally) in facts.list::<Hull>().iter().zip(facts.list::<Tally>()) {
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
            let [_, row, col] = facts.sides_at(tally);
            widths.push(calipers(&corners, [row / 2.0, col / 2.0]));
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
