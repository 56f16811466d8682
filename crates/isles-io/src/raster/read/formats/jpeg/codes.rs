//! Stepping over the Huffman codes of a JPEG scan, block by block (ITU-T T.81, annexes F and G).

use std::ops::RangeInclusive;

/// A table of codes, which count upwards from the shortest.
pub struct Huffman {
    /// For each length from 1 to 16: the first 16 bits that start no code so short, and what to add
    /// to a code for the index of its symbol.
    lengths: [(u32, i32); 16],
    symbols: Vec<u8>,
}

impl Huffman {
    /// Reads the number of codes of each length and their symbols, and returns what follows.
    pub fn parse(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (counts, rest) = bytes.split_first_chunk::<16>()?;
        let (mut lengths, mut code, mut index) = ([(0, 0); 16], 0, 0);
        for (shorter, &count) in counts.iter().enumerate() {
            let offset = index - code;
            (code, index) = (code + i32::from(count), index + i32::from(count));
            lengths[shorter] = ((code as u32) << (15 - shorter), offset);
            code <<= 1;
        }
        let (symbols, rest) = rest.split_at_checked(index as usize)?;
        Some((Self { lengths, symbols: symbols.into() }, rest))
    }
}

/// The coded data between two restart markers.
#[derive(Default)]
pub struct Bits {
    /// Followed by [`PADDING`].
    bytes: Vec<u8>,
    position: usize,
    /// How many more blocks have no new coefficient.
    empty_blocks: u32,
}

/// Lets a code be read as part of a word wherever it starts.
const PADDING: [u8; 4] = [0; 4];

impl Bits {
    /// Takes `data` up to its first marker, and returns what follows that.
    pub fn load<'a>(&mut self, mut data: &'a [u8]) -> &'a [u8] {
        self.bytes.clear();
        (self.position, self.empty_blocks) = (0, 0);
        let rest = loop {
            let (plain, marked) = data.split_at(memchr::memchr(0xFF, data).unwrap_or(data.len()));
            self.bytes.extend_from_slice(plain);
            // A byte of 0xFF in the data is followed by 0. Before a marker it may be repeated.
            data = match marked {
                [_, 0, tail @ ..] => {
                    self.bytes.push(0xFF);
                    tail
                }
                [_, 0xFF, ..] => &marked[1..],
                _ => break marked.get(2..).unwrap_or_default(),
            };
        };
        self.bytes.extend(PADDING);
        rest
    }

    fn len(&self) -> usize {
        8 * (self.bytes.len() - PADDING.len())
    }

    pub fn has_surplus(&self) -> bool {
        self.position + 8 <= self.len()
    }

    /// The next 16 bits.
    fn peek(&self) -> Option<u32> {
        let word = u32::from_be_bytes(*self.bytes.get(self.position / 8..)?.first_chunk()?);
        Some(word << (self.position % 8) >> 16)
    }

    /// The next symbol: a number of zeros, and the bits in the coefficient after them.
    fn symbol(&mut self, table: Option<&Huffman>) -> Option<(u32, usize)> {
        let (table, ahead) = (table?, self.peek()?);
        let shorter = table.lengths.iter().position(|&(end, _)| ahead < end)?;
        self.position += shorter + 1;
        let index = (ahead >> (15 - shorter)) as i32 + table.lengths[shorter].1;
        let symbol = table.symbols.get(index as usize)?;
        Some(((symbol >> 4).into(), (symbol & 15).into()))
    }

    /// Steps over the coefficients in `band` of one block, unless the data ends first or is no code.
    ///
    /// A scan that `refines` has one more bit for each coefficient that is `nonzero` already.
    pub fn block(
        &mut self,
        band: RangeInclusive<u8>,
        refines: bool,
        [first_table, table]: [Option<&Huffman>; 2],
        nonzero: &mut u64,
    ) -> Option<()> {
        // A bit for each coefficient that is still to come.
        let mut ahead = u64::MAX >> (63 - band.end()) >> band.start() << band.start();
        if ahead & 1 == 1 {
            let size = if refines { 1 } else { self.symbol(first_table)?.1 };
            self.position += size;
            ahead ^= 1;
        }
        let known = if refines { *nonzero } else { 0 };
        while ahead != 0 && self.empty_blocks == 0 {
            let (zeros, size) = self.symbol(table)?;
            if size == 0 && zeros < 15 {
                self.empty_blocks = (1 << zeros) + (self.peek()? >> (16 - zeros));
                self.position += zeros as usize;
                break;
            }
            // The run counts only coefficients that were 0, and ends at the next of those.
            let free = (0..zeros).fold(ahead & !known, |free, _| free & free.wrapping_sub(1));
            let passed = ahead & (free ^ free.wrapping_sub(1));
            if size > 0 {
                (free != 0).then_some(())?;
                *nonzero |= 1 << free.trailing_zeros();
            }
            self.position += size + (passed & known).count_ones() as usize;
            ahead &= !passed;
        }
        if self.empty_blocks > 0 {
            self.empty_blocks -= 1;
            self.position += (ahead & known).count_ones() as usize;
        }
        (self.position <= self.len()).then_some(())
    }
}
