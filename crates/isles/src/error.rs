//! What can go wrong.

use isles_core::Fault;

#[cfg(feature = "io")]
use crate::job::messages::{FileError, Refusal, Subject};
use crate::options::{Opt, Plain, Spelling};

/// The result of a call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. The wording of the messages may change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shape has neither 2 nor 3 axes.
    #[error("a grid must have 2 or 3 axes, not {found}")]
    #[non_exhaustive]
    Rank {
        /// The number of axes.
        found: usize,
    },
    /// An automatic threshold lies within the noise of the ground, and what else the grid holds is
    /// too faint for any threshold to part it from that noise.
    #[error("the automatic threshold lies within the noise, and nothing rises clear of that")]
    Faint,
    /// A slice does not have one item for each pixel.
    #[error("the grid has {expected} pixels, but the slice has {found} items")]
    #[non_exhaustive]
    Length {
        /// The number of pixels.
        expected: usize,
        /// The slice's length.
        found: usize,
    },
    /// A strided view reaches outside its slice, or does not have one stride for each axis.
    #[error("the strides must be one for each axis, and keep every pixel within the slice")]
    Strides,
    /// Two grids that go together differ in shape.
    #[error("expected a grid of shape {expected:?}, not {found:?}")]
    #[non_exhaustive]
    Shape {
        /// The shape that would fit.
        expected: Vec<usize>,
        /// The shape that was given.
        found: Vec<usize>,
    },
    /// A number is not a connectivity.
    #[error("connectivity must be 4 or 8 in 2-D, and 6, 18 or 26 in 3-D, not {found}")]
    #[non_exhaustive]
    UnknownConnectivity {
        /// The number.
        found: u64,
    },
    /// A connectivity is for another number of axes than the grid has.
    #[error("the connectivity does not fit a {axes}-D grid, which takes {}", if *axes == 2 { "4 or 8" } else { "6, 18 or 26" })]
    #[non_exhaustive]
    ConnectivityRank {
        /// The grid's number of axes.
        axes: usize,
    },
    /// A structure is not one that
    /// [`Connectivity::from_structure`](crate::Connectivity::from_structure) takes.
    #[error("a structure must be 3 x 3 or 3 x 3 x 3, and symmetric about its centre")]
    Structure,
    /// A seed or a start is not a pixel of the grid.
    #[error("{cell:?} is not a pixel of a grid of shape {shape:?}")]
    #[non_exhaustive]
    Outside {
        /// The position that was given.
        cell: Vec<usize>,
        /// The grid's shape.
        shape: Vec<usize>,
    },
    /// The start of a walk is not on the floor.
    #[error("the start {cell:?} is in a wall")]
    #[non_exhaustive]
    StartInWall {
        /// The start.
        cell: [usize; 2],
    },
    /// A tolerance is negative or NaN.
    #[error("a tolerance must be a number that is not negative")]
    Tolerance,
    /// A spacing is not one that [`Spacing::new`](crate::Spacing::new) takes.
    #[error("a spacing must be 1, 2 or 3 numbers, each positive and finite")]
    Spacing,
    /// A spacing is for another number of axes than the grid has.
    #[error("{}", self.spelled(&Plain))]
    #[non_exhaustive]
    SpacingRank {
        /// The number of sizes in the spacing.
        given: usize,
        /// The grid's number of axes.
        axes: usize,
    },
    /// An argument, or a pixel of one, has a value that makes no sense for it.
    #[error("{name} must be {expected}")]
    #[non_exhaustive]
    Value {
        /// The argument.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
    },
    /// An option has a value that makes no sense for it.
    #[error("{}", self.spelled(&Plain))]
    #[non_exhaustive]
    OptionValue {
        /// The option.
        option: Opt,
        /// What it may be.
        expected: &'static str,
    },
    /// There are more regions than the label type can number.
    #[error("there are {count} regions, but the label type holds no more than {most}")]
    #[non_exhaustive]
    LabelOverflow {
        /// The number of regions.
        count: u64,
        /// The greatest label of the type.
        most: u64,
    },
    /// An id is beyond the type that was to hold it.
    #[error("the label type cannot hold the id {id}")]
    #[non_exhaustive]
    IdOverflow {
        /// The id.
        id: i128,
    },
    /// A label image holds a float that is no id.
    #[error("the ids of a label image must be whole numbers within 64 bits, not {found}")]
    #[non_exhaustive]
    Id {
        /// The float, as text.
        found: String,
    },
    /// A name is not that of a [`Measure`](crate::Measure).
    #[error("there is no measure {found:?}: {}", measures_instead(*of_column))]
    #[non_exhaustive]
    UnknownMeasure {
        /// The name.
        found: String,
        /// The measure that has a column of that name.
        of_column: Option<&'static str>,
    },
    /// A measure is not defined for these regions, or lacks an input.
    #[error("{}", self.spelled(&Plain))]
    #[non_exhaustive]
    MeasureNeeds {
        /// The measure's name.
        measure: &'static str,
        /// What it needs.
        needs: Need,
    },
    /// A [`Condition`](crate::Condition) names a column that the table does not have.
    #[error("there is no column {found:?}: did you mean {nearest}?")]
    #[non_exhaustive]
    UnknownColumn {
        /// The name.
        found: String,
        /// The column that is most like it.
        nearest: String,
    },
    /// The column of a [`Condition`](crate::Condition) is not defined for these regions, or lacks
    /// an input.
    #[error("{}", self.spelled(&Plain))]
    #[non_exhaustive]
    ColumnNeeds {
        /// The option that names the column.
        option: Opt,
        /// The column's name.
        column: String,
        /// What it needs.
        needs: Need,
    },
    /// Two options cannot go together.
    #[error("{}", self.spelled(&Plain))]
    #[non_exhaustive]
    Conflict {
        /// One of the options.
        option: Opt,
        /// The other.
        other: Opt,
    },
    /// An option means nothing without another.
    #[error("{}", self.spelled(&Plain))]
    #[non_exhaustive]
    OptionNeeds {
        /// The option that was given.
        option: Opt,
        /// The option that was not.
        needs: Opt,
    },
    /// A step must see the whole grid, and was given slabs or chunks.
    #[error("{}", self.spelled(&Plain))]
    #[non_exhaustive]
    NeedsWholeGrid {
        /// The step.
        option: Opt,
    },
    /// Parents or a solver's answer were asked of a grid by value.
    #[error("solvers and parents need a mask, and not regions by value or by label")]
    NeedsMask,
    /// Something that is defined for the five usual connectivities was asked with another.
    #[error("holes, parents, contacts, the sieve and wrap need connectivity 4, 8, 6, 18 or 26")]
    NeedsStandardConnectivity,
    /// Something that is defined in 2-D was asked of a volume.
    #[error("{what} needs a 2-D grid")]
    #[non_exhaustive]
    NeedsPicture {
        /// What was asked for.
        what: &'static str,
    },
    /// A photograph's last axis is not grey, colour, or colour and opacity.
    #[error("a photograph must have 1, 3 or 4 channels on its last axis, not {found}")]
    #[non_exhaustive]
    Channels {
        /// The length of the last axis.
        found: usize,
    },
    /// Values were asked of a mask, or in another type than the grid's.
    #[error("only regions found by value have values, and those are of the grid's own type")]
    NoValues,
    /// A slab differs from the earlier ones in being by value, or in the type of those values.
    #[error("the slabs of a stream must all be masks, or all be by value and of one sample type")]
    SlabKind,
    /// The second pass of a stream was given other slabs than the first.
    #[error("the grid changed between the two passes")]
    Changed,
    /// The grid is beyond the limits that [`Grid`](crate::Grid) states.
    #[error(
        "the grid is too large: a side must be under 2^32 pixels, a row or a plane of a volume under 2^31, and the pixels times the longest side under 2^64"
    )]
    TooLarge,
    /// There is more of something than a stated limit allows.
    #[error("there may be no more than {most} {what}")]
    #[non_exhaustive]
    Limit {
        /// What there is too much of, in the plural.
        what: &'static str,
        /// The limit.
        most: u64,
    },
    /// A file or an array cannot be read.
    #[cfg(feature = "io")]
    #[error("{}", self.spelled(&Plain))]
    File(FileError),
    /// An output cannot be written.
    #[cfg(feature = "io")]
    #[error("{}", self.spelled(&Plain))]
    #[non_exhaustive]
    Unwritable {
        /// The output.
        path: std::path::PathBuf,
        /// Why not.
        cause: FileError,
    },
    /// A job's result would be in doubt, or cannot be had as it was asked for.
    #[cfg(feature = "io")]
    #[error("{}", self.spelled(&Plain))]
    Refused(Box<Refusal>),
    /// An error that is [about](Self::about) a file, a page, a frame or a second grid.
    #[cfg(feature = "io")]
    #[error("{}", self.spelled(&Plain))]
    About(Box<(Subject, Error)>),
    /// The system refused memory.
    #[error("there is not enough memory")]
    OutOfMemory,
}

