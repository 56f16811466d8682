//! Grids that arrive in slabs, and need not fit in memory.
//!
//! A bad argument is refused and changes nothing. A failure part of the way through a slab
//! breaks the stream, and every later call repeats it.

mod filling;
mod hole_search;
mod place;
mod regions;
#[cfg(test)]
mod tests;

pub use regions::{SlabReader, StreamedRegions};

use std::fmt;

use isles_core::Plan;

use crate::input::Joining;
use crate::sample_type::SampleType;
use crate::shape::Shape;
use crate::{Error, Input, Label, Labeller, Order, Result, Table};

impl Labeller {
    /// Starts to count the regions of a grid that arrives in slabs: some rows of a picture, or some
    /// planes of a volume. The memory needed is about that of one slab, however many regions there
    /// are.
    ///
    /// ```
    /// use isles::{Grid, Labeller};
    ///
    /// let mut stream = Labeller::new().count_stream();
    /// stream.push(&Grid::new(&[1, 0, 1], &[1, 3])?.nonzero())?;
    /// assert_eq!(stream.count(), 2);
    /// stream.push(&Grid::new(&[0, 1, 0], &[1, 3])?.nonzero())?;
    /// assert_eq!(stream.count(), 1);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn count_stream(&self) -> CountStream {
        CountStream { slabs: Slabs::new(*self), engine: Default::default() }
    }

    /// Starts to measure the regions of a grid that arrives in slabs. Only the table grows.
    pub fn measure_stream(&self) -> MeasureStream {
        MeasureStream { slabs: Slabs::new(*self), engine: Default::default() }
    }

    /// Starts to label a grid that arrives in slabs. A late row can join two early regions, so this
    /// takes two passes over the same slabs.
    ///
    /// ```
    /// use isles::{Grid, Labeller, Order};
    ///
    /// let rows = [[1, 0, 1, 0, 1], [1, 1, 1, 0, 0]];
    /// let mut first_pass = Labeller::new().label_stream();
    /// for row in &rows {
    ///     first_pass.push(&Grid::new(row, &[1, 5])?.nonzero())?;
    /// }
    /// let mut painter = first_pass.finish()?;
    /// let mut labels = [[0_u32; 5]; 2];
    /// for (row, out) in rows.iter().zip(&mut labels) {
    ///     painter.paint(&Grid::new(row, &[1, 5])?.nonzero(), out)?;
    /// }
    /// assert_eq!(labels, [[1, 0, 1, 0, 2], [1, 1, 1, 0, 0]]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn label_stream(&self) -> LabelStream {
        LabelStream { slabs: Slabs::new(*self), engine: Default::default() }
    }
}

/// Counts regions a slab at a time. See [`Labeller::count_stream`].
#[must_use]
pub struct CountStream {
    slabs: Slabs,
    engine: isles_core::CountStream,
}

impl CountStream {
    /// Adds the next slab. It may differ from the earlier ones only in the length of its first
    /// axis.
    pub fn push(&mut self, slab: &Input<'_>) -> Result<()> {
        self.slabs.push(slab, |plan| self.engine.push(plan, &slab.selection))
    }

    /// The number of regions in the slabs so far. It means nothing once [`push`](Self::push) has
    /// given [`Error::TooLarge`] or [`Error::OutOfMemory`].
    pub fn count(&self) -> u64 {
        self.engine.count()
    }
}

/// Measures regions a slab at a time. See [`Labeller::measure_stream`].
#[must_use]
pub struct MeasureStream {
    slabs: Slabs,
    engine: isles_core::TallyStream,
}

impl MeasureStream {
    /// Adds the next slab. It may differ from the earlier ones only in the length of its first
    /// axis.
    pub fn push(&mut self, slab: &Input<'_>) -> Result<()> {
        self.slabs.push(slab, |plan| self.engine.push(plan, &slab.selection))
    }

    /// The same for a picture that is weighted by rows. All slabs must be, and by the same `weights`.
    pub(crate) fn push_weighted(&mut self, slab: &Input<'_>, weights: &[f64]) -> Result<()> {
        self.slabs.push(slab, |plan| self.engine.push_weighted(plan, &slab.selection, weights))
    }

