use super::{Reading, utf16};
use crate::Game;

/// Every sample below is this board.
const BOARD: &str = "*../..*";
pub const MBF: &[u8] = &[3, 2, 0, 2, 0, 0, 2, 1];
pub const HEX: &str = "03 02 00 02\n00 00 02 01\n";
pub const AVF: &[u8] = &[52, 0, 0, 0, 0, 6, 2, 1, 0, 2, 1, 1, 2, 3, b'[', b'0'];
pub const LINK: &str = "https://example.org/#/board?b=32&m=gg&skin=1\n";
pub const RAWVF: &str =
    "Player: A\nWidth: 3\nHeight: 2\nMines: 2\nBoard:\n*00\n00*\nEvents:\n0.0 start\n";

fn board(file: impl AsRef<[u8]>) -> Reading {
    Reading::of(&Game::Mines, file)
}

fn named(extension: &str, file: &[u8]) -> Reading {
    Reading::named(&Game::Mines, Some(extension), file)
}

#[test]
fn every_format_gives_the_same_board() {
    assert_eq!(board(MBF).clean(), [BOARD]);
    assert_eq!(named("AVF", AVF).clean(), [BOARD]);
    let no_events = &RAWVF[..RAWVF.find("Events").unwrap()];
    for text in [
        HEX,
        "0302000200000201",
        "0x03,0x02,0x00,0x02,0x00,0x00,0x02,0x01",
        "0X03 0X02 0X00 0X02 0X00 0X00 0X02 0X01",
        LINK,
        "<b=0302&amp;m=GG>",
        RAWVF,
        no_events,
        &RAWVF.replace("Events:\n", ""),
    ] {
        assert_eq!(board(text).clean(), [BOARD], "{text}");
        assert_eq!(board(utf16(&text.replace('\n', " \r\n\r\n"))).clean(), [BOARD], "{text}");
    }
}

#[test]
fn content_outranks_the_extension() {
    assert_eq!(named("avf", MBF).clean(), [BOARD]);
    assert_eq!(named("mbf", b"2 3\n*..\n..*\n").clean(), [BOARD]);
    // These bytes also read as big-endian UTF-16 with a line end.
    let like_text = [9, 9, 0, 10, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0, 1, 1, 2, 1];
    assert!(board(like_text).clean()[0].starts_with(".********/.**....../"));
}

#[test]
fn standard_levels_have_their_sizes() {
    let shape = |grid: &String| {
        [grid.split('/').count(), grid.find('/').unwrap(), grid.matches('*').count()]
    };
    let links = format!(
        "?b=1&m={}\n\n?b=2&m={}\n?b=3&m={}\n",
        "0".repeat(17),
        "0".repeat(52),
        "1".repeat(96)
    );
    assert_eq!(
        board(links).clean().iter().map(shape).collect::<Vec<_>>(),
        [[9, 9, 0], [16, 16, 0], [16, 30, 96]]
    );
    for (level, wanted) in [(3, [8, 8, 10]), (4, [16, 16, 40]), (5, [16, 30, 99])] {
        let mut replay = vec![52, 0, 0, 0, 0, level];
        replay.extend((0..99).flat_map(|mine| [mine / 8 + 1, mine % 8 + 1]));
        assert_eq!(shape(&named("avf", &replay).clean()[0]), wanted);
    }
}

#[test]
fn a_players_name_may_be_in_any_encoding() {
    let replay = [b"Program: \xc3\xa9\nNick: \xb0\xa1\xff\n", RAWVF.as_bytes()].concat();
    assert_eq!(board(replay).clean(), [BOARD]);
}

#[test]
fn bad_boards_say_what_is_wrong() {
    board([3, 2, 0, 1, 3, 0])
        .assert_fault("mine 1 (row 0, column 3, counted from 0) is outside the board");
    board([3, 2, 0, 2, 1, 1, 1, 1])
        .assert_fault("mine 2 (row 1, column 1, counted from 0) is repeated");
    board(&MBF[..7]).assert_fault("this is neither text nor a whole MBF board");
    named("mbf", &MBF[..7]).assert_fault("the file is cut off: it announces 2 mines, but holds 1");
    named("abf", &[MBF, &[0]].concat()).assert_fault("the file announces 2 mines, but goes on");
    named("mbf", &[0, 2, 0, 0]).assert_fault("the board is empty");
    named("mbf", b". \x01\x01\x01\x01").assert_fault("the file is cut off");
    named("avf", &AVF[..8]).assert_fault("the file is cut off");
    named("avf", &[52, 0, 0, 0, 0, 9]).assert_fault("this is not an AVF replay");
    named("avf", &[&AVF[..10], &[0, 1, 1, 1]].concat())
        .assert_fault("mine 1 (row -1, column 0, counted from 0) is outside");
    for (text, fault) in [
        ("03 02 00 02 00 0", "1:17: a byte is cut off"),
        ("03 02 00 02 0g", "1:14: expected a hex digit, found `g`"),
        ("?b=32&m=g", "1:10: the link is cut off"),
        ("?b=32&m=gg0", "1:11: the link is too long"),
        ("?b=32&m=gh", "1:10: the last character puts a mine outside the board"),
        ("?b=32&m=gz", "1:10: expected `0` to `9` or `a` to `v`"),
        ("?b=321&m=gg", "1:4: expected 1, 2, 3, or a width and a height"),
        ("?b=999999999999999999&m=gg", "1:27: the link is cut off"),
        ("?b=32", "1:1: expected a board link with both"),
        ("?b=32&m=gg ?b=32&m=00", "1:15: expected one board link on a line"),
        ("?b=32&m=gg&m=00", "1:14: expected one board link on a line"),
        ("03 02 00", "the file is cut off: it ends inside its header"),
        ("Board:\n*00\n0ab\n", "3:2: expected `*` or `0`, found `a`"),
        ("Width: 3\nHeight: 2\n", "the replay is cut off"),
        (&RAWVF.replace("00*\n", ""), "6:4: the grid is cut off: expected 2 rows, found 1"),
        (&RAWVF.replace("00*", "000"), "4:1: the header announces 2 mines, but the board has 1"),
    ] {
        board(text).assert_fault(fault);
    }
}
