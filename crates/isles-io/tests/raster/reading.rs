//! Files from other programs, and the views of them.

use std::path::Path;

use isles_io::raster::{
    Error, Format, Options, Order, Raster, Remedy, Samples, Section, Slab, View,
};
use png::ColorType;

use crate::support::*;

const MASK: View = View::Mask { dark: false };
const DARK: View = View::Mask { dark: true };

/// Checks the files that start with `prefix`, read whole and in slabs of every small height.
fn check<T: ToString>(prefix: &str, view: View<'_>, expected: impl IntoIterator<Item = T>) {
    let expected: Vec<_> = expected.into_iter().map(|pixel| pixel.to_string()).collect();
    for (name, bytes) in files(prefix) {
        for layers in [1, 2, 7, usize::MAX] {
            let mut reader = open(&bytes).into_row_major().unwrap();
            assert!(reader.header().shape.ends_with(&[ROWS, COLS]), "{name}");
            let (mut slab, mut parts) = (Slab::default(), Vec::new());
            while reader.read(view, layers, &mut slab).unwrap() {
                parts.push(spelled(&slab));
            }
            assert_eq!(parts.join(" "), expected.join(" "), "{name} by {layers}");
        }
    }
}

#[test]
fn grey_keeps_its_range_with_black_as_zero() {
    let kinds = [
        ("grey1-", 1),
        ("grey1.", 1),
        ("grey4", 4),
        ("grey8", 8),
        ("grey12", 12),
        ("grey16", 16),
        ("grey64", 64),
    ];
    for (prefix, bits) in kinds {
        check(prefix, View::Grey, pattern(bits, 0));
        assert_eq!(open(file(prefix)).header().max_value, Some(u64::MAX >> (64 - bits)));
    }
    check("grey1-", MASK, pattern(1, 0));
    check("grey1-", DARK, pattern(1, 0).iter().map(|bit| 1 - bit));
}

#[test]
fn signed_and_float_samples() {
    check("signed16", View::Grey, pattern(16, 0).iter().map(|&bits| bits as i16));
    check("float", View::Value, pattern(8, 0).iter().map(|&bits| bits as f64 / 8.0 - 9.0));
    let halves = [0x0001, 0xFC00, 0x7E00, 0x7BFF].map(u16::to_le_bytes).concat();
    assert_eq!(
        pixels(npy("'<f2'", "False", "(4,)", &halves), View::Grey),
        "0.000000059604645 -inf - 65504"
    );
}

#[test]
fn colours_are_packed_or_weighed() {
    for bits in [8, 16] {
        let [red, green, blue] = [0, 1, 2].map(|layer| pattern(bits, layer));
        let colours = || (0..ROWS * COLS).map(|at| (red[at], green[at], blue[at]));
        let prefix = format!("colour{bits}");
        check(&prefix, View::Value, colours().map(|(r, g, b)| (r << bits | g) << bits | b));
        let luminance = |(r, g, b)| ((299 * r + 587 * g + 114 * b) as f64 / 1000.0).round();
        check(&prefix, View::Grey, colours().map(luminance));
    }
}

#[test]
fn palettes_keep_indices_of_equal_colour_apart() {
    check("palette", View::Value, pattern(2, 0));
    check(
        "palette",
        View::Grey,
        pattern(2, 0).iter().map(|&index| [255, 0, 0, 76][index as usize]),
    );
    assert_refused(png_row(ColorType::Indexed, &[0, 1], &[9; 3], &[]), "palette index is 1");
}

#[test]
fn a_bmp_palette_must_end_before_the_pixels() {
    let mut bytes = file("palette.bmp");
    bytes[10] -= 4;
    assert_refused(bytes, "palette overlaps");
}

#[test]
fn a_bmp_index_must_be_in_the_palette() {
    let mut bytes = file("palette.bmp");
    // The number of colours in use.
    bytes[46..50].copy_from_slice(&2_u32.to_le_bytes());
    assert_refused(bytes, "a palette index");
}

#[test]
fn volumes_in_pages_and_in_fortran_order() {
    check("volume", View::Value, (0..3).flat_map(|layer| pattern(8, layer)));
    let slab = open(file("volume-fortran")).read_all(View::Value).unwrap();
    assert_eq!((slab.order, &slab.shape[..2]), (Order::ColumnMajor, &[3, 18][..]));
}

