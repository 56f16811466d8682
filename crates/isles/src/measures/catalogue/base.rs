//! The columns of every table, and the measures that need nothing more than those do.

use isles_core::Tally;

use crate::Result;
use crate::error::OrError;
use crate::lists::with_capacity;
use crate::measures::Column;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::table::touches_border;
use crate::measures::totals::{Facts, column};
use crate::regions::Naming;
use crate::sample::sealed::Sample as _;
use crate::sample_type::{SampleType, Values, with_type};

pub static PIXELS: Measure = Measure {
    name: "pixels",
    help: "The number of cells, whatever the spacing",
    picture: &["pixels"],
    volume: &["pixels"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Merged(|facts| Ok(vec![facts.tally_column(|tally| tally.area as i64)?])),
};

pub static PIECES: Measure = Measure {
    name: "pieces",
    help: "The number of its connected parts, which is 1 unless by label",
    picture: &["pieces"],
    volume: &["pieces"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Whole(|_, objects| {
        let pieces = match objects.regions.naming {
            // What the sieve has united is connected.
            Naming::Values => objects.regions.each(1)?,
            _ => objects.regions.labelling.pieces().or_error()?,
        };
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

/// The tallies that are read for all columns while they are in the cache.
const BATCH: usize = 256;

/// The label, the area, the box, the centroid and, by value, the value.
pub fn base_columns(
    facts: &Facts<'_>,
    tallies: &[Tally],
    naming: &Naming,
    values: Option<SampleType>,
) -> Result<Vec<Column>> {
    let mut by_axis = Vec::new();
    for axis in facts.axes() {
        let edges = || with_capacity::<i64>(tallies.len());
        by_axis.push((axis, edges()?, edges()?, with_capacity::<f64>(tallies.len())?));
    }
    for batch in tallies.chunks(BATCH) {
        for (axis, starts, stops, centroids) in &mut by_axis {
            let (axis, side) = (*axis % 3, facts.sides[*axis]);
            starts.extend(batch.iter().map(|tally| i64::from(tally.start[axis])));
            stops.extend(batch.iter().map(|tally| i64::from(tally.stop[axis])));
            let regions = batch.iter().zip(centroids.len()..);
            centroids
                .extend(regions.map(|(one, at)| facts.unrolled.centroid(at, one, axis) * side));
        }
    }

    let labels = label_column(naming, 0..tallies.len())?;
    let areas = facts.areas(tallies.iter().map(|tally| tally.area))?;
    let (mut columns, mut last) =
        (vec![Column::new("label", labels), Column::new("area", areas)], Vec::new());
    for (axis, starts, stops, centroids) in by_axis {
        let axis = AXES[axis];
        columns.push(Column::new(format!("{axis}_start"), Values::I64(starts)));
        columns.push(Column::new(format!("{axis}_stop"), Values::I64(stops)));
        last.push(Column::new(format!("centroid_{axis}"), Values::F64(centroids)));
    }
    columns.append(&mut last);
    if let (Naming::Values, Some(sample)) = (naming, values) {
        let raw = tallies.iter().map(|tally| tally.value);
        columns.push(Column::new("value", value_column(sample, raw)?));
    }
    Ok(columns)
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
