//! A client of `mines`, `dice` and `reach` on text that uses every public flag and JSON key. A change
//! that breaks this file breaks users' scripts, so add to it and change nothing.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn mines() {
    let replay = [52, 0, 0, 0, 0, 6, 3, 0, 0, 1, 1, 3];
    let boards: [(&str, &[u8]); 8] = [
        ("contest", b"1 4\n..*.\n"),
        ("mbf", &[4, 1, 0, 1, 2, 0]),
        ("abf", &[4, 1, 0, 1, 2, 0]),
        ("hex", b"04 01 00 01 02 00"),
        ("text", b"..*."),
        ("link", b"https://example.org/?b=41&m=4"),
        ("rawvf", b"Width: 4\nHeight: 1\nMines: 1\nBoard:\n00*0\n"),
        ("avf", &replay),
    ];
    let wanted = json!({
        "file": "-", "case": 1, "clicks": 2, "openings": 1, "islands": 1, "click_list": [[0, 0], [0, 3]],
    });
    let sandbox = Sandbox::new();
    for (format, board) in boards {
        let run = |flags| sandbox.feed(&format!("mines - --input-format {format} {flags}"), board);
        assert_eq!(run("--format text").ok(), "2\n");
        assert_eq!(run("--clicks").ok(), "2\n0,0\n0,3\n");
        assert_eq!(run("--clicks --format jsonl").json(), std::slice::from_ref(&wanted));
    }
    assert_eq!(sandbox.feed("mines", "2\n1\n*\n1\n.\n").ok(), "Case #1: 0\nCase #2: 1\n");
}

#[test]
fn dice() {
    let sandbox = Sandbox::new().with("a", "5 1\nX*X.*\n0 0\n");
    assert_eq!(sandbox.run("dice a --input-format contest --format text").ok(), "Throw 1\n0 2\n\n");
    assert_eq!(
        sandbox.run("dice a --format jsonl").json(),
        [json!({"file": "a", "case": 1, "pips": [0, 2]})]
    );
}

#[test]
fn reach() {
    let sandbox = Sandbox::new()
        .with("room", "2 2\n@#\n#.\n0 0\n")
        .with("level", "S ~-\n")
        .with("map", "type octile\nheight 1\nwidth 4\nmap\n.G@S\n");
    for (flags, area) in [
        ("room --input-format contest --connectivity 4 --format text", "1\n"),
        ("room --connectivity 8 --to 1,1", "2\n"),
        ("level --from S --wall ~", "2\n"),
        ("room --input-format level --from 0,0", "4\n"),
        ("map --input-format map --from 0,1", "2\n"),
    ] {
        assert_eq!(sandbox.run(&format!("reach {flags}")).ended(0, ""), area, "{flags}");
    }
    let checked = sandbox
        .run("reach level --from S --wall ~ --require -S --format jsonl")
        .ended(1, "level:1:4:");
    let wanted = json!({
        "file": "level", "case": 1, "area": 2,
        "sealed": [{"area": 1, "row": 0, "col": 3, "row_start": 0, "row_stop": 1, "col_start": 3, "col_stop": 4}],
        "unreachable": [{"row": 0, "col": 3, "character": "-"}],
    });
    assert_eq!(serde_json::from_str::<Value>(&checked).unwrap(), wanted);
}

#[test]
fn what_the_three_share() {
    for (solver, grid, answer) in
        [("mines", ".", "1\n"), ("dice", "X", "Throw 1\n1\n\n"), ("reach", "@", "1\n")]
    {
        let sandbox = Sandbox::new().with("a", grid).with("none", "0 0\n").with("bad", "?");
        let run = |flags| sandbox.run(&format!("{solver} {flags}"));
        assert_eq!(
            run("a none bad a").ended(2, "bad:1:1:"),
            format!("==> a <==\n{answer}==> none <==\n==> a <==\n{answer}")
        );
        let shown = run("a --show --picture a.png").ok();
        assert!(shown.len() > answer.len() && shown.ends_with(answer));
        assert!(!sandbox.picture("a.png").is_empty());
    }
}

#[test]
fn chords_and_replays() {
    let evf = [&[0, 0, 1, 4, 0, 1, 16][..], &[0; 14], &[0b0010_0000]].concat();
    let rmv = [&b"*rmv\0\x01"[..], &[0; 26], &[4, 1, 0, 1, 2, 0]].concat();
    let mvf = [&b"\x11M"[..], &[b'7'; 82], &[4, 1, 0, 1, 3, 1]].concat();
    let wanted = json!({
        "file": "-", "case": 1, "clicks": 2, "openings": 1, "islands": 1, "chord_clicks": 2, "proved": true,
        "moves": [{"move": "open", "row": 0, "col": 0}, {"move": "open", "row": 0, "col": 3}],
    });
    for (format, replay) in [("evf", evf), ("rmv", rmv), ("mvf", mvf)] {
        let run = |flags| {
            Sandbox::new().feed(&format!("mines --input-format {format} --chords {flags}"), &replay)
        };
        assert_eq!(run("--clicks").ok(), "2\nopen 0,0\nopen 0,3\n");
        assert_eq!(run("--format jsonl").json(), std::slice::from_ref(&wanted));
    }
}

#[test]
fn steps_doors_and_layers() {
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
        serde_json::from_str::<Value>(&run("--format jsonl")).unwrap()["goals"],
        json!([{"row": 0, "col": 2, "steps": 3}, {"row": 0, "col": 4, "steps": null}])
    );
    let level = r#"{"layerInstances": [{"__identifier": "A", "__type": "Tiles", "__cWid": 2, "__cHei": 1, "__gridSize": 1}]}"#;
    assert_eq!(
        Sandbox::new().feed("reach --input-format ldtk --wall-layer A --from 0,0", level).ok(),
        "2\n"
    );
}
