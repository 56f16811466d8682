//! The columns of every table, and the measures that need nothing more than those do.

use std::ops::Range;

use isles_core::Tally;

use crate::lists::filled;
use crate::measures::Column;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::table::touches_border;
use crate::measures::totals::{Facts, column};
use crate::regions::Naming;
use crate::sample::sealed::Sample as _;
use crate::sample_type::{SampleType, Values, with_type};
use crate::{Error, Result};

pub static PIXELS: Measure = Measure {
    name: "pixels",
    help: "The number of pixels, whatever the spacing",
    picture: &["pixels"],
    volume: &["pixels"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Merged(|facts| Ok(vec![facts.tally_column(|tally| tally.area as i64)?])),
};

pub static PIECES: Measure = Measure {
    name: "pieces",
    help: "The number of its connected parts, which is 1 unless by label, joined or grown",
    picture: &["pieces"],
    volume: &["pieces"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Whole(|_, objects| {
        let regions = objects.regions;
        let mut pieces = regions.labelling.pieces()?;
        // The pieces that the sieve has united touch each other.
        if matches!(regions.naming, Naming::Values) && pieces.iter().any(|&pieces| pieces > 1) {
            pieces.fill(0);
            for owner in regions.connected_pieces()?.values()? {
                pieces[owner as usize] += 1;
            }
        }
        Ok(vec![column(pieces.into_iter().map(|pieces| pieces as i64))?])
    }),
};

pub static TOUCHES_BORDER: Measure = Measure {
    name: "touches_border",
    help: "Whether it reaches the edge of the grid",
    picture: &["touches_border"],
    volume: &["touches_border"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Merged(|facts| {
        let (grid, wrap) = (&facts.grid, facts.unrolled.wrap);
        Ok(vec![facts.tally_column(|tally| touches_border(tally, grid, wrap))?])
    }),
};

pub static POSITION: Measure = Measure {
    name: "position",
    help: "The centroid in the file's own coordinates",
    picture: &["x", "y"],
    volume: &["x", "y", "z"],
    needs: Needs::Transform,
    accumulators: &[],
    formula: Formula::Merged(|facts| {
        let coordinate = |[plane, row, col, offset]: [f64; 4]| {
            column(facts.list::<Tally>().iter().enumerate().map(|(at, tally)| {
                // A centroid may be NaN along an axis that this coordinate does not depend on.
                let steps = [plane, row, col].into_iter().zip(0..).filter(|&(step, _)| step != 0.0);
                let centroid = |axis| facts.unrolled.centroid(at, tally, axis);
                offset + steps.map(|(step, axis)| step * centroid(axis)).sum::<f64>()
            }))
        };
        let transform = facts.transform.unwrap_or_default();
        transform.into_iter().take(facts.axes().len()).map(coordinate).collect()
    }),
};

const AXES: [&str; 3] = ["plane", "row", "col"];

/// Gives the bits of a column their type.
type Typing = fn(Vec<u64>) -> Values;

/// The tallies that are read for all columns while they are in the cache.
const BATCH: usize = 256;

/// The label, the area, the box, the centroid and, by value, the value.
///
/// With a `block`, all but the value are written there one after another, as their bits. Their own
/// lists are then empty, and give only their types.
pub fn base_columns(
    facts: &Facts<'_>,
    naming: &Naming,
    values: Option<SampleType>,
    block: Option<&mut [u64]>,
) -> Result<Vec<Column>> {
    let (tallies, axes) = (facts.list::<Tally>(), facts.axes());
    let own_len = if block.is_some() { 0 } else { tallies.len() };
    let mut own =
        (0..2 + 3 * axes.len()).map(|_| filled(0, own_len)).collect::<Result<Vec<_>>>()?;
    let mut lists: Vec<&mut [u64]> = match block {
        Some(block) if block.len() == own.len() * tallies.len() => {
            block.chunks_mut(tallies.len().max(1)).collect()
        }
        Some(block) => {
            return Err(Error::Length { expected: own.len() * tallies.len(), found: block.len() });
        }
        None => own.iter_mut().map(Vec::as_mut_slice).collect(),
    };
    let size_of = facts.size_of();
    for (nth, batch) in tallies.chunks(BATCH).enumerate() {
        let first = nth * BATCH;
        match naming {
            Naming::Ids(ids, _) => write(lists[0], first, batch, |at, _| ids[at] as u64),
            _ => write(lists[0], first, batch, |at, _| at as u64 + 1),
        }
        if facts.has_spacing {
            write(lists[1], first, batch, |at, one| size_of(at, one.area).to_bits())
        } else {
            write(lists[1], first, batch, |_, one| one.area)
        }
        for (axis, [start, stop, centre]) in places(&axes) {
            let centroid = |at, one: &Tally| {
                (facts.unrolled.centroid(at, one, axis) * facts.sides_at(one)[axis]).to_bits()
            };
            write(lists[start], first, batch, |_, one| one.start[axis].into());
            write(lists[stop], first, batch, |_, one| one.stop[axis].into());
            write(lists[centre], first, batch, centroid);
        }
    }

    // A list that is mapped to a type of the same size stays where it is.
    let signed = |bits: Vec<u64>| Values::I64(bits.into_iter().map(u64::cast_signed).collect());
    let floats = |bits: Vec<u64>| Values::F64(bits.into_iter().map(f64::from_bits).collect());
    let is_unsigned = matches!(naming, Naming::Ids(_, SampleType::U64));
    let mut headings: Vec<(String, Typing)> = vec![
        ("label".into(), if is_unsigned { Values::U64 } else { signed }),
        ("area".into(), if facts.has_spacing { floats } else { signed }),
    ];
    headings.resize(own.len(), (String::new(), signed));
    for (axis, [start, stop, centre]) in places(&axes) {
        headings[start].0 = format!("{}_start", AXES[axis]);
        headings[stop].0 = format!("{}_stop", AXES[axis]);
        headings[centre] = (format!("centroid_{}", AXES[axis]), floats);
    }
    let typed =
        headings.into_iter().zip(own).map(|((name, typed), bits)| Column::new(name, typed(bits)));
    let mut columns: Vec<_> = typed.collect();
    if let (Naming::Values, Some(sample)) = (naming, values) {
        let raw = tallies.iter().map(|tally| tally.value);
        columns.push(Column::new("value", value_column(sample, raw)?));
    }
    Ok(columns)
}

/// Each of these axes, with the columns of its start, its stop and its centroid. A volume's table
/// begins with the columns of a picture's.
fn places(axes: &Range<usize>) -> impl Iterator<Item = (usize, [usize; 3])> {
    axes.clone().map(|axis| (axis, [[8, 9, 10], [2, 3, 6], [4, 5, 7]][axis]))
}

/// Writes the entries of a batch of regions, the first of which has this index.
#[inline(always)]
fn write(list: &mut [u64], first: usize, batch: &[Tally], entry: impl Fn(usize, &Tally) -> u64) {
    for ((bits, tally), index) in list[first..].iter_mut().zip(batch).zip(first..) {
        *bits = entry(index, tally);
    }
}

/// The ids, or else the labels, of the regions at these indices.
pub fn label_column(naming: &Naming, indices: impl Iterator<Item = usize>) -> Result<Values> {
    match naming {
        Naming::Ids(ids, SampleType::U64) => column(indices.map(|index| ids[index] as u64)),
        Naming::Ids(ids, _) => column(indices.map(|index| ids[index] as i64)),
        Naming::Numbers | Naming::Values => column(indices.map(|index| index as i64 + 1)),
    }
}

/// Values as the engine holds them, in their own type.
pub fn value_column(sample: SampleType, raw: impl Iterator<Item = u64>) -> Result<Values> {
    with_type!(sample, T => column(raw.map(T::from_raw)))
}
