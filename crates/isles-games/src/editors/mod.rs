//! Levels as the editors Tiled and LDtk save them.
//!
//! Each editor's reader gives a [`draft`] of each level: its layers and objects, in pixels. The
//! rules say which of those are [`walls`], and one level or a whole [`world`] then becomes a case.
//! No picture is ever opened.

mod document;
mod draft;
mod ldtk;
mod listing;
mod shape;
mod tiled;
mod tilesets;
mod walls;
mod world;

use std::path::Path;

use document::Document;
use draft::{Budget, World};
use isles_io::text::{Diagnostic, quoted};
pub use listing::list_levels;
use walls::Plan;

use super::case::Case;
use super::game::{Rules, Start};
use super::selector::inventory;
use super::window::Window;

/// Hands each level in a file of [`Format::Editor`](super::Format::Editor) to `visit`, or each
/// world if the rules say so. One that lacks its start comes as a fault, which need not end the file.
///
/// The tilesets, templates and levels that the file refers to are looked for from `folder`.
pub fn read_levels<E: From<Diagnostic>>(
    window: Window<'_>,
    folder: &Path,
    rules: &Rules,
    mut visit: impl FnMut(Result<&Case<'_>, Diagnostic>) -> Result<(), E>,
) -> Result<(), E> {
    let worlds = read_worlds(window, folder)?;
    let plan = Plan::new(rules, &worlds)?;
    for world in &worlds {
        for levels in world.levels.chunks(if rules.is_world { world.levels.len() } else { 1 }) {
            let (cells, scene) = world::assemble(world, levels, &plan)?;
            let mut case = Case { scene: Some(&scene), ..Case::new(cells, scene.atlas.shape()) };
            match place_start(&mut case, &rules.start) {
                Ok(()) => visit(Ok(&case))?,
                // With no start given, every level would fail alike.
                Err(fault) if rules.start == Start::default() => return Err(fault.into()),
                Err(fault) => visit(Err(case.in_level(fault)))?,
            }
        }
    }
    Ok(())
}

/// The worlds of a file, each with at least one level.
fn read_worlds(window: Window<'_>, folder: &Path) -> Result<Vec<World>, Diagnostic> {
    let text = document::text_of(window.into_reader())?;
    let (document, budget) = (Document::parse(&text)?, &mut Budget::default());
    let mut worlds = match document.root() {
        root if tiled::is_map(root) => vec![tiled::read_map(&document, folder, budget)?],
        root if tiled::is_world(root) => vec![tiled::read_world(root, folder, budget)?],
        root if ldtk::is_project(root) => ldtk::read(root, folder, budget)?,
        _ => return Err(Diagnostic::new("this is neither a Tiled map nor an LDtk project")),
    };
    worlds.retain(|world| !world.levels.is_empty());
    if worlds.is_empty() {
        return Err(Diagnostic::new("the project has no level"));
    }
    Ok(worlds)
}

fn place_start(case: &mut Case<'_>, start: &Start) -> Result<(), Diagnostic> {
    let name = match start {
        Start::Cell(_) => return case.place(start),
        Start::Mark(mark) => &mark.to_string(),
        Start::Object(name) => name,
    };
    match &case.features(&[name])?[..] {
        [] if *start == Start::default() => {
            let objects = inventory(case.scene.iter().flat_map(|scene| scene.traits()));
            Err(Diagnostic::new(format!(
                "a start must be given with --from NAME or --from ROW,COL; {objects}"
            )))
        }
        [] => Err(case.lacks("start", name)),
        [only] => case.start_at(case.foothold(only)),
        [first, second, ..] => {
            let (name, [first, second]) =
                (quoted(name), [first, second].map(|one| case.describe(one.cell)));
            Err(Diagnostic::new(format!(
                "expected one start {name}, found one at {first} and one at {second}"
            )))
        }
    }
}
