//! `isles dice` on photographs.

use png::{BitDepth, ColorType};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const WIDTH: usize = 320;
const HEIGHT: usize = 80;

/// 0 for the table, 1 for a die 50 pixels wide that starts at column `left`, 2 for its three pips.
fn cells(left: i32) -> impl Iterator<Item = usize> {
    (0..WIDTH * HEIGHT).map(move |index| {
        let (row, col) = ((index / WIDTH) as i32 - 15, (index % WIDTH) as i32 - left);
        let on_pip = |at: i32| (row - at).pow(2) + (col - at).pow(2) < 20;
        usize::from((0..50).contains(&row) && (0..50).contains(&col))
            + usize::from([12, 25, 38].into_iter().any(on_pip))
    })
}

/// A PNG with these bytes for the table, the die and the pips.
fn png(left: i32, colour: ColorType, depth: BitDepth, pixels: [&[u8]; 3]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[20, 90, 40, 250, 250, 250, 200, 0, 0]);
    }
    let bytes: Vec<u8> = cells(left).flat_map(|cell| pixels[cell]).copied().collect();
    encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
    file
}

fn grey(left: i32) -> Vec<u8> {
    png(left, ColorType::Grayscale, BitDepth::Eight, [&[70], &[240], &[10]])
}

#[test]
fn every_kind_of_pixel_gives_the_same_throw() {
    let files = [
        grey(100),
        png(100, ColorType::Grayscale, BitDepth::Sixteen, [&[4, 0], &[15, 255], &[0, 90]]),
        png(100, ColorType::Indexed, BitDepth::Eight, [&[0], &[1], &[2]]),
        png(100, ColorType::GrayscaleAlpha, BitDepth::Eight, [&[0, 0], &[0, 255], &[255, 255]]),
    ];
    for file in files {
        assert_eq!(Sandbox::new().feed("dice", file).ok(), "Throw 1\n3\n\n");
    }
}

#[test]
fn json_gives_the_box_the_value_and_the_doubt() {
    let found = Sandbox::new().feed("dice --format jsonl", grey(100)).json();
    let die = &found[0]["dice"][0];
    assert_eq!(
        (&found[0]["pips"], &die["value"], &die["warnings"]),
        (&json!([3]), &json!(3), &json!([]))
    );
    assert!(die["doubt"].as_f64().unwrap() < 0.25);
    for (edge, wanted) in
        [("row_start", 15), ("row_stop", 65), ("col_start", 100), ("col_stop", 150)]
    {
        assert!(die["box"][edge].as_u64().unwrap().abs_diff(wanted) <= 2, "{die}");
    }
}

#[test]
fn a_doubt_goes_to_standard_error_into_the_json_and_into_the_status() {
    let run = Sandbox::new().feed("dice --format jsonl", grey(-10));
    let found: Value = serde_json::from_str(&run.ended(1, "touches the frame")).unwrap();
    assert_eq!(found["dice"][0]["warnings"], json!(["touches_frame"]));
    assert_eq!((&found["sure"], &found["left_out"]), (&json!(false), &json!([])));
    let empty = Sandbox::new().feed("dice", grey(1000));
    assert_eq!(empty.ended(0, "no dice were found"), "Throw 1\n\n\n");
}

#[test]
fn the_drawings_mark_the_die() {
    let sandbox = Sandbox::new().with("throw.png", grey(100));
    let shown = sandbox.run("dice throw.png --show --picture marked.png").ok();
    assert!(shown.contains("* * 3 * *"), "{shown}");
    let picture = sandbox.picture("marked.png");
    let is_marked =
        |row: usize, col: usize| picture[row][col][1] > picture[row][col][0].saturating_add(60);
    assert!((146..153).any(|col| is_marked(40, col)), "the box");
    assert!([12, 25, 38].iter().all(|at| is_marked(15 + at, 105 + at)), "the pips");
    assert_eq!(picture[40][250], [70; 3]);
}

#[test]
fn bad_photographs_are_named_and_the_rest_are_read() {
    let sandbox = Sandbox::new()
        .with("cut.png", &grey(100)[..60])
        .with("phone.heic", b"\0\0\0\x18ftypheic")
        .with("text.jpg", "*X*\n");
    assert!(sandbox.run("dice cut.png text.jpg").ended(2, "cut short").ends_with("Throw 1\n1\n\n"));
    sandbox.run("dice phone.heic").ended(2, "HEIC");
    sandbox.run("dice text.jpg --input-format photo").ended(2, "not a photograph");
}
