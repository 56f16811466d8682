//! Small throws, laid one below the other so that they are solved as one picture.
//!
//! Setting up two labellings takes longer than labelling a contest's throw does.

use isles::Grid;
use isles_io::games::{Case, cell};

use crate::failure::Outcome;

/// The cells of a full batch, which stay within the processor's cache.
const ROOM: usize = 1 << 15;

#[derive(Default)]
pub struct ThrowBatch {
    /// A row of bare table follows each throw.
    cells: Vec<u8>,
    cols: usize,
    /// The index of the cell after each throw.
    ends: Vec<usize>,
}

impl ThrowBatch {
    /// Adds a throw if there is room for it.
    pub fn add(&mut self, throw: &Case<'_>) -> bool {
        let [rows, cols] = throw.shape();
        if self.ends.is_empty() {
            self.cols = cols;
        }
        let (start, end) = (self.cells.len(), self.cells.len() + (rows + 1) * self.cols);
        if cols > self.cols || end > ROOM {
            return false;
        }
        self.cells.resize(end, cell::EMPTY);
        for (place, row) in self.cells[start..].chunks_exact_mut(self.cols).zip(throw.rows()) {
            place[..cols].copy_from_slice(row);
        }
        self.ends.push(end);
        true
    }

    /// Gives `answer` the pips of each throw in ascending order, and leaves the batch empty.
    pub fn solve(&mut self, mut answer: impl FnMut(&[u64]) -> Outcome) -> Outcome {
        if self.ends.is_empty() {
            return Ok(());
        }
        let grid = Grid::new(&self.cells, &[self.cells.len() / self.cols, self.cols])?;
        let all = isles::dice(&grid.equal(cell::DIE), &grid.equal(cell::PIP))?;
        self.cells.clear();
        let (firsts, mut pips) = (all.dice().first_cells()?, all.pips_by_die().to_vec());
        let mut done = 0;
        for end in self.ends.drain(..) {
            let dice = firsts[done..].iter().take_while(|&&first| first < end).count();
            let pips = &mut pips[done..done + dice];
            pips.sort_unstable();
            answer(pips)?;
            done += dice;
        }
        Ok(())
    }
}
