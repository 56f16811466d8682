//! The bare answers for the small grids of a contest, many times faster than a labelling gives
//! them. Each function gives `None` for a grid that is not small.

use isles_core::{SimdLevel, SmallMask};

/// A picture of bytes whose rows lie `stride` apart.
#[derive(Clone, Copy)]
pub struct SmallGrid<'a> {
    /// The cells, and whatever lies between the rows.
    pub bytes: &'a [u8],
    /// The numbers of rows and of columns.
    pub shape: [usize; 2],
    /// The bytes from one row to the next.
    pub stride: usize,
}

impl SmallGrid<'_> {
    /// What [`Mines::clicks`](crate::Mines::clicks) gives.
    pub fn clicks(self, mine: u8) -> Option<u64> {
        let mines = &self.equal(mine)?;
        SimdLevel::best().run(
            #[inline(always)]
            || {
                let mut cells = mines.clone();
                cells.move_away();
                let openings = cells.count(true);
                cells.move_away();
                cells.combine(mines, |unopened, mines| unopened & !mines);
                Some(openings + cells.area())
            },
        )
    }

    /// Replaces `counts` with what [`Throw::pips`](crate::Throw::pips) gives.
    pub fn pips(self, face: u8, pip: u8, counts: &mut Vec<u64>) -> Option<()> {
        let pips = &mut self.equal(pip)?;
        let mut dice = pips.clone();
        dice.add_equal(self.bytes, self.stride, face);
        counts.clear();
        SimdLevel::best().run(
            #[inline(always)]
            || {
                let mut on_die = pips.clone();
                while let Some(cell) = dice.first() {
                    dice.remove_region(cell, false);
                    on_die.combine(pips, |_, pips| pips);
                    on_die.combine(&dice, |pips, others| pips & !others);
                    pips.combine(&dice, |pips, others| pips & others);
                    counts.push(on_die.count(false));
                }
            },
        );
        counts.sort_unstable();
        Some(())
    }

    /// What [`Reach::area`](crate::Reach::area) gives, from a start on the floor.
    pub fn reach(self, wall: u8, start: [usize; 2], has_corners: bool) -> Option<u64> {
        let floor = &mut self.equal(wall)?;
        SimdLevel::best().run(
            #[inline(always)]
            || {
                floor.invert();
                let all = floor.area();
                floor.remove_region(start, has_corners);
                Some(all - floor.area())
            },
        )
    }

    #[inline(always)]
    fn equal(self, value: u8) -> Option<SmallMask> {
        let mut mask = SmallMask::empty(self.shape)?;
        mask.add_equal(self.bytes, self.stride, value);
        Some(mask)
    }
}
