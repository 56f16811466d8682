//! The fewest steps to each cell of a door, with the walks that fetch its key.
//!
//! The sets of keys are taken in ascending order. A walk with one set starts wherever its last key
//! can have been picked up, and leads to further keys and to the doors that the set opens. After
//! the last door on a way no key matters, so the steps to the doors give those to every cell.

use super::doors::Door;
use super::wave::{Floor, NEVER, Place};
use crate::solvers::memory::{filled, list, push};
use crate::{Error, Result};

/// Each kind can double the number of sets.
const MOST_KINDS: usize = 16;

/// The start, and the cells of doors and keys. Sets of keys are bit masks.
struct Landmarks {
    /// In ascending order.
    places: Vec<Place>,
    needs: Vec<usize>,
    gives: Vec<usize>,
    kinds: usize,
}

/// The cells of `doors` that can be reached, each after the fewest steps to it.
pub fn steps_to_doors(
    floor: &Floor,
    start: [usize; 2],
    doors: &[Door],
    is_reached: impl Fn([usize; 2]) -> bool,
) -> Result<Vec<(u64, Place)>> {
    let landmarks = Landmarks::new(floor, start, doors, is_reached)?;
    let Landmarks { places, needs, gives, kinds } = &landmarks;
    if *kinds == 0 {
        return Ok(Vec::new());
    }
    // A search for each set, or one for each landmark and then a small graph for each set.
    let (sets, count, cells) = (f64::from(1 << kinds), places.len() as f64, floor.cells() as f64);
    let is_few = count * cells + sets * count * count < sets * cells;
    let legs = if is_few { Some(landmarks.legs(floor)?) } else { None };

    let mut earliest = filled(NEVER, places.len())?;
    let mut starts = filled(Vec::new(), 1 << kinds)?;
    starts[0].push((0, floor.place(start)));
    for held in 0..starts.len() {
        let mut from = std::mem::take(&mut starts[held]);
        let is_open = |landmark: usize| needs[landmark] & !held == 0;
        let steps = match &legs {
            _ if from.is_empty() => continue,
            Some(legs) => landmarks.steps_along(legs, &from, is_open)?,
            None => floor.steps_to(places, &mut from, is_open)?,
        };
        for landmark in (0..places.len()).filter(|&at| is_open(at) && steps[at] != NEVER) {
            earliest[landmark] = earliest[landmark].min(steps[landmark]);
            if gives[landmark] & !held != 0 {
                push(&mut starts[held | gives[landmark]], (steps[landmark], places[landmark]))?;
            }
        }
    }
    list((0..places.len()).filter(|&at| needs[at] != 0).map(|at| (earliest[at], places[at])))
}

impl Landmarks {
    fn new(
        floor: &Floor,
        start: [usize; 2],
        doors: &[Door],
        is_reached: impl Fn([usize; 2]) -> bool,
    ) -> Result<Self> {
        let (mut kinds, mut roles) = (Vec::new(), vec![(floor.place(start), 0, 0)]);
        for door in doors.iter().filter(|door| door.cells.iter().any(|&cell| is_reached(cell))) {
            if !kinds.contains(&&door.keys) {
                kinds.push(&door.keys);
            }
            if kinds.len() > MOST_KINDS {
                let what = "kinds of key where steps are counted";
                return Err(Error::Limit { what, most: MOST_KINDS as u64 });
            }
            let kind = 1 << kinds.iter().take_while(|&&keys| *keys != door.keys).count();
            for (cells, needs, gives) in [(&door.cells, kind, 0), (&door.keys, 0, kind)] {
                for &cell in cells.iter().filter(|&&cell| is_reached(cell)) {
                    push(&mut roles, (floor.place(cell), needs, gives))?;
                }
            }
        }
        roles.sort_unstable();
        let cells = || roles.chunk_by(|one, other| one.0 == other.0);
        Ok(Self {
            places: list(cells().map(|roles| roles[0].0))?,
            needs: list(cells().map(|roles| roles.iter().fold(0, |all, role| all | role.1)))?,
            gives: list(cells().map(|roles| roles.iter().fold(0, |all, role| all | role.2)))?,
            kinds: kinds.len(),
        })
    }

    /// The steps from each landmark to each other one, through no door.
    fn legs(&self, floor: &Floor) -> Result<Vec<Vec<u64>>> {
        let from = |(origin, &place): (usize, &Place)| {
            floor
                .steps_to(&self.places, &mut [(0, place)], |at| at == origin || self.needs[at] == 0)
        };
        self.places.iter().enumerate().map(from).collect()
    }

    /// As [`Floor::steps_to`], by Dijkstra's method on the `legs`.
    fn steps_along(
        &self,
        legs: &[Vec<u64>],
        starts: &[(u64, Place)],
        is_open: impl Fn(usize) -> bool,
    ) -> Result<Vec<u64>> {
        let mut steps = filled(NEVER, legs.len())?;
        for &(step, place) in starts {
            let landmark = self.places.partition_point(|&other| other < place);
            steps[landmark] = steps[landmark].min(step);
        }
        let mut waiting = list((0..legs.len()).filter(|&landmark| is_open(landmark)))?;
        while let Some(nearest) = (0..waiting.len()).min_by_key(|&nth| steps[waiting[nth]]) {
            let landmark = waiting.swap_remove(nearest);
            for &other in &waiting {
                steps[other] =
                    steps[other].min(steps[landmark].saturating_add(legs[landmark][other]));
            }
        }
        Ok(steps)
    }
}
