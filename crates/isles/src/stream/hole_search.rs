//! Finds which holes are to be filled in a grid that arrives in slabs.
//!
//! It follows the background from slab to slab, and judges each of its regions where that
//! ends. Only the ids of those that stay empty are remembered, so a grid may have any number of
//! holes.
//!
//! By value, a hole is filled if one region alone borders it. That too is known where the hole ends:
//! the pixels round a hole that belong to one region are connected among themselves.

use isles_core::{Chain, Labelling, Merge, Pieces, Segments, Touch};
use rustc_hash::FxHashMap;

use super::filling::Filling;
use super::place::Place;
use crate::input::Joining;
use crate::lists::{collect, filled, push, reserve};
use crate::{Error, Input, Labeller, Regions, Result};

/// In place of the area of a hole that stays empty, whatever else becomes of it.
const SPOILT: u64 = u64::MAX;

/// The label of a hole in the slab, and a region that borders it.
type Border = (u32, u64);

/// A region of the background that reaches the last layer so far.
#[derive(Default)]
struct OpenHole {
    area: u64,
    /// The regions that border it: by value their ids, and by label their values.
    borders: Vec<u64>,
    /// The ids that its pieces had before they were found to be one.
    aliases: Vec<u64>,
}

pub(super) struct HoleSearch {
    filling: Filling,
    /// The greatest area that is filled.
    most: u64,
    open: FxHashMap<u64, OpenHole>,
    /// By value, the regions round the holes.
    regions: Chain,
    above: Option<Surroundings>,
}

/// A slab by value or by label, with what its segments' labels stand for: first come the regions,
/// as [`OpenHole::borders`] names them, and then the ids of the background.
struct Surroundings {
    segments: Segments,
    regions: u32,
    names: Vec<u64>,
}

impl HoleSearch {
    pub fn new(labeller: Labeller, most: Option<u64>) -> Self {
        Self {
            filling: Filling {
                labeller,
                background: Chain::default(),
                empty: Vec::new(),
                latest: None,
            },
            most: most.unwrap_or(SPOILT).min(SPOILT - 1),
            open: FxHashMap::default(),
            regions: Chain::default(),
            above: None,
        }
    }

    pub fn push(&mut self, slab: &Input<'_>, place: &Place) -> Result<()> {
        let holes = self.filling.background_of(&slab.mask(place.frame)?)?;
        if slab.shape().contains(&0) {
            return Ok(());
        }
        let mut areas = filled(0_u64, holes.labelling.count() as usize + 1)?;
        let walked = holes.labelling.for_each_run(|run| {
            let more = if place.is_on_border(&run) { SPOILT } else { run.len as u64 };
            areas[run.label] = areas[run.label].saturating_add(more);
        });
        walked?;
        let (mut borders, region_merges) = match slab.joining {
            Joining::Mask => Default::default(),
            Joining::ByValue | Joining::ByLabel => self.borders(slab, place, &holes, &areas)?,
        };
        for &Merge { absorbed, into } in &holes.merges {
            let mut other = self.open.remove(&absorbed).unwrap_or_default();
            push(&mut other.aliases, absorbed)?;
            self.hole(into)?.absorb(other)?;
        }

        let goes_on = distinct(self.filling.background.open())?;
        let survivors = survivors(&region_merges)?;
        let survivor = |id: u64| survivors.get(&id).copied().unwrap_or(id);
        borders.iter_mut().for_each(|(_, region)| *region = survivor(*region));
        borders.sort_unstable();
        borders.dedup();
        let (mut borders, mut later) = (&borders[..], &goes_on[..]);
        let first_own = holes.first_own_id();
        for (label, &area) in (1..).zip(&areas[1..]) {
            let own = borders.iter().take_while(|&&(hole, _)| hole == label).count();
            let (own, id) = (borders.split_off(..own).unwrap_or_default(), holes.id(label));
            if id >= first_own {
                later = &later[later.iter().take_while(|&&other| other < id).count()..];
            }
            if id < first_own || later.first() == Some(&id) {
                let borders = collect(own.iter().map(|&(_, region)| region))?;
                self.hole(id)?.absorb(OpenHole { area, borders, aliases: Vec::new() })?;
            } else if area > self.most || own.len() > 1 {
                push(&mut self.filling.empty, id)?;
            }
        }

        let open_regions = distinct(self.regions.open())?;
        // Regions can still turn out to be one only if they go on, and by label never.
        let may_unite = |region: &u64| open_regions.binary_search(region).is_ok();
        for hole in self.open.values_mut() {
            hole.borders.iter_mut().for_each(|region| *region = survivor(*region));
            hole.borders.sort_unstable();
            hole.borders.dedup();
            if hole.area > self.most
                || hole.borders.len() > 1 && !hole.borders.iter().all(may_unite)
            {
                (hole.area, hole.borders) = (SPOILT, Vec::new());
            }
        }
        let mut ended = self.open.extract_if(|id, _| goes_on.binary_search(id).is_err());
        ended.try_for_each(|(id, hole)| hole.end(id, &mut self.filling.empty))
    }

    pub fn finish(mut self) -> Result<Filling> {
        self.open.into_iter().try_for_each(|(id, hole)| hole.end(id, &mut self.filling.empty))?;
        self.filling.empty.sort_unstable();
        self.filling.rewind();
        Ok(self.filling)
    }

