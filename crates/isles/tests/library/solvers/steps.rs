//! Steps and doors, against a breadth-first search over cells and sets of keys.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;
use isles::{Connectivity, Door, Error, Grid, Link, LockedDoor, Reach};

use crate::cases::for_seeds;
use crate::reference::{neighbours, offsets};

struct Level {
    shape: [usize; 2],
    floor: Vec<bool>,
    start: usize,
    has_diagonals: bool,
    /// The cells of each door and of its keys, which may overlap anything but the start.
    doors: Vec<[Vec<usize>; 2]>,
    links: Vec<[usize; 2]>,
}

impl Level {
    fn random(rng: &mut Rng) -> Self {
        let (shape, walls) = ([rng.usize(1..26), rng.usize(2..26)], 0.4 * rng.f32());
        let mut floor: Vec<bool> = (0..shape[0] * shape[1]).map(|_| rng.f32() >= walls).collect();
        let start = rng.usize(..floor.len());
        floor[start] = true;
        // Doors of a few cells and of many are searched in different ways.
        let most = if rng.bool() { 2 } else { floor.len() / 4 + 2 };
        let doors = (0..rng.usize(..7)).map(|_| {
            let [mut cells, keys] = [most, 3].map(|most| {
                (0..rng.usize(1..most)).map(|_| rng.usize(..floor.len())).collect::<Vec<_>>()
            });
            cells.retain(|&cell| cell != start);
            [cells, keys]
        });
        let doors = doors.collect();
        let count = if rng.bool() { rng.usize(1..30) } else { 0 };
        let links = (0..count).map(|_| [(); 2].map(|()| rng.usize(..floor.len()))).collect();
        // Links matter most among many small areas.
        for cell in (0..floor.len()).filter(|&cell| count > 0 && cell != start) {
            floor[cell] &= cell / shape[1] % 7 != 3 && cell % shape[1] % 9 != 4;
        }
        Self { shape, floor, start, has_diagonals: rng.bool(), doors, links }
    }

    fn at(&self, cell: usize) -> [usize; 2] {
        [cell / self.shape[1], cell % self.shape[1]]
    }

    fn solve(&self) -> Reach {
        let cells = |cells: &[usize]| cells.iter().map(|&cell| self.at(cell)).collect();
        let doors = self.doors.iter().map(|[door, keys]| Door::new(cells(door), cells(keys)));
        let connectivity =
            if self.has_diagonals { Connectivity::EIGHT } else { Connectivity::FOUR };
        let floor = Grid::new(&self.floor, &self.shape).unwrap().nonzero();
        let links =
            self.links.iter().map(|&[from, to]| Link { from: self.at(from), to: self.at(to) });
        isles::reach_with_links(
            &floor,
            self.at(self.start),
            connectivity,
            doors.collect(),
            links.collect(),
        )
        .unwrap()
    }

    fn around(&self, cell: usize) -> Vec<usize> {
        let offsets = offsets(1 + isize::from(self.has_diagonals), false);
        let linked = self.links.iter().filter(|link| link[0] == cell).map(|link| link[1]);
        neighbours([1, self.shape[0], self.shape[1]], cell, &offsets).chain(linked).collect()
    }

    /// The steps to each cell for a walker who starts with the keys in the bit mask `held`.
    fn steps(&self, held: u32) -> Vec<Option<u64>> {
        let at = |cell: usize, part: usize| {
            let doors =
                self.doors.iter().enumerate().filter(|(_, door)| door[part].contains(&cell));
            doors.fold(0, |set, (nth, _)| set | 1 << nth)
        };
        let cells: Vec<_> = (0..self.floor.len())
            .map(|cell| (at(cell, 0), at(cell, 1), self.around(cell)))
            .collect();
        let (mut steps, mut seen) = (vec![None; self.floor.len()], HashSet::new());
        let mut queue = VecDeque::from([(self.start, held, 0)]);
        while let Some((cell, held, count)) = queue.pop_front() {
            let (needs, gives, around) = &cells[cell];
            let is_open = if *needs == 0 { self.floor[cell] } else { needs & !held == 0 };
            if is_open && seen.insert((cell, held)) {
                steps[cell].get_or_insert(count);
                queue.extend(around.iter().map(|&near| (near, held | gives, count + 1)));
            }
        }
        steps
    }
}

