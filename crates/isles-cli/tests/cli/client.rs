//! A client of `count`, `measure`, `label`, `clean` and `completions` that uses every public flag and
//! column. A change that breaks this file breaks users' scripts, so add to it and change nothing.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::fs;

use serde_json::json;

use crate::regions::column;
use crate::regions::files::{read_npy, tiff};
use crate::sandbox::Sandbox;

const HEADER: &str =
    "file,label,area,row_start,row_stop,col_start,col_stop,centroid_row,centroid_col";

/// A bar on the border, a ring, a dot in the ring, and a speck.
const RING: &str = "\
0 0 0 0 0 0 0 8 8
0 9 9 9 9 9 0 0 0
0 9 1 1 1 9 0 0 0
0 9 1 7 1 9 0 8 0
0 9 1 1 1 9 0 0 0
0 9 9 9 9 9 0 0 0
0 0 0 0 0 0 0 0 0
";

fn folder() -> Sandbox {
    Sandbox::new()
        .with("ring.txt", RING)
        .with("map.png", "#.\n.#\n")
        .with("stack.tif", tiff(2, &[&[3, 0], &[3, 5]], None))
}

#[test]
fn flags() {
    let folder = folder();
    for (arguments, count) in [
        ("ring.txt --threshold 7", 3),
        ("ring.txt --threshold otsu", 4),
        ("ring.txt --threshold 1 --dark", 2),
        ("ring.txt --by-value", 5),
        ("ring.txt --by-value --background 8", 4),
        ("ring.txt --by-value --background none", 6),
        ("ring.txt --threshold 1 --fill-holes", 3),
        ("ring.txt --threshold 1 --drop-border", 3),
        ("ring.txt --threshold 1 --min-area 2", 2),
        ("ring.txt --threshold 1 --max-area 2", 3),
        ("ring.txt --threshold 1 --largest 1", 1),
        ("ring.txt --threshold 1 --threads 2 --max-memory 1G --picture check/", 4),
        ("map.png --input-format text --foreground # --connectivity 8", 1),
        ("map.png --input-format text --foreground # --connectivity 4", 2),
        ("stack.tif --by-value --pages volume", 2),
        ("stack.tif --threshold 0 --connectivity 6", 1),
        ("stack.tif --threshold 0 --connectivity 18", 1),
        ("stack.tif --threshold 0 --connectivity 26", 1),
    ] {
        assert_eq!(
            folder.run(&format!("count {arguments}")).ok(),
            format!("{count}\n"),
            "{arguments}"
        );
    }
    assert_eq!(folder.list("check"), ["ring.png"]);
    assert!(folder.run("count ring.txt --threshold 7 --show").ok().ends_with("\n3\n"));
}

#[test]
fn counts() {
    let count = |arguments| folder().feed(&format!("count --by-value {arguments}"), "1 2");
    assert_eq!(count("ring.txt -").ok(), "5\tring.txt\n2\t-\n");
    assert_eq!(count("ring.txt --format csv").ok(), "file,count\nring.txt,5\n");
    assert_eq!(count("- --format jsonl").json(), [json!({"file": "-", "count": 2})]);
    assert_eq!(
        count("stack.tif --pages each --format csv").ok(),
        "file,count,page\nstack.tif,1,0\nstack.tif,2,1\n"
    );
    assert_eq!(count("absent.txt ring.txt").ended(2, "absent.txt"), "5\tring.txt\n");
}

#[test]
fn columns() {
    let measure = |arguments| folder().run(&format!("measure {arguments}"));
    assert_eq!(
        measure("stack.tif --by-value --pages volume --format csv").ok(),
        format!(
            "{HEADER},plane_start,plane_stop,centroid_plane,value\n\
             stack.tif,1,2,0,1,0,1,0.0,0.0,0,2,0.5,3\n\
             stack.tif,2,1,0,1,1,2,0.0,1.0,1,2,1.0,5\n"
        )
    );
    assert_eq!(
        measure("stack.tif --threshold 4 --dark --pages each --with touches_border --format jsonl")
            .ended(0, "")
            .lines()
            .last()
            .map(|line| serde_json::from_str(line).unwrap()),
        Some(json!({
            "file": "stack.tif", "label": 1, "area": 1, "row_start": 0, "row_stop": 1, "col_start": 0,
            "col_stop": 1, "centroid_row": 0.0, "centroid_col": 0.0, "page": 1, "touches_border": true,
        }))
    );
    assert!(measure("ring.txt --by-value --format table").ok().contains(" centroid_row "));
}

#[test]
fn further_columns() {
    let with = "holes,parent,touches_border,perimeter,axes,intensity";
    let csv = folder()
        .run(&format!("measure ring.txt --threshold 1 --with {with} --intensity ring.txt"))
        .ok();
    // The floats are scikit-image's.
    let wanted = [
        ("holes", [0.0, 1.0, 0.0, 0.0]),
        ("parent", [0.0, 0.0, 2.0, 0.0]),
        ("touches_border", [1.0, 0.0, 0.0, 0.0]),
        ("perimeter", [4.5776, 28.1165, 2.6815, 2.6815]),
        ("major_axis", [2.0, 6.6332, 0.0, 0.0]),
        ("minor_axis", [0.0, 6.6332, 0.0, 0.0]),
        ("orientation", [FRAC_PI_2, -FRAC_PI_4, -FRAC_PI_4, -FRAC_PI_4]),
        ("mean", [8.0, 9.0, 7.0, 8.0]),
        ("min", [8.0, 9.0, 7.0, 8.0]),
        ("max", [8.0, 9.0, 7.0, 8.0]),
    ];
    assert!(csv.starts_with(&format!("{HEADER},{}\n", wanted.map(|(name, _)| name).join(","))));
    for (name, values) in wanted {
        let got: Vec<f64> =
            column(&csv, name).split(' ').map(|value| value.parse().unwrap()).collect();
        assert!((0..4).all(|row| (got[row] - values[row]).abs() < 1e-4), "{name}: {got:?}");
    }
}

#[test]
fn outputs() {
    let folder = folder();
    folder.run("label stack.tif --by-value --pages volume -o labels.npy").ok();
    let file = fs::read(folder.path("labels.npy")).unwrap();
    assert_eq!(read_npy::<i32>(&file).1, [1, 0, 1, 2]);
    for extension in ["npy", "tif", "png", "pgm", "txt", "csv", "tsv"] {
        let areas = |command| {
            folder
                .run(&format!(
                    "{command} ring.txt --threshold 1 --min-area 2 --output out.{extension}"
                ))
                .ok();
            let csv = folder.run(&format!("measure out.{extension} --by-value")).ok();
            column(&csv, "area")
        };
        assert_eq!([areas("label"), areas("clean")], ["2 16"; 2], "{extension}");
    }
}

#[test]
fn help_and_completions() {
    for command in ["count", "measure", "label", "clean", "completions"] {
        assert!(folder().run(&format!("{command} --help")).ok().contains("Examples:\n  isles "));
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(folder().run(&format!("completions {shell}")).ok().contains("fill-holes"));
    }
}
