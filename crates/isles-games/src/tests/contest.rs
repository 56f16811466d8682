use std::io::{self, Read};

use super::{Reading, reach, utf16};
use crate::{Game, Rules, Start, single};

#[test]
fn each_contest_has_its_own_header() {
    assert_eq!(Reading::of(&Game::Mines, "1 2\n.*\n2 1\n*\n.\n").clean(), [".*", "*/."]);
    assert_eq!(Reading::of(&Game::Mines, "2\n1\n*\n2\n..\n.*\n").clean(), ["*", "../.*"]);
    assert_eq!(Reading::of(&Game::Dice, "3 1\n.*X\n1 2\nx\n*\n0 0\n").clean(), [".*X", "X/*"]);
    assert_eq!(Reading::of(&reach(), "3 2\n...\n#.@\n0 0\n").starts, [[1, 2]]);
    assert!(Reading::of(&reach(), "0 0\n").clean().is_empty());
}

#[test]
fn text_as_people_save_it_reads_as_clean_text() {
    for clean in ["3 2\n.#.\n.@.\n1 1\n@\n0 0\n", "3 2\n.#.\n.@.\n", ".#.\n.@.\n"] {
        let wanted = Reading::of(&reach(), clean);
        assert_eq!((wanted.grids[0].as_str(), wanted.starts[0]), (".#./.@.", [1, 1]));
        let ends = ["\r\n", "\r", " \t\n", "\n\n", "\r\r\n", "\u{a0}\n"];
        let mut saved: Vec<_> = ends.map(|end| clean.replace('\n', end)).into();
        saved.push(format!("\u{feff}{clean}"));
        saved.push(format!("\n \n{clean}\n\n"));
        saved.push(clean.trim_end().to_owned());
        saved.push(clean.replacen('\n', "\r\n", 1));
        saved.push(clean.lines().map(|line| format!("    {line}\n")).collect());
        saved.push(
            clean
                .chars()
                .flat_map(|character| [character, ' '])
                .collect::<String>()
                .replace("\n ", "\n"),
        );
        for text in saved {
            assert_eq!(Reading::of(&reach(), &text), wanted, "{text:?}");
            assert_eq!(Reading::of(&reach(), utf16(&text)), wanted, "{text:?} in UTF-16");
        }
    }
}

#[test]
fn faults_are_located_and_explained() {
    let mines = [
        ("", "expected a grid, but the file is empty"),
        ("2 3\n..*\n.?.\n", "3:2: expected `*` or `.`, found `?`"),
        ("2 3\n..*\n?..\n", "3:1: expected `*` or `.`, found `?`"),
        ("2 3\n..*\n..\n", "3:3: expected a row of 3 cells, found 2"),
        ("2 3\n. . * .\n...\n", "2:7: expected a row of 3 cells, found 4"),
        ("2 3\n..\n*...\n", "2:3: expected a row of 3 cells, found 2"),
        ("3 3\n..*\n...\n", "3:4: the grid is cut off: expected 3 rows, found 2"),
        ("2 1\n*\n1 1\n.\n", "2:2: the grid is cut off"),
        ("1 2\n..\n\n**\n", "4:1: the header announces 1 row, but here is another"),
        (
            "3 2\n..*\n...\n",
            "1:1: the header's numbers are swapped: it is `rows cols`, so 2 rows of 3 cells need `2 3`",
        ),
        (
            "My board\n1 1\n.\n",
            "1:1: expected the header `rows cols` or a row of `*` or `.`, found `My board`",
        ),
        ("1 1 1\n.\n", "1:1: expected the header `rows cols`"),
        ("1 0\n", "1:3: expected `cols` to be at least 1"),
        ("99999999999999999999 1\n.\n", "1:1: `99999999999999999999` is too large"),
        ("2000000000 2000000000\n.*\n", "2:3: expected a row of 2000000000 cells"),
        ("..\n..\n\n**\n", "3:1: found a blank line inside a grid with no header"),
        ("..\n..\n1 1\n.\n", "3:1: found a header after a grid that has none"),
        ("..\n ..\n", "2:2: expected the same indentation"),
        ("...\n. ..\n", "2:2: expected spaces between all cells or between none"),
        ("1\n..\n..\n", "2:1: expected the header `size`, found `..`"),
    ];
    for (text, fault) in mines {
        let reading = Reading::of(&Game::Mines, text);
        reading.assert_fault(fault);
        assert!(reading.grids.is_empty(), "{text:?} was answered");
    }
    Reading::of(&reach(), "2 1\n..\n").assert_fault("2:1: expected a start `@`");
    Reading::of(&reach(), "2 2\n.@\n\n @ .\n")
        .assert_fault("4:2: expected one start `@`, found a second; the first is at 2:2");
    Reading::of(&Game::Dice, "1 2\n*X\n")
        .assert_fault("1:1: the header's numbers are swapped: it is `width height`");
}

