//! The pixels of a region that have a face on a pixel outside it, or on the grid's border.

use crate::Result;
use crate::lists::reserve;
use crate::measures::run_index::Span;

/// A pixel's plane, row and column, in scan order.
pub type Point = [u32; 3];

/// Puts the surface of a region in `out`, in scan order. An axis without `borders` has no faces.
///
/// A pixel is inside if it is no end of its run, and runs of the rows around cover it too.
pub fn surface(spans: &[Span], borders: [bool; 3], out: &mut Vec<Point>) -> Result<()> {
    let steps = [(0, [-1, 0]), (0, [1, 0]), (1, [0, -1]), (1, [0, 1])];
    let (mut cursors, ends) = ([0; 4], u32::from(borders[2]));
    out.clear();
    for span in spans {
        reserve(out, span.len())?;
        let ([plane, row], mut col) = (span.line(), span.start);
        while col < span.stop {
            // No pixel from `col` up to `from` is inside, and all from there up to `to` are.
            let (mut from, mut to) = (col.max(span.start + ends), span.stop - ends);
            for (cursor, (axis, step)) in cursors.iter_mut().zip(steps) {
                if !borders[axis] {
                    continue;
                }
                let line = [plane + step[0], row + step[1]];
                while spans.get(*cursor).is_some_and(|it| (it.line(), it.stop) <= (line, col)) {
                    *cursor += 1;
                }
                match spans.get(*cursor).filter(|other| other.line() == line) {
                    Some(other) => (from, to) = (from.max(other.start), to.min(other.stop)),
                    None => from = span.stop,
                }
            }
            if from >= to {
                from = from.clamp(col + 1, span.stop);
                to = from;
            }
            out.extend((col..from).map(|col| [span.plane, span.row, col]));
            col = to;
        }
    }
    Ok(())
}
