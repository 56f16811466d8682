//! The one list of measures. The command, Python, Dask, the help and the docs all read it.

mod axes;
mod base;
mod border_pixels;
mod convex;
mod corners;
mod crofton;
mod euler;
mod feret;
mod holes;
mod hull;
mod inscribed;
mod intensity;
mod moments;
mod nearest;
mod neighbours;
mod ranked;
mod shape;
mod spans;
mod spread;
mod weighted;

pub(super) use base::base_columns;
pub(crate) use base::{label_column, value_column};
pub(super) use crofton::BOUNDARY;
pub(super) use intensity::GreySums;
pub(super) use neighbours::NEIGHBOURS;
pub(super) use ranked::percentiles;

use super::Measure;
use crate::{Error, Result};

static CATALOGUE: &[&Measure] = &[
    &holes::HOLES,
    &holes::FILLED,
    &holes::PARENT,
    &euler::EULER,
    &base::PIECES,
    &base::PIXELS,
    &base::TOUCHES_BORDER,
    &spans::SPANS,
    &neighbours::NEIGHBOURS,
    &nearest::NEAREST,
    &crofton::PERIMETER,
    &crofton::SURFACE,
    &crofton::BOUNDARY,
    &axes::AXES,
    &shape::SHAPE,
    &convex::CONVEX,
    &feret::FERET,
    &inscribed::INSCRIBED,
    &intensity::INTENSITY,
    &intensity::SUM,
    &spread::STD,
    &ranked::MEDIAN,
    &ranked::P90,
    &ranked::MAJORITY,
    &weighted::WEIGHTED,
    &base::POSITION,
];

/// The measures of a region that other regions bear on, however far away.
pub(super) static OF_THE_GRID: &[&Measure] = &[&holes::PARENT, &nearest::NEAREST];

/// The measures that take account of wrapped edges, or do not depend on where pixels lie, as
/// percentiles do not either.
pub(super) static WRAPPING: &[&Measure] = &[
    &base::PIXELS,
    &base::TOUCHES_BORDER,
    &spans::SPANS,
    &neighbours::NEIGHBOURS,
    &intensity::INTENSITY,
    &intensity::SUM,
    &spread::STD,
    &ranked::MAJORITY,
    &base::POSITION,
];

/// The measures of lengths or surfaces, which have no unit in pixels that are not square. The
/// `equivalent_diameter` of `shape` only restates the area.
pub(super) static LENGTHS: &[&Measure] = &[
    &crofton::PERIMETER,
    &crofton::SURFACE,
    &crofton::BOUNDARY,
    &axes::AXES,
    &feret::FERET,
    &inscribed::INSCRIBED,
    &nearest::NEAREST,
];

/// The measures that go by distances across the grid, and so need one size of a pixel for all of it.
pub(super) static DISTANCES: &[&Measure] = &[&inscribed::INSCRIBED, &nearest::NEAREST];

/// What only the drop-in for scikit-image needs.
static SCIKIT_IMAGE: &[&Measure] = &[&border_pixels::PERIMETER, &moments::COVARIANCE];

impl Measure {
    /// Every measure, with `p90` for all percentiles. A later release may have more.
    pub fn all() -> &'static [&'static Self] {
        CATALOGUE
    }

    /// The measures that give scikit-image's own perimeter and moments, for its drop-in.
    pub fn of_scikit_image() -> &'static [&'static Self] {
        SCIKIT_IMAGE
    }

    /// The measure of this name, which may be any percentile from `p0` to `p100`.
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = CATALOGUE.iter().find(|measure| measure.name == name);
        let found = found.copied().or_else(|| ranked::percentile_named(name));
        let of_column = || Self::of_column(name).map(Self::name);
        found.ok_or_else(|| Error::UnknownMeasure { found: name.into(), of_column: of_column() })
    }

    /// The measure that gives this column.
    pub(super) fn of_column(name: &str) -> Option<&'static Self> {
        let gives =
            |measure: &&Self| measure.picture.contains(&name) || measure.volume.contains(&name);
        CATALOGUE.iter().copied().find(gives).or_else(|| ranked::percentile_named(name))
    }
}
