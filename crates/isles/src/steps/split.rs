//! The stage that cuts touching objects apart.

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work};
use crate::input::Joining;
use crate::spacing::require_distance;
use crate::{Error, Opt, Regions, Result, Spacing};

/// What tells touching objects apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplitBy {
    /// The necks of their outline.
    Shape,
    /// Also a sag in the brightness between them. It is for a `Job` that has a threshold, and goes by
    /// the picture that the threshold was applied to.
    Intensity,
}

impl SplitBy {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Shape => "shape",
            Self::Intensity => "intensity",
        }
    }

    fn named(word: &str) -> Result<Self> {
        let mut all = [Self::Shape, Self::Intensity].into_iter();
        all.find(|method| word.eq_ignore_ascii_case(method.name()))
            .ok_or(Error::OptionValue { option: Opt::SplitBy, expected: "`shape` or `intensity`" })
    }
}

pub static SPLIT: Stage = Stage {
    options: &[
        StepOption {
            option: Opt::Split,
            value_name: "",
            help: "Cut a mask's touching, roundish objects apart at their necks",
            setter: Setter::Switch(|steps| steps.split = true),
            is_given: |steps| steps.split,
        },
        StepOption {
            option: Opt::SplitBy,
            value_name: "shape|intensity",
            help: "Split; by intensity also where the brightness sags between two peaks [default: shape]",
            setter: Setter::Word(|steps, word| {
                steps.split_by = Some(SplitBy::named(word)?);
                Ok(())
            }),
            is_given: |steps| steps.split_by.is_some(),
        },
        StepOption {
            option: Opt::SplitSize,
            value_name: "D",
            help: "Split by intensity, into objects that are usually D pixels wide",
            setter: Setter::Length(|steps, width| steps.split_size = Some(width)),
            is_given: |steps| steps.split_size.is_some(),
        },
        StepOption {
            option: Opt::SplitDepth,
            value_name: "D",
            help: "Split, but only where a peak of the distance map rises D above its pass",
            setter: Setter::Length(|steps, depth| steps.split_depth = Some(depth)),
            is_given: |steps| steps.split_depth.is_some(),
        },
    ],
    sees: Sees::Window,
    effect: Effect::MakesTouch,
    bytes_per_pixel: 10,
    can_wrap: false,
    check,
    run: split,
};

fn check(steps: &Steps, joining: Joining) -> Result<()> {
    if joining != Joining::Mask {
        let option = steps.splitting().unwrap_or(Opt::Split);
        return Err(Error::Conflict { option, other: joining.option() });
    }
    if steps.split_size.is_some_and(|size| !(size > 0.0 && size.is_finite())) {
        return Err(Error::OptionValue { option: Opt::SplitSize, expected: "a number above 0" });
    }
    match (steps.splitting_by_intensity(), steps.split_depth) {
        (Some(option), Some(_)) => Err(Error::Conflict { option, other: Opt::SplitDepth }),
        (Some(option), _) if steps.split_by == Some(SplitBy::Shape) => {
            Err(Error::OptionValue { option, expected: "left out if the split is by shape" })
        }
        (_, depth) => require_distance(depth.unwrap_or(0.0), Opt::SplitDepth),
    }
}

fn split(work: &mut Work<'_>) -> Result<()> {
    let (steps, brightness) = (work.steps, work.input.brightness);
    let pieces = split_regions(&work.so_far()?.regions, steps, brightness, 0)?;
    work.replace(pieces.touching())
}

/// The pieces of the regions in some layers of a grid, which begin with its `first`.
pub fn split_regions(
    regions: &Regions,
    steps: &Steps,
    brightness: &[f32],
    first: usize,
) -> Result<Regions> {
    let Steps { split_depth: depth, split_size: size, spacing, pixel_shape, .. } = *steps;
    let spacing = spacing.or(pixel_shape.map(Spacing::proportions)).unwrap_or_default();
    match steps.splitting_by_intensity() {
        None => regions.split(depth, &spacing),
        Some(option) if brightness.is_empty() && regions.count() > 0 => {
            Err(Error::OptionNeeds { option, needs: Opt::Threshold })
        }
        Some(_) => regions.split_by_intensity(brightness, size, &spacing, first),
    }
}

impl Steps {
    /// Cuts a mask's objects apart, as [`Regions::split`](crate::Regions::split) does, after holes
    /// are filled and before any region is dropped.
    #[must_use]
    pub fn split(self, split: bool) -> Self {
        Self { split, ..self }
    }

    /// Splits with this depth.
    #[must_use]
    pub fn split_depth(self, depth: f64) -> Self {
        Self { split_depth: Some(depth), ..self }
    }

    /// Splits by this method.
    #[must_use]
    pub fn split_by(self, method: SplitBy) -> Self {
        Self { split_by: Some(method), ..self }
    }

    /// Splits [by intensity](SplitBy::Intensity), into objects that are usually this many pixels wide.
    #[must_use]
    pub fn split_size(self, width: f64) -> Self {
        Self { split_size: Some(width), ..self }
    }

    /// The first option that asks for a split.
    pub(crate) fn splitting(&self) -> Option<Opt> {
        SPLIT.options.iter().find(|option| (option.is_given)(self)).map(|option| option.option)
    }

    /// The option that asks for a split by intensity.
    pub(crate) fn splitting_by_intensity(&self) -> Option<Opt> {
        let is_named = self.split_by == Some(SplitBy::Intensity);
        is_named.then_some(Opt::SplitBy).or(self.split_size.and(Some(Opt::SplitSize)))
    }
}
