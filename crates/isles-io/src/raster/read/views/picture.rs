//! A grid as 8-bit colour, for photos and for drawing on.

use super::view;
use crate::raster::read::reader::{Reader, Slab};
use crate::raster::{Error, Header, Result, Sample, Samples};
use crate::with_samples;

/// A picture in row-major order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// Red, green and blue for each pixel.
    pub rgb: Vec<u8>,
}

impl Reader {
    /// Reads a picture, or the middle plane of a volume, with absent pixels in the colour `ground`.
    ///
    /// Samples of up to 8 bits keep their brightness. Wider ones and plain numbers are stretched
    /// from their least value to their greatest, since they seldom fill their range.
    pub fn read_picture(self, ground: [u8; 3]) -> Result<Picture> {
        let planes = self.header().shape.iter().rev().nth(2).copied().unwrap_or(1);
        self.read_planes(&[planes / 2], ground)
    }

    /// The same for these planes, in ascending order. They lie one below the other, and are stretched alike.
    pub fn read_planes(self, planes: &[usize], ground: [u8; 3]) -> Result<Picture> {
        let mut reader = self.into_row_major()?;
        let (header, mut slab) = (reader.header().clone(), Slab::default());
        let (height, width) = match (&header.shape[..], planes.last()) {
            (&[all, height, width], Some(&last)) if last < all => {
                slab = reader.read_some(planes, height * width)?;
                (planes.len() * height, width)
            }
            (&[height, width], _) => {
                reader.read_stored(height, &mut slab)?;
                (height, width)
            }
            _ => return Err(Error::unfit("it has no plane to draw")),
        };
        let absent = slab.absent.as_deref();
        let mut rgb = match slab.pixels {
            Samples::U8(rgb) if header.channels() == 3 && header.max_value == Some(255) => rgb,
            stored => {
                let mut rgb = reader.limit().zeroed(3 * height * width)?;
                let pixels = rgb.as_chunks_mut().0;
                match header.shown_palette() {
                    Some(colours) => {
                        view::through_palette(&header, colours, &stored, pixels, |colour| colour);
                    }
                    _ => with_samples!(&stored, samples => shade(&header, samples, absent, pixels)),
                }
                rgb
            }
        };
        for (pixel, &absent) in rgb.as_chunks_mut().0.iter_mut().zip(absent.unwrap_or_default()) {
            if absent {
                *pixel = ground;
            }
        }
        Ok(Picture { width, height, rgb })
    }

    /// The stored samples of some planes of a volume, each of so many `pixels`.
    fn read_some(&mut self, planes: &[usize], pixels: usize) -> Result<Slab> {
        let (mut all, mut slab, mut done) = (Slab::default(), Slab::default(), 0);
        let samples = planes.len() * pixels * self.header().channels();
        all.pixels.reset(self.header().sample, samples, self.limit())?;
        for (nth, &plane) in planes.iter().enumerate() {
            while done <= plane {
                self.read_stored(1, &mut slab)?;
                done += 1;
            }
            let bytes = slab.pixels.bytes();
            all.pixels.bytes_mut()[nth * bytes.len()..][..bytes.len()].copy_from_slice(bytes);
            if let Some(absent) = &slab.absent {
                let flags = all.absent.get_or_insert_default();
                self.limit().resize(flags, planes.len() * pixels)?;
                flags[nth * pixels..][..pixels].copy_from_slice(absent);
            }
        }
        Ok(all)
    }
}

fn shade<T: Sample>(
    header: &Header,
    samples: &[T],
    absent: Option<&[bool]>,
    pixels: &mut [[u8; 3]],
) {
    let values = (samples.chunks_exact(header.channels())).map(|place| &place[..header.colours()]);
    let (black, white) = match header.max_value {
        Some(max @ ..=255) => (0.0, max as f64),
        _ => {
            let is_present = |&(index, _): &(usize, _)| absent.is_none_or(|absent| !absent[index]);
            let present = values.clone().enumerate().filter(is_present);
            range(present.flat_map(|(_, place)| place).map(|sample| sample.to_f64()))
        }
    };
    let scale = 255.0 / (white - black);
    let level = |sample: T| ((sample.to_f64() - black) * scale + 0.5) as u8;
    for (pixel, place) in pixels.iter_mut().zip(values) {
        *pixel = match *place {
            [red, green, blue] => [red, green, blue].map(level),
            _ => [level(place[0]); 3],
        };
    }
}

/// The least and the greatest finite value. A flat picture is white if its value is positive.
fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let finite = values.filter(|value| value.is_finite());
    let (least, greatest) = finite.fold((f64::MAX, f64::MIN), |(least, greatest), value| {
        (least.min(value), greatest.max(value))
    });
    if least < greatest { (least, greatest) } else { (0.0, greatest.max(1.0)) }
}
