//! The header of NRRD: lines of `field: value`, up to an empty one.

use super::data::{Data, one_file};
use super::fields::{Fields, Lines};
use super::layout::{Layout, Role};
use super::space::{self, LPS};
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::grid_file::Reading;
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Error, Geometry, Result, SampleType};
use crate::text::quoted;

pub const READING: Reading = Reading {
    signature: Some(|start| start.starts_with(b"NRRD00")),
    is_picture: false,
    open: |source, limit| parse(&source)?.open(source, limit),
};

/// Each type's names. The first is the one to write, and may also end in `_t`.
pub const TYPES: [(SampleType, &[&str]); 10] = [
    (SampleType::I8, &["int8", "signed char"]),
    (SampleType::U8, &["uint8", "uchar", "unsigned char"]),
    (SampleType::I16, &["int16", "short", "short int", "signed short", "signed short int"]),
    (SampleType::U16, &["uint16", "ushort", "unsigned short", "unsigned short int"]),
    (SampleType::I32, &["int32", "int", "signed int"]),
    (SampleType::U32, &["uint32", "uint", "unsigned int"]),
    (
        SampleType::I64,
        &[
            "int64",
            "longlong",
            "long long",
            "long long int",
            "signed long long",
            "signed long long int",
        ],
    ),
    (SampleType::U64, &["uint64", "ulonglong", "unsigned long long", "unsigned long long int"]),
    (SampleType::F32, &["float"]),
    (SampleType::F64, &["double"]),
];

/// An axis's step in space, if it has one.
type Direction = Option<Vec<f64>>;

pub(super) fn parse(source: &SharedFile) -> Result<Layout> {
    let (fields, end) = fields(source)?;
    let lower = |name| fields.required(name).map(str::to_ascii_lowercase);
    let name = lower("type")?;
    let sample = TYPES.iter().find(|known| known.1.contains(&name.trim_end_matches("_t")));
    let sample = sample.ok_or_else(|| Error::unsupported(format!("the type {}", quoted(&name))))?.0;
    let is_deflated = match &*lower("encoding")? {
        "raw" => false,
        "gz" | "gzip" => true,
        other => {
            let cause = format!("its encoding is {}: save it as raw or gzip", quoted(other));
            return Err(Error::unfit(cause));
        }
    };
    let big_endian = sample.size() > 1
        && match &*lower("endian")? {
            "little" => false,
            "big" => true,
            _ => return Err(fields.wrong("endian")),
        };
    let file = fields.text("data file").map(one_file).transpose()?;
    let data = Data {
        offset: if file.is_some() { 0 } else { end },
        file,
        lines: fields.one("line skip")?.unwrap_or(0),
        is_deflated,
        skip: match fields.text("byte skip") {
            Some("-1") => None,
            _ => fields.one("byte skip")?.or(Some(0)),
        },
    };

    let sizes = fields.sizes("dimension", "sizes")?;
    let kinds = fields.list::<String>("kinds", sizes.len())?;
    let directions = vectors(&fields, "space directions", sizes.len())?;
    let role = |axis: usize| {
        let has_direction = directions.as_ref().map(|all| all[axis].is_some());
        match (kinds.as_ref().map(|all| all[axis].to_ascii_lowercase()).as_deref(), has_direction) {
            (Some("time"), _) => Role::Time,
            (Some("rgb-color" | "rgba-color"), _) => Role::Colours,
            (_, Some(true)) | (None | Some("domain" | "space" | "none" | "???"), None) => {
                Role::Space
            }
            _ => Role::Channels,
        }
    };
    let axes = Vec::from_iter((0..sizes.len()).map(role).zip(sizes.iter().copied()));
    let in_space =
        Vec::from_iter((0..axes.len()).filter(|&axis| axes[axis].0 == Role::Space).take(3));
    let geometry = match &directions {
        Some(directions) => oriented(&fields, &in_space, directions)?,
        None => spaced(&fields, &in_space, axes.len())?,
    };
    let has_roles = kinds.is_some() || directions.is_some();
    Ok(Layout { sample, big_endian, axes, has_roles, geometry, scaling: None, data })
}

/// The fields, and where the header ends.
fn fields(source: &SharedFile) -> Result<(Fields, u64)> {
    let (mut lines, mut fields) = (Lines::new(source), Fields::default());
    lines.next()?;
    while let Some(line) = lines.next()?.filter(|line| !line.is_empty()) {
        match line.split_once(':') {
            _ if line.starts_with('#') => {}
            // `key:=value` is a program's own note.
            Some((_, value)) if value.starts_with('=') => {}
            Some((name, value)) => fields.insert(name, value),
            // What follows is the list of data files.
            None if fields.text("data file").is_some() => break,
            None => {
                return Err(Error::damaged(format!("its header has the line {}", quoted(line))));
            }
        }
    }
    Ok((fields, lines.position()))
}

