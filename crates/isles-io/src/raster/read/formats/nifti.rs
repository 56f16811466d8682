//! NIfTI: a header, and then the pixels with i varying fastest. So the axes are (k, j, i).

use std::sync::Arc;

use super::slope;
use crate::raster::geometry::{Basis, Geometry, Placement, Transform};
use crate::raster::header::Lineage;
use crate::raster::meaning::Scaling;
use crate::raster::memory::Limit;
use crate::raster::nifti::{self, NiftiHeader};
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::bands::{Bands, Channels};
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::decoding::rows;
use crate::raster::read::grid_file::{Address, Axes, GridFile, Reading, Stacking};
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Error, Header, Result, SampleType};

/// The share by which the two sizes of a voxel in a header may differ.
const MOST_DIFFERENCE: f64 = 1e-3;

pub const READING: Reading = Reading {
    signature: Some(|start| NiftiHeader::parse(start).is_some()),
    is_picture: false,
    open: |source, limit| Ok(Arc::new(open(source, limit)?)),
};

struct Nifti {
    source: SharedFile,
    limit: Limit,
    /// Of one frame and channel, as stored.
    header: Header,
    packing: Packing,
    /// The samples in a pixel: 1, or 3 or 4 for colours.
    bands: Bands,
    frames: usize,
    /// The length of the fifth axis.
    channels: usize,
    start: u64,
    /// The slope and the intercept, if they change any value, and the type of the values.
    scaling: Option<(Scaling, SampleType)>,
}

fn open(source: SharedFile, limit: Limit) -> Result<Nifti> {
    let fields = NiftiHeader::parse(&source.start()?).ok_or(Error::Cut)?;
    let (axes, [cols, rows, planes, frames, channels]) = sides(&fields)?;
    let (sample, total) = pixel(&fields)?;
    let mut header = Header::new(&[planes, rows, cols][usize::from(axes < 3)..], sample)?;
    let packing = Packing {
        big_endian: fields.big_endian,
        ..Packing::new(sample.kind(), 8 * sample.size())?
    };
    if total > 1 && channels > 1 {
        return Err(Error::unsupported("a NIfTI of colours with a fifth axis"));
    }
    header.max_value = (total > 1).then_some(255);

    let [offset] = fields.get(nifti::VOX_OFFSET);
    let least = fields.bytes.len() as u64;
    // Some writers leave the offset at 0, as it is where the header is a file of its own.
    let start = if offset == 0.0 { least } else { offset as u64 };
    if start < least {
        return Err(Error::damaged(format!("its pixels start at {offset}, inside its header")));
    }
    let factors = [frames, channels, total * sample.size()];
    let length = factors.into_iter().try_fold(header.pixels(), usize::checked_mul);
    let length = length.ok_or(Error::Cut)?;
    let body = source.section(start, length as u64)?;

    header.geometry = geometry(&fields, axes);
    let mut scaling = None;
    if let Some(found) = slope_of(&fields)?.filter(|_| total == 1) {
        let rows = packing.unpack(rows::from_reader(body), 1, limit);
        let scaled = slope::sample_type(&found, rows, sample, length / sample.size(), limit)?;
        scaling = Some((found, scaled));
    }
    header.lineage = Lineage::Nifti(Arc::new(fields));
    let alpha = (total == 4).then_some(3);
    let bands = Bands { total, is_colour: total > 1, alpha, names: Vec::new() };
    Ok(Nifti { source, limit, header, packing, bands, frames, channels, start, scaling })
}

/// The number of axes, and the lengths of the first five.
fn sides(fields: &NiftiHeader) -> Result<(usize, [usize; 5])> {
    let [axes, lengths @ ..] = fields.get::<8>(nifti::DIM);
    if !(1.0..=7.0).contains(&axes) {
        return Err(Error::damaged(format!("it has {axes} axes")));
    }
    let lengths = &lengths[..axes as usize];
    if let Some(length) = lengths.iter().find(|&&length| length < 1.0) {
        return Err(Error::damaged(format!("one of its axes has the length {length}")));
    }
    if lengths.iter().skip(5).any(|&length| length > 1.0) {
        return Err(Error::unsupported("a NIfTI with a sixth axis, such as CIFTI,"));
    }
    let side = |axis| lengths.get(axis).map_or(1, |&length: &f64| length as usize);
    Ok((lengths.len(), std::array::from_fn(side)))
}

/// The type and the number of the samples in a pixel.
fn pixel(fields: &NiftiHeader) -> Result<(SampleType, usize)> {
    let code = fields.get::<1>(nifti::DATATYPE)[0] as u16;
    match (code, nifti::TYPES.iter().find(|known| known.0 == code)) {
        (_, Some(&(_, sample))) => Ok((sample, 1)),
        (128, _) => Ok((SampleType::U8, 3)),
        (2304, _) => Ok((SampleType::U8, 4)),
        (32 | 1792 | 2048, _) => Err(Error::unsupported("a NIfTI of complex numbers")),
        _ => Err(Error::unsupported(format!("NIfTI data type {code}"))),
    }
}