#[test]
fn cases_before_a_bad_one_are_delivered() {
    for (text, fault) in [
        ("1 1\r\n*\r\n\r\n1 1\r\n?\r\n", "5:1: expected `*` or `.`"),
        ("1 1\n*\nThe end\n", "3:1: expected the header `rows cols`, found `The end`"),
        ("2\n1\n*\n", "4:1: the file is cut off: the first line announces 2 cases, but it holds 1"),
        ("1\n1\n*\n1\n.\n", "4:1: the first line announces 1 case, but more follows"),
    ] {
        let reading = Reading::of(&Game::Mines, text);
        reading.assert_fault(fault);
        assert_eq!(reading.grids, ["*"]);
    }
}

#[test]
fn text_after_the_terminator_gets_a_warning() {
    let reading = Reading::of(&reach(), "1 1\n@\n0 0\n\n1 1\n@\n");
    assert_eq!(reading.grids, ["@"]);
    assert_eq!(reading.warnings, ["5:1: the text after `0 0` was left unread"]);
}

#[test]
fn a_start_can_be_given_in_place_of_the_mark() {
    let from = |start| Game::Reach(Rules { start, ..Rules::default() });
    assert_eq!(Reading::of(&from(Start::Cell([0, 0])), "2 1\n.@\n1 1\n.\n").starts, [[0, 0]; 2]);
    assert_eq!(Reading::of(&from(Start::Mark('S')), "3 1\n#.S\n").starts, [[0, 2]]);
    Reading::of(&from(Start::Cell([0, 1])), "2 1\n.#\n")
        .assert_fault("2:2: the start 0,1 is in a wall");
    Reading::of(&from(Start::Cell([1, 0])), "2 1\n..\n")
        .assert_fault("the start 1,0 is outside the grid");
}

/// Yields a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], fastrand::Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1.usize(1..40));
        self.0.read(&mut buffer[..most])
    }
}

#[test]
fn cases_and_line_numbers_survive_the_edge_of_the_window() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut text, mut wanted) = (String::new(), Vec::new());
    for case in 0..3000 {
        // Two cases are larger than the window, one for each path.
        let side = if case == 1000 || case == 1001 { 500..501 } else { 1..20 };
        let (rows, cols) = (rng.usize(side.clone()), rng.usize(side));
        let mut row = |_| (0..cols).map(|_| if rng.bool() { '*' } else { '.' }).collect();
        let grid: Vec<String> = (0..rows).map(&mut row).collect();
        let end = ["\n", "\r\n", " \r\n", "\r"][case % 4];
        text += &format!("{rows} {cols}{end}{}{end}", grid.join(end));
        wanted.push(grid.join("/"));
    }
    let last_line = isles_io::text::lines(&text).count() + 1;
    text += "oops";
    let whole = Reading::of(&Game::Mines, &text);
    whole.assert_fault(&format!("{last_line}:1:"));
    assert!(whole.grids == wanted);
    assert!(Reading::named(&Game::Mines, None, Trickle(text.as_bytes(), rng)) == whole);
}

#[test]
fn endless_rubbish_is_refused_at_once() {
    let endless = b"2000000000 2000000000\nwhat\n".chain(io::repeat(b'\n'));
    Reading::named(&Game::Mines, None, endless).assert_fault("2:1:");
    Reading::named(&Game::Dice, None, io::repeat(0)).assert_fault("this is not text");
}

#[test]
fn single_takes_exactly_one_grid() {
    assert_eq!(single(&reach(), "#@").unwrap().0.start(), Some([0, 1]));
    let message = |text| single(&Game::Mines, text).unwrap_err().to_string();
    assert_eq!(message("1 1\n.\n1 1\n*\n"), "expected one grid, found several");
    assert_eq!(message("0 0"), "expected one grid, found none");
}
