//! A first look at XML, whose parser recurses and expands entities.

use super::Diagnostic;

/// The deepest nesting of XML, which is parsed by recursion. The JSON parser has the same limit.
const DEEPEST: usize = 128;

/// Refuses what would let a small file take much stack or memory: deep nesting, and entities.
pub fn expect_plain_xml(text: &str) -> Result<(), Diagnostic> {
    let (mut rest, mut depth) = (text, 0_usize);
    while let Some((_, tag)) = rest.split_once('<') {
        let after = |end: &str| tag.split_once(end).map_or("", |(_, rest)| rest);
        rest = match tag.as_bytes() {
            [b'!', b'-', b'-', ..] => tag[3..].split_once("-->").map_or("", |(_, rest)| rest),
            [b'!', b'[', ..] => after("]]>"),
            [b'!', b'E', b'N', ..] => return Err(Diagnostic::new("XML entities are not read")),
            [b'?', ..] => after("?>"),
            [b'!', ..] => tag,
            [b'/', ..] => {
                depth = depth.saturating_sub(1);
                tag
            }
            bytes => {
                let mut quote = None;
                let end = bytes.iter().position(|&byte| {
                    if matches!(byte, b'"' | b'\'') && quote.is_none_or(|open| open == byte) {
                        quote = quote.xor(Some(byte));
                    }
                    byte == b'>' && quote.is_none()
                });
                let (inside, rest) = tag.split_at(end.unwrap_or(tag.len()));
                depth += usize::from(!inside.ends_with('/'));
                rest
            }
        };
        if depth > DEEPEST {
            return Err(Diagnostic::new(format!("the XML is nested more than {DEEPEST} deep")));
        }
    }
    Ok(())
}
