//! One grid from a file, and the way back from its cells to the file's lines.

use std::borrow::Cow;

use isles_io::text::rows::Alphabet;
use isles_io::text::{Diagnostic, Line, decode_lossy, line_end, lines_from, quoted};

use super::cell;
use super::game::Start;
use super::level::Row;
use super::scene::Scene;

/// A grid of [`cell`]s with at least one row and one column.
#[derive(Clone, Debug)]
pub struct Case<'a> {
    /// Rows lie `stride` bytes apart, so that clean text is used in place, line ends and all.
    pub(super) cells: Cow<'a, [u8]>,
    pub(super) shape: [usize; 2],
    pub(super) stride: usize,
    pub(super) start: Option<[usize; 2]>,
    pub(super) is_numbered: bool,
    pub(super) excerpt: Excerpt<'a>,
    pub(super) scene: Option<&'a Scene>,
}

/// The lines of the file that hold a case's rows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Excerpt<'a> {
    /// Lines in which white space is nothing.
    Lines { bytes: &'a [u8], first_line: usize },
    /// The rows of a level.
    Rows(&'a [Row<'a>]),
}

impl<'a> Excerpt<'a> {
    const NONE: Self = Self::Rows(&[]);

    /// The rows that follow the first `skipped` lines of a file.
    pub fn after(file: &'a [u8], skipped: usize) -> Self {
        let bytes = (0..skipped)
            .fold(file, |rest, _| line_end(rest).map_or(&[], |(_, next)| &rest[next..]));
        Self::Lines { bytes, first_line: skipped + 1 }
    }
}

impl<'a> Case<'a> {
    /// A case from rows that follow each other without a gap.
    pub(super) fn new(cells: Vec<u8>, shape: [usize; 2]) -> Self {
        Self {
            cells: Cow::Owned(cells),
            shape,
            stride: shape[1],
            start: None,
            is_numbered: false,
            excerpt: Excerpt::NONE,
            scene: None,
        }
    }

    /// See [`Alphabet::read_grid`].
    pub(super) fn read<'t>(
        alphabet: &Alphabet,
        lines: impl Iterator<Item = Line<'t>>,
        shape: [Option<usize>; 2],
    ) -> Result<Self, Diagnostic> {
        let (cells, shape) = alphabet.read_grid(lines, shape)?;
        Ok(Self::new(cells, shape))
    }

    pub(super) fn written_in(self, excerpt: Excerpt<'a>) -> Self {
        Self { excerpt, ..self }
    }

    /// A copy that outlives the file's text.
    pub fn detached(&self) -> Result<Case<'static>, Diagnostic> {
        let mut cells = Vec::new();
        cells.try_reserve_exact(self.cells.len()).map_err(std::io::Error::from)?;
        cells.extend_from_slice(&self.cells);
        Ok(Case { cells: Cow::Owned(cells), excerpt: Excerpt::NONE, scene: None, ..*self })
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks(self.stride).map(|row| &row[..self.shape[1]])
    }

    /// The cell at a row and column, if the grid has one there.
    pub fn get(&self, [row, col]: [usize; 2]) -> Option<u8> {
        (row < self.shape[0] && col < self.shape[1]).then(|| self.cells[row * self.stride + col])
    }

    /// The floor cell where the walk starts. Every case read for `reach` has one.
    pub fn start(&self) -> Option<[usize; 2]> {
        self.start
    }

    /// Whether the file expects its answers as `Case #1: ...`.
    pub fn is_numbered(&self) -> bool {
        self.is_numbered
    }

    /// The cells as the file spells them.
    pub fn writing(&self) -> Writing<'a> {
        match self.excerpt {
            Excerpt::Lines { bytes, first_line } => {
                Writing { text: decode_lossy(bytes), first_line, rows: &[] }
            }
            Excerpt::Rows(rows) => Writing { text: "".into(), first_line: 1, rows },
        }
    }

    /// A fault at a cell.
    fn error(&self, at: [usize; 2], message: String) -> Diagnostic {
        let writing = self.writing();
        match (writing.lines().nth(at[0]), writing.spot(at)) {
            (Some(line), Some(spot)) => {
                line.error(spot.index.min(line.text.chars().count()), message)
            }
            _ => Diagnostic::new(message),
        }
    }

    /// Starts the walk in a cell of the grid.
    pub(super) fn start_at(&mut self, cell: [usize; 2]) -> Result<(), Diagnostic> {
        if self.get(cell) == Some(cell::WALL) {
            return Err(self.error(cell, format!("the start {} is in a wall", self.describe(cell))));
        }
        self.start = Some(cell);
        Ok(())
    }

    /// Settles where the walk starts. A mark has been read as [`cell::START`], unless it is a wall.
    #[inline]
    pub(super) fn place(&mut self, start: &Start) -> Result<(), Diagnostic> {
        self.start = Some(match *start {
            Start::Cell(place) => return self.start_at(self.pixel_at(place, "the start")?),
            Start::Object(ref name) => return Err(start_in_text(name)),
            Start::Mark(mark) => {
                let mut marks = memchr::memchr_iter(cell::START, &self.cells);
                match (marks.next(), marks.next()) {
                    (Some(only), None) => [only / self.stride, only % self.stride],
                    _ => return Err(self.start_fault(mark)),
                }
            }
        });
        Ok(())
    }

    #[cold]
    fn start_fault(&self, mark: char) -> Diagnostic {
        let (writing, name) = (self.writing(), quoted(mark));
        let mut marks = writing.spots().filter(|spot| spot.character == mark);
        match (marks.next(), marks.next()) {
            (Some(first), Some(second)) if self.get(first.cell) != Some(cell::WALL) => {
                let (line, column) = first.position();
                let message = format!(
                    "expected one start {name}, found a second; the first is at {line}:{column}"
                );
                self.error(second.cell, message)
            }
            (Some(first), _) => self.error(first.cell, format!("the start {name} is a wall here")),
            (None, _) => {
                self.error([0, 0], format!("expected a start {name} in this grid, found none"))
            }
        }
    }
}

