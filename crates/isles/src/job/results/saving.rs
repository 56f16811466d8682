//! An array as a file.

use std::path::Path;

use isles_io::raster::{
    self, Content, Format, Header, Meaning, Number, Remedy, Section, Slab, View,
};
use isles_io::with_samples;

use super::image::Image;
use super::output::Output;
use crate::job::messages::{Refusal, Warning};
use crate::job::settings::{Job, PixelSizes};
use crate::job::source::{Array, Pixels, Stack};
use crate::{Error, Opt, Result};

impl Job<'_> {
    /// Writes an array in the format that the extension of `path` names, and gives what that cannot keep.
    ///
    /// The file gets the geometry of `like`, which must have the array's shape, or else this job's spacing.
    pub fn write(
        &self,
        path: &Path,
        array: Array<'_>,
        like: Option<&Image>,
    ) -> Result<Vec<Warning>> {
        let format = Format::from_extension(path);
        let is_colour = match (format, like) {
            (Some(format), _) if format == Format::Npy || format.is_scan() => false,
            (_, Some(like)) => like.header().shape.len() < array.shape().len(),
            (Some(Format::Tiff), None) => array.is_like_a_photo(),
            _ => true,
        };
        let is_stack = like.is_some() || !is_colour;
        let stack = Stack::Array(
            array.clone(),
            raster::Options { is_colour, is_stack, memory_limit: u64::MAX, ..Default::default() },
        );
        let mut pixels = Pixels::open(
            stack.clone(),
            if stack.pages()?.1 { Section::Volume } else { Section::Page(0) },
        )?;
        let mut header = Header::clone(&pixels.header);
        if header.meaning == Meaning::Colour && array.is_translucent() {
            let expected = "opaque or wholly transparent in each pixel, or written to an NPY";
            return Err(Error::Value { name: "colours with alpha", expected });
        }
        match (like.map(Image::header), self.spacing) {
            (Some(_), Some(_)) => {
                return Err(Error::Conflict { option: Opt::Spacing, other: Opt::Like });
            }
            (Some(like), _) if like.shape != header.shape => {
                let refusal =
                    Refusal::SecondShape { theirs: like.shape.clone(), ours: header.shape };
                return Err(
                    Error::from(refusal).about(crate::job::Subject::Second(Opt::Like, None))
                );
            }
            (Some(like), _) => header.place_like(like),
            (_, Some(PixelSizes::Given(spacing, unit))) => {
                let sides = spacing.sides(&crate::shape::Shape::new(&header.shape)?)?;
                header.place_like(&Header::new(&header.shape, header.sample)?);
                header.geometry.calibrate(&sides[3 - header.shape.len()..], unit);
            }
            (_, Some(PixelSizes::OfFile)) => {
                return Err(Error::OptionValue { option: Opt::Spacing, expected: "numbers" });
            }
            (None, None) => {}
        }
        let is_plain = header.meaning == Meaning::Grey
            && !header.has_transparency()
            && header.no_data.is_none();
        let content = match header.max_value {
            Some(1) if is_plain => Content::Mask { dark: false },
            _ if is_plain => Content::Ids(header.sample),
            _ => Content::Values { background: None },
        };
        // Most formats have no mask, and all have some value that can stand for no data.
        let no_data = header
            .has_transparency()
            .then(|| header.no_data.or(like.and_then(|like| like.header().no_data)))
            .flatten();
        let no_data = no_data.or((header.has_transparency() && header.sample.kind() == 'f')
            .then_some(Number::Float(f64::NAN)));
        let no_data =
            no_data.filter(|&value| header.meaning == Meaning::Grey && header.sample.holds(value));
        if no_data.is_some() {
            header.mark_gaps_by(no_data);
        }
        let mut reader = pixels.take_reader()?;
        Output::create(path, &[] as &[&Path], |output| {
            output.expect_header(header, content)?;
            let mut slab = Slab::default();
            while reader.read_next(View::Value, &mut slab)? {
                let absent = slab.absent.as_deref();
                with_samples!(&mut slab.pixels, pixels => {
                    fill(pixels, absent, no_data)?;
                    output.write(pixels, absent).map_err(of_masked_pixels)?;
                });
            }
            Ok(())
        })
    }
}

/// Rewords a writer's refusal of masked pixels, whose usual remedies are options of a job.
fn of_masked_pixels(error: Error) -> Error {
    match &error {
        Error::Unwritable { cause, .. }
            if matches!(*cause.0, raster::Error::Unsettled { remedy: Remedy::NoData, .. }) =>
        {
            Error::Value { name: "masked pixels", expected: "filled, or written to a TIFF" }
        }
        _ => error,
    }
}

/// Gives the pixels without data the no-data value, which no other may have.
fn fill<T: raster::Sample>(
    pixels: &mut [T],
    absent: Option<&[bool]>,
    no_data: Option<Number>,
) -> Result<()> {
    let flags = absent.unwrap_or_default().iter().copied().chain(std::iter::repeat(false));
    let refusal = || Error::Value {
        name: "masked pixels",
        expected: "filled, or written like a file whose no-data value no other pixel has",
    };
    match no_data.and_then(T::from_number) {
        Some(value) => pixels.iter_mut().zip(flags).try_for_each(|(pixel, is_absent)| {
            let is_clash = !is_absent && *pixel == value;
            *pixel = if is_absent { value } else { *pixel };
            if is_clash { Err(refusal()) } else { Ok(()) }
        }),
        None => Ok(()),
    }
}
