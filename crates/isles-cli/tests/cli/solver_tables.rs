//! The tables of `mines`, `dice` and `reach`.

use std::fs;

use crate::sandbox::Sandbox;

const THROWS: &str = "5 2\nX*X.X\n***.*\n1 1\n.\n3 1\nX.*\n";

#[test]
fn a_table_has_a_row_for_each_board_die_or_case() {
    for (arguments, input, table) in [
        (
            "mines --chords --format csv",
            "...\n.*.\n...\n",
            "file,case,rows,cols,mines,clicks,openings,islands,chord_clicks,proved\n-,1,3,3,1,8,0,1,5,1\n",
        ),
        (
            "dice --format csv",
            THROWS,
            "file,case,die,value,row_start,row_stop,col_start,col_stop,doubt,sure\n\
             -,1,1,2,0,2,0,3,0.0,1\n-,1,2,1,0,2,4,5,0.0,1\n-,3,1,1,0,1,0,1,0.0,1\n-,3,2,0,0,1,2,3,0.0,1\n",
        ),
        (
            "reach --format table",
            "@.#.",
            "file  case  level  area  sealed  unreachable\n-        1            2       1            0\n",
        ),
    ] {
        assert_eq!(Sandbox::new().feed(arguments, input).ok(), table);
    }
    let run =
        Sandbox::new().feed("reach --require K --steps --format tsv", "4 1\nK@.K\n3 1\n@#K\n");
    let table = "file\tcase\tlevel\tarea\tsealed\tunreachable\tsteps\n-\t1\t\t4\t0\t0\t2\n-\t2\t\t1\t1\t1\tnan\n";
    assert_eq!(run.ended(1, "cannot be reached"), table);
}

#[test]
fn a_file_gets_what_would_be_printed() {
    let sandbox = Sandbox::new().with("a.txt", "..*").with("b.txt", "1 1\n.\n1 1\n?\n");
    let saved = |name: &str| fs::read_to_string(sandbox.path(name)).unwrap();
    for format in ["csv", "tsv", "jsonl"] {
        let run = |flags: String| {
            sandbox.run(&format!("mines a.txt b.txt {flags}")).ended(2, "b.txt:4:1")
        };
        assert_eq!(run(format!("-o all.{format}")), "");
        assert_eq!(saved(&format!("all.{format}")), run(format!("--format {format}")));
    }
    sandbox.run("mines b.txt a.txt -o each/{stem}.csv").ended(2, "b.txt:4:1");
    assert_eq!(sandbox.list("each"), ["a.csv"]);
    assert_eq!(saved("each/a.csv"), sandbox.run("mines a.txt --format csv").ok());
    sandbox.run("mines absent.txt -o each/a.csv").ended(2, "absent.txt");
    assert!(saved("each/a.csv").contains("a.txt"));
}

#[test]
fn the_tally_counts_the_values_of_all_inputs() {
    let sandbox = Sandbox::new().with("a", THROWS).with("b", "X*X*X\n");
    let table = sandbox.run("dice a b --tally").ended(0, "throw 3: the tally leaves out 1");
    assert_eq!(table, "value,count\n1,2\n2,1\n3,1\n4,0\n5,0\n6,0\n");
    assert_eq!(
        sandbox.run("dice b --tally --format jsonl").json()[2],
        serde_json::json!({"value": 3, "count": 1})
    );
}

#[test]
fn flags_that_contradict_a_table_are_refused() {
    let sandbox = Sandbox::new().with("a.csv", ".");
    for (arguments, words) in [
        ("mines a.csv -o a.csv", "cannot write a.csv"),
        ("mines a.csv -o b.txt", "must be csv, tsv or jsonl"),
        ("mines a.csv -o b.csv --format text", "cannot go with --format text"),
        ("mines a.csv -o b.csv --clicks", "--clicks is a list"),
        ("dice a.csv --tally --format text", "--tally is a table"),
        ("dice a.csv --tally -o {stem}.tsv", "cannot go with {stem}"),
    ] {
        assert_eq!(sandbox.run(arguments).ended(2, words), "");
    }
    assert_eq!(sandbox.list(""), ["a.csv"]);
}
