//! The holes of a region taken alone, whatever lies in them, and the region round a hole.
//!
//! A hole is made of *gaps*, the stretches between two of the region's runs in one row. Gaps that
//! touch are united. One that touches what lies before or after a neighbouring row's runs, or a row
//! with no run, is open to the outside. The cost follows the runs and not the box.
//!
//! ```text
//! . # # # # # .      a gap is known by the run before it
//! . # a # b # .      a is a hole
//! . # # # c # #      b and c are united, and c lies over nothing
//! . # # # . . .
//! ```

use isles_core::Forest;

use crate::lists::{collect, filled};
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::objects::Objects;
use crate::measures::run_index::{EARLIER, Span, for_each_row, lines};
use crate::measures::totals::column;
use crate::{Connectivity, Result};

pub static HOLES: Measure = Measure {
    name: "holes",
    help: "The number of holes in it, taken alone",
    picture: &["holes"],
    volume: &["holes"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Whole(|_, objects| {
        Ok(vec![match &objects.nesting {
            // In a mask they are the same holes, and finding the parents has counted them.
            Some(nesting) => column(nesting.iter().map(|one| one.holes() as i64))?,
            None => column(holes(objects)?.iter().map(|holes| holes.count as i64))?,
        }])
    }),
};

pub static FILLED: Measure = Measure {
    name: "filled",
    help: "Its area with those holes filled",
    picture: &["filled_area"],
    volume: &["filled_area"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Whole(|facts, objects| {
        let regions = facts.list::<isles_core::Tally>().iter().zip(holes(objects)?);
        Ok(vec![facts.areas(regions.map(|(tally, holes)| tally.area + holes.pixels))?])
    }),
};

pub static PARENT: Measure = Measure {
    name: "parent",
    help: "The label of the region in whose hole it lies, or 0",
    picture: &["parent"],
    volume: &["parent"],
    needs: Needs::Mask,
    accumulators: &[],
    formula: Formula::Whole(|_, objects| {
        Ok(vec![column(
            objects.nesting.as_deref().unwrap_or_default().iter().map(|one| one.parent() as i64),
        )?])
    }),
};

#[derive(Default)]
struct Holes {
    count: u64,
    pixels: u64,
}

fn holes(objects: &Objects<'_>) -> Result<Vec<Holes>> {
    // The earlier rows that the background reaches, and how far it reaches sideways in them.
    let (earlier, reach): (&[usize], i64) = match objects.regions.connectivity().complement()? {
        Connectivity::FOUR => (&[0], 0),
        Connectivity::EIGHT => (&[0], 1),
        Connectivity::SIX => (&[0, 2], 0),
        _ => (&[0, 1, 2, 3], 1),
    };
    // Gaps lie along the runs, so a last axis of length 1 is taken away.
    let (mut sides, mut squeezes) = (objects.frame().turn(objects.regions.shape.sides), 0);
    while sides[2] == 1 && squeezes < 2 {
        (sides, squeezes) = ([1, sides[0], sides[1]], squeezes + 1);
    }
    // Nothing lies beside a row along an axis of length 1, not even the outside.
    let exists = |&row: &usize| (0..2).all(|axis| EARLIER[row][axis] == 0 || sides[axis] > 1);
    let earlier: Vec<_> = earlier.iter().copied().filter(exists).collect();
    objects.map(|own: &mut Vec<Span>, spans| {
        if squeezes > 0 {
            *own = collect(spans.iter().copied())?;
            (0..squeezes).for_each(|_| squeeze(own));
        }
        let spans = if squeezes > 0 { own } else { spans };
        if lines(spans).all(|line| line.len() == 1) {
            return Ok(Holes::default());
        }
        holes_of(spans, &earlier, reach)
    })
}

/// In a grid of one column, makes rows of the planes and columns of the rows.
fn squeeze(spans: &mut Vec<Span>) {
    for span in spans.iter_mut() {
        *span = Span { plane: 0, row: span.plane, start: span.row, stop: span.row + 1 };
    }
    spans.dedup_by(|next, run| {
        let goes_on = next.row == run.row && next.start == run.stop;
        run.stop += u32::from(goes_on);
        goes_on
    });
}

const OUTSIDE: u32 = 1;

fn holes_of(spans: &[Span], earlier: &[usize], reach: i64) -> Result<Holes> {
    let first_of = |line: &[Span]| spans.element_offset(&line[0]).unwrap_or(0);
    let node = |span: usize| span as u32 + OUTSIDE + 1;
    // The nth stretch of a row that is not the region's: its columns, and its node.
    let stretch = |line: &[Span], nth: usize| {
        let start = nth.checked_sub(1).map_or(-2, |before| line[before].stop.into());
        let stop = line.get(nth).map_or(i64::MAX / 2, |after| after.start.into());
        let is_gap = (1..line.len()).contains(&nth);
        (start..stop, if is_gap { node(first_of(line) + nth - 1) } else { OUTSIDE })
    };

    let mut forest = Forest::new(spans.len() + OUTSIDE as usize)?;
    let mut neighbours = filled(0_u8, spans.len())?;
    for_each_row(
        spans,
        #[inline(always)]
        |row| {
            for other in earlier.iter().map(|&at| row.earlier[at]).filter(|other| !other.is_empty())
            {
                neighbours[first_of(row.spans)] += 1;
                neighbours[first_of(other)] += 1;
                let (mut ours, mut theirs) = (0, 0);
                while ours <= row.spans.len() && theirs <= other.len() {
                    let ((one, our_node), (two, their_node)) =
                        (stretch(row.spans, ours), stretch(other, theirs));
                    if one.start < two.end + reach && two.start < one.end + reach {
                        forest.unite(our_node, their_node);
                    }
                    ours += usize::from(one.end <= two.end);
                    theirs += usize::from(two.end <= one.end);
                }
            }
        },
    );
    let gaps =
        || lines(spans).flat_map(|line| (1..line.len()).map(move |nth| (line, stretch(line, nth))));
    for (line, (_, gap)) in gaps() {
        if usize::from(neighbours[first_of(line)]) < 2 * earlier.len() {
            forest.unite(gap, OUTSIDE);
        }
    }
    let mut holes = Holes::default();
    for (_, (cols, gap)) in gaps() {
        let root = forest.root(gap);
        holes.count += u64::from(root == gap);
        holes.pixels += if root == OUTSIDE { 0 } else { (cols.end - cols.start) as u64 };
    }
    Ok(holes)
}
