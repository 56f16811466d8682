//! What a user should hear about a result that is right.

use std::fmt;

use isles_io::text::counted;

use super::Subject;
use crate::options::Plain;
use crate::{Opt, Spelling};

/// Something that deserves a look, although the result is right.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// What a reader says of a file, or a writer of what its format cannot keep.
    File(String),
    /// The grid holds only noise, so an automatic threshold chose nothing.
    Noise,
    /// Dark objects were asked for, and the grid has only bright ones.
    NothingDark,
    /// This step has no background to take, since the file's no-data value stands in its place.
    NoBackground(Opt),
    /// Holes were left, since their pixels have no data.
    Unfilled {
        /// Whether a no-data value says so, and not a mask or NaN.
        has_value: bool,
    },
    /// The intensities of so many regions are NaN.
    OverMissing(usize),
    /// Contacts were asked of regions that cannot touch.
    NeverTouch,
    /// The outlines of a map are in a coordinate system that has no name.
    NoCrs,
    /// The warning is about a page, a frame or a second grid.
    About(Box<(Subject, Warning)>),
}

impl Warning {
    /// The same warning, as one about `subject`.
    #[must_use]
    pub fn about(self, subject: Subject) -> Self {
        Self::About(Box::new((subject, self)))
    }

    /// The message, with the options in it spelled as a front end takes them.
    pub fn spelled(&self, spelling: &dyn Spelling) -> String {
        let name = |option| spelling.option(option);
        match self {
            Self::File(message) => message.clone(),
            Self::Noise => format!(
                "it holds only noise, so nothing is foreground; a number as {} cuts it all the same",
                name(Opt::Threshold)
            ),
            Self::NothingDark => format!(
                "it has no dark objects: for its bright ones, leave out {}",
                name(Opt::Dark)
            ),
            Self::NoBackground(step) => format!(
                "it has no background for {} to take: {} names one",
                name(*step),
                name(Opt::Background)
            ),
            Self::Unfilled { has_value } => {
                let mut message =
                    format!("{} never fills pixels without data", name(Opt::FillHoles));
                if *has_value {
                    let none = spelling.setting(Opt::Nodata, "none");
                    message += &format!(": {none} takes its no-data value for data");
                }
                message
            }
            Self::OverMissing(regions) => format!(
                "the intensity of {} includes pixels that have no data, and so is NaN; {} leaves \
                 those pixels out",
                counted(*regions, "region"),
                name(Opt::SkipMissing)
            ),
            Self::NeverTouch => {
                let [by_label, by_value, split, grow] =
                    [Opt::ByLabel, Opt::ByValue, Opt::Split, Opt::Grow].map(name);
                format!(
                    "the regions of a mask never touch: add {by_label}, {by_value}, {split} or {grow}"
                )
            }
            Self::NoCrs => {
                "the map names no coordinate system, so neither do its outlines: give the \
                            layer the raster's, or it is taken for longitude and latitude"
                    .into()
            }
            Self::About(about) => {
                format!("{}: {}", about.0.spelled(spelling), about.1.spelled(spelling))
            }
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(&Plain))
    }
}
