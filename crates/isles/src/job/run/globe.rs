//! Maps whose pixels change their size with the latitude, as a job measures them.

use isles_io::raster::{Geometry, Header, NoPixelSize, SampleType, Unit};

use super::scale::Scale;
use super::study::Study;
use crate::graticule::Graticule;
use crate::job::messages::Refusal;
use crate::job::settings::{Job, PixelSizes};
use crate::{Error, Measuring, Opt, Result, Spacing};

/// The true sizes of the pixels of such a map, in `unit`. Any other grid has none.
pub fn graticule(
    header: &Header,
    unit: Unit,
    refuse: impl Fn(NoPixelSize) -> Refusal,
) -> Result<Option<Graticule>> {
    let Some(parallels) = header.parallels().filter(|_| header.pixels() > 0) else {
        return Ok(None);
    };
    let map = parallels.map_err(refuse)?;
    let ellipsoid = [Unit::Metre.convert(map.radius, unit), map.flattening];
    Graticule::new(ellipsoid, map.width, header.shape[0], |rows| map.latitude(rows)).map(Some)
}

/// The size of a pixel in the middle of the map.
pub fn middle(graticule: &Graticule) -> Result<Spacing> {
    Spacing::new(&graticule.sides((graticule.areas().len() - 1) as f64 / 2.0)[1..])
}

impl Study<'_> {
    /// What a share of the grid goes by, even if its sizes are in pixels.
    pub fn graticule_for_shares(&self) -> Result<Option<Graticule>> {
        let is_unknown = matches!(self.header().parallels(), Some(Err(_)));
        if self.scale.spacing.is_some() && (self.scale.graticule.is_some() || is_unknown) {
            return Ok(self.scale.graticule.clone());
        }
        graticule(self.header(), Unit::Metre, |why| Refusal::NoTrueFraction {
            why: why.to_string(),
        })
    }

    /// The true area of the pixels that count, which are all unless some `are_missing` or hidden.
    pub fn true_area(&mut self, graticule: &Graticule, are_missing: bool) -> Result<f64> {
        let cols = self.header().shape[1];
        if !are_missing && self.pixels.shown().is_none() {
            return Ok(graticule.areas().iter().sum::<f64>() * cols as f64);
        }
        let (mut total, mut areas) = (0.0, graticule.areas().iter());
        self.pixels.pass(&mut |block| {
            let known = block.with_data()?;
            for (row, area) in (0..block.shape()[0]).zip(&mut areas) {
                let line =
                    known.as_ref().map(|known| known.window([0, row, 0], [1, 1, cols]).area());
                total += area * line.unwrap_or(Ok(cols as u64))? as f64;
            }
            Ok(())
        })?;
        Ok(total)
    }
}

impl Measuring {
    /// Measures a map of this `shape` as a job does by the file's own sizes: one in degrees or in
    /// Mercator's projection on its ellipsoid and in metres, and any other in its own unit.
    ///
    /// `transform` is as for [`Regions::outline`](crate::Regions::outline), and `crs` is well-known text
    /// or such as `EPSG:4326`.
    pub fn on_map(mut self, shape: [usize; 2], transform: [f64; 6], crs: &str) -> Result<Self> {
        let mut header = Header::new(&shape, SampleType::U8)?;
        header.geometry = Geometry::of_map(transform, crs).ok_or(Error::Value {
            name: "a map",
            expected: "given by a transform whose pixels have a size, and an EPSG code or well-known text",
        })?;
        if self.spacing.is_some() {
            return Err(Error::Conflict { option: Opt::Spacing, other: Opt::Crs });
        }
        self.transform = None;
        Scale::of(&Job::default().spacing(PixelSizes::OfFile), &header)?.measuring(self, &header)
    }
}
