//! What `count` and `measure` print.

use super::files::{npy, tiff};
use super::{column, on};
use crate::sandbox::{Run, Sandbox};

#[test]
fn sums_are_exact_and_floats_round_trip() {
    let csv = on(&"1".repeat(20_000), "measure -").ended(0, "everything");
    assert!(csv.ends_with("\n-,1,20000,0,1,0,20000,0.0,9999.5\n"), "{csv}");
    let third = (1.0_f64 / 3.0).to_string();
    assert_eq!(column(&on("11/10", "measure -").ok(), "centroid_row"), third);
    assert!(on("11/10", "measure - --format jsonl").ok().contains(&third));
}

#[test]
fn a_grid_without_pixels_has_no_region_and_still_a_header() {
    for shape in [&[0, 5][..], &[5, 0], &[0, 3, 3]] {
        let empty = Sandbox::new().with("e.npy", npy::<u8>("|u1", shape, &[]));
        for flags in ["", "--by-value", "--threshold otsu", "--min-area 1"] {
            let run = |command| empty.run(&format!("{command} e.npy {flags}")).ended(0, "nothing");
            assert_eq!(run("count"), "0\n");
            assert_eq!(column(&run("measure"), "area"), "");
            assert_eq!(run("label -o out.npy") + &run("clean -o out.npy"), "");
        }
    }
}

#[test]
fn files_come_out_in_argument_order_and_a_bad_one_is_passed_over() {
    let (mut sandbox, mut names, mut wanted) = (Sandbox::new(), String::new(), String::new());
    for index in 0..40 {
        // Early files take the longest.
        let (name, count) = (format!("{index}.txt"), (41 - index) * 300);
        sandbox =
            sandbox.with(&name, if index % 7 == 3 { "1\n11".into() } else { "10".repeat(count) });
        names += &format!(" {name}");
        if index % 7 != 3 {
            wanted += &format!("{count}\t{name}\n");
        }
    }
    for threads in [1, 3] {
        let run = sandbox.run(&format!("count --threads {threads} {names}"));
        assert_eq!(run.stderr.matches("error: ").count(), 6);
        assert_eq!(run.ended(2, "error: 38.txt:2:"), wanted);
    }
}

#[test]
fn a_closed_pipe_stops_the_workers_quietly() {
    let sandbox = Sandbox::new().with("a.txt", "10".repeat(5000));
    let (_, writer) = std::io::pipe().unwrap();
    let mut command = sandbox.command(&format!("measure --threads 3 {}", "a.txt ".repeat(60)));
    assert_eq!(Run::of(command.stdout(writer)).ok(), "");
}

#[test]
fn an_aligned_table_shares_its_widths_between_files() {
    let sandbox = Sandbox::new().with("世界.txt", "10").with("b", "10".repeat(123_456));
    assert_eq!(
        sandbox.run("count 世界.txt b --format table").ok(),
        "file       count\n世界.txt       1\nb         123456\n"
    );
}

#[cfg(unix)]
#[test]
fn names_stay_text() {
    let name = "=a,\"\x1b[2J.txt";
    let sandbox = Sandbox::new().with(name, "10");
    let print = |format| sandbox.run(&format!("count {name} {name} {format}"));
    assert!(print("--format csv").ok().starts_with("file,count\n\"'=a,\"\""));
    assert_eq!(print("--format jsonl").json()[0], serde_json::json!({"file": name, "count": 1}));
    for format in ["", "--format table", "--format csv", "--format jsonl"] {
        assert!(!print(format).ok().contains('\x1b'));
    }
}

#[test]
fn pictures_and_volumes_cannot_share_a_table() {
    let sandbox =
        Sandbox::new().with("flat.txt", "10").with("deep.npy", npy("|u1", &[2, 1, 1], &[1_u8, 0]));
    let csv = sandbox
        .run("measure flat.txt deep.npy flat.txt")
        .ended(2, "deep.npy: pictures and volumes");
    assert_eq!(column(&csv, "file"), "flat.txt flat.txt");
}

#[test]
fn intensity_comes_from_the_input_or_from_a_file_of_its_shape() {
    let sandbox = Sandbox::new()
        .with("grey.txt", "9 6 0 7")
        .with("stain.npy", npy("<f8", &[1, 4], &[-0.5, 1.0, 9.0, f64::NAN]))
        .with("tall.txt", "1\n2\n3\n4\n");
    let measure = |flags| sandbox.run(&format!("measure grey.txt {flags}"));
    assert_eq!(column(&measure("--threshold 5 --with intensity").ok(), "mean"), "7.5 7.0");
    assert_eq!(column(&measure("--by-value --with intensity").ok(), "max"), "9 6 7");
    let stained = measure("--threshold 5 --intensity stain.npy")
        .ended(0, "1 region includes pixels that have no data");
    assert_eq!(column(&stained, "min"), "-0.5 nan");
    measure("--threshold 5 --intensity tall.txt").ended(2, "tall.txt: its shape is [4, 1]");
    measure("--threshold 5 --intensity absent.png").ended(2, "--intensity absent.png: ");
}

#[test]
fn each_page_takes_its_intensity_from_the_same_page() {
    let sandbox = Sandbox::new()
        .with("masks.tif", tiff(2, &[&[1, 0], &[0, 1]], None))
        .with("two.tif", tiff(2, &[&[10, 20], &[30, 40]], None))
        .with("three.tif", tiff(2, &[&[0, 0], &[0, 0], &[0, 0]], None));
    let measure = |file| sandbox.run(&format!("measure masks.tif --pages each --intensity {file}"));
    assert_eq!(column(&measure("two.tif").ok(), "max"), "10 40");
    measure("three.tif").ended(2, "it has 3 pages, and the input has 2");
}
