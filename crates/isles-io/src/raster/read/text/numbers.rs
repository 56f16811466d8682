//! Grids of numbers, separated by spaces, commas, semicolons or tabs.
//!
//! One pass checks the rows and finds the narrowest type that holds every number exactly, and a
//! second fills the cells.

use super::captions::{Passage, has_word};
use super::rectangle::{Parsed, SAMPLE_ROWS, common_width, is_ragged, rows_of};
use crate::raster::memory::Limit;
use crate::raster::{Header, Number, Result, Sample, SampleType, Samples, Transparency};
use crate::text::{Diagnostic, Line, quoted};
use crate::with_samples;

/// The way in which a file writes its numbers.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// A space stands for any run of white space.
    separator: char,
    /// Whether the first field of each row is its name.
    has_row_names: bool,
}

impl Dialect {
    /// The dialect in which most of the first rows are mostly numbers, if there is one. A long title
    /// can outnumber them, so the last row alone decides for a text that is no rectangle.
    pub fn of(text: Passage<'_>) -> Option<Self> {
        // Where a comma is not the only candidate, it is the decimal mark.
        let dialects =
            [';', '\t', ',', ' '].map(|separator| Self { separator, has_row_names: false });
        dialects.into_iter().find(|dialect| {
            let rows = content(text).lines().filter(|row| !dialect.is_blank(row));
            let first = rows.clone().take(SAMPLE_ROWS);
            let numeric = first.clone().filter(|&row| dialect.is_numeric(row)).count();
            let ends_numeric = || rows.clone().last().is_some_and(|row| dialect.is_numeric(row));
            (numeric > 0 && 2 * numeric >= first.count())
                || (ends_numeric() && is_ragged(rows.clone()))
        })
    }

    fn is_blank(self, row: &Line<'_>) -> bool {
        row.text.chars().all(|c| c == self.separator || c == '"' || c.is_whitespace())
    }

    fn is_numeric(self, row: Line<'_>) -> bool {
        let fields = self.fields(row).filter(|field| !field.is_empty());
        let numbers = fields.clone().filter(|field| self.number(field).is_some()).count();
        row.text.trim().contains(self.separator) && 2 * numbers > fields.count()
    }

