//! Whether the scans of a JPEG hold all that its frame promises, by ITU-T T.81.
//!
//! The decoder takes a progressive scan that ends early for a complete one, and cannot tell a file
//! that lacks its end marker from one that lacks more. So the codes are counted here, with no
//! pixel computed: a scan must have a code for every block, and take up where those before it left.

use super::codes::{Bits, Huffman};
use crate::raster::memory::Limit;
use crate::raster::{Error, Result};

const SEQUENTIAL: [u8; 2] = [0xC0, 0xC1];
const PROGRESSIVE: u8 = 0xC2;
const LOSSLESS: u8 = 0xC3;
const HUFFMAN_TABLES: u8 = 0xC4;
const END: [u8; 2] = [0xFF, 0xD9];
const SCAN: u8 = 0xDA;
const RESTART_INTERVAL: u8 = 0xDD;

struct Component {
    id: u8,
    /// Its blocks across and down in a unit of an interleaved scan.
    sampling: [usize; 2],
    /// For each coefficient, the lowest bit that a scan has given.
    lowest_bits: [Option<u8>; 64],
    /// For each block, a bit for each coefficient that is not 0 so far.
    nonzero: Vec<u64>,
}

#[derive(Default)]
struct Frame {
    is_progressive: bool,
    /// Columns and rows.
    size: [usize; 2],
    components: Vec<Component>,
    /// Four tables for first coefficients, and four for the others.
    tables: [Option<Huffman>; 8],
    restart_interval: usize,
    /// Whether there were bytes that no block needs.
    has_surplus: bool,
}

/// Checks the streams that the decoder cannot judge, and adds an end marker if only that is missing.
pub fn complete(bytes: &mut Vec<u8>, limit: Limit) -> Result<()> {
    let markers = segments(bytes).map(|(marker, ..)| marker);
    let (is_progressive, has_end) = markers.fold((false, false), |(is_progressive, _), marker| {
        (is_progressive || marker == PROGRESSIVE, marker == END[1])
    });
    if is_progressive || !has_end {
        check(bytes, has_end, limit)?;
    }
    if !has_end {
        bytes.pop_if(|last| *last == END[0]);
        bytes.extend(END);
    }
    Ok(())
}

pub fn is_lossy(bytes: &[u8]) -> bool {
    let is_frame = |marker: &u8| (SEQUENTIAL[0]..=LOSSLESS).contains(marker);
    segments(bytes).map(|(marker, ..)| marker).find(is_frame) != Some(LOSSLESS)
}

fn check(bytes: &[u8], has_end: bool, limit: Limit) -> Result<()> {
    let mut frame = Frame::default();
    for (marker, header, data) in segments(bytes) {
        frame.has_surplus |= marker != SCAN && !data.is_empty();
        match (marker, header) {
            _ if marker == PROGRESSIVE || SEQUENTIAL.contains(&marker) => {
                frame.start(marker, header).ok_or_else(|| Error::damaged("its frame is invalid"))?
            }
            (HUFFMAN_TABLES, mut rest) => {
                while let [kind, tail @ ..] = rest {
                    let (table, tail) = Huffman::parse(tail).ok_or(Error::Cut)?;
                    frame.tables[usize::from((kind >> 4 & 1) * 4 + (kind & 3))] = Some(table);
                    rest = tail;
                }
            }
            (RESTART_INTERVAL, &[high, low]) => {
                frame.restart_interval = u16::from_be_bytes([high, low]).into();
            }
            (SCAN, _) => frame.scan(header, data, limit)?,
            _ => {}
        }
    }
    // An encoder may stop before the last bits, but then it ends its scans and its file in order.
    let is_whole = |component: &Component| component.lowest_bits == [Some(0); 64];
    let is_whole = !frame.components.is_empty() && frame.components.iter().all(is_whole);
    if is_whole || (has_end && !frame.has_surplus) { Ok(()) } else { Err(Error::Cut) }
}

/// Each marker up to the end, with its segment and the coded data that follows.
fn segments(bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8], &[u8])> {
    // Stuffed bytes, fill, restarts and the other markers that have no segment are passed over.
    let next_marker = |bytes: &[u8]| {
        let is_marker = |code: &u8| !matches!(code, 0 | 1 | 0xD0..=0xD8 | 0xFF);
        let mut found = memchr::memchr_iter(0xFF, bytes);
        found.find(|at| bytes.get(at + 1).is_some_and(is_marker)).unwrap_or(bytes.len())
    };
    let mut rest = bytes.get(2..).unwrap_or_default();
    std::iter::from_fn(move || {
        let ahead = std::mem::take(&mut rest);
        let (marker, tail) = ahead.get(next_marker(ahead) + 1..)?.split_first()?;
        if *marker == END[1] {
            return Some((*marker, &[][..], &[][..]));
        }
        let (header, tail) =
            tail.split_at_checked(u16::from_be_bytes(*tail.first_chunk()?).into())?;
        let data;
        (data, rest) = tail.split_at(next_marker(tail));
        Some((*marker, header.get(2..)?, data))
    })
}

