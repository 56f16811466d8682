//! From a file in any format to its cases.

use super::case::Case;
use super::format::Format;
use super::game::Game;
use super::window::Window;
use super::{boards, contest, level, moving_ai};
use crate::text::Diagnostic;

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
    let warnings = read(window, game, format, |case| match found.replace(case.detached()?) {
        None => Ok(()),
        Some(_) => Err(Diagnostic::new("expected one grid, found several")),
    })?;
    let case = found.ok_or_else(|| Diagnostic::new("expected one grid, found none"))?;
    Ok((case, warnings))
}
