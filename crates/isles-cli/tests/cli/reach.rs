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

const KEEP: &str = "\
k.@.K.E
#####L#
l#.X...
";

#[test]
fn steps_count_the_walk_to_a_key() {
    let run = |flags| level().feed(&format!("reach --steps {flags}"), KEEP);
    assert_eq!(run("--require E").ok(), "13\n0,6 4\n");
    assert_eq!(run("--require EX --door K=k --to 0,2").ok(), "13\n0,6 8\n2,3 11\n0,2 0\n");
    assert_eq!(run("--require E --door K=k --door K=l").ended(1, "`l`"), "4\n0,6 unreachable\n");
    assert_eq!(run("--require E --door K=k --wall #K").ok(), "13\n0,6 8\n");
}

#[test]
fn a_goal_behind_a_door_names_the_door_and_its_key() {
    let run = level().feed("reach --door K=k --door L=l --require Xl", KEEP);
    let wanted = "\
<stdin>:3:1: `l` at 2,0 cannot be reached
<stdin>:3:4: `X` at 2,3 cannot be reached: it is behind the door `L` at 1,5, and its key `l` at 2,0 is out of reach
";
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (1, "7\n", wanted));
}

#[test]
fn a_door_needs_its_key_in_its_level_and_must_be_in_some_level() {
    let sandbox = Sandbox::new().with("keep", KEEP).with("hall", "@.#");
    assert_eq!(
        sandbox.run("reach hall keep --door K=k").ok(),
        "==> hall <==\n2\n==> keep <==\n13\n"
    );
    for (flags, words) in [
        ("--door Z=k", "the door character `Z` appears nowhere"),
        ("--door K=z", "the door `K` has no key: the key character `z` appears nowhere"),
        ("--door Gate=k", "one character, not `Gate`"),
        ("--door K=", "as in D=K"),
        ("--link K.next", "are for Tiled and LDtk"),
        ("--world", "are for Tiled and LDtk"),
        ("--steps", "--steps needs a goal from --require or --to"),
        ("--wall-layer Walls", "a level in text takes --wall"),
        ("--wall-layer Walls --wall #", "cannot be used with"),
    ] {
        sandbox.run(&format!("reach keep {flags}")).ended(2, words);
    }
    assert_eq!(sandbox.feed("reach --door ==k", "#k@=.").ok(), "4\n");
}

#[test]
fn each_level_of_a_project_is_checked_under_its_own_number() {
    let level = |name: &str, walls: [u8; 3], objects: &[(&str, u8)]| {
        let entity = |&(name, col): &(&str, u8)| json!({"__identifier": name, "px": [8 * col, 0]});
        json!({"identifier": name, "layerInstances": [
            {"__identifier": "Things", "__type": "Entities", "entityInstances": Vec::from_iter(objects.iter().map(entity))},
            {"__identifier": "Walls", "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 8, "intGridCsv": walls},
        ]})
    };
    let both = [("Hero", 0), ("Exit", 2)];
    let project = json!({"levels": [
        level("Bare", [0; 3], &both[1..]),
        level("Endless", [0; 3], &both[..1]),
        {"identifier": "Blocked", "externalRelPath": "game/Blocked.ldtkl"},
    ]});
    let sandbox = Sandbox::new()
        .with("data/game.ldtk", project.to_string())
        .with("data/game/Blocked.ldtkl", level("Blocked", [0, 1, 0], &both).to_string());
    let run = sandbox
        .run("reach data/game.ldtk --wall-layer Walls --from Hero --require Exit --format jsonl");
    for words in [
        "level `Bare`: the start object `Hero` appears nowhere",
        "level `Endless`: the required object `Exit` appears nowhere; the objects are `Hero`",
        "data/game.ldtk:1:1: level `Blocked`: `Exit` at 0,2 cannot be reached\n",
    ] {
        assert!(run.stderr.contains(words), "{run:?}");
    }
    assert!(run.ended(2, "").contains(r#""case":3,"level":"Blocked","area":1"#));
    sandbox
        .run("reach data/game.ldtk")
        .ended(2, "--wall-property; the layers are `Things`, `Walls`");
    let run = sandbox.run("reach data/game.ldtk --wall-layer Walls");
    assert_eq!((run.stderr.lines().count(), run.ended(2, "--from NAME")), (1, String::new()));
    sandbox.feed("reach --wall-layer Walls", "<?xml v").ended(2, "cut off");
    sandbox.run("reach data/game.ldtk --wall #").ended(2, "takes --wall-layer");
    assert_eq!(sandbox.feed("reach --wall #", "{@\"#").ok(), "3\n");
}

#[test]
fn an_editors_format_can_be_named() {
    let map = r#"<map width="5" height="1" tilewidth="1" tileheight="1">
        <layer name="Ground"><data encoding="csv">1,1,1,1,1</data></layer>
        <layer name="Rocks"><data encoding="csv">0,0,0,1,0</data></layer>
        <objectgroup><object name="Key" x="0"/><object name="Hero" x="1"/><object name="Gate" x="2"/></objectgroup>
    </map>"#;
    let flags = "--wall-layer Rocks --floor-layer Ground --from Hero --door Gate=Key --require Gate --to 0,4 --steps";
    let run = |more| {
        Sandbox::new().feed(&format!("reach --input-format tiled {flags} {more}"), map).ended(1, "")
    };
    assert_eq!(run(""), "3\n0,2 3\n0,4 unreachable\n");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&run("--format jsonl")).unwrap()["goals"],
        json!([{"row": 0, "col": 2, "steps": 3}, {"row": 0, "col": 4, "steps": null}])
    );
    let level = r#"{"layerInstances": [{"__identifier": "A", "__type": "Tiles", "__cWid": 2, "__cHei": 1, "__gridSize": 1}]}"#;
    assert_eq!(
        Sandbox::new().feed("reach --input-format ldtk --wall-layer A --from 0,0", level).ok(),
        "2\n"
    );
}

#[test]
fn a_level_that_cannot_be_played_never_passes_and_each_advice_works() {
    let run = |flags: &str, level: &str| {
        Sandbox::new().feed(&format!("reach --require K {flags}"), level)
    };
    assert_eq!(run("", "Level 1\n@#K\n").ended(1, "<stdin>:2:3: `K` at 0,2"), "1\n");
    assert_eq!(run("", "3 1\n@#K\n0 0\n").ended(1, "<stdin>:2:3: `K` at 0,2"), "1\n");
    for (level, advice, flags, area) in [
        ("@#K\n   \n", "--input-format literal", "--input-format literal", "5\n"),
        ("@.KX.\n", "with --wall", "--wall X", "3\n"),
        ("9 9\n#@ K\n", "--input-format level", "--input-format level", "3\n"),
    ] {
        assert_eq!(run("", level).ended(2, advice), "");
        assert_eq!(run(flags, level).ended(0, ""), area);
    }
}
