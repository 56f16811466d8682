//! `isles info` on a level from an editor.

use std::path::Path;

use isles_games::{Format, Game, Rules, Window, list_levels};
use isles_io::text::harmless;

use crate::failure::Outcome;
use crate::file_arg::FileArg;

/// The lines that describe `input`, if it is a file from Tiled or LDtk.
pub fn describe(input: &FileArg) -> Outcome<Option<String>> {
    // A pipe could not be read again as a picture.
    if input.is_stdin() || !input.as_ref().is_file() {
        return Ok(None);
    }
    let (window, game) = (Window::new(input.open()?)?, Game::Reach(Rules::default()));
    if Format::detect(&game, window.head(), input.extension()) != Ok(Format::Editor) {
        return Ok(None);
    }
    let facts = list_levels(window, input.as_ref().parent().unwrap_or(Path::new("")))?;
    let line =
        |(name, text): &(&str, String)| format!("{:12} {}\n", format!("{name}:"), harmless(text));
    Ok(Some(facts.iter().map(line).collect()))
}
