//! Which pixels make up regions, and which of those survive.

use png::{BitDepth, ColorType};

use super::files::{fortran_npy, npy, png_row, tiff};
use super::{column, labels, on};
use crate::sandbox::Sandbox;

#[test]
fn regions_are_numbered_in_row_major_order_whatever_the_file_has() {
    let wanted = "0 0 0 1/2 0 0 0";
    assert_eq!(labels(npy("|u1", &[2, 4], &[0_u8, 0, 0, 1, 1, 0, 0, 0]), ""), wanted);
    assert_eq!(labels(fortran_npy(&[2, 4], &[0, 1, 0, 0, 0, 0, 1, 0]), ""), wanted);
}

#[test]
fn a_grid_of_several_values_is_ambiguous() {
    for flag in ["--threshold", "--by-value"] {
        assert_eq!(on("0 2 1/0 0 0", "count -").ended(2, flag), "");
    }
    on("#./.#", "count -").ended(2, "--foreground");
    assert_eq!(on("0 7 0 7", "count -").ok(), "2\n");
    assert_eq!(on("0 7 0 7 7", "measure - --dark").ok().lines().count(), 3);
}

#[test]
fn a_threshold_need_not_fit_the_type() {
    let bytes = npy("|u1", &[1, 5], &[0_u8, 255, 0, 1, 2]);
    let signed = npy("|i1", &[1, 5], &[-128_i8, 0, -1, 127, -2]);
    for (file, flags, wanted) in [
        (&bytes, "-1", "1 1 1 1 1"),
        (&bytes, "-0.5 --dark", "0 0 0 0 0"),
        (&bytes, "1.9", "0 1 0 0 2"),
        (&bytes, "256", "0 0 0 0 0"),
        (&bytes, "1e9 --dark", "1 1 1 1 1"),
        (&signed, "-1", "0 1 0 2 0"),
        (&signed, "-1.5", "0 1 1 1 0"),
        (&signed, "-129", "1 1 1 1 1"),
        (&signed, "-128 --dark", "1 0 0 0 0"),
    ] {
        assert_eq!(labels(file, &format!("--threshold {flags}")), wanted, "{flags}");
    }
    on("1", "count - --threshold nan").ended(2, "a number");
}

#[test]
fn nan_belongs_to_no_region_on_either_side() {
    let floats = npy("<f4", &[1, 5], &[0.1, f32::NAN, 0.1, 0.9, 0.8]);
    assert_eq!(labels(&floats, "--threshold 0.1"), "0 0 0 1 1");
    assert_eq!(labels(&floats, "--threshold 0.1 --dark"), "1 0 2 0 0");
    assert_eq!(labels(&floats, "--threshold otsu"), "0 0 0 1 1");
    assert_eq!(labels(&floats, "--by-value --background nan"), "1 0 2 3 4");
    assert_eq!(labels(&floats, "--by-value --background 0.1"), "0 0 0 1 2");
}

#[test]
fn otsu_leaves_out_the_pixels_without_data() {
    let file = tiff(8, &[&[10, 30, 10, 30, 255, 255, 255, 255]], Some(b"255"));
    assert_eq!(labels(file, "--threshold otsu"), "0 1 0 2 0 0 0 0");
}

#[test]
fn values_are_compared_in_full() {
    let by_value = |file| labels(file, "--by-value");
    assert_eq!(by_value(npy(">u2", &[1, 4], &[1, 1, 0, 256].map(u16::to_be))), "1 1 0 2");
    assert_eq!(by_value(npy("|b1", &[1, 5], &[1_u8, 2, 255, 0, 4])), "1 1 1 0 2");
    assert_eq!(by_value(npy("<f8", &[1, 5], &[0.5, 0.5, -0.0, 1.2, 1.7])), "1 1 0 2 3");
    let wide = png_row(ColorType::Grayscale, BitDepth::Sixteen, &[1, 0, 1, 1, 0, 0, 0, 1]);
    assert_eq!(by_value(wide), "1 2 0 3");
    assert_eq!(by_value(png_row(ColorType::Indexed, BitDepth::Eight, &[1, 2, 0, 1])), "1 2 0 3");
}

#[test]
fn colours_and_characters_are_values_too() {
    let colours = png_row(ColorType::Rgb, BitDepth::Eight, &[255, 255, 255, 0, 0, 9, 0, 0, 0]);
    let measure = |flags| Sandbox::new().feed(&format!("measure - --by-value {flags}"), &colours);
    assert_eq!(column(&measure("").ok(), "value"), "#ffffff #000009");
    assert_eq!(column(&measure("--background #FFFFFF").ok(), "value"), "#000009 #000000");
    measure("--background 255").ended(2, "colours such as #ffffff");

    assert_eq!(column(&on("aa0/-é0", "measure - --by-value").ok(), "value"), "a '- é");
    assert_eq!(labels("aa0\n-b0\n", "--by-value --background -"), "1 1 2/0 3 2");
    assert_eq!(labels("a-b+\n", "--foreground -+"), "0 1 0 2");
}

