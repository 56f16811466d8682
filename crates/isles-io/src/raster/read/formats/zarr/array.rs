//! The description of an array, in terms that serve both versions.

use std::path::PathBuf;

use serde_json::Value;

use super::codec::Codec;
use super::node::{Node, items};
use super::store::Store;
use super::values::number;
use crate::raster::read::decoding::packing::{Packing, from_half};
use crate::raster::read::decoding::shared_chunks::SharedChunks;
use crate::raster::read::formats::npy;
use crate::raster::{Error, Number, Result};
use crate::text::quoted;

/// NumPy's own limit.
const MOST_AXES: usize = 64;

pub struct Array {
    pub store: Store,
    pub shared: SharedChunks,
    pub shape: Vec<usize>,
    /// The shape of what is decoded in one piece. Those at the edges are padded to it.
    pub chunk: Vec<usize>,
    /// The axes of a stored chunk, from the slowest to the fastest.
    pub order: Vec<usize>,
    /// In the order in which they were applied.
    pub codecs: Vec<Codec>,
    pub shards: Option<Shards>,
    pub packing: Packing,
    pub is_bool: bool,
    /// The stored bytes of a pixel in a chunk that is absent.
    pub fill: Vec<u8>,
    key: PathBuf,
    /// What stands before the indices in the name of a file, and what between them.
    prefix: String,
    separator: &'static str,
}

/// Files of several chunks, each with an index of an offset and a length for every chunk.
pub struct Shards {
    /// The chunks in a shard, along each axis.
    pub chunks: Vec<usize>,
    pub is_index_first: bool,
    pub is_big_endian: bool,
    pub has_checksum: bool,
}

impl Array {
    pub fn new(store: Store, node: &Node) -> Result<Self> {
        let json = &node.description;
        let (type_name, chunk, encoding) = match json["zarr_format"].as_u64() {
            Some(2) => (json["dtype"].as_str().map(String::from), &json["chunks"], &Value::Null),
            Some(3) if name(&json["chunk_grid"]) != "regular" => {
                return Err(Error::unsupported("a Zarr whose chunks differ in size"));
            }
            Some(3) => (
                Some(numpy_name(name(&json["data_type"]))?),
                &json["chunk_grid"]["configuration"]["chunk_shape"],
                &json["chunk_key_encoding"],
            ),
            _ => return Err(Error::unsupported(format!("Zarr {}", quoted(&json["zarr_format"])))),
        };
        let type_name = type_name.ok_or_else(|| Error::unsupported("an array of records"))?;
        let (packing, is_bool) = npy::packing_of(&type_name)?;
        let is_nested = name(encoding) == "default";
        let separator =
            encoding["configuration"].get("separator").or(json.get("dimension_separator"));
        let separator = match separator.and_then(Value::as_str) {
            Some("/") => "/",
            None if is_nested => "/",
            Some(".") | None => ".",
            Some(other) => {
                return Err(Error::damaged(format!("its separator is {}", quoted(other))));
            }
        };
        let shape = lengths(&json["shape"], "shape")?;
        let mut array = Self {
            shared: SharedChunks::new(store.limit),
            store,
            chunk: chunk_shape(chunk, shape.len())?,
            order: (0..shape.len()).collect(),
            shape,
            codecs: Vec::new(),
            shards: None,
            packing,
            is_bool,
            fill: Vec::new(),
            key: node.key.clone(),
            prefix: if is_nested { format!("c{separator}") } else { String::new() },
            separator,
        };
        match json["zarr_format"] == 2 {
            true => array.add_version_2(json)?,
            false if !items(&json["storage_transformers"]).is_empty() => {
                return Err(Error::unsupported("a Zarr with a storage transformer"));
            }
            false if !["default", "v2"].contains(&name(encoding)) => {
                return Err(Error::unsupported(format!("chunk naming {}", quoted(name(encoding)))));
            }
            false => array.add_codecs(&json["codecs"])?,
        }
        array.fill = fill(&json["fill_value"], array.packing).ok_or_else(|| {
            Error::damaged(format!("its fill value is {}", quoted(&json["fill_value"])))
        })?;
        Ok(array)
    }

    fn add_version_2(&mut self, json: &Value) -> Result<()> {
        match json["order"].as_str() {
            Some("C") => {}
            Some("F") => self.order.reverse(),
            _ => return Err(Error::damaged("its order is neither C nor F")),
        }
        let compressor = json.get("compressor").filter(|codec| !codec.is_null());
        for codec in items(&json["filters"]).iter().chain(compressor) {
            self.codecs.push(Codec::new(codec["id"].as_str().unwrap_or_default(), codec)?);
        }
        Ok(())
    }

    /// GDAL lists none for plain little-endian bytes.
    fn add_codecs(&mut self, list: &Value) -> Result<()> {
        for codec in items(list) {
            let settings = &codec["configuration"];
            match name(codec) {
                "bytes" => self.packing.big_endian = settings["endian"] == "big",
                "transpose" => {
                    let order = lengths(&settings["order"], "order of axes")?;
                    let axes = self.shape.len();
                    if order.len() != axes || !(0..axes).all(|axis| order.contains(&axis)) {
                        return Err(Error::damaged("its order of axes does not name each once"));
                    }
                    self.order = order.iter().map(|&axis| self.order[axis]).collect();
                }
                "sharding_indexed" if items(list).len() > 1 || self.shards.is_some() => {
                    return Err(Error::unsupported("a Zarr with a further codec round its shards"));
                }
                "sharding_indexed" => self.add_shards(settings)?,
                other => {
                    self.codecs.push(Codec::new(other.trim_start_matches("numcodecs."), settings)?)
                }
            }
        }
        // Here the differences are of the array, and are undone as if they were of its bytes.
        let has_delta = self.codecs.iter().any(|codec| matches!(codec, Codec::Delta(_)));
        if has_delta && (self.packing.big_endian || !self.order.is_sorted()) {
            return Err(Error::unsupported(
                "the Zarr codec `delta` on transposed or big-endian chunks",
            ));
        }
        Ok(())
    }

