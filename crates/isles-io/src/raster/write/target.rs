//! What a format must provide to be written.

use std::io::{Seek, Write};

use crate::raster::geometry::Basis;
use crate::raster::meaning::Shading;
use crate::raster::{
    Error, Geometry, Header, Meaning, NoPixelSize, Order, Result, SampleType, Transparency,
};

pub trait Sink: Write + Seek + Send {}
impl<T: Write + Seek + Send> Sink for T {}

/// Starts a file with this header and extension.
type Start = for<'a> fn(Box<dyn Sink + 'a>, &Header, &str) -> Result<Box<dyn Encoder + 'a>>;

/// How a format is written.
pub struct Writing {
    pub extensions: &'static [&'static str],
    pub holds: &'static [Holds],
    /// Restates a header in the format's own means, and takes out what it has no means for. The
    /// user is told of what is then missing.
    pub keep: fn(&mut Header),
    pub start: Start,
}

/// What a format can hold beyond a picture of unsigned intensities of up to 16 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    AnyNumbers,
    /// A mask is 0 and 1, where a picture has black and white.
    Truths,
    Colours,
    Characters,
    Volumes,
    /// An axis of time.
    Frames,
    /// Column-major pixels, no pixels, and sides of any length.
    AnyArray,
}

pub trait Encoder: Send {
    /// Takes whole rows of samples in native byte order, with a pixel's channels side by side.
    /// `absent` marks their pixels that have no data, for a header that [is masked](Header).
    fn write(&mut self, rows: &[u8], absent: Option<&[bool]>) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

impl Writing {
    pub fn holds(&self, what: Holds) -> bool {
        self.holds.contains(&what)
    }

    /// Refuses pixels that the format has no way to hold.
    pub fn check(&self, header: &Header) -> Result<()> {
        use Holds::{AnyArray, AnyNumbers, Characters, Colours, Frames, Volumes};

        let is_long = header.shape.iter().any(|&side| i32::try_from(side).is_err());
        let is_narrow = matches!(header.sample, SampleType::U8 | SampleType::U16);
        let needs = [
            (header.meaning == Meaning::Characters, Characters, "characters", "txt"),
            (header.meaning == Meaning::Colour, Colours, "colours", "png or tif"),
            (header.order == Order::ColumnMajor, AnyArray, "pixels in column-major order", "npy"),
            (header.pixels() == 0, AnyArray, "a grid without pixels", "npy"),
            (is_long, AnyArray, "a side this long", "npy"),
            (header.frames > 1, Frames, "several frames", "tif, nii, zarr or npy"),
            (header.shape.len() == 3, Volumes, "a volume", "npy or tif"),
            (!is_narrow, AnyNumbers, "signed, wide or fractional values", "npy or tif"),
        ];
        match needs.into_iter().find(|&(is_needed, need, ..)| is_needed && !self.holds(need)) {
            Some((.., what, remedy)) => Err(Error::unfit(format!(
                "this format cannot hold {what}: use the extension {remedy}"
            ))),
            None => Ok(()),
        }
    }
}

/// For a format that holds nothing but the pixels.
pub fn keep_only_pixels(header: &mut Header) {
    if let Meaning::Palette(colours) = &mut header.meaning {
        colours.iter_mut().for_each(|colour| colour[3] = 255);
    }
    (header.transparency, header.is_masked, header.no_data) = (Transparency::None, false, None);
    (header.shading, header.scaling) = (Shading::Plain, None);
    header.geometry = Geometry::default();
    header.kept_fields.clear();
}

/// For a format that also holds a map to coordinates in a unit of length, but none to the Earth.
pub fn keep_pixels_and_spacing(header: &mut Header) {
    let geometry = header.geometry.clone();
    keep_only_pixels(header);
    // What is no size of a pixel must not become one.
    if let Ok(_) | Err(NoPixelSize::Sheared) = geometry.pixel_size(2) {
        header.geometry = Geometry { basis: Basis::Specimen, crs: None, ..geometry };
    }
}
