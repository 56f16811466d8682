//! The contest formats: cases one after another, each a header and its rows.
//!
//! ```text
//! mines     Kick Start    dice            reach
//! 2 3       1  (cases)    3 2  (width     3 2  (width
//! ..*       2  (size)     .*X   first)    .#@   first)
//! *..       .*            .**             ...
//!           ..            0 0             0 0
//! ```
//!
//! A case that is exactly in this form is used where it lies ([`clean`]). Any other goes through
//! [`tolerant`], which accepts the rest of what people save and is the only source of messages.

mod clean;
mod dialect;
mod file;
mod tolerant;

use dialect::Dialect;
use file::File;
use isles_io::text::Diagnostic;

use super::case::Case;
use super::game::Game;
use super::window::Window;

/// Hands each case to `visit`, and returns any warnings.
pub(super) fn read<E: From<Diagnostic>>(
    window: Window<'_>,
    game: &Game,
    mut visit: impl FnMut(&Case<'_>) -> Result<(), E>,
) -> Result<Vec<Diagnostic>, E> {
    let mut file = File { window, line: 1, dialect: Dialect::of(game) };
    let announced = file.opening(game)?;
    let start = match game {
        Game::Reach(rules) => Some(&rules.start),
        Game::Mines | Game::Dice => None,
    };
    let mut hand_over = |case: &mut Case<'_>| {
        case.is_numbered = announced.is_some();
        if let Some(start) = start {
            case.place(start)?;
        }
        visit(case)
    };
    let mut count = 0;
    while announced != Some(count) {
        let passed = if let Some((mut case, passed)) = clean::next(&mut file)? {
            hand_over(&mut case)?;
            passed
        } else if let Some((mut case, passed)) = tolerant::next(&mut file, count == 0)? {
            hand_over(&mut case)?;
            passed
        } else {
            break;
        };
        file.advance(passed);
        count += 1;
    }
    Ok(file.ending(count, announced)?)
}
