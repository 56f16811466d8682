use isles_io::text::moving_ai;

use super::{Reading, reach, utf16};
use crate::{Game, Rules, Start};

pub const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS.\n@OTW\n";

pub fn level(walls: Option<&str>, start: Start) -> Game {
    Game::Reach(Rules { start, walls: walls.map(String::from), is_level: true, ..Rules::default() })
}

fn plain() -> Game {
    level(None, Start::default())
}

#[test]
fn every_character_is_a_cell_and_short_rows_end_in_walls() {
    let text = "  #\r\n#🐉@ k \r\n\r\né";
    for saved in [text.into(), utf16(text)] {
        assert_eq!(Reading::of(&plain(), saved).clean(), ["..####/#.@.../######/.#####"]);
    }
    assert_eq!(Reading::of(&level(Some("█ "), Start::Mark('☺')), "█☺@ #").clean(), ["#@.#."]);
}

#[test]
fn a_level_needs_one_start_on_the_floor() {
    Reading::of(&plain(), "# #").assert_fault("1:1: expected a start `@`");
    Reading::of(&plain(), "é@\n @").assert_fault("2:2: expected one start `@`");
    Reading::of(&level(Some("#@"), Start::default()), ".@")
        .assert_fault("1:2: the start `@` is a wall here");
    Reading::of(&level(None, Start::Cell([1, 2])), "...\n.")
        .assert_fault("2:2: the start 1,2 is in a wall");
    Reading::of(&plain(), "\n").assert_fault("expected a level, but the file is empty");
}

#[test]
fn doubtful_readings_get_a_warning() {
    for (file, warning) in [
        (&b"2 1\n#@\n"[..], "1:1: a level has no header"),
        (b"#@\r\r\n..\r\r\n", "2:1: every second line is empty"),
        (b"X@X", "the level has no wall"),
        ("#e\u{301}@".as_bytes(), "1:3: `\\u{301}` has no width"),
    ] {
        let warnings = Reading::of(&plain(), file).warnings;
        assert!(matches!(&warnings[..], [only] if only.starts_with(warning)), "{warnings:?}");
    }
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
