use fastrand::Rng;
use serde_json::json;

use crate::sandbox::Sandbox;

/// Minesweeper as it is played, sharing nothing with the solver.
struct Game {
    mines: Vec<Vec<bool>>,
    open: Vec<Vec<bool>>,
}

impl Game {
    fn random(rng: &mut Rng) -> Self {
        let (rows, cols, density) = (rng.usize(1..12), rng.usize(1..80), rng.f32() * 0.3);
        let mines = (0..rows).map(|_| (0..cols).map(|_| rng.f32() < density).collect()).collect();
        Self { mines, open: vec![vec![false; cols]; rows] }
    }

    fn as_case(&self) -> String {
        let spell = |row: &Vec<bool>| {
            row.iter().map(|&mine| if mine { '*' } else { '.' }).chain(['\n']).collect::<String>()
        };
        format!(
            "{} {}\n{}",
            self.mines.len(),
            self.mines[0].len(),
            self.mines.iter().map(spell).collect::<String>()
        )
    }

    fn around(&self, row: usize, col: usize) -> Vec<(usize, usize)> {
        let near = |middle: usize, length: usize| middle.saturating_sub(1)..length.min(middle + 2);
        near(row, self.mines.len())
            .flat_map(|r| near(col, self.mines[0].len()).map(move |c| (r, c)))
            .collect()
    }

    fn is_zero(&self, row: usize, col: usize) -> bool {
        self.around(row, col).into_iter().all(|(r, c)| !self.mines[r][c])
    }

    fn click(&mut self, row: usize, col: usize) {
        assert!(!self.mines[row][col], "clicked on the mine at {row},{col}");
        let mut pending = vec![(row, col)];
        while let Some((row, col)) = pending.pop() {
            if !std::mem::replace(&mut self.open[row][col], true) && self.is_zero(row, col) {
                pending.extend(self.around(row, col));
            }
        }
    }

    fn is_won(&self) -> bool {
        self.mines.iter().flatten().zip(self.open.iter().flatten()).all(|(mine, open)| mine != open)
    }
}

#[test]
fn the_listed_clicks_win_the_game_and_none_can_be_spared() {
    let mut rng = Rng::with_seed(1);
    let games: Vec<_> = (0..150).map(|_| Game::random(&mut rng)).collect();
    let output = Sandbox::new()
        .feed("mines --clicks", games.iter().map(Game::as_case).collect::<String>())
        .ok();
    let mut lines = output.lines();
    for mut game in games {
        for _ in 0..lines.next().unwrap().parse().unwrap() {
            let (row, col) = lines.next().unwrap().split_once(',').unwrap();
            let (row, col): (usize, usize) = (row.parse().unwrap(), col.parse().unwrap());
            // A click is needed if its cell is still closed and is a zero or has no zero beside it.
            let is_alone = game.around(row, col).into_iter().all(|(r, c)| !game.is_zero(r, c));
            assert!(
                !game.open[row][col] && (game.is_zero(row, col) || is_alone),
                "{row},{col} is a spare click"
            );
            game.click(row, col);
        }
        assert!(game.is_won(), "not cleared:\n{}", game.as_case());
    }
    assert_eq!(lines.next(), None);
}

#[test]
fn json_gives_openings_and_islands() {
    let found = Sandbox::new().feed("mines --format jsonl --clicks", "...*..*.\n").json();
    let wanted = json!({
        "file": "-", "case": 1, "rows": 1, "cols": 8, "mines": 2, "clicks": 4, "openings": 1, "islands": 2,
        "click_list": [[0, 0], [0, 4], [0, 5], [0, 7]],
    });
    assert_eq!(found, [wanted]);
}

#[test]
fn a_link_may_be_an_argument() {
    assert_eq!(Sandbox::new().run("mines https://example.org/#/board?b=32&m=gg").ok(), "4\n");
    Sandbox::new().run("mines ?b=32&m=g").ended(2, "the link is cut off");
}

#[test]
fn the_input_format_overrides_content_and_extension() {
    let replay = [52, 0, 0, 0, 0, 6, 2, 0, 0, 1, 1, 1];
    let sandbox = Sandbox::new().with("game.avf", replay).with("game.mbf", replay);
    assert_eq!(sandbox.run("mines game.avf").ok(), "1\n");
    assert_eq!(sandbox.run("mines game.mbf --input-format avf").ok(), "1\n");
    sandbox.feed("mines --input-format rawvf", ".*").ended(2, "expected a line `Board:`");
}

const RING: &str = "...\n.*.\n...\n";

