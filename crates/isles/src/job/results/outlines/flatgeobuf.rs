//! A FlatGeobuf layer of MultiPolygons, with a spatial index.
//!
//! The crate's own writer takes every feature through a temporary file to sort it. Labels follow the rows
//! of the map, which is local enough for the index, so here the features stay in label order.

use std::io;

use ::flatgeobuf::packed_r_tree::{NodeItem, PackedRTree, calc_extent};
use ::flatgeobuf::{
    Column, ColumnArgs, ColumnType, CrsArgs, Feature, FeatureArgs, Geometry, GeometryArgs,
    GeometryType, Header, HeaderArgs, VERSION,
};
use flatbuffers::{FLATBUFFERS_MAX_BUFFER_SIZE, FlatBufferBuilder};
use isles_io::raster::Crs;

use super::properties::{Field, Property, fields};
use super::{Features, Sink};
use crate::job::messages::Refusal;
use crate::lists::{push, reserve};
use crate::{Error, Kind, Result, Values};

/// Bytes of a feature: those of a point, and at most those that a ring adds.
const POINT: usize = 16;
const RING: usize = 64;

/// The features so far, which wait for the header and the index that go before them.
#[derive(Default)]
pub struct Layer {
    columns: Vec<(String, ColumnType)>,
    crs: Option<Crs>,
    features: Vec<u8>,
    /// The box of each feature, and where its bytes begin.
    leaves: Vec<NodeItem>,
}

impl Layer {
    pub fn add(&mut self, file: &str, features: &Features) -> Result<()> {
        let (outlines, fields) = (features.outlines()?, fields(file, &features.sheet));
        let columns =
            Vec::from_iter(fields.iter().map(|(name, it)| (name.to_string(), type_of(it))));
        if self.columns.is_empty() {
            (self.columns, self.crs) = (columns, features.crs.clone());
        } else if self.columns != columns {
            return Err(Refusal::MixedColumns { are_axes: false }.into());
        }
        let mut builder = FlatBufferBuilder::new();
        let (mut parts, mut ends, mut row_bytes) = (Vec::new(), Vec::new(), Vec::new());
        for (row, region) in outlines.regions.windows(2).enumerate() {
            let (mut leaf, mut bytes) = (NodeItem::create(self.features.len() as u64), 0);
            for polygon in outlines.polygons[region[0]..=region[1]].windows(2) {
                let rings = &outlines.rings[polygon[0]..=polygon[1]];
                let points = &outlines.points[rings[0]..rings[rings.len() - 1]];
                bytes += POINT * points.len() + RING * rings.len();
                if bytes > FLATBUFFERS_MAX_BUFFER_SIZE / 2 {
                    return Err(Error::TooLarge);
                }
                points[..rings[1] - rings[0]].iter().for_each(|&[x, y]| leaf.expand_xy(x, y));
                ends.clear();
                ends.extend(rings[1..].iter().map(|end| (end - rings[0]) as u32));
                let part = GeometryArgs {
                    ends: (ends.len() > 1).then(|| builder.create_vector(&ends)),
                    xy: Some(builder.create_vector(points.as_flattened())),
                    type_: GeometryType::Polygon,
                    ..GeometryArgs::default()
                };
                parts.push(Geometry::create(&mut builder, &part));
            }
            let whole = GeometryArgs {
                parts: Some(builder.create_vector(&parts)),
                type_: GeometryType::MultiPolygon,
                ..GeometryArgs::default()
            };
            let geometry = Some(Geometry::create(&mut builder, &whole));
            for (column, (_, field)) in (0..).zip(&fields) {
                match field {
                    Field::Same(property) => put(column, property, &mut row_bytes),
                    Field::Each(_) => put(column, &field.at(row), &mut row_bytes),
                }
            }
            let properties = Some(builder.create_vector(&row_bytes));
            let feature =
                Feature::create(&mut builder, &FeatureArgs { geometry, properties, columns: None });
            builder.finish_size_prefixed(feature, None);
            reserve(&mut self.features, builder.finished_data().len())?;
            self.features.extend_from_slice(builder.finished_data());
            push(&mut self.leaves, leaf)?;
            builder.reset();
            parts.clear();
            row_bytes.clear();
        }
        Ok(())
    }

