//! The tiles that can be reached in a room, and in how many steps.

mod doors;
mod keys;
mod links;
mod wave;

use doors::Ground;
pub use doors::{Door, LockedDoor};
pub use links::Link;
use links::{Graph, Pairs};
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
    floor.sides().require_pixel(&start)?;
    floor.require_mask()?;
    let areas = Labeller::new().connectivity(connectivity).label(floor)?;
    let Some(reached @ 1..) = areas.label_at(&start) else {
        return Err(Error::StartInWall { cell: start });
    };
    let area = areas.mask(|label| label == reached)?.area();
    let (reached, doors, links) = (vec![reached], Vec::new(), Vec::new());
    Ok(Reach { areas, reached, area, start, connectivity, doors, links })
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
    let (shape, mut cells) = (floor.sides(), floor_cells(floor, &doors, &[])?);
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

/// As [`reach_with_doors`], in a level with teleporters. A link can be taken once both of its cells
/// are floor, and counts as one step. It leads one way, so a key counts only if a walk can carry
/// it to its door. The connectivity must be 4 or 8.
///
/// ```
/// use isles::{Connectivity, Grid, Link};
///
/// let level = Grid::new(b"@.#..#.", &[1, 7])?.not_equal(b'#');
/// let links = vec![Link { from: [0, 1], to: [0, 4] }, Link { from: [0, 6], to: [0, 0] }];
/// let reached = isles::reach_with_links(&level, [0, 0], Connectivity::FOUR, vec![], links)?;
/// assert_eq!(reached.steps(&[[0, 3], [0, 6]])?, [Some(3), None]);
/// # Ok::<(), isles::Error>(())
/// ```
pub fn reach_with_links(
    floor: &Input<'_>,
    start: [usize; 2],
    connectivity: Connectivity,
    doors: Vec<Door>,
    links: Vec<Link>,
) -> Result<Reach> {
    if links.is_empty() {
        return reach_with_doors(floor, start, connectivity, doors);
    }
    let (shape, mut cells) = (floor.sides(), floor_cells(floor, &doors, &links)?);
    let door_cells = || doors.iter().flat_map(|door| &door.cells);
    let mut with_doors = |is_floor: &dyn Fn([usize; 2]) -> bool| {
        door_cells().for_each(|&at| cells[at[0] * shape.sides[2] + at[1]] = is_floor(at));
        reach(&Grid::new(&cells, shape.as_slice())?.nonzero(), start, connectivity)
    };
    let shut = with_doors(&|_| false)?;
    let graph = Graph::new(&shut.areas, &doors, &links, shut.has_diagonals()?)?;
    let nodes = graph.explore(graph.node(start).ok_or(Error::StartInWall { cell: start })?)?;
    let is_reached = |cell| graph.node(cell).is_some_and(|node| nodes[node]);

    // Each area of the opened level is entered at the start or through a link.
    let found = with_doors(&is_reached)?;
    let entries = links.iter().map(|link| link.to).chain([start]).filter(|&at| is_reached(at));
    let mut reached = list(entries.filter_map(|cell| found.areas.label_at(&cell)))?;
    reached.sort_unstable();
    let area = found.areas.mask(|label| reached.binary_search(&label).is_ok())?.area();
    Ok(Reach { reached, area, doors, links, ..found })
}

/// Whether each cell is floor, in row-major order, once the arguments have been checked.
fn floor_cells(floor: &Input<'_>, doors: &[Door], links: &[Link]) -> Result<Vec<bool>> {
    let shape = floor.sides();
    shape.require_picture("a room")?;
    floor.require_mask()?;
    let of_doors = doors.iter().flat_map(|door| door.cells.iter().chain(&door.keys));
    for cell in of_doors.chain(links.iter().flat_map(|link| [&link.from, &link.to])) {
        shape.require_pixel(cell)?;
    }
    let mut cells = filled(false, shape.pixels())?;
    floor.mask(floor.frame()?)?.mark(shape.canvas(&mut cells, Order::RowMajor)?);
    Ok(cells)
}

/// What can be reached in a room. See [`reach`].
#[derive(Clone, Debug)]
pub struct Reach {
    areas: Regions,
    /// The labels of the areas that can be reached, in ascending order.
    reached: Vec<u64>,
    area: u64,
    start: [usize; 2],
    connectivity: Connectivity,
    doors: Vec<Door>,
    links: Vec<Link>,
}

impl Reach {
    /// The number of tiles that can be reached, the start included.
    pub fn area(&self) -> u64 {
        self.area
    }

    /// Whether the tile at `[row, col]` can be reached.
    pub fn contains(&self, tile: [usize; 2]) -> bool {
        self.areas.label_at(&tile).is_some_and(|label| self.enters(label))
    }

    /// The areas of floor that cannot be reached.
    #[must_use]
    pub fn sealed(&self) -> Regions {
        let mut sealed = self.areas.clone();
        sealed.retain_in(Vec::new(), |label| !self.enters(label));
        sealed
    }

    /// As [`sealed`](Self::sealed), but an error if memory is refused.
    pub fn try_sealed(&self) -> Result<Regions> {
        self.areas.labeller().label_mask(self.areas.mask(|label| !self.enters(label))?)
    }

    /// Sets the tiles that can be reached to true in `out`, and leaves the others as they are.
    pub fn mark(&self, out: &mut [bool], order: Order) -> Result<()> {
        let canvas = self.areas.shape.canvas(out, order)?;
        self.areas.mask(|label| self.enters(label))?.mark(canvas);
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
        let doors = self.doors.iter().enumerate();
        let cells = doors.flat_map(|(nth, door)| door.cells.iter().map(move |&cell| (nth, cell)));
        let mut locked = list(cells.filter(|(_, cell)| self.areas.label_at(cell) == Some(0)))?;
        if locked.is_empty() || goals.is_empty() {
            return filled(None, goals.len());
        }
        // Of the doors in one cell, the one whose key is out of reach is to blame.
        let has_key = list(self.doors.iter().map(|door| self.opens(door)))?;
        locked.sort_unstable_by_key(|&(nth, cell)| (cell, has_key[nth], nth));

        let mut floor = filled(false, rows * cols)?;
        self.areas.mark(&mut floor, Order::RowMajor)?;
        let ground = |is_floor| if is_floor { Ground::Floor } else { Ground::Wall };
        let mut grounds = list(floor.into_iter().map(ground))?;
        locked.iter().for_each(|&(_, cell)| grounds[index(cell)] = Ground::Locked);
        let links = Pairs::new(self.links.iter().map(|link| (index(link.from), index(link.to))))?;
        let locks =
            doors::first_locks(grounds, cols, index(self.start), &links, self.has_diagonals()?)?;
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

    fn enters(&self, area: u64) -> bool {
        self.reached.binary_search(&area).is_ok()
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
        let mut cells = filled(false, self.areas.shape.pixels())?;
        self.mark(&mut cells, Order::RowMajor)?;
        let mut floor = Floor::new(&cells, self.shape()[1], self.has_diagonals()?)?;
        floor.link(&self.links)?;
        let doors = keys::steps_to_doors(&floor, self.start, &self.doors, |at| self.contains(at))?;
        doors.iter().for_each(|&(_, place)| floor.close(place));
        let starts = list(doors.into_iter().chain([(0, floor.place(self.start))]))?;
        Ok((floor, starts))
    }
}