    /// The cells of a row, without the empty ones at its end.
    fn fields<'a>(self, row: Line<'a>) -> impl Iterator<Item = &'a str> + Clone {
        let separator = self.separator;
        let parts = move |c: char| c == separator || (separator == ' ' && c.is_whitespace());
        let is_padding = |c: char| c == '"' || c.is_whitespace();
        (row.text.trim_end_matches(|c| parts(c) || is_padding(c)))
            .split(parts)
            .map(move |field| field.trim_matches(is_padding))
            .filter(move |field| separator != ' ' || !field.is_empty())
            .skip(self.has_row_names.into())
    }

    fn number(self, field: &str) -> Option<Number> {
        match field.as_bytes() {
            &[digit @ b'0'..=b'9'] => Some(Number::Integer((digit - b'0').into())),
            _ if field.eq_ignore_ascii_case("true") => Some(Number::Integer(1)),
            _ if field.eq_ignore_ascii_case("false") => Some(Number::Integer(0)),
            _ if field == "NA" => Some(Number::Float(f64::NAN)),
            _ => (field.parse().ok())
                .or_else(|| field.replace(',', ".").replace('−', "-").parse().ok()),
        }
    }

    /// Whether a line is a comment, a title or names, and not a row of `width` with a slip in it.
    fn is_caption(self, text: &str, width: usize) -> bool {
        let line = Line { number: 0, text };
        match self.fields(line).any(|field| self.number(field).is_some()) {
            _ if self.is_blank(&line) => false,
            _ if text.starts_with("# ") => true,
            true => {
                has_word(text)
                    && !self.is_numeric(line)
                    && self.fields(line).count() != width
                    && self.number(text.trim()).is_none()
            }
            false => text.contains(char::is_alphabetic) || !text.contains(char::is_numeric),
        }
    }

    /// Whether `header` has no name for the first column of `row`, as when pandas or R saves the
    /// names of rows there.
    fn names_rows(self, header: Line<'_>, row: Line<'_>) -> bool {
        let (names, cells) = (self.fields(header).count(), self.fields(row).count());
        let is_quoted = header.text.starts_with('"') && row.text.starts_with('"');
        (names == cells && self.fields(header).next() == Some(""))
            || (is_quoted && names + 1 == cells)
    }

    pub fn parse(mut self, text: Passage<'_>, limit: Limit) -> Result<Parsed> {
        let text = content(text);
        // The lines above an ESRI grid say which cells have no data, and must not be skipped.
        let is_esri =
            text.text.trim_start().get(..5).is_some_and(|key| key.eq_ignore_ascii_case("ncols"));
        let first =
            text.lines().next().map(|line| line.text).filter(|&text| self.is_numbered(text));
        let is_first = |line: &str| first.is_some_and(|first| std::ptr::eq(first, line));
        let model = text.lines().find(|&row| self.is_numeric(row));
        let width = model.map_or(0, |row| self.fields(row).count());
        let trimmed =
            text.trim(|line| !is_esri && (is_first(line) || self.is_caption(line, width)));
        let row = trimmed.body.lines().find(|row| !self.is_blank(row));
        let header = trimmed.above.last().zip(row);
        self.has_row_names = header.is_some_and(|(&header, row)| self.names_rows(header, row));

        let mut parsed = self.parse_rows(trimmed.body, limit)?;
        let names =
            self.has_row_names.then(|| "the first column names the rows, and is skipped".into());
        parsed.header.warnings.splice(..0, trimmed.warnings().chain(names));
        Ok(parsed)
    }

    /// Whether a line is `,0,1,2`, which pandas writes above columns that have no names.
    fn is_numbered(self, text: &str) -> bool {
        let mut fields = self.fields(Line { number: 0, text });
        fields.next() == Some("")
            && fields.zip(0..).all(|(field, index)| field.parse() == Ok::<usize, _>(index))
    }

    fn parse_rows(self, text: Passage<'_>, limit: Limit) -> Result<Parsed> {
        let rows = rows_of(text.lines(), move |row| self.is_blank(row))?;
        let mut survey = Survey::default();
        let width = common_width(rows.clone(), |row| self.survey(row, &mut survey))?;
        if let (Some(doubt), false) = (survey.doubtful_comma.take(), survey.has_decimal_comma) {
            return Err(doubt.into());
        }
        let marked = survey.type_beside_nan();
        let sample = marked.unwrap_or(survey.sample_type());
        let mut header = Header::new(&[rows.clone().count(), width], sample)?;
        if marked.is_some() {
            (header.transparency, header.is_masked) = (Transparency::Alpha, true);
        } else if survey.has_long_integers && sample == SampleType::F64 {
            header.warnings.push(
                "no integer type holds all its numbers, so those beyond 2^53 are rounded".into(),
            );
        }
        let numbers = rows.flat_map(|row| self.fields(row)).filter_map(|field| self.number(field));
        let mut cells = Samples::default();
        cells.reset(header.sample, header.cells() * header.channels(), limit)?;
        with_samples!(&mut cells, cells => if marked.is_some() {
            fill(cells, numbers.flat_map(with_mark));
        } else {
            fill(cells, numbers);
            header.warnings.extend(numbering(cells, width));
        });
        Ok(Parsed { header, cells })
    }

    /// Adds a row to `survey`, and returns its length.
    fn survey(self, row: Line<'_>, survey: &mut Survey) -> Result<usize> {
        let mut length = 0;
        for field in self.fields(row) {
            match self.number(field) {
                Some(number) => survey.add(number, row, field),
                None => {
                    let found =
                        if field.is_empty() { "an empty cell".into() } else { quoted(field) };
                    return Err(row
                        .error_at(field, format!("expected a number, found {found}"))
                        .into());
                }
            }
            length += 1;
        }
        Ok(length)
    }
}

