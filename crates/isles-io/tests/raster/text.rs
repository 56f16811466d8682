//! Text grids, however they were saved.

use isles_io::raster::{Number, SampleType, View};

use crate::support::*;

#[test]
fn numbers_read_alike_in_every_dialect() {
    for text in [
        "0 1.5 -2\n3 0 4\n",
        "  0   1.5  -2  \r\n  3   0     4\r\n\r\n",
        "\u{feff}0,1.5,-2\r3,0,4",
        "0, 1.5, -2,\n\n3, 0, 4,\n",
        "sep=;\n;;\n0;1,5;-2\n3;0;4\n;;\n",
        "\"0\"\t\"1,5\"\t\"−2\"\n\"3\"\t\"0\"\t\"4\"\n",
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
        assert_eq!(cells(text, View::Value), text);
    }
    assert_eq!(open("1.0 2.0e+00").header().sample, SampleType::U8);
}

#[test]
fn characters_read_alike_in_every_layout() {
    for text in [
        "#.é\n..#\n",
        "\n  #.é \r\n  ..#\r\n\r\n",
        "#.é\n\n..#\n\n",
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
    assert_eq!(cells("###\n# #\n###", View::AnyOf(" ")), "0 0 0 0 1 0 0 0 0");
    assert_eq!(cells(" # \n   \n## ", View::AnyOf("#")), "0 1 0 0 0 0 1 1 0");
    let stripped = " #\n###\n #";
    assert_eq!(cells(stripped, View::AnyOf("#")), "0 1 0 1 1 1 0 1 0");
    assert!(open(stripped).header().warnings[0].contains("padded"));
}

#[test]
fn only_digits_have_a_value() {
    assert_eq!(cells("07\n70", View::Mask { dark: false }), "0 1 1 0");
    assert_eq!(cells("0a", View::Value), "48 97");
    assert_eq!(open("0a").header().parse_value("0"), Some(Number::Integer(48)));
    assert_eq!(fault("0a", View::Grey), "the character `a` has no value of its own");
    assert_eq!(cells("1 2 12", View::AnyOf("2")), "0 1 0");
}

#[test]
fn a_first_row_that_counts_is_doubted() {
    assert!(open("0,1,2\n1,0,1").header().warnings[0].contains("header"));
    assert!(open("0,1,1\n1,0,1").header().warnings.is_empty());
}

#[test]
fn characters_that_may_be_a_table_are_doubted() {
    assert!(open("oak,oak\nelm,oak").header().warnings[0].contains("every `,`"));
    assert!(open("0.5\n1.5").header().warnings[0].contains("a column of numbers"));
    for plain in ["101\n010", ".,.\n###\n.,.", "1.1\n..1"] {
        assert_eq!(open(plain).header().warnings, [""; 0]);
        assert_eq!(open(plain).header().shape[1], 3);
    }
    assert_eq!(cells("0.5,\n10,", View::Value), "0.5 10");
}

#[test]
fn titles_names_and_footers_are_skipped_with_a_warning() {
    let grids = ["1 0 0 1 0\n0 1 0 0 0", "1,0,0,1,0\n0,1,0,0,0", "10010\n01000", "1..1.\n.1..."];
    for grid in grids.into_iter().chain(["1,.,.,1,.\n.,1,.,.,."]) {
        for (above, below, skipped) in [
            ("My own grid\n", "", 1),
            ("Map 7\r\n\r\n", "\r\n", 1),
            ("", "\n# end\n", 1),
            ("Über\nsecond line\n", "\n\n# end", 3),
        ] {
            let text = format!("{above}{grid}{below}");
            assert_eq!(cells(&text, View::AnyOf("1")), "1 0 0 1 0 0 1 0 0 0", "{text:?}");
            assert_eq!(open(&text).header().warnings.len(), skipped, "{text:?}");
        }
    }
    for (text, warning) in [
        ("x,y\n5,6\n7,8", "line 1 is taken for no row, and skipped: `x,y`"),
        ("c0\tc1\n5\t6\n7\t8", "line 1"),
        (",0,1\n0,5,6\n1,7,8", "first column"),
        ("\"\",\"V1\",\"V2\"\n\"1\",5,6\n\"2\",7,8", "first column"),
        ("\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 7 8", "first column"),
    ] {
        assert_eq!(cells(text, View::Value), "5 6 7 8");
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
        ("1 0\n1\n0 1", "2:2: expected 2 cells, as on line 1, found 1"),
        ("#..\n#.\n", "2:3: expected 3 cells, as on line 1, found 2"),
        ("abba\nbab\naab", "2:4: expected 4 cells"),
        ("1,x\n1,0\n0,1", "1:3: expected a number, found `x`"),
        ("#DIV/0!,0,1\n1,0,1", "1:1: expected a number"),
        ("1,0\n0,1\n#N/A,1", "3:1: expected a number"),
        (",1,0\n1,0,1", "1:1: expected a number, found an empty cell"),
        ("Title\n1 0\nwords\n0 1\n1 1", "3:1: expected a number, found `words`"),
        ("ncols 2\nnrows 1\ncellsize 30\n1 0", "its header has no `xllcorner`"),
        ("##,.\n#,.\n.,#", "1:1: expected one character"),
        ("#,.,#\n#,,#", "2:3: expected one character, found an empty"),
        ("1,0,1\n1,,1", "2:3: expected a number, found an empty cell"),
        ("1,000;0\n0;0", "1:1: the comma in `1,000` may be"),
        ("#.\n#.\n\n#.", "4:1: a blank line"),
        ("#\t..\n#...", "1:2: expected a cell"),
        (" \n\n", "no grid"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn the_walkable_tiles_of_a_map_are_foreground() {
    let map = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
    assert_eq!(cells(map, View::Mask { dark: false }), "1 1 1 0 0 0 0 1");
}
