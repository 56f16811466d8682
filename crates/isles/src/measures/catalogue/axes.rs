//! The ellipse or the ellipsoid that has a region's second moments.

use std::f64::consts::FRAC_PI_4;

use isles_core::Tally;

use super::moments::Moments;
use crate::lists::collect;
use crate::measures::accumulator::accumulator;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;

pub static AXES: Measure = Measure {
    name: "axes",
    help: "The axes of the ellipse or ellipsoid with its second moments, and in 2-D their angle",
    picture: &["major_axis", "minor_axis", "orientation"],
    volume: &["major_axis", "middle_axis", "minor_axis"],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Moments>()],
    formula: Formula::Merged(|facts| {
        let regions = facts.list::<Tally>().iter().zip(facts.list::<Moments>());
        let rows = collect(regions.map(|(tally, moments)| {
            let covariances = moments.covariances(tally, facts.sides_at(tally));
            if facts.grid.volume {
                return ellipsoid(covariances);
            }
            let mut row = ellipse(covariances);
            if facts.pixel_shape != facts.sides {
                row[2] = ellipse(moments.covariances(tally, facts.pixel_shape))[2];
            }
            row
        }))?;
        (0..3).map(|nth| column(rows.iter().map(|row| row[nth]))).collect()
    }),
};

/// The full lengths of the longer and the shorter axis, and the angle from the row axis to the longer,
/// anticlockwise, from -π/2 to π/2, as scikit-image defines them.
pub fn ellipse([_, [_, rows, both], [_, _, cols]]: [[f64; 3]; 3]) -> [f64; 3] {
    let (mean, spread) = ((rows + cols) / 2.0, ((rows - cols) / 2.0).hypot(both));
    let orientation = if rows != cols {
        (2.0 * both).atan2(rows - cols) / 2.0
    } else if both > 0.0 {
        FRAC_PI_4
    } else {
        -FRAC_PI_4
    };
    [4.0 * (mean + spread).sqrt(), 4.0 * (mean - spread).max(0.0).sqrt(), orientation]
}

/// The full lengths of the axes, longest first. A solid ellipsoid's variance along an axis is a
/// twentieth of the square of its length.
///
/// Jacobi's method turns the matrix until it is diagonal. Unlike the closed formula, it keeps its
/// digits where two axes are nearly equal.
fn ellipsoid(mut matrix: [[f64; 3]; 3]) -> [f64; 3] {
    // Each sweep squares the error, so that these are more than enough.
    const SWEEPS: usize = 8;
    for [p, q, r] in [[0, 1, 2], [0, 2, 1], [1, 2, 0]].into_iter().cycle().take(3 * SWEEPS) {
        let both = matrix[p][q];
        if both.abs() <= f64::EPSILON.powi(2) * (matrix[p][p] + matrix[q][q]).abs() {
            continue;
        }
        let cotangent = (matrix[q][q] - matrix[p][p]) / (2.0 * both);
        let tangent = cotangent.signum() / (cotangent.abs() + (cotangent.powi(2) + 1.0).sqrt());
        let cosine = (tangent.powi(2) + 1.0).sqrt().recip();
        let (with_p, with_q) = (matrix[r][p], matrix[r][q]);
        matrix[p][p] -= tangent * both;
        matrix[q][q] += tangent * both;
        let turned = [cosine * (with_p - tangent * with_q), cosine * (with_q + tangent * with_p)];
        for ([one, other], entry) in
            [[p, q], [r, p], [r, q]].into_iter().zip([0.0, turned[0], turned[1]])
        {
            (matrix[one][other], matrix[other][one]) = (entry, entry);
        }
    }
    let mut lengths = [0, 1, 2].map(|axis| (20.0 * matrix[axis][axis].max(0.0)).sqrt());
    lengths.sort_by(|one, other| other.total_cmp(one));
    lengths
}