#[test]
fn a_background_that_no_pixel_could_have_is_an_error() {
    let bytes = Sandbox::new().with("a.npy", npy("|u1", &[1, 2], &[0_u8, 255]));
    for value in ["-1", "256", "0.5", "white"] {
        let run = bytes.run(&format!("count a.npy --by-value --background {value}"));
        run.ended(2, "is not among its values, which are numbers of type u8");
    }
    let scan = "P1 2 1 0 1";
    on(scan, "count - --by-value --background 255").ended(2, "from 0 to 1");
}

#[test]
fn a_no_data_value_replaces_the_default_background_and_is_never_filled() {
    let ring = tiff(3, &[&[1, 1, 1, 1, 255, 1, 1, 1, 0]], Some(b"255"));
    assert_eq!(labels(&ring, "--by-value"), "1 1 1/1 0 1/1 1 2");
    assert_eq!(labels(&ring, "--by-value --background 1"), "0 0 0/0 0 0/0 0 1");
    assert_eq!(labels(&ring, "--fill-holes"), "1 1 1/1 0 1/1 1 0");
}

#[test]
fn a_black_shape_on_a_transparent_ground_is_foreground() {
    let shape = png_row(ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 255, 0, 0, 0, 128]);
    assert_eq!(labels(shape, ""), "1 0 2");
}

#[test]
fn pages_are_a_volume_or_separate_pictures_as_the_user_says() {
    let stack = Sandbox::new().with("s.tif", tiff(3, &[&[1, 0, 1], &[1, 1, 1], &[0, 1, 0]], None));
    stack.run("count s.tif").ended(2, "--pages");
    stack.run("count s.tif --connectivity 8").ended(2, "--pages");
    assert_eq!(stack.run("count s.tif --pages volume").ok(), "1\n");
    assert_eq!(stack.run("count s.tif --connectivity 6").ok(), "1\n");
    assert_eq!(
        stack.run("count s.tif --pages each").ended(0, "s.tif: page 1: everything"),
        "2\ts.tif[0]\n1\ts.tif[1]\n1\ts.tif[2]\n"
    );
}

#[test]
fn a_bad_page_is_named_after_the_answers_before_it() {
    let run = Sandbox::new().feed("count - --pages each", tiff(2, &[&[1, 0], &[1, 2]], None));
    assert_eq!(run.ended(2, "<stdin>: page 1: it has more"), "1\t-[0]\n");
}

#[test]
fn holes_use_the_complementary_connectivity() {
    let diamond = "010\n101\n010\n";
    assert_eq!(labels(diamond, "--fill-holes"), "0 1 0/1 1 1/0 1 0");
    assert_eq!(labels(diamond, "--fill-holes --connectivity 4"), "0 1 0/2 0 3/0 4 0");
}

#[test]
fn cleaning_runs_in_its_own_order_with_inclusive_limits() {
    let grid = "1111100\n0000000\n0101100\n0000000\n0110100\n0000000\n";
    let areas =
        |flags| column(&Sandbox::new().feed(&format!("measure - {flags}"), grid).ok(), "area");
    assert_eq!(areas("--min-area 2"), "5 2 2");
    assert_eq!(areas("--max-area 2"), "1 2 2 1");
    assert_eq!(areas("--largest 3 --drop-border"), "1 2 2");
    assert_eq!(labels("1 0 1 1 1", "--min-area 2"), "0 0 1 1 1");
}

#[test]
fn an_extreme_result_comes_with_a_warning() {
    assert_eq!(on("00/00", "count -").ended(0, "nothing is foreground"), "0\n");
    assert_eq!(on("11/11", "count -").ended(0, "everything is foreground"), "1\n");
    assert_eq!(
        on("101", "count - --min-area 2").ended(0, "cleaning leaves nothing of 2 regions"),
        "0\n"
    );
    on("0,1,2,3/1,1,0,1/0,0,0,1", "count -").ended(2, "header");
}

#[test]
fn flags_that_conflict_or_do_not_suit_the_grid_say_why() {
    for (flags, why) in [
        ("--by-value --threshold 1", "cannot go with"),
        ("--by-value --foreground 1", "cannot go with"),
        ("--threshold 1 --foreground 1", "cannot go with"),
        ("--by-value --dark", "--dark cannot go with --by-value"),
        ("--foreground 1 --dark", "--foreground cannot go with --dark"),
        ("--sieve 2", "--sieve needs --by-value"),
        ("--wrap all --fill-holes", "--fill-holes cannot go with --wrap"),
        ("--pages each --wrap row --with axes", "--with axes cannot go with --wrap"),
        ("--by-value --with parent", "needs a mask"),
        ("--background 1", "add --by-value"),
        ("--pages each --connectivity 6", "4 or 8"),
        ("--pages volume --connectivity 8", "6, 18 or 26"),
        ("--pages volume --with perimeter", "2-D"),
        ("--connectivity 26", "it is a picture"),
        ("--connectivity 5", "expected 4 or 8"),
        ("--min-area 3 --max-area 2", "no region could be kept"),
        ("--min-area -1", "not negative"),
        ("-", "only once"),
        ("--intensity -", "only once"),
    ] {
        assert_eq!(on("10/01", &format!("measure - {flags}")).ended(2, why), "");
    }
    on("P1 1 1 0", "count - --foreground x").ended(2, "whole numbers from 0 to 1");
}
