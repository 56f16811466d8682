//! An SVG drawing with a path for each region, at one unit to a cell, so that it overlays the picture.

use std::io::{self, Write};

use isles::Outlines;
use isles_io::text::harmless;

use crate::draw::Rgb;
use crate::table::{Field, Format, Sheet};

/// Each path has its row of `sheet` as `data-` attributes. `shape` is the picture's.
pub fn write(
    out: &mut impl Write,
    shape: &[usize],
    outlines: &Outlines,
    sheet: &Sheet,
) -> io::Result<()> {
    let (rows, cols) = (shape[0], shape[1]);
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{cols}" height="{rows}" "#)?;
    writeln!(out, r#"viewBox="0 0 {cols} {rows}" shape-rendering="crispEdges">"#)?;
    for (row, polygons) in outlines.iter().enumerate() {
        let Rgb([red, green, blue]) = Rgb::of_label(row as u64 + 1);
        write!(out, r##"<path fill="#{red:02x}{green:02x}{blue:02x}""##)?;
        for (name, field) in sheet.row(row) {
            write!(out, r#" data-{name}=""#)?;
            out.write_all(&attribute(&field))?;
            out.write_all(b"\"")?;
        }
        out.write_all(br#" d=""#)?;
        // Holes run the other way round, so either rule of filling leaves them open.
        polygons.flatten().try_for_each(|ring| write_ring(out, ring))?;
        out.write_all(b"\"/>\n")?;
    }
    writeln!(out, "</svg>")
}

fn write_ring(out: &mut impl Write, ring: &[[f64; 2]]) -> io::Result<()> {
    write!(out, "M{} {}", ring[0][0] as u64, ring[0][1] as u64)?;
    for side in ring[..ring.len() - 1].windows(2) {
        match side[0][1] == side[1][1] {
            true => write!(out, "H{}", side[1][0] as u64)?,
            false => write!(out, "V{}", side[1][1] as u64)?,
        }
    }
    out.write_all(b"Z")
}

/// A value that stays text between double quotes.
fn attribute(field: &Field) -> Vec<u8> {
    let mut spelled = Vec::new();
    let Field::Text(text) = field else {
        field.spell(Format::Csv, &mut spelled);
        return spelled;
    };
    // XML has no way to write the last two characters of the basic plane.
    let text = harmless(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    entities.into_iter().fold(text, |text, (mark, entity)| text.replace(mark, entity)).into_bytes()
}