/// The fault of asking a text for an object.
#[cold]
pub(super) fn start_in_text(name: &str) -> Diagnostic {
    Diagnostic::new(format!(
        "expected one character, or a row and a column, as the start in a text, found {}",
        quoted(name)
    ))
}

/// The text of a case's rows.
#[derive(Debug)]
pub struct Writing<'a> {
    text: Cow<'a, str>,
    first_line: usize,
    /// A level has these in place of a text.
    rows: &'a [Row<'a>],
}

/// A cell as it stands in the file.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// The 0-based row and column in the grid.
    pub cell: [usize; 2],
    /// The character that the file has for it.
    pub character: char,
    line: usize,
    index: usize,
}

impl Spot {
    /// The 1-based line and column in the file.
    pub fn position(&self) -> (usize, usize) {
        (self.line, self.index + 1)
    }
}

impl Writing<'_> {
    /// Every cell that the file spells out, in reading order.
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.lines().enumerate().flat_map(|(row, line)| self.spots_on(row, line))
    }

    /// One cell. Past the end of a short row, the file is taken to have spaces.
    pub fn spot(&self, cell: [usize; 2]) -> Option<Spot> {
        let line = self.lines().nth(cell[0])?;
        let missing = Spot { cell, character: ' ', line: line.number, index: cell[1] };
        Some(self.spots_on(cell[0], line).nth(cell[1]).unwrap_or(missing))
    }

    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let lines = lines_from(&self.text, self.first_line).filter(|line| !line.is_blank());
        lines.chain(self.rows.iter().map(|row| row.line))
    }

    fn spots_on<'s>(&'s self, row: usize, line: Line<'s>) -> impl Iterator<Item = Spot> {
        let text = if self.rows.is_empty() { line.text } else { "" };
        let visible = text.chars().enumerate().filter(|(_, character)| !character.is_whitespace());
        let cells = visible.chain(self.rows.get(row).into_iter().flat_map(Row::spots));
        cells.enumerate().map(move |(col, (index, character))| Spot {
            cell: [row, col],
            character,
            line: line.number,
            index,
        })
    }
}
