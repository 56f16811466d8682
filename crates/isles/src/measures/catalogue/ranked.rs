//! The measures that put the intensities under a region in order, and so need them all at once.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use isles_core::{Run, sort_by_key};

use crate::Result;
use crate::lists::reserve;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::objects::Objects;
use crate::measures::percentile::{Place, select};
use crate::measures::run_index::Span;
use crate::measures::totals::column;
use crate::sample::sealed::Sample as _;
use crate::sample_type::{Values, with_type, with_typed};

pub static MEDIAN: Measure = Measure {
    name: "median",
    help: "Their median",
    picture: &["median"],
    volume: &["median"],
    needs: Needs::Greys,
    accumulators: &[],
    formula: Formula::Percentile(50.0),
};

/// It stands for all percentiles in the catalogue.
pub static P90: Measure = Measure {
    name: "p90",
    help: "Their 90th percentile, and likewise any other from p0 to p100, such as p5 or p99.9",
    picture: &["p90"],
    volume: &["p90"],
    needs: Needs::Greys,
    accumulators: &[],
    formula: Formula::Percentile(90.0),
};

pub static MAJORITY: Measure = Measure {
    name: "majority",
    help: "The commonest of them, and of several such the least",
    picture: &["majority"],
    volume: &["majority"],
    needs: Needs::Greys,
    accumulators: &[],
    formula: Formula::Whole(|facts, objects| {
        let ranks = map_ranks(objects, facts.channel, commonest)?;
        Ok(vec![with_type!(facts.grey_type, T => column(ranks.into_iter().map(T::from_rank))?)])
    }),
};

/// The measure `pN`, if that is what a name is. Each is made once, and then stays for good.
pub fn percentile_named(name: &str) -> Option<&'static Measure> {
    static MADE: Mutex<BTreeMap<&str, &Measure>> = Mutex::new(BTreeMap::new());
    let number = name.strip_prefix('p')?;
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    let percent =
        number.parse().ok().filter(|&it| it <= 100.0 && number.split('.').all(is_digits))?;
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if !made.contains_key(name) {
        let name: &'static str = String::leak(name.into());
        let (columns, formula) = (&*Vec::leak(vec![name]), Formula::Percentile(percent));
        let measure = Measure { name, picture: columns, volume: columns, formula, ..P90 };
        made.insert(name, Box::leak(Box::new(measure)));
    }
    made.get(name).copied()
}

/// A column for each of these percentiles of a channel, which share one pass as far as they can.
pub fn percentiles(objects: &Objects<'_>, channel: usize, percents: &[f64]) -> Result<Vec<Values>> {
    const AT_ONCE: usize = 4;
    let value_of = with_type!(objects.greys[channel].sample_type(), T => {
        (|rank| T::from_rank(rank).to_float()) as fn(u64) -> f64
    });
    let mut columns = Vec::new();
    for percents in percents.chunks(AT_ONCE) {
        let rows = map_ranks(objects, channel, |ranks| {
            let places: [Option<Place>; AT_ONCE] =
                std::array::from_fn(|nth| Place::of(*percents.get(nth)?, ranks.len()));
            select(ranks, places.map(|place| place.map_or([0; 2], |place| place.between)));
            places.map(|place| place.map_or(f64::NAN, |it| it.value(|at| value_of(ranks[at]))))
        })?;
        for nth in 0..percents.len() {
            columns.push(column(rows.iter().map(|row| row[nth]))?);
        }
    }
    Ok(columns)
}

/// Gives `measure` the ranks of the intensities under each region, without the missing ones.
fn map_ranks<R: Send>(
    objects: &Objects<'_>,
    channel: usize,
    measure: impl Fn(&mut [u64]) -> R + Sync,
) -> Result<Vec<R>> {
    let greys = &objects.greys[channel];
    objects.map(|ranks: &mut Vec<u64>, spans| {
        ranks.clear();
        reserve(ranks, spans.iter().map(Span::len).sum())?;
        let mut runs = spans.iter().map(|span| {
            let start = [span.plane, span.row, span.start].map(|at| at as usize);
            Run { start, len: span.len(), label: 0 }
        });
        with_typed!(AnyGrid, &greys.grid, grid => greys.stretches(grid, &mut runs, &mut |_, more| {
            ranks.extend(more.iter().map(|sample| sample.rank()));
        }));
        Ok(measure(ranks))
    })
}

/// With no rank at all it is the one that NaN has.
fn commonest(ranks: &mut [u64]) -> u64 {
    sort_by_key(ranks, |&rank| rank);
    // Of equal ones, the last wins.
    let equals = ranks.chunk_by(u64::eq).rev().max_by_key(|equals| equals.len());
    equals.map_or(u64::MAX, |equals| equals[0])
}
