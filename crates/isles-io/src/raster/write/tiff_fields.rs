//! The fields that describe a written TIFF: its samples, their meaning and their place.

use std::fmt::Write;

use super::packing;
use crate::raster::geometry::{Basis, Crs, Geometry};
use crate::raster::meaning::{Scaling, Shading};
use crate::raster::tags::{self, Field, LONG, RATIONAL, SHORT, geo_key, photometric};
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Header, Meaning, Transparency};

const GROUP_4: u64 = 4;
const DEFLATE: u64 = 8;

/// The values of the resolution's unit.
const NO_UNIT: u64 = 1;
const INCH: u64 = 2;
const CENTIMETRE: u64 = 3;

/// GDAL reads no more bytes of a citation.
const MOST_CITED: usize = 2400;

/// The fields that every page has.
pub fn of_page(header: &Header, strip_rows: usize) -> Vec<Field> {
    let (bits, channels) = (packing::bits(header), header.channels());
    let sample_format = match header.sample.kind() {
        'u' => 1,
        'i' => 2,
        _ => 3,
    };
    let photometric = match (&header.meaning, &header.shading) {
        _ if header.palette().is_some() => photometric::PALETTE,
        (Meaning::Colour, _) => photometric::RGB,
        (_, Shading::WhiteIsZero) => photometric::WHITE_IS_ZERO,
        _ => photometric::BLACK_IS_ZERO,
    };
    let mut fields = layout(header, strip_rows, photometric, &vec![bits as u64; channels]);
    fields.push(Field::unsigned(tags::SAMPLE_FORMAT, SHORT, &vec![sample_format; channels]));
    fields.extend(header.palette().map(|colours| colour_map(header, colours, 1 << bits)));
    if header.transparency == Transparency::Alpha {
        fields.push(Field::unsigned(tags::EXTRA_SAMPLES, SHORT, &[2]));
    }
    fields.extend(header.no_data.map(|value| Field::text(tags::NO_DATA, &value.to_string())));
    fields.extend(header.scaling.as_ref().map(|scaling| gdal_metadata(scaling, header.colours())));

    // The input's own fields say most exactly what its geometry was made of.
    let kept = header.kept_fields.iter().filter(|field| match header.geometry.basis {
        Basis::Specimen if tags::RESOLUTION.contains(&field.tag) => false,
        // Beside intensities, a colour map is a lookup table that some programs show them through.
        _ => field.tag != tags::COLOUR_MAP || photometric != photometric::PALETTE,
    });
    fields.extend(kept.cloned());
    let has = |tags: &[u16]| fields.iter().any(|field| tags.contains(&field.tag));
    let (geometry, mut made) = (&header.geometry, Vec::new());
    match geometry.basis {
        Basis::Paper | Basis::Specimen if !has(&tags::RESOLUTION) => made = resolution(geometry),
        Basis::Map if !has(&[tags::PIXEL_SCALE, tags::TRANSFORMATION]) => {
            made = georeferencing(geometry);
            if let Some(crs) = geometry.crs.as_ref().filter(|_| !has(&[tags::GEO_KEYS])) {
                made.extend(geo_keys(crs).unwrap_or_default());
            }
        }
        _ => {}
    }
    [fields, made].concat()
}

/// The fields of GDAL's mask for a page.
pub fn of_mask(header: &Header, strip_rows: usize) -> Vec<Field> {
    let mut fields = layout(header, strip_rows, photometric::MASK, &[1]);
    fields.push(Field::unsigned(tags::NEW_SUBFILE_TYPE, LONG, &[tags::IS_MASK]));
    fields
}

fn layout(header: &Header, strip_rows: usize, photometric: u64, bits: &[u64]) -> Vec<Field> {
    let is_fax = header.is_fax && photometric != photometric::MASK;
    vec![
        Field::unsigned(tags::WIDTH, LONG, &[header.row_pixels() as u64]),
        Field::unsigned(tags::HEIGHT, LONG, &[header.shape[header.shape.len() - 2] as u64]),
        Field::unsigned(tags::BITS_PER_SAMPLE, SHORT, bits),
        Field::unsigned(tags::COMPRESSION, SHORT, &[if is_fax { GROUP_4 } else { DEFLATE }]),
        Field::unsigned(tags::PHOTOMETRIC, SHORT, &[photometric]),
        Field::unsigned(tags::SAMPLES_PER_PIXEL, SHORT, &[bits.len() as u64]),
        Field::unsigned(tags::ROWS_PER_STRIP, LONG, &[strip_rows as u64]),
        Field::unsigned(tags::PLANAR_CONFIGURATION, SHORT, &[1]),
    ]
}

