//! Whether the first row of a table names its columns, and whether the first column names its rows.
//!
//! Two layouts prove that both do: an empty corner, and a first row that is one field short.
//!
//! ```text
//! ,0,1        "V1" "V2"
//! 0,5,6       "1" 5 6
//! 1,7,8       "2" 7 8
//! ```

use super::captions::has_word;
use super::dialect::Dialect;
use super::fields::Row;
use super::numbers::number;
use crate::raster::{Error, Remedy, Result};
use crate::text::Line;

/// What the user says: `None` leaves it to the layout.
#[derive(Clone, Copy, Default)]
pub struct Said {
    pub header: Option<bool>,
    pub index: Option<bool>,
}

/// What is no part of the grid.
pub struct Names {
    /// The number of names above the columns of pixels, if there is such a row.
    pub columns: Option<usize>,
    /// Whether that row is the first of the body, and not the last caption.
    pub skips_row: bool,
    pub skips_column: bool,
}

/// What a row or a column looks like.
pub struct Series {
    len: usize,
    /// Whether it is 0, 1, 2... or 1, 2, 3...
    counts: bool,
    /// Whether it is numbers that only rise or only fall, as coordinates do.
    is_ordered: bool,
    is_words: bool,
}

impl Series {
    pub fn of<'a>(fields: impl Iterator<Item = &'a str>) -> Self {
        let (mut len, mut last) = (0, None);
        let [mut counts, mut rises, mut falls, mut is_words] = [true; 4];
        for field in fields {
            let value = number(field).map(|value| value.to_f64());
            is_words &= value.is_none() && field.starts_with(char::is_alphanumeric);
            let value = value.unwrap_or(f64::NAN);
            counts &= last.map_or(value == 0.0 || value == 1.0, |last| value == last + 1.0);
            rises &= last.is_none_or(|last| value > last);
            falls &= last.is_none_or(|last| value < last);
            (len, last) = (len + 1, Some(value));
        }
        let is_ordered = (rises && len > 1) || (falls && len > 2);
        Self { len, counts: counts && len > 0, is_ordered, is_words: is_words && len > 0 }
    }

    /// Whether it counts further than pixels do by chance.
    pub fn counts_far(&self) -> bool {
        self.counts && self.len >= 3
    }
}

/// Judges by the last `caption` above a table and its first `rows`, of which there is at least one.
pub fn find<'a>(
    dialect: &Dialect<'a>,
    caption: Option<Line<'a>>,
    rows: &[Row<'a>],
    said: Said,
) -> Result<Names> {
    let caption = caption.map(|line| dialect.splitter.split(line));
    let caption = caption.filter(|caption| is_names(dialect, caption, rows));
    let is_named = caption.is_some();
    let (top, below) = caption.as_ref().map_or((&rows[0], &rows[1..]), |names| (names, rows));
    let Some(next) = below.first() else {
        let (skips_row, skips_column) = (said.header == Some(true), said.index == Some(true));
        return Ok(Names { columns: None, skips_row, skips_column });
    };

    // `row` and `column` include the corner, and `across` and `down` start after it.
    let corner = top.first();
    let row = Series::of(top.fields().take(top.extent()));
    let across = Series::of(top.fields().take(top.extent()).skip(1));
    let down = Series::of(below.iter().map(Row::first));
    let column = Series::of([corner].into_iter().chain(below.iter().map(Row::first)));
    let is_short = top.len() + 1 == next.len()
        && (row.len + 1 == dialect.width
            || (row.len >= dialect.width && (down.counts_far() || down.is_words)));
    let has_row_names = dialect.is_numeric && down.is_words;

    // A short row may be a slip, and an empty corner a missing value, so the rest must agree.
    let is_proved = if said.header == Some(false) {
        false
    } else if is_short {
        let is_set_in = top.line.text.starts_with(' ') && !next.line.text.starts_with(' ');
        let is_quoted = top.is_quoted() && next.is_quoted();
        let is_numbered = row.counts && (row.len.max(down.len) >= 3 || is_set_in || is_quoted);
        said.header == Some(true) && !is_named
            || (is_named || is_numbered) && (down.counts || down.is_words || is_quoted)
    } else {
        corner.is_empty()
            && (is_named
                || said.header == Some(true)
                || has_row_names
                || (across.counts && (down.counts || !dialect.is_numeric))
                || (across.counts_far() && down.is_ordered)
                || (down.counts && across.is_words)
                || (down.counts_far() && (across.is_ordered || !dialect.is_numeric)))
    };

    // Beside a corner that is no pixel, two numbers in order are enough for a doubt.
    let has_odd_corner =
        corner.is_empty() || (corner.starts_with(char::is_alphabetic) && !dialect.is_pixel(corner));
    let may_be_header = row.counts_far()
        || (across.counts_far() && (down.counts_far() || said.index == Some(true)))
        || (has_odd_corner && across.is_ordered && (across.counts || down.is_ordered));
    let header = said.header.or((is_named || is_proved).then_some(true));
    let header = header.or((!may_be_header).then_some(false));

    let is_axis_named = has_odd_corner && !is_named && (across.is_ordered || across.counts);
    let has_axis = (is_axis_named || is_short) && (down.is_ordered || down.counts);
    let may_be_index = match header {
        _ if dialect.width < 2 => false,
        Some(false) if !is_named => column.counts_far() || (has_row_names && column.is_words),
        _ => down.counts_far() || has_row_names || has_axis || (corner.is_empty() && !is_named),
    };
    let index = said.index.or(is_proved.then_some(true)).or((!may_be_index).then_some(false));

    let line = top.line.number;
    let (cause, remedy) = match (header, index) {
        (Some(header), Some(skips_column)) => {
            let names = row.len.saturating_sub(usize::from(skips_column && !is_short));
            let columns = (header && (is_short || top.len() == next.len())).then_some(names);
            return Ok(Names { columns, skips_row: header && !is_named, skips_column });
        }
        (None, Some(_)) => (format!("line {line} may name the columns"), Remedy::Header),
        (Some(_), None) => ("the first column may name the rows".into(), Remedy::Index),
        (None, None) => (
            format!("line {line} may name the columns, and the first column the rows"),
            Remedy::HeaderAndIndex,
        ),
    };
    Err(Error::unsettled(cause, remedy))
}

/// Whether a caption has a name for each column. A title may have that many words by chance.
fn is_names(dialect: &Dialect<'_>, caption: &Row<'_>, rows: &[Row<'_>]) -> bool {
    let first = &rows[0];
    let step = rows.get(1).map_or(1, |second| second.line.number - first.line.number);
    let is_apart = first.line.number - caption.line.number > step;
    let is_prose = !caption.is_quoted()
        && (dialect.splitter.separator == ' ' || caption.extent() < 2)
        && caption.filled().any(|field| has_word(field) && !field.contains(char::is_numeric));
    let is_full = caption.extent() >= dialect.width;
    if (is_prose || !(is_full || caption.is_quoted())) && Series::of(first.fields()).counts_far() {
        return false;
    }
    if is_prose {
        return caption.extent() == dialect.width;
    }
    let names = caption.filled().count();
    let least = dialect.width - usize::from(!is_apart);
    !caption.line.text.starts_with(['#', '`']) && names >= least && names <= first.len()
}
