//! The columns of the table, and the library's measure behind each.

use std::sync::Arc;

use isles::{Axes, Nesting, Region, Table};
use isles_io::raster::{Header, Meaning, Samples, View};
use isles_io::with_samples;

use super::{Extra, Greys};
use crate::failure::Outcome;
use crate::pipeline::{OpenGrid, Sample, explain};
use crate::table::{Field, Sheet};

type Measure = (&'static str, fn(Region<'_>) -> Field);

const OF_EVERY_GRID: [Measure; 8] = [
    ("label", |region| region.label().into()),
    ("area", |region| region.area().into()),
    ("row_start", |region| region.rows().start.into()),
    ("row_stop", |region| region.rows().end.into()),
    ("col_start", |region| region.cols().start.into()),
    ("col_stop", |region| region.cols().end.into()),
    ("centroid_row", |region| Field::Estimate(region.centroid_row())),
    ("centroid_col", |region| Field::Estimate(region.centroid_col())),
];

const OF_VOLUMES: [Measure; 3] = [
    ("plane_start", |region| region.planes().start.into()),
    ("plane_stop", |region| region.planes().end.into()),
    ("centroid_plane", |region| Field::Estimate(region.centroid_plane())),
];

const TOUCHES_BORDER: Measure = ("touches_border", |region| Field::Flag(region.touches_border()));

/// Which columns a run has.
pub struct Columns {
    pub extras: Vec<Extra>,
    pub is_by_value: bool,
    pub greys: Greys,
}

impl Columns {
    /// Measures a grid.
    pub fn sheet(&self, grid: &mut OpenGrid<'_>) -> Outcome<Sheet> {
        let table = Arc::new(grid.measure()?);
        let mut sheet = Sheet::new(grid.origin.input, table.len());
        add_measures(&mut sheet, &table, &OF_EVERY_GRID);
        if grid.header().shape.len() == 3 {
            add_measures(&mut sheet, &table, &OF_VOLUMES);
        }
        if self.is_by_value {
            let header = grid.header();
            let cells = Samples::empty(View::Value.sample_type(header).map_err(explain)?);
            with_samples!(cells, cells => add_values(&mut sheet, &table, header, cells))?;
        }
        if let Some(page) = grid.origin.page {
            sheet.constant("page", page);
        }
        self.add_extras(&mut sheet, &table, grid)?;
        Ok(sheet)
    }

    fn add_extras(
        &self,
        sheet: &mut Sheet,
        table: &Arc<Table>,
        grid: &mut OpenGrid<'_>,
    ) -> Outcome {
        let is_nested = |extra: &Extra| matches!(extra, Extra::Holes | Extra::Parent);
        let nesting: Arc<Vec<Nesting>> = match self.extras.iter().any(is_nested) {
            true => grid.regions()?.nesting()?.into(),
            false => Arc::default(),
        };
        for extra in &self.extras {
            match extra {
                Extra::Holes => sheet.list("holes", &nesting, |nesting| nesting.holes().into()),
                Extra::Parent => sheet.list("parent", &nesting, |nesting| nesting.parent().into()),
                Extra::TouchesBorder => add_measures(sheet, table, &[TOUCHES_BORDER]),
                Extra::Perimeter => {
                    let lengths = grid.regions()?.perimeters()?.into();
                    sheet.list("perimeter", &lengths, |&length| Field::Estimate(length));
                }
                Extra::Axes => {
                    let axes: Arc<Vec<Axes>> = grid.regions()?.axes()?.into();
                    sheet.list("major_axis", &axes, |axes| Field::Estimate(axes.major()));
                    sheet.list("minor_axis", &axes, |axes| Field::Estimate(axes.minor()));
                    sheet.list("orientation", &axes, |axes| Field::Estimate(axes.orientation()));
                }
                Extra::Intensity => self.greys.add_columns(sheet, grid)?,
            }
        }
        Ok(())
    }
}

fn add_measures(sheet: &mut Sheet, table: &Arc<Table>, measures: &[Measure]) {
    for &(name, measure) in measures {
        let table = Arc::clone(table);
        sheet
            .column(name, move |row| table.get(row as u64 + 1).map_or(Field::Unsigned(0), measure));
    }
}

/// The value of each region, spelled as `--background` takes it. `_cells` only names their type.
fn add_values<T: Sample + Into<Field>>(
    sheet: &mut Sheet,
    table: &Table,
    header: &Header,
    _cells: Vec<T>,
) -> Outcome {
    // A stream that had no slab does not know that it was by value.
    let values: Arc<Vec<T>> =
        if table.is_empty() { Arc::default() } else { table.values()?.into() };
    let digits = 6 * header.sample.size();
    match header.meaning {
        Meaning::Characters => sheet.list("value", &values, |code| {
            let character = char::from_u32(code.to_f64() as u32);
            Field::Text(character.unwrap_or(char::REPLACEMENT_CHARACTER).into())
        }),
        Meaning::Colour => sheet.list("value", &values, move |colour| {
            Field::Text(format!("#{:0digits$x}", colour.to_f64() as u64))
        }),
        Meaning::Grey | Meaning::Palette(_) => sheet.list("value", &values, |&value| value.into()),
    }
    Ok(())
}
