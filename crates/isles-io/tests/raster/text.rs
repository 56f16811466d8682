//! Text grids, however they were saved.

use isles_io::raster::{Error, Format, Number, Options, Remedy, SampleType, View};

use crate::support::*;

#[test]
fn numbers_read_alike_in_every_dialect() {
    for text in [
        "0 1.5 -2\n3 0 4\n",
        "  0   1.5  -2  \r\n  3   0     4\r\n\r\n",
        "\u{feff}0,1.5,-2\r3,0,4",
        "0, 1.5, -2,\n\n3, 0, 4,\n",
        "sep=;\n0;1,5;-2\n3;0;4\n",
        "\"0\"\t\"1,5\"\t\"−2\"\n\"3\"\t\"0\"\t\"4\"\n",
        "0,0 1,5 -2,0\n3,0 0,0 4,0",
        "\"0,0\",\"1,5\",\"-2\"\n\"3\",\"0\",\"4\"",
        "```csv\n0,1.5,-2,\n3,0,4\n```",
        "Plate 7,,\n,,\n0,1.500,-2\n3,0,4",
        "# 0 1 2\n0 1.5 -2\n3 0 4",
        "# saved by NumPy\n0.0e+00 1.5e+00 -2.0e+00\n3.0e+00 0.0e+00 4.0e+00\n",
    ] {
        let utf16: Vec<u8> = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [text.as_bytes(), &utf16] {
            let slab = read(bytes, View::Value);
            assert_eq!(
                (spelled(&slab), slab.shape),
                ("0 1.5 -2 3 0 4".into(), vec![2, 3]),
                "{text:?}"
            );
        }
    }
}

#[test]
fn numbers_take_the_narrowest_exact_type() {
    for (text, sample) in [
        ("0 255", SampleType::U8),
        ("0 256", SampleType::U16),
        ("-128 127", SampleType::I8),
        ("-1 128", SampleType::I16),
        ("1 18446744073709551615", SampleType::U64),
        ("1 0.5", SampleType::F64),
    ] {
        assert_eq!(open(text).header().sample, sample);
        assert_eq!(pixels(text, View::Value), text);
    }
    assert_eq!(open("1.0 2.0e+00").header().sample, SampleType::U8);
}

#[test]
fn characters_read_alike_in_every_layout() {
    for text in [
        "#.é\n..#\n",
        "\n  #.é \r\n  ..#\r\n\r\n",
        "#.é\n\n..#\n\n",
        "#\u{a0}.\u{a0}é\n.\u{a0}.\u{a0}#",
        "```\n#.é\n..#\n```",
        "#\u{fe0f}\u{20e3}.é\n..#\u{fe0f}\u{20e3}",
        ",0,1,2\n0,#,.,é\n1,.,.,#",
        "   0  1  2\n0  #  .  é\n1  .  .  #",
        "\"V1\" \"V2\" \"V3\"\n\"1\" \"#\" \".\" \"é\"\n\"2\" \".\" \".\" \"#\"",
        "# . é\n. . #",
        "#,.,é\n.,.,#",
        "#, ., é,\n., ., #,\n,,,\n",
        "sep=;\n\"#\";\".\";\"é\"\n\".\";\".\";\"#\"",
        "#\t.\té\n.\t.\t#",
    ] {
        let slab = read(text, View::AnyOf("#é"));
        assert_eq!((spelled(&slab), slab.shape), ("1 0 1 0 0 1".into(), vec![2, 3]), "{text:?}");
    }
}

#[test]
fn spaces_inside_a_grid_are_cells() {
    assert_eq!(pixels("###\n# #\n###", View::AnyOf(" ")), "0 0 0 0 1 0 0 0 0");
    assert_eq!(pixels(" # \n   \n## ", View::AnyOf("#")), "0 1 0 0 0 0 1 1 0");
    let stripped = " #\n###\n #";
    assert_eq!(pixels(stripped, View::AnyOf("#")), "0 1 0 1 1 1 0 1 0");
    assert!(open(stripped).header().warnings[0].contains("padded"));
}

