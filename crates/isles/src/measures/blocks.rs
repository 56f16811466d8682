//! Measuring a grid a block at a time: the slabs of a stream, or the chunks of a Dask array.
//!
//! Each block gives totals for its piece of each region, and those of equal id are merged. A total
//! over windows of neighbouring pixels is the exception, since a window can lie across a cut. A block
//! therefore comes with a halo: the layer of pixels before it along each axis. Blocks then overlap,
//! and the overlaps are taken away again, as in the size of a union of sets:
//!
//! ```text
//! c e e e      the whole block, with its halo      + 1
//! e . . .      each face of the halo (c and e)     - 1
//! e . . .      where two faces meet (c)            + 1
//! ```

use std::collections::HashMap;
use std::sync::Arc;

use isles_core::{Frame, Pixel};

use super::accumulator::Reads;
use super::measuring::{Channel, channels, objects};
use super::totals::Totals;
use super::wire::{DAMAGED, Wire};
use super::{Columns, GreyValues, Measuring};
use crate::lists::{collect, filled, push};
use crate::regions::Naming;
use crate::sample_type::SampleType;
use crate::shape::Shape;
use crate::{Error, Input, Labeller, Regions, Result};

/// A box of a label image.
pub struct Chunk<'a> {
    /// The box by label. If [`Subtotals::needs_halo`], it begins one pixel early along each axis on
    /// which `origin` is not 0.
    pub labels: Input<'a>,
    /// The box's first pixel in the whole grid.
    pub origin: &'a [usize],
    /// The intensities of the box, without a halo.
    pub greys: &'a [GreyValues<'a>],
}

/// The totals of some blocks, for each id that occurs in them.
pub struct Subtotals {
    measuring: Measuring,
    ids: Vec<i128>,
    /// The place of each id in `ids`, once others have been absorbed.
    rows: HashMap<i128, usize>,
    totals: Totals,
    channels: Vec<Channel>,
    id_type: Option<SampleType>,
    value_type: Option<SampleType>,
}

impl Subtotals {
    /// Whether these measures look at a pixel's neighbours.
    pub fn needs_halo(measuring: &Measuring) -> bool {
        measuring.needs_halo()
    }

    /// The totals of a block of a label image.
    pub fn of_chunk(measuring: &Measuring, labeller: &Labeller, block: Chunk<'_>) -> Result<Self> {
        let (origin, padded) = (pixel(block.origin)?, block.labels.sides().sides);
        let halo = origin.map(|at| usize::from(at > 0 && measuring.needs_halo()));
        let own = std::array::from_fn(|axis| padded[axis].saturating_sub(halo[axis]));
        let regions = labeller.label(&block.labels.window(halo, own))?;
        if halo == [0; 3] {
            return Self::new(measuring, &regions, origin, block.greys, |_| true);
        }
        let of_pixels = |reads| reads != Reads::Windows;
        let of_pixels = Self::new(measuring, &regions, origin, block.greys, of_pixels)?;
        let mut all = of_pixels.emptied();
        all.absorb(&of_pixels)?;
        let corner = std::array::from_fn(|axis| origin[axis] - halo[axis]);
        // Each bit says that the box is cut down to its halo along an axis.
        for cut in (0..8_u32).filter(|cut| (0..3).all(|axis| cut >> axis & 1 <= halo[axis] as u32))
        {
            let sides = std::array::from_fn(|axis| match cut >> axis & 1 {
                0 => padded[axis],
                _ => padded[axis].min(1),
            });
            let regions = labeller.label(&block.labels.window([0; 3], sides))?;
            let mut windows = all.emptied();
            windows.ids = ids_of(&regions)?;
            windows.totals.gather(&objects(measuring, &regions, corner, &[])?, |reads| {
                reads == Reads::Windows
            })?;
            if cut.count_ones() % 2 == 1 {
                windows.totals.negate();
            }
            all.absorb(&windows)?;
        }
        Ok(all)
    }

