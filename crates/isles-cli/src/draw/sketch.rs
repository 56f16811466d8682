//! A grid drawn in the terminal, two columns to a cell so that it keeps its proportions.
//!
//! Colour only ever adds to the characters: a sketch must tell the same without it.

use std::fmt::Write;

use anstyle::{Ansi256Color, Style};
use isles_io::text::{Diagnostic, is_harmful};
use unicode_width::UnicodeWidthChar;

use super::Rgb;

/// The most rows or columns that are worth drawing in a terminal.
const MAX_SIDE: usize = 250;

/// What one cell shows.
#[derive(Clone, Copy)]
pub struct Glyph {
    character: char,
    mark: char,
    ground: Option<Rgb>,
}

impl Glyph {
    /// A character in the terminal's own colours. One that is unsafe or invisible becomes `?`.
    pub fn new(character: char) -> Self {
        let is_fit = !is_harmful(character) && character.width().is_some_and(|width| width > 0);
        Self { character: if is_fit { character } else { '?' }, mark: ' ', ground: None }
    }

    /// A region's cell: a letter for its label, on its colour.
    pub fn of_label(label: u64) -> Self {
        let letter = b'a' + (label.wrapping_sub(1) % 26) as u8;
        Self::new(letter.into()).on(Rgb::of_label(label))
    }

    /// The same character, dark on a bright colour.
    pub fn on(self, ground: Rgb) -> Self {
        Self { ground: Some(ground), ..self }
    }

    /// The same character, followed by `<` if `is_marked`.
    pub fn marked(self, is_marked: bool) -> Self {
        self.followed_by(if is_marked { '<' } else { ' ' })
    }

    /// The same character, with an ASCII `mark` in the cell's second column.
    pub fn followed_by(self, mark: char) -> Self {
        Self { mark, ..self }
    }

    fn style(self) -> Style {
        self.ground.map_or(Style::new(), |ground| nearest(Rgb([0; 3])).on(nearest(ground)))
    }
}

/// The nearest colour in the 6 x 6 x 6 cube that every colour terminal has.
fn nearest(Rgb(channels): Rgb) -> Ansi256Color {
    // The cube's levels are 0, 95, 135, 175, 215 and 255.
    let [red, green, blue] =
        channels.map(|value| if value < 48 { 0 } else { (value.max(75) - 35) / 40 });
    Ansi256Color(16 + 36 * red + 6 * green + blue)
}

/// A small grid of glyphs.
pub struct Sketch {
    rows: Vec<Vec<Glyph>>,
}

impl Sketch {
    /// Whether a grid can be sketched. If not, the answer is a warning for the user.
    pub fn check_size([rows, cols]: [usize; 2]) -> Result<(), Diagnostic> {
        if rows.max(cols) <= MAX_SIDE {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "--show draws up to {MAX_SIDE} x {MAX_SIDE} cells, and this grid has {rows} x {cols}; use --picture"
        )))
    }

    /// Asks `glyph` what each cell shows.
    pub fn new([rows, cols]: [usize; 2], glyph: impl Fn([usize; 2]) -> Glyph) -> Self {
        Self {
            rows: (0..rows).map(|row| (0..cols).map(|col| glyph([row, col])).collect()).collect(),
        }
    }

    /// The lines of the sketch, with or without the escape sequences for colour.
    pub fn render(&self, is_coloured: bool) -> String {
        let mut text = String::new();
        for row in &self.rows {
            for run in row.chunk_by(|left, right| left.ground == right.ground) {
                let style = if is_coloured { run[0].style() } else { Style::new() };
                let _ = write!(text, "{style}{}{style:#}", spelled(run));
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }
}

fn spelled(glyphs: &[Glyph]) -> String {
    let mut text = String::new();
    for glyph in glyphs {
        text.push(glyph.character);
        if glyph.character.width() == Some(1) {
            text.push(glyph.mark);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_is_the_only_difference() {
        let glyphs = [
            Glyph::new('\x1b'),
            Glyph::of_label(27).on(Rgb::WHITE).marked(true),
            Glyph::new('世'),
            Glyph::new('.'),
        ];
        let sketch = Sketch::new([1, 4], |[_, col]| glyphs[col]);
        assert_eq!(sketch.render(false), "? a<世.\n");
        assert_eq!(sketch.render(true), "? \x1b[38;5;16m\x1b[48;5;231ma<\x1b[0m世.\n");
    }
}
