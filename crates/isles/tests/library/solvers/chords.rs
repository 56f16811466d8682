//! The fewest clicks with chords, against the game itself.

use isles::{Chords, Error, Grid};

use super::minesweeper::Board;
use crate::cases::for_seeds;

/// The answer for a board, whose moves have been played.
#[track_caller]
fn solve(board: &Board) -> Chords {
    let solved = isles::mines(&Grid::new(&board.mines, &board.shape).unwrap().nonzero()).unwrap();
    let chords = solved.chords().unwrap();
    assert!(board.is_cleared_by(chords.moves()));
    assert_eq!(chords.clicks(), chords.moves().len() as u64);
    assert!(chords.lower_bound() <= chords.clicks() && chords.clicks() <= solved.clicks());
    chords
}

#[test]
fn small_boards_take_as_many_moves_as_a_search_of_the_game() {
    let shapes = [[1, 9], [2, 6], [3, 3], [3, 4], [4, 3], [3, 4]];
    for_seeds(90, |rng| {
        let (shape, share) = (rng.choice(shapes).unwrap(), 0.05 + 0.25 * rng.f32());
        let board = Board::random(rng, shape, share);
        let chords = solve(&board);
        assert_eq!((chords.clicks(), chords.proved()), (board.fewest_moves(), true));
    });
}

/// Each way round has its own candidates, order and states, so a pruning that is wrong shows here.
#[test]
fn the_eight_symmetries_of_a_board_give_one_count() {
    for_seeds(24, |rng| {
        let (shape, share) = ([rng.usize(4..14), rng.usize(8..20)], 0.08 + 0.3 * rng.f32());
        let board = Board::random(rng, shape, share);
        let clicks = solve(&board).clicks();
        for way in 1..8 {
            let turned = solve(&board.turned(way));
            assert_eq!((turned.clicks(), turned.proved()), (clicks, true));
        }
    });
}

#[test]
fn a_large_board_is_proved_if_it_is_sparse_or_narrow() {
    let rng = &mut fastrand::Rng::with_seed(1);
    assert!(solve(&Board::random(rng, [70, 70], 0.07)).proved());
    assert!(solve(&Board::random(rng, [400, 6], 0.2)).proved());
}

#[test]
fn boards_with_nothing_to_click_and_boards_past_the_limit() {
    for (shape, is_mine) in [([0, 3], false), ([2, 2], true)] {
        let chords = solve(&Board { shape, mines: vec![is_mine; shape[0] * shape[1]] });
        assert_eq!((chords.clicks(), chords.proved()), (0, true));
    }
    let huge = Grid::strided(&[false], &[1025, 1024], &[0, 0], 0).unwrap();
    assert!(matches!(isles::mines(&huge.nonzero()).unwrap().chords(), Err(Error::Limit { .. })));
}