#[test]
fn jpeg_is_upright_and_close_to_its_original() {
    for (name, bytes) in files("ramp") {
        let picture = open(&bytes).read_picture([0; 3]).unwrap();
        assert_eq!((picture.height, picture.width), (ROWS, COLS), "{name}");
        for (at, &level) in picture.rgb.iter().enumerate() {
            let expected = 9 * (at / 3 / COLS) + 4 * (at / 3 % COLS);
            assert!(expected.abs_diff(level.into()) <= 4, "{name} at {at}");
        }
    }
}

#[test]
fn a_pixel_without_one_intensity_is_refused() {
    for name in ["palette.png", "palette.tif", "grey4-white-is-zero"] {
        let options = Options { as_intensity: true, ..Options::default() };
        let read = |options| open_with(&file(name), options).unwrap().read_all(View::Grey);
        let outcome = read(options);
        assert!(matches!(outcome, Err(Error::Unsettled { remedy: Remedy::StoredOrShown, .. })));
        assert!(read(Options { stored_values: true, ..options }).is_ok());
        assert!(read(Options::default()).is_ok());
    }
}

#[test]
fn a_header_says_whether_its_values_are_those_that_were_saved() {
    assert!(open(file("ramp-progressive")).header().is_lossy);
    assert!(!open(file("palette.tif")).header().is_lossy);
}

#[test]
fn other_kinds_of_jpeg_are_refused_by_name() {
    let original = file("ramp-turned");
    let frame = original.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    for (marker, bits, cause) in [(0xC9, 8, "arithmetic"), (0xC1, 12, "a JPEG of 12 bits")] {
        let mut bytes = original.clone();
        (bytes[frame + 1], bytes[frame + 4]) = (marker, bits);
        assert_refused(bytes, cause);
    }
}

#[test]
fn a_mask_has_one_value_beside_black() {
    let rgb = |row: &[u8]| png_row(ColorType::Rgb, row, &[], &[]);
    assert_eq!(pixels(rgb(&[0, 0, 1, 0, 0, 0]), MASK), "1 0");
    assert_eq!(fault(rgb(&[0, 0, 1, 1, 0, 0]), MASK), Error::Ambiguous.to_string());
    let white_first = png_row(ColorType::Indexed, &[0, 1, 2], &[9, 9, 9, 0, 0, 0, 9, 9, 9], &[]);
    assert_eq!(pixels(&white_first, MASK), "1 0 1");
    assert_eq!(pixels(&white_first, DARK), "0 1 0");

    let (mut reader, mut slab) = (open("0 7\n3 0"), Slab::default());
    assert!(reader.read(MASK, 1, &mut slab).unwrap());
    assert!(matches!(reader.read(MASK, 1, &mut slab), Err(Error::Ambiguous)));
}

#[test]
fn a_shape_on_a_transparent_ground_is_foreground_even_if_black() {
    let with_alpha = |row: &[u8]| png_row(ColorType::GrayscaleAlpha, row, &[], &[]);
    for view in [MASK, DARK] {
        assert_eq!(pixels(with_alpha(&[7, 0, 0, 255, 0, 1]), view), "- 1 1");
        assert_eq!(pixels(png_row(ColorType::Indexed, &[0, 1], &[0; 6], &[0]), view), "- 1");
        assert_eq!(pixels(png_row(ColorType::Grayscale, &[5, 0], &[], &[0, 5]), view), "- 1");
    }
    assert_eq!(pixels(with_alpha(&[7, 0, 0, 255, 9, 255]), MASK), "- 0 1");
    assert_eq!(pixels(with_alpha(&[0, 255, 0, 255]), MASK), "0 0");
}

#[test]
fn pictures_scale_narrow_samples_and_stretch_wide_ones() {
    let reds = |bytes: &[u8]| -> Vec<u8> {
        open(bytes).read_picture([77; 3]).unwrap().rgb.into_iter().step_by(3).collect()
    };
    assert_eq!(reds(b"P2 2 1 15  1 15"), [17, 255]);
    assert_eq!(reds(b"1000 1100 nan 1500"), [0, 51, 77, 255]);
    let middle: Vec<u8> = pattern(8, 1).iter().map(|&level| level as u8).collect();
    assert_eq!(reds(&file("volume-pages")), middle);
}

