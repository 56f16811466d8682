//! An SVG drawing with a path for each region, at one unit to a pixel, so that it overlays the picture.

use std::fmt::Write;

use isles_io::text::harmless;

use super::properties::fields;
use super::{Features, Sink};
use crate::Result;
use crate::draw::Rgb;

/// Each path has its row of the table as `data-` attributes.
pub fn write(sink: Sink<'_>, file: &str, features: &Features) -> Result<()> {
    let (outlines, fields) = (features.outlines_in(None)?, fields(file, &features.sheet));
    let names = Vec::from_iter(fields.iter().map(|(name, _)| xml_name(name)));
    let [_, rows, cols] = features.grid.sides;
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{cols}\" height=\"{rows}\" \
         viewBox=\"0 0 {cols} {rows}\" shape-rendering=\"crispEdges\">\n"
    );
    // No write to a string fails.
    for (row, polygons) in outlines.iter().enumerate() {
        let Rgb([red, green, blue]) = Rgb::of_label(row as u64 + 1);
        let _ = write!(text, r##"<path fill="#{red:02x}{green:02x}{blue:02x}""##);
        for (name, (_, field)) in names.iter().zip(&fields) {
            let _ = write!(text, r#" data-{name}="{}""#, attribute(&field.at(row).to_text()));
        }
        text += r#" d=""#;
        // Holes run the other way round, so either rule of filling leaves them open.
        for ring in polygons.flatten() {
            put_ring(ring, &mut text);
            sink(text.as_bytes())?;
            text.clear();
        }
        text += "\"/>\n";
    }
    sink((text + "</svg>\n").as_bytes())
}

fn put_ring(ring: &[[f64; 2]], text: &mut String) {
    let _ = write!(text, "M{} {}", ring[0][0] as u64, ring[0][1] as u64);
    for side in ring[..ring.len() - 1].windows(2) {
        let [from, [x, y]] = [side[0], side[1]].map(|point| point.map(|place| place as u64));
        let _ = if from[1] == y {
            write!(text, "H{x}")
        } else if from[0] == x {
            write!(text, "V{y}")
        } else {
            write!(text, "L{x} {y}")
        };
    }
    text.push('Z');
}

/// A column's name as XML allows it. As in SQL/XML, `GFP+` becomes `GFP_x002B_`.
fn xml_name(name: &str) -> String {
    let spell = |character: char| match character {
        '_' | '-' | '.' => character.to_string(),
        _ if character.is_ascii_alphanumeric() => character.to_string(),
        _ => format!("_x{:04X}_", u32::from(character)),
    };
    name.chars().map(spell).collect()
}

/// Text that stays text between double quotes.
fn attribute(text: &str) -> String {
    let mut safe = String::new();
    for character in harmless(text).chars() {
        match character {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            // XML has no way to write the last two characters of the basic plane.
            '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(character),
        }
    }
    safe
}
