//! The solvers against the reference.

mod chords;
mod minesweeper;
mod small;
mod steps;

use isles::{Connectivity, Grid};

use crate::cases::{Case, for_seeds, members};
use crate::reference::{label, neighbours, offsets};

#[test]
fn mines() {
    for_seeds(200, |rng| {
        let (case, around) = (Case::new(rng, false, false), offsets(2, false));
        let count = |cells: &[u8], index: usize| {
            neighbours(case.shape, index, &around).map(|at| cells[at]).sum::<u8>()
        };
        let clear_of = |cells: &[u8]| -> Vec<u8> {
            (0..cells.len())
                .map(|at| u8::from(case.values[at] + cells[at] + count(cells, at) == 0))
                .collect()
        };
        let zeros = clear_of(&case.values);
        let (openings, lone) = (label(&zeros, case.shape, &around), clear_of(&zeros));

        let solved = isles::mines(&case.input()).unwrap();
        assert_eq!(solved.openings().to_vec::<u32>().unwrap(), openings);
        assert_eq!(
            solved.islands().unwrap().to_vec::<u32>().unwrap(),
            label(&lone, case.shape, &around)
        );
        assert!(
            solved
                .numbers()
                .unwrap()
                .into_iter()
                .eq((0..lone.len()).map(|at| count(&case.values, at)))
        );
        let clicks = members(&openings)
            .into_iter()
            .map(|cells| cells[0])
            .chain((0..lone.len()).filter(|&at| lone[at] == 1));
        let clicks: Vec<_> = clicks.map(|at| [case.pixel(at)[1], case.pixel(at)[2]]).collect();
        assert_eq!((solved.clicks(), solved.click_list().unwrap()), (clicks.len() as u64, clicks));
    });
}

#[test]
fn dice() {
    for_seeds(200, |rng| {
        let case = Case::new(rng, false, true);
        let regions = |inside: fn(u8) -> bool| {
            let mask: Vec<u8> = case.values.iter().map(|&value| inside(value).into()).collect();
            label(&mask, case.shape, &offsets(1, false))
        };
        let dice = regions(|value| value > 0);
        let mut pips = vec![0; members(&dice).len()];
        members(&regions(|value| value > 1))
            .iter()
            .for_each(|cells| pips[dice[cells[0]] as usize - 1] += 1);

        let throw = isles::dice(&case.grid().equal(1), &case.grid().above(1)).unwrap();
        assert_eq!(throw.pips_by_die(), pips);
        pips.sort_unstable();
        assert_eq!(throw.pips(), pips);
    });
}

#[test]
fn reach() {
    for_seeds(200, |rng| {
        let case = Case::new(rng, false, false);
        let (labels, start) = (case.labels(), rng.usize(..case.values.len()));
        let connectivity = Connectivity::new(case.offsets.len() as u32).unwrap();
        let reached =
            isles::reach(&case.input(), [case.pixel(start)[1], case.pixel(start)[2]], connectivity);
        if labels[start] == 0 {
            return assert!(matches!(reached, Err(isles::Error::StartInWall { .. })));
        }
        let (reached, areas) = (reached.unwrap(), members(&labels));
        assert_eq!(reached.area(), areas[labels[start] as usize - 1].len() as u64);
        assert_eq!(reached.sealed().count(), areas.len() as u64 - 1);
    });
}

#[test]
fn a_corridor_that_winds_through_the_whole_room() {
    let side = 1001;
    let open = |row: usize, col: usize| {
        row.is_multiple_of(2) || col == if row % 4 == 1 { side - 1 } else { 0 }
    };
    let floor: Vec<bool> = (0..side * side).map(|at| open(at / side, at % side)).collect();
    let reached = isles::reach(
        &Grid::new(&floor, &[side, side]).unwrap().nonzero(),
        [0, 0],
        Connectivity::FOUR,
    );
    assert_eq!(reached.unwrap().area(), 501 * 1001 + 500);
}

#[test]
fn faces_and_pips_may_differ_in_memory_order() {
    let by_rows = Grid::new(b"X*X.**..*X.*", &[2, 6]).unwrap();
    let by_cols = Grid::strided(b"X.*.X*.X*.**", &[2, 6], &[1, 2], 0).unwrap();
    for (faces, pips) in [(by_rows, by_cols), (by_cols, by_rows)] {
        let throw = isles::dice(&faces.equal(b'*'), &pips.equal(b'X')).unwrap();
        assert_eq!(throw.pips_by_die(), [3, 0]);
    }
}