#[test]
fn netpbm_in_all_its_forms() {
    assert_eq!(pixels("P1\n# note\n3 1\n101\n", View::Grey), "0 1 0");
    assert_eq!(pixels("P2 2 1 300 #note\n 300 0", View::Grey), "300 0");
    assert_eq!(pixels("P3 1 1 255 0 1 2", View::Value), "258");
    assert_eq!(pixels("P5 2 1 255\n\n#", View::Grey), "10 35");
    let pam = "P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 9\n\
               TUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x05\0\x04\x09";
    assert_eq!(pixels(pam, View::Grey), "- 4");
    assert_refused("P5 1 1 9\n!", "the largest allowed is 9");
    assert_refused("P5 1 1 255\n!P5 1 1 255\n!", "several pictures");
    assert_refused("P5 1 1 255\r\n!", "more data than its header");
    assert_refused("P5 60000 60000 255\n!", "cut short");
}

#[test]
fn npy_shapes_and_types() {
    assert_eq!(pixels(npy("'|b1'", "False", "(4,)", &[1, 2, 255, 0]), View::Value), "1 1 1 0");
    assert_eq!(pixels(npy("'|i1'", "True", "(2, 2)", &[1, 2, 3, 255]), View::Value), "1 3 2 -1");
    for (shape, expected) in [("(0, 5)", [0, 5]), ("(5, 0)", [5, 0])] {
        assert_eq!(read(npy("'<f8'", "False", shape, &[]), MASK).shape, expected);
    }
    assert_refused(npy("'<c8'", "False", "(1,)", &[0; 8]), "complex numbers");
    assert_refused(npy("[('a', '<i4')]", "False", "(1,)", &[0; 4]), "records");
    assert_refused(npy("'|u1'", "False", "(1, 1, 1, 1)", &[0]), "4 dimensions");
    assert_refused(npy("'|u1'", "False", "(99999, 99999)", &[0]), "cut short");
}

#[test]
fn content_outranks_the_extension_and_an_option_outranks_both() {
    let format = |bytes: &[u8], name: &str, format| {
        let options = Options { format, ..Options::default() };
        Raster::from_bytes(bytes.into(), Some(Path::new(name)), options)
            .map(|raster| raster.format())
    };
    assert_eq!(format(&file("grey1.png"), "a.jpg", None).unwrap(), Format::Png);
    assert_eq!(format(b"P1 P2", "a", Some(Format::Text)).unwrap(), Format::Text);
    assert!(format(b"<html>", "a.png", None).unwrap_err().to_string().contains("PNG"));
    assert_refused("", "empty");
    assert_refused([1, 2, 3, 0, 0], "unknown");
    assert_refused(b"\x1f\x8b\x08", "gzip");
    for (_, bytes) in files("animation") {
        assert_refused(bytes, "an animation");
    }
}

#[test]
fn a_stream_fits_in_a_limit_that_the_whole_grid_does_not() {
    let options = Options { memory_limit: 3 << 20, ..Options::default() };
    let raster = Raster::from_bytes(file("large-group4"), None, options).unwrap();
    let whole = raster.reader(Section::Page(0)).unwrap().read_all(MASK);
    assert!(matches!(whole, Err(Error::OverLimit { limit, .. }) if limit == 3 << 20));

    let (mut reader, mut slab, mut rows) =
        (raster.reader(Section::Page(0)).unwrap(), Slab::default(), 0);
    let (marked, blank) = ([vec![1; 2001], vec![0; 999]].concat(), vec![0; 3000]);
    while reader.read_next(MASK, &mut slab).unwrap() {
        let Samples::U8(pixels) = &slab.pixels else { panic!("a mask is of u8") };
        for row in pixels.chunks(3000) {
            assert!(row == if rows < 1000 { &marked } else { &blank }, "row {rows}");
            rows += 1;
        }
    }
    assert_eq!(rows, 1500);
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_can_be_read_twice() {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    let (output, mut input) = std::io::pipe().unwrap();
    input.write_all("0 1\n".repeat(2000).as_bytes()).unwrap();
    drop(input);
    let path = format!("/dev/fd/{}", output.as_raw_fd());
    let raster = Raster::open(Path::new(&path), Options::default()).unwrap();
    for _ in 0..2 {
        let slab = raster.reader(Section::Page(0)).unwrap().read_all(MASK).unwrap();
        assert_eq!(slab.pixels, Samples::U8([0, 1].repeat(2000)));
    }
}

#[test]
fn billions_of_empty_planes_are_refused() {
    let bytes = npy("'<u8'", "True", "(4000000000, 3, 0)", &[]);
    assert!(matches!(open_with(&bytes, Options::default()), Err(Error::Unsupported(_))));
}
