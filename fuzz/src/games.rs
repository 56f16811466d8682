//! Boards, replays, contest files and levels.

use std::fs;

use isles_games::{Case, Format, Game, Rules, Start, Window, read, read_levels};
use isles_io::text::Diagnostic;

use crate::bundle;

pub fn boards(bytes: &[u8]) {
    for extension in ["", "mbf", "avf", "evf", "rmv", "mvf", "rawvf"] {
        cases(bytes, &Game::Mines, extension);
    }
}

pub fn contests(bytes: &[u8]) {
    for game in [Game::Mines, Game::Dice, Game::Reach(Rules::default())] {
        cases(bytes, &game, "");
    }
}

pub fn levels(bytes: &[u8]) {
    for (start, walls) in [(Start::default(), None), (Start::Cell([0, 1]), Some("█#".into()))] {
        cases(
            bytes,
            &Game::Reach(Rules { start, walls, marks: "K".into(), ..Rules::default() }),
            "",
        );
    }
}

/// A file called `level`, with the tilesets, templates and levels that it refers to.
pub fn editors(bytes: &[u8]) {
    let folder = bundle::unpack(bytes);
    let Ok(level) = fs::read(folder.path().join("level")) else { return };
    let mut rules = Rules {
        start: Start::Object("Hero".into()),
        is_world: bytes.len() % 3 == 0,
        ..Rules::default()
    };
    let names = [&mut rules.wall_layers, &mut rules.floor_layers, &mut rules.wall_properties];
    names[bytes.len() / 3 % 3].push("Walls".into());
    let window = Window::new(&level[..]).unwrap();
    let outcome = read_levels(window, folder.path(), &rules, |case| {
        let case = case?;
        for door in case.features(&["Door"])? {
            assert!(door.cells().iter().take(1000).all(|&cell| case.get(cell).is_some()));
        }
        check(case)
    });
    check_messages(outcome.map(|()| Vec::new()));
}

fn cases(bytes: &[u8], game: &Game, extension: &str) {
    let window = Window::new(bytes).unwrap();
    let format = Format::detect(game, window.head(), Some(extension));
    check_messages(format.and_then(|format| read(window, game, format, check)));
}

fn check(case: &Case<'_>) -> Result<(), Diagnostic> {
    let [rows, cols] = case.shape();
    assert!(rows > 0 && cols > 0 && case.rows().count() == rows);
    assert!(case.rows().flatten().take(1 << 16).all(|cell| b".*X#@".contains(cell)));
    assert!(case.start().is_none_or(|start| case.get(start).is_some()));
    assert!(case.writing().spots().all(|spot| case.get(spot.cell).is_some()));
    Ok(())
}

/// No message can steer a terminal.
fn check_messages(outcome: Result<Vec<Diagnostic>, Diagnostic>) {
    for message in outcome.unwrap_or_else(|fault| vec![fault]) {
        let text = message.in_file("file").to_string();
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}
