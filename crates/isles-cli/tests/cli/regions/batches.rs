//! Folders, `{stem}` and tables in files.

use std::fs;

use super::column;
use super::files::{npy, tiff};
use crate::sandbox::Sandbox;

/// Three masks of 1, 2 and 3 regions, and a stain for each.
fn study() -> Sandbox {
    Sandbox::new()
        .with("masks/w10.txt", "1 0 1 0 1\n")
        .with("masks/w2.npy", npy("|u1", &[1, 5], &[1_u8, 0, 1, 1, 0]))
        .with("masks/w1.txt", "0 1 1 0 0\n")
        .with("masks/._w1.txt", "hidden")
        .with("masks/notes.md", "no grid")
        .with("masks/old/w0.txt", "1 0\n")
        .with("stains/w1.txt", "1 2 4 8 16\n")
        .with("stains/w2.txt", "10 20 40 80 160\n")
        .with("stains/w10.txt", "7 0 8 0 9\n")
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap()
}

#[test]
fn a_folder_is_its_grids_in_natural_order() {
    let counts = "1\tmasks/w1.txt\n2\tmasks/w2.npy\n3\tmasks/w10.txt\n";
    for arguments in ["masks", "masks/", "masks --pages each", "masks --threads 1"] {
        assert_eq!(study().run(&format!("count {arguments}")).ok(), counts);
    }
    assert_eq!(study().run("count masks/old").ok(), "1\tmasks/old/w0.txt\n");
    let sandbox = study().with("empty/notes.md", "");
    assert_eq!(sandbox.run("count empty masks").ended(2, "empty: the folder holds no"), counts);
    sandbox.run("label empty -o {stem}.txt").ended(2, "empty: the folder holds no");
}

#[test]
fn a_folder_of_stacks_is_several_volumes() {
    let stack = tiff(3, &[&[1, 0, 1], &[1, 0, 0]], None);
    let sandbox = study().with("stacks/a.tif", &stack).with("stacks/b.tif", &stack);
    for flag in ["--pages volume", "--connectivity 6"] {
        let counts = sandbox.run(&format!("count stacks {flag}")).ok();
        assert_eq!(counts, "2\tstacks/a.tif\n2\tstacks/b.tif\n");
    }
    let sandbox = sandbox.with("planes/1.txt", "1 0 1\n").with("planes/2.txt", "1 1 1\n");
    assert_eq!(sandbox.run("count planes --connectivity 6").ok(), "1\n");
}

#[test]
fn a_solver_takes_the_files_of_a_folder_that_it_knows() {
    let sandbox = Sandbox::new().with("in/10.txt", "*..\n").with("in/9.IN", "*.*\n");
    let sandbox = sandbox.with("in/a.png", "a photograph").with("in/b.tmx", "a level");
    let named = sandbox.run("mines in/9.IN in/10.txt").ok();
    assert_eq!(sandbox.run("mines in").ok(), named);
    sandbox.run("dice in").ended(2, "in/a.png");
    sandbox.run("reach in").ended(2, "in/b.tmx");
}

#[test]
fn stems_pair_masks_with_stains() {
    let measure = "measure masks --intensity stains/{stem}.txt";
    assert_eq!(column(&study().run(measure).ok(), "mean"), "3.0 10.0 60.0 7.0 8.0 9.0");

    let sandbox = study().with("stains/w2.txt", "1 2\n");
    let rest = sandbox.run(measure).ended(2, "masks/w2.npy: --intensity stains/w2.txt: its shape");
    assert_eq!(column(&rest, "mean"), "3.0 7.0 8.0 9.0");
    fs::remove_file(sandbox.path("stains/w1.txt")).unwrap();
    let rest = sandbox.run(measure).ended(2, "masks/w1.txt: --intensity stains/w1.txt: ");
    assert_eq!(column(&rest, "mean"), "7.0 8.0 9.0");
    sandbox.run("measure masks --intensity stains").ended(2, "stains/{stem}.tif");
}

