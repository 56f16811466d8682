//! The accumulators of one table, and what a measure's formula sees of them.

use std::any::{Any, TypeId};

use isles_core::Tally;

use super::accumulator::{Accumulator, AccumulatorType, Accumulators, Reads, accumulator};
use super::objects::Objects;
use super::true_sizes::TrueArea;
use super::unrolling::Unrolled;
use super::wire::Wire;
use crate::Result;
use crate::graticule::Graticule;
use crate::lists::collect;
use crate::sample_type::{SampleType, Typed, Values};
use crate::shape::Shape;

/// A list of accumulators for each type, and for each channel if they read intensities.
pub(crate) struct Totals {
    lists: Vec<(AccumulatorType, usize, Box<dyn Accumulators>)>,
}

impl Totals {
    /// The totals of no region. A type may be named more than once.
    pub fn new(types: impl Iterator<Item = AccumulatorType>, channels: usize) -> Self {
        let mut lists: Vec<(AccumulatorType, _, _)> = Vec::new();
        for kind in types {
            if lists.iter().all(|(other, ..)| other.id != kind.id) {
                let channels = if kind.reads == Reads::Greys { channels } else { 1 };
                lists.extend((0..channels).map(|channel| (kind, channel, (kind.empty)())));
            }
        }
        Self { lists }
    }

    pub fn of_tallies(tallies: Vec<Tally>) -> Self {
        Self { lists: vec![(accumulator::<Tally>(), 0, Box::new(tallies))] }
    }

    /// Adds the list of another type or channel.
    pub fn push<A: Accumulator>(&mut self, channel: usize, list: Vec<A>) {
        self.lists.push((accumulator::<A>(), channel, Box::new(list)));
    }

    /// Totals of the same types, and of no region.
    pub fn emptied(&self) -> Self {
        let lists = self.lists.iter().map(|&(kind, channel, _)| (kind, channel, (kind.empty)()));
        Self { lists: lists.collect() }
    }

    /// Fills the lists of the accumulators that `is_wanted` accepts.
    pub fn gather(&mut self, objects: &Objects<'_>, is_wanted: fn(Reads) -> bool) -> Result<()> {
        for (kind, channel, list) in self.lists.iter_mut().filter(|list| is_wanted(list.0.reads)) {
            *list = (kind.gather)(objects, *channel)?;
        }
        Ok(())
    }

    /// Grows to `len` regions, and merges each region of `other` into the one that `rows` names.
    pub fn absorb(&mut self, other: &Self, rows: &[usize], len: usize) -> Result<()> {
        (self.lists.iter_mut().zip(&other.lists))
            .try_for_each(|((.., ours), (.., theirs))| ours.absorb(&**theirs, rows, len))
    }

    pub fn negate(&mut self) {
        self.lists.iter_mut().for_each(|(.., list)| list.negate());
    }

    pub fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        self.lists.iter_mut().try_for_each(|(.., list)| list.fields(wire))
    }

    /// The list of a type, which is empty if that type was not asked for.
    pub fn list<A: Accumulator>(&self, channel: usize) -> &[A] {
        let channel = if A::READS == Reads::Greys { channel } else { 0 };
        let mut lists = self.lists.iter();
        let found = lists.find(|(kind, of, _)| kind.id == TypeId::of::<A>() && *of == channel);
        let list = found.and_then(|(.., list)| (&**list as &dyn Any).downcast_ref::<Vec<A>>());
        list.map_or(&[], Vec::as_slice)
    }

    pub fn tallies_mut(&mut self) -> &mut [Tally] {
        let mut lists = self.lists.iter_mut().map(|(.., list)| &mut **list as &mut dyn Any);
        lists.find_map(|list| list.downcast_mut::<Vec<Tally>>()).map_or(&mut [], Vec::as_mut_slice)
    }
}

/// All that a formula may use.
#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    pub totals: &'a Totals,
    pub grid: Shape,
    pub unrolled: &'a Unrolled,
    /// Whether a spacing was given. Without one, areas are whole numbers.
    pub has_spacing: bool,
    /// A pixel's size along each axis.
    pub sides: [f64; 3],
    /// A pixel's sides in any unit, for the columns that have none.
    pub pixel_shape: [f64; 3],
    /// The true sizes of a map's pixels. The two above are then those in its middle.
    pub graticule: Option<&'a Graticule>,
    /// From a pixel's plane, row, column and 1 to x, y and z.
    pub transform: Option<[[f64; 4]; 3]>,
    /// For a measure of intensities, which channel, and its type.
    pub channel: usize,
    pub grey_type: SampleType,
}

impl<'a> Facts<'a> {
    pub fn list<A: Accumulator>(&self) -> &'a [A] {
        self.totals.list(self.channel)
    }

    /// A column with an entry from each region's tally and its accumulator of type `A`.
    pub fn column<A: Accumulator, T: Typed>(
        &self,
        entry: impl Fn(&Tally, &A) -> T,
    ) -> Result<Values> {
        let regions = self.list::<Tally>().iter().zip(self.list());
        column(regions.map(|(tally, total)| entry(tally, total)))
    }

    /// A column with an entry from each region's tally.
    pub fn tally_column<T: Typed>(&self, entry: impl Fn(&Tally) -> T) -> Result<Values> {
        column(self.list::<Tally>().iter().map(entry))
    }

    /// A pixel's size along each axis, at a region's centroid.
    #[inline]
    pub fn sides_at(&self, tally: &Tally) -> [f64; 3] {
        self.graticule.map_or(self.sides, |map| map.sides(tally.sums[1] as f64 / tally.area as f64))
    }

    /// The same in any unit.
    #[inline]
    pub fn shape_at(&self, tally: &Tally) -> [f64; 3] {
        if self.graticule.is_some() { self.sides_at(tally) } else { self.pixel_shape }
    }

    /// The area or the volume of so many pixels of the region at this index.
    pub fn size_of(&self) -> impl Fn(usize, u64) -> f64 {
        let (tallies, areas) = (self.list::<Tally>(), self.list::<TrueArea>());
        let pixel: f64 = self.sides.iter().product();
        move |index, pixels| match areas.get(index) {
            Some(area) => area.0 * (pixels as f64 / tallies[index].area as f64),
            None => pixels as f64 * pixel,
        }
    }

    /// A column of areas or volumes from each region's number of pixels.
    pub fn areas(&self, pixels: impl Iterator<Item = u64>) -> Result<Values> {
        let size_of = self.size_of();
        if self.has_spacing {
            column(pixels.enumerate().map(|(index, pixels)| size_of(index, pixels)))
        } else {
            self.scaled(pixels, 1.0)
        }
    }

    /// A column of whole numbers, or with a spacing of those times a size.
    pub fn scaled(&self, counts: impl Iterator<Item = u64>, size: f64) -> Result<Values> {
        if self.has_spacing {
            column(counts.map(|count| count as f64 * size))
        } else {
            column(counts.map(|count| count as i64))
        }
    }

    /// The engine's axes that the grid has.
    pub fn axes(&self) -> std::ops::Range<usize> {
        self.grid.first_axis()..3
    }
}

pub(crate) fn column<T: Typed>(entries: impl Iterator<Item = T>) -> Result<Values> {
    Ok(T::erase_list(collect(entries)?))
}
