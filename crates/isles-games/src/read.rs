//! From a file in any format to its cases.

use isles_io::text::Diagnostic;

use super::case::{Case, start_in_text};
use super::format::Format;
use super::game::{Game, Rules, Start};
use super::window::Window;
use super::{boards, contest, level, moving_ai};

/// Hands each case of a file to `visit`, up to the first fault, and returns any warnings.
pub fn read<E: From<Diagnostic>>(
    window: Window<'_>,
    game: &Game,
    format: Format,
    mut visit: impl FnMut(&Case<'_>) -> Result<(), E>,
) -> Result<Vec<Diagnostic>, E> {
    match (game, format) {
        (Game::Reach(Rules { start: Start::Object(name), .. }), _) => {
            return Err(start_in_text(name).into());
        }
        (_, Format::Contest) => return contest::read(window.into_text()?, game, visit),
        (Game::Mines, Format::Mbf) => visit(&boards::mbf::read(window)?)?,
        (Game::Mines, Format::Avf) => visit(&boards::avf::read(window.head())?)?,
        (Game::Mines, Format::Evf) => visit(&boards::evf::read(window.head())?)?,
        (Game::Mines, Format::Rmv) => visit(&boards::rmv::read(window.head())?)?,
        (Game::Mines, Format::Mvf) => visit(&boards::mvf::read(window.head())?)?,
        (Game::Mines, Format::Rawvf) => visit(&boards::rawvf::read(&window.into_text()?.rest()?)?)?,
        (Game::Mines, Format::Link) => boards::link::read(&window.into_text()?.rest()?, visit)?,
        (Game::Reach(rules), Format::MovingAi) => {
            visit(&moving_ai::read(&window.into_text()?.rest()?, rules)?)?;
        }
        (Game::Reach(rules), Format::Level | Format::Literal) => {
            let bytes = window.into_text()?.rest()?;
            return level::read(&bytes, rules, format == Format::Literal, visit);
        }
        (Game::Reach(_), Format::Editor) => {
            let message = "levels from Tiled and LDtk are read only by the command `isles reach`";
            return Err(Diagnostic::new(message).into());
        }
        _ => return Err(Diagnostic::new("this solver does not read that format").into()),
    }
    Ok(Vec::new())
}

/// The one grid in `content`, in any format of `game` that needs no extension, and any warnings.
///
/// ```
/// use isles_games::{Game, single};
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
    single_with(game, content, |case| case.detached())
}

/// As [`single`], but gives what `keep` makes of the case while its text is still at hand.
pub fn single_with<T>(
    game: &Game,
    content: impl AsRef<[u8]>,
    keep: impl Fn(&Case<'_>) -> Result<T, Diagnostic>,
) -> Result<(T, Vec<Diagnostic>), Diagnostic> {
    let window = Window::new(content.as_ref())?;
    let format = Format::detect(game, window.head(), None)?;
    let mut found = None;
    let warnings = read(window, game, format, |case| match found.replace(keep(case)?) {
        None => Ok(()),
        Some(_) => Err(Diagnostic::new("expected one grid, found several")),
    })?;
    let case = found.ok_or_else(|| Diagnostic::new("expected one grid, found none"))?;
    Ok((case, warnings))
}