    /// The totals of the regions of a block that was labelled alone, with their labels as ids
    /// until they are [renamed](Self::rename). The measures must need no halo.
    pub fn of_pieces(
        measuring: &Measuring,
        pieces: &Regions,
        origin: &[usize],
        greys: &[GreyValues<'_>],
    ) -> Result<Self> {
        if measuring.needs_halo() {
            return Err(Error::Value { name: "a block with a halo", expected: "a label image" });
        }
        Self::new(measuring, pieces, pixel(origin)?, greys, |_| true)
    }

    fn new(
        measuring: &Measuring,
        regions: &Regions,
        origin: Pixel,
        greys: &[GreyValues<'_>],
        is_wanted: fn(Reads) -> bool,
    ) -> Result<Self> {
        // The grid up to the block's far corner must be one whose coordinates can be summed.
        let reach =
            std::array::from_fn(|axis| origin[axis].saturating_add(regions.shape.sides[axis]));
        require_summable(reach)?;
        let mut totals = measuring.totals(greys.len())?;
        totals.gather(&objects(measuring, regions, origin, greys)?, is_wanted)?;
        Ok(Self {
            measuring: measuring.clone(),
            ids: ids_of(regions)?,
            rows: HashMap::new(),
            totals,
            channels: channels(greys)?,
            id_type: if let Naming::Ids(_, sample) = regions.naming { Some(sample) } else { None },
            value_type: regions.values.filter(|_| matches!(regions.naming, Naming::Values)),
        })
    }

    /// Totals of the same kind, and of no region.
    pub fn emptied(&self) -> Self {
        Self {
            measuring: self.measuring.clone(),
            ids: Vec::new(),
            rows: HashMap::new(),
            totals: self.totals.emptied(),
            channels: self.channels.clone(),
            ..*self
        }
    }

    /// Gives each region another id. Several may get the same.
    pub fn rename(&mut self, ids: impl IntoIterator<Item = i128>) {
        self.ids.iter_mut().zip(ids).for_each(|(old, new)| *old = new);
    }

    /// Adds the totals of other blocks to these, which began as [`emptied`](Self::emptied) ones.
    pub fn absorb(&mut self, other: &Self) -> Result<()> {
        if (&self.channels, self.value_type) != (&other.channels, other.value_type) {
            return Err(Error::SlabKind);
        }
        self.rows.try_reserve(other.ids.len()).map_err(|_| Error::OutOfMemory)?;
        let mut rows = filled(0, other.ids.len())?;
        for (row, &id) in rows.iter_mut().zip(&other.ids) {
            *row = *self.rows.entry(id).or_insert(self.ids.len());
            if *row == self.ids.len() {
                push(&mut self.ids, id)?;
            }
        }
        self.totals.absorb(&other.totals, &rows, self.ids.len())
    }

    /// The table of a grid of this shape, all of whose blocks are in these totals.
    pub fn finish(mut self, shape: &[usize], renumber: bool) -> Result<Columns> {
        self.sort()?;
        let naming = match (self.value_type, self.id_type) {
            (Some(_), _) => Naming::Values,
            (None, Some(sample)) if !renumber => {
                Naming::Ids(Arc::new(std::mem::take(&mut self.ids)), sample)
            }
            (None, _) => Naming::Numbers,
        };
        self.columns((Shape::new(shape)?, &naming, self.value_type))
    }

    /// The same if the ids are the labels of regions that have this naming and these `values`.
    pub(crate) fn finish_as(
        mut self,
        owners: (Shape, &Naming, Option<SampleType>),
        values: impl ExactSizeIterator<Item = u64>,
    ) -> Result<Columns> {
        self.sort()?;
        if std::mem::take(&mut self.ids).len() != values.len() {
            return Err(Error::Changed);
        }
        (self.totals.tallies_mut().iter_mut().zip(values))
            .for_each(|(tally, value)| tally.value = value);
        self.columns(owners)
    }

    fn columns(&self, owners: (Shape, &Naming, Option<SampleType>)) -> Result<Columns> {
        self.measuring.check(owners.0.as_slice(), false)?;
        self.measuring.finish(&self.totals, owners, &Default::default(), &self.channels, None, None)
    }

    /// Puts the regions in the order of their ids. No more can then be absorbed.
    fn sort(&mut self) -> Result<()> {
        self.rows = HashMap::new();
        if !self.ids.is_sorted() {
            let mut order = collect(0..self.ids.len())?;
            order.sort_unstable_by_key(|&row| self.ids[row]);
            let mut rows = filled(0, order.len())?;
            order.into_iter().enumerate().for_each(|(place, row)| rows[row] = place);
            let mut sorted = self.totals.emptied();
            sorted.absorb(&self.totals, &rows, rows.len())?;
            self.totals = sorted;
            self.ids.sort_unstable();
        }
        Ok(())
    }

    /// The totals in a form that only the same build can read.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        let mut wire = Wire::Out(Vec::new());
        self.fields(&mut wire)?;
        let Wire::Out(bytes) = wire else { return Err(DAMAGED) };
        Ok(bytes)
    }

    /// Reads the totals of these measures again.
    pub fn from_bytes(measuring: &Measuring, bytes: &[u8]) -> Result<Self> {
        let mut read = Self {
            measuring: measuring.clone(),
            ids: Vec::new(),
            rows: HashMap::new(),
            totals: Totals::new(std::iter::empty(), 0),
            channels: Vec::new(),
            id_type: None,
            value_type: None,
        };
        read.fields(&mut Wire::In(bytes))?;
        Ok(read)
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.list(&mut self.ids, |id, wire| wire.field(id))?;
        wire.choice(&mut self.id_type, SampleType::ALL)?;
        wire.choice(&mut self.value_type, SampleType::ALL)?;
        let mut channels: Vec<_> = (self.channels.iter())
            .map(|(ending, sample)| (Vec::from(ending.as_bytes()), Some(*sample)))
            .collect();
        wire.list(&mut channels, |(ending, sample), wire| {
            wire.list(ending, |byte, wire| wire.field(byte))?;
            wire.choice(sample, SampleType::ALL)
        })?;
        if let Wire::In(_) = wire {
            let read = channels
                .into_iter()
                .map(|(ending, sample)| Some((String::from_utf8(ending).ok()?, sample?)));
            self.channels = read.collect::<Option<_>>().ok_or(DAMAGED)?;
            self.totals = self.measuring.totals(self.channels.len())?;
        }
        self.totals.fields(wire)
    }
}

fn ids_of(regions: &Regions) -> Result<Vec<i128>> {
    match regions.ids() {
        Some(ids) => collect(ids.iter().copied()),
        None => collect((0..regions.count()).map(|index| i128::from(index) + 1)),
    }
}

fn pixel(position: &[usize]) -> Result<Pixel> {
    match *position {
        [row, col] => Ok([0, row, col]),
        [plane, row, col] => Ok([plane, row, col]),
        _ => Err(Error::Rank { found: position.len() }),
    }
}

/// The engine's limits on a grid, but for the size of a layer, which no block has to hold.
fn require_summable(sides: Pixel) -> Result<()> {
    let longest = sides.into_iter().max().unwrap_or(0);
    Frame::new([1, longest, 1], false, false)?;
    let weight =
        sides.into_iter().try_fold(longest as u64, |all, side| all.checked_mul(side as u64));
    weight.map(drop).ok_or(Error::TooLarge)
}
