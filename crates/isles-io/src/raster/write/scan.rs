//! Writing NRRD and MetaImage: a header of text, and deflated samples after it or in a file beside it.

use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use flate2::write::{GzEncoder, ZlibEncoder};

use super::gzip::LEVEL;
use super::target::{Encoder, Holds, Sink, Writing, keep_pixels_and_spacing};
use crate::raster::geometry::Placement;
use crate::raster::read::formats::scan::space::LPS;
use crate::raster::read::formats::scan::{metaimage, nrrd};
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Error, Geometry, Header, Result};
use crate::text::quoted;

const HOLDS: &[Holds] = &[Holds::AnyNumbers, Holds::Truths, Holds::Volumes];
const IS_BIG_ENDIAN: bool = cfg!(target_endian = "big");

/// For a detached header, these write only its data file.
pub const NRRD: Writing = Writing {
    extensions: &["nrrd", "nhdr"],
    holds: HOLDS,
    keep,
    start: |mut out, header, extension| {
        if extension == "nrrd" {
            writeln!(out, "{}", nrrd_fields(header))?;
        }
        Ok(Box::new(Nrrd(GzEncoder::new(out, LEVEL))))
    },
};

pub const METAIMAGE: Writing = Writing {
    extensions: &["mha", "mhd"],
    holds: HOLDS,
    keep,
    start: |mut out, header, extension| {
        let mut size_at = None;
        if extension == "mha" {
            write!(out, "{}CompressedDataSize = ", metaimage_fields(header))?;
            size_at = Some(out.stream_position()?);
            // This leaves room for the digits of any size.
            writeln!(out, "{:20}\nElementDataFile = LOCAL", "")?;
        }
        let start = out.stream_position()?;
        Ok(Box::new(MetaImage { out: ZlibEncoder::new(out, LEVEL), start, size_at }))
    },
};

/// A header that is a file of its own.
pub struct Detached {
    /// The path of its data file.
    pub data: PathBuf,
    name: String,
    is_nrrd: bool,
}

impl Detached {
    /// That of an output, if it has the extension of one.
    pub fn of(path: &Path, extension: &str) -> Result<Option<Self>> {
        let data = match extension {
            "nhdr" => path.with_extension("raw.gz"),
            "mhd" => path.with_extension("zraw"),
            _ => return Ok(None),
        };
        let name = data.file_name().unwrap_or_default();
        // Readers would take these for a pattern or a list.
        let is_plain = |name: &&str| {
            !name.contains(|it: char| it == '%' || it.is_control())
                && !name.starts_with(char::is_whitespace)
                && !name.starts_with("LIST")
        };
        let Some(name) = name.to_str().filter(is_plain).map(String::from) else {
            let name = quoted(name.display());
            return Err(Error::unfit(format!(
                "a header cannot name {name}: choose a plainer name"
            )));
        };
        Ok(Some(Self { data, name, is_nrrd: extension == "nhdr" }))
    }

    pub fn text(&self, header: &Header) -> String {
        if self.is_nrrd {
            format!("{}data file: {}\n", nrrd_fields(header), self.name)
        } else {
            format!("{}ElementDataFile = {}\n", metaimage_fields(header), self.name)
        }
    }
}

fn keep(header: &mut Header) {
    keep_pixels_and_spacing(header);
    let geometry = &mut header.geometry;
    // ITK reads a picture only in a space of two coordinates.
    let is_tilted = header.shape.len() == 2 && geometry.affine.0[2][..2] != [0.0; 2];
    if is_tilted || geometry.contradiction.is_some() {
        geometry.straighten();
    }
    // Readers would make up a distance between the planes.
    if matches!(header.shape[..], [(2..), _, _]) && !geometry.has_depth {
        *geometry = Geometry::default();
    }
}

/// What a header can say of a geometry.
enum Place {
    None,
    Sized(Vec<f64>),
    /// The step along each axis and the centre of the first pixel, in LPS and millimetres.
    Placed {
        steps: Vec<Vec<f64>>,
        origin: Vec<f64>,
    },
}