/// The input's own map with all its 16 bits, or else one made from the palette.
fn colour_map(header: &Header, colours: &[[u8; 4]], entries: usize) -> Field {
    let is_own = |field: &&Field| field.tag == tags::COLOUR_MAP && field.count() == 3 * entries;
    header.kept_fields.iter().find(is_own).cloned().unwrap_or_else(|| {
        let level = |at: usize| colours.get(at % entries).map_or(0, |colour| colour[at / entries]);
        let levels: Vec<u64> = (0..3 * entries).map(|at| 257 * u64::from(level(at))).collect();
        Field::unsigned(tags::COLOUR_MAP, SHORT, &levels)
    })
}

fn gdal_metadata(Scaling { scale, offset, unit }: &Scaling, bands: usize) -> Field {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // GDAL escapes the text once more than XML asks.
    let unit = escape(&escape(&unit.replace(char::is_control, " ")));
    let items = [("offset", offset.to_string()), ("scale", scale.to_string()), ("unittype", unit)];
    let mut xml = String::from("<GDALMetadata>\n");
    for band in 0..bands {
        for (role, text) in items.iter().filter(|(_, text)| !text.is_empty()) {
            let name = role.to_uppercase();
            xml +=
                &format!("<Item name=\"{name}\" sample=\"{band}\" role=\"{role}\">{text}</Item>\n");
        }
    }
    Field::text(tags::GDAL_METADATA, &(xml + "</GDALMetadata>"))
}

/// Drops what the fields cannot say of a specimen's spacing.
pub fn keep_spacing(header: &mut Header) {
    if header.geometry.contradiction.is_some() {
        header.kept_fields.retain(|field| !tags::RESOLUTION.contains(&field.tag));
    }
    header.geometry.straighten();
    if header.geometry.basis != Basis::Specimen {
        return;
    }
    if pixels_per_unit(&header.geometry).into_iter().any(|pixels| fraction(pixels).contains(&0)) {
        header.geometry = Geometry::default();
    } else if header.shape.len() == 3 && description(header).is_none() {
        header.geometry.has_depth = false;
    }
}

/// Drops a coordinate system that the fields cannot name.
pub fn keep_crs(header: &mut Header) {
    if !header.kept_fields.iter().any(|field| field.tag == tags::GEO_KEYS) {
        header.geometry.crs.take_if(|crs| geo_keys(crs).is_none());
    }
}

fn pixels_per_unit(geometry: &Geometry) -> [f64; 2] {
    [0, 1].map(|axis| 1.0 / (times(geometry) * geometry.affine.step(axis)))
}

fn resolution(geometry: &Geometry) -> Vec<Field> {
    // ImageJ takes the unit from its description.
    let own = pixels_per_unit(geometry);
    let (code, pixels) = match (geometry.basis, geometry.resolution(Unit::Centimetre)) {
        _ if geometry.scale == Scale::of(Unit::Inch) => (INCH, own),
        (Basis::Paper, Some(pixels)) => (CENTIMETRE, pixels),
        _ => (NO_UNIT, own),
    };
    let rational = |tag, value| {
        let bytes = fraction(value).into_iter().flat_map(u32::to_le_bytes).collect();
        Field { tag, kind: RATIONAL, bytes }
    };
    vec![
        rational(tags::X_RESOLUTION, pixels[0]),
        rational(tags::Y_RESOLUTION, pixels[1]),
        Field::unsigned(tags::RESOLUTION_UNIT, SHORT, &[code]),
    ]
}

/// How many of its unit one step of the coordinates is.
fn times(geometry: &Geometry) -> f64 {
    if let Scale::Length(times, _) = geometry.scale { times } else { 1.0 }
}

/// The last convergent of the continued fraction of `value` whose terms fit in 32 bits.
fn fraction(value: f64) -> [u32; 2] {
    let (mut before, mut best, mut rest) = ([0.0, 1.0], [1.0, 0.0], value);
    loop {
        let next = [0, 1].map(|term| rest.floor() * best[term] + before[term]);
        if !next.iter().all(|&term| term <= u32::MAX.into()) {
            return best.map(|term: f64| term as u32);
        }
        (before, best, rest) = (best, next, 1.0 / rest.fract());
    }
}

