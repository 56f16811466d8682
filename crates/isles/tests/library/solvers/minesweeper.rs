//! Minesweeper as it is played, sharing nothing with the solver.

use std::collections::HashSet;

use fastrand::Rng;
use isles::Move;

pub struct Board {
    pub shape: [usize; 2],
    pub mines: Vec<bool>,
}

/// For each cell, whether it is open or, for a mine, flagged.
type Game = Vec<bool>;

impl Board {
    pub fn random(rng: &mut Rng, shape: [usize; 2], share: f32) -> Self {
        Self { shape, mines: (0..shape[0] * shape[1]).map(|_| rng.f32() < share).collect() }
    }

    /// One of the eight ways to mirror and turn the board.
    pub fn turned(&self, way: u8) -> Self {
        let [rows, cols] = self.shape;
        let shape = if way & 4 == 0 { [rows, cols] } else { [cols, rows] };
        let mines = (0..rows * cols).map(|at| {
            let (row, col) =
                if way & 4 == 0 { (at / cols, at % cols) } else { (at % rows, at / rows) };
            let row = if way & 1 == 0 { row } else { rows - 1 - row };
            self.mines[row * cols + if way & 2 == 0 { col } else { cols - 1 - col }]
        });
        Self { shape, mines: mines.collect() }
    }

    fn neighbours(&self, cell: usize) -> Vec<usize> {
        let [rows, cols] = self.shape.map(|side| side as isize);
        let (row, col) = (cell as isize / cols, cell as isize % cols);
        let steps = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
        let near = steps.into_iter().map(|(down, right)| (row + down, col + right));
        near.filter(|(row, col)| (0..rows).contains(row) && (0..cols).contains(col))
            .map(|(row, col)| (row * cols + col) as usize)
            .collect()
    }

    /// The game after a move, if the rules allow that.
    fn after(&self, mut game: Game, one: Move) -> Option<Game> {
        let cell = one.cell()[0] * self.shape[1] + one.cell()[1];
        let (mines, mut opening): (Vec<_>, Vec<_>) =
            self.neighbours(cell).into_iter().partition(|&near| self.mines[near]);
        match (one, self.mines[cell], game[cell]) {
            (Move::Open(_), false, false) => opening = vec![cell],
            (Move::Flag(_), true, false) => (game[cell], opening) = (true, Vec::new()),
            (Move::Chord(_), false, true)
                if !mines.is_empty() && mines.iter().all(|&at| game[at]) => {}
            _ => return None,
        }
        while let Some(cell) = opening.pop() {
            let near = self.neighbours(cell);
            if !std::mem::replace(&mut game[cell], true) && near.iter().all(|&at| !self.mines[at]) {
                opening.extend(near);
            }
        }
        Some(game)
    }

    fn is_won(&self, game: &Game) -> bool {
        self.mines.iter().zip(game).all(|(&is_mine, &is_open)| is_mine || is_open)
    }

    pub fn is_cleared_by(&self, moves: &[Move]) -> bool {
        let end = moves
            .iter()
            .try_fold(vec![false; self.mines.len()], |game, &one| self.after(game, one));
        end.is_some_and(|game| self.is_won(&game))
    }

    /// The fewest moves that win, by a breadth-first search over the states of the game.
    pub fn fewest_moves(&self) -> u64 {
        let cells = (0..self.mines.len()).map(|at| [at / self.shape[1], at % self.shape[1]]);
        let moves: Vec<_> =
            cells.flat_map(|at| [Move::Open(at), Move::Flag(at), Move::Chord(at)]).collect();
        let (mut games, mut seen, mut count) =
            (vec![vec![false; self.mines.len()]], HashSet::new(), 0);
        while !games.iter().any(|game| self.is_won(game)) {
            let next = games
                .iter()
                .flat_map(|game| moves.iter().filter_map(|&one| self.after(game.clone(), one)));
            games = next.filter(|game| seen.insert(game.clone())).collect();
            count += 1;
        }
        count
    }
}
