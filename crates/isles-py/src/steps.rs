//! The library's steps, set by their names.

use isles::internal::{Effect, STAGES, Setter, Stage, StepOption};
use isles::{Condition, Spacing, Steps};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::Result;

fn options() -> impl Iterator<Item = (&'static Stage, &'static StepOption)> {
    STAGES.iter().flat_map(|&stage| stage.options.iter().map(move |option| (stage, option)))
}

/// Each keyword's name, the kind of its value, and what its stage does to the regions' cells.
#[pyfunction]
pub fn step_options() -> Vec<(&'static str, &'static str, &'static str)> {
    let effect = |effect| match effect {
        Effect::Drops => "drops",
        Effect::Rewrites => "rewrites",
        Effect::MakesTouch => "makes touch",
    };
    let kind = |setter| match setter {
        Setter::Switch(_) => "switch",
        Setter::Count(_) | Setter::Area(_) => "count",
        Setter::Counts(_) => "counts",
        Setter::Condition(_) => "conditions",
        Setter::Length(_) => "length",
        Setter::Axes(_) => "axes",
    };
    options()
        .map(|(stage, option)| (option.option.name(), kind(option.setter), effect(stage.effect)))
        .collect()
}

/// The column that a test of `keep` names, and whether it is one of grey values.
#[pyfunction]
pub fn tested_column(text: &str) -> Result<(String, bool)> {
    let condition: Condition = text.parse()?;
    let is_grey = condition.measure().is_some_and(|measure| measure.needs_intensity());
    Ok((condition.column().into(), is_grey))
}

/// `keywords` has only those that are given, with values of their kinds.
pub fn steps(keywords: &Bound<'_, PyDict>, spacing: Option<Vec<f64>>) -> Result<Steps> {
    let mut steps = match spacing {
        Some(sizes) => Steps::new().spacing(Spacing::new(&sizes)?),
        None => Steps::new(),
    };
    for (_, option) in options() {
        match (keywords.get_item(option.option.name())?, option.setter) {
            (None, _) => {}
            (Some(_), Setter::Switch(set)) => set(&mut steps),
            (Some(value), Setter::Count(set) | Setter::Area(set)) => {
                set(&mut steps, value.extract()?)
            }
            (Some(value), Setter::Counts(set)) => set(&mut steps, value.extract()?),
            (Some(value), Setter::Condition(set)) => {
                for text in value.extract::<Vec<String>>()? {
                    set(&mut steps, text.parse()?);
                }
            }
            (Some(value), Setter::Length(set)) => set(&mut steps, value.extract()?),
            (Some(value), Setter::Axes(set)) => {
                set(&mut steps, value.extract::<String>()?.parse()?)
            }
        }
    }
    Ok(steps)
}