impl Place {
    /// Mere sizes are in `unit`, unless the geometry has none.
    fn of(header: &Header, unit: Unit) -> Self {
        let (geometry, axes) = (&header.geometry, 0..header.shape.len());
        let Some(affine) = geometry.transform() else { return Self::None };
        let times = |unit| geometry.scale.convert(1.0, &Scale::of(unit)).unwrap_or(1.0);
        let is_moved = geometry.placement != Placement::None && geometry.is_moved();
        if geometry.placement != Placement::Patient && !is_moved {
            return Self::Sized(axes.map(|axis| affine.step(axis) * times(unit)).collect());
        }
        let rows = affine.starting_at([0.5; 3]).scaled(times(Unit::Millimetre)).0;
        // Adding 0 turns -0 into 0.
        let column = |at: usize| Vec::from_iter(axes.clone().map(|n| LPS[n] * rows[n][at] + 0.0));
        Self::Placed { steps: axes.clone().map(column).collect(), origin: column(3) }
    }
}

fn joined<T: ToString>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(between)
}

fn nrrd_fields(header: &Header) -> String {
    let axes = header.shape.len();
    let each = |text: &str| vec![text; axes].join(" ");
    let name = nrrd::TYPES.iter().find(|known| known.0 == header.sample).map_or("", |it| it.1[0]);
    let unit = header.geometry.pixel_size(2).ok().and_then(|size| size.unit);
    let place = match (Place::of(header, unit.unwrap_or(Unit::Millimetre)), unit) {
        (Place::None, _) => String::new(),
        (Place::Sized(sides), None) => format!("spacings: {}\n", joined(sides, " ")),
        (Place::Sized(sides), Some(unit)) => {
            format!("spacings: {}\nunits: {}\n", joined(sides, " "), each(&format!("\"{unit}\"")))
        }
        (Place::Placed { steps, origin }, _) => {
            let vector = |parts: Vec<f64>| format!("({})", joined(parts, ","));
            format!(
                "{}\nspace directions: {}\nspace origin: {}\n",
                if axes == 3 { "space: left-posterior-superior" } else { "space dimension: 2" },
                joined(steps.into_iter().map(vector), " "),
                vector(origin)
            )
        }
    };
    format!(
        "NRRD0004\ntype: {name}\ndimension: {axes}\nsizes: {}\nkinds: {}\n{place}endian: {}\nencoding: gzip\n",
        joined(header.shape.iter().rev(), " "),
        each("domain"),
        if IS_BIG_ENDIAN { "big" } else { "little" },
    )
}

fn metaimage_fields(header: &Header) -> String {
    let name = metaimage::TYPES.iter().find(|known| known.0 == header.sample).map_or("", |it| it.1);
    let place = match Place::of(header, Unit::Millimetre) {
        Place::None => String::new(),
        Place::Sized(sides) => format!("ElementSpacing = {}\n", joined(sides, " ")),
        Place::Placed { steps, origin } => {
            let length = |step: &Vec<f64>| step.iter().fold(0.0, |sum: f64, &it| sum.hypot(it));
            let matrix = steps.iter().flat_map(|step| step.iter().map(move |it| it / length(step)));
            format!(
                "TransformMatrix = {}\nOffset = {}\nElementSpacing = {}\n",
                joined(matrix, " "),
                joined(origin, " "),
                joined(steps.iter().map(length), " ")
            )
        }
    };
    format!(
        "ObjectType = Image\nNDims = {}\nDimSize = {}\nElementType = {name}\n{place}\
         BinaryData = True\nBinaryDataByteOrderMSB = {}\nCompressedData = True\n",
        header.shape.len(),
        joined(header.shape.iter().rev(), " "),
        if IS_BIG_ENDIAN { "True" } else { "False" },
    )
}

struct Nrrd<'a>(GzEncoder<Box<dyn Sink + 'a>>);

impl Encoder for Nrrd<'_> {
    fn write(&mut self, rows: &[u8], _: Option<&[bool]>) -> Result<()> {
        Ok(self.0.write_all(rows)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.0.try_finish()?)
    }
}

struct MetaImage<'a> {
    out: ZlibEncoder<Box<dyn Sink + 'a>>,
    /// Where the samples start, and where a header before them gives their size, which ITK needs.
    start: u64,
    size_at: Option<u64>,
}

impl Encoder for MetaImage<'_> {
    fn write(&mut self, rows: &[u8], _: Option<&[bool]>) -> Result<()> {
        Ok(self.out.write_all(rows)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let mut out = self.out.finish()?;
        if let Some(at) = self.size_at {
            let size = out.stream_position()? - self.start;
            out.seek(SeekFrom::Start(at))?;
            write!(out, "{size}")?;
        }
        Ok(())
    }
}
