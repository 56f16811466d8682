//! Gives each pixel the label of the nearest pixel that has one.

use std::hint::select_unpredictable;

use super::lines::{LANES, Lines};
use super::span::Span;
use super::{Band, FAR, Lattice};
use crate::Result;
use crate::grid::layout::Frame;
use crate::isa::dispatch;
use crate::labelling::paint::Ink;
use crate::memory::allocation::filled;
use crate::work::dense::{Strip, widen};
use crate::work::plan::Plan;

/// Which of several labelled pixels wins where they are equally near.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    /// The one with the lowest label.
    Lowest {
        /// Whether the labels are of a signed type.
        signed: bool,
    },
    /// The first in column-major order, as in SciPy.
    First,
}

/// What [`nearest`] looks for.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// The grid's shape.
    pub frame: Frame,
    /// The size of a pixel along each axis.
    pub sides: [f64; 3],
    /// The greatest distance at which a label is taken, which is not negative.
    pub within: f64,
    /// The rule for ties.
    pub ties: Ties,
}

/// Fills the zeros of a row-major label image. `distances` is empty, or gets the distance of each
/// pixel that then has a label.
pub fn nearest<T: Ink>(
    plan: &Plan,
    search: &Search,
    labels: &mut [T],
    distances: &mut [f64],
) -> Result<()> {
    if labels.is_empty() {
        return Ok(());
    }
    let Search { frame, sides, within, ties } = *search;
    let lattice = Lattice::new(frame, sides);
    let (width, beyond) = (lattice.layer_pixels(), least_cost_beyond(within));
    let mut steps = filled(0, labels.len())?;
    let strips = plan.strips(labels, width)?.into_iter().zip(plan.strips(&mut steps, width)?);
    plan.map(strips, |(mut labels, mut steps)| {
        dispatch!(plan.level, _isa => hand_on(lattice.layers(), ties, &mut labels, &mut steps))
    })?;
    let band = plan.band(labels.len(), width);
    let mut distances = distances.chunks_mut(band);
    let bands = labels.chunks_mut(band).zip(steps.chunks(band));
    let bands = bands.map(|band| (band, distances.next().unwrap_or_default()));
    plan.map(bands, |((labels, steps), distances)| {
        let longest = lattice.most_in_hand();
        let given = filled(T::default(), if ties == Ties::First { longest } else { 0 })?;
        let mut band = Labels { labels, steps, distances, ties, beyond, given };
        dispatch!(plan.level, _isa => lattice.solve(&mut band, beyond))
    })?;
    Ok(())
}

/// The least cost whose root is more than `within`.
fn least_cost_beyond(within: f64) -> f64 {
    let mut cost = (within * within).next_down().max(0.0);
    while cost.is_finite() && cost.sqrt() <= within {
        cost = cost.next_up();
    }
    if within.is_finite() { cost } else { within }
}

impl Ties {
    /// The bits to flip for labels to be in the order of unsigned numbers.
    #[inline(always)]
    fn flip<T>(self) -> u64 {
        u64::from(self == Self::Lowest { signed: true }) << (8 * size_of::<T>() - 1)
    }
}

/// Finds each pixel's nearest label along the first axis, and the steps to it.
#[inline(always)]
fn hand_on<T: Ink>(
    layers: usize,
    ties: Ties,
    labels: &mut Strip<'_, T>,
    steps: &mut Strip<'_, u32>,
) -> Result<()> {
    let (mut carried, mut walked) =
        (filled(T::default(), labels.width)?, filled(FAR, labels.width)?);
    let (flip, lowest) = (ties.flip::<T>(), ties != Ties::First);
    for layer in 0..layers {
        let pixels = labels.row(layer).iter_mut().zip(steps.row(layer));
        for ((label, steps), (carried, walked)) in pixels.zip(carried.iter_mut().zip(&mut walked)) {
            let given = widen(*label) != 0;
            *walked = if given { 0 } else { walked.saturating_add(1) };
            *carried = select_unpredictable(given, *label, *carried);
            (*label, *steps) = (*carried, *walked);
        }
    }
    for layer in (0..layers - 1).rev() {
        let pixels = labels.row(layer).iter_mut().zip(steps.row(layer));
        for ((label, steps), (carried, walked)) in pixels.zip(carried.iter_mut().zip(&mut walked)) {
            let offer = walked.saturating_add(1);
            let lower = lowest & ((widen(*carried) ^ flip) < (widen(*label) ^ flip));
            let wins = (offer < *steps) | ((offer == *steps) & lower);
            *carried = select_unpredictable(wins, *carried, *label);
            *walked = offer.min(*steps);
            (*label, *steps) = (*carried, *walked);
        }
    }
    Ok(())
}

struct Labels<'a, T> {
    labels: &'a mut [T],
    steps: &'a [u32],
    distances: &'a mut [f64],
    ties: Ties,
    beyond: f64,
    /// The labels of the lines in hand, where the keys are places in them.
    given: Vec<T>,
}

impl<T: Ink> Labels<'_, T> {
    #[inline(always)]
    fn store<const ABREAST: usize>(&mut self, lines: &Lines<u64, ABREAST>, span: Span) {
        let (given, flip) = (&self.given, self.ties.flip::<T>());
        if self.ties == Ties::First {
            let label = |place| given.get(place as usize).copied().unwrap_or_default();
            span.scatter::<ABREAST, _, _>(&lines.winners, self.labels, label);
        } else {
            let label = |key| T::from_label(key ^ flip);
            span.scatter::<ABREAST, _, _>(&lines.winners, self.labels, label);
        }
    }
}

impl<T: Ink> Band for Labels<'_, T> {
    type Key = u64;

    #[inline(always)]
    fn steps(&self) -> &[u32] {
        self.steps
    }

    #[inline(always)]
    fn prepare<const ABREAST: usize>(&mut self, lines: &mut Lines<u64, ABREAST>, span: Span) {
        lines.bounds().fill(self.beyond);
        if self.ties == Ties::First {
            span.gather::<ABREAST, _, _>(self.labels, &mut self.given, |label| label);
            for (place, key) in lines.keys().iter_mut().enumerate() {
                *key = place as u64;
            }
        } else {
            let flip = self.ties.flip::<T>();
            span.gather::<ABREAST, _, _>(self.labels, lines.keys(), |label| widen(label) ^ flip);
        }
    }

    #[inline(always)]
    fn keep(&mut self, columns: &Lines<u64, LANES>, span: Span) {
        self.store(columns, span);
    }

    #[inline(always)]
    fn finish(&mut self, row: &Lines<u64, 1>, span: Span) {
        self.store(row, span);
        for (label, &cost) in self.labels[span.first..][..span.len].iter_mut().zip(&row.least) {
            *label = if cost < self.beyond { *label } else { T::default() };
        }
        if !self.distances.is_empty() {
            span.scatter::<1, _, _>(&row.least, self.distances, f64::sqrt);
        }
    }
}
