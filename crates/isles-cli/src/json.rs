//! JSON that escapes more than it must, since it may be read on a terminal.

use isles_io::text::harmless_json;
use serde::Serialize;

/// A value on one line.
pub fn line(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(harmless_json(&serde_json::to_string(value)?))
}

/// A string, which never fails to be written.
pub fn string(text: &str) -> String {
    line(&text).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_survives_and_none_can_steer_a_terminal() {
        let texts = ["a\"b\\c\n", "\x1b[2J\x7f\u{9b}\u{202e}", "é🐉"];
        let written = line(&texts).unwrap();
        assert!(!written.contains(isles_io::text::is_harmful));
        assert_eq!(serde_json::from_str::<Vec<String>>(&written).unwrap(), texts);
    }
}
