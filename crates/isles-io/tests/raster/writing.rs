//! What is written reads back the same, and what does not fit is refused.

use std::io::Cursor;

use isles_io::raster::{Content, Header, Meaning, Order, SampleType, View, Writer, write_rgb_png};
use png::ColorType;

use crate::support::*;

fn header(shape: &[usize]) -> Header {
    Header::new(shape, SampleType::U8).unwrap()
}

#[test]
fn values_survive_every_format_that_can_hold_them() {
    let kinds = ["grey", "signed", "float", "colour", "palette", "volume"];
    for (name, bytes) in kinds.into_iter().flat_map(files) {
        let before = open(&bytes).header().clone();
        let (is_flat, is_colour) = (before.shape.len() == 2, before.meaning == Meaning::Colour);
        let is_picture = is_flat && matches!(before.sample, SampleType::U8 | SampleType::U16);
        let formats = [
            ("tif", true),
            ("npy", !is_colour),
            ("png", is_picture),
            ("pnm", is_picture),
            ("csv", is_flat && !is_colour),
        ];
        for (format, fits) in formats {
            let written = rewrite(&bytes, format);
            assert_eq!(written.is_ok(), fits, "{name} as {format:?}");
            let Ok(written) = written else { continue };
            assert_eq!(
                pixels(&written, View::Value),
                pixels(&bytes, View::Value),
                "{name} as {format:?}"
            );
            if matches!(format, "tif" | "png") {
                assert_eq!(open(&written).header().sample, before.sample);
                assert_eq!(
                    pixels(&written, View::Grey),
                    pixels(&bytes, View::Grey),
                    "{name} as {format:?}"
                );
            }
        }
    }
    assert_eq!(rewrite("é#\r\n#.".as_bytes(), "txt").unwrap(), "é#\n#.\n".as_bytes());
}

#[test]
fn transparent_pixels_stay_transparent() {
    for (bytes, expected) in [
        (png_row(ColorType::Rgba, &[0, 1, 2, 9, 4, 5, 6, 0], &[], &[]), "258 -"),
        (png_row(ColorType::Grayscale, &[3, 5], &[], &[0, 5]), "3 -"),
        (png_row(ColorType::Indexed, &[0, 1], &[0; 6], &[255, 0]), "0 -"),
    ] {
        for format in ["png", "tif"] {
            assert_eq!(pixels(rewrite(&bytes, format).unwrap(), View::Value), expected);
        }
    }
}

#[test]
fn labels_are_32_bits_or_16_if_they_fit() {
    let labels = |format, count| {
        write(format, &header(&[1, 2]), Content::Labels { count }, &[0, count as i32], None)
    };
    for (format, sample) in [
        ("npy", SampleType::I32),
        ("tif", SampleType::I32),
        ("png", SampleType::U16),
        ("pgm", SampleType::U16),
    ] {
        let bytes = labels(format, 65_535).unwrap();
        assert_eq!(
            (open(&bytes).header().sample, pixels(&bytes, View::Value)),
            (sample, "0 65535".into())
        );
    }
    assert!(labels("png", 65_536).unwrap_err().to_string().contains("do not fit"));
    assert_eq!(labels("tsv", 65_536).unwrap(), b"0\t65536\n");
    assert_eq!(header(&[1 << 16, 1 << 15]).label_type(), SampleType::I64);
}

#[test]
fn ids_keep_their_type_or_fit_in_16_bits() {
    let ids = |format, id: i64| {
        write(format, &header(&[1, 2]), Content::Ids(SampleType::I64), &[0, id], None)
    };
    for (format, id, sample) in [
        ("tif", i64::MIN, SampleType::I64),
        ("npy", 1, SampleType::I64),
        ("png", 65_535, SampleType::U16),
    ] {
        let bytes = ids(format, id).unwrap();
        assert_eq!(
            (open(&bytes).header().sample, pixels(&bytes, View::Value)),
            (sample, format!("0 {id}"))
        );
    }
    for id in [-1, 65_536] {
        assert!(ids("png", id).unwrap_err().to_string().contains("does not fit"));
    }
}

#[test]
fn masks_keep_the_polarity_of_the_input() {
    for (format, dark, expected) in [
        ("png", false, "255 0"),
        ("tif", true, "0 255"),
        ("pbm", true, "0 1"),
        ("npy", false, "1 0"),
    ] {
        let bytes =
            write(format, &header(&[1, 2]), Content::Mask { dark }, &[7u8, 0], None).unwrap();
        assert_eq!(pixels(bytes, View::Grey), expected);
    }
}

#[test]
fn npy_alone_takes_column_major_pixels() {
    let mut header = header(&[2, 3]);
    header.order = Order::ColumnMajor;
    let labels =
        |format| write(format, &header, Content::Labels { count: 6 }, &[1, 4, 2, 5, 3, 6], None);
    assert_eq!(pixels(labels("npy").unwrap(), View::Value), "1 2 3 4 5 6");
    assert!(labels("tif").is_err());
}

#[test]
fn slabs_may_end_anywhere_in_a_strip_or_a_chunk() {
    let mut random = fastrand::Rng::with_seed(1);
    let labels: Vec<i32> = (0..2 * 150 * 500).map(|_| random.i32(0..999)).collect();
    for (format, shape) in [("tif", &[2, 150, 500][..]), ("png", &[300, 500])] {
        let mut out = Cursor::new(Vec::new());
        let mut writer =
            Writer::new(&mut out, output(format), &header(shape), Content::Labels { count: 999 })
                .unwrap();
        for slab in labels.chunks(7 * 500) {
            writer.write(slab, None).unwrap();
        }
        writer.finish().unwrap();
        let expected: Vec<_> = labels.iter().map(i32::to_string).collect();
        assert!(pixels(out.get_ref(), View::Value) == expected.join(" "), "{format:?}");
    }
}

#[test]
fn a_tiff_is_big_only_if_it_might_pass_4_gib() {
    for (side, signature) in [(16_384, b"II*\0"), (32_768, b"II+\0")] {
        let mut out = Cursor::new(Vec::new());
        let writer = Writer::new(
            &mut out,
            output("tif"),
            &header(&[side, side]),
            Content::Labels { count: 1 },
        );
        assert!(writer.unwrap().finish().unwrap_err().to_string().contains("never written"));
        assert!(out.get_ref().starts_with(signature));
    }
}

#[test]
fn a_picture_reads_back() {
    let mut bytes = Vec::new();
    write_rgb_png(&mut bytes, 1, 2, &[1, 2, 3, 4, 5, 6]).unwrap();
    assert_eq!(open(bytes).read_picture([0; 3]).unwrap().rgb, [1, 2, 3, 4, 5, 6]);
}
