//! The files that the three solvers read: contest cases, Minesweeper boards and game levels.
//!
//! Every format becomes a series of [`Case`]s in the contests' own alphabet, so that a solver never
//! learns where its grid came from. [`read`] visits the cases of a file, and [`single`] takes the
//! one grid in a text.

mod boards;
mod case;
mod contest;
mod format;
mod level;
pub mod moving_ai;
mod rows;
mod solve;
#[cfg(test)]
mod tests;
mod window;

pub use boards::link::is_link;
pub use case::{Case, Spot, Writing, cell};
pub use format::Format;
pub use window::Window;

use crate::text::Diagnostic;

/// The question that a file is read for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Game {
    /// Minesweeper boards.
    Mines,
    /// Pictures of dice.
    Dice,
    /// Rooms and levels.
    Reach(Rules),
}

/// How to read a room or a level. The default is the contest's way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// Where the walk starts.
    pub start: Start,
    /// The characters of a level that are walls, in place of its format's own.
    pub walls: Option<String>,
    /// Whether a file in no other format is a [`Format::Level`] and not a contest file.
    pub is_level: bool,
}

/// Where a walk starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// At the only cell written with this character.
    Mark(char),
    /// At this 0-based row and column.
    Cell([usize; 2]),
}

impl Default for Start {
    fn default() -> Self {
        Self::Mark(char::from(cell::START))
    }
}

/// Hands each case of a file to `visit`, up to the first fault, and returns any warnings.
pub fn read<E: From<Diagnostic>>(
    window: Window<'_>,
    game: &Game,
    format: Format,
    mut visit: impl FnMut(&Case<'_>) -> Result<(), E>,
) -> Result<Vec<Diagnostic>, E> {
    match (game, format) {
        (_, Format::Contest) => return contest::read(window.into_text()?, game, visit),
        (Game::Mines, Format::Mbf) => visit(&boards::mbf::read(window)?)?,
        (Game::Mines, Format::Avf) => visit(&boards::avf::read(window.head())?)?,
        (Game::Mines, Format::Rawvf) => visit(&boards::rawvf::read(&window.into_text()?.rest()?)?)?,
        (Game::Mines, Format::Link) => boards::link::read(&window.into_text()?.rest()?, visit)?,
        (Game::Reach(rules), Format::MovingAi) => {
            visit(&moving_ai::with_start(&window.into_text()?.rest()?, rules)?)?;
        }
        (Game::Reach(rules), Format::Level) => {
            return level::read(&window.into_text()?.rest()?, rules, visit);
        }
        _ => return Err(Diagnostic::new("this solver does not read that format").into()),
    }
    Ok(Vec::new())
}

/// The one grid in `content`, in any format of `game` that needs no extension, and any warnings.
///
/// ```
/// use isles_io::games::{Game, single};
///
/// let (board, _warnings) = single(&Game::Mines, "
///     . . *
///     * . .
/// ")?;
/// assert_eq!(board.rows().collect::<Vec<_>>(), [b"..*", b"*.."]);
/// # Ok::<(), isles_io::text::Diagnostic>(())
/// ```
pub fn single(
    game: &Game,
    content: impl AsRef<[u8]>,
) -> Result<(Case<'static>, Vec<Diagnostic>), Diagnostic> {
    let window = Window::new(content.as_ref())?;
    let format = Format::detect(game, window.head(), None)?;
    let mut found = None;
    let warnings = read(window, game, format, |case| match found.replace(case.detached()) {
        None => Ok(()),
        Some(_) => Err(Diagnostic::new("expected one grid, found several")),
    })?;
    let case = found.ok_or_else(|| Diagnostic::new("expected one grid, found none"))?;
    Ok((case, warnings))
}
