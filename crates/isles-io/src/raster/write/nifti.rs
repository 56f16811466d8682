//! Writing NIfTI: under the input's own header if that was one, so that the two overlay.

use std::io::Write;

use super::packing::Packer;
use super::target::{Encoder, Holds, Writing, keep_pixels_and_spacing};
use crate::raster::header::Lineage;
use crate::raster::nifti::{self, NiftiHeader};
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Geometry, Header, Result};

/// The code of coordinates that are aligned to another file's.
const ALIGNED: f64 = 2.0;

pub const WRITING: Writing = Writing {
    extensions: &["nii"],
    holds: &[Holds::AnyNumbers, Holds::Truths, Holds::Volumes, Holds::Frames],
    keep,
    start: |out, header, _| Ok(Box::new(Nifti::new(out, header)?)),
};

fn keep(header: &mut Header) {
    let geometry = header.geometry.clone();
    keep_pixels_and_spacing(header);
    if let Lineage::Nifti(_) = header.lineage {
        header.geometry = geometry;
    } else if matches!(header.shape[..], [(2..), _, _]) && !geometry.has_depth {
        // An affine would make up a distance between the planes.
        header.geometry = Geometry::default();
    }
}

struct Nifti<W> {
    out: W,
    packer: Packer,
    packed: Vec<u8>,
}

impl<W: Write> Nifti<W> {
    fn new(mut out: W, header: &Header) -> Result<Self> {
        let mut fields = match &header.lineage {
            Lineage::Nifti(fields) => fields.for_output(),
            _ => made_for(header),
        };
        let mut dim = [1.0; 8];
        dim[0] = header.shape.len() as f64;
        (dim[1..].iter_mut().zip(header.shape.iter().rev()))
            .for_each(|(n, &side)| *n = side as f64);
        if header.frames > 1 {
            (dim[0], dim[4]) = (4.0, header.frames as f64);
        }
        // An input with further axes of length 1 keeps them, so that the two have one shape.
        let old = fields.get::<8>(nifti::DIM);
        if old[0] < dim[0] || old[1..=old[0] as usize] != dim[1..=old[0] as usize] {
            fields.set(nifti::DIM, &dim);
        }
        let bits = 8 * header.sample.size();
        let code = nifti::TYPES.iter().find(|known| known.1 == header.sample);
        fields.set(nifti::DATATYPE, &[code.map_or(0, |known| known.0).into()]);
        fields.set(nifti::BITPIX, &[bits as f64]);
        fields.set(nifti::SCALING, &[1.0, 0.0]);
        fields.set(nifti::VOX_OFFSET, &[fields.bytes.len() as f64]);
        out.write_all(&fields.bytes)?;
        Ok(Self { out, packer: Packer::new(header, bits, fields.big_endian), packed: Vec::new() })
    }
}

/// The header for a grid of another format.
fn made_for(header: &Header) -> NiftiHeader {
    let mut fields = NiftiHeader::new(header.shape.iter().copied().fold(header.frames, usize::max));
    let Some(affine) = header.geometry.transform() else {
        return fields;
    };
    let (code, times) = unit(&header.geometry);
    let affine = affine.starting_at([0.5; 3]).scaled(times);
    fields.set(nifti::PIXDIM, &[1.0, affine.step(0), affine.step(1), affine.step(2)]);
    fields.set(nifti::UNITS, &[code.into()]);
    fields.set(nifti::SFORM_CODE, &[ALIGNED]);
    fields.set(nifti::SROW, affine.0.as_flattened());
    fields
}

/// The nearest of NIfTI's three units, and how many of it one step of the coordinates is.
fn unit(geometry: &Geometry) -> (u8, f64) {
    let (code, unit) = match geometry.scale {
        Scale::Length(_, Unit::Nanometre | Unit::Micrometre) => {
            (nifti::MICROMETRES, Unit::Micrometre)
        }
        Scale::Length(_, Unit::Metre | Unit::Kilometre | Unit::Foot | Unit::SurveyFoot) => {
            (nifti::METRES, Unit::Metre)
        }
        _ => (nifti::MILLIMETRES, Unit::Millimetre),
    };
    geometry.scale.convert(1.0, &Scale::of(unit)).map_or((0, 1.0), |times| (code, times))
}

impl<W: Write + Send> Encoder for Nifti<W> {
    fn write(&mut self, rows: &[u8], _: Option<&[bool]>) -> Result<()> {
        self.packed.clear();
        self.packer.pack(rows, &mut self.packed);
        Ok(self.out.write_all(&self.packed)?)
    }
}
