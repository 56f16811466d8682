//! The tiles that can be reached in a room.

use crate::{Connectivity, Error, Input, Labeller, Regions, Result};

/// Finds the tiles that can be reached from `start`, given as `[row, col]`: its region of the mask
/// `floor`. A start outside the grid or in a wall is an error.
///
/// ```
/// use isles::{Connectivity, Grid};
///
/// let room = Grid::new(b"\
///     @.#.\
///     ..#.\
///     .#..", &[3, 4])?;
/// let reached = isles::reach(&room.not_equal(b'#'), [0, 0], Connectivity::FOUR)?;
/// assert_eq!(reached.area(), 5);
/// assert!(!reached.contains([0, 3]));
/// assert_eq!(reached.sealed().count(), 1);
/// # Ok::<(), isles::Error>(())
/// ```
pub fn reach(floor: &Input<'_>, start: [usize; 2], connectivity: Connectivity) -> Result<Reach> {
    floor.sides().require_picture("a room")?;
    floor.sides().require_cell(&start)?;
    floor.require_mask()?;
    let areas = Labeller::new().connectivity(connectivity).label(floor)?;
    let Some(reached @ 1..) = areas.label_at(&start) else {
        return Err(Error::StartInWall { cell: start });
    };
    let area = areas.mask(|label| label == reached)?.area();
    Ok(Reach { areas, reached, area })
}

/// What can be reached in a room. See [`reach`].
#[derive(Clone, Debug)]
pub struct Reach {
    areas: Regions,
    reached: u64,
    area: u64,
}

impl Reach {
    /// The number of tiles that can be reached, the start included.
    pub fn area(&self) -> u64 {
        self.area
    }

    /// Whether the tile at `[row, col]` can be reached.
    pub fn contains(&self, tile: [usize; 2]) -> bool {
        self.areas.label_at(&tile) == Some(self.reached)
    }

    /// The areas of floor that cannot be reached.
    #[must_use]
    pub fn sealed(&self) -> Regions {
        let mut sealed = self.areas.clone();
        sealed.retain(|label| label != self.reached);
        sealed
    }
}
