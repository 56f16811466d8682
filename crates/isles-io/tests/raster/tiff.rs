//! The layouts and fields of TIFF.

use isles_io::raster::{Content, Number, Options, Raster, Section, View};

use crate::support::*;
use crate::tiff_builder::*;

#[test]
fn all_eight_orientations() {
    let upright = [
        "1 2 3 4 5 6",
        "3 2 1 6 5 4",
        "6 5 4 3 2 1",
        "4 5 6 1 2 3",
        "1 4 2 5 3 6",
        "4 1 5 2 6 3",
        "6 3 5 2 4 1",
        "3 6 2 5 1 4",
    ];
    for (orientation, expected) in (1..).zip(upright) {
        assert_eq!(pixels(plain().with(274, &[orientation]).file(), View::Grey), expected);
    }
    let georeferenced = plain().with(274, &[3]).text(34737, "WGS 84|").file();
    assert_eq!(pixels(georeferenced, View::Grey), upright[0]);
}

#[test]
fn thumbnails_are_not_pages_and_masks_hide_pixels() {
    let thumbnail = Page::new(1, &[9]).with(254, &[1]);
    let mask = Page::new(2, &[0b1010_0000, 0b0110_0000]).with(256, &[3]).with(258, &[1]);
    let mask = mask.with(254, &[4]).with(262, &[4]);
    assert_eq!(
        pixels(tiff(&[thumbnail.clone(), plain(), mask, thumbnail]), View::Grey),
        "1 - 3 - 5 6"
    );
}

#[test]
fn pages_of_different_sizes_are_read_singly_but_are_no_volume() {
    let bytes = tiff(&[plain(), Page::new(1, &[9])]);
    assert_refused(&bytes, "page 1 differs from page 0 in size");
    let raster = Raster::from_bytes(bytes, None, Options::default()).unwrap();
    assert_eq!(
        spelled(&raster.reader(Section::Page(1)).unwrap().read_all(View::Grey).unwrap()),
        "9"
    );
    assert!(raster.reader(Section::Page(2)).is_err());
}

#[test]
fn no_data_is_absent_and_fills_sparse_strips() {
    assert_eq!(pixels(plain().text(42113, "5.0").file(), View::Value), "1 2 3 4 - 6");
    assert_eq!(
        pixels(plain().text(42113, "5").with(262, &[0]).file(), View::Grey),
        "254 253 252 251 - 249"
    );
    let sparse = plain().with(278, &[1]).with(273, &[0, 8]).with(279, &[0, 3]);
    assert_eq!(pixels(sparse.clone().file(), View::Value), "0 0 0 1 2 3");
    assert_eq!(pixels(sparse.text(42113, "255").file(), View::Value), "- - - 1 2 3");
}

#[test]
fn an_extreme_no_data_value_is_matched_however_it_was_rounded() {
    for (pixel, declared, read) in [
        (f32::MIN, "-3.40282e+38", "-"),
        (f32::MIN, "-3.403e+38", "-"),
        (-3.402_823e38, "-3.40282306073709653e+38", "-"),
        (-1.5, "-3.40282e+38", "-1.5"),
    ] {
        let page =
            Page::new(1, &pixel.to_le_bytes()).with(256, &[1]).with(258, &[32]).with(339, &[3]);
        assert_eq!(pixels(page.text(42113, declared).file(), View::Value), read);
    }
}

#[test]
fn the_length_of_a_raw_strip_may_be_missing_or_overstated() {
    for lengths in [&[][..], &[0], &[9999]] {
        let bytes = plain().with(273, &[8]).with(279, lengths).file();
        assert_eq!(pixels(bytes, View::Value), "1 2 3 4 5 6");
    }
}

#[test]
fn georeferencing_is_kept_and_no_data_only_with_values() {
    let bytes = plain().text(34737, "WGS 84|").text(42113, "5").file();
    let values = rewrite(&bytes, "tif").unwrap();
    let header = open(&bytes).header().clone();
    let labels = write("tif", &header, Content::Labels { count: 5 }, &[5; 6], None).unwrap();
    for (output, no_data) in [(values, Some(Number::Integer(5))), (labels, None)] {
        assert!(output.windows(7).any(|text| text == b"WGS 84|"));
        assert_eq!(open(output).header().no_data, no_data);
    }
    assert_eq!(pixels(rewrite(&bytes, "png").unwrap(), View::Value), "1 2 3 4 - 6");
}

#[test]
fn other_kinds_are_refused_by_name() {
    let described = |text| plain().text(270, text);
    for (page, cause) in [
        (plain().with(259, &[34712]), "JPEG 2000"),
        (plain().with(262, &[5]), "CMYK"),
        (plain().with(339, &[6]), "complex"),
        (plain().with(277, &[2]), "2 channels (0, 1)"),
        (plain().with(262, &[2]).with(277, &[3]).with(258, &[5, 6, 5]), "differ in type"),
        (described(r#"{"shape": [2, 2, 2, 3]}"#), "hyperstack of shape"),
    ] {
        assert_refused(page.file(), cause);
    }
}

#[test]
fn lies_are_caught_before_any_pixel_is_read() {
    let mut looped = plain().file();
    let link = looped.len() - 4;
    looped.copy_within(4..8, link);
    // As in ImageJ's files, the pixels follow the directory.
    let endless = plain().text(270, "ImageJ=1.54\nimages=9999999\n").with(273, &[200]);
    let huge = || plain().with(256, &[60_000]).with(257, &[60_000]);
    for (bytes, cause) in [
        (looped, "loop"),
        (huge().file(), "cut short"),
        (huge().with(259, &[8]).file(), "cut short"),
        (huge().with(278, &[1]).file(), "lists fewer"),
        ([endless.file(), vec![0; 200]].concat(), "cut short"),
    ] {
        let message = open_with(&bytes, Options::default()).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
