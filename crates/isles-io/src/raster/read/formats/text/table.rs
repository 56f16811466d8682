//! Tables of numbers or of single characters.
//!
//! One pass checks the rows and finds the narrowest type that holds every number exactly, and a
//! second fills the pixels.

use std::iter::repeat;

use super::captions::{Passage, SAMPLE_LINES};
use super::characters::{self, is_pixel};
use super::dialect::Dialect;
use super::fields::{Row, character};
use super::names::{self, Said};
use super::numbers::{Marks, Survey, fill, number};
use super::rectangle::{Parsed, no_rows, rows_of, wrong_length};
use crate::raster::memory::Limit;
use crate::raster::{Header, Number, Result, SampleType, Samples, Transparency};
use crate::text::{Diagnostic, expect_decoded, quoted};
use crate::with_samples;

const MISSING: Number = Number::Float(f64::NAN);

pub fn parse<'a>(
    dialect: &Dialect<'a>,
    text: Passage<'a>,
    said: Said,
    limit: Limit,
) -> Result<Parsed> {
    let trimmed = text.trim(|line| dialect.is_caption(line), |line| dialect.is_spacer(line));
    // Below the rows, a word in each column is a row of slips.
    let mut below = trimmed.below.iter().map(|&line| dialect.splitter.split(line));
    if dialect.splitter.separator != ' '
        && let Some(row) = below.find(|row| row.filled().count() == dialect.width.max(2))
    {
        return Err(stray(&row, 0, row.first(), "a pixel").into());
    }
    let caption = trimmed.above.last().copied();
    // A spreadsheet fills the gap under a title with separators.
    let is_title = caption.is_some_and(|line| {
        dialect.splitter.split(line).filled().count() < dialect.width.saturating_sub(1).max(2)
    });
    let lines = trimmed.body.lines().skip_while(|line| is_title && dialect.is_spacer(line.text));
    let lines = rows_of(lines, |line| dialect.is_blank(line))?;
    let rows = lines.clone().map(|line| dialect.splitter.split(line));
    let first = Vec::from_iter(rows.clone().take(SAMPLE_LINES));
    let names = names::find(dialect, caption, &first, said)?;
    drop(first);

    let table = Table { dialect, start: names.skips_column.into(), names: names.columns };
    let rows = rows.skip(names.skips_row.into());
    let mut parsed = if dialect.is_numeric {
        table.numbers(rows, limit)
    } else {
        table.characters(rows, limit)
    }?;

    let warnings = &mut parsed.header.warnings;
    warnings.splice(..0, trimmed.warnings(said.header == Some(true) && !names.skips_row));
    if names.skips_row && said.header.is_none() {
        warnings.push("the first row names the columns, and is skipped".into());
    }
    if names.skips_column && said.index.is_none() {
        warnings.push("the first column names the rows, and is skipped".into());
    }
    Ok(parsed)
}

struct Table<'a, 'b> {
    dialect: &'b Dialect<'a>,
    /// The first column of pixels.
    start: usize,
    /// The number of columns that have a name.
    names: Option<usize>,
}

impl<'a> Table<'a, '_> {
    /// Shows `visit` the field of each pixel, and returns the shape and whether a row ends early.
    ///
    /// Separators at the end of a row stand before missing values if all rows have as many fields,
    /// and some row fills those. Otherwise they mean nothing.
    fn survey(
        &self,
        rows: impl Iterator<Item = Row<'a>>,
        mut visit: impl FnMut(&Row<'_>, usize, &str) -> Result<()>,
    ) -> Result<([usize; 2], bool)> {
        let (mut model, mut uneven) = (None, None);
        let (mut height, mut least, mut most) = (0, usize::MAX, 0);
        for row in rows {
            let extent = row.extent();
            for (index, field) in row.fields().enumerate().take(extent).skip(self.start) {
                visit(&row, index, field)?;
            }
            let &mut (line, len) = model.get_or_insert((row.line.number, row.len()));
            if row.len() != len && uneven.is_none() {
                uneven = Some(wrong_length(row.line, row.len(), line, len));
            }
            (height, least, most) = (height + 1, least.min(extent), most.max(extent));
            if let Some(fault) = uneven.take_if(|_| least < most) {
                return Err(fault.into());
            }
        }
        let named = self.names.filter(|_| uneven.is_none()).unwrap_or(0);
        let width = most.saturating_sub(self.start).max(named);
        if height == 0 || width == 0 {
            return Err(no_rows());
        }
        Ok(([height, width], least < self.start + width))
    }

    fn numbers(&self, rows: impl Iterator<Item = Row<'a>> + Clone, limit: Limit) -> Result<Parsed> {
        let (mut survey, mut marks) = (Survey::default(), Marks::default());
        let (shape, ends_early) = self.survey(rows.clone(), |row, index, field| {
            let value = number(field).or(field.is_empty().then_some(MISSING));
            let value = value.ok_or_else(|| stray(row, index, field, "a number"))?;
            if let Number::Float(_) = value {
                marks.add(row, index, field);
            }
            survey.add(value);
            Ok(())
        })?;
        marks.check(self.dialect.splitter.separator)?;
        if ends_early {
            survey.add(MISSING);
        }

        let masked = survey.type_beside_nan();
        let mut header = Header::new(&shape, masked.unwrap_or(survey.sample_type()))?;
        if masked.is_some() {
            (header.transparency, header.is_masked) = (Transparency::Alpha, true);
        } else if survey.has_long_integers && header.sample == SampleType::F64 {
            header.warnings.push(
                "no integer type holds all its numbers, so those beyond 2^53 are rounded".into(),
            );
        }
        let mut cells = Samples::default();
        cells.reset(header.sample, header.pixels() * header.channels(), limit)?;
        with_samples!(&mut cells, cells => {
            for (row, pixels) in rows.zip(cells.chunks_exact_mut(shape[1] * header.channels())) {
                let fields = row.fields().skip(self.start).chain(repeat(""));
                let values = fields.map(|field| number(field).unwrap_or(MISSING));
                if masked.is_some() {
                    fill(pixels, values.flat_map(with_alpha));
                } else {
                    fill(pixels, values.take(shape[1]));
                }
            }
        });
        Ok(Parsed { header, cells })
    }

    fn characters(
        &self,
        rows: impl Iterator<Item = Row<'a>> + Clone,
        limit: Limit,
    ) -> Result<Parsed> {
        let mut is_ascii = true;
        let (shape, _) = self.survey(rows.clone(), |row, index, field| {
            is_ascii &= field.is_ascii();
            match character(field) {
                Some(pixel) if is_pixel(pixel) => Ok(()),
                _ => Err(stray(row, index, field, "one character").into()),
            }
        })?;
        if let Some(row) = rows.clone().find(|row| row.extent() < self.start + shape[1]) {
            return Err(stray(&row, row.extent(), "", "one character").into());
        }
        let pixels = |row: Row<'_>| {
            Vec::from_iter(row.fields().skip(self.start).filter_map(character)).into_iter()
        };
        characters::grid(rows.map(pixels), shape, is_ascii, limit)
    }
}

fn stray(row: &Row<'_>, index: usize, field: &str, expected: &str) -> Diagnostic {
    let found = if field.is_empty() { "an empty field".into() } else { quoted(field) };
    let fault = || row.error(index, format!("expected {expected}, found {found}"));
    expect_decoded(row.line).err().unwrap_or_else(fault)
}

/// An integer and its alpha, which is 0 in place of NaN.
fn with_alpha(number: Number) -> [Number; 2] {
    if number.to_f64().is_nan() { [Number::Integer(0); 2] } else { [number, Number::Integer(1)] }
}
