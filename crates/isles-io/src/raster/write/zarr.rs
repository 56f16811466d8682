//! Writing Zarr 3 in gzipped chunks, as an OME-Zarr 0.5 image of one level if the input was one or
//! has a spacing or frames. A map is written as xarray does it.

use std::io::{self, Write};

use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::gzip::LEVEL;
use super::target::{Encoder, Holds, Writing, keep_only_pixels, keep_pixels_and_spacing};
use super::zarr_map;
use crate::raster::geometry::Basis;
use crate::raster::header::Lineage;
use crate::raster::memory::Limit;
use crate::raster::unit::Scale;
use crate::raster::{Header, Meaning, Result};

/// The greatest chunk of a picture, which is a volume of one plane, and that of a volume.
const PICTURE_CHUNK: [usize; 3] = [1, 1024, 1024];
const VOLUME_CHUNK: [usize; 3] = [32, 256, 256];

/// A layer of chunks is held until it is whole, and is made thinner to fit in this many bytes.
const LAYER: usize = 8 << 20;

pub const WRITING: Writing = Writing {
    extensions: &["zarr"],
    holds: &[Holds::AnyNumbers, Holds::Truths, Holds::Volumes, Holds::Frames],
    keep,
    start: |mut out, header, _| start(move |_, bytes| out.write_all(bytes), header),
};

/// Starts a Zarr. `add` takes the name and the bytes of each file.
pub fn start<'a>(
    add: impl FnMut(&str, &[u8]) -> io::Result<()> + Send + 'a,
    header: &Header,
) -> Result<Box<dyn Encoder + 'a>> {
    Ok(Box::new(Zarr::new(Box::new(add), header)?))
}

pub type AddFile<'a> = Box<dyn FnMut(&str, &[u8]) -> io::Result<()> + Send + 'a>;

fn keep(header: &mut Header) {
    // OME-Zarr has no means for a map.
    if header.geometry.is_georeferenced() {
        let geometry = zarr_map::axes(header).map(|_| header.geometry.clone());
        keep_only_pixels(header);
        (header.geometry, header.lineage) = (geometry.unwrap_or_default(), Lineage::Plain);
        return;
    }
    header.geometry.straighten();
    keep_pixels_and_spacing(header);
    if header.geometry.basis != Basis::None || header.frames > 1 {
        header.lineage = Lineage::OmeZarr;
    }
}

struct Zarr<'a> {
    add: AddFile<'a>,
    /// What the name of each chunk starts with.
    prefix: String,
    is_volume: bool,
    /// If there are several frames, the bytes in each.
    frame_bytes: Option<usize>,
    bytes_done: usize,
    /// The rows in a layer of chunks, and the bytes in each.
    rows: usize,
    row_bytes: usize,
    /// The planes and the rows of a chunk, and the bytes in each of its rows.
    chunk: [usize; 3],
    layer: Vec<u8>,
    filled: usize,
    layers_done: usize,
}

impl<'a> Zarr<'a> {
    fn new(mut add: AddFile<'a>, header: &Header) -> Result<Self> {
        let (shape, size) = (&header.shape, header.sample.size());
        let (is_volume, first) = (shape.len() == 3, 3 - shape.len());
        let mut chunk = if is_volume { VOLUME_CHUNK } else { PICTURE_CHUNK };
        chunk[first..].iter_mut().zip(shape).for_each(|(side, &most)| *side = most.min(*side));
        chunk[first] = chunk[first].min(LAYER / (header.layer_pixels() * size)).max(1);

        let has_frames = header.frames > 1;
        let mut array = array(header, &chunk[first..]);
        let (mut folder, mut names) = (String::new(), ["z", "y", "x"]);
        if let Some([down, across]) = zarr_map::axes(header) {
            array["attributes"] = zarr_map::write(&mut add, header)?;
            (folder, names) = (format!("{}/", zarr_map::ARRAYS[0]), ["z", down.0, across.0]);
        }
        let mut describe = |folder: &str, json: &Value| {
            add(&format!("{folder}zarr.json"), format!("{json:#}").as_bytes())
        };
        if let Lineage::OmeZarr = header.lineage {
            describe("", &image(header))?;
            folder = "0/".into();
        }
        if has_frames || !folder.is_empty() {
            array["dimension_names"] = with_time(header, "t", &names[first..]);
        }
        describe(&folder, &array)?;
        let (rows, row_bytes) =
            (if is_volume { shape[1] } else { chunk[1] }, header.row_pixels() * size);
        Ok(Self {
            add,
            prefix: format!("{folder}c"),
            is_volume,
            frame_bytes: has_frames.then(|| header.pixels() * size),
            bytes_done: 0,
            rows,
            row_bytes,
            chunk: [chunk[0], chunk[1], chunk[2] * size],
            layer: Limit(u64::MAX).zeroed(chunk[0] * rows * row_bytes)?,
            filled: 0,
            layers_done: 0,
        })
    }

