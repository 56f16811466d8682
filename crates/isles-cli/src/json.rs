//! Values in JSON. The objects around them are flat enough to be written with `write!`.

use std::fmt::{self, Display, Write};

use isles_io::text::is_harmful;

/// A string. It escapes more than JSON requires, since the output may be read on a terminal.
pub fn string(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for character in text.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                // All of these lie below U+10000, so one escape is enough.
                _ if is_harmful(character) => write!(f, "\\u{:04x}", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    })
}

/// An array of values that display as JSON.
pub fn array(items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('[')?;
        for (index, item) in items.clone().into_iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { "," })?;
        }
        f.write_char(']')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_survives_and_none_can_steer_a_terminal() {
        let texts = ["a\"b\\c\n", "\x1b[2J\x7f\u{9b}\u{202e}", "é🐉"];
        let written = array(texts.into_iter().map(string)).to_string();
        assert!(!written.contains(is_harmful));
        assert_eq!(serde_json::from_str::<Vec<String>>(&written).unwrap(), texts);
    }
}
