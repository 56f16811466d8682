//! The general path: a case as people type and paste it, and a precise message for anything else.
//!
//! A case is its header and the lines after it that are blank or start with a cell. Those lines are
//! brought into view first, so that the grid can be tried a second way when it does not fit.

use isles_io::text::rows::{cut_off, is_numbers, length};
use isles_io::text::{Diagnostic, Line, Lines, counted, decode_lossy, lines_from, quoted};

use super::dialect::{Dialect, Header};
use super::file::{File, Span, is_terminator};
use crate::case::{Case, Excerpt};

/// The next case and the lines that it takes up, or nothing at `0 0` and at the end of the file.
#[inline(never)]
pub(super) fn next<'w>(
    file: &'w mut File<'_>,
    is_first: bool,
) -> Result<Option<(Case<'w>, Span)>, Diagnostic> {
    let Some((text, span)) = file.peek()?.filter(|(text, _)| !is_terminator(text)) else {
        return Ok(None);
    };
    let first = file.current(&text);
    let may_be_bare = is_first && file.dialect.header != Header::Size;
    let shape = if may_be_bare && is_row(&file.dialect, &text) {
        None
    } else {
        file.advance(span);
        Some(announced_shape(&file.dialect, first, may_be_bare)?)
    };

    let (span, follower) = bring_rows_into_view(file)?;
    let bytes = &file.window.head()[..span.bytes];
    let text = decode_lossy(bytes);
    let body = Body {
        dialect: &file.dialect,
        rows: lines_from(&text, file.line),
        follower: follower.as_deref().map(|text| Line { number: file.line + span.lines, text }),
    };
    let case = match shape {
        Some(shape) => body.under_header(first, shape)?,
        None => body.without_header()?,
    };
    Ok(Some((case.written_in(Excerpt::Lines { bytes, first_line: file.line }), span)))
}

fn is_row(dialect: &Dialect, line: &str) -> bool {
    let first = line.trim_start().chars().next();
    first.is_some_and(|first| dialect.alphabet.cell(first).is_some()) && !is_numbers(line)
}

fn announced_shape(
    dialect: &Dialect,
    line: Line<'_>,
    may_be_bare: bool,
) -> Result<[usize; 2], Diagnostic> {
    let pattern = dialect.header.pattern();
    let (words, names) = (line.text.split_whitespace(), pattern.split(' '));
    if !is_numbers(line.text) || words.clone().count() != names.clone().count() {
        let or_row = if may_be_bare {
            format!(" or a row of {}", dialect.alphabet.describe())
        } else {
            String::new()
        };
        let found = line.text.trim();
        return Err(line.error_at(
            found,
            format!("expected the header `{pattern}`{or_row}, found {}", quoted(found)),
        ));
    }
    let lengths = words.zip(names).map(|(word, name)| length(line, word, &quoted(name)));
    let lengths = lengths.collect::<Result<Vec<_>, _>>()?;
    Ok(dialect.header.shape(lengths[0], lengths[lengths.len() - 1]))
}

/// The blank lines and rows at the start of the view, and the line that follows them.
fn bring_rows_into_view(file: &mut File<'_>) -> Result<(Span, Option<String>), Diagnostic> {
    let mut span = Span::default();
    while let Some((line, bytes)) = file.window.line_at(span.bytes)? {
        let text = decode_lossy(line);
        if !is_row(&file.dialect, &text) && !text.trim_start().is_empty() {
            return Ok((span, Some(text.into_owned())));
        }
        span = Span { bytes, lines: span.lines + 1 };
    }
    Ok((span, None))
}

/// The lines of a grid, and the first line after them that is not blank.
struct Body<'a> {
    dialect: &'a Dialect,
    rows: Lines<'a>,
    follower: Option<Line<'a>>,
}

impl<'a> Body<'a> {
    fn rows(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        self.rows.clone().filter(|line| !line.is_blank())
    }

    fn under_header(
        &self,
        header: Line<'_>,
        [rows, cols]: [usize; 2],
    ) -> Result<Case<'static>, Diagnostic> {
        let read =
            |shape: [usize; 2]| Case::read(&self.dialect.alphabet, self.rows(), shape.map(Some));
        let case = read([rows, cols]).map_err(|fault| match read([cols, rows]) {
            Ok(swapped) if swapped.shape[0] == cols => self.swapped(header, swapped.shape),
            _ => fault,
        })?;
        if case.shape[0] < rows {
            self.expect_header_next()?;
            return Err(cut_off(self.rows().last().unwrap_or(header), case.shape[0], rows));
        }
        Ok(case)
    }

    fn swapped(&self, header: Line<'_>, [rows, cols]: [usize; 2]) -> Diagnostic {
        let [first, last] = self.dialect.header.shape(rows, cols);
        let message = format!(
            "the header's numbers are swapped: it is `{}`, so {} of {} need `{first} {last}`",
            self.dialect.header.pattern(),
            counted(rows, "row"),
            counted(cols, "cell"),
        );
        header.error_at(header.text.trim_start(), message)
    }

    /// A line that follows the rows and is no header is a row that starts with a stray character.
    fn expect_header_next(&self) -> Result<(), Diagnostic> {
        match self.follower {
            Some(line) if !is_numbers(line.text) => {
                self.dialect.alphabet.read_row(line, &mut Vec::new())
            }
            _ => Ok(()),
        }
    }

    /// With no header to confirm the size, the layout itself must leave no doubt.
    fn without_header(&self) -> Result<Case<'static>, Diagnostic> {
        self.expect_one_grid()?;
        let case = Case::read(&self.dialect.alphabet, self.rows(), [None, None])?;
        self.expect_even_spacing(case.shape[1])?;
        self.expect_header_next()?;
        match self.follower {
            Some(line) if !is_terminator(line.text) => {
                Err(line
                    .error_at(line.text.trim_start(), "found a header after a grid that has none"))
            }
            _ => Ok(case),
        }
    }

    /// Blank lines may part two grids, unless every row has the same number after it.
    fn expect_one_grid(&self) -> Result<(), Diagnostic> {
        let steps = self
            .rows()
            .zip(self.rows().skip(1))
            .map(|(row, next)| (row.number, next.number - row.number));
        let usual = steps.clone().map(|(_, step)| step).min().unwrap_or(1);
        match steps.into_iter().find(|&(_, step)| step > usual) {
            Some((number, _)) => Err(Line { number: number + usual, text: "" }.error(0, format!(
                "found a blank line inside a grid with no header; several grids each need the header `{}`",
                self.dialect.header.pattern(),
            ))),
            None => Ok(()),
        }
    }

    /// Spaces that indent only some rows, or part only some cells, may be meant as cells.
    fn expect_even_spacing(&self, cols: usize) -> Result<(), Diagnostic> {
        let mut usual = None;
        for line in self.rows() {
            let row = line.text.trim();
            let indent =
                line.text.chars().take_while(|character| character.is_whitespace()).count();
            let words = row.split_whitespace().count();
            let (usual_indent, usual_words) =
                *usual.get_or_insert((indent, if words == cols { cols } else { 1 }));
            if indent != usual_indent {
                return Err(line.error(indent, "expected the same indentation as in the first row"));
            }
            if words != usual_words {
                let gap = row.find(char::is_whitespace).unwrap_or(0);
                return Err(
                    line.error_at(&row[gap..], "expected spaces between all cells or between none")
                );
            }
        }
        Ok(())
    }
}
