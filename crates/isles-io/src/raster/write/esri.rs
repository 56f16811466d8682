//! Writing ESRI ASCII grids.

use std::fmt::Write as _;
use std::io::Write;

use super::target::{Encoder, Holds, Writing, keep_only_pixels};
use crate::raster::geometry::{Basis, Placement};
use crate::raster::memory::Limit;
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Error, Header, Number, Result, Sample, Samples, Transparency};
use crate::with_samples;

/// The usual no-data value, which is neither a label nor a value of a mask.
const NO_LABEL: Number = Number::Integer(-9999);

pub const WRITING: Writing = Writing {
    extensions: &["asc"],
    holds: &[Holds::AnyNumbers, Holds::Truths],
    keep,
    start: |out, header, _| Ok(Box::new(Esri::new(out, header)?)),
};

fn keep(header: &mut Header) {
    // Only labels and masks are masked without alpha, and so have a value to spare.
    let is_masked = header.is_masked && header.transparency == Transparency::None;
    let (no_data, geometry) = (header.no_data, header.geometry.clone());
    keep_only_pixels(header);
    (header.no_data, header.is_masked) = (no_data, is_masked);
    // A bare size is a `cellsize`, which has no unit and is commonly taken for metres.
    let is_bare_size = (geometry.basis, geometry.placement) == (Basis::Specimen, Placement::None)
        && [Scale::Unnamed, Scale::of(Unit::Metre)].contains(&geometry.scale)
        && geometry.pixel_size(2).is_ok();
    if is_bare_size {
        header.geometry = geometry;
    } else if let (Basis::Map, [[(0.0..), 0.0, ..], [0.0, ..0.0, ..], _]) =
        (geometry.basis, geometry.affine.0)
    {
        header.geometry = geometry;
        // The `.prj` is a file of its own, which `GridOutput` writes.
        header.geometry.crs.take_if(|crs| crs.old_wkt().is_none());
    }
}

struct Esri<W> {
    out: W,
    no_data: Option<Number>,
    /// Whether the no-data value was made up for this file, so that no pixel may have it.
    is_marker_ours: bool,
    is_masked: bool,
    width: usize,
    pixels: Samples,
    text: String,
}

impl<W: Write> Esri<W> {
    fn new(mut out: W, header: &Header) -> Result<Self> {
        let (rows, cols) = (header.shape[0], header.shape[1]);
        let [width, height, west, south] = match header.geometry.transform().map(|map| map.0) {
            Some(_) if !header.geometry.is_georeferenced() => {
                [header.geometry.affine.step(0), header.geometry.affine.step(1), 0.0, 0.0]
            }
            Some([[width, .., west], [_, down, _, north], _]) => {
                [width, -down, west, north + down * rows as f64]
            }
            None => [1.0, 1.0, 0.0, 0.0],
        };
        writeln!(out, "ncols {cols}\nnrows {rows}\nxllcorner {west}\nyllcorner {south}")?;
        // ArcGIS knows only square pixels, and GDAL these others too.
        match (width / height - 1.0).abs() < 1e-12 {
            true => writeln!(out, "cellsize {width}")?,
            false => writeln!(out, "dx {width}\ndy {height}")?,
        }
        let Header { is_masked, sample, .. } = *header;
        let no_data = header.no_data.or(is_masked.then_some(NO_LABEL));
        no_data.iter().try_for_each(|value| writeln!(out, "NODATA_value {value}"))?;
        let pixels = Samples::empty(sample);
        let is_marker_ours = header.no_data.is_none();
        Ok(Self {
            out,
            no_data,
            is_marker_ours,
            is_masked,
            width: cols,
            pixels,
            text: String::new(),
        })
    }
}

impl<W: Write + Send> Encoder for Esri<W> {
    fn write(&mut self, rows: &[u8], absent: Option<&[bool]>) -> Result<()> {
        let sample = self.pixels.sample_type();
        self.pixels.reset(sample, rows.len() / sample.size(), Limit(u64::MAX))?;
        self.pixels.bytes_mut().copy_from_slice(rows);
        self.text.clear();
        let absent = absent.filter(|_| self.is_masked);
        with_samples!(&self.pixels, pixels => for (index, pixel) in pixels.iter().enumerate() {
            let is_absent = absent.is_some_and(|absent| absent[index]) || pixel.to_f64().is_nan();
            let is_marker = self.no_data.is_some_and(|marker| marker.to_f64() == pixel.to_f64());
            if is_marker && self.is_marker_ours && !is_absent {
                return Err(Error::unfit(format!("{pixel} would mean no data in this format: use .tif")));
            }
            // Writing to a string cannot fail.
            let _ = match is_absent {
                true => write!(self.text, "{}", self.no_data.unwrap_or(Number::Float(f64::NAN))),
                false => write!(self.text, "{pixel:?}"),
            };
            self.text.push(if (index + 1) % self.width == 0 { '\n' } else { ' ' });
        });
        Ok(self.out.write_all(self.text.as_bytes())?)
    }
}