#[test]
fn chords_are_counted_listed_and_sketched() {
    let sandbox = Sandbox::new();
    let listed = sandbox.feed("mines --chords --clicks", RING).ok();
    let found = sandbox.feed("mines --chords --format jsonl", RING).json().remove(0);
    let spell = |one: &serde_json::Value| {
        format!("{} {},{}\n", one["move"].as_str().unwrap(), one["row"], one["col"])
    };
    let moves: String = found["moves"].as_array().unwrap().iter().map(spell).collect();
    assert_eq!(listed, format!("5\n{moves}"));
    assert!(moves.starts_with("open ") && moves.contains("flag 1,1\nchord "));

    let sketch = sandbox.feed("mines --chords --show", RING).ok();
    assert_eq!(sketch.matches(['F', '<', '+']).count() + 2 * sketch.matches('#').count(), 5);
    assert_eq!(sandbox.feed("mines --chords", format!("1\n3\n{RING}")).ok(), "Case #1: 5\n");
}

#[test]
fn a_gzipped_board_or_level_is_refused_as_such() {
    // The bytes of an empty stream.
    let gzipped = [&[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 3][..], &[0; 9]].concat();
    for solver in ["mines", "reach"] {
        let run = Sandbox::new().with("a.gz", &gzipped).run(&format!("{solver} a.gz"));
        assert_eq!(run.ended(2, "it is gzipped"), "");
    }
}

#[test]
fn each_format_can_be_named() {
    let replay = [52, 0, 0, 0, 0, 6, 3, 0, 0, 1, 1, 3];
    let boards: [(&str, &[u8]); 8] = [
        ("contest", b"1 4\n..*.\n"),
        ("mbf", &[4, 1, 0, 1, 2, 0]),
        ("abf", &[4, 1, 0, 1, 2, 0]),
        ("hex", b"04 01 00 01 02 00"),
        ("text", b"..*."),
        ("link", b"https://example.org/?b=41&m=4"),
        ("rawvf", b"Width: 4\nHeight: 1\nMines: 1\nBoard:\n00*0\n"),
        ("avf", &replay),
    ];
    let wanted = json!({
        "file": "-", "case": 1, "rows": 1, "cols": 4, "mines": 1,
        "clicks": 2, "openings": 1, "islands": 1, "click_list": [[0, 0], [0, 3]],
    });
    let sandbox = Sandbox::new();
    for (format, board) in boards {
        let run = |flags| sandbox.feed(&format!("mines - --input-format {format} {flags}"), board);
        assert_eq!(run("--format text").ok(), "2\n");
        assert_eq!(run("--clicks").ok(), "2\n0,0\n0,3\n");
        assert_eq!(run("--clicks --format jsonl").json(), std::slice::from_ref(&wanted));
    }
    assert_eq!(sandbox.feed("mines", "2\n1\n*\n1\n.\n").ok(), "Case #1: 0\nCase #2: 1\n");
}

#[test]
fn replays_give_their_moves_as_text_and_as_json() {
    let evf = [&[0, 0, 1, 4, 0, 1, 16][..], &[0; 14], &[0b0010_0000]].concat();
    let rmv = [&b"*rmv\0\x01"[..], &[0; 26], &[4, 1, 0, 1, 2, 0]].concat();
    let mvf = [&b"\x11M"[..], &[b'7'; 82], &[4, 1, 0, 1, 3, 1]].concat();
    let wanted = json!({
        "file": "-", "case": 1, "rows": 1, "cols": 4, "mines": 1,
        "clicks": 2, "openings": 1, "islands": 1, "chord_clicks": 2, "proved": true,
        "moves": [{"move": "open", "row": 0, "col": 0}, {"move": "open", "row": 0, "col": 3}],
    });
    for (format, replay) in [("evf", evf), ("rmv", rmv), ("mvf", mvf)] {
        let run = |flags| {
            Sandbox::new().feed(&format!("mines --input-format {format} --chords {flags}"), &replay)
        };
        assert_eq!(run("--clicks").ok(), "2\nopen 0,0\nopen 0,3\n");
        assert_eq!(run("--format jsonl").json(), std::slice::from_ref(&wanted));
    }
}

#[test]
fn a_count_that_is_not_proved_is_printed_with_status_1() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut row = |_| {
        (0..90).map(|_| if rng.u8(..2) == 0 { '*' } else { '.' }).chain(['\n']).collect::<String>()
    };
    let run = Sandbox::new().feed("mines --chords", (0..90).map(&mut row).collect::<String>());
    let bound = format!(" to {}", run.stdout);
    assert!(run.ended(1, &bound).trim().parse::<u64>().unwrap() > 0);
}
