//! EVF, RMV and MVF, written as their descriptions say.

use super::Reading;
use crate::Game;

const BOARD: &str = "*../..*";

pub fn evf(version: u8, flags: u8) -> Vec<u8> {
    let mut bytes = vec![version, flags];
    bytes.extend((version >= 3).then_some(0x80));
    bytes.extend([2, 3, 0, 2, 16, 0, 0, 0, 4]);
    bytes.extend(if version == 4 { &[7; 22][..] } else { &[0, 7, 7] });
    let strings = [7, 7, 8, 8, if flags & 8 == 0 { 4 } else { 6 }][usize::from(version)];
    bytes.extend(b"name \xff\0".repeat(strings));
    bytes.extend(if version == 4 { &[0, 3, 9, 0, 9][..] } else { &[] });
    [bytes, vec![0b1000_0111]].concat()
}

pub fn rmv(version: u8) -> Vec<u8> {
    let mut bytes = [b"*rmv\0", &[version][..]].concat();
    bytes.extend(match version {
        1 => &[0, 0, 0, 99, 0, 1, 0, 2, 0, 4, 0, 12][..],
        _ => &[1, 5, 0, 0, 0, 99, 0, 3, 0, 4, 0, 12],
    });
    bytes.resize(if version == 1 { 28 } else { 30 }, 0);
    [&bytes, &b"Name\xff\xfe!"[..], &[9, 9, 9, 9, 3, 2, 0, 2, 0, 0, 2, 1]].concat()
}

pub fn mvf(year: char) -> Vec<u8> {
    let mut bytes = format!("\x11Minesweeper Clone\t2004-200{year}").into_bytes();
    bytes.resize(if "67".contains(year) { 84 } else { 97 }, 0);
    [bytes, vec![3, 2, 0, 2, 1, 1, 3, 2]].concat()
}

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let evf =
        (0..5).map(|version| evf(version, 0xf0)).chain([evf(4, 0xf8)]).map(|file| ("evf", file));
    let others = [1, 2].map(|version| ("rmv", rmv(version)));
    evf.chain(others).chain("5678".chars().map(|year| ("mvf", mvf(year)))).collect()
}

fn named(extension: &str, file: &[u8]) -> Reading {
    Reading::named(&Game::Mines, Some(extension), file)
}

#[test]
fn every_version_gives_the_board_whatever_the_file_is_called() {
    for (extension, file) in samples() {
        let with_events = [&file[..], &[1, 0, 0, 0, 70, 0, 70]].concat();
        for extension in [extension, "", "bin"] {
            assert_eq!(named(extension, &with_events).clean(), [BOARD], "{file:?}");
        }
    }
    let old = [&[8, 8, 0, 2, 0, 0, 7, 1][..], &[b' '; 120]].concat();
    for extension in ["mvf", ""] {
        assert!(named(extension, &old).clean()[0].starts_with("*......./.......*/"));
    }
}

#[test]
fn a_replay_that_ends_before_its_board_does_is_cut_off() {
    for (extension, file) in samples() {
        for length in 8..file.len() {
            named(extension, &file[..length]).assert_fault("the file is cut off");
        }
    }
}

#[test]
fn damaged_replays_say_what_is_wrong() {
    let with = |mut file: Vec<u8>, offset: usize, byte: u8| {
        file[offset] = byte;
        file
    };
    for (extension, file, fault) in [
        ("evf", with(evf(3, 0), 6, 3), "the header announces 3 mines, but the board has 2"),
        ("evf", with(evf(4, 0), 0, 5), "expected an EVF replay of version 0 to 4, found version 5"),
        ("evf", with(evf(0, 0), 2, 0), "the board is empty"),
        ("rmv", with(rmv(1), 42, 1), "the header announces 2 mines, but the board has 1"),
        ("rmv", with(rmv(2), 5, 3), "expected an RMV replay of version 1 or 2, found version 3"),
        ("rmv", with(rmv(2), 1, 0), "this is not an RMV replay"),
        ("mvf", mvf('9'), "this MVF replay is from an unknown release"),
        ("mvf", with(mvf('5'), 101, 0), "mine 1 (row 0, column -1, counted from 0) is outside"),
        ("mvf", vec![9, 9, 0, 1, 0, 0, 0], "this is not an MVF replay"),
    ] {
        named(extension, &file).assert_fault(fault);
    }
}
