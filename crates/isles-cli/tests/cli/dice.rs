use serde_json::json;

use crate::sandbox::Sandbox;

/// A blank die, a pip on an edge, pips that touch at a corner; then a table with no dice.
const THROWS: &str = "8 2\n*.X*.X*X\n..**.*X*\n1 1\n.\n0 0\n";

#[test]
fn the_output_is_the_contests() {
    assert_eq!(
        Sandbox::new().feed("dice", THROWS).ok(),
        "Throw 1\n0 1 3\n\nThrow 2\n\n\n"
    );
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
