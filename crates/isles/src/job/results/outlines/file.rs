//! A file of outlines, and its formats.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use isles_io::output::{OVERWRITES_INPUT, OutputFile};
use isles_io::raster::{self, ReadFiles};

use super::Features;
use super::coco::Instances;
use super::flatgeobuf::Layer;
use super::geojson::Collection;
use crate::job::messages::{Refusal, Warning};
use crate::job::results::output::unwritable;
use crate::job::source::is_stdin;
use crate::{Error, Opt, Result};

/// A format of outlines. It is parsed from one of its [`NAMES`](Self::NAMES).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutlineFormat {
    /// GeoJSON, with each row of the table as a feature's properties.
    GeoJson,
    /// FlatGeobuf, with the same columns and a spatial index.
    FlatGeobuf,
    /// A drawing of one picture.
    #[cfg(feature = "draw")]
    Svg,
    /// GeoJSON whose features QuPath takes as detections.
    QuPath,
    /// COCO's instances of any number of pictures, as run lengths.
    Coco,
}

impl OutlineFormat {
    /// The names of the formats.
    pub const NAMES: [&str; 5] = ["geojson", "fgb", "svg", "qupath", "coco"];

    /// The format that is `named`, or else that of the extension of `path`. The two must agree.
    pub fn of(path: &Path, named: Option<Self>) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let implied = match &*extension {
            "geojson" | "json" => Some(Self::GeoJson),
            "fgb" | "svg" => extension.parse().ok(),
            _ => None,
        };
        match (implied, named) {
            (Some(Self::GeoJson), Some(Self::QuPath)) => Ok(Self::QuPath),
            (Some(_), Some(Self::Coco)) if extension == "json" => Ok(Self::Coco),
            (Some(implied), Some(named)) if implied != named => {
                Err(Refusal::OtherFormat { extension }.into())
            }
            (_, Some(format)) | (Some(format), _) => Ok(format),
            (None, None) if is_stdin(path) => Ok(Self::GeoJson),
            (None, None) => Err(failed(
                path,
                io::Error::other("outlines are written as .fgb, .geojson or .svg"),
            )),
        }
    }
}

impl FromStr for OutlineFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match &*text.to_lowercase() {
            "geojson" => Self::GeoJson,
            "fgb" => Self::FlatGeobuf,
            #[cfg(feature = "draw")]
            "svg" => Self::Svg,
            "qupath" => Self::QuPath,
            "coco" => Self::Coco,
            _ => Err(Error::OptionValue {
                option: Opt::Format,
                expected: "geojson, fgb, svg, qupath or coco",
            })?,
        })
    }
}

/// A file that takes the [`Features`] of one grid after another. It appears whole or not at all.
pub struct OutlineFile {
    path: PathBuf,
    out: BufWriter<OutputFile>,
    body: Body,
    warnings: Vec<Warning>,
}

enum Body {
    GeoJson(Collection),
    FlatGeobuf(Box<Layer>),
    #[cfg(feature = "draw")]
    Svg,
    QuPath(Collection),
    Coco(Instances),
}

impl OutlineFile {
    /// Starts the file, or standard output for `-`. It is an error if that would replace any of the
    /// files that are `read`.
    pub fn create(path: &Path, format: OutlineFormat, read: &[impl AsRef<Path>]) -> Result<Self> {
        if !is_stdin(path) && ReadFiles::new(read).is_harmed_by(path) {
            return Err(failed(path, io::Error::other(OVERWRITES_INPUT)));
        }
        let file = OutputFile::create(path, read).map_err(|error| failed(path, error))?;
        let body = match format {
            OutlineFormat::GeoJson => Body::GeoJson(Collection::default()),
            OutlineFormat::FlatGeobuf => Body::FlatGeobuf(Box::default()),
            #[cfg(feature = "draw")]
            OutlineFormat::Svg => Body::Svg,
            OutlineFormat::QuPath => Body::QuPath(Collection::default()),
            OutlineFormat::Coco => Body::Coco(Instances::default()),
        };
        let out = BufWriter::with_capacity(1 << 16, file);
        Ok(Self { path: path.into(), out, body, warnings: Vec::new() })
    }

    /// Adds a grid. `name` is its `file`, or COCO's `file_name`. That of an array may be empty.
    pub fn add(&mut self, name: &str, features: &Features) -> Result<()> {
        if matches!(self.body, Body::GeoJson(_) | Body::FlatGeobuf(_)) && features.is_map {
            match &features.crs {
                Some(crs) if crs.definition().is_none() => Err(Refusal::UnnamedCrs)?,
                None if self.warnings.is_empty() => self.warnings.push(Warning::NoCrs),
                _ => {}
            }
        }
        let sink =
            &mut |bytes: &[u8]| self.out.write_all(bytes).map_err(|it| failed(&self.path, it));
        match &mut self.body {
            Body::GeoJson(collection) => collection.add(sink, name, features),
            Body::FlatGeobuf(layer) => layer.add(name, features),
            #[cfg(feature = "draw")]
            Body::Svg if features.origin.grids > 1 => {
                let option = if features.origin.pages > 1 { Opt::Pages } else { Opt::Frame };
                Err(Refusal::SeveralDrawings { option }.into())
            }
            #[cfg(feature = "draw")]
            Body::Svg => super::svg::write(sink, name, features),
            Body::QuPath(collection) => collection.add_detections(sink, name, features),
            Body::Coco(instances) => instances.add(sink, name, features),
        }
    }

    /// Puts the file in place, and gives the warnings about it.
    pub fn finish(mut self) -> Result<Vec<Warning>> {
        let sink =
            &mut |bytes: &[u8]| self.out.write_all(bytes).map_err(|it| failed(&self.path, it));
        match self.body {
            Body::GeoJson(collection) | Body::QuPath(collection) => collection.finish(sink)?,
            Body::FlatGeobuf(layer) => layer.finish(sink)?,
            #[cfg(feature = "draw")]
            Body::Svg => {}
            Body::Coco(instances) => instances.finish(sink)?,
        }
        let file = self.out.into_inner().map_err(io::IntoInnerError::into_error);
        file.and_then(OutputFile::commit).map_err(|error| failed(&self.path, error))?;
        Ok(self.warnings)
    }
}

fn failed(path: &Path, error: io::Error) -> Error {
    unwritable(path, raster::Error::Io(error))
}
