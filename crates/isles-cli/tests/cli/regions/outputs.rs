//! The files that `label` and `clean` write.

use std::fs;

use png::{BitDepth, ColorType};

use super::files::{npy, pbm, png_row, read_npy, tiff};
use super::{column, on};
use crate::sandbox::Sandbox;

#[test]
fn labels_that_do_not_fit_are_an_error_and_leave_the_old_file() {
    let is_dot = |row, col| row % 2 == 0 && col % 2 == 0;
    let sandbox = Sandbox::new()
        .with("all.pbm", pbm([512, 512], 2, is_dot))
        .with("fewer.pbm", pbm([512, 512], 512, |row, col| is_dot(row, col) && row + col > 0))
        .with("out.png", "old");
    sandbox.run("label all.pbm -o out.png").ended(2, "65536 labels do not fit");
    assert_eq!(fs::read(sandbox.path("out.png")).unwrap(), b"old");
    assert_eq!(sandbox.list("."), ["all.pbm", "fewer.pbm", "out.png"]);

    sandbox.run("label fewer.pbm -o out.png").ok();
    assert_eq!(sandbox.run("count out.png --threshold 65534").ok(), "1\n");
}

#[test]
fn a_file_that_fails_late_leaves_no_output() {
    let mut pixels = vec![0_u8; 3 << 20];
    (pixels[0], pixels[(3 << 20) - 1]) = (1, 2);
    let sandbox = Sandbox::new().with("late.npy", npy("|u1", &[3072, 1024], &pixels));
    sandbox
        .run("label late.npy -o out.npy")
        .ended(2, "late.npy: it has more than one non-zero value");
    assert_eq!(sandbox.list("."), ["late.npy"]);
}

#[test]
fn no_output_replaces_another_file_of_the_run() {
    let row = png_row(ColorType::Grayscale, BitDepth::Eight, &[9, 0]);
    let sandbox = Sandbox::new().with("a.png", &row).with("b.png", &row);
    sandbox.run("clean a.png -o ./a.png").ended(2, "overwrite the input");
    sandbox.run("label a.png -o c.png --picture ./c.png").ended(2, "the same file");
    sandbox.run("measure a.png --intensity b.png --picture b.png").ended(2, "the same file");
    sandbox.run("label a.png -o c.jpg").ended(2, "cannot write c.jpg: the extension");
    assert_eq!(sandbox.list("."), ["a.png", "b.png"]);
    assert_eq!(fs::read(sandbox.path("b.png")).unwrap(), row);
}

#[test]
fn separate_pages_are_labelled_apart_and_written_together() {
    let sandbox = Sandbox::new().with("s.tif", tiff(3, &[&[1, 0, 1], &[0, 1, 1]], None));
    sandbox.run("label s.tif --pages each -o out.npy").ok();
    let file = fs::read(sandbox.path("out.npy")).unwrap();
    let (header, labels) = read_npy::<i32>(&file);
    assert!(header.contains("<i4") && header.contains("(2, 1, 3"), "{header}");
    assert_eq!(labels, [1, 0, 2, 0, 1, 1]);
    sandbox.run("label s.tif --pages each -o out.png").ended(2, "cannot hold a volume");
}

#[test]
fn a_clean_mask_keeps_the_polarity() {
    assert_eq!(on("9 0 9 9", "clean - -o - --min-area 2").ok(), "0 0 1 1\n");
    assert_eq!(on("0 9 0 0", "clean - -o - --min-area 2 --dark").ok(), "1 1 0 0\n");
}

#[test]
fn by_value_dropped_pixels_become_the_background_or_else_no_data() {
    let clean =
        |flags| on("5 -7 -7 0.5 0.5", &format!("clean - -o - --by-value --min-area 2 {flags}"));
    assert_eq!(clean("").ok(), "0.0 -7.0 -7.0 0.5 0.5\n");
    assert_eq!(clean("--background 9").ok(), "9.0 -7.0 -7.0 0.5 0.5\n");
    clean("--background none").ended(2, "name one with --background");
    assert_eq!(
        on("ab./.bb", "clean - -o - --by-value --background . --largest 1").ok(),
        ".b.\n.bb\n"
    );

    let sandbox = Sandbox::new().with("land.tif", tiff(6, &[&[4, 0, 0, 255, 3, 3]], Some(b"255")));
    let sieve = |flags| sandbox.run(&format!("clean land.tif --by-value --min-area 2 {flags}"));
    sieve("-o -").ended(2, "255 would be a class");
    assert_eq!(sieve("-o - --background 0").ended(0, "without data"), "0 0 0 0 3 3\n");
    sieve("-o out.tif").ok();
    assert_eq!(column(&sandbox.run("measure out.tif --by-value").ok(), "value"), "0 3");
}

#[test]
fn characters_in_csv_are_a_field_each() {
    let sandbox = Sandbox::new().with("a.txt", "aa,,\nb.\"\"\n");
    let arguments = "clean a.txt --by-value --background . --min-area 2 -o out.csv";
    sandbox.run(arguments).ok();
    assert_eq!(
        fs::read_to_string(sandbox.path("out.csv")).unwrap(),
        "a,a,\",\",\",\"\n.,.,\"\"\"\",\"\"\"\"\n"
    );
    let again = sandbox.run("clean out.csv --by-value -o -").ok();
    assert_eq!(again, "aa,,\n..\"\"\n");
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_sizes_is_a_message_and_leaves_the_old_output() {
    use crate::sandbox::{BINARY, Run};

    let sandbox = Sandbox::new().with("a.txt", "10".repeat(1000));
    let sandbox = sandbox.with("out.npy", "old");
    let script = r#"ulimit -f 1; exec "$0" label a.txt -o out.npy"#;
    Run::of(sandbox.program("sh").args(["-c", script, BINARY])).ended(2, "cannot write out.npy");
    assert_eq!(fs::read(sandbox.path("out.npy")).unwrap(), b"old");
}
