//! Where `--picture` writes, and what the solvers' pictures show.

use std::fs;

use crate::sandbox::Sandbox;

fn boards() -> Sandbox {
    Sandbox::new().with("a.in", "1 1\n.\n1 1\n*\n").with("a-2.in", ".").with("old/A.txt", ".")
}

#[test]
fn every_case_of_every_file_gets_a_name_of_its_own() {
    for (arguments, names) in [
        ("a.in --picture new/out.png", &["out-2.png", "out.png"][..]),
        ("a.in --picture new", &["a-2.png", "a.png"]),
        ("a-2.in old/A.txt --picture new/out.png", &["out-A.png", "out-a-2.png"]),
        ("a.in a-2.in old/A.txt --picture new/", &["A_2.png", "a-2.png", "a-2_2.png", "a.png"]),
        ("x/?b=11&m=0 --picture new/", &["_b=11_m=0.png"]),
    ] {
        let sandbox = boards();
        sandbox.run(&format!("mines {arguments}")).ok();
        assert_eq!(sandbox.list("new"), names, "{arguments}");
    }
}

#[test]
fn a_picture_never_replaces_an_input() {
    let sandbox = Sandbox::new().with("board.png", ".*");
    sandbox.run("mines board.png --picture ./board.png").ended(2, "would overwrite the input");
    sandbox.run("mines board.png --picture .").ok();
    assert_eq!(sandbox.list("."), ["board.png", "board_2.png"]);
    assert_eq!(fs::read(sandbox.path("board.png")).unwrap(), b".*");
}

#[test]
fn a_path_that_cannot_take_a_png_is_refused() {
    boards().run("mines a.in --picture out.jpg").ended(2, "pictures are PNG");
    boards().run("mines a.in --picture -").ended(2, "name a file or a folder");
    boards().run("mines a.in --picture a.in/out.png").ended(2, "cannot write a.in/out.png");
}

/// The colour of each of 12 pixels in a row, away from its marks: tiles are 32 pixels, the margin 16.
fn tile_colours(arguments: &str, row: &str) -> Vec<[u8; 3]> {
    let sandbox = Sandbox::new();
    sandbox.feed(&format!("{arguments} --picture out.png"), row).ok();
    let pixels = &sandbox.picture("out.png")[16 + 30];
    assert_eq!(pixels.len(), 2 * 16 + 12 * 32);
    (0..12).map(|col| pixels[16 + 32 * col + 30]).collect()
}

#[test]
fn each_region_has_a_colour_of_its_own() {
    // In each pattern, equal letters stand for equal colours.
    for (arguments, row, pattern) in [
        ("mines", "...*....*.*.", "aabmcddcmwmw"),
        ("dice", "**X*..*X*...", "aapattbpbttt"),
        ("reach", "..#.@.##..#.", "aawfffwwbbwc"),
    ] {
        let colours = tile_colours(arguments, row);
        let pixels = || colours.iter().zip(pattern.chars());
        for (colour, letter) in pixels() {
            assert!(
                pixels().all(|other| (other.0 == colour) == (other.1 == letter)),
                "{arguments}: {colours:?}"
            );
        }
    }
}

#[test]
fn each_move_with_chords_is_drawn_on_its_pixel() {
    let sandbox = Sandbox::new();
    let board = ".....*......\n.*........*.\n............\n";
    let moves = sandbox.feed("mines --chords --clicks --picture out.png", board).ok();
    let pixels = sandbox.picture("out.png");
    let left = (pixels[0].len() - 12 * 32) / 2;
    for (name, colour, [down, across]) in [
        ("open", [0xf2, 0x7d, 0x0c], [6, 6]),
        ("flag", [0xcf, 0x22, 0x2e], [12, 12]),
        ("chord", [0x82, 0x50, 0xdf], [0, 0]),
    ] {
        assert!(moves.contains(name));
        for (row, col) in (0..3).flat_map(|row| (0..12).map(move |col| (row, col))) {
            let is_drawn = pixels[16 + 32 * row + down][left + 32 * col + across] == colour;
            assert_eq!(
                is_drawn,
                moves.contains(&format!("{name} {row},{col}\n")),
                "{name} {row},{col}"
            );
        }
    }
}
