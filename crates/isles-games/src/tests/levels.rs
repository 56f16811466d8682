use isles_io::text::moving_ai;

use super::{Reading, reach, utf16};
use crate::{Game, Rules, Start};

pub const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS.\n@OTW\n";

pub fn level(walls: Option<&str>, start: Start) -> Game {
    Game::Reach(Rules {
        start,
        walls: walls.map(String::from),
        marks: "K".into(),
        ..Rules::default()
    })
}

fn plain() -> Game {
    level(None, Start::default())
}

#[test]
fn every_character_is_a_cell_and_short_rows_end_in_walls() {
    let text = "  #\r\n#🐉@ k.\r\n#❤\u{fe0f}K\r\n#é";
    for saved in [text.into(), utf16(text)] {
        assert_eq!(Reading::of(&plain(), saved).clean(), ["..####/#.@.../#..###/#.####"]);
    }
    assert_eq!(Reading::of(&level(Some("█ "), Start::Mark('☺')), "█☺@ #").clean(), ["#@.#."]);
}

/// The `K` is walled off, but any row or column of floor beside the level would lead to it.
const OPEN: &str = "@.#.\n..#K\n###.\n";

#[test]
fn captions_and_layout_are_no_cells() {
    let each_row = |change: fn(&str) -> String| OPEN.lines().map(change).collect::<String>();
    let parted = |gap: &str| {
        let part = |row: &str| Vec::from_iter(row.chars().map(String::from)).join(gap) + "\n";
        OPEN.lines().map(part).collect::<String>()
    };
    for file in [
        format!("Level 1\n{OPEN}"),
        format!("Level #1: the Keep\n=======\n\n{OPEN}\nK is the key\n"),
        format!("; 1\n{OPEN}Author: me@example.org"),
        format!("```text\n{OPEN}```\n"),
        format!("\n  \n{OPEN}    \n\n\x1a"),
        format!("4 3\n{OPEN}0 0\n"),
        format!("Room\n\n4 3\n{OPEN}0 0\n"),
        format!("Level 1,,,\n{},,,\n", parted(",")),
        each_row(|row| format!("{row}\r\r\n")),
        each_row(|row| format!("\t{row}  \n")),
        OPEN.replacen('\n', " \n", 2),
        parted(",").replace('\n', ",\n"),
        parted("\",\"").lines().map(|row| format!("\"{row}\"\n")).collect(),
        parted("; "),
        parted("\t"),
        parted(" "),
        each_row(|row| format!("    \"{row}\",\n")),
    ] {
        let reading = Reading::of(&plain(), &file);
        assert_eq!(
            (reading.grids, reading.fault),
            (vec!["@.#./..#./###.".into()], None),
            "{file:?}"
        );
    }
}

#[test]
fn what_may_be_cells_or_layout_is_a_fault() {
    for (file, fault) in [
        (format!("Cave\n{OPEN}"), "1:1: this line may be a row of the level, or a title"),
        (format!("L1\n{OPEN}"), "1:1: this line may be a row"),
        (format!("0123\n{OPEN}"), "1:1: this line may be a row"),
        (format!("{OPEN}Second floor\n#..#\n"), "4:1: a file holds one level"),
        (format!("{OPEN}\n#..#\n"), "4:1: a file holds one level"),
        ("0,@,.\n1,#,#\n2,.,K\n".into(), "1:1: the first column may be cells"),
        ("@,.,#\n#,..,#\n#,.,K\n".into(), "2:1: a `,` seems to part the cells"),
        ("@ #K\n# ##\n    \n".into(), "3:1: this line of spaces may be floor"),
        (" @ #K\n # ##\n".into(), "1:1: the space beside the rows may be floor"),
        ("@ #\n# K\n".into(), "1:1: the space between the columns may be floor"),
        ("@.#.\n ..#K\n".into(), "2:1: the space before this row may be floor"),
        ("####\n#\t@#\n####\n".into(), "2:1: this row has a tab"),
        ("#e\u{301}@".into(), "1:3: expected a cell, found `\\u{301}`"),
        ("@,,.,#\n#,,#,K\n".into(), "1:1: a column of spaces may be floor"),
        (format!("[12]\n{OPEN}"), "1:1: this line may be a row"),
        (format!("{OPEN}#.K# the second key\n"), "4:1: this line may be a row"),
        ("@.#. top\n#### low\n..K# \n".into(), "1:1: the words that end this row"),
        ("X@XK".into(), "the level has no `#`"),
    ] {
        Reading::of(&plain(), file).assert_fault(fault);
    }
}