#[test]
fn only_digits_have_a_value() {
    assert_eq!(pixels("07\n70", View::Mask { dark: false }), "0 1 1 0");
    assert_eq!(pixels("0a", View::Value), "48 97");
    assert_eq!(open("0a").header().parse_value("0"), Some(Number::Integer(48)));
    assert_eq!(fault("0a", View::Grey), "the character `a` has no value of its own");
    for board in ["1 * 1\n1 1 1", "1,*,1\n1,1,1"] {
        assert_eq!(pixels(board, View::AnyOf("*")), "0 1 0 0 0 0");
    }
    assert_eq!(pixels("1 2 12", View::AnyOf("2")), "0 1 0");
}

#[test]
fn what_may_be_names_must_be_settled() {
    use Remedy::{Header, HeaderAndIndex, Index};

    for (text, remedy, pixels) in [
        ("0,1,2\n5,6,7", Header, "5 6 7"),
        ("1.0 2.0 3.0\n5 6 7", Header, "5 6 7"),
        ("My own grid\n1 2 3\n5 6 7", Header, "5 6 7"),
        ("0,1,2\n#,.,#", Header, "35 46 35"),
        ("Plate 1, day 2\n0,1,2\n5,6,7", Header, "5 6 7"),
        ("3 1\n#.#", Header, "35 46 35"),
        ("1 5\n2 6\n3 7", Index, "5 6 7"),
        ("id,a\n0,5\n1,6\n2,7", Index, "5 6 7"),
        ("A,5,0\nB,6,0", Index, "5 0 6 0"),
        ("V1 V2\n3 5 0\n7 6 0", Index, "5 0 6 0"),
        ("y,0,1,2\n0,5,6,7\n1,0,0,0", HeaderAndIndex, "5 6 7 0 0 0"),
        ("y,0,1,2\n0,5,6,7", HeaderAndIndex, "5 6 7"),
        ("well,1,2\nA,5,6\nB,7,8", HeaderAndIndex, "5 6 7 8"),
        (",10,20\n5,1,0\n15,0,1", HeaderAndIndex, "1 0 0 1"),
        ("0,0,1,2\n0,5,0,0\n1,6,0,0\n2,7,0,0", HeaderAndIndex, "5 0 0 6 0 0 7 0 0"),
    ] {
        let with = |header, index| {
            open_with(text.as_bytes(), Options { header, index, ..Options::default() })
        };
        let fault = with(None, None).err();
        assert!(
            matches!(fault, Some(Error::Unsettled { remedy: found, .. }) if found == remedy),
            "{text:?}: {fault:?}"
        );
        let reader = with((remedy != Index).then_some(true), (remedy != Header).then_some(true));
        assert_eq!(spelled(&reader.unwrap().read_all(View::Value).unwrap()), pixels, "{text:?}");
    }
}

#[test]
fn what_counts_is_pixels_if_it_cannot_be_names() {
    for (text, wanted) in [
        ("1,2,3", "1 2 3"),
        ("1,\n2,\n3,", "1 2 3"),
        ("0,1\n1,0", "0 1 1 0"),
        ("0,0,1,2\n0,0,0,0", "0 0 1 2 0 0 0 0"),
        ("a,b,c\n1,2,3\n0,0,0", "1 2 3 0 0 0"),
        (",0,1,2\n0,1,2,3\n1,2,0,0\n2,3,0,0", "1 2 3 2 0 0 3 0 0"),
    ] {
        assert_eq!(pixels(text, View::Value), wanted, "{text:?}");
    }
}

#[test]
fn an_empty_field_among_numbers_is_missing() {
    assert_eq!(open(",,\n".repeat(50) + "1,0,1").header().shape, [51, 3]);
    for (text, wanted) in [
        ("1,,1\n1,0,", "1 - 1 1 0 -"),
        (",1,0\n1,0,1", "- 1 0 1 0 1"),
        ("1,1\n,\n1,1", "1 1 - - 1 1"),
        (";\n1;1\n;", "- - 1 1 - -"),
        ("1\t1\n\t\n1\t1", "1 1 - - 1 1"),
        ("a,b\n,\n1,1", "- - 1 1"),
        (",0,1\n0,5,\n1,6,", "5 - 6 -"),
    ] {
        assert_eq!(pixels(text, View::Value), wanted, "{text:?}");
    }
}

