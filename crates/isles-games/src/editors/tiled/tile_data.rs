//! The cells of a tile layer, in each of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use isles_io::text::{Diagnostic, counted, quoted};
use roxmltree::Node;
use serde_json::Value;

use crate::editors::document::Element;
use crate::editors::draft::{Budget, Chunk};

/// A tile's id without the four high bits, which flip and turn it. No tile has id 0.
pub fn tile_id(stored: u32) -> u32 {
    stored & 0x0fff_ffff
}

/// The chunks of a layer. That of a finite map, which has a `shape`, is one chunk.
pub fn read(
    layer: Element<'_>,
    shape: Option<[usize; 2]>,
    budget: &mut Budget,
) -> Result<Vec<Chunk>, Diagnostic> {
    let data = match layer {
        Element::Xml(_) => {
            layer.children("data", "").next().ok_or_else(|| damaged("is missing"))?
        }
        Element::Json(_) => layer,
    };
    let mut chunk = |holder: Element<'_>, corner: [f64; 2], shape: [usize; 2]| {
        let ids = decode(data, holder, budget.spend(shape)?)?;
        Ok(Chunk { corner: corner.map(|at| at as i64), cols: shape[1], ids })
    };
    let mut chunks = data.children("chunk", "chunks").peekable();
    match shape {
        Some(shape) if chunks.peek().is_none() => {
            let own = layer.sizes(["height", "width"]).unwrap_or(shape);
            Ok(vec![chunk(data, [0.0; 2], own)?])
        }
        _ => chunks
            .map(|holder| {
                chunk(holder, holder.pair(["y", "x"])?, holder.sizes(["height", "width"])?)
            })
            .collect(),
    }
}

/// The tile in each of the `count` cells in `holder`. `data` says how they are written.
fn decode(data: Element<'_>, holder: Element<'_>, count: usize) -> Result<Vec<u32>, Diagnostic> {
    let text = match holder {
        // A comment cuts the text in two.
        Element::Xml(node) => {
            node.children().filter(Node::is_text).filter_map(|part| part.text()).collect()
        }
        Element::Json(_) => holder.text("data").unwrap_or_default().to_owned(),
    };
    let text = text.as_str();
    let parse = |id: &str| id.trim().parse().ok();
    let ids = match (holder.member("data"), data.text("encoding")) {
        (Value::Array(ids), _) => from_ids(ids.iter().map(|id| id.as_u64()?.try_into().ok()))?,
        (_, Some("csv")) => from_ids(text.trim_end().split_terminator(',').map(parse))?,
        (_, Some("base64")) => from_base64(text, data.text("compression"), count)?,
        (_, Some(other)) => return Err(unknown("encoding", other)),
        (_, None) => from_ids(
            holder.children("tile", "").map(|tile| tile.text("gid").map_or(Some(0), parse)),
        )?,
    };
    match ids.len() {
        found if found == count => Ok(ids),
        found if found < count => {
            Err(damaged(&format!("has {} of {count}", counted(found, "cell"))))
        }
        _ => Err(damaged(&format!("has more than its {}", counted(count, "cell")))),
    }
}

fn from_ids(ids: impl Iterator<Item = Option<u32>>) -> Result<Vec<u32>, Diagnostic> {
    let ids: Option<_> = ids.map(|id| id.map(tile_id)).collect();
    ids.ok_or_else(|| damaged("holds something that is not a tile's id"))
}

/// Each id is four bytes, the lowest first. No more is unpacked than shows that there are too many.
fn from_base64(
    text: &str,
    compression: Option<&str>,
    count: usize,
) -> Result<Vec<u32>, Diagnostic> {
    let digits: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = STANDARD.decode(digits).map_err(|_| damaged("is not valid base64"))?;
    let (packed, compression) = (&packed[..], compression.unwrap_or_default());
    let not_valid = || damaged(&format!("is not valid {compression}"));
    let unpacker: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(zstd::Decoder::with_buffer(packed).map_err(|_| not_valid())?),
        other => return Err(unknown("compression", other)),
    };
    let mut bytes = Vec::new();
    unpacker.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|_| not_valid())?;
    match bytes.as_chunks() {
        (ids, []) => from_ids(ids.iter().map(|&id| Some(u32::from_le_bytes(id)))),
        _ => Err(damaged("ends inside a tile's id")),
    }
}

fn damaged(fault: &str) -> Diagnostic {
    Diagnostic::new(format!("the file is damaged: the data {fault}"))
}

fn unknown(setting: &str, value: &str) -> Diagnostic {
    Diagnostic::new(format!("the {setting} {} is not one of Tiled's", quoted(value)))
}
