//! What is gathered of a region's runs, in a form that the pieces of a region can add up.

use std::any::{Any, TypeId};

use isles_core::Tally;

use super::objects::Objects;
use super::wire::{DAMAGED, Wire};
use crate::Result;
use crate::lists::reserve;

/// What an accumulator looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reads {
    /// Each pixel alone.
    Pixels,
    /// Each pixel with its neighbours, so that a block needs a halo of one pixel. The total must be
    /// a sum over the windows of 2 x 2 x 2 pixels, and must [`negate`](Accumulator::negate).
    Windows,
    /// Each pixel's grey value, once for each channel.
    Greys,
}

/// A total over one region. The default is that of no pixel. Its axes are the whole grid's.
pub(crate) trait Accumulator: Clone + Default + Send + Sync + 'static {
    const READS: Reads;

    /// The total of each region. `channel` is of use only with [`Reads::Greys`].
    fn gather(objects: &Objects<'_>, channel: usize) -> Result<Vec<Self>>;

    /// Gets the memory that [`merge`](Self::merge) is going to need.
    fn make_room(&mut self, _other: &Self) -> Result<()> {
        Ok(())
    }

    /// Adds another piece of the same region.
    fn merge(&mut self, other: &Self);

    /// Turns the total into one that takes away what this one adds.
    fn negate(&mut self) {}

    /// Lists the fields.
    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()>;
}

/// A type of [`Accumulator`], as a value.
#[derive(Clone, Copy)]
pub(crate) struct AccumulatorType {
    pub id: TypeId,
    pub reads: Reads,
    pub gather: fn(&Objects<'_>, usize) -> Result<Box<dyn Accumulators>>,
    pub empty: fn() -> Box<dyn Accumulators>,
}

pub(crate) const fn accumulator<A: Accumulator>() -> AccumulatorType {
    AccumulatorType {
        id: TypeId::of::<A>(),
        reads: A::READS,
        gather: |objects, channel| Ok(Box::new(A::gather(objects, channel)?)),
        empty: || Box::new(Vec::<A>::new()),
    }
}

/// An accumulator for each region, of one type.
pub(crate) trait Accumulators: Any + Send + Sync {
    /// Grows to `len` regions, and merges each of `other` into the one that `rows` names.
    fn absorb(&mut self, other: &dyn Accumulators, rows: &[usize], len: usize) -> Result<()>;
    fn negate(&mut self);
    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()>;
}

impl<A: Accumulator> Accumulators for Vec<A> {
    fn absorb(&mut self, other: &dyn Accumulators, rows: &[usize], len: usize) -> Result<()> {
        let other: &Self = (other as &dyn Any).downcast_ref().ok_or(DAMAGED)?;
        reserve(self, len - self.len())?;
        self.resize(len, A::default());
        for (piece, &row) in other.iter().zip(rows) {
            self[row].make_room(piece)?;
            self[row].merge(piece);
        }
        Ok(())
    }

    fn negate(&mut self) {
        self.iter_mut().for_each(A::negate);
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.list(self, A::fields)
    }
}

/// Every table has these: the area, the box and the sums of the coordinates.
impl Accumulator for Tally {
    const READS: Reads = Reads::Pixels;

    fn gather(objects: &Objects<'_>, _: usize) -> Result<Vec<Self>> {
        let mut tallies = objects.regions.labelling.tallies()?;
        if objects.origin != [0; 3] {
            tallies.iter_mut().for_each(|tally| tally.shift(objects.origin));
        }
        Ok(tallies)
    }

    fn merge(&mut self, other: &Self) {
        Tally::merge(self, other);
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.field(&mut self.area)?;
        wire.field(&mut self.sums)?;
        wire.field(&mut self.start)?;
        wire.field(&mut self.stop)?;
        wire.field(&mut self.value)
    }
}