#[test]
fn a_column_of_numbers_is_told_from_rows_of_digits() {
    for (text, in_text, in_csv) in [
        ("10\n11\n12", [3, 2], [3, 1]),
        ("10\n01", [2, 2], [2, 2]),
        ("111\n1.1\n111", [3, 3], [3, 1]),
        ("1.1\n1.1", [2, 3], [2, 1]),
        ("0.5\n1.5", [2, 1], [2, 1]),
        ("+10\n5\nNaN\n-12", [4, 1], [4, 1]),
        ("depth\n1.0e+01\n0.0e+00", [2, 1], [2, 1]),
        ("#.\n.#", [2, 2], [2, 2]),
    ] {
        assert_eq!(open(text).header().shape, in_text, "{text:?}");
        let options = Options { format: Some(Format::Csv), ..Options::default() };
        assert_eq!(open_with(text.as_bytes(), options).unwrap().header().shape, in_csv, "{text:?}");
    }
}

#[test]
fn commas_and_points_can_be_pixels() {
    for plain in [".,.\n###\n.,.", "1.1\n..1", "w,w\n,,w", "[.]\n[1]", "X X\nXXX", "111\n1 1\n111"]
    {
        assert_eq!(open(plain).header().warnings, [""; 0], "{plain:?}");
        assert_eq!(open(plain).header().shape[1], 3, "{plain:?}");
    }
}

#[test]
fn words_and_markup_are_no_pixels() {
    for text in [
        "water,land,water",
        "oak,oak\nelm,oak",
        "aa;bb\nbb;aa",
        "oak elm\nelm oak",
        "W1 G2\nG2 W1",
        "1|0|1\n0|1|0",
        "[[1,0],[0,1]]",
        "[[1,0],\n [0,1]]",
        "[[1 0]\n [0 1]]",
        "[\n  [\n    1,\n    0\n  ]\n]",
        "{\n  \"rows\": 2\n}",
        "<VRTDataset rasterXSize=\"3\">\n  <GeoTransform>0, 1, 0, 0, 0, 1</GeoTransform>\n</VRTDataset>",
        "ENVI\nsamples = 3\nlines = 2\nmap info = {UTM, 1, 1, 5, 5}",
        "BYTEORDER I\nLAYOUT BIL\nNBITS 8",
        "[['a', 'b'], ['c', 'd']]",
        "\"#..\"\n\"..#\"",
        "10:0\n0:10",
    ] {
        assert_refused(text, "the format is unknown");
    }
}

#[test]
fn bytes_that_are_not_text_may_be_in_a_title_but_not_in_a_pixel() {
    for bytes in [
        &b"H\xf6hen\n101\n010"[..],
        b"\xb9\xd8\xbf\xa8\xd2\xbb\xa1\xa3\n\n101\n010",
        b"\xb5\xd8\n1,0,1\n0,1,0",
    ] {
        assert_eq!(pixels(bytes, View::AnyOf("1")), "1 0 1 0 1 0");
    }
    for bytes in [&b"\xa1\xf6\xa1\xf5\xa1\xf6"[..], b"\xa1\xf6\xa1\xf6\n..\n..", b"#,.\n.,\xe9"] {
        assert_refused(bytes, "not UTF-8");
    }
}

