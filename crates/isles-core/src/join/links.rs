//! Marks where runs touch the runs of an earlier row, with no walk along the rows.
//!
//! Two runs that overlap do so first at the start of one of them, so a few logical operations mark
//! one contact for each pair, 512 pixels at a time.
//!
//! ```text
//! earlier row   ###..##..####
//! this row      .######.##...
//! contacts      .#...#...#...
//! ```
//!
//! A contact costs a union, and the same operations can show that many need none: see [`Skip`].

use crate::bits::bitmap::{GROUP, Group, Words, all_or_none};
use crate::bits::runs::Runs;
use crate::grid::layout::BitLayout;
use crate::grid::neighbourhood::Neighbourhood;

/// One way in which runs touch the runs of an earlier row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// How many bits back the earlier pixel lies.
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
    /// This run's first pixel meets the last pixel of the earlier run.
    FirstMeetsLast,
    /// This run's last pixel meets the first pixel of the earlier run.
    LastMeetsFirst,
}

/// Which contacts of a link are left out, because uniting their runs would change nothing.
///
/// Either the two runs differ in value, or a path of other contacts joins them. Each contact on
/// that path is in an earlier link, or in the same one and earlier in the scan. It may be skipped
/// in its turn, but the argument cannot go round in a circle. The paths exist only in the standard
/// neighbourhoods.
///
/// In the drawings `o` is our pixel, `t` is theirs, and `#` is a pixel that is tested.
#[derive(Clone, Copy, Debug)]
enum Skip {
    Never,
    /// Their run starts after a gap of one pixel that is closed above and below. The row above the
    /// gap has joined `t` to the run on its left, and our run has met that one already.
    ///
    /// ```text
    ///                corners join   they do not
    /// two rows up    . # .          # # #
    /// earlier row    # . t          # . t
    /// this row       . # o          # # o
    /// ```
    Pinhole,
    /// Somewhere along the overlap, the pixels above both are set. They are a contact one row up, and
    /// each is joined to the pixel below it.
    ///
    /// ```text
    ///             earlier plane   this plane
    /// row above         #             #
    /// this row          t             o
    /// ```
    Square,
    /// The contact is across an edge, with their row so many on from ours. Somewhere along the
    /// overlap, a pixel shares a face with both sides of it.
    ///
    /// ```text
    ///             earlier plane   this plane        earlier plane   this plane
    /// row above         t             #
    /// this row          #             o        or         #             o
    /// row below                                           t             #
    /// ```
    Between(isize),
    /// By value, our pixel does not repeat the one above it, which is theirs.
    Differs,
    /// By value, the runs meet at a corner, and one of the two columns there repeats a value. Runs
    /// that lie end to end differ, so ours and theirs do too.
    ///
    /// ```text
    /// earlier row   t o         t .
    /// this row      . o    or   t o
    /// ```
    CornerRepeats,
    /// By value, a [`Square`](Self::Square): both pixels repeat those above them.
    BothRepeat,
    /// By value, a pixel [between](Self::Between): ours repeats the one above it, or the one
    /// below theirs repeats that.
    OursRepeats,
    /// By value, a pixel between: theirs repeats the one above it, or the one below ours repeats that.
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
            ([-1, 0], plane, [Skip::Square, Skip::BothRepeat]),
            ([-1, -1], plane + row, [Skip::Between(-1), Skip::OursRepeats]),
            ([-1, 1], plane - row, [Skip::Between(1), Skip::TheirsRepeats]),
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
            // Where all three pixels are neighbours, the outer two matter only at the runs' corners.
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

    /// The same link with all its contacts, for pixels whose repeats are not known.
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

    /// Marks the contacts in the words from `first` on, and where the earlier row's runs start.
    #[inline(always)]
    pub fn mark(
        &self,
        runs: &Runs,
        first: usize,
        contacts: &mut [Words],
        their_starts: &mut [Words],
    ) {
        let (pixels, starts, far) = (&runs.pixels, &runs.starts, self.distance);
        // Each kind of contact gets a loop of its own, with no choice left inside.
        macro_rules! mark {
            (|$index:ident, $theirs:ident, $their_starts:ident| $contacts:expr) => {
                for (nth, (out, starts_out)) in contacts.iter_mut().zip(their_starts).enumerate() {
                    let $index = first + nth * GROUP;
                    let ($theirs, $their_starts) =
                        (pixels.behind($index, far), starts.behind($index, far));
                    (*out, *starts_out) = ($contacts.0, $their_starts.0);
                }
            };
        }
        match self.touch {
            Touch::Overlap => mark!(|index, theirs, their_starts| {
                pixels.group(index) & theirs & (starts.group(index) | their_starts)
            }),
            Touch::OverlapOrCorner => mark!(|index, theirs, their_starts| {
                starts.group(index) & (theirs | pixels.behind(index, far + 1))
                    | their_starts & (pixels.group(index) | pixels.behind(index, 1))
            }),
            Touch::FirstMeetsLast => mark!(|index, theirs, _their_starts| {
                let next_is_apart = starts.behind(index, far - 1) | !pixels.behind(index, far - 1);
                starts.group(index) & theirs & next_is_apart
            }),
            Touch::LastMeetsFirst => {
                mark!(|index, _theirs, their_starts| their_starts & runs.lasts(index))
            }
        }
    }

