use serde_json::json;

use crate::sandbox::Sandbox;

const LEVEL: &str = "\
######
#@ é#K
# K~ #
 ####D
";

fn level() -> Sandbox {
    Sandbox::new().with("level.txt", LEVEL)
}

#[test]
fn the_contest_alphabet_is_enforced_until_walls_or_goals_are_named() {
    level().run("reach level.txt").ended(2, "--wall");
    assert_eq!(level().run("reach level.txt --wall #").ok(), "7\n");
    assert_eq!(level().run("reach level.txt --require é").ok(), "7\n");
    assert_eq!(level().run("reach level.txt --wall -# --wall ~").ok(), "5\n");
    assert_eq!(level().run("reach level.txt --wall # --from D").ok(), "1\n");
}

#[test]
fn each_goal_that_cannot_be_reached_is_located() {
    let run =
        level().run("reach level.txt --require KD --to 2,4 --to 3,0 --to 1,5 --to 0,0 --to 3,0");
    let wanted = "\
level.txt:2:6: `K` at 1,5 cannot be reached
level.txt:4:6: `D` at 3,5 cannot be reached
level.txt:4:1: ` ` at 3,0 cannot be reached
level.txt:1:1: `#` at 0,0 cannot be reached: it is a wall
";
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (1, "7\n", wanted));
    assert_eq!(level().run("reach level.txt --require KD --connectivity 8").ok(), "10\n");
}

#[test]
fn goals_are_located_in_contest_files_and_maps() {
    let rooms = "3 1\n@..\n3 1\n\n  @ # .\n";
    assert_eq!(level().feed("reach --to 0,2", rooms).ended(1, "<stdin>:5:7: `.` at 0,2"), "3\n1\n");
    let map = "type octile\nheight 2\nwidth 3\nmap\n.@G\nST.\n";
    assert_eq!(
        level().feed("reach --from 0,0 --require G", map).ended(1, "<stdin>:5:3: `G`"),
        "2\n"
    );
    level().feed("reach", map).ended(2, "--from ROW,COL");
    level().feed("reach --from S --connectivity 8", map).ended(0, "cuts corners");
}

#[test]
fn a_check_that_cannot_be_made_is_bad_input() {
    for (flags, words) in [
        ("--require KZ", "the required character `Z` appears nowhere"),
        ("--require K --from Z", "expected a start `Z`"),
        ("--require D --from K", "level.txt:3:3: expected one start `K`"),
        ("--require K --from 0,1", "level.txt:1:2: the start 0,1 is in a wall"),
        ("--require K --to 4,0", "the goal 4,0 is outside the grid"),
        ("--require=", "--require"),
        ("--from 1;2", "expected one character, or a row and a column"),
        ("--connectivity 6", "expected 4 or 8"),
        ("--wall # --input-format contest", "read a level"),
    ] {
        assert_eq!(level().run(&format!("reach level.txt {flags}")).ended(2, words), "");
    }
    level().run("reach absent.txt level.txt --require K").ended(2, "cannot be reached");
}

#[test]
fn json_gives_the_sealed_areas_and_the_missed_goals() {
    let output =
        level().feed("reach --format jsonl --to 1,1", "@#.\n#..\n").ended(1, "cannot be reached");
    let wanted = json!({
        "file": "-", "case": 1, "area": 1,
        "sealed": [{"area": 3, "row": 0, "col": 2, "row_start": 0, "row_stop": 2, "col_start": 1, "col_stop": 3}],
        "unreachable": [{"row": 1, "col": 1, "character": "."}],
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&output).unwrap(), wanted);
}

#[test]
fn a_long_winding_corridor_is_walked_to_its_end() {
    let side = 801;
    let (open, wall) = (".".repeat(side), "#".repeat(side - 1));
    let rows = [open.clone(), format!("{wall}."), open, format!(".{wall}")];
    let room = rows
        .iter()
        .cycle()
        .take(side)
        .map(|row| format!("{row}\r\n"))
        .collect::<String>()
        .replacen('.', "@", 1);
    assert_eq!(Sandbox::new().feed("reach", room).ok(), format!("{}\n", 401 * side + 400));
}