#[test]
fn rows_that_only_look_odd_stay() {
    for (file, grid) in [
        ("#abcd#\n#@...#", "#....#/#@...#"),
        ("    ###\n  ### #\n  #@ K#\n  #####", "..###/###.#/#@..#/#####"),
        ("@..\n...", "@../..."),
        ("~~~~\n#@.#\n  K", "..../#@.#/...#"),
        ("@  \n## \nK #", "@../##./..#"),
        ("@ .#\n    \n#.K#", "@..#/..../#..#"),
        (",,,,\n,@,K\n,#,,", "..../.@../.#.."),
        ("#,@,,K\n#,#,#,#", "#@../####"),
    ] {
        assert_eq!(Reading::of(&plain(), file).clean(), [grid]);
    }
    let letters = level(Some("W"), Start::Mark('P'));
    assert_eq!(Reading::of(&letters, "WWWW\nWPGT\nGSTG\nSWWW").clean(), ["####/#@../..../.###"]);
    assert_eq!(Reading::of(&plain(), "3 1\n@#K\n2 1\nK@\n").clean(), ["@#.", ".@"]);
}

#[test]
fn a_level_needs_one_start_on_the_floor() {
    Reading::of(&plain(), "# #").assert_fault("1:1: expected a start `@`");
    Reading::of(&plain(), "é@\n#@").assert_fault("2:2: expected one start `@`");
    Reading::of(&level(Some("#@"), Start::default()), ".@")
        .assert_fault("1:2: the start `@` is a wall here");
    Reading::of(&level(None, Start::Cell([1, 2])), "...\n.")
        .assert_fault("2:2: the start 1,2 is in a wall");
    Reading::of(&plain(), "\n").assert_fault("expected a level, but the file is empty");
}

#[test]
fn one_long_row_cannot_make_a_huge_level() {
    let text = "@".to_owned() + &".".repeat(20_000) + &"\n.".repeat(20_000);
    Reading::of(&plain(), text).assert_fault("1:1: this row is far longer than the others");
}

#[test]
fn maps_have_their_own_walls() {
    assert_eq!(moving_ai::read(MAP).unwrap().cells, [1, 1, 1, 1, 0, 0, 0, 0]);
    assert!(moving_ai::is_map(&utf16(MAP)) && !moving_ai::is_map(b"width height\n1 2\n"));
    assert_eq!(Reading::of(&level(None, Start::Mark('S')), MAP).clean(), ["..@./####"]);
    assert_eq!(Reading::of(&level(Some("@OT"), Start::Cell([1, 3])), MAP).clean(), ["..../###."]);
    Reading::of(&reach(), MAP).assert_fault("a Moving AI map marks no start");
    Reading::of(&level(None, Start::Cell([1, 2])), MAP)
        .assert_fault("6:3: the start 1,2 is in a wall");
}

#[test]
fn bad_maps_say_what_is_wrong() {
    for (from, to, fault) in [
        ("@OTW\n", "", "5:5: the grid is cut off"),
        ("@OTW", "@OT", "6:4: expected a row of 4 cells, found 3"),
        ("@OTW", "@O?W", "6:3: expected `@`, `O`, `T`, `W`, `.`, `G` or `S`, found `?`"),
        ("width 4\n", "", "3:1: expected `width W`, found `map`"),
        ("height 2", "height -2", "2:8: expected the height as a whole number"),
    ] {
        let found = moving_ai::read(&MAP.replace(from, to)).unwrap_err().to_string();
        assert!(found.starts_with(fault), "{found}");
    }
}
