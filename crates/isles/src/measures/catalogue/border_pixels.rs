//! scikit-image's `perimeter`, after Benkrid and Crookes: a path through the pixels of the border.
//!
//! A border pixel has a neighbour across an edge that is not the region's. It adds a length that
//! depends on how many border pixels lie beside it, and how many at its corners.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use crate::Result;
use crate::lists::{push, reserve};
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::run_index::{Span, lines};
use crate::sample_type::Values;

pub static PERIMETER: Measure = Measure {
    name: "border_length",
    help: "The length of a path through the pixels of its border",
    picture: &["border_length"],
    volume: &[],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Whole(|facts, objects| {
        let side = facts.sides[2];
        let lengths = objects.map(|border: &mut Border, spans| Ok(border.length(spans)? * side))?;
        Ok(vec![Values::F64(lengths)])
    }),
};

#[derive(Default)]
struct Border {
    cols: Vec<u32>,
    /// Each row that has border pixels, and their place in `cols`.
    rows: Vec<(u32, Range<usize>)>,
}

impl Border {
    fn length(&mut self, spans: &[Span]) -> Result<f64> {
        self.find(spans)?;
        let (mut straight, mut diagonal, mut bent) = (0_u64, 0_u64, 0_u64);
        for (nth, (row, _)) in self.rows.iter().enumerate() {
            let mut near =
                [0, 1, 2].map(|offset| match self.rows.get((nth + offset).wrapping_sub(1)) {
                    Some((other, cols)) if *other as usize + 1 == *row as usize + offset => {
                        &self.cols[cols.clone()]
                    }
                    _ => &[],
                });
            for &col in near[1] {
                let [above, beside, below] = near.each_mut().map(|cols| {
                    *cols = &cols[cols.iter().take_while(|&&other| other + 1 < col).count()..];
                    let within = cols.iter().take_while(|&&other| other <= col + 1);
                    within.fold([0, 0], |[same, off], &other| {
                        [same + u8::from(other == col), off + u8::from(other != col)]
                    })
                });
                match (above[0] + beside[1] + below[0], above[1] + below[1]) {
                    (2 | 3, 0..=2) => straight += 1,
                    (0, 2) | (1, 3) => diagonal += 1,
                    (1, 1 | 2) => bent += 1,
                    _ => {}
                }
            }
        }
        Ok(straight as f64 + diagonal as f64 * SQRT_2 + bent as f64 * (1.0 + SQRT_2) / 2.0)
    }

    fn find(&mut self, spans: &[Span]) -> Result<()> {
        self.cols.clear();
        self.rows.clear();
        let (mut lines, mut before): (_, &[Span]) = (lines(spans).peekable(), &[]);
        while let Some(line) = lines.next() {
            let (row, first) = (line[0].row, self.cols.len());
            let [mut above, mut below] =
                [before, lines.peek().copied().unwrap_or_default()].map(|other| {
                    if other.first().is_some_and(|span| span.row.abs_diff(row) == 1) {
                        other
                    } else {
                        &[]
                    }
                });
            for span in line {
                reserve(&mut self.cols, span.len())?;
                let mut col = span.start;
                while col < span.stop {
                    // From a pixel with neighbours all round, skip to the next that lacks one.
                    let covered_until = [&mut above, &mut below].map(|others| {
                        *others =
                            &others[others.iter().take_while(|other| other.stop <= col).count()..];
                        others
                            .first()
                            .filter(|other| other.start <= col)
                            .map_or(col, |other| other.stop)
                    });
                    let inner_until = covered_until.into_iter().fold(span.stop - 1, u32::min);
                    if col == span.start || inner_until == col {
                        self.cols.push(col);
                        col += 1;
                    } else {
                        col = inner_until;
                    }
                }
            }
            push(&mut self.rows, (row, first..self.cols.len()))?;
            before = line;
        }
        Ok(())
    }
}
