//! JSON as Python writes it, with bare words for the floats that JSON lacks.

use serde_json::{Result, Value};

/// The document in `text`, in which `NaN`, `Infinity` and `-Infinity` become strings.
pub fn parse(text: &str) -> Result<Value> {
    let (mut mended, mut rest) = (String::with_capacity(text.len()), text);
    let (mut in_string, mut is_escaped) = (false, false);
    while let Some(next) = rest.chars().next() {
        let mut words = ["NaN", "Infinity", "-Infinity"].into_iter();
        if !in_string && let Some(word) = words.find(|word| rest.starts_with(word)) {
            mended.extend(["\"", word, "\""]);
            rest = &rest[word.len()..];
            continue;
        }
        in_string ^= next == '"' && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
        mended.push(next);
        rest = &rest[next.len_utf8()..];
    }
    serde_json::from_str(&mended)
}