    fn add_shards(&mut self, settings: &Value) -> Result<()> {
        let inner = chunk_shape(&settings["chunk_shape"], self.shape.len())?;
        let sides = self.chunk.iter().zip(&inner);
        let chunks = sides.map(|(shard, chunk)| (shard % chunk == 0).then_some(shard / chunk));
        let chunks = chunks.collect::<Option<_>>();
        let chunks = chunks.ok_or_else(|| Error::damaged("its chunks do not fill its shards"))?;
        let index = items(&settings["index_codecs"]);
        let has_checksum = match index.iter().map(name).collect::<Vec<_>>()[..] {
            ["bytes"] => false,
            ["bytes", "crc32c"] => true,
            _ => return Err(Error::unsupported("a shard whose index is not plain bytes")),
        };
        let is_big_endian = index[0]["configuration"]["endian"] == "big";
        let is_index_first = settings["index_location"] == "start";
        self.shards = Some(Shards { chunks, is_index_first, is_big_endian, has_checksum });
        self.chunk = inner;
        self.add_codecs(&settings["codecs"])
    }

    /// The file of the chunk or the shard at these indices.
    pub fn key(&self, indices: &[usize]) -> PathBuf {
        let indices: Vec<_> = indices.iter().map(usize::to_string).collect();
        self.key.join(self.prefix.clone() + &indices.join(self.separator))
    }

    pub fn chunk_bytes(&self) -> usize {
        self.chunk.iter().product::<usize>() * self.fill.len()
    }
}

/// The name of a part that is given as a word, or as an object with settings.
fn name(part: &Value) -> &str {
    part.as_str().or(part["name"].as_str()).unwrap_or_default()
}

/// The samples of a type such as `<u2` or `uint16`, and whether they are truths.
pub fn packing_of(name: &str) -> Result<(Packing, bool)> {
    npy::packing_of(&numpy_name(name).unwrap_or(name.into()))
}

/// `u2` for `uint16`.
fn numpy_name(name: &str) -> Result<String> {
    let (kind, bits) = name.split_at(name.find(char::is_numeric).unwrap_or(name.len()));
    match (kind, bits.parse::<usize>()) {
        ("bool", Err(_)) => Ok("b1".into()),
        ("uint" | "int" | "float", Ok(bits @ (8 | 16 | 32 | 64))) => {
            Ok(format!("{}{}", &kind[..1], bits / 8))
        }
        _ => Err(Error::unsupported(format!("an array of {}", quoted(name)))),
    }
}

fn lengths(list: &Value, what: &str) -> Result<Vec<usize>> {
    let length = |item: &Value| u32::try_from(item.as_u64()?).ok().map(|length| length as usize);
    let list = list.as_array().filter(|list| list.len() <= MOST_AXES);
    list.and_then(|list| list.iter().map(length).collect())
        .ok_or_else(|| Error::damaged(format!("its {what} is no list of numbers below 2^32")))
}

fn chunk_shape(list: &Value, axes: usize) -> Result<Vec<usize>> {
    let shape = lengths(list, "shape of a chunk")?;
    // With this bound, no size in bytes of a chunk or of a shard's index overflows.
    match shape.iter().try_fold(256usize, |size, &side| size.checked_mul(side)) {
        Some(1..) if shape.len() == axes => Ok(shape),
        _ => Err(Error::damaged(format!("its chunks have the shape {shape:?}"))),
    }
}

/// The stored bytes of a fill value.
fn fill(value: &Value, packing: Packing) -> Option<Vec<u8>> {
    let float = || number(value).map(Number::to_f64);
    let bits = match (value, packing.sample.kind(), packing.bits) {
        (Value::Null, ..) => 0,
        (Value::String(text), ..) if text.starts_with("0x") => {
            u64::from_str_radix(&text[2..], 16).ok()?
        }
        (_, 'f', 16) => to_half(float()?).into(),
        (_, 'f', 32) => (float()? as f32).to_bits().into(),
        (_, 'f', _) => float()?.to_bits(),
        _ => number(value).filter(|&number| packing.sample.holds(number))?.to_integer::<i128>()?
            as u64,
    };
    let mut bytes = bits.to_le_bytes()[..packing.bits / 8].to_vec();
    if packing.big_endian {
        bytes.reverse();
    }
    Some(bytes)
}

/// The bits of the nearest half-precision float.
fn to_half(number: f64) -> u16 {
    const INFINITY: u16 = 0x7C00;
    let distance = |half| (f64::from(from_half(half)) - number.abs()).abs();
    let size = match number.is_finite() {
        true => (0..INFINITY).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0),
        false => INFINITY | u16::from(number.is_nan()) << 9,
    };
    size | u16::from(number.is_sign_negative()) << 15
}