fn slope_of(fields: &NiftiHeader) -> Result<Option<Scaling>> {
    match fields.get(nifti::SCALING) {
        [slope, _] if !slope.is_normal() => Ok(None),
        [_, intercept] if !intercept.is_finite() => {
            Err(Error::damaged(format!("its intercept is {intercept}")))
        }
        [slope, intercept] => Ok(Scaling::new(Some(slope), Some(intercept), None)),
    }
}

/// The standard's three methods, the best first: the matrix, the quaternion, and the mere steps.
fn geometry(fields: &NiftiHeader, axes: usize) -> Geometry {
    let [handedness, steps @ ..] = fields.get::<4>(nifti::PIXDIM);
    let steps = [0, 1, 2].map(|axis| match steps[axis].abs() {
        step if axis >= axes && !step.is_normal() => 1.0,
        step => step,
    });
    let is_set = |code| fields.get::<1>(code)[0] > 0.0;
    let mut affine = Transform::upright(steps, [0.0; 3]);
    if is_set(nifti::SFORM_CODE) {
        affine.0.as_flattened_mut().copy_from_slice(&fields.get::<12>(nifti::SROW));
    } else if is_set(nifti::QFORM_CODE) {
        let [b, c, d, origin @ ..] = fields.get::<6>(nifti::QUATERNION);
        let (turn, [i, j, k]) = (rotation(b, c, d), steps);
        let k = if handedness < 0.0 { -k } else { k };
        affine.0 = [0, 1, 2].map(|n| [turn[n][0] * i, turn[n][1] * j, turn[n][2] * k, origin[n]]);
    }
    let differs = |&axis: &usize| {
        steps[axis].is_normal() && (affine.step(axis) / steps[axis] - 1.0).abs() > MOST_DIFFERENCE
    };
    let how = "its sform and its pixdim give different sizes";
    let contradiction = (0..axes.min(3)).find(differs).map(|axis| (axis, how));
    let is_placed = is_set(nifti::SFORM_CODE) || is_set(nifti::QFORM_CODE);
    let scale = match fields.get::<1>(nifti::UNITS)[0] as i64 as u8 & 7 {
        nifti::METRES => Scale::of(Unit::Metre),
        nifti::MICROMETRES => Scale::of(Unit::Micrometre),
        // This is the header of a grid of which nothing was known.
        0 if !is_placed && steps == [1.0; 3] => Scale::Unnamed,
        _ => Scale::of(Unit::Millimetre),
    };
    let geometry = Geometry::new(Basis::Specimen, affine.starting_at([-0.5; 3]), scale);
    let placement = if is_placed { Placement::Patient } else { Placement::None };
    Geometry { contradiction, ..geometry.with_depth(axes >= 3).placed(placement) }
}

/// The matrix of the unit quaternion whose real part is not negative.
fn rotation(b: f64, c: f64, d: f64) -> [[f64; 3]; 3] {
    let squares = b * b + c * c + d * d;
    // For a half turn, the root would magnify the rounding of the other three.
    let a =
        if 1.0 - squares < 3.0 * f64::from(f32::EPSILON) { 0.0 } else { (1.0 - squares).sqrt() };
    let s = 2.0 / (a * a + squares);
    [
        [1.0 - s * (c * c + d * d), s * (b * c - a * d), s * (b * d + a * c)],
        [s * (b * c + a * d), 1.0 - s * (b * b + d * d), s * (c * d - a * b)],
        [s * (b * d - a * c), s * (c * d + a * b), 1.0 - s * (b * b + c * c)],
    ]
}

impl Nifti {
    /// The grid of `header`, which starts at the plane of `address`.
    fn decoder(&self, mut header: Header, address: Address) -> Result<Decoder> {
        let (channel, band) = match self.bands.is_colour {
            true => (0, address.channel),
            false => (self.channels()?.choose(address.channel)?.unwrap_or(0), None),
        };
        let skipped = (channel * self.frames + address.frame) * self.header.pixels()
            + address.plane * header.pixels();
        let bytes = |pixels| self.packing.row_bytes(pixels * self.bands.total) as u64;
        let body = self.source.section(self.start + bytes(skipped), bytes(header.pixels()))?;
        let mut rows = self.packing.unpack(rows::from_reader(body), 1, self.limit);
        match self.scaling.clone() {
            Some((scaling, _)) if address.is_unscaled => header.scaling = Some(scaling),
            Some((scaling, sample)) => {
                rows = slope::apply(scaling, rows, [header.sample, sample], self.limit);
                header.sample = sample;
            }
            None => {}
        }
        self.bands.pick(Decoder { header, rows }, band, self.limit)
    }
}

impl GridFile for Nifti {
    fn axes(&self) -> Axes {
        let picture = Axes { frames: self.frames, ..Axes::PICTURE };
        match self.header.shape[..] {
            [planes, _, _] => Axes { planes, stacking: Stacking::Slices, ..picture },
            _ => picture,
        }
    }

    fn channels(&self) -> Result<Channels> {
        Ok(match self.bands.is_colour {
            true => self.bands.channels(),
            false => Channels { count: self.channels, ..Channels::ONE },
        })
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        self.decoder(self.header.of_plane(address.plane), address)
    }

    fn volume(&self, address: Address) -> Option<Result<Decoder>> {
        (self.header.shape.len() == 3).then(|| self.decoder(self.header.clone(), address))
    }
}
