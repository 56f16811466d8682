//! A reader's or a writer's error, with the options that would help.

use std::io;
use std::sync::Arc;

use isles_io::raster::{self, Remedy};
use isles_io::text::Diagnostic;

use crate::{Error, Opt, Spelling};

/// Why the pixels of a file or an array cannot be read or written.
#[derive(Clone, Debug)]
pub struct FileError(pub(crate) Arc<raster::Error>);

impl FileError {
    /// The system's error, if it was the system that refused.
    pub fn io(&self) -> Option<&io::Error> {
        if let raster::Error::Io(error) = &*self.0 { Some(error) } else { None }
    }

    pub(super) fn is_over_limit(&self) -> bool {
        matches!(*self.0, raster::Error::OverLimit { .. })
    }

    pub(super) fn in_text(&self) -> Option<&Diagnostic> {
        if let raster::Error::Text(fault) = &*self.0 { Some(fault) } else { None }
    }

    pub(crate) fn spelled(&self, spelling: &dyn Spelling) -> String {
        let (name, set) = (|it| spelling.option(it), |it, value| spelling.setting(it, value));
        let advice = match &*self.0 {
            raster::Error::Channels(_) => format!("add {}", set(Opt::Channel, "N")),
            raster::Error::Frames(_) => {
                format!("add {} or {}", set(Opt::Frame, "N"), set(Opt::Frame, "each"))
            }
            raster::Error::Ambiguous => format!(
                "add {}, {} or {} to choose the foreground, {} if it is a label image, or {} to \
                 keep the values apart{}",
                set(Opt::Threshold, "N"),
                set(Opt::Threshold, "otsu"),
                name(Opt::Auto),
                name(Opt::ByLabel),
                name(Opt::ByValue),
                spelling.nonzero().map_or(String::new(), |mask| format!("; or pass {mask}")),
            ),
            raster::Error::NotANumber(_) => format!(
                "add {} to choose the foreground, or {} to keep the characters apart",
                set(Opt::Foreground, "CHARS"),
                name(Opt::ByValue)
            ),
            raster::Error::Unsettled { remedy, .. } => advice(*remedy, spelling),
            error => return error.to_string(),
        };
        format!("{}: {advice}", self.0)
    }
}

fn advice(remedy: Remedy, spelling: &dyn Spelling) -> String {
    let (name, set) = (|it| spelling.option(it), |it, value| spelling.setting(it, value));
    let skip =
        |it| format!("add {} to skip it, or {} if it holds pixels", set(it, "yes"), set(it, "no"));
    match remedy {
        Remedy::PagesAsVolume => {
            format!("{} reads its pictures as planes", set(Opt::Pages, "volume"))
        }
        Remedy::EachPage => format!("add {}", set(Opt::Pages, "each")),
        Remedy::PagesOrChannel => format!(
            "add {} or {} for planes, or {} for one colour",
            set(Opt::Pages, "volume"),
            set(Opt::Pages, "each"),
            set(Opt::Channel, "N")
        ),
        Remedy::NoData => format!(
            "write a .tif, add {} to make them background, or add {} if their value is data",
            set(Opt::Background, "V"),
            set(Opt::Nodata, "none")
        ),
        Remedy::Header => skip(Opt::Header),
        Remedy::Index => skip(Opt::Index),
        Remedy::HeaderAndIndex => format!(
            "add {} and {}, each with yes to skip it or no if it holds pixels",
            name(Opt::Header),
            name(Opt::Index)
        ),
        Remedy::IntensityChannel => format!("add {}, all or grey", set(Opt::IntensityChannel, "N")),
        Remedy::StoredValues => {
            format!("add {} for the numbers that it stores", name(Opt::StoredValues))
        }
        Remedy::StoredOrShown => format!(
            "{}, or {} for the brightness that it shows",
            advice(Remedy::StoredValues, spelling),
            set(Opt::IntensityChannel, "grey")
        ),
        Remedy::Align => format!(
            "add {} to sample it at the input's pixels, or {} to lay grids of one shape on each \
             other pixel for pixel",
            set(Opt::Align, "nearest"),
            set(Opt::Align, "index")
        ),
        Remedy::AlignByIndex => format!(
            "resample it to the input's grid, or add {} to lay grids of one shape on each other \
             pixel for pixel",
            set(Opt::Align, "index")
        ),
    }
}

impl PartialEq for FileError {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

impl Eq for FileError {}

#[doc(hidden)]
impl From<raster::Error> for FileError {
    fn from(error: raster::Error) -> Self {
        Self(Arc::new(error))
    }
}

#[doc(hidden)]
impl From<raster::Error> for Error {
    fn from(error: raster::Error) -> Self {
        Self::File(error.into())
    }
}