fn georeferencing(geometry: &Geometry) -> Vec<Field> {
    match geometry.affine.0 {
        [[width, 0.0, _, x], [0.0, height @ ..0.0, _, y], _] if width > 0.0 => vec![
            Field::doubles(tags::PIXEL_SCALE, &[width, -height, 0.0]),
            Field::doubles(tags::TIE_POINTS, &[0.0, 0.0, 0.0, x, y, 0.0]),
        ],
        [x, y, _] => {
            let matrix = [x, y, [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            vec![Field::doubles(tags::TRANSFORMATION, matrix.as_flattened())]
        }
    }
}

/// The keys that name a coordinate system: by its code, or else in well-known text as ESRI does.
fn geo_keys(crs: &Crs) -> Option<Vec<Field>> {
    let mut keys = vec![[geo_key::RASTER_TYPE, 0, 1, 1]];
    let mut fields = Vec::new();
    let model = match crs.epsg().map(u64::from).filter(|&code| code < geo_key::USER_DEFINED) {
        Some(code) if crs.is_geographic() => {
            keys.push([geo_key::GEOGRAPHIC_CODE, 0, 1, code]);
            geo_key::GEOGRAPHIC
        }
        Some(code) => {
            keys.push([geo_key::PROJECTED_CODE, 0, 1, code]);
            if crs.scale == Scale::of(Unit::Metre) {
                keys.push([geo_key::LINEAR_UNIT, 0, 1, geo_key::METRE]);
            }
            geo_key::PROJECTED
        }
        None => {
            let wkt = crs.wkt()?.replace(|c: char| c == '|' || !(' '..='~').contains(&c), " ");
            let text = Some(format!("{}{wkt}|", geo_key::WKT_PREFIX));
            let text = text.filter(|text| text.len() < MOST_CITED)?;
            keys.push([geo_key::PROJECTED_CITATION, tags::GEO_TEXTS.into(), text.len() as u64, 0]);
            fields.push(Field::text(tags::GEO_TEXTS, &text));
            geo_key::USER_DEFINED
        }
    };
    let head = [[1, 1, 0, keys.len() as u64 + 1], [geo_key::MODEL, 0, 1, model]];
    fields.push(Field::unsigned(tags::GEO_KEYS, SHORT, [&head[..], &keys].concat().as_flattened()));
    Some(fields)
}

/// ImageJ's description, for the first page, if there is something that only it can say.
pub fn description(header: &Header) -> Option<Field> {
    let (geometry, planes) = (&header.geometry, header.shape.iter().rev().nth(2).copied());
    let (is_calibrated, frames) = (geometry.basis == Basis::Specimen, header.frames);
    let slices = planes.filter(|_| header.has_slices || frames > 1);
    let is_shaded = header.shades_for_display && header.shading != Shading::Plain;
    // The description would make a palette of colours a mere lookup table.
    let is_wanted = (is_calibrated || is_shaded || slices.is_some())
        && !matches!(header.meaning, Meaning::Palette(_));
    if !is_wanted && frames == 1 {
        return None;
    }
    let mut text = format!("ImageJ=1.11a\nimages={}\n", planes.unwrap_or(1).saturating_mul(frames));
    let mut line = |key: &str, value: &dyn std::fmt::Display| {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "{key}={value}");
    };
    slices.inspect(|slices| line("slices", slices));
    if frames > 1 {
        line("frames", &frames);
        line("hyperstack", &true);
    }
    if is_calibrated {
        match &geometry.scale {
            Scale::Length(_, Unit::Inch) => line("unit", &"inch"),
            Scale::Length(_, unit) => line("unit", unit),
            Scale::Other(name) if name == "pixels" => line("unit", &"pixel"),
            Scale::Other(name) => line("unit", &name.replace(|c: char| !c.is_ascii_graphic(), "_")),
            Scale::Unnamed => {}
        }
        let matrix = geometry.affine.0;
        match planes {
            Some(_) if geometry.has_depth => line("spacing", &(times(geometry) * matrix[2][2])),
            // Otherwise the planes would be one unit apart.
            Some(_) => line("zunit", &"pixel"),
            None => {}
        }
        for (axis, key) in ["xorigin", "yorigin", "zorigin"].into_iter().enumerate() {
            let origin = -matrix[axis][3] / matrix[axis][axis] - if axis == 2 { 0.5 } else { 0.0 };
            if origin.abs() > 1e-9 && (axis < 2 || (planes.is_some() && geometry.has_depth)) {
                line(key, &origin);
            }
        }
        if matrix[1][1] < 0.0 {
            line("inverty", &true);
        }
    }
    Some(Field::text(tags::DESCRIPTION, &text))
}
