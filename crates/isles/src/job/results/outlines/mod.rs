//! The regions of a picture as features, and the files in which other programs take those.

mod coco;
mod file;
mod flatgeobuf;
mod geojson;
mod json;
mod properties;
#[cfg(feature = "draw")]
mod svg;

use std::borrow::Cow;

pub use file::{OutlineFile, OutlineFormat};
use isles_core::Segments;
use isles_io::raster::Crs;

use super::Sheet;
use crate::job::messages::{Asker, Refusal};
use crate::job::run::{Found, Origin, Task};
use crate::lists::collect;
use crate::outline::trace;
use crate::shape::Shape;
use crate::spacing::require_distance;
use crate::{Labeller, Measuring, Opt, Outlines, Regions, Result};

/// Bytes for each pixel of a picture that is written as COCO's runs.
const COLUMN_RUNS: u64 = 5;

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
    shapes: Shapes,
    grid: Shape,
    sheet: Sheet,
    origin: Origin,
    simplify: Option<f64>,
    transform: Option<[f64; 6]>,
    /// Whether that transform is the georeferencing of a map, and the system that this names.
    is_map: bool,
    crs: Option<Crs>,
}

#[derive(Debug)]
enum Shapes {
    Held(Regions),
    /// The runs of a grid that was streamed, and the limit on memory.
    Runs(Segments, u64),
}

impl Found<'_> {
    /// The regions of a picture as features. Of a large file only their runs are held.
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
        let grid = Shape::new(self.shape())?;
        grid.require_picture("an outline")?;
        let is_held =
            outlining.simplify.is_some() || self.prepare(Task::of(&outlining.measuring))?;
        let shapes =
            if self.start_walk(if is_held { Task::Regions("outline") } else { Task::Runs })? {
                Shapes::Held(self.found()?.regions.try_clone()?)
            } else {
                Shapes::Runs(self.stream().segments()?, self.study.job.reading.memory_limit)
            };
        let mut measuring = outlining.measuring.clone();
        if let Some([a, b, c, d, e, f]) = outlining.transform {
            let [x, y, z] = crate::job::pixel_centres();
            let mix = |of_x: f64, of_y: f64, shift: f64| {
                std::array::from_fn(|at| of_x * x[at] + of_y * y[at] + [0.0, 0.0, 0.0, shift][at])
            };
            measuring.transform.get_or_insert([mix(a, b, c), mix(d, e, f), z]);
        }
        let sheet = self.table(&measuring)?;
        let geometry = &self.header().geometry;
        // Any other grid's are in pixels, since viewers of microscopy lay outlines over those.
        let is_map = geometry.is_georeferenced() && outlining.transform.is_none();
        let own = geometry.transform().filter(|_| is_map).map(|transform| {
            let [[a, b, _, c], [d, e, _, f], _] = transform.0;
            [a, b, c, d, e, f]
        });
        Ok(Features {
            shapes,
            grid,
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
        match (&self.shapes, self.simplify) {
            (Shapes::Held(regions), Some(pixels)) => regions.simplified_outline(transform, pixels),
            (Shapes::Held(regions), None) => regions.outline(transform),
            (Shapes::Runs(segments, _), tolerance) => {
                trace(|| Ok(segments.rings()?), (self.grid, self.sheet.rows), transform, tolerance)
            }
        }
    }

    /// The regions in a grid of their own.
    fn regions(&self) -> Result<Cow<'_, Regions>> {
        let (segments, limit) = match &self.shapes {
            Shapes::Held(regions) => return Ok(Cow::Borrowed(regions)),
            Shapes::Runs(segments, limit) => (segments, *limit),
        };
        let (bytes, asker) = (COLUMN_RUNS * self.grid.pixels() as u64, Asker::Option(Opt::Format));
        if bytes > limit {
            return Err(Refusal::Memory { asker, bytes, limit: Some(limit) }.into());
        }
        let labels = collect((0..=self.sheet.rows as u64).map(|it| (it > 0).then_some(it)))?;
        Ok(Cow::Owned(Labeller::new().label_segments(segments, &labels, self.grid)?))
    }
}