/// A field of `count` vectors such as `(1,0,0)`, any of which may be `none`.
fn vectors(fields: &Fields, name: &str, count: usize) -> Result<Option<Vec<Direction>>> {
    let parse = |mut rest: &str| {
        let mut all = Vec::new();
        for _ in 0..count {
            if let Some(after) = rest.strip_prefix("none") {
                all.push(None);
                rest = after.trim_start();
                continue;
            }
            let (inside, after) = rest.strip_prefix('(')?.split_once(')')?;
            let parts = inside.split(',').map(|part| part.trim().parse().ok());
            let vector: Vec<f64> = parts.collect::<Option<_>>()?;
            all.push((!vector.iter().all(|part| part.is_nan())).then_some(vector));
            rest = after.trim_start();
        }
        rest.is_empty().then_some(all)
    };
    fields.text(name).map(|text| parse(text).ok_or_else(|| fields.wrong(name))).transpose()
}

/// The geometry of a header that gives the directions of its axes. Like ITK, it takes a space that has
/// no anatomical name for LPS, and one without a unit for millimetres.
fn oriented(fields: &Fields, in_space: &[usize], directions: &[Direction]) -> Result<Geometry> {
    let name = fields.text("space").unwrap_or_default().to_ascii_lowercase();
    let signs = match name.trim_end_matches("-time").replace('-', " ").as_str() {
        "right anterior superior" | "ras" | "rast" => [1.0; 3],
        "left anterior superior" | "las" | "last" => [-1.0, 1.0, 1.0],
        _ => LPS,
    };
    let step = |&axis: &usize| directions[axis].as_deref().map(space::vector);
    let steps = Vec::from_iter(in_space.iter().filter_map(step));
    let origin = vectors(fields, "space origin", 1)?.and_then(|mut one| one.pop()?);
    let units = texts(fields, "space units");
    let scale = match one_scale(units.into_iter().take(3)) {
        Scale::Unnamed => Scale::of(Unit::Millimetre),
        scale => scale,
    };
    Ok(space::placed(&steps, space::vector(&origin.unwrap_or_default()), signs, scale))
}

/// The geometry of a header that gives at most the spacing and the start of each axis.
fn spaced(fields: &Fields, in_space: &[usize], axes: usize) -> Result<Geometry> {
    let of_space = |all: Vec<f64>| Vec::from_iter(in_space.iter().map(|&axis| all[axis]));
    let Some(sides) = fields.list("spacings", axes)?.map(of_space) else {
        return Ok(Geometry::default());
    };
    let units = texts(fields, "units");
    let scale = one_scale(in_space.iter().filter_map(|&axis| units.get(axis).copied()));
    let starts = fields.list("axis mins", axes)?.map(of_space);
    let starts = starts.filter(|starts| starts.iter().all(|start| start.is_finite()));
    if starts.is_none() && !sides.iter().any(|&side| side < 0.0) {
        return Ok(space::sized(&sides, scale));
    }
    let centres = fields.list::<String>(fields.name_among(&["centers", "centerings"]), axes)?;
    let (mut steps, mut origin) = (vec![[0.0; 3]; sides.len()], [0.0; 3]);
    for (nth, &axis) in in_space.iter().enumerate() {
        steps[nth][nth] = sides[nth];
        if let Some(starts) = &starts {
            let is_node = centres.as_ref().is_some_and(|all| all[axis] == "node");
            origin[nth] = starts[nth] + if is_node { 0.0 } else { sides[nth] / 2.0 };
        }
    }
    Ok(space::placed(&steps, origin, LPS, scale))
}

/// The texts of a field that has each in quotes.
fn texts<'f>(fields: &'f Fields, name: &str) -> Vec<&'f str> {
    let text = fields.text(name).unwrap_or_default();
    if text.contains('"') {
        text.split('"').skip(1).step_by(2).collect()
    } else {
        text.split_whitespace().collect()
    }
}

/// What all axes count in.
fn one_scale<'u>(units: impl Iterator<Item = &'u str>) -> Scale {
    let mut scales = units.map(Scale::named).filter(|scale| *scale != Scale::Unnamed);
    let first = scales.next().unwrap_or_default();
    if scales.all(|other| other == first) { first } else { Scale::Other("mixed units".into()) }
}