    fn write_layer(&mut self) -> Result<()> {
        self.layer[self.filled..].fill(0);
        let [planes, height, width] = self.chunk;
        let mut pixels = vec![0; planes * height * width];
        for top in (0..self.rows).step_by(height) {
            for left in (0..self.row_bytes).step_by(width) {
                pixels.fill(0);
                let length = width.min(self.row_bytes - left);
                for (index, line) in pixels.chunks_exact_mut(width).enumerate() {
                    let (plane, row) = (index / height, top + index % height);
                    if row < self.rows {
                        let at = (plane * self.rows + row) * self.row_bytes + left;
                        line[..length].copy_from_slice(&self.layer[at..][..length]);
                    }
                }
                self.write_chunk([top / height, left / width], &pixels)?;
            }
        }
        (self.filled, self.layers_done) = (0, self.layers_done + 1);
        Ok(())
    }

    /// A chunk that holds only the fill value is left out.
    fn write_chunk(&mut self, [down, across]: [usize; 2], pixels: &[u8]) -> Result<()> {
        if pixels.iter().fold(0, |any, byte| any | byte) == 0 {
            return Ok(());
        }
        let frame = self.frame_bytes.map(|bytes| (self.bytes_done - 1) / bytes);
        let place = [frame, Some(self.layers_done), self.is_volume.then_some(down), Some(across)];
        let place = Vec::from_iter(place.iter().flatten().map(usize::to_string));
        let name = format!("{}/{}", self.prefix, place.join("/"));
        let mut gzip = GzEncoder::new(Vec::new(), LEVEL);
        gzip.write_all(pixels)?;
        Ok((self.add)(&name, &gzip.finish()?)?)
    }
}

impl Encoder for Zarr<'_> {
    fn write(&mut self, rows: &[u8], _: Option<&[bool]>) -> Result<()> {
        for row in rows.chunks_exact(self.row_bytes) {
            self.layer[self.filled..][..row.len()].copy_from_slice(row);
            self.filled += row.len();
            self.bytes_done += row.len();
            let ends_frame =
                self.frame_bytes.is_some_and(|bytes| self.bytes_done.is_multiple_of(bytes));
            if self.filled == self.layer.len() || ends_frame {
                self.write_layer()?;
            }
            if ends_frame {
                self.layers_done = 0;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.filled > 0 { self.write_layer() } else { Ok(()) }
    }
}

/// An entry for each axis in space, after one for time if there are several frames.
fn with_time<T: Clone + Into<Value>>(header: &Header, time: T, space: &[T]) -> Value {
    (header.frames > 1).then_some(time).into_iter().chain(space.iter().cloned()).collect()
}

fn array(header: &Header, chunk: &[usize]) -> Value {
    // OME's viewers know no `bool`.
    let is_bool = header.max_value == Some(1)
        && header.meaning == Meaning::Grey
        && !matches!(header.lineage, Lineage::OmeZarr);
    let bits = 8 * header.sample.size();
    let (data_type, fill) = match header.sample.kind() {
        _ if is_bool => ("bool".into(), json!(false)),
        'u' => (format!("uint{bits}"), json!(0)),
        'i' => (format!("int{bits}"), json!(0)),
        _ => (format!("float{bits}"), json!(0.0)),
    };
    let endian = if cfg!(target_endian = "big") { "big" } else { "little" };
    json!({
        "zarr_format": 3,
        "node_type": "array",
        "shape": with_time(header, header.frames, &header.shape),
        "data_type": data_type,
        "fill_value": fill,
        "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": with_time(header, 1, chunk)}},
        "chunk_key_encoding": {"name": "default", "configuration": {"separator": "/"}},
        "codecs": [
            {"name": "bytes", "configuration": {"endian": endian}},
            {"name": "gzip", "configuration": {"level": LEVEL.level()}},
        ],
    })
}

fn image(header: &Header) -> Value {
    let Header { shape, geometry, .. } = header;
    let (times, unit) = match geometry.scale {
        Scale::Length(times, unit) => (times, Some(unit)),
        _ => (1.0, None),
    };
    let centres = geometry.affine.starting_at([0.5; 3]).0;
    let (mut axes, mut scale, mut translation) = (Vec::new(), Vec::new(), Vec::new());
    for axis in (0..shape.len()).rev() {
        let (name, is_known) = (["x", "y", "z"][axis], axis < 2 || geometry.has_depth);
        axes.push(match unit.filter(|_| is_known) {
            Some(unit) => json!({"name": name, "type": "space", "unit": unit.word()}),
            None => json!({"name": name, "type": "space"}),
        });
        scale.push(times * centres[axis][axis]);
        translation.push(times * centres[axis][3]);
    }
    let changes = json!([
        {"type": "scale", "scale": with_time(header, 1.0, &scale)},
        {"type": "translation", "translation": with_time(header, 0.0, &translation)},
    ]);
    let axes = with_time(header, json!({"name": "t", "type": "time"}), &axes);
    let pyramid =
        json!({"axes": axes, "datasets": [{"path": "0", "coordinateTransformations": changes}]});
    json!({
        "zarr_format": 3,
        "node_type": "group",
        "attributes": {"ome": {"version": "0.5", "multiscales": [pyramid]}},
    })
}
