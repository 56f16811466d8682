//! The whole job: from a file or an array to a count, a table or another grid.
//!
//! ```text
//! Source -> Grids -> Pixels -> Rule -> Steps -> Found -> a table, labels or a picture
//!           (pages)  (slabs)   (mask)  (regions)
//! ```
//!
//! Each folder uses only those before it in this list.
//!
//! | Folder | Holds |
//! | --- | --- |
//! | `messages` | Refusals and warnings, which a front end spells in its own way |
//! | `source` | Files and arrays, and their pixels in passes |
//! | `settings` | The [`Job`], and the list of its options |
//! | `run` | The work on one grid, held in memory or streamed |
//! | `scene` | A grid and its regions in forms that can be looked at anywhere |
//! | `results` | What is made of the regions |

pub(crate) mod messages;
mod results;
mod run;
#[cfg(feature = "draw")]
#[doc(hidden)]
pub mod scene;
mod settings;
mod source;

pub use isles_io::raster::{Format, NoData, Number, SampleType, Unit};
pub use messages::{Asker, FileError, Refusal, Subject, Warning};
pub use results::{Constant, Entry, Image, Output, Product, Reading, Sheet, Sheets, Statistics};
pub use results::{Features, OutlineFile, OutlineFormat, Outlining};
#[doc(hidden)]
pub use run::{Crew, pixel_centres};
pub use run::{Found, Grids, Origin, Report};
pub use settings::{
    Align, Area, AreaUnit, Channels, Form, Frames, Group, Job, OptionInfo, Pages, PixelSizes,
    Select, TableUnit,
};
pub use source::{Array, LastAxis, Source, open};
#[doc(hidden)]
pub use source::{for_input, has_stem};
