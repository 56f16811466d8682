//! Marks where runs touch the runs of an earlier row, with no walk along the rows.
//!
//! Two runs that overlap do so first at the start of one of them, so a few logical operations mark
//! one contact for each pair, 512 cells at a time.
//!
//! ```text
//! earlier row   ###..##..####
//! this row      .######.##...
//! contacts      .#...#...#...
//! ```
//!
//! A contact costs a union, and the same operations can show that many need none: see [`Skip`].

use crate::bitmap::Group;
use crate::layout::BitLayout;
use crate::neighbourhood::Neighbourhood;
use crate::runs::Runs;

/// One way in which runs touch the runs of an earlier row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// How many bits back the earlier cell lies.
    pub distance: usize,
    touch: Touch,
    skip: Skip,
}

#[derive(Clone, Copy, Debug)]
enum Touch {
    /// The runs overlap.
    Overlap,
    /// The runs overlap or meet at a corner. Only for masks, where a gap follows every run.
    OverlapOrCorner,
    /// This run's first cell meets the last cell of the earlier run.
    FirstMeetsLast,
    /// This run's last cell meets the first cell of the earlier run.
    LastMeetsFirst,
}

/// Which contacts of a link are left out, because uniting their runs would change nothing.
///
/// Either the two runs differ in value, or a path of other contacts joins them. Each contact on
/// that path lies earlier in the scan, or at most as far on and in a nearer link. It may be skipped
/// in its turn, but the argument cannot go round in a circle. The paths exist only in the standard
/// neighbourhoods.
///
/// In the drawings `o` is our cell, `t` is theirs, and `#` is a cell that is tested.
#[derive(Clone, Copy, Debug)]
enum Skip {
    Never,
    /// Their run starts after a gap of one cell that is closed above and below. The row above the
    /// gap has joined `t` to the run on its left, and our run has met that one already.
    ///
    /// ```text
    ///                corners join   they do not
    /// two rows up    . # .          # # #
    /// earlier row    # . t          # . t
    /// this row       . # o          # # o
    /// ```
    Pinhole,
    /// The cells at both of these distances are set. They are the same contact one row up, and each
    /// is joined to the cell below it.
    ///
    /// ```text
    ///             earlier plane   this plane
    /// row above         #             #
    /// this row          t             o
    /// ```
    Square(usize, usize),
    /// The contact is across an edge, and a cell at either of these distances shares a face with
    /// both sides of it.
    ///
    /// ```text
    ///             earlier plane   this plane        earlier plane   this plane
    /// row above         t             #
    /// this row          #             o        or         #             o
    /// row below                                           t
    /// ```
    Between(usize, usize),
    /// By value, our cell does not repeat the one above it, which is theirs.
    Differs,
    /// By value, the runs meet at a corner, and one of the two columns there repeats a value. Runs
    /// that lie end to end differ, so ours and theirs do too.
    ///
    /// ```text
    /// earlier row   t o         t .
    /// this row      . o    or   t o
    /// ```
    CornerRepeats,
    /// By value, a [`Square`](Self::Square): both cells repeat those above them.
    BothRepeat,
    /// By value, a cell [between](Self::Between): ours repeats the one above it, which is level
    /// with theirs.
    OursRepeats,
    /// By value, a cell between: theirs repeats the one above it, which is level with ours.
    TheirsRepeats,
}

