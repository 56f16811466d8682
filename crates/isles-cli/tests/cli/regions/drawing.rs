//! `--show` and `--picture`.

use super::files::{npy, tiff};
use super::on;
use crate::sandbox::Sandbox;

#[test]
fn a_sketch_tells_kept_from_dropped_and_stays_out_of_data() {
    let sketch = "1 1 . -\n. . . .\n. 2 2 .\n";
    let show = |command| on("1101/0000/0110", &format!("{command} - --show --min-area 2"));
    assert_eq!(show("count").ok(), format!("{sketch}2\n"));
    assert!(show("measure").ended(0, sketch).starts_with("file,"));
    assert_eq!(show("label -o -").ended(0, sketch), "1 1 0 0\n0 0 0 0\n0 2 2 0\n");
    assert_eq!(on(&"10".repeat(200), "count - --show").ended(0, "use --picture"), "200\n");
}

#[test]
fn a_volume_shows_its_middle_plane() {
    let volume = npy("|u1", &[3, 1, 3], &[1_u8, 0, 0, 0, 0, 1, 0, 0, 0]);
    assert_eq!(Sandbox::new().feed("count - --show", volume).ok(), ". . 2\n2\n");
}

#[test]
fn a_picture_has_regions_in_colour_with_numbers_and_dropped_ones_in_grey() {
    let sandbox = Sandbox::new().with("row.txt", "1101011");
    sandbox.run("count row.txt --min-area 2 --picture out.png").ok();
    let pixels = sandbox.picture("out.png");
    let side = pixels.len();
    assert_eq!(pixels[0].len(), 7 * side);
    let [first, ground, dropped, second] = [0, 2, 3, 6].map(|col| pixels[1][col * side + side / 2]);
    let is_grey = |[red, green, blue]: [u8; 3]| red == green && green == blue;
    assert!(!is_grey(first) && !is_grey(second) && first != second);
    assert!(ground == [0; 3] && is_grey(dropped) && dropped != ground);
    let has_number = |span: std::ops::Range<usize>| {
        let mut pixels = pixels.iter().flat_map(|row| &row[span.start * side..span.end * side]);
        pixels.any(|&pixel| pixel == [255; 3])
    };
    assert_eq!([0..2, 2..5, 5..7].map(has_number), [true, false, true]);
}

#[test]
fn every_file_and_page_gets_a_picture() {
    let sandbox =
        Sandbox::new().with("a.txt", "10").with("s.tif", tiff(2, &[&[1, 0], &[0, 1]], None));
    sandbox.run("measure a.txt s.tif --pages each --picture check/").ok();
    assert_eq!(sandbox.list("check"), ["a.png", "s-2.png", "s.png"]);
}