/// What a measure lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// A grid of 2 axes.
    Picture,
    /// A grid of 3 axes.
    Volume,
    /// Regions that were found in a mask, and so do not touch.
    Mask,
    /// A file that says where its pixels lie.
    Coordinates,
    /// The whole grid, where it came in slabs or chunks.
    WholeGrid,
    /// Another connectivity than 18.
    NotEighteen,
    /// A grid whose edges do not wrap.
    NoWrap,
    /// This option.
    Option(Opt),
}

impl Need {
    fn spelled(self, spelling: &dyn Spelling) -> String {
        let name = |option| spelling.option(option);
        match self {
            Self::Picture => "a 2-D grid".into(),
            Self::Volume => "a 3-D grid".into(),
            Self::Mask => {
                let [by_value, by_label, split, join, minus, grow] =
                    [Opt::ByValue, Opt::ByLabel, Opt::Split, Opt::Join, Opt::Minus, Opt::Grow]
                        .map(name);
                format!(
                    "a mask, with no {by_value}, {by_label}, {split}, {join}, {minus} or {grow}"
                )
            }
            Self::Coordinates => "a file with coordinates".into(),
            Self::WholeGrid => "the whole grid".into(),
            Self::NotEighteen => format!("{} 4, 8, 6 or 26", name(Opt::Connectivity)),
            Self::NoWrap => format!("a grid with no {}", name(Opt::Wrap)),
            Self::Option(option) => name(option),
        }
    }
}

