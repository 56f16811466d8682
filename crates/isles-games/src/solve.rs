//! From a case's cells to the solvers' inputs. The command and the Python package both go this way.

use isles::SmallGrid;
use isles::{Connectivity, Door, Grid, Link, Mines, Reach, Result, Throw};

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
    pub fn reach(
        &self,
        connectivity: Connectivity,
        doors: Vec<Door>,
        links: Vec<Link>,
    ) -> Result<Reach> {
        let (floor, start) = (self.grid()?.not_equal(WALL), self.start.unwrap_or_default());
        isles::reach_with_links(&floor, start, connectivity, doors, links)
    }

    /// The fewest clicks, where nothing else is wanted.
    #[inline]
    pub fn clicks(&self) -> Result<u64> {
        self.small().clicks(MINE).map_or_else(|| Ok(self.mines()?.clicks()), Ok)
    }

    /// Replaces `counts` with the pips of each die, in ascending order.
    #[inline]
    pub fn pips(&self, counts: &mut Vec<u64>) -> Result<()> {
        if self.small().pips(DIE, PIP, counts).is_none() {
            *counts = self.dice()?.pips();
        }
        Ok(())
    }

    /// The number of tiles that can be reached in a room with no doors.
    #[inline]
    pub fn reached_area(&self, connectivity: Connectivity) -> Result<u64> {
        let has_corners = connectivity == Connectivity::EIGHT;
        let start = self.start.filter(|_| has_corners || connectivity == Connectivity::FOUR);
        let area = start.and_then(|start| self.small().reach(WALL, start, has_corners));
        area.map_or_else(|| Ok(self.reach(connectivity, Vec::new(), Vec::new())?.area()), Ok)
    }

    #[inline]
    fn small(&self) -> SmallGrid<'_> {
        SmallGrid { bytes: &self.cells, shape: self.shape, stride: self.stride }
    }

    #[inline]
    fn grid(&self) -> Result<Grid<'_, u8>> {
        Grid::strided(&self.cells, &self.shape, &[self.stride as isize, 1], 0)
    }
}
