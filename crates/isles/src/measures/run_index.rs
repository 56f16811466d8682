//! The runs of each region together, for the measures that look at a region's shape.

use isles_core::Labelling;

use crate::Result;
use crate::lists::filled;

/// A run, with its axes in scan order. It stops just after its last pixel.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub plane: u32,
    pub row: u32,
    pub start: u32,
    pub stop: u32,
}

impl Span {
    #[inline]
    pub fn len(&self) -> usize {
        (self.stop - self.start) as usize
    }

    /// The plane and the row.
    #[inline]
    pub fn line(&self) -> [i64; 2] {
        [self.plane.into(), self.row.into()]
    }
}

/// Every region's runs in scan order. No two of a region lie side by side.
pub(crate) struct RunIndex {
    spans: Vec<Span>,
    /// Where each region's spans begin and end. The room between two regions may be unused.
    ranges: Vec<[usize; 2]>,
}

impl RunIndex {
    pub fn new(labelling: &Labelling) -> Result<Self> {
        let (mut ranges, mut total) = (Vec::new(), 0);
        let counts = labelling.run_counts()?;
        crate::lists::reserve(&mut ranges, counts.len())?;
        for count in counts {
            ranges.push([total, total]);
            total += count;
        }
        let mut spans = filled(Span::default(), total)?;
        let (mut owner, mut end) = (0, [0; 3]);
        let place = |run: isles_core::Run| {
            let [plane, row, start] = run.start.map(|at| at as u32);
            let (next, stop) = (&mut ranges[run.label - 1][1], start + run.len as u32);
            if run.label == owner && end == [plane, row, start] {
                spans[*next - 1].stop = stop;
            } else {
                spans[*next] = Span { plane, row, start, stop };
                *next += 1;
            }
            (owner, end) = (run.label, [plane, row, stop]);
        };
        labelling.for_each_run(place)?;
        Ok(Self { spans, ranges })
    }

    /// The runs of the region at this index, counted from 0.
    #[inline]
    pub fn of(&self, index: usize) -> &[Span] {
        let [first, end] = self.ranges[index];
        &self.spans[first..end]
    }

    pub fn regions(&self) -> usize {
        self.ranges.len()
    }

    pub fn runs(&self) -> usize {
        self.spans.len()
    }
}

/// The offsets in planes and rows of the earlier rows that touch a row. A picture has the first.
pub(crate) const EARLIER: [[i64; 2]; 4] = [[0, -1], [-1, -1], [-1, 0], [-1, 1]];

/// A region's runs in one row.
pub(crate) struct Row<'a> {
    pub spans: &'a [Span],
    /// Its runs in each of the [`EARLIER`] rows.
    pub earlier: [&'a [Span]; 4],
}

/// The rows in which a region has runs, in scan order.
#[inline]
pub(crate) fn lines(spans: &[Span]) -> impl Iterator<Item = &[Span]> + Clone {
    spans.chunk_by(|one, other| (one.plane == other.plane) & (one.row == other.row))
}

/// Gives `visit` the same, each with its earlier neighbours.
#[inline(always)]
pub(crate) fn for_each_row<'a>(spans: &'a [Span], mut visit: impl FnMut(&Row<'a>)) {
    let (mut before, mut behind): (&[Span], _) = (&[], lines(spans).peekable());
    let is_flat = spans.first().map(|span| span.plane) == spans.last().map(|span| span.plane);
    for spans in lines(spans) {
        let [plane, row] = spans[0].line();
        let mut earlier: [&[Span]; 4] = [&[]; 4];
        if before.first().is_some_and(|span| span.line() == [plane, row - 1]) {
            earlier[0] = before;
        }
        before = spans;
        if is_flat {
            // With a call of its own, the work on the rows of other planes is compiled away.
            visit(&Row { spans, earlier });
            continue;
        }
        while behind.next_if(|line| line[0].line() < [plane - 1, row - 1]).is_some() {}
        for line in behind.clone().take_while(|line| line[0].line() <= [plane - 1, row + 1]) {
            earlier[(line[0].line()[1] - row + 2) as usize] = line;
        }
        visit(&Row { spans, earlier });
    }
}

/// Gives `visit` each pair of runs from two rows that overlap, or meet at a corner.
#[inline]
pub(crate) fn for_each_meeting(
    ours: &[Span],
    theirs: &[Span],
    mut visit: impl FnMut(&Span, &Span),
) {
    let meet = |one: &Span, other: &Span| one.start <= other.stop && other.start <= one.stop;
    // Most rows have one run, and which of two stops first is hard to predict.
    if let ([one], [other]) = (ours, theirs) {
        if meet(one, other) {
            visit(one, other);
        }
        return;
    }
    let (mut our, mut their) = (0, 0);
    while let (Some(one), Some(other)) = (ours.get(our), theirs.get(their)) {
        if meet(one, other) {
            visit(one, other);
        }
        // The run that stops first cannot meet the other's successor, which starts after a gap.
        our += usize::from(one.stop <= other.stop);
        their += usize::from(other.stop <= one.stop);
    }
}
