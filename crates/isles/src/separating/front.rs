//! The front of a flood, as it moves from the markers over the dry pixels.

use isles_core::{Ink, Pace, Result, filled, prefetch, widen};

use super::neighbours::Neighbours;
use super::queue::Queue;

/// A pixel that no flood has reached, and that one may.
const DRY: u8 = 1;
/// A pixel on the grid's edge, some of whose neighbours do not exist.
const EDGE: u8 = 2;

/// Up to three neighbours that lie side by side.
struct Row {
    /// From a pixel to the leftmost of the three places.
    offset: isize,
    /// [`DRY`] in the byte of each place that is a neighbour.
    places: u32,
}

/// The heights of the pixels, whatever their type.
#[derive(Clone, Copy)]
pub(super) struct Relief<'a> {
    /// A number for each pixel, in the order of their heights.
    pub rank: &'a dyn Fn(usize) -> u64,
    /// Where the first height lies and the size of each, for prefetching alone.
    pub memory: (*const u8, usize),
}

pub(super) struct Front<'a> {
    neighbours: &'a Neighbours,
    rows: Vec<Row>,
    /// The offset of each place, with three for each row.
    offsets: [isize; 32],
    relief: Relief<'a>,
    /// One for each pixel, and one more so that four can be read at once.
    states: Vec<u8>,
    queue: Queue,
    pace: Pace,
}

impl<'a> Front<'a> {
    /// A front that may enter no pixel yet.
    pub fn new(neighbours: &'a Neighbours, relief: Relief<'a>) -> Result<Self> {
        let (pixels, [planes, lines, cols]) = (neighbours.shape.pixels(), neighbours.shape.sides);
        let mut states = filled(0, pixels + 1)?;
        let is_end = |at, side| side > 1 && (at == 0 || at + 1 == side);
        for (line, states) in states[..pixels].chunks_mut(cols.max(1)).enumerate() {
            if is_end(line / lines, planes) || is_end(line % lines, lines) {
                states.fill(EDGE);
            }
            (states[0], states[cols - 1]) = (EDGE, EDGE);
        }
        let (mut rows, mut offsets) = (Vec::new(), [0; 32]);
        for steps in neighbours.steps.chunk_by(|one, other| one[..2] == other[..2]) {
            let offset = neighbours.offset([steps[0][0], steps[0][1], -1]);
            offsets[3 * rows.len()..][..3].copy_from_slice(&[offset, offset + 1, offset + 2]);
            let places = steps.iter().map(|step| u32::from(DRY) << (8 * (step[2] + 1))).sum();
            rows.push(Row { offset, places });
        }
        let (queue, pace) = (Queue::new(), Pace::default());
        Ok(Self { neighbours, rows, offsets, relief, states, queue, pace })
    }

    /// Lets the front enter those pixels from `first` on that have no label.
    pub fn admit<I: Ink>(&mut self, first: usize, labels: &[I]) {
        for (state, &label) in self.states[first..].iter_mut().zip(labels) {
            *state |= if widen(label) == 0 { DRY } else { 0 };
        }
    }

    /// A bit for each place round a pixel that is a dry neighbour.
    #[inline(always)]
    fn dry_around(&self, pixel: usize) -> u32 {
        if self.states[pixel] & EDGE != 0 {
            return self.dry_around_edge(pixel);
        }
        self.rows.iter().rev().fold(0, |dry, row| {
            let states = self.states[pixel.wrapping_add_signed(row.offset)..].first_chunk();
            let bytes = states.map_or(0, |&states| u32::from_le_bytes(states)) & row.places;
            // The product has bits 0, 8 and 16 side by side, from bit 16 on.
            dry << 3 | bytes.wrapping_mul(1 << 16 | 1 << 9 | 1 << 2) >> 16 & 7
        })
    }

    fn dry_around_edge(&self, pixel: usize) -> u32 {
        let (at, mut dry) = (self.neighbours.shape.pixel_at(pixel), 0);
        let rows = self.neighbours.steps.chunk_by(|one, other| one[..2] == other[..2]);
        for (row, steps) in rows.enumerate() {
            for step in steps.iter().filter(|&&step| self.neighbours.allows(at, step)) {
                let place = 3 * row + (step[2] + 1) as usize;
                dry |= u32::from(self.states[pixel.wrapping_add_signed(self.offsets[place])] & DRY)
                    << place;
            }
        }
        dry
    }

    /// Floods all that can be reached from some markers.
    #[inline(always)]
    pub fn spread<I: Ink>(
        &mut self,
        markers: impl Iterator<Item = u32>,
        labels: &mut [I],
    ) -> Result<()> {
        for pixel in markers {
            if self.dry_around(pixel as usize) != 0 {
                self.queue.push((self.relief.rank)(pixel as usize), pixel)?;
            }
        }
        let arrays = [
            self.relief.memory,
            (self.states.as_ptr(), 1),
            (labels.as_ptr().cast(), size_of::<I>()),
        ];
        let announce = |pixel: u32| {
            for row in &self.rows {
                let middle = (pixel as usize).wrapping_add_signed(row.offset + 1);
                for (first, size) in arrays {
                    prefetch(first.wrapping_add(middle.wrapping_mul(size)));
                }
            }
        };
        while let Some(pixel) = self.queue.pop(announce)? {
            let pixel = pixel as usize;
            let mut dry = self.dry_around(pixel);
            while dry != 0 {
                let next = pixel.wrapping_add_signed(self.offsets[dry.trailing_zeros() as usize]);
                self.states[next] &= !DRY;
                labels[next] = labels[pixel];
                self.queue.push((self.relief.rank)(next), next as u32)?;
                dry &= dry - 1;
            }
            self.pace.advance(self.neighbours.steps.len());
        }
        Ok(())
    }
}
