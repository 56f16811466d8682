//! The pictures of the crate `image`.

use std::ops::Deref;

use image::{ImageBuffer, Luma, Pixel, Primitive};

use crate::{Error, Grid, Result, Sample};

impl<'a, T: Sample + Primitive> Grid<'a, T> {
    /// Views one channel of a picture, counted from 0.
    ///
    /// ```
    /// let picture = image::RgbImage::from_pixel(3, 2, image::Rgb([0, 200, 0]));
    /// assert!(isles::Grid::channel_of(&picture, 1)?.iter().eq([200; 6]));
    /// assert!(isles::Grid::channel_of(&picture, 3).is_err());
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn channel_of<P, C>(picture: &'a ImageBuffer<P, C>, channel: usize) -> Result<Self>
    where
        P: Pixel<Subpixel = T>,
        C: Deref<Target = [T]>,
    {
        let channels = usize::from(P::CHANNEL_COUNT);
        if channel >= channels {
            return Err(Error::Value { name: "the channel", expected: "one of the picture's" });
        }
        let (rows, cols) = (picture.height() as usize, picture.width() as usize);
        let strides = [cols.saturating_mul(channels) as isize, channels as isize];
        Self::strided(picture.as_raw(), &[rows, cols], &strides, channel)
    }
}

impl<'a, T, C> TryFrom<&'a ImageBuffer<Luma<T>, C>> for Grid<'a, T>
where
    T: Sample + Primitive,
    C: Deref<Target = [T]>,
{
    type Error = Error;

    fn try_from(picture: &'a ImageBuffer<Luma<T>, C>) -> Result<Self> {
        Self::channel_of(picture, 0)
    }
}