#[test]
fn steps_and_locked_doors_are_those_of_a_plain_search() {
    for_seeds(300, |rng| {
        let level = Level::random(rng);
        let (found, steps) = (level.solve(), level.steps(0));
        let cells: Vec<_> = (0..steps.len()).map(|cell| level.at(cell)).collect();
        assert_eq!(found.area(), steps.iter().flatten().count() as u64);
        assert_eq!(found.steps(&cells).unwrap(), steps);
        assert!(
            found
                .step_map()
                .unwrap()
                .into_iter()
                .eq(steps.iter().map(|steps| steps.unwrap_or(u64::MAX)))
        );
        let one = rng.usize(..cells.len());
        assert_eq!(found.steps(&[cells[one], [99, 0]]).unwrap(), [steps[one], None]);

        let with_all_keys = level.steps(u32::MAX);
        for (cell, blame) in found.doors_in_the_way(&cells).unwrap().into_iter().enumerate() {
            assert_eq!(blame.is_some(), steps[cell].is_none() && with_all_keys[cell].is_some());
            if let Some(LockedDoor { door: nth, cell: [row, col], .. }) = blame {
                let ([door, keys], lock) = (&level.doors[nth], row * level.shape[1] + col);
                assert!(door.contains(&lock) && steps[lock].is_none());
                if level.links.is_empty() {
                    assert!(keys.iter().all(|&key| steps[key].is_none()));
                    assert!(level.around(lock).iter().any(|&near| steps[near].is_some()));
                }
            }
        }
    });
}

/// A corridor with the keys to the left of the start, and their doors to the right.
fn corridor(kinds: usize) -> Level {
    let doors = (1..=kinds).map(|nth| [vec![kinds + nth], vec![kinds - nth]]).collect();
    let cols = 2 * kinds + 1;
    Level {
        shape: [1, cols],
        floor: vec![true; cols],
        start: kinds,
        has_diagonals: false,
        doors,
        links: Vec::new(),
    }
}

#[test]
fn steps_take_sixteen_kinds_of_key_and_reaching_takes_any_number() {
    assert_eq!(corridor(16).solve().steps(&[[0, 32]]).unwrap(), [Some(48)]);
    let found = corridor(17).solve();
    assert_eq!(found.area(), 35);
    assert!(matches!(found.steps(&[[0, 0]]), Err(Error::Limit { most: 16, .. })));

    let mut one_kind = corridor(40);
    one_kind.doors.iter_mut().for_each(|[_, keys]| *keys = vec![39]);
    assert_eq!(one_kind.solve().steps(&[[0, 80]]).unwrap(), [Some(42)]);
}

#[test]
fn the_door_that_is_blamed_is_on_the_way_through_the_fewest() {
    // @ a b    The goal G is nearer through the doors a and b,
    // c # G    but needs only c.
    // . . .
    let doors = [1, 2, 3].map(|cell| [vec![cell], vec![5]]).into();
    let floor = (0..9).map(|cell| cell != 4).collect();
    let level =
        Level { shape: [3, 3], floor, start: 0, has_diagonals: false, doors, links: Vec::new() };
    let found = level.solve().doors_in_the_way(&[[1, 2]]).unwrap();
    assert!(matches!(found[..], [Some(LockedDoor { door: 2, cell: [1, 0], .. })]));
}

#[test]
fn a_door_outside_the_grid_or_on_the_start_is_an_error() {
    let floor = Grid::new(&[true; 3], &[1, 3]).unwrap().nonzero();
    let with = |cell| {
        let doors = vec![Door::new(vec![cell], vec![[0, 2]])];
        isles::reach_with_doors(&floor, [0, 0], Connectivity::FOUR, doors)
    };
    assert!(matches!(with([1, 0]), Err(Error::Outside { .. })));
    assert!(matches!(with([0, 0]), Err(Error::StartInWall { .. })));
}

#[test]
fn a_key_counts_only_if_a_walk_can_bring_it_back() {
    // @ D . # k
    let (floor, doors) = ((0..5).map(|cell| cell != 3).collect(), vec![[vec![1], vec![4]]]);
    let mut level =
        Level { shape: [1, 5], floor, start: 0, has_diagonals: false, doors, links: vec![[0, 4]] };
    assert_eq!(level.solve().steps(&[[0, 4], [0, 2]]).unwrap(), [Some(1), None]);
    level.links.push([4, 0]);
    assert_eq!(level.solve().steps(&[[0, 2]]).unwrap(), [Some(4)]);
}