impl Error {
    /// The message, with the options in it spelled as a front end takes them.
    pub fn spelled(&self, spelling: &dyn Spelling) -> String {
        let name = |option: &Opt| spelling.option(*option);
        match self {
            Self::OptionValue { option, expected } => {
                format!("{} must be {expected}", name(option))
            }
            Self::Conflict { option, other } => {
                format!("{} cannot go with {}", name(option), name(other))
            }
            Self::OptionNeeds { option, needs } => {
                format!("{} needs {}", name(option), name(needs))
            }
            Self::NeedsWholeGrid { option } => format!("{} needs the whole grid", name(option)),
            Self::MeasureNeeds { measure, needs: Need::NoWrap } => {
                let measure = spelling.setting(Opt::With, measure);
                format!("{measure} cannot go with {}", name(&Opt::Wrap))
            }
            Self::MeasureNeeds { measure, needs } => {
                let measure = spelling.setting(Opt::With, measure);
                format!("{measure} needs {}", needs.spelled(spelling))
            }
            Self::ColumnNeeds { option, column, needs } => {
                format!("{} on {column} needs {}", name(option), needs.spelled(spelling))
            }
            Self::SpacingRank { given, axes } => {
                format!("{} has {given} numbers, but the grid has {axes} axes", name(&Opt::Spacing))
            }
            Self::Faint => format!(
                "{self}: give {} or more of it, or a number as {}",
                name(&Opt::Smooth),
                name(&Opt::Threshold)
            ),
            Self::Id { .. } => format!(
                "{self}: if it holds intensities, give {} and not {}",
                name(&Opt::Threshold),
                name(&Opt::ByLabel)
            ),
            #[cfg(feature = "io")]
            Self::File(error) => error.spelled(spelling),
            #[cfg(feature = "io")]
            Self::Unwritable { path, cause } => {
                format!("cannot write {}: {}", path.display(), cause.spelled(spelling))
            }
            #[cfg(feature = "io")]
            Self::Refused(refusal) => refusal.spelled(spelling),
            #[cfg(feature = "io")]
            Self::About(about) => about.0.introduce(&about.1, spelling),
            _ => self.to_string(),
        }
    }
}

#[doc(hidden)]
impl From<Fault> for Error {
    #[inline]
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::TooLarge => Self::TooLarge,
            Fault::OutOfMemory => Self::OutOfMemory,
            Fault::Changed => Self::Changed,
        }
    }
}

fn measures_instead(of_column: Option<&str>) -> String {
    let names = || Vec::from_iter(crate::Measure::all().iter().map(|it| it.name())).join(", ");
    match of_column {
        Some(measure) => format!("that column comes with {measure:?}"),
        None => format!("there are {}, and the other percentiles from p0 to p100", names()),
    }
}