#[test]
fn titles_names_and_footers_are_skipped_with_a_warning() {
    let grids = ["1 0 0 1 0\n0 1 0 0 0", "1,0,0,1,0\n0,1,0,0,0", "10010\n01000", "1..1.\n.1..."];
    for grid in grids.into_iter().chain(["1,.,.,1,.\n.,1,.,.,."]) {
        for (above, below, skipped) in [
            ("My own grid\n", "", 1),
            ("Level\n", "", 1),
            ("Map 7\r\n\r\n", "\r\n", 1),
            ("", "\n# end\n", 1),
            ("Über\nsecond line\n", "\n\n# end", 3),
        ] {
            let text = format!("{above}{grid}{below}");
            assert_eq!(pixels(&text, View::AnyOf("1")), "1 0 0 1 0 0 1 0 0 0", "{text:?}");
            assert_eq!(open(&text).header().warnings.len(), skipped, "{text:?}");
        }
    }
    for (text, warning) in [
        ("x,y\n5,6\n7,8", "line 1 is taken for no row, and skipped: `x,y`"),
        ("c0\tc1\n5\t6\n7\t8", "line 1"),
        (",1,2\nA,5,6\nB,7,8", "first column"),
        ("V1 V2\n1 5 6\n2 7 8", "first column"),
        (",0,1\n0,5,6\n1,7,8", "first column"),
        ("\"\",\"V1\",\"V2\"\n\"1\",5,6\n\"2\",7,8", "first column"),
        ("\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 7 8", "first column"),
    ] {
        assert_eq!(pixels(text, View::Value), "5 6 7 8");
        assert!(open(text).header().warnings.last().unwrap().contains(warning), "{text:?}");
    }
}

#[test]
fn rows_that_look_like_words_stay_rows() {
    for (text, rows) in [
        ("nan nan\n1 2\n3 4", 3),
        ("true,false\n1,0", 2),
        ("abc\n...\nxyz", 3),
        ("  AA\n## ###\n#   #\n## ###", 4),
    ] {
        assert_eq!(open(text).header().shape[0], rows, "{text:?}");
    }
}

#[test]
fn faults_are_located() {
    for (text, cause) in [
        ("1 0\n1\n0 1", "2:2: expected 2 columns, as on line 1, found 1"),
        ("#..\n#.\n", "2:3: expected 3 columns, as on line 1, found 2"),
        ("abba\nbab\naab", "2:4: expected 4 columns"),
        ("SG.\n....\n.##.", "2:5: expected 3 columns"),
        ("abc\nwxyz\nwxyz", "2:5: expected 3 columns"),
        ("key#\n#...#\n#...#", "2:6: expected 4 columns"),
        ("1,0\n1,0,1\n0,1,1", "2:6: expected 2 columns"),
        ("0 1\n0 1 1\n1 1 0", "2:6: expected 2 columns"),
        ("1,0,1,\n1,0,\n", "2:5: expected 4 columns"),
        ("x,x,x\n1,0,1\n1,0,1", "1:1: expected a number"),
        ("1,0,1\n1,0,1\n?,?,10", "3:1: expected a number"),
        ("1,0\n0,1\nwater,land", "3:1: expected a pixel"),
        ("about 0.5\n1.5\n2.5", "1:1: expected a number"),
        ("0;1.500\n2;0", "1:3: the point in `1.500` may be"),
        ("0,5\t1.500\n2\t0", "1:5: the point in `1.500` may be"),
        ("e\u{301}.\n...", "1:2: expected a character that stands by itself"),
        ("👍🏽.\n...", "1:2: expected a character that stands by itself"),
        ("\nP1\n2 2\n1 0\n0 1", "2:1: this belongs to a Netpbm"),
        ("1,x\n1,0\n0,1", "1:3: expected a number, found `x`"),
        ("#DIV/0!,0,1\n1,0,1", "1:1: expected a number"),
        ("1,0\n0,1\n#N/A,1", "3:1: expected a number"),
        ("Title\n1 0\nwords\n0 1\n1 1", "3:1: expected a number, found `words`"),
        ("ncols 2\nnrows 1\ncellsize 30\n1 0", "its header has no `xllcorner`"),
        ("##,.\n#,.\n.,#", "1:1: expected one character"),
        ("#,.,#\n#,,#", "2:3: expected one character, found an empty"),
        ("1,000;0\n0;0", "1:1: the comma in `1,000` may be"),
        ("#.\n#.\n\n#.", "4:1: a blank line"),
        ("#\t..\n#...", "1:2: expected a character"),
        (" \n\n", "no grid"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn the_walkable_tiles_of_a_map_are_foreground() {
    let map = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
    assert_eq!(pixels(map, View::Mask { dark: false }), "1 1 1 0 0 0 0 1");
}