    /// The weight of each region, if the slabs had weights.
    pub(crate) fn take_weights(&mut self) -> Vec<f64> {
        self.engine.take_weights()
    }

    /// The table that [`Regions::measure`](crate::Regions::measure) gives for the whole grid.
    pub fn finish(self) -> Result<Table> {
        self.slabs.check()?;
        let (shape, values) =
            self.slabs.so_far.unwrap_or((Shape { sides: [0; 3], volume: false }, None));
        Ok(Table::new(self.engine.finish(), shape, values))
    }
}

/// The first pass of a labelling in slabs. See [`Labeller::label_stream`].
#[must_use]
pub struct LabelStream {
    slabs: Slabs,
    engine: isles_core::NumberStream,
}

impl LabelStream {
    /// Adds the next slab. It may differ from the earlier ones only in the length of its first
    /// axis.
    pub fn push(&mut self, slab: &Input<'_>) -> Result<()> {
        self.slabs.push(slab, |plan| self.engine.push(plan, &slab.selection))
    }

    /// Ends the first pass and starts the second.
    pub fn finish(self) -> Result<Painter> {
        self.slabs.check()?;
        Ok(Painter { slabs: self.slabs.rewound(), engine: self.engine.finish() })
    }
}

/// The second pass of a labelling in slabs. See [`Labeller::label_stream`].
#[must_use]
pub struct Painter {
    slabs: Slabs,
    engine: isles_core::PaintStream,
}

impl Painter {
    /// The number of regions in the whole grid.
    pub fn count(&self) -> u64 {
        self.engine.count()
    }

    /// Writes the labels of the next slab into `out`, in row-major order. The slabs must be those
    /// of the first pass, cut at the same places. One of another width is [`Error::Shape`], and
    /// one with other pixels is [`Error::Changed`].
    pub fn paint<L: Label>(&mut self, slab: &Input<'_>, out: &mut [L]) -> Result<()> {
        let canvas = slab.sides().label_canvas(out, Order::RowMajor, self.count())?;
        self.slabs.push(slab, |plan| self.engine.paint(plan, &slab.selection, canvas))
    }
}

macro_rules! debug_as_slabs {
    ($($stream:ident),*) => {$(
        impl fmt::Debug for $stream {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.debug_tuple(stringify!($stream)).field(&self.slabs).finish()
            }
        }
    )*};
}
debug_as_slabs!(CountStream, MeasureStream, LabelStream, Painter);

/// Checks that slabs belong together.
#[derive(Debug)]
struct Slabs {
    labeller: Labeller,
    /// The shape of the slabs together, and their sample type if they are by value.
    so_far: Option<(Shape, Option<SampleType>)>,
    /// A failure part of the way through a slab, after which no answer could be trusted.
    broken: Option<Error>,
}

impl Slabs {
    fn new(labeller: Labeller) -> Self {
        Self { labeller, so_far: None, broken: None }
    }

    /// Back before the first slab, and expecting slabs like the earlier ones.
    fn rewound(mut self) -> Self {
        if let Some((shape, _)) = &mut self.so_far {
            shape.sides[shape.first_axis()] = 0;
        }
        self
    }

    fn check(&self) -> Result<()> {
        self.broken.clone().map_or(Ok(()), Err)
    }

    fn push(
        &mut self,
        slab: &Input<'_>,
        work: impl FnOnce(&Plan) -> isles_core::Result<()>,
    ) -> Result<()> {
        self.check()?;
        if slab.joining == Joining::ByLabel {
            return Err(Error::Value {
                name: "the slab of a stream",
                expected: "a mask or by value",
            });
        }
        let mut whole = slab.sides();
        if let Some((so_far, values)) = self.so_far {
            let axis = so_far.first_axis();
            let mut fitting = so_far;
            fitting.sides[axis] = whole.as_slice()[0];
            fitting.require_same(&whole)?;
            if values != slab.values {
                return Err(Error::SlabKind);
            }
            whole.sides[axis] = whole.sides[axis].saturating_add(so_far.sides[axis]);
        }
        let plan = self.labeller.plan(whole.volume)?;
        self.so_far = Some((whole, slab.values));
        self.broken = work(&plan).err().map(Error::from);
        self.check()
    }
}
