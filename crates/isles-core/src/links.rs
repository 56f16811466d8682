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
use crate::layout::BitLayout;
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

/// Cells that prove a contact needless: other contacts join its runs, or their values differ.
#[derive(Clone, Copy, Debug)]
enum Detour {
    None,
    /// The earlier run is one cell away from its predecessor, and both join the row before them.
    Pinhole,
    /// Both of the cells at these distances: they complete a square.
    Both(usize, usize),
    /// Either of the cells at these distances: it lies between the two runs.
    Either(usize, usize),
    /// By value, our cell does not repeat the one above it, which is theirs.
    Differs,
    /// By value, a cell at the corner repeats the one above it, so the two runs cannot be equal.
    CornerRepeats,
    /// By value, both cells repeat those above them, which touch in the same way.
    BothRepeat,
    /// By value, our cell repeats the one above it, which is level with theirs.
    OursRepeats,
    /// By value, their cell repeats the one above it, which is level with ours.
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
        // Each earlier row's offset and distance, and its detours in a mask and by value.
        let earlier_rows = [
            ([0, -1], row, [Detour::Pinhole, Detour::Differs]),
            ([-1, 0], plane, [Detour::Both(row, plane + row), Detour::BothRepeat]),
            ([-1, -1], plane + row, [Detour::Either(row, plane), Detour::OursRepeats]),
            ([-1, 1], plane - row, [Detour::Either(plane, plane), Detour::TheirsRepeats]),
        ];
        let earlier_rows = &earlier_rows[..if layout.volume { 4 } else { 1 }];
        for &([planes, rows], distance, detours) in earlier_rows {
            let detour =
                if near.is_standard() { detours[usize::from(by_value)] } else { Detour::None };
            let [left, ahead, right] = [-1, 0, 1].map(|col| near.has([planes, rows, col]));
            let wide = left && ahead && right && near.joins_sideways();
            if wide && !by_value {
                visit(Self { distance, touch: Touch::OverlapOrCorner, detour });
                continue;
            }
            // Where all three cells are neighbours, the outer two matter only at the runs' corners.
            let aslant = |distance, corner| Self {
                distance,
                touch: if wide { corner } else { Touch::Overlap },
                detour: if let Detour::Differs = detour { Detour::CornerRepeats } else { detour },
            };
            if ahead {
                visit(Self { distance, touch: Touch::Overlap, detour });
            }
            if left {
                visit(aslant(distance + 1, Touch::FirstMeetsLast));
            }
            if right {
                visit(aslant(distance - 1, Touch::LastMeetsFirst));
            }
        }
    }

    #[inline(always)]
    pub fn without_detour(self) -> Self {
        Self { detour: Detour::None, ..self }
    }

    /// Whether the link is to the row above, and each contact joins its runs with no look at their
    /// values.
    #[inline(always)]
    pub fn is_certain(&self) -> bool {
        matches!(self.detour, Detour::Pinhole | Detour::Differs)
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
        let repeats = runs.values.as_ref().map_or(cells, |values| &values.repeats);
        let needless = match self.detour {
            Detour::None => return contacts,
            Detour::Both(one, other) => cells.behind(index, one) & cells.behind(index, other),
            Detour::Either(one, other) => cells.behind(index, one) | cells.behind(index, other),
            Detour::Differs => !repeats.group(index),
            Detour::CornerRepeats => {
                repeats.group(index)
                    | match self.touch {
                        Touch::FirstMeetsLast => repeats.behind(index, 1),
                        _ => repeats.ahead(index, 1),
                    }
            }
            Detour::BothRepeat => repeats.group(index) & repeats.behind(index, far),
            Detour::OursRepeats => repeats.group(index),
            Detour::TheirsRepeats => repeats.behind(index, far),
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
