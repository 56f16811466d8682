//! Percentiles as NumPy has them by default: on the line between two values in ascending order.

/// Where a percentile lies among some values.
#[derive(Clone, Copy)]
pub struct Place {
    /// The indices of the values on either side, which are one if it falls on a value.
    pub between: [usize; 2],
    /// How far it lies from the first towards the second.
    share: f64,
}

impl Place {
    /// The place among so many values, unless there is none.
    pub fn of(percent: f64, count: usize) -> Option<Self> {
        let index = count.checked_sub(1)? as f64 * (percent / 100.0);
        Some(Self { between: [index as usize, index.ceil() as usize], share: index.fract() })
    }

    /// The percentile of the values that `nth` gives in ascending order.
    pub fn value(self, nth: impl Fn(usize) -> f64) -> f64 {
        let ([low, high], share) = (self.between.map(nth), self.share);
        match high - low {
            _ if low == high => low,
            _ if share == 0.5 => low.midpoint(high),
            step if !step.is_finite() => low * (1.0 - share) + high * share,
            step if share < 0.5 => low + step * share,
            step => high - step * (1.0 - share),
        }
    }
}

/// Gives these indices the ranks that they would have if all were sorted.
pub fn select<const N: usize>(ranks: &mut [u64], mut indices: [[usize; 2]; N]) {
    let indices = indices.as_flattened_mut();
    indices.sort_unstable();
    select_from(ranks, 0, indices);
}

/// `ranks` begin at index `first`. Each selection leaves less to do for the others.
fn select_from(ranks: &mut [u64], first: usize, indices: &[usize]) {
    let Some(&middle) = indices.get(indices.len() / 2).filter(|_| !ranks.is_empty()) else {
        return;
    };
    let (below, _, above) = ranks.select_nth_unstable(middle - first);
    select_from(below, first, &indices[..indices.partition_point(|&index| index < middle)]);
    select_from(above, middle + 1, &indices[indices.partition_point(|&index| index <= middle)..]);
}
