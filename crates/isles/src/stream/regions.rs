//! Takes a grid that arrives in slabs through its steps.
//!
//! | Pass | Finds | Remembers |
//! | --- | --- | --- |
//! | With holes to fill | Which those are | The background that stays empty |
//! | The census | Each region's size, by which the steps drop some | 32 bytes for each region |
//! | With tests to keep regions by | The columns that they name | That table, until it is tested |
//! | Any later one | The final regions of each slab | |

use std::sync::Arc;

use isles_core::{Chain, Frame, Labelling, Merge, Packable};
use rustc_hash::FxHashMap;

use super::filling::Filling;
use super::hole_search::HoleSearch;
use super::place::Place;
use crate::by_label::id_of_value;
use crate::input::Joining;
use crate::lists::{collect, filled, reserve};
use crate::measures::{Subtotals, label_column, value_column};
use crate::regions::Naming;
use crate::sample_type::SampleType;
use crate::shape::Shape;
use crate::steps::{
    Dropped, Sees, Size, TrueLimits, check_steps, measuring_to_keep, of_column, passing, stages_of,
};
use crate::{Column, Columns, Error, Input, Labeller, Measuring, Regions, Result, Steps};

/// A grid that can be read again and again, a slab at a time.
pub trait SlabReader {
    /// Shows `push` the slabs in order. Each call must cut the grid at the same places.
    fn pass(&mut self, push: &mut dyn FnMut(&Input<'_>) -> Result<()>) -> Result<()>;

    /// Makes the table that [`Steps::keep`] tests, by a pass over the `regions` so far.
    fn tabulate(&mut self, regions: &mut StreamedRegions, measuring: Measuring) -> Result<Columns>;
}

/// The regions of a grid that is never in memory as a whole.
pub struct StreamedRegions {
    pieces: PieceFinder,
    /// The label of each id, which is 0 if its region was dropped.
    labels: Vec<u64>,
    /// Those of the regions that remain.
    sizes: Vec<Size>,
    /// How the regions were joined before any step, and whether they keep the ids that they had then.
    joining: Joining,
    keeps_ids: bool,
    /// If they are to grow: the label of each id before any was dropped, or 0 if it claims no pixels.
    claims: Vec<u64>,
    /// Whether the slabs are now those of the final labels.
    are_painted: bool,
    /// The number of regions before any was dropped.
    pub found: u64,
    /// How many the steps have dropped.
    pub dropped: Dropped,
}

/// Labels slab after slab, and gives each piece an id that it shares with pieces of its region.
struct PieceFinder {
    labeller: Labeller,
    grid: Shape,
    joining: Joining,
    values: Option<SampleType>,
    /// The layers of this pass so far.
    layers: usize,
    filling: Option<Filling>,
    chain: Chain,
    /// By label, the id of each value.
    ids: FxHashMap<u64, u64>,
}

struct SlabPieces {
    place: Place,
    labelling: Labelling,
    /// The id of each piece.
    ids: Vec<u64>,
    merges: Vec<Merge>,
}

impl StreamedRegions {
    /// Makes the passes that it takes to know the regions after `steps`, which must not include one
    /// that [sees](Sees) the whole grid. Those that see a window are left to the reader: if there is a
    /// split, its slabs have the pieces by value, with their holes filled.
    pub fn find(
        labeller: Labeller,
        (shape, joining): (&[usize], Joining),
        steps: &Steps,
        reader: &mut dyn SlabReader,
    ) -> Result<Self> {
        check_steps(steps, joining)?;
        let checked = measuring_to_keep(steps).transform(Default::default());
        checked.check(shape, joining == Joining::Mask).map_err(|error| of_column(steps, error))?;
        let is_split = steps.splitting().is_some();
        let of_pieces = if is_split { Joining::ByValue } else { joining };
        let mut pieces = PieceFinder::new(labeller, Shape::new(shape)?, of_pieces)?;
        if !is_split && stages_of(steps).any(|(stage, _)| matches!(stage.sees, Sees::Holes)) {
            let mut search = HoleSearch::new(labeller, steps.max_hole);
            reader.pass(&mut |slab| search.push(slab, &pieces.place(slab)?))?;
            pieces.filling = Some(search.finish()?);
            pieces.rewind();
        }
        let mut sizes = filled(Size::default(), 1)?;
        let mut true_areas = Vec::new();
        reader.pass(&mut |slab| {
            let (top, next) = (pieces.layers, pieces.next(slab)?);
            if let Some(TrueLimits { graticule, .. }) = &steps.true_limits {
                reserve(&mut true_areas, next.ids.len() + 1)?;
                true_areas.resize(pieces.last_id() as usize + 1, 0.0);
                next.labelling.for_each_run(|run| {
                    true_areas[next.ids[run.label - 1] as usize] +=
                        graticule.area_of(next.place.frame, top, run);
                })?;
            }
            next.add_to(&mut sizes, pieces.last_id())
        })?;
        pieces.rewind();

        let (labels, mut sizes) = match pieces.values.filter(|_| joining == Joining::ByLabel) {
            Some(sample) => in_order_of_ids(&sizes, sample)?,
            None => without_absorbed(sizes)?,
        };
        if !true_areas.is_empty() {
            let mut totals = filled(0.0, sizes.len() + 1)?;
            labels.iter().zip(true_areas).for_each(|(&label, area)| totals[label as usize] += area);
            sizes
                .iter_mut()
                .zip(&totals[1..])
                .for_each(|(size, &area)| size.true_area = area as f32);
        }
        let (found, dropped) = (sizes.len() as u64, Dropped::default());
        let (mut claims, mut are_cropped) = (Vec::new(), Vec::new());
        if steps.grow.is_some() {
            claims = collect(labels.iter().copied())?;
            are_cropped = collect(sizes.iter().map(|size| steps.drop_border && size.is_on_border))?;
        }
        let (keeps_ids, are_painted) = (true, false);
        let mut regions =
            Self { pieces, labels, sizes, joining, keeps_ids, claims, are_painted, found, dropped };
        for (stage, option) in stages_of(steps) {
            match stage.sees {
                Sees::Holes | Sees::Window => {}
                Sees::Sizes(sift) => {
                    let sizes = &mut regions.sizes.iter().copied();
                    let kept = sift(steps, sizes, &mut regions.dropped)?;
                    regions.retain(&kept)?;
                }
                Sees::Table => {
                    let table = reader.tabulate(&mut regions, measuring_to_keep(steps))?;
                    let (kept, before) = (passing(steps, &table)?, regions.count());
                    drop(table);
                    regions.retain(&kept)?;
                    regions.dropped.not_passing = before - regions.count();
                    regions.rewind();
                }
                Sees::Numbers => regions.keeps_ids = false,
                Sees::Grid => Err(Error::NeedsWholeGrid { option: option.option })?,
            }
        }
        for (claim, &label) in regions.claims.iter_mut().zip(&regions.labels) {
            *claim *= u64::from(label != 0 || *claim != 0 && are_cropped[*claim as usize - 1]);
        }
        Ok(regions)
    }

    /// Makes the slabs have the regions that claim pixels as they grow, with the labels that they had
    /// before any was dropped. It gives the final label of each.
    pub fn claim(&mut self) -> Result<Vec<u32>> {
        let mut finals = filled(0, self.found as usize + 1)?;
        for (&claim, &label) in self.claims.iter().zip(&self.labels) {
            finals[claim as usize] = label as u32;
        }
        self.labels = std::mem::take(&mut self.claims);
        Ok(finals)
    }

    /// From now on the slabs are those of an image of the final labels, by label.
    pub fn expect_labels(&mut self) {
        (self.are_painted, self.labels) = (true, Vec::new());
    }

    /// Those of the regions that remain, before they have grown.
    pub fn sizes(&self) -> &[Size] {
        &self.sizes
    }

    /// The grid, what tells its regions apart, and the type of their values.
    pub(crate) fn owners(&self) -> Result<(Shape, Naming, Option<SampleType>)> {
        Ok((self.pieces.grid, self.naming(0..self.sizes.len())?, self.pieces.values))
    }

    /// The number of regions that remain.
    pub fn count(&self) -> u64 {
        self.sizes.len() as u64
    }

    /// Starts another pass.
    pub fn rewind(&mut self) {
        self.pieces.rewind();
    }

    /// The regions in the next slab, with the values or the ids that they have in the whole grid.
    /// Those of a mask have their labels as ids.
    pub fn next(&mut self, slab: &Input<'_>) -> Result<Regions> {
        let mut regions = self.next_numbered(slab)?;
        let labels = regions.ids().unwrap_or_default().iter().map(|&label| label as usize - 1);
        let naming = match self.naming(labels)? {
            Naming::Numbers => return Ok(regions),
            naming => naming,
        };
        if self.are_painted {
            let labels = regions.ids().unwrap_or_default().iter();
            let values = collect(labels.map(|&label| self.sizes[label as usize - 1].value))?;
            regions.labelling.set_values(&values)?;
        }
        Ok(Regions { naming, values: self.pieces.values, ..regions })
    }

    /// The regions in the next slab, whose ids are their labels in the whole grid.
    pub fn next_numbered(&mut self, slab: &Input<'_>) -> Result<Regions> {
        if self.are_painted {
            let regions = self.pieces.labeller.label(slab)?;
            let labels = collect(regions.ids().unwrap_or_default().iter().copied())?;
            return Ok(Regions {
                naming: Naming::Ids(Arc::new(labels), SampleType::I64),
                ..regions
            });
        }
        let SlabPieces { mut labelling, ids, .. } = self.pieces.next(slab)?;
        let mut order = collect(ids.into_iter().zip(1..))?;
        for (id, _) in &mut order {
            *id = *self.labels.get(*id as usize).ok_or(Error::Changed)?;
        }
        let mut local = filled(0, order.len() + 1)?;
        order.retain(|&(label, _): &(u64, usize)| label != 0);
        order.sort_unstable_by_key(|&(label, _)| label);
        let mut labels = crate::lists::with_capacity(order.len())?;
        for pieces in order.chunk_by(|one, other| one.0 == other.0) {
            labels.push(i128::from(pieces[0].0));
            pieces.iter().for_each(|&(_, piece)| local[piece] = labels.len() as u64);
        }
        labelling.relabel(local, labels.len() as u64);
        let naming = Naming::Ids(Arc::new(labels), SampleType::I64);
        Ok(Regions { naming, ..Regions::new(labelling, slab.values) })
    }

    /// The table, from the totals of all [numbered](Self::next_numbered) slabs.
    pub fn tabulate(&self, totals: Subtotals) -> Result<Columns> {
        let values = self.sizes.iter().map(|size| size.value);
        let (grid, naming, sample) = self.owners()?;
        totals.finish_as((grid, &naming, sample), values)
    }

    /// Gives the rows of a table of the numbered regions their own labels, ids or values.
    pub fn name_rows(&self, mut table: Columns) -> Result<Columns> {
        let (grid, naming, sample) = self.owners()?;
        table.columns[0].values = label_column(&naming, 0..table.rows)?;
        if let (Naming::Values, Some(sample)) = (naming, sample) {
            let values = value_column(sample, self.sizes.iter().map(|size| size.value))?;
            table.columns.insert(2 + 3 * grid.as_slice().len(), Column::new("value", values));
        }
        Ok(table)
    }

    /// What tells the regions at these indices apart.
    fn naming(&self, indices: impl ExactSizeIterator<Item = usize>) -> Result<Naming> {
        Ok(match (self.joining, self.pieces.values) {
            (Joining::ByValue, Some(_)) => Naming::Values,
            (Joining::ByLabel, Some(sample)) if self.keeps_ids => {
                let mut ids = crate::lists::with_capacity(indices.len())?;
                for index in indices {
                    ids.push(id_of_value(sample, self.sizes[index].value)?);
                }
                Naming::Ids(Arc::new(ids), sample)
            }
            _ => Naming::Numbers,
        })
    }

    fn retain(&mut self, kept: &[bool]) -> Result<()> {
        let mut count = 0;
        let labels = collect([&false].into_iter().chain(kept).map(|&is_kept| {
            count += u64::from(is_kept);
            count * u64::from(is_kept)
        }))?;
        self.labels.iter_mut().for_each(|label| *label = labels[*label as usize]);
        let mut kept = kept.iter();
        self.sizes.retain(|_| kept.next() == Some(&true));
        Ok(())
    }
}

impl PieceFinder {
    fn new(labeller: Labeller, grid: Shape, joining: Joining) -> Result<Self> {
        Frame::new(grid.sides, grid.volume, false)?;
        let (chain, ids) = Default::default();
        Ok(Self { labeller, grid, joining, values: None, layers: 0, filling: None, chain, ids })
    }

    fn place(&mut self, slab: &Input<'_>) -> Result<Place> {
        self.values = self.values.or(slab.values);
        if (self.joining, self.values) != (slab.joining, slab.values) {
            return Err(Error::SlabKind);
        }
        Place::next(self.grid, &mut self.layers, slab)
    }

    fn next(&mut self, slab: &Input<'_>) -> Result<SlabPieces> {
        let (place, plan) = (self.place(slab)?, self.labeller.plan(self.grid.volume)?);
        let frame = place.frame;
        let mut label = |source: &dyn Packable| {
            let Some(sample) = slab.values.filter(|_| slab.joining == Joining::ByLabel) else {
                let pieces = self.chain.push(&plan, source, frame)?;
                let labels = 1..=pieces.labelling.count() as u32;
                let ids = collect(labels.map(|label| pieces.id(label)))?;
                return Ok((pieces.labelling, ids, pieces.merges));
            };
            let labelling = Labelling::new(&plan, source, frame)?;
            let mut ids = labelling.values()?;
            for value in &mut ids {
                if !self.ids.contains_key(value) {
                    id_of_value(sample, *value)?;
                    self.ids.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
                    self.ids.insert(*value, self.ids.len() as u64 + 1);
                }
                *value = self.ids[value];
            }
            Ok((labelling, ids, Vec::new()))
        };
        let (labelling, ids, merges) = match &mut self.filling {
            Some(filling) => filling.with_filled(slab, frame, label)?,
            None => label(&slab.selection)?,
        };
        Ok(SlabPieces { place, labelling, ids, merges })
    }

    fn last_id(&self) -> u64 {
        self.chain.ids().max(self.ids.len() as u64)
    }

    fn rewind(&mut self) {
        self.layers = 0;
        self.chain.rewind();
        if let Some(filling) = &mut self.filling {
            filling.rewind();
        }
    }
}

impl SlabPieces {
    /// Adds to the size of each id. One that is absorbed is left with no area, and in place of its
    /// value has the id that absorbed it.
    fn add_to(self, sizes: &mut Vec<Size>, last_id: u64) -> Result<()> {
        reserve(sizes, last_id as usize + 1 - sizes.len())?;
        sizes.resize(last_id as usize + 1, Size::default());
        let walked = self.labelling.for_each_run(|run| {
            let size = &mut sizes[self.ids[run.label - 1] as usize];
            size.area += run.len as u64;
            size.is_on_border |= self.place.is_on_border(&run);
        });
        walked?;
        for (&id, value) in self.ids.iter().zip(self.labelling.values()?) {
            sizes[id as usize].value = value;
        }
        for Merge { absorbed, into } in self.merges {
            let link = Size { value: into, ..Size::default() };
            let piece = std::mem::replace(&mut sizes[absorbed as usize], link);
            sizes[into as usize].area += piece.area;
            sizes[into as usize].is_on_border |= piece.is_on_border;
        }
        Ok(())
    }
}

/// The label of each id, and the size of each label, for regions in scan order.
fn without_absorbed(mut sizes: Vec<Size>) -> Result<(Vec<u64>, Vec<Size>)> {
    let (mut labels, mut count) = (filled(0, sizes.len())?, 0);
    for (id, size) in sizes.iter().enumerate() {
        count += u64::from(size.area > 0);
        labels[id] = if size.area > 0 { count } else { labels[size.value as usize] };
    }
    sizes.retain(|size| size.area > 0);
    Ok((labels, sizes))
}

/// The same for the regions of a label image of this type.
fn in_order_of_ids(sizes: &[Size], sample: SampleType) -> Result<(Vec<u64>, Vec<Size>)> {
    let mut order = collect(1..sizes.len())?;
    order.sort_unstable_by_key(|&at| id_of_value(sample, sizes[at].value).ok());
    let mut labels = filled(0, sizes.len())?;
    (1..).zip(&order).for_each(|(label, &at)| labels[at] = label);
    Ok((labels, collect(order.into_iter().map(|at| sizes[at]))?))
}