impl Frame {
    fn start(&mut self, marker: u8, header: &[u8]) -> Option<()> {
        let (&[_, rows_high, rows, cols_high, cols, _], components) = header.split_first_chunk()?;
        self.is_progressive = marker == PROGRESSIVE;
        self.size =
            [[cols_high, cols], [rows_high, rows]].map(|side| u16::from_be_bytes(side).into());
        let component = |&[id, sampling, _]: &[u8; 3]| Component {
            id,
            sampling: [sampling >> 4, sampling & 15].map(|blocks| blocks.max(1).into()),
            lowest_bits: [None; 64],
            nonzero: Vec::new(),
        };
        let is_first = self.components.is_empty();
        self.components = components.as_chunks().0.iter().map(component).collect();
        is_first.then_some(())
    }

    /// The number of units that cover the picture, if each is a block of a component that has this
    /// sampling.
    fn units(&self, sampling: [usize; 2]) -> usize {
        let along = |axis: usize| {
            let finest = self.components.iter().map(|other| other.sampling[axis]).max();
            (self.size[axis] * sampling[axis]).div_ceil(8 * finest.unwrap_or(1))
        };
        along(0) * along(1)
    }

    fn scan(&mut self, header: &[u8], data: &[u8], limit: Limit) -> Result<()> {
        let out_of_order = || Error::damaged("a scan is missing or out of order");
        let [_, selectors @ .., first, last, bits] = header else {
            return Err(Error::Cut);
        };
        let (band, before, lowest) = match self.is_progressive {
            true => (*first..=*last, Some(bits >> 4).filter(|&bit| bit > 0), bits & 15),
            false => (0..=63, None, 0),
        };
        // The component of each block in a unit, with its two tables.
        let (mut unit, selectors) = (Vec::new(), selectors.as_chunks().0);
        for &[id, tables] in selectors {
            let is_next = |component: &Component| {
                let given = component
                    .lowest_bits
                    .get(usize::from(*band.start())..=usize::from(*band.end()));
                component.id == id
                    && given.is_some_and(|given| {
                        !given.is_empty() && given.iter().all(|&bit| bit == before)
                    })
            };
            let index = self.components.iter().position(is_next).ok_or_else(out_of_order)?;
            if before.is_some_and(|before| before != lowest + 1) {
                return Err(out_of_order());
            }
            let component = &mut self.components[index];
            band.clone().for_each(|at| component.lowest_bits[usize::from(at)] = Some(lowest));
            let blocks = if selectors.len() == 1 { 1 } else { component.sampling.iter().product() };
            let tables = [tables >> 4 & 3, 4 + (tables & 3)].map(usize::from);
            unit.extend(std::iter::repeat_n((index, tables), blocks));
        }
        let has_history = *band.start() > 0;
        let units = match unit[..] {
            [(index, _)] => self.units(self.components[index].sampling),
            [_, ..] if !has_history => self.units([1, 1]),
            _ => return Err(out_of_order()),
        };
        let history = &mut self.components[unit[0].0].nonzero;
        if has_history && history.is_empty() {
            *history = limit.zeroed(units)?;
        }

        let mut history = history.iter_mut().take(if has_history { units } else { 0 });
        let interval = if self.restart_interval == 0 { units } else { self.restart_interval };
        let (mut bits, mut rest) = (Bits::default(), data);
        for start in (0..units).step_by(interval.max(1)) {
            rest = bits.load(rest);
            for _ in start..units.min(start + interval) {
                for &(_, tables) in &unit {
                    let mut unused = 0;
                    let nonzero = history.next().unwrap_or(&mut unused);
                    let tables = tables.map(|table| self.tables[table].as_ref());
                    bits.block(band.clone(), before.is_some(), tables, nonzero)
                        .ok_or(Error::Cut)?;
                }
            }
            self.has_surplus |= bits.has_surplus();
        }
        self.has_surplus |= !rest.is_empty();
        Ok(())
    }
}
