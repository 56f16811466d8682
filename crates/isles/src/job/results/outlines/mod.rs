//! The regions of a picture as features, and the files in which other programs take those.

mod coco;
mod file;
mod flatgeobuf;
mod geojson;
mod json;
mod properties;
#[cfg(feature = "draw")]
mod svg;

pub use file::{OutlineFile, OutlineFormat};
use isles_io::raster::Crs;

use super::Sheet;
use crate::job::run::{Found, Origin, Task};
use crate::spacing::require_distance;
use crate::{Measuring, Opt, Outlines, Regions, Result};

/// Takes the next bytes of a file.
type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// How [`Found::features`] traces regions, and what it says of each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outlining {
    measuring: Measuring,
    simplify: Option<f64>,
    transform: Option<[f64; 6]>,
}

impl Outlining {
    /// Rings along the edges of pixels, with the table of these measures.
    pub fn new(measuring: Measuring) -> Self {
        Self { measuring, ..Self::default() }
    }

    /// [Simplifies](Regions::simplified_outline) the rings, within so many pixels.
    #[must_use]
    pub fn simplify(self, pixels: impl Into<Option<f64>>) -> Self {
        Self { simplify: pixels.into(), ..self }
    }

    /// Sets the [coordinates](Regions::outline), in place of a map's own and of its coordinate system.
    #[must_use]
    pub fn transform(self, transform: impl Into<Option<[f64; 6]>>) -> Self {
        Self { transform: transform.into(), ..self }
    }

    /// Refuses before any work what makes no sense, or none in this format.
    pub fn check(&self, format: OutlineFormat) -> Result<()> {
        self.simplify.map_or(Ok(()), |pixels| require_distance(pixels, Opt::Simplify))?;
        if format == OutlineFormat::Coco { coco::check(self.simplify) } else { Ok(()) }
    }
}

/// The regions of one picture with their table and their place, ready for an [`OutlineFile`].
#[derive(Debug)]
pub struct Features {
    regions: Regions,
    sheet: Sheet,
    origin: Origin,
    simplify: Option<f64>,
    transform: Option<[f64; 6]>,
    /// Whether that transform is the georeferencing of a map, and the system that this names.
    is_map: bool,
    crs: Option<Crs>,
}

impl Found<'_> {
    /// The regions of a picture as features. The grid is held in memory for them.
    ///
    /// ```
    /// use isles::job::Outlining;
    ///
    /// let steps = isles::Grid::new(&[1_u8, 0, 0, 1, 1, 0, 1, 1, 1], &[3, 3])?;
    /// let job = isles::Job::default();
    /// let features = job.run(&steps)?.features(&Outlining::default().simplify(1.0))?;
    /// assert_eq!(features.outlines()?.points.len(), 6);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn features(&mut self, outlining: &Outlining) -> Result<Features> {
        outlining.check(OutlineFormat::GeoJson)?;
        crate::shape::Shape::new(self.shape())?.require_picture("an outline")?;
        let regions = self.held(Task::Regions("outline"))?.regions.try_clone()?;
        let sheet = self.table(&outlining.measuring)?;
        let geometry = &self.header().geometry;
        // Any other grid's are in pixels, since viewers of microscopy lay outlines over those.
        let is_map = geometry.is_georeferenced() && outlining.transform.is_none();
        let own = geometry.transform().filter(|_| is_map).map(|transform| {
            let [[a, b, _, c], [d, e, _, f], _] = transform.0;
            [a, b, c, d, e, f]
        });
        Ok(Features {
            regions,
            sheet,
            origin: self.origin(),
            simplify: outlining.simplify,
            transform: own.or(outlining.transform),
            is_map,
            crs: geometry.crs.clone().filter(|_| is_map),
        })
    }
}

impl Features {
    /// The polygons: those of a map in its coordinates, and any others in pixels.
    pub fn outlines(&self) -> Result<Outlines> {
        self.outlines_in(self.transform)
    }

    /// COCO's instances of this one picture, which is called `name`, as JSON.
    pub fn coco(&self, name: &str) -> Result<String> {
        let (mut coco, mut text) = (coco::Instances::default(), Vec::new());
        let mut sink = |bytes: &[u8]| {
            crate::lists::reserve(&mut text, bytes.len())?;
            text.extend_from_slice(bytes);
            Ok(())
        };
        coco.add(&mut sink, name, self)?;
        coco.finish(&mut sink)?;
        Ok(String::from_utf8_lossy(&text).into())
    }

    fn outlines_in(&self, transform: Option<[f64; 6]>) -> Result<Outlines> {
        match self.simplify {
            Some(pixels) => self.regions.simplified_outline(transform, pixels),
            None => self.regions.outline(transform),
        }
    }
}
