//! Levels as the editors Tiled and LDtk save them.
//!
//! Each editor's reader gives a [`draft::Draft`] of layers and objects in pixels, which the rules
//! then turn into one grid. Only whether a cell has a tile matters, so no picture is ever opened.

mod document;
mod draft;
mod ldtk;
mod tiled;

use std::path::Path;

use document::Document;
use draft::Draft;
use isles_io::text::Diagnostic;

use super::case::Case;
use super::game::{Rules, Start};
use super::window::Window;

/// Hands each level in a file of [`Format::Editor`](super::Format::Editor) to `visit`, and returns
/// any warnings. A level that lacks its start comes as a fault, which need not end the file.
///
/// The tilesets, templates and levels that the file refers to are looked for from `folder`.
pub fn read_levels<E: From<Diagnostic>>(
    window: Window<'_>,
    folder: &Path,
    rules: &Rules,
    mut visit: impl FnMut(Result<&Case<'_>, Diagnostic>) -> Result<(), E>,
) -> Result<Vec<Diagnostic>, E> {
    let text = document::text_of(window.into_reader())?;
    let document = Document::parse(&text)?;
    let mut hand_over = |draft: Draft| {
        let (cells, shape, scene) = draft.flatten(rules)?;
        let mut case = Case { scene: Some(&scene), ..Case::new(cells, shape) };
        match draft::place_start(&mut case, &rules.start) {
            Ok(()) => visit(Ok(&case)),
            // With no start given, every level would fail alike.
            Err(fault) if rules.start == Start::default() => Err(fault.into()),
            Err(fault) => visit(Err(case.in_level(fault))),
        }
    };
    let mut warnings = Vec::new();
    match document.root() {
        root if tiled::is_map(root) => hand_over(tiled::read(&document, folder, &mut warnings)?)?,
        root if ldtk::is_project(root) => ldtk::read(root, folder, hand_over)?,
        _ => return Err(Diagnostic::new("this is neither a Tiled map nor an LDtk project").into()),
    }
    Ok(warnings)
}