impl Link {
    /// Gives `visit` the links that make up a neighbourhood, nearest first.
    #[inline(always)]
    pub fn for_each(
        near: Neighbourhood,
        layout: &BitLayout,
        by_value: bool,
        mut visit: impl FnMut(Self),
    ) {
        let (row, plane) = (layout.row_bits(), layout.layer_bits());
        // Each earlier row's offset in planes and rows, its distance in bits, and what is skipped
        // in a mask and by value.
        let earlier_rows = [
            ([0, -1], row, [Skip::Pinhole, Skip::Differs]),
            ([-1, 0], plane, [Skip::Square(row, plane + row), Skip::BothRepeat]),
            ([-1, -1], plane + row, [Skip::Between(row, plane), Skip::OursRepeats]),
            ([-1, 1], plane - row, [Skip::Between(plane, plane), Skip::TheirsRepeats]),
        ];
        let earlier_rows = &earlier_rows[..if layout.volume { 4 } else { 1 }];
        for &([planes, rows], distance, skips) in earlier_rows {
            let skip = if near.is_standard() { skips[usize::from(by_value)] } else { Skip::Never };
            let [left, ahead, right] = [-1, 0, 1].map(|col| near.has([planes, rows, col]));
            let wide = left && ahead && right && near.joins_sideways();
            if wide && !by_value {
                visit(Self { distance, touch: Touch::OverlapOrCorner, skip });
                continue;
            }
            // Where all three cells are neighbours, the outer two matter only at the runs' corners.
            let aslant = |distance, corner| Self {
                distance,
                touch: if wide { corner } else { Touch::Overlap },
                skip: if let Skip::Differs = skip { Skip::CornerRepeats } else { skip },
            };
            if ahead {
                visit(Self { distance, touch: Touch::Overlap, skip });
            }
            if left {
                visit(aslant(distance + 1, Touch::FirstMeetsLast));
            }
            if right {
                visit(aslant(distance - 1, Touch::LastMeetsFirst));
            }
        }
    }

    /// The same link with all its contacts, for cells whose repeats are not known.
    #[inline(always)]
    pub fn without_skipping(self) -> Self {
        Self { skip: Skip::Never, ..self }
    }

    /// Whether the link is to the row above, and each contact joins its runs with no look at their
    /// values.
    #[inline(always)]
    pub fn is_certain(&self) -> bool {
        matches!(self.skip, Skip::Pinhole | Skip::Differs)
    }

    /// The contacts in the group at word `index`, given where the earlier row's runs start.
    #[inline(always)]
    pub fn contacts(&self, runs: &Runs, index: usize, their_starts: Group) -> Group {
        let (cells, far) = (&runs.cells, self.distance);
        let (ours, our_starts) = (cells.group(index), runs.starts.group(index));
        let theirs = cells.behind(index, far);
        let contacts = match self.touch {
            Touch::Overlap => ours & theirs & (our_starts | their_starts),
            Touch::OverlapOrCorner => {
                our_starts & (theirs | cells.behind(index, far + 1))
                    | their_starts & (ours | cells.behind(index, 1))
            }
            Touch::FirstMeetsLast => {
                let next_is_apart =
                    runs.starts.behind(index, far - 1) | !cells.behind(index, far - 1);
                our_starts & theirs & next_is_apart
            }
            Touch::LastMeetsFirst => their_starts & runs.lasts(index),
        };
        // A rank names the latest run to start, which is the right one in it or just after its end.
        debug_assert!(contacts.is_within(ours | cells.behind(index, 1)));
        debug_assert!(contacts.is_within(theirs | cells.behind(index, far + 1)));
        // A mask has no repeats, and none of its skips reads them.
        let repeats = runs.values.as_ref().map_or(cells, |values| &values.repeats);
        let needless = match self.skip {
            Skip::Never => return contacts,
            Skip::Square(one, other) => cells.behind(index, one) & cells.behind(index, other),
            Skip::Between(one, other) => cells.behind(index, one) | cells.behind(index, other),
            Skip::Differs => !repeats.group(index),
            Skip::CornerRepeats => {
                repeats.group(index)
                    | match self.touch {
                        Touch::FirstMeetsLast => repeats.behind(index, 1),
                        _ => repeats.ahead(index, 1),
                    }
            }
            Skip::BothRepeat => repeats.group(index) & repeats.behind(index, far),
            Skip::OursRepeats => repeats.group(index),
            Skip::TheirsRepeats => repeats.behind(index, far),
            Skip::Pinhole => {
                let closed = cells.behind(index, 1) & cells.behind(index, 2 * far + 1);
                let pinhole = their_starts & cells.behind(index, far + 2) & closed;
                if let Touch::OverlapOrCorner = self.touch {
                    pinhole
                } else {
                    let corners = cells.behind(index, 2 * far) & cells.behind(index, 2 * far + 2);
                    pinhole & corners & cells.behind(index, 2)
                }
            }
        };
        // The path round a pinhole begins with an earlier contact of our own run.
        debug_assert!(!matches!(self.skip, Skip::Pinhole) || needless.is_within(!our_starts));
        contacts & !needless
    }
}
