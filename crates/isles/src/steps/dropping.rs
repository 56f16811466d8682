//! The stages that drop regions by their place and their size.

use crate::Opt;
use std::cmp::Reverse;

use super::sizes::Sizes;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work, require_by_value};
use super::{Dropped, Steps};
use crate::Result;
use crate::lists::{collect, filled};
use crate::measures::touches_border;

pub static LIMITS: Stage = Stage {
    options: &[
        StepOption {
            option: Opt::DropBorder,
            value_name: "",
            help: "Drop the regions that touch the edge",
            setter: Setter::Switch(|steps| steps.drop_border = true),
            is_given: |steps| steps.drop_border,
        },
        StepOption {
            option: Opt::MinArea,
            value_name: "N",
            help: "Drop the regions of fewer than N pixels, or of under an area such as 5um2",
            setter: Setter::Area(|steps, pixels| steps.min_area = pixels),
            is_given: |steps| steps.min_area > 0,
        },
        StepOption {
            option: Opt::MaxArea,
            value_name: "N",
            help: "Drop the regions of more than N pixels, or of over an area such as 5um2",
            setter: Setter::Area(|steps, pixels| steps.max_area = Some(pixels)),
            is_given: |steps| steps.max_area.is_some(),
        },
    ],
    sees: Sees::Sizes(within_limits),
    effect: Effect::Drops,
    bytes_per_pixel: 0,
    can_wrap: true,
    check: |_, _| Ok(()),
    run: limit,
};

pub static LARGEST_PER_VALUE: Stage = Stage {
    options: &[StepOption {
        option: Opt::LargestPerValue,
        value_name: "K",
        help: "By value, keep only the K largest regions of each value",
        setter: Setter::Count(|steps, regions| steps.largest_per_value = Some(regions)),
        is_given: |steps| steps.largest_per_value.is_some(),
    }],
    sees: Sees::Sizes(largest_per_value),
    effect: Effect::Drops,
    bytes_per_pixel: 0,
    can_wrap: true,
    check: |_, joining| require_by_value(Opt::LargestPerValue, joining),
    run: |work| work.sift(largest_per_value),
};

pub static LARGEST: Stage = Stage {
    options: &[StepOption {
        option: Opt::Largest,
        value_name: "K",
        help: "Keep only the K largest regions",
        setter: Setter::Count(|steps, regions| steps.largest = Some(regions)),
        is_given: |steps| steps.largest.is_some(),
    }],
    sees: Sees::Sizes(largest),
    effect: Effect::Drops,
    bytes_per_pixel: 0,
    can_wrap: true,
    check: |_, _| Ok(()),
    run: |work| work.sift(largest),
};

impl Steps {
    /// Drops the regions that touch the grid's edge. They still count as the `neighbours` of others.
    #[must_use]
    pub fn drop_border(self, drop_border: bool) -> Self {
        Self { drop_border, ..self }
    }

    /// Drops the regions of fewer pixels than this.
    #[must_use]
    pub fn min_area(self, pixels: u64) -> Self {
        Self { min_area: pixels, ..self }
    }

    /// Drops the regions of more pixels than this.
    #[must_use]
    pub fn max_area(self, pixels: u64) -> Self {
        Self { max_area: Some(pixels), ..self }
    }

    /// Keeps only this many regions, the largest. A tie goes to the lower label.
    #[must_use]
    pub fn largest(self, regions: u64) -> Self {
        Self { largest: Some(regions), ..self }
    }

    /// By value, keeps only this many `regions` of each value, the largest. A tie goes to the lower
    /// label. It runs just before [`largest`](Self::largest).
    #[must_use]
    pub fn largest_per_value(self, regions: u64) -> Self {
        Self { largest_per_value: Some(regions), ..self }
    }
}

fn limit(work: &mut Work<'_>) -> Result<()> {
    // The regions of a mask have no neighbours.
    if work.steps.drop_border && work.so_far()?.regions.values.is_some() {
        let (grid, wrap) = (work.input.sides(), work.so_far()?.regions.wrap);
        let on_border =
            collect(work.tallies()?.iter().map(|tally| touches_border(tally, &grid, wrap)))?;
        work.so_far()?.regions.remember_cropped(|label| on_border[label as usize - 1])?;
    }
    work.sift(within_limits)
}

fn within_limits(steps: &Steps, sizes: Sizes<'_>, dropped: &mut Dropped) -> Result<Vec<bool>> {
    let (least, most) = steps.true_limits.as_ref().map_or((0.0, 0.0), |it| (it.least, it.most));
    collect(sizes.map(|size| {
        let true_area = f64::from(size.true_area);
        if steps.drop_border && size.is_on_border {
            dropped.on_border += 1;
        } else if size.area < steps.min_area || true_area < least {
            dropped.too_small += 1;
        } else if steps.max_area.is_some_and(|most| size.area > most) || true_area > most {
            dropped.too_large += 1;
        } else {
            return true;
        }
        false
    }))
}

fn largest_per_value(steps: &Steps, sizes: Sizes<'_>, dropped: &mut Dropped) -> Result<Vec<bool>> {
    let most = steps.largest_per_value.and_then(|most| most.try_into().ok());
    let mut order = collect(sizes.map(|size| (size.value, Reverse(size.rank()))).zip(0..))?;
    order.sort_unstable();
    let mut kept = filled(true, order.len())?;
    for equals in order.chunk_by(|(one, _), (other, _)| one.0 == other.0) {
        let lesser = equals.get(most.unwrap_or(usize::MAX)..).unwrap_or_default();
        lesser.iter().for_each(|&(_, index): &(_, usize)| kept[index] = false);
        dropped.not_largest += lesser.len() as u64;
    }
    Ok(kept)
}

fn largest(steps: &Steps, sizes: Sizes<'_>, dropped: &mut Dropped) -> Result<Vec<bool>> {
    let (most, count) = (steps.largest.unwrap_or(u64::MAX), sizes.len() as u64);
    let mut kept = filled(most >= count, sizes.len())?;
    if most < count {
        let mut order = collect(sizes.map(|size| Reverse(size.rank())).zip(0..))?;
        let (largest, ..) = order.select_nth_unstable(most as usize);
        largest.iter().for_each(|&(_, index): &(_, usize)| kept[index] = true);
        dropped.not_largest += count - most;
    }
    Ok(kept)
}