/// The text without NumPy's comments and Excel's `sep=` at its start.
fn content(text: Passage<'_>) -> Passage<'_> {
    let is_preamble = |line: &Line<'_>| {
        line.is_blank() || line.text.starts_with("# ") || line.text.starts_with("sep=")
    };
    let first = text.lines().find(|line| !is_preamble(line));
    first.map_or(Passage::whole(""), |line| text.starting_at(line))
}

/// What is known about the numbers so far.
#[derive(Default)]
pub struct Survey {
    least: i128,
    greatest: i128,
    /// Whether a number is a fraction or infinite.
    has_floats: bool,
    has_nan: bool,
    /// Whether a float would change some integer.
    has_long_integers: bool,
    /// Whether some comma can only be a decimal mark.
    has_decimal_comma: bool,
    /// The fault to report otherwise, for the first comma that might also group thousands.
    doubtful_comma: Option<Diagnostic>,
}

impl Survey {
    pub fn add(&mut self, number: Number, row: Line<'_>, field: &str) {
        // A whole number is one however it is spelled, as in NumPy's `1.000000e+00`.
        match number.to_integer::<i128>() {
            Some(value) => {
                (self.least, self.greatest) = (self.least.min(value), self.greatest.max(value));
                self.has_long_integers |= value as f64 as i128 != value;
            }
            None if number.to_f64().is_nan() => self.has_nan = true,
            None => self.has_floats = true,
        }
        if let Number::Float(_) = number {
            self.add_comma(row, field);
        }
    }

    fn add_comma(&mut self, row: Line<'_>, field: &str) {
        let Some((whole, fraction)) = field.trim_start_matches(['-', '+']).split_once(',') else {
            return;
        };
        if fraction.len() != 3 || whole.len() > 3 || whole.starts_with('0') {
            self.has_decimal_comma = true;
        } else if self.doubtful_comma.is_none() {
            let doubt = "may be a decimal mark or group thousands: write a point, or leave it out";
            self.doubtful_comma =
                Some(row.error_at(field, format!("the comma in {} {doubt}", quoted(field))));
        }
    }

    pub fn sample_type(&self) -> SampleType {
        self.integer_type().filter(|_| !self.has_nan).unwrap_or(SampleType::F64)
    }

    /// The type of integers among which is NaN, if floats would make some of them one.
    fn type_beside_nan(&self) -> Option<SampleType> {
        self.integer_type().filter(|_| self.has_nan && self.has_long_integers)
    }

    fn integer_type(&self) -> Option<SampleType> {
        let bits = |value: i128| (128 - value.leading_zeros()) as usize;
        let integer = match self.least {
            0.. => SampleType::holding('u', bits(self.greatest)),
            _ => SampleType::holding('i', 1 + bits(self.greatest.max(!self.least))),
        };
        integer.filter(|_| !self.has_floats)
    }
}

/// An integer and its alpha, which is 0 in place of NaN.
fn with_mark(number: Number) -> [Number; 2] {
    match number.to_f64().is_nan() {
        true => [Number::Integer(0); 2],
        false => [number, Number::Integer(1)],
    }
}

pub fn fill<T: Sample>(cells: &mut [T], numbers: impl Iterator<Item = Number>) {
    (cells.iter_mut().zip(numbers.filter_map(T::from_number)))
        .for_each(|(cell, number)| *cell = number);
}

/// A doubt if the first row counts the columns, as the header of a saved table does.
fn numbering<T: Sample>(cells: &[T], width: usize) -> Option<String> {
    let counts =
        (cells[..width].iter().zip(0..)).all(|(cell, index)| cell.to_f64() == f64::from(index));
    (counts && width > 2 && cells.len() > width)
        .then(|| "the first row is 0, 1, 2... and may be a header, but is read as cells".into())
}
