//! The header of MetaImage: lines of `Field = value`, up to `ElementDataFile`. Its coordinates are LPS.

use super::data::{Data, one_file};
use super::fields::{Fields, Lines};
use super::layout::{Layout, Role};
use super::space::{self, LPS};
use crate::raster::meaning::Scaling;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::grid_file::Reading;
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Error, Geometry, Result, SampleType};
use crate::text::quoted;

pub const READING: Reading = Reading {
    signature: Some(is_header),
    is_picture: false,
    open: |source, limit| parse(&source)?.open(source, limit),
};

/// The first name of a type is the one to write.
pub const TYPES: [(SampleType, &str); 12] = [
    (SampleType::I8, "MET_CHAR"),
    (SampleType::U8, "MET_UCHAR"),
    (SampleType::I16, "MET_SHORT"),
    (SampleType::U16, "MET_USHORT"),
    (SampleType::I32, "MET_INT"),
    (SampleType::U32, "MET_UINT"),
    (SampleType::I32, "MET_LONG"),
    (SampleType::U32, "MET_ULONG"),
    (SampleType::I64, "MET_LONG_LONG"),
    (SampleType::U64, "MET_ULONG_LONG"),
    (SampleType::F32, "MET_FLOAT"),
    (SampleType::F64, "MET_DOUBLE"),
];

const LAST_FIELD: &str = "ElementDataFile";

/// The format has no signature, but its fields begin at once, and `NDims` is among them.
fn is_header(start: &[u8]) -> bool {
    let lines = start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let mut fields = lines.filter(|line| !line.is_empty()).take_while(|line| line.contains(&b'='));
    fields.any(|line| line.starts_with(b"NDims"))
}

pub(super) fn parse(source: &SharedFile) -> Result<Layout> {
    let (mut lines, mut fields) = (Lines::new(source), Fields::default());
    while fields.text(LAST_FIELD).is_none()
        && let Some(line) = lines.next()?
    {
        if let Some((name, value)) = line.split_once('=') {
            fields.insert(name.trim(), value);
        }
    }
    if let Some(kind) = fields.text("ObjectType").filter(|kind| !kind.eq_ignore_ascii_case("Image"))
    {
        return Err(Error::unsupported(format!("the MetaIO object {}", quoted(kind))));
    }
    let flag = |name| fields.text(name).map(|text| text.starts_with(['T', 't', '1']));
    if flag("BinaryData") == Some(false) {
        return Err(Error::unfit("its pixels are text: save it as binary data"));
    }
    let name = fields.required("ElementType")?;
    let sample = TYPES.iter().find(|known| known.1 == name.trim_end_matches("_ARRAY"));
    let sample = sample.ok_or_else(|| Error::unsupported(format!("the type {}", quoted(name))))?.0;
    let big_endian =
        flag("BinaryDataByteOrderMSB").or(flag("ElementByteOrderMSB")).unwrap_or(false);

    let name = fields.required(LAST_FIELD)?;
    let file = (!name.eq_ignore_ascii_case("LOCAL")).then(|| one_file(name)).transpose()?;
    let first = if file.is_some() { 0 } else { lines.position() };
    let (offset, skip) = match fields.one::<i64>("HeaderSize")? {
        None | Some(0) => (first, Some(0)),
        Some(-1) => (first, None),
        Some(size) if size > 0 && size as u64 >= first => (size as u64, Some(0)),
        Some(_) => return Err(fields.wrong("HeaderSize")),
    };
    let data =
        Data { file, offset, lines: 0, is_deflated: flag("CompressedData") == Some(true), skip };

    let sizes = fields.sizes("NDims", "DimSize")?;
    let channels = fields.one("ElementNumberOfChannels")?.unwrap_or(1);
    if channels == 0 {
        return Err(fields.wrong("ElementNumberOfChannels"));
    }
    let mut axes = vec![(Role::Channels, channels)];
    axes.extend(sizes.iter().map(|&size| (Role::Space, size)));
    let scaling = Scaling::new(
        fields.one("ElementToIntensityFunctionSlope")?,
        fields.one("ElementToIntensityFunctionOffset")?,
        None,
    );
    let geometry = geometry(&fields, sizes.len())?;
    Ok(Layout { sample, big_endian, axes, has_roles: true, geometry, scaling, data })
}

/// As in ITK, `AnatomicalOrientation` has no say.
fn geometry(fields: &Fields, axes: usize) -> Result<Geometry> {
    let numbers = |names: &[&str], count| fields.list::<f64>(fields.name_among(names), count);
    let sides = numbers(&["ElementSpacing", "ElementSize"], axes)?;
    let origin = numbers(&["Origin", "Offset", "Position"], axes)?;
    let matrix = numbers(&["TransformMatrix", "Rotation", "Orientation"], axes * axes)?;
    let scale = match fields.text("DistanceUnits") {
        None | Some("?") => Scale::of(Unit::Millimetre),
        Some(name) => Scale::named(name),
    };
    let is_placed = origin.is_some() || matrix.is_some();
    let sides = match sides {
        Some(sides) if is_placed || sides.iter().any(|&side| side < 0.0) => sides,
        Some(sides) => return Ok(space::sized(&sides, scale)),
        None if is_placed => vec![1.0; axes],
        None => return Ok(Geometry::default()),
    };
    // Each row of the matrix is the direction of an axis.
    let step = |axis: usize| {
        let direction = match &matrix {
            Some(matrix) => space::vector(&matrix[axis * axes..][..axes]),
            None => [0, 1, 2].map(|other| f64::from(other == axis)),
        };
        direction.map(|part| part * sides[axis])
    };
    let steps = Vec::from_iter((0..axes.min(3)).map(step));
    Ok(space::placed(&steps, space::vector(&origin.unwrap_or_default()), LPS, scale))
}
