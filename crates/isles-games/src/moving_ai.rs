//! A walk on a Moving AI map.

use isles_io::text::moving_ai::{self, BLOCKED};
use isles_io::text::{Diagnostic, decode_lossy};

use super::case::{Case, Excerpt};
use super::cell::EMPTY;
use super::game::{Rules, Start};
use super::level::special_characters;

pub(super) fn read<'a>(bytes: &'a [u8], rules: &Rules) -> Result<Case<'a>, Diagnostic> {
    let map = moving_ai::read_as(&decode_lossy(bytes), special_characters(rules, BLOCKED), EMPTY)?;
    if rules.start == Start::default() && rules.walls.is_none() {
        return Err(Diagnostic::new(
            "a Moving AI map marks no start (its `@` is a wall), so one must be given",
        ));
    }
    let excerpt = Excerpt::after(bytes, map.header_lines);
    let mut case = Case::new(map.cells, map.shape).written_in(excerpt);
    case.place(&rules.start)?;
    Ok(case)
}
