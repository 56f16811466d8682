//! A GeoJSON feature collection, with a feature on each line.

use std::io::{self, Write};

use isles::Outlines;
use isles_io::raster::Crs;

use crate::table::{Field, Format, Sheet};

/// Longitude and latitude, which GDAL names by the code that has them in GeoJSON's order.
const WGS_84: u32 = 4326;

#[derive(Default)]
pub struct Collection {
    is_begun: bool,
    has_feature: bool,
}

impl Collection {
    /// Adds a feature for each row of `sheet`. The first grid's `crs` is that of all.
    pub fn add(
        &mut self,
        out: &mut impl Write,
        crs: Option<&Crs>,
        outlines: &Outlines,
        sheet: &Sheet,
    ) -> io::Result<()> {
        self.begin(out, crs)?;
        let mut text = Vec::new();
        for (row, polygons) in outlines.iter().enumerate() {
            text.extend(if self.has_feature { &b",\n"[..] } else { b"\n" });
            self.has_feature = true;
            text.extend(br#"{"type":"Feature","properties":"#);
            for (nth, (name, field)) in sheet.row(row).enumerate() {
                write!(text, "{}\"{name}\":", if nth == 0 { '{' } else { ',' })?;
                field.spell(Format::Jsonl, &mut text);
            }
            let is_multi = polygons.len() != 1;
            let (kind, open, close) = if is_multi { ("Multi", "[", "]") } else { ("", "", "") };
            write!(text, r#"}},"geometry":{{"type":"{kind}Polygon","coordinates":{open}"#)?;
            for (nth, rings) in polygons.enumerate() {
                text.extend(if nth == 0 { &b"["[..] } else { b",[" });
                for (nth, ring) in rings.enumerate() {
                    text.extend((nth > 0).then_some(b','));
                    spell_ring(ring, &mut text);
                    out.write_all(&text)?;
                    text.clear();
                }
                text.push(b']');
            }
            write!(text, "{close}}}}}")?;
        }
        out.write_all(&text)
    }

    pub fn finish(mut self, out: &mut impl Write) -> io::Result<()> {
        self.begin(out, None)?;
        out.write_all(b"\n]}\n")
    }

    fn begin(&mut self, out: &mut impl Write, crs: Option<&Crs>) -> io::Result<()> {
        if std::mem::replace(&mut self.is_begun, true) {
            return Ok(());
        }
        write!(out, r#"{{"type":"FeatureCollection","#)?;
        if let Some(crs) = crs {
            // GDAL also takes well-known text for a name.
            let name = match crs.epsg() {
                Some(WGS_84) => "urn:ogc:def:crs:OGC:1.3:CRS84".into(),
                Some(code) => format!("urn:ogc:def:crs:EPSG::{code}"),
                None => crs.wkt().unwrap_or_default().replace(char::is_control, " "),
            };
            let name = name.replace('\\', r"\\").replace('"', r#"\""#);
            write!(out, r#""crs":{{"type":"name","properties":{{"name":"{name}"}}}},"#)?;
        }
        write!(out, r#""features":["#)
    }
}

fn spell_ring(ring: &[[f64; 2]], text: &mut Vec<u8>) {
    for (nth, &[x, y]) in ring.iter().enumerate() {
        text.extend(if nth == 0 { b"[[" } else { b",[" });
        Field::Double(x).spell(Format::Jsonl, text);
        text.push(b',');
        Field::Double(y).spell(Format::Jsonl, text);
        text.push(b']');
    }
    text.push(b']');
}
