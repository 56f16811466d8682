//! From a case's cells to the solvers' inputs. The command and the Python package both go this way.

use isles::{Connectivity, Door, Grid, Mines, Reach, Result, Throw};

use super::case::Case;
use super::cell::{DIE, MINE, PIP, WALL};

impl Case<'_> {
    /// Solves the case as a Minesweeper board.
    #[inline]
    pub fn mines(&self) -> Result<Mines> {
        isles::mines(&self.grid()?.equal(MINE))
    }

    /// Solves the case as a picture of dice.
    #[inline]
    pub fn dice(&self) -> Result<Throw> {
        let grid = self.grid()?;
        isles::dice(&grid.equal(DIE), &grid.equal(PIP))
    }

    /// Solves the case as a room, from its [`start`](Self::start) or else from its top left cell.
    #[inline]
    pub fn reach(&self, connectivity: Connectivity, doors: Vec<Door>) -> Result<Reach> {
        let (floor, start) = (self.grid()?.not_equal(WALL), self.start.unwrap_or_default());
        isles::reach_with_doors(&floor, start, connectivity, doors)
    }

    #[inline]
    fn grid(&self) -> Result<Grid<'_, u8>> {
        Grid::strided(&self.cells, &self.shape, &[self.stride as isize, 1], 0)
    }
}