    fn hole(&mut self, id: u64) -> Result<&mut OpenHole> {
        self.open.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
        Ok(self.open.entry(id).or_default())
    }

    /// The borders of this slab's holes, and the regions that it has shown to be one. What borders
    /// the holes above it goes to those.
    fn borders(
        &mut self,
        slab: &Input<'_>,
        place: &Place,
        holes: &Pieces,
        areas: &[u64],
    ) -> Result<(Vec<Border>, Vec<Merge>)> {
        let plan = self.filling.labeller.plan(place.frame.is_volume())?;
        let (labelling, mut names, merges) = if slab.joining == Joining::ByValue {
            let pieces = self.regions.push(&plan, &slab.selection, place.frame)?;
            let ids = collect((1..=pieces.labelling.count() as u32).map(|label| pieces.id(label)))?;
            (pieces.labelling, ids, pieces.merges)
        } else {
            let labelling = Labelling::new(&plan, &slab.selection, place.frame)?;
            let values = labelling.values()?;
            (labelling, values, Vec::new())
        };
        let regions = Regions::new(labelling, slab.values);
        let segments = regions.segments_with(&holes.labelling)?;
        reserve(&mut names, areas.len())?;
        names.extend((1..areas.len() as u32).map(|label| holes.id(label)));
        let ours = Surroundings { segments, regions: regions.count() as u32, names };

        let (mut borders, mut latest) = (Vec::new(), filled(None, areas.len())?);
        let mut add = |hole: u32, region: u64| {
            let is_news = latest[hole as usize].replace(region) != Some(region);
            if is_news && areas[hole as usize] != SPOILT {
                push(&mut borders, (hole, region))?;
            }
            Ok(())
        };
        for_touches(&regions, &ours.segments, |[region, hole]| {
            if region <= ours.regions && hole > ours.regions {
                add(hole - ours.regions, ours.name(region))
            } else {
                Ok(())
            }
        })?;
        if let Some(above) = self.above.take() {
            let last = u32::try_from(above.names.len() + ours.names.len())
                .map_err(|_| Error::TooLarge)?
                - ours.names.len() as u32;
            let seam = above.segments.seam_with(&ours.segments, last)?;
            for_touches(&regions, &seam, |[upper, lower]| {
                if upper > last || lower <= last {
                    return Ok(());
                }
                match (upper > above.regions, (lower - last).saturating_sub(ours.regions)) {
                    (true, 0) => self.hole(above.name(upper))?.border(ours.name(lower - last)),
                    (false, hole @ 1..) => add(hole, above.name(upper)),
                    _ => Ok(()),
                }
            })?;
        }
        self.above = Some(ours);
        Ok((borders, merges))
    }
}

impl Surroundings {
    fn name(&self, label: u32) -> u64 {
        self.names[label as usize - 1]
    }
}

impl OpenHole {
    fn border(&mut self, region: u64) -> Result<()> {
        if self.area == SPOILT || self.borders.last() == Some(&region) {
            Ok(())
        } else {
            push(&mut self.borders, region)
        }
    }

    /// Lists its ids among the `empty` ones, unless it is to be filled.
    fn end(self, id: u64, empty: &mut Vec<u64>) -> Result<()> {
        if self.area == SPOILT || self.borders.len() > 1 {
            reserve(empty, self.aliases.len() + 1)?;
            empty.extend(self.aliases.into_iter().chain([id]));
        }
        Ok(())
    }

    fn absorb(&mut self, mut other: Self) -> Result<()> {
        self.area = self.area.saturating_add(other.area);
        let lists =
            [(&mut self.borders, &mut other.borders), (&mut self.aliases, &mut other.aliases)];
        for (ours, theirs) in lists {
            if ours.len() < theirs.len() {
                std::mem::swap(ours, theirs);
            }
            reserve(ours, theirs.len())?;
            ours.append(theirs);
        }
        Ok(())
    }
}

/// Gives `visit` the labels that touch as the background of `regions` does, the lower first.
fn for_touches(
    regions: &Regions,
    segments: &Segments,
    mut visit: impl FnMut([u32; 2]) -> Result<()>,
) -> Result<()> {
    let (reach, mut outcome) = (regions.connectivity().complement()?.reach()?, Ok(()));
    let walked = segments.for_touches(reach, &mut |touches, _| {
        let ordered =
            |&Touch { labels: [one, other], .. }: &Touch| [one.min(other), one.max(other)];
        if outcome.is_ok() {
            outcome = touches.iter().map(ordered).try_for_each(&mut visit);
        }
        Ok(())
    });
    walked?;
    outcome
}

fn distinct(ids: &[u64]) -> Result<Vec<u64>> {
    let mut ids = collect(ids.iter().copied())?;
    ids.dedup();
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

/// For each id that was absorbed, the one that is left of all these merges.
fn survivors(merges: &[Merge]) -> Result<FxHashMap<u64, u64>> {
    let mut survivors = FxHashMap::default();
    survivors.try_reserve(merges.len()).map_err(|_| Error::OutOfMemory)?;
    for &Merge { absorbed, into } in merges.iter().rev() {
        survivors.insert(absorbed, survivors.get(&into).copied().unwrap_or(into));
    }
    Ok(survivors)
}
