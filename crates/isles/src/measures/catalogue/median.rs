//! The median of the grey values under each region. It needs them all at once.

use isles_core::Run;

use crate::lists::reserve;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::run_index::Span;
use crate::sample_type::Values;

pub static MEDIAN: Measure = Measure {
    name: "median",
    help: "Their median",
    picture: &["median"],
    volume: &["median"],
    needs: Needs::Greys,
    accumulators: &[],
    formula: Formula::Whole(|facts, objects| {
        let greys = &objects.greys[facts.channel];
        let medians = objects.map(|values: &mut Vec<f64>, spans| {
            values.clear();
            reserve(values, spans.iter().map(Span::len).sum())?;
            let mut runs = spans.iter().map(|span| {
                let start = [span.plane, span.row, span.start].map(|at| at as usize);
                Run { start, len: span.len(), label: 0 }
            });
            greys.floats(&mut runs, &mut |_, more| values.extend_from_slice(more));
            Ok(median(values))
        })?;
        Ok(vec![Values::F64(medians)])
    }),
};

/// The middle value, or the mean of the middle two. It is NaN for no value.
fn median(values: &mut [f64]) -> f64 {
    let count = values.len();
    if count == 0 {
        return f64::NAN;
    }
    let (lower, &mut upper, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    match count % 2 {
        0 => lower.iter().copied().fold(f64::NEG_INFINITY, f64::max).midpoint(upper),
        _ => upper,
    }
}
