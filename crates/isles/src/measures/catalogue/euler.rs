//! The Euler number: pieces, less tunnels, plus cavities. In a picture, pieces less holes.
//!
//! It adds up like the size of a union of sets. Each run counts 1, each place where runs of two
//! rows touch takes 1 away, each place where three touch adds 1, and so on. Only the rows of a
//! 2 x 2 bundle can share a place, and each bundle is counted from its last row.

use crate::Connectivity;
use crate::Need;
use crate::Result;
use crate::measures::accumulator::{Accumulator, Reads, accumulator};
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::objects::Objects;
use crate::measures::run_index::{Span, for_each_row};
use crate::measures::wire::Wire;

pub static EULER: Measure = Measure {
    name: "euler",
    help: "Its Euler number: pieces less holes, or in 3-D pieces less tunnels plus cavities",
    picture: &["euler"],
    volume: &["euler"],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Euler>()],
    formula: Formula::Merged(|facts| Ok(vec![facts.column(|_, euler: &Euler| euler.0)?])),
};

/// The sets of [earlier rows](crate::measures::run_index::EARLIER) that count together with a row,
/// each with its sign.
type Bundles = &'static [(i64, &'static [usize])];

/// Where only faces join: the edges and the squares of the graph of pixels.
const BY_FACES: Bundles = &[(-1, &[0]), (-1, &[2]), (1, &[0, 1, 2])];

/// Where corners join too, any rows of a bundle can touch.
const BY_CORNERS: Bundles = &[
    (-1, &[0]),
    (-1, &[1]),
    (-1, &[2]),
    (-1, &[3]),
    (1, &[0, 1]),
    (1, &[0, 2]),
    (1, &[1, 2]),
    (1, &[2, 3]),
    (-1, &[0, 1, 2]),
];

#[derive(Clone, Copy, Default)]
struct Euler(i64);

impl Accumulator for Euler {
    const READS: Reads = Reads::Windows;

    fn gather(objects: &Objects<'_>, _: usize) -> Result<Vec<Self>> {
        let (bundles, least_overlap) = match objects.regions.connectivity() {
            Connectivity::FOUR => (&BY_FACES[..1], 1),
            Connectivity::SIX => (BY_FACES, 1),
            Connectivity::EIGHT => (&BY_CORNERS[..1], 0),
            Connectivity::TWENTY_SIX => (BY_CORNERS, 0),
            _ => return Err(EULER.refusal(Need::NotEighteen)),
        };
        objects.map(|(), spans| {
            let mut euler = spans.len() as i64;
            for_each_row(
                spans,
                #[inline(always)]
                |row| {
                    for &(sign, earlier) in bundles {
                        let mut bundle = [row.spans; 4];
                        bundle[1..]
                            .iter_mut()
                            .zip(earlier)
                            .for_each(|(to, &at)| *to = row.earlier[at]);
                        euler += sign * shared_places(&mut bundle[..=earlier.len()], least_overlap);
                    }
                },
            );
            Ok(Self(euler))
        })
    }

    fn merge(&mut self, other: &Self) {
        self.0 += other.0;
    }

    fn negate(&mut self) {
        self.0 = -self.0;
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.field(&mut self.0)
    }
}

/// The number of places where a run of every row overlaps all the others by so many columns.
#[inline]
fn shared_places(rows: &mut [&[Span]], least_overlap: i64) -> i64 {
    let mut places = 0;
    while rows.iter().all(|row| !row.is_empty()) {
        let start = rows.iter().fold(0, |start, row| row[0].start.max(start));
        let stop = rows.iter().fold(u32::MAX, |stop, row| row[0].stop.min(stop));
        places += i64::from(i64::from(stop) - i64::from(start) >= least_overlap);
        // Most rows have one run, and which stops first is hard to predict.
        if rows.iter().all(|row| row.len() == 1) {
            break;
        }
        rows.iter_mut().for_each(|row| *row = &row[usize::from(row[0].stop == stop)..]);
    }
    places
}
