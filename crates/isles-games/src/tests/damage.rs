//! Damaged files are refused or read, but never cause a panic, a hang or a grid out of proportion.

use fastrand::Rng;
use isles_io::text::Diagnostic;

use super::boards::{AVF, HEX, LINK, MBF, RAWVF};
use super::levels::{MAP, level};
use super::replays::{evf, mvf, rmv};
use super::{Reading, reach, utf16};
use crate::{Format, Game, Start, Window, read};

const SPLINTERS: [&[u8]; 14] = [
    b"\n",
    b"\r",
    b" ",
    b"0",
    b"0 0\n",
    b"999999999",
    b"18446744073709551615",
    b"@",
    b"*",
    b".",
    b"\0",
    b"\xff\xfe",
    "é".as_bytes(),
    b"\x1b[2J",
];

pub fn damaged(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..4));
        let patch = match rng.u8(..8) {
            0 => {
                bytes.truncate(start);
                continue;
            }
            1 => Vec::new(),
            2 => vec![rng.u8(..)],
            3 => bytes[rng.usize(..=start)..end].to_vec(),
            _ => rng.choice(SPLINTERS).unwrap().to_vec(),
        };
        bytes.splice(start..end, patch);
    }
    bytes
}

#[test]
fn every_parser_survives_damage() {
    let samples: [(Game, Format, &[u8]); 16] = [
        (Game::Mines, Format::Contest, b"2 3\n..*\n*..\n1 1\n.\n"),
        (Game::Mines, Format::Contest, b"2\r\n2\r\n.*\r\n..\r\n1\r\n*\r\n"),
        (Game::Dice, Format::Contest, b" . * x\n X * .\n"),
        (reach(), Format::Contest, b"3 2\n.#@\n...\n0 0\n"),
        (reach(), Format::Contest, &utf16("2 1\r\n@.\r\n")),
        (Game::Mines, Format::Mbf, MBF),
        (Game::Mines, Format::Mbf, HEX.as_bytes()),
        (Game::Mines, Format::Avf, AVF),
        (Game::Mines, Format::Evf, &evf(4, 0)),
        (Game::Mines, Format::Rmv, &rmv(1)),
        (Game::Mines, Format::Mvf, &mvf('7')),
        (Game::Mines, Format::Link, LINK.as_bytes()),
        (Game::Mines, Format::Rawvf, RAWVF.as_bytes()),
        (level(None, Start::Cell([0, 1])), Format::MovingAi, MAP.as_bytes()),
        (level(None, Start::Mark('S')), Format::MovingAi, MAP.as_bytes()),
        (level(Some("█"), Start::default()), Format::Level, "███\n█@ é\n█\n".as_bytes()),
    ];
    let mut rng = Rng::with_seed(2);
    for (game, format, sample) in samples {
        for _ in 0..800 {
            let file = damaged(sample, &mut rng);
            let window = Window::new(&file[..]).unwrap();
            let format = match Format::detect(&game, window.head(), None) {
                Ok(detected) if rng.bool() => detected,
                _ => format,
            };
            let outcome = read::<Diagnostic>(window, &game, format, |case| {
                let [rows, cols] = case.shape();
                assert!(
                    (1..=file.len().pow(2).max(256 * 256)).contains(&(rows * cols)),
                    "{file:?}"
                );
                assert_eq!(
                    case.rows().flatten().filter(|cell| b".*X#@".contains(cell)).count(),
                    rows * cols
                );
                assert!(
                    case.writing().spots().all(|spot| case.get(spot.cell).is_some()),
                    "{file:?}"
                );
                Ok(())
            });
            for message in outcome.unwrap_or_else(|fault| vec![fault]) {
                assert!(
                    !message.to_string().contains(|c: char| c.is_control() && c != '\n'),
                    "{file:?}"
                );
            }
        }
    }
}

/// A space at the end of each line keeps a file off the fast path and changes nothing else.
#[test]
fn the_fast_path_agrees_with_the_tolerant_one() {
    let sample =
        b"18 2\n.#@...............\n..................\n\n2 2\r\n@.\r\n.#\r\n1 1\n@\n0 0\n";
    let mut rng = Rng::with_seed(3);
    for _ in 0..3000 {
        let file = damaged(sample, &mut rng);
        if !file.is_ascii() || file.contains(&0) {
            continue;
        }
        let text = String::from_utf8(file).unwrap();
        let padded: String =
            isles_io::text::lines(&text).map(|line| format!("{} \n", line.text)).collect();
        assert_eq!(Reading::of(&reach(), &text), Reading::of(&reach(), padded), "{text:?}");
    }
}