#[test]
fn stems_name_the_outputs_of_every_command() {
    let sandbox = study().with("masks/w3.png", "damaged");
    for (command, extension) in
        [("label", "txt"), ("clean", "txt"), ("distance", "txt"), ("outline", "geojson")]
    {
        let run = sandbox.run(&format!("{command} masks -o {command}/{{stem}}.{extension}"));
        run.ended(2, "masks/w3.png: ");
        assert_eq!(sandbox.list(command).len(), 3);
        let alone = sandbox.run(&format!("{command} masks/w10.txt -o -")).ok();
        assert_eq!(text(&sandbox, &format!("{command}/w10.{extension}")), alone);
    }
    sandbox.feed("label - -o {stem}.txt --picture seen/{stem}-1.png", "1 0 1\n").ok();
    assert_eq!(text(&sandbox, "stdin.txt"), "1 0 2\n");
    assert_eq!(sandbox.list("seen"), ["stdin-1.png"]);
}

#[test]
fn an_output_that_cannot_be_written_does_not_stop_the_rest() {
    for (command, extension) in [("label", "txt"), ("measure", "csv")] {
        let sandbox = study().with(format!("out/w1.{extension}/in-the-way"), "");
        let run = sandbox.run(&format!("{command} masks -o out/{{stem}}.{extension}"));
        run.ended(2, "masks/w1.txt: cannot write out/w1.");
        assert_eq!(sandbox.list("out").len(), 3);
    }
}

#[test]
fn outputs_that_clash_are_refused_before_any_work() {
    let sandbox = study();
    for (arguments, words) in [
        (
            "label masks -o all.txt",
            "masks/w1.txt and masks/w2.npy would both be written to all.txt",
        ),
        ("label masks -o -", "put {stem}"),
        ("label masks stains -o out/{stem}.txt", "masks/w1.txt and stains/w1.txt"),
        ("measure masks stains -o out/{stem}.csv", "masks/w1.txt and stains/w1.txt"),
        ("count masks stains --picture out/{stem}.png", "masks/w1.txt and stains/w1.txt"),
        ("label masks -o out/../masks/{stem}.npy", "overwrite the input"),
        ("measure masks --intensity stains/{stem}.txt -o stains/w2.txt --format csv", "overwrite"),
    ] {
        sandbox.run(arguments).ended(2, words);
        assert_eq!(sandbox.list("."), ["masks", "stains"]);
    }
    assert_eq!(sandbox.list("masks").len(), 6);
    sandbox.run("label masks -o out/{stem}.png --picture out/").ended(2, "the same file");
}

#[test]
fn a_table_goes_to_the_file_that_its_extension_names() {
    let sandbox = study();
    for command in ["count masks", "measure masks", "contacts stains --by-value"] {
        for format in ["csv", "tsv", "jsonl"] {
            assert_eq!(sandbox.run(&format!("{command} -o table.{format}")).ok(), "");
            let printed = sandbox.run(&format!("{command} --format {format}")).ok();
            assert_eq!(text(&sandbox, &format!("table.{format}")), printed);
        }
        assert_eq!(text(&sandbox, "table.tsv").replace('\t', ","), text(&sandbox, "table.csv"));
        assert!(!text(&sandbox, "table.tsv").contains(','));
    }
    sandbox.run("count masks -o table.xlsx").ended(2, "csv, tsv or jsonl");
    sandbox.run("count masks -o table.csv --format jsonl").ended(2, "--format");
    sandbox.run("count masks -o table.txt --format table").ok();
    assert!(text(&sandbox, "table.txt").starts_with("file           count\n"));
}

#[test]
fn a_table_has_the_good_files_and_an_older_one_outlives_a_run_with_none() {
    let sandbox = study().with("bad.png", "damaged");
    sandbox.run("count bad.png masks -o counts.csv").ended(2, "bad.png");
    sandbox.run("count bad.png -o counts.csv").ended(2, "bad.png");
    assert_eq!(column(&text(&sandbox, "counts.csv"), "count"), "1 2 3");
}

#[test]
fn a_table_for_each_input_has_all_its_pages_or_is_not_written() {
    let sandbox = Sandbox::new()
        .with("in/a.tif", tiff(3, &[&[1, 0, 1], &[1, 0, 0]], None))
        .with("in/b.tif", tiff(3, &[&[1, 0, 1], &[1, 2, 0]], None))
        .with("in/c.tif", tiff(3, &[&[0, 1, 0]], None));
    sandbox.run("count in --pages each -o out/{stem}.csv").ended(2, "in/b.tif: page 1");
    assert_eq!(sandbox.list("out"), ["a.csv", "c.csv"]);
    assert_eq!(text(&sandbox, "out/a.csv"), "file,count,page\nin/a.tif,2,0\nin/a.tif,1,1\n");
    assert_eq!(text(&sandbox, "out/c.csv"), "file,count,page\nin/c.tif,1,0\n");
}