    /// Clears those `contacts`, in the words from `first` on, that are not between equal values.
    /// The link must be [certain](Self::is_certain).
    #[inline(always)]
    pub fn keep_alike(&self, runs: &Runs, first: usize, contacts: &mut [Words]) {
        if let Some(values) = &runs.values {
            sift(
                first,
                contacts,
                #[inline(always)]
                |index, contacts| contacts & values.repeats.group(index),
            );
        }
    }

    /// Clears those `contacts`, in the words from `first` on, that the link [skips](Skip).
    #[inline(always)]
    pub fn skip(&self, runs: &Runs, first: usize, contacts: &mut [Words]) {
        let (pixels, far, row) = (&runs.pixels, self.distance, runs.layout.row_bits());
        // A mask has no repeats, and none of its skips reads them.
        let repeats = runs.values.as_ref().map_or(pixels, |values| &values.repeats);
        // Where corners join, runs touch if they overlap once each has gained the pixel after it.
        let gain = Group([all_or_none(matches!(self.touch, Touch::OverlapOrCorner)); GROUP]);
        let has_overlap = matches!(self.touch, Touch::Overlap | Touch::OverlapOrCorner);
        macro_rules! unless {
            (at |$index:ident| $needless:expr) => {
                sift(
                    first,
                    contacts,
                    #[inline(always)]
                    |$index, contacts| contacts & !$needless,
                )
            };
            (along |$index:ident| $support:expr) => {
                sift(
                    first,
                    contacts,
                    #[inline(always)]
                    |$index, contacts| {
                        if !has_overlap {
                            return contacts & !$support;
                        }
                        let overlap = pixels.group($index).widened(gain)
                            & pixels.behind($index, far).widened(gain);
                        unsupported(contacts, overlap, $support)
                    },
                )
            };
        }
        match self.skip {
            Skip::Never | Skip::Differs => {}
            Skip::Pinhole => unless!(
                at | index | {
                    let closed = pixels.behind(index, 1) & pixels.behind(index, 2 * far + 1);
                    let pinhole =
                        closed & pixels.behind(index, far + 2) & !pixels.behind(index, far + 1);
                    if let Touch::OverlapOrCorner = self.touch {
                        pinhole
                    } else {
                        let corners =
                            pixels.behind(index, 2 * far) & pixels.behind(index, 2 * far + 2);
                        pinhole & corners & pixels.behind(index, 2)
                    }
                }
            ),
            Skip::Square => unless!(
                along | index | {
                    pixels.behind(index, row).widened(gain)
                        & pixels.behind(index, far + row).widened(gain)
                }
            ),
            Skip::Between(rows) => unless!(
                along | index | {
                    (pixels.beside(index, rows * row as isize)
                        | pixels.behind(index, runs.layout.layer_bits()))
                    .widened(gain)
                }
            ),
            Skip::CornerRepeats => {
                let other = if let Touch::FirstMeetsLast = self.touch { -1 } else { 1 };
                unless!(at | index | repeats.group(index) | repeats.beside(index, other));
            }
            Skip::BothRepeat => {
                unless!(along | index | repeats.group(index) & repeats.behind(index, far))
            }
            Skip::OursRepeats => {
                unless!(along | index | repeats.group(index) | repeats.behind(index, far - row))
            }
            Skip::TheirsRepeats => {
                unless!(along | index | repeats.behind(index, far) | repeats.ahead(index, row))
            }
        }
    }
}

/// Replaces each group of `contacts` that has any, given the index of its first word.
#[inline(always)]
fn sift(first: usize, contacts: &mut [Words], kept: impl Fn(usize, Group) -> Group) {
    for (nth, words) in contacts.iter_mut().enumerate() {
        if !Group(*words).is_empty() {
            *words = kept(first + nth * GROUP, Group(*words)).0;
        }
    }
}

/// A bit for each stretch of `overlap` that has no `support` anywhere in it. The stretches begin at
/// the `contacts`, and are cut off at the end of a word.
///
/// A bit that is added at a contact carries along its stretch to the first support, or else to the
/// last pixel. The lowest bit is on the left:
///
/// ```text
/// overlap    .####..###.
/// contacts   .#.....#...
/// support    ...#.......
/// onward     .##....##..    goes on, with no support
/// stops      ...#.....#.    (onward + contacts) & !onward
/// ```
#[inline(always)]
fn unsupported(contacts: Group, overlap: Group, support: Group) -> Group {
    let onward = (overlap & !contacts).earlier(1) & !support;
    (onward + contacts) & !onward & !support
}