    pub fn finish(self, sink: Sink<'_>) -> Result<()> {
        let (mut builder, extent) = (FlatBufferBuilder::new(), calc_extent(&self.leaves));
        let columns = Vec::from_iter(self.columns.iter().map(|&(ref name, type_)| {
            let name = Some(builder.create_string(name));
            Column::create(&mut builder, &ColumnArgs { name, type_, ..ColumnArgs::default() })
        }));
        let crs = self.crs.as_ref().map(|crs| {
            let named = CrsArgs {
                org: crs.epsg().map(|_| builder.create_string("EPSG")),
                code: crs.epsg().unwrap_or(0) as i32,
                wkt: crs.wkt().map(|text| builder.create_string(text)),
                ..CrsArgs::default()
            };
            ::flatgeobuf::Crs::create(&mut builder, &named)
        });
        let (has_index, node_size) = (!self.leaves.is_empty(), PackedRTree::DEFAULT_NODE_SIZE);
        let envelope = [extent.min_x, extent.min_y, extent.max_x, extent.max_y];
        let header = HeaderArgs {
            envelope: has_index.then(|| builder.create_vector(&envelope)),
            geometry_type: GeometryType::MultiPolygon,
            columns: Some(builder.create_vector(&columns)),
            features_count: self.leaves.len() as u64,
            index_node_size: if has_index { node_size } else { 0 },
            crs,
            ..HeaderArgs::default()
        };
        let header = Header::create(&mut builder, &header);
        builder.finish_size_prefixed(header, None);
        sink(&[b'f', b'g', b'b', VERSION, b'f', b'g', b'b', 0])?;
        sink(builder.finished_data())?;
        if has_index {
            let mut index =
                crate::lists::with_capacity(PackedRTree::index_size(self.leaves.len(), node_size))?;
            let tree =
                PackedRTree::build(&self.leaves, &extent, node_size).map_err(io::Error::other);
            tree.and_then(|tree| tree.stream_write(&mut index)).map_err(|_| Error::TooLarge)?;
            sink(&index)?;
        }
        sink(&self.features)
    }
}

fn type_of(field: &Field<'_>) -> ColumnType {
    match field {
        Field::Same(Property::Text(_)) => ColumnType::String,
        Field::Same(Property::Double(_)) => ColumnType::Double,
        Field::Same(_) => ColumnType::Long,
        Field::Each(column) => match (column.kind, &column.values) {
            (Kind::Character | Kind::Colour { .. }, _) => ColumnType::String,
            (_, Values::Bool(_)) => ColumnType::Bool,
            (_, Values::U64(_)) => ColumnType::ULong,
            (_, Values::F32(_)) => ColumnType::Float,
            (_, Values::F64(_)) => ColumnType::Double,
            _ => ColumnType::Long,
        },
    }
}

/// Adds an entry after the number of its column. One that is left out is null.
#[inline]
fn put(column: u16, entry: &Property, bytes: &mut Vec<u8>) {
    let mut put = |value: &[u8]| {
        bytes.extend_from_slice(&column.to_le_bytes());
        bytes.extend_from_slice(value);
    };
    match entry {
        Property::Signed(number) => put(&number.to_le_bytes()),
        Property::Unsigned(number) => put(&number.to_le_bytes()),
        Property::Single(float) if !float.is_nan() => put(&float.to_le_bytes()),
        Property::Double(float) if !float.is_nan() => put(&float.to_le_bytes()),
        Property::Flag(flag) => put(&[u8::from(*flag)]),
        Property::Text(text) => {
            put(&(text.len() as u32).to_le_bytes());
            bytes.extend_from_slice(text.as_bytes());
        }
        Property::Single(_) | Property::Double(_) | Property::Missing => {}
    }
}
