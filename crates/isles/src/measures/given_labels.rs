//! The plainest tables of a label image, straight from its pixels and with no labelling.

use std::sync::Arc;

use isles_core::{AddRuns, Tally, reserve, sort_by_key};

use super::accumulator::accumulator;
use super::catalogue::GreySums;
use super::measure::{Formula, Measure};
use super::measuring::channels;
use super::totals::Totals;
use super::unrolling::Unrolled;
use super::{Columns, GreyValues, Measuring};
use crate::by_label::id_of_value;
use crate::input::Joining;
use crate::lists::{collect, filled, push};
use crate::regions::Naming;
use crate::{Error, Input, Labeller, Result};

/// Whether a measure needs no more of a region than its tally and the sums of its intensities.
fn is_plain(measure: &Measure) -> bool {
    matches!(measure.formula, Formula::Merged(_))
        && measure.accumulators.iter().all(|kind| kind.id == accumulator::<GreySums>().id)
}

impl Measuring {
    /// Whether [`Labeller::tabulate_given`] serves for this table of an input.
    pub(crate) fn needs_no_labelling(&self, input: &Input<'_>) -> bool {
        input.joining == Joining::ByLabel
            && self.graticule.is_none()
            && input.selection.is_dense()
            && self.measures().iter().all(|measure| is_plain(measure))
    }
}

impl Labeller {
    /// The table that [`Regions::tabulate`](crate::Regions::tabulate) would give.
    pub(crate) fn tabulate_given(
        &self,
        input: &Input<'_>,
        measuring: &Measuring,
        greys: &[GreyValues<'_>],
    ) -> Result<Columns> {
        let sample = input.values.ok_or(Error::NoValues)?;
        measuring.check(input.shape(), false)?;
        let (plan, frame) = (self.plan(input.selection.volume)?, input.frame()?);
        let mut totals = measuring.totals(greys.len())?;
        let mut read = greys.iter().map(|it| it.for_frame(frame)).collect::<Result<Vec<_>>>()?;
        read.retain(|_| measuring.measures().iter().any(|measure| measure.needs_intensity()));
        let add: &AddRuns<'_, Vec<Vec<GreySums>>> = &|lists, len, runs| {
            lists.resize_with(read.len(), Vec::new);
            for (sums, greys) in lists.iter_mut().zip(&read) {
                reserve(sums, len - sums.len())?;
                sums.resize(len, GreySums::default());
                GreySums::add_runs(greys, plan.level, sums, runs);
            }
            Ok(())
        };
        let parts = input.selection.tally_by_id(&plan, (!read.is_empty()).then_some(add))?;

        let pieces = parts.iter().flat_map(|(tallies, _)| &tallies[1..]);
        let mut order = Vec::new();
        for (nth, &Tally { value, .. }) in pieces.enumerate() {
            push(&mut order, (id_of_value(sample, value)?, nth))?;
        }
        sort_by_key(&mut order, |&(id, _)| id);
        let (mut rows, mut ids) = (filled(0, order.len())?, Vec::new());
        for equals in order.chunk_by(|one, other| one.0 == other.0) {
            equals.iter().for_each(|&(_, nth)| rows[nth] = ids.len());
            push(&mut ids, equals[0].0)?;
        }
        let mut rows = rows.into_iter();
        for (mut tallies, lists) in parts {
            tallies.remove(0);
            let rows = collect(rows.by_ref().take(tallies.len()))?;
            let mut part = Totals::of_tallies(tallies);
            for (channel, mut sums) in lists.into_iter().enumerate() {
                sums.remove(0);
                part.push(channel, sums);
            }
            totals.absorb(&part, &rows, ids.len())?;
        }
        let owners = (input.sides(), &Naming::Ids(Arc::new(ids), sample), input.values);
        measuring.finish(&totals, owners, &Unrolled::default(), &channels(greys)?, None, None)
    }
}
