use serde_json::json;

use crate::sandbox::Sandbox;

/// A blank die, a pip on an edge, pips that touch at a corner; then a table with no dice.
const THROWS: &str = "8 2\n*.X*.X*X\n..**.*X*\n1 1\n.\n0 0\n";

#[test]
fn the_output_is_the_contests() {
    assert_eq!(Sandbox::new().feed("dice", THROWS).ok(), "Throw 1\n0 1 3\n\nThrow 2\n\n\n");
}

#[test]
fn json_gives_the_pips() {
    let found = Sandbox::new().feed("dice --format jsonl", THROWS).json();
    assert_eq!(
        found,
        [
            json!({"file": "-", "case": 1, "pips": [0, 1, 3]}),
            json!({"file": "-", "case": 2, "pips": []})
        ]
    );
}

/// Plain output solves small throws together, and JSON solves each alone.
#[test]
fn many_throws_of_mixed_sizes_are_kept_apart() {
    let (mut rng, mut text) = (fastrand::Rng::with_seed(0), String::new());
    for case in 0..300 {
        let most = if case % 100 == 50 { 200..220 } else { 1..40 };
        let (cols, rows) = (rng.usize(most.clone()), rng.usize(most));
        text += &format!("{cols} {rows}\n");
        for _ in 0..rows {
            text.extend((0..cols).map(|_| rng.choice(['.', '*', '*', 'X']).unwrap()));
            text.push('\n');
        }
    }
    let alone = Sandbox::new().feed("dice --format jsonl", &text).json();
    let block = |throw: &serde_json::Value| {
        let pips: Vec<_> =
            throw["pips"].as_array().unwrap().iter().map(ToString::to_string).collect();
        format!("Throw {}\n{}\n\n", throw["case"], pips.join(" "))
    };
    let wanted: String = alone.iter().map(block).collect();
    assert_eq!(Sandbox::new().feed("dice", &text).ok(), wanted);
    assert_eq!(Sandbox::new().feed("dice", text + "1 1\n?\n").ended(2, "?"), wanted);
}
