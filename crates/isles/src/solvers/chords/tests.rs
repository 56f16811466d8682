//! The parts of the search against each other, on boards too large for a search of the game.

use fastrand::Rng;

use super::problem::Problem;
use super::sweep::{Work, sweep};
use super::{Board, Chords, WORK};
use crate::Grid;

fn random(rng: &mut Rng, shape: [usize; 2], share: f32) -> Board {
    let mines: Vec<bool> = (0..shape[0] * shape[1]).map(|_| rng.f32() < share).collect();
    crate::mines(&Grid::new(&mines, &shape).unwrap().nonzero()).unwrap().board().unwrap()
}

fn numbers(board: &Board) -> Vec<usize> {
    (0..board.squares.len()).filter(|&cell| board.is_number(cell)).collect()
}

#[test]
fn no_set_of_chords_beats_the_one_that_is_found() {
    let rng = &mut Rng::with_seed(1);
    let boards = std::iter::repeat_with(|| random(rng, [4, 5], 0.2));
    for board in boards.filter(|board| numbers(board).len() <= 12).take(12) {
        let numbers = numbers(&board);
        let clicks = |set: usize| {
            let mut chorded = vec![false; board.squares.len()];
            (0..numbers.len()).for_each(|nth| chorded[numbers[nth]] = set >> nth & 1 == 1);
            board.play(&chorded).unwrap().len() as u64
        };
        assert_eq!(
            (0..1 << numbers.len()).map(clicks).min(),
            Some(Chords::of(&board).unwrap().clicks())
        );
    }
}

#[test]
fn dropping_and_ordering_candidates_changes_no_count() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..40 {
        let share = 0.05 + 0.3 * rng.f32();
        let board = random(rng, [14, 6], share);
        let problem = Problem::new(&board, &numbers(&board), |_| true, |cell| board.opening(cell));
        let (change, _) = sweep(&problem.unwrap(), &mut Work(WORK)).unwrap().unwrap();
        let unchorded = board.play(&vec![false; board.squares.len()]).unwrap().len();
        assert_eq!(Chords::of(&board).unwrap().clicks() as i32, unchorded as i32 + change);
    }
}

#[test]
fn past_the_limit_the_bounds_hold_the_true_count_closely() {
    let rng = &mut Rng::with_seed(3);
    for share in [0.08, 0.14, 0.2, 0.3] {
        let board = random(rng, [45, 9], share);
        let (exact, rough) = (Chords::of(&board).unwrap(), Chords::within(0, &board).unwrap());
        let (least, most) = (rough.lower_bound(), rough.clicks());
        assert!(exact.proved() && (least..=most).contains(&exact.clicks()));
        assert!(most <= exact.clicks() + 1 && 10 * least >= 7 * most, "{least} to {most}");
    }
}
