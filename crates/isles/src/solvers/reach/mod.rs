//! The tiles that can be reached in a room, and in how many steps.

mod doors;
mod keys;
mod wave;

use doors::Ground;
pub use doors::{Door, LockedDoor};
use wave::{Floor, Place};

use super::memory::{filled, list};
use crate::{Connectivity, Error, Grid, Input, Labeller, Order, Regions, Result};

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
    Ok(Reach { areas, reached, area, start, connectivity, doors: Vec::new() })
}

/// As [`reach`], in a level with doors. A door's cells are walls until one of its keys has been
/// reached, and floor from then on, whatever `floor` says. Keys are not used up. A cell in several
/// doors needs them all open.
///
/// ```
/// use isles::{Connectivity, Door, Grid};
///
/// let level = Grid::new(b"K.@D.#.", &[1, 7])?.not_equal(b'#');
/// let door = Door::new(vec![[0, 3]], vec![[0, 0]]);
/// let reached = isles::reach_with_doors(&level, [0, 2], Connectivity::FOUR, vec![door])?;
/// assert_eq!(reached.area(), 5);
/// assert_eq!(reached.steps(&[[0, 4], [0, 6]])?, [Some(6), None]);
/// # Ok::<(), isles::Error>(())
/// ```
pub fn reach_with_doors(
    floor: &Input<'_>,
    start: [usize; 2],
    connectivity: Connectivity,
    doors: Vec<Door>,
) -> Result<Reach> {
    if doors.is_empty() {
        return reach(floor, start, connectivity);
    }
    let shape = floor.sides();
    shape.require_picture("a room")?;
    floor.require_mask()?;
    for cell in doors.iter().flat_map(|door| door.cells.iter().chain(&door.keys)) {
        shape.require_cell(cell)?;
    }
    let mut cells = filled(false, shape.cells())?;
    floor.mask(floor.frame()?)?.mark(shape.canvas(&mut cells, Order::RowMajor)?);
    let mut locked = list(&doors)?;
    let mut opened = locked.clone();
    loop {
        for (doors, is_floor) in [(&opened, true), (&locked, false)] {
            let in_doors = doors.iter().flat_map(|door| &door.cells);
            in_doors.for_each(|[row, col]| cells[row * shape.sides[2] + col] = is_floor);
        }
        let found = reach(&Grid::new(&cells, shape.as_slice())?.nonzero(), start, connectivity)?;
        (opened, locked) = locked.into_iter().partition(|door| found.opens(door));
        if opened.is_empty() {
            return Ok(Reach { doors, ..found });
        }
    }
}

/// What can be reached in a room. See [`reach`].
#[derive(Clone, Debug)]
pub struct Reach {
    areas: Regions,
    reached: u64,
    area: u64,
    start: [usize; 2],
    connectivity: Connectivity,
    doors: Vec<Door>,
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
        sealed.retain_in(Vec::new(), |label| label != self.reached);
        sealed
    }

    /// As [`sealed`](Self::sealed), but an error if memory is refused. It is for the bindings.
    #[doc(hidden)]
    pub fn try_sealed(&self) -> Result<Regions> {
        self.areas.labeller().label_mask(self.areas.mask(|label| label != self.reached)?)
    }

    /// Sets the tiles that can be reached to true in `out`, and leaves the others as they are.
    pub fn mark(&self, out: &mut [bool], order: Order) -> Result<()> {
        let canvas = self.areas.shape.canvas(out, order)?;
        self.areas.mask(|label| label == self.reached)?.mark(canvas);
        Ok(())
    }

    /// The fewest steps to each of `goals`, or `None` for one that cannot be reached.
    ///
    /// Steps count the walks that fetch keys. The doors that can be passed may have 16 different
    /// lists of keys among them. The connectivity must be 4 or 8, and a diagonal step counts one.
    pub fn steps(&self, goals: &[[usize; 2]]) -> Result<Vec<Option<u64>>> {
        let (floor, mut starts) = self.last_legs()?;
        let place = |&goal: &[usize; 2]| self.contains(goal).then(|| floor.place(goal));
        let mut targets = list(goals.iter().filter_map(place))?;
        targets.sort_unstable();
        targets.dedup();
        let steps = floor.steps_to(&targets, &mut starts, |_| true)?;
        list(goals.iter().map(|goal| Some(steps[targets.binary_search(&place(goal)?).ok()?])))
    }

    /// The [`steps`](Self::steps) to every tile, in row-major order, with `u64::MAX` for those
    /// that cannot be reached.
    pub fn step_map(&self) -> Result<Vec<u64>> {
        let (floor, mut starts) = self.last_legs()?;
        floor.steps_to_all(self.shape(), &mut starts)
    }

    /// For each of `goals` that only locked doors keep out of reach, the first of them on the way.
    /// The way is one through the fewest locked cells.
    pub fn doors_in_the_way(&self, goals: &[[usize; 2]]) -> Result<Vec<Option<LockedDoor>>> {
        let [rows, cols] = self.shape();
        let index = |[row, col]: [usize; 2]| row * cols + col;
        let locked = self.doors.iter().enumerate().filter(|(_, door)| !self.opens(door));
        let cells = locked.flat_map(|(nth, door)| door.cells.iter().map(move |&cell| (nth, cell)));
        let mut locked = list(cells)?;
        if locked.is_empty() || goals.is_empty() {
            return filled(None, goals.len());
        }
        locked.sort_unstable_by_key(|&(nth, cell)| (cell, nth));

        let mut floor = filled(false, rows * cols)?;
        self.areas.mark(&mut floor, Order::RowMajor)?;
        let ground = |is_floor| if is_floor { Ground::Floor } else { Ground::Wall };
        let mut grounds = list(floor.into_iter().map(ground))?;
        locked.iter().for_each(|&(_, cell)| grounds[index(cell)] = Ground::Locked);
        let locks = doors::first_locks(grounds, cols, index(self.start), self.has_diagonals()?)?;
        list(goals.iter().map(|&goal| {
            let lock = self.areas.label_at(&goal).map(|_| locks[index(goal)])?;
            let found = locked.get(locked.partition_point(|&(_, cell)| index(cell) < lock));
            found
                .filter(|&&(_, cell)| index(cell) == lock)
                .map(|&(door, cell)| LockedDoor { door, cell })
        }))
    }

    fn shape(&self) -> [usize; 2] {
        let [_, rows, cols] = self.areas.shape.sides;
        [rows, cols]
    }

    fn opens(&self, door: &Door) -> bool {
        door.keys.iter().any(|&key| self.contains(key))
    }

    fn has_diagonals(&self) -> Result<bool> {
        match self.connectivity {
            Connectivity::FOUR => Ok(false),
            Connectivity::EIGHT => Ok(true),
            _ => Err(Error::Value { name: "the connectivity of steps", expected: "4 or 8" }),
        }
    }

    /// The floor between the doors, and where the last leg of a walk may start: at the start, or
    /// in a door after the fewest steps to that.
    fn last_legs(&self) -> Result<(Floor, Vec<(u64, Place)>)> {
        let mut cells = filled(false, self.areas.shape.cells())?;
        self.mark(&mut cells, Order::RowMajor)?;
        let mut floor = Floor::new(&cells, self.shape()[1], self.has_diagonals()?)?;
        let doors = keys::steps_to_doors(&floor, self.start, &self.doors, |at| self.contains(at))?;
        doors.iter().for_each(|&(_, place)| floor.close(place));
        let starts = list(doors.into_iter().chain([(0, floor.place(self.start))]))?;
        Ok((floor, starts))
    }
}
