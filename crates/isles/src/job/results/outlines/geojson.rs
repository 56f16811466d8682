//! A GeoJSON feature collection with a feature on each line: a plain one, or one for QuPath.

use isles_io::raster::Crs;

use super::json::{Rows, put_float, string};
use super::properties::{Field, Property, classes, fields};
use super::{Features, Sink};
use crate::{Outlines, Result};

/// Longitude and latitude, which GDAL names by the code that has them in GeoJSON's order.
const WGS_84: u32 = 4326;

#[derive(Default)]
pub struct Collection {
    is_begun: bool,
    has_feature: bool,
}

impl Collection {
    /// Adds features whose properties are their rows. The first grid's coordinate system is that of all.
    pub fn add(&mut self, sink: Sink<'_>, file: &str, features: &Features) -> Result<()> {
        let (outlines, rows) = (features.outlines()?, Rows::new(fields(file, &features.sheet)));
        self.begin(sink, features.crs.as_ref())?;
        self.write(sink, &outlines, "", |row, text| rows.put(row, text, Some))
    }

    /// Adds detections. QuPath reads no property that it does not know, and counts in pixels.
    pub fn add_detections(
        &mut self,
        sink: Sink<'_>,
        file: &str,
        features: &Features,
    ) -> Result<()> {
        let (outlines, sheet) = (features.outlines_in(None)?, &features.sheet);
        let (columns, constants) =
            fields(file, sheet).into_iter().partition(|(_, field)| matches!(field, Field::Each(_)));
        let (measurements, metadata) = (Rows::new(columns), Rows::new(constants));
        let words = [
            (r#","name":"#, sheet.get("label"), ""),
            (r#","classification":{"name":"#, classes(sheet), "}"),
        ];
        let (z, t) = (features.origin.page.unwrap_or(0), features.origin.frame.unwrap_or(0));
        let plane = format!(r#","plane":{{"c":-1,"z":{z},"t":{t}}}"#);
        self.begin(sink, None)?;
        self.write(sink, &outlines, if z + t > 0 { &plane } else { "" }, |row, text| {
            text.extend(br#"{"objectType":"detection""#);
            for (before, column, after) in words {
                if let Some(column) = column {
                    let word = string(&Field::Each(column).at(row).to_text());
                    text.extend([before, &word, after].concat().bytes());
                }
            }
            text.extend(br#","measurements":"#);
            measurements.put(row, text, measurement);
            text.extend(br#","metadata":"#);
            metadata.put(row, text, Some);
            text.push(b'}');
        })
    }

    pub fn finish(mut self, sink: Sink<'_>) -> Result<()> {
        self.begin(sink, None)?;
        sink(b"\n]}\n")
    }

    fn begin(&mut self, sink: Sink<'_>, crs: Option<&Crs>) -> Result<()> {
        if std::mem::replace(&mut self.is_begun, true) {
            return Ok(());
        }
        sink(br#"{"type":"FeatureCollection","#)?;
        if let Some(crs) = crs {
            // GDAL also takes well-known text for a name.
            let name = string(&match crs.epsg() {
                Some(WGS_84) => "urn:ogc:def:crs:OGC:1.3:CRS84".into(),
                Some(code) => format!("urn:ogc:def:crs:EPSG::{code}"),
                None => crs.wkt().unwrap_or_default().into(),
            });
            sink(format!(r#""crs":{{"type":"name","properties":{{"name":{name}}}}},"#).as_bytes())?;
        }
        sink(br#""features":["#)
    }

    /// Each geometry ends with these further `members`.
    fn write(
        &mut self,
        sink: Sink<'_>,
        outlines: &Outlines,
        members: &str,
        put_properties: impl Fn(usize, &mut Vec<u8>),
    ) -> Result<()> {
        let mut text = Vec::new();
        for (row, polygons) in outlines.iter().enumerate() {
            text.extend(std::mem::replace(&mut self.has_feature, true).then_some(b','));
            text.extend(b"\n{\"type\":\"Feature\",\"properties\":");
            put_properties(row, &mut text);
            let is_multi = polygons.len() != 1;
            let (kind, open, close) = if is_multi { ("Multi", "[", "]") } else { ("", "", "") };
            for part in [r#","geometry":{"type":""#, kind, r#"Polygon","coordinates":"#, open] {
                text.extend(part.as_bytes());
            }
            for (nth, rings) in polygons.enumerate() {
                text.extend(if nth == 0 { &b"["[..] } else { b",[" });
                for (nth, ring) in rings.enumerate() {
                    text.extend((nth > 0).then_some(b','));
                    put_ring(ring, &mut text);
                    sink(&text)?;
                    text.clear();
                }
                text.push(b']');
            }
            [close, members, "}}"].iter().for_each(|part| text.extend(part.as_bytes()));
        }
        sink(&text)
    }
}

/// QuPath's measurements are numbers, and it fails on anything else.
fn measurement(entry: Property) -> Option<Property> {
    match entry {
        Property::Flag(flag) => Some(Property::Signed(flag.into())),
        Property::Single(float) if !float.is_finite() => None,
        Property::Double(float) if !float.is_finite() => None,
        Property::Text(_) | Property::Missing => None,
        number => Some(number),
    }
}

fn put_ring(ring: &[[f64; 2]], text: &mut Vec<u8>) {
    for (nth, &[x, y]) in ring.iter().enumerate() {
        text.extend(if nth == 0 { b"[[" } else { b",[" });
        put_float(x, text);
        text.push(b',');
        put_float(y, text);
        text.push(b']');
    }
    text.push(b']');
}
