//! Cutting touching objects apart by their outline and their brightness together.
//!
//! The relief is the distance map times a power of the brightness, so it has a valley at a neck and
//! along a dim seam. Every pixel climbs it to a peak. That cuts too much, and so neighbours are joined
//! again, the likeliest first, until all that are left [look like two objects](piece::evidence).

mod basins;
mod piece;

use isles_core::sort_by_key;

use super::grow::in_shortest_sides;
use super::neighbours::{NONE, Neighbours};
use crate::lists::{collect, filled};
use crate::{Grid, Regions, Result, Spacing};
use basins::Relief;
use piece::{Piece, Scale, Seam, evidence};

/// A pass that is above this share of the lower peak is a ripple.
const RIPPLE: f32 = 0.98;
/// For so many rounds a piece joins only one other, so that each seam is judged as a whole. After
/// that it may take several, or a region with a thousand crumbs would need a thousand rounds.
const CAREFUL_ROUNDS: usize = 8;

impl Regions {
    /// `brightness` is positive, in row-major order. `size` is the objects' usual width, in a pixel's
    /// shortest side. The regions' grid begins with the `first` layer of a larger one, whose moments
    /// are then rounded in the same way.
    pub(crate) fn split_by_intensity(
        &self,
        brightness: &[f32],
        size: Option<f64>,
        spacing: &Spacing,
        first: usize,
    ) -> Result<Self> {
        let (plan, (_, sides)) = (self.labelling.plan(), in_shortest_sides(spacing, &self.shape)?);
        let neighbours = Neighbours::new(self.shape, plan.neighbourhood)?;
        let mask = self.mask(|_| true)?;
        if [0, self.shape.pixels() as u64].contains(&mask.area()) {
            return Ok(self.try_clone()?.touching());
        }
        let mut heights = filled(0.0, self.shape.pixels())?;
        mask.distance(plan, sides, &mut heights)?;
        let relief = Relief::new(heights, brightness, neighbours, sides, size.is_some());
        let (mut owners, peaks) = relief.basins()?;
        let mut seams = relief.seams(&owners)?;

        let (hills, count) = without_ripples(&peaks, &mut seams)?;
        rename(&mut owners, &hills);
        let pieces = relief.pieces(&owners, count, first)?;
        let objects = joined(pieces, seams, Scale::new(size, &self.shape, sides))?;
        rename(&mut owners, &objects);

        let owners = Grid::new(&owners, self.shape())?.by_value(Some(NONE));
        Ok(Self::new(self.labeller().label(&owners)?.labelling, None).touching())
    }
}

/// Joins the basins that only a ripple parts. Gives the new number of each, and how many are left.
fn without_ripples(peaks: &[f32], seams: &mut Vec<Seam>) -> Result<(Vec<u32>, usize)> {
    let mut parents = collect(0..peaks.len() as u32)?;
    sort_by_key(seams, |seam| (!seam.height.to_bits(), seam.sides));
    for seam in seams.iter() {
        let [one, other] = seam.sides.map(|side| root(&mut parents, side) as usize);
        let [high, low] = if peaks[one] >= peaks[other] { [one, other] } else { [other, one] };
        if seam.height > RIPPLE * peaks[low] {
            parents[low] = high as u32;
        }
    }
    let (mut numbers, mut count) = (filled(NONE, peaks.len())?, 0);
    for basin in 0..peaks.len() {
        let hill = root(&mut parents, basin as u32) as usize;
        if numbers[hill] == NONE {
            (numbers[hill], count) = (count, count + 1);
        }
        numbers[basin] = numbers[hill];
    }
    regroup(seams, |side| numbers[side as usize]);
    Ok((numbers, count as usize))
}

/// For each piece, the one that stands for its object.
fn joined(mut pieces: Vec<Piece>, mut seams: Vec<Seam>, scale: Scale) -> Result<Vec<u32>> {
    let mut parents = collect(0..pieces.len() as u32)?;
    let mut joined_in = filled(usize::MAX, pieces.len())?;
    for round in 0.. {
        isles_core::checkpoint();
        let judged = seams.iter().map(|seam| {
            (evidence(seam.sides.map(|side| &pieces[side as usize]), seam, scale), seam.sides)
        });
        let mut weak = collect(judged.filter(|&(evidence, _)| evidence < 0.0))?;
        if weak.is_empty() {
            break;
        }
        // The bits of a negative float grow with its magnitude.
        sort_by_key(&mut weak, |&(evidence, sides)| (!evidence.to_bits(), sides));
        for (_, sides) in weak {
            let changed = sides.iter().filter(|&&side| joined_in[side as usize] == round).count();
            if changed <= usize::from(round >= CAREFUL_ROUNDS) {
                let [one, other] = sides.map(|side| root(&mut parents, side) as usize);
                pieces[one] = pieces[one].with(&pieces[other]);
                parents[other] = one as u32;
                (joined_in[one], joined_in[other]) = (round, round);
            }
        }
        regroup(&mut seams, |side| root(&mut parents, side));
    }
    collect((0..pieces.len() as u32).map(|piece| root(&mut parents, piece)))
}

/// Gives the seams' sides new numbers, and leaves one seam for each pair.
fn regroup(seams: &mut Vec<Seam>, mut renumber: impl FnMut(u32) -> u32) {
    seams.retain_mut(|seam| {
        let [one, other] = seam.sides.map(&mut renumber);
        seam.sides = [one.min(other), one.max(other)];
        one != other
    });
    sort_by_key(seams, |seam| seam.sides);
    seams.dedup_by(|later, first| {
        let is_same = later.sides == first.sides;
        if is_same {
            first.add(later);
        }
        is_same
    });
}

fn rename(owners: &mut [u32], names: &[u32]) {
    for owner in owners.iter_mut().filter(|owner| **owner != NONE) {
        *owner = names[*owner as usize];
    }
}

/// The end of a chain of parents, which is shortened on the way.
fn root(parents: &mut [u32], mut item: u32) -> u32 {
    while parents[item as usize] != item {
        parents[item as usize] = parents[parents[item as usize] as usize];
        item = parents[item as usize];
    }
    item
}
