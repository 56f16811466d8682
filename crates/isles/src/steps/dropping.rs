//! The stages that drop regions by their place and their size.

use std::cmp::Reverse;

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work, require_by_value};
use crate::Result;
use crate::lists::{collect, filled};
use crate::measures::touches_border;

pub static LIMITS: Stage = Stage {
    options: &[
        StepOption {
            name: "drop_border",
            value_name: "",
            help: "Drop the regions that touch the edge",
            setter: Setter::Switch(|steps| steps.cleaning.drop_border = true),
            is_given: |steps| steps.cleaning.drop_border,
        },
        StepOption {
            name: "min_area",
            value_name: "N",
            help: "Drop the regions of fewer than N cells",
            setter: Setter::Count(|steps, cells| steps.cleaning.min_area = cells),
            is_given: |steps| steps.cleaning.min_area > 0,
        },
        StepOption {
            name: "max_area",
            value_name: "N",
            help: "Drop the regions of more than N cells",
            setter: Setter::Count(|steps, cells| steps.cleaning.max_area = Some(cells)),
            is_given: |steps| steps.cleaning.max_area.is_some(),
        },
    ],
    sees: Sees::Grid,
    effect: Effect::Drops,
    bytes_per_cell: 0,
    can_wrap: true,
    check: |_, _| Ok(()),
    run: drop_beyond_limits,
};

pub static LARGEST_PER_VALUE: Stage = Stage {
    options: &[StepOption {
        name: "largest_per_value",
        value_name: "K",
        help: "By value, keep only the K largest regions of each value",
        setter: Setter::Count(|steps, regions| steps.largest_per_value = Some(regions)),
        is_given: |steps| steps.largest_per_value.is_some(),
    }],
    sees: Sees::Grid,
    effect: Effect::Drops,
    bytes_per_cell: 0,
    can_wrap: true,
    check: |_, joining| require_by_value("largest_per_value", joining),
    run: keep_largest_per_value,
};

pub static LARGEST: Stage = Stage {
    options: &[StepOption {
        name: "largest",
        value_name: "K",
        help: "Keep only the K largest regions",
        setter: Setter::Count(|steps, regions| steps.cleaning.largest = Some(regions)),
        is_given: |steps| steps.cleaning.largest.is_some(),
    }],
    sees: Sees::Grid,
    effect: Effect::Drops,
    bytes_per_cell: 0,
    can_wrap: true,
    check: |_, _| Ok(()),
    run: keep_largest,
};

impl Steps {
    /// By value, keeps only this many `regions` of each value, the largest. A tie goes to the lower
    /// label. It runs just before [`Cleaning::largest`](crate::Cleaning::largest).
    #[must_use]
    pub fn largest_per_value(self, regions: u64) -> Self {
        Self { largest_per_value: Some(regions), ..self }
    }
}

fn drop_beyond_limits(work: &mut Work<'_>) -> Result<()> {
    let (cleaning, grid) = (work.steps.cleaning, work.input.sides());
    let (wrap, mut dropped) = (work.so_far()?.regions.wrap, [0; 3]);
    let kept = collect(work.tallies()?.iter().map(|tally| {
        let reasons = [
            cleaning.drop_border && touches_border(tally, &grid, wrap),
            tally.area < cleaning.min_area,
            cleaning.max_area.is_some_and(|most| tally.area > most),
        ];
        let reason = reasons.iter().position(|&holds| holds);
        reason.inspect(|&reason| dropped[reason] += 1).is_none()
    }))?;
    work.retain(&kept)?;
    let cleaned = work.so_far()?;
    [cleaned.on_border, cleaned.too_small, cleaned.too_large] = dropped;
    Ok(())
}

fn keep_largest_per_value(work: &mut Work<'_>) -> Result<()> {
    let most = work.steps.largest_per_value.and_then(|most| most.try_into().ok());
    let tallies = work.tallies()?.iter();
    let mut order = collect(tallies.map(|tally| (tally.value, Reverse(tally.area))).zip(0..))?;
    order.sort_unstable();
    let mut kept = filled(false, order.len())?;
    for equals in order.chunk_by(|(one, _), (other, _)| one.0 == other.0) {
        let largest = equals.iter().take(most.unwrap_or(usize::MAX));
        largest.for_each(|&(_, index): &(_, usize)| kept[index] = true);
    }
    work.so_far()?.not_largest += work.retain(&kept)?;
    Ok(())
}

fn keep_largest(work: &mut Work<'_>) -> Result<()> {
    let most = work.steps.cleaning.largest.unwrap_or(u64::MAX);
    let tallies = work.tallies()?;
    if most < tallies.len() as u64 {
        let mut order = collect(tallies.iter().map(|tally| Reverse(tally.area)).zip(0..))?;
        let (largest, ..) = order.select_nth_unstable(most as usize);
        let mut kept = filled(false, tallies.len())?;
        largest.iter().for_each(|&(_, index): &(_, usize)| kept[index] = true);
        work.so_far()?.not_largest += work.retain(&kept)?;
    }
    Ok(())
}
