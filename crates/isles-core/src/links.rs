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

use crate::bitmap::Group;
use crate::layout::Layout;
use crate::neighbourhood::Neighbourhood;
use crate::runs::Runs;

/// One way in which runs touch the runs of an earlier row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// How many bits back the earlier cell lies.
    pub distance: usize,
    touch: Touch,
    detour: Detour,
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

/// Cells that prove two runs of a mask to be joined by other contacts, so that theirs can be skipped.
#[derive(Clone, Copy, Debug)]
enum Detour {
    None,
    /// The earlier run is one cell away from its predecessor, and both join the row before them.
    Pinhole,
    /// Both of the cells at these distances: they complete a square.
    Both(usize, usize),
    /// Either of the cells at these distances: it lies between the two runs.
    Either(usize, usize),
}

impl Link {
    /// Gives `visit` the links that make up a neighbourhood, nearest first.
    #[inline(always)]
    pub fn for_each(
        near: Neighbourhood,
        layout: &Layout,
        by_value: bool,
        mut visit: impl FnMut(Self),
    ) {
        let (row, plane) = (layout.row_bits(), layout.layer_bits());
        let earlier_rows = [
            ([0, -1], row, Detour::Pinhole),
            ([-1, 0], plane, Detour::Both(row, plane + row)),
            ([-1, -1], plane + row, Detour::Either(row, plane)),
            ([-1, 1], plane - row, Detour::Either(plane, plane)),
        ];
        let detours_hold = near.is_standard() && !by_value;
        let earlier_rows = &earlier_rows[..if layout.volume { 4 } else { 1 }];
        for &([planes, rows], distance, detour) in earlier_rows {
            let detour = if detours_hold { detour } else { Detour::None };
            let mut link = |distance, touch| visit(Self { distance, touch, detour });
            let [left, ahead, right] = [-1, 0, 1].map(|col| near.has([planes, rows, col]));
            let wide = left && ahead && right && near.joins_sideways();
            if wide && !by_value {
                link(distance, Touch::OverlapOrCorner);
                continue;
            }
            // Where all three cells are neighbours, the outer two matter only at the runs' corners.
            let aslant = |corner| if wide { corner } else { Touch::Overlap };
            if ahead {
                link(distance, Touch::Overlap);
            }
            if left {
                link(distance + 1, aslant(Touch::FirstMeetsLast));
            }
            if right {
                link(distance - 1, aslant(Touch::LastMeetsFirst));
            }
        }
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
            Touch::LastMeetsFirst => {
                let next_is_apart = runs.starts.ahead(index, 1) | !cells.ahead(index, 1);
                their_starts & ours & next_is_apart
            }
        };
        let needless = match self.detour {
            Detour::None => return contacts,
            Detour::Both(one, other) => cells.behind(index, one) & cells.behind(index, other),
            Detour::Either(one, other) => cells.behind(index, one) | cells.behind(index, other),
            Detour::Pinhole => {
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
        contacts & !needless
    }
}
