//! The table that `--keep` tests, with the columns as `measure` would print them.

use std::cell::Cell;

use isles::{Columns, Measuring, Values};
use isles_io::raster::{Header, Meaning};
use isles_io::text::counted;

use super::settings::Settings;

/// What the tests see of a grid, beside its regions.
pub struct Keeping {
    skip_missing: bool,
    has_characters: bool,
    /// The number of regions whose grey values were NaN.
    over_missing: Cell<usize>,
}

impl Keeping {
    pub fn new(settings: &Settings, header: &Header) -> Self {
        Self {
            skip_missing: settings.skip_missing,
            has_characters: header.meaning == Meaning::Characters,
            over_missing: Cell::new(0),
        }
    }

    /// The table that `tabulate` makes, as the tests are to see it.
    pub fn table<E: From<isles::Error>>(
        &self,
        measuring: Measuring,
        tabulate: impl FnOnce(&Measuring) -> Result<Columns, E>,
    ) -> Result<Columns, E> {
        let mut table = tabulate(&measuring.skip_missing(self.skip_missing))?;
        self.over_missing.set(table.over_missing);
        let values = table.columns.iter_mut().find(|column| column.name == "value");
        // A digit is its number, and any other character is none.
        if let Some(column) = values.filter(|_| self.has_characters) {
            let mut numbers = column.to_floats()?;
            for code in &mut numbers {
                let digit = char::from_u32(*code as u32).and_then(|code| code.to_digit(10));
                *code = digit.map_or(f64::NAN, f64::from);
            }
            column.values = Values::F64(numbers);
        }
        Ok(table)
    }

    /// A warning, if the tests met grey values that are NaN.
    pub fn doubt(&self) -> Option<String> {
        (self.over_missing.get() > 0).then(|| {
            format!(
                "--keep sees NaN as the intensity of {}, over cells that have no data; \
                 `isles measure --skip-missing` leaves those cells out",
                counted(self.over_missing.get(), "region")
            )
        })
    }
}
