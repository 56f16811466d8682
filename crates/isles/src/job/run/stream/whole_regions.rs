//! The results that need more than totals: the measures that do not merge, contacts and outlines.

use isles_core::{Frame, Segments};
use rustc_hash::FxHashMap;

use super::windows::block_of;
use super::{Rule, Stream};
use crate::choosing::bands::Halo;
use crate::job::messages::Asker;
use crate::job::run::intensities::Intensities;
use crate::job::source::Block;
use crate::lists::{collect, filled, resize};
use crate::measures::{Contact, contact_columns};
use crate::shape::Shape;
use crate::stream::StreamedRegions;
use crate::{Columns, Error, Measure, Measuring, Order, Regions, Result};

/// Bytes for each pixel of a window: its labels and the engine, each channel, and a distance map.
const LABELS: u64 = 6;
const CHANNEL: u64 = 4;
const DISTANCES: u64 = 8;

impl Stream<'_, '_> {
    /// Shows `visit` each block, which is the file's if it is to have `pixels`, and its labels.
    pub(super) fn labels(
        &mut self,
        regions: &mut StreamedRegions,
        pixels: bool,
        visit: &mut dyn FnMut(Block<'_>, &[u32]) -> Result<()>,
    ) -> Result<()> {
        require_narrow(regions)?;
        let mut labels = Vec::new();
        self.numbered(regions, pixels, &mut |block, regions| {
            resize(&mut labels, block.len())?;
            regions.paint_ids(&mut labels, Order::RowMajor, 0)?;
            visit(block, &labels)
        })
    }

    /// For each layer, the farthest that a region which begins there reaches. `visit` sees the pass.
    pub(super) fn stops(
        &mut self,
        regions: &mut StreamedRegions,
        visit: &mut dyn FnMut(Block<'_>, &Regions) -> Result<()>,
    ) -> Result<Vec<usize>> {
        let (mut stops, mut layers) = (filled(0, self.study.header().shape[0])?, 0);
        let mut starts = filled(usize::MAX, regions.count() as usize + 1)?;
        self.numbered(regions, false, &mut |block, regions| {
            let (axis, labels) = (regions.shape.first_axis(), regions.ids().unwrap_or_default());
            for (&label, tally) in labels.iter().zip(regions.labelling.tallies()?) {
                let start = &mut starts[label as usize];
                *start = (*start).min(layers + tally.start[axis] as usize);
                stops[*start] = stops[*start].max(layers + tally.stop[axis] as usize);
            }
            layers += block.shape()[0];
            visit(block, regions)
        })?;
        Ok(stops)
    }

    /// A table in which each region is measured in the window where it begins. It is `measure` that
    /// asks for that.
    pub(super) fn table_by_windows(
        &mut self,
        regions: &mut StreamedRegions,
        (measuring, measure): (&Measuring, &Measure),
        mut intensities: Intensities<'_>,
    ) -> Result<Columns> {
        let stops = self.stops(regions, &mut |_, _| Ok(()))?;
        let has_distances = measuring.measures().iter().any(|it| it.name() == "inscribed");
        let endings = intensities.endings();
        let bytes = LABELS + CHANNEL * endings.len() as u64 + DISTANCES * u64::from(has_distances);
        let room = self.study.room(Asker::Measure(measure.name()), bytes)?;
        let (shape, labeller, count) = (room.shape, self.study.labeller, regions.count() as usize);
        let (mut windows, mut table) = (room.round_regions(&stops)?, None::<Columns>);
        let mut is_done = filled(false, count)?;
        self.labels(regions, intensities.are_own, &mut |block, labels| {
            let mut blocks = vec![block_of(labels, &[], block.shape())?];
            blocks.extend(intensities.blocks(block)?);
            windows.push(&blocks, &mut |blocks, span| {
                let mut regions = labeller.label(&Rule::IDS.input(blocks[0])?)?;
                let (mut origin, mut rows) = ([0; 3], Vec::new());
                origin[shape.first_axis()] = span.all.start;
                let tallies = regions.labelling.tallies()?.into_iter();
                let starts =
                    tallies.map(|it| span.all.start + it.start[shape.first_axis()] as usize);
                let is_own = collect(regions.ids().unwrap_or_default().iter().zip(starts).map(
                    |(&id, start)| {
                        start < span.own.end
                            && !std::mem::replace(&mut is_done[id as usize - 1], true)
                    },
                ))?;
                // The others are still neighbours.
                regions.remember_cropped(|label| !is_own[label as usize - 1])?;
                regions.try_retain(|label| is_own[label as usize - 1])?;
                for &id in regions.ids().unwrap_or_default() {
                    crate::lists::push(&mut rows, id as usize - 1)?;
                }
                let channels = blocks[1..].iter().zip(&endings);
                let channels =
                    channels.map(|(block, ending)| Ok(block.intensities()?.named(ending)));
                let channels = channels.collect::<Result<Vec<_>>>()?;
                let part = regions.tabulate_within(measuring, &channels, shape, origin)?;
                match &mut table {
                    Some(table) => table,
                    None => table.insert(part.blank(count)?),
                }
                .place(&part, &rows)
            })
        })?;
        regions.name_rows(table.ok_or(Error::Changed)?)
    }

    /// The `wanted` pairs of labels that touch, in ascending order.
    pub(super) fn pairs(
        &mut self,
        regions: &mut StreamedRegions,
        asker: Asker,
        is_wanted: &dyn Fn([u32; 2]) -> bool,
    ) -> Result<Vec<Contact>> {
        let room = self.study.room(asker, LABELS)?;
        let (shape, labeller) = (room.shape, self.study.labeller);
        let (mut windows, mut pairs) = (room.with_halo(Halo::of(1))?, FxHashMap::default());
        self.labels(regions, false, &mut |block, labels| {
            windows.push(&[block_of(labels, &[], block.shape())?], &mut |blocks, span| {
                let input = Rule::IDS.input(blocks[0])?;
                // The faces within the layer before have been counted already.
                for (stop, sign) in [(span.own.end, 1), (span.own.start, -1)] {
                    let sides = shape.with_layers(stop - span.all.start).sides;
                    let regions = labeller.label(&input.window([0; 3], sides))?;
                    let (ids, found) = (regions.ids().unwrap_or_default(), regions.faces()?);
                    pairs.try_reserve(found.len()).map_err(|_| Error::OutOfMemory)?;
                    for ((one, other), faces) in found {
                        let pair = [one, other].map(|label| ids[label as usize - 1] as u32);
                        if is_wanted(pair) {
                            let total: &mut [u64; 3] = pairs.entry(pair.into()).or_default();
                            *total = [0, 1, 2]
                                .map(|it| total[it].wrapping_add_signed(sign * faces[it] as i64));
                        }
                    }
                }
                Ok(())
            })
        })?;
        let mut pairs: Vec<Contact> = collect(pairs.into_iter())?;
        pairs.sort_unstable_by_key(|&(pair, _)| pair);
        Ok(pairs)
    }

    pub fn contacts(mut self) -> Result<Columns> {
        self.with_regions(|stream, regions| {
            let pairs = stream.pairs(regions, Asker::Command("contacts"), &|_| true)?;
            let values = collect(regions.sizes().iter().map(|size| size.value))?;
            let (grid, naming, sample) = regions.owners()?;
            let spacing = stream.study.scale.spacing;
            contact_columns(&pairs, (grid, &naming, sample), &values, spacing, None)
        })
    }

    /// The runs of all regions.
    pub fn segments(mut self) -> Result<Segments> {
        let shape = Shape::new(&self.study.header().shape)?;
        let mut segments = Segments::without_rows(Frame::new(shape.sides, shape.volume, false)?)?;
        self.with_regions(|stream, regions| {
            require_narrow(regions)?;
            stream.numbered(regions, false, &mut |_, regions| {
                let labels = regions.ids().unwrap_or_default();
                Ok(segments
                    .append(&regions.segments()?, |label| labels[label as usize - 1] as u32)?)
            })
        })?;
        Ok(segments)
    }
}

/// Labels are painted in 32 bits.
fn require_narrow(regions: &StreamedRegions) -> Result<()> {
    u32::try_from(regions.found).map(drop).map_err(|_| Error::TooLarge)
}
