//! The well-known text of a coordinate system, in version 1 or 2, as a tree.

use std::fmt;

/// No coordinate system is nested nearly as deep.
const MOST_DEPTH: usize = 16;

/// `WORD[ITEM,...]`, or a lone word, number or quoted text.
#[derive(Clone, Debug)]
pub struct Node {
    pub word: String,
    pub items: Vec<Node>,
}

impl Node {
    /// The node that `text` starts with. ESRI may put a vertical system after it.
    pub fn parse(text: &str) -> Option<Self> {
        Self::take(&mut text.trim(), 0).filter(|root| !root.items.is_empty())
    }

    fn take(text: &mut &str, depth: usize) -> Option<Self> {
        let mut is_quoted = false;
        let end = text.find(|character| {
            is_quoted ^= character == '"';
            !is_quoted && matches!(character, '[' | ']' | ',')
        })?;
        let mut node = Self { word: text[..end].trim().into(), items: Vec::new() };
        *text = &text[end..];
        if let Some(rest) = text.strip_prefix('[').filter(|_| depth < MOST_DEPTH) {
            *text = rest;
            loop {
                node.items.push(Self::take(text, depth + 1)?);
                let (mark, rest) = text.trim_start().split_at_checked(1)?;
                *text = rest;
                match mark {
                    "," => {}
                    "]" => break,
                    _ => return None,
                }
            }
        }
        Some(node)
    }

    pub fn is(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.word.eq_ignore_ascii_case(word))
    }

    pub fn child(&self, words: &[&str]) -> Option<&Self> {
        self.items.iter().find(|item| item.is(words))
    }

    /// The outermost nodes, from this one down, that have one of these words.
    pub fn all(&self, words: &[&str]) -> Vec<&Self> {
        if self.is(words) {
            return vec![self];
        }
        self.items.iter().flat_map(|item| item.all(words)).collect()
    }

    /// An item without its quotes, or nothing.
    pub fn text(&self, index: usize) -> &str {
        self.items.get(index).map_or("", |item| item.word.trim_matches('"'))
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        self.text(index).parse().ok().filter(|number: &f64| number.is_finite())
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.word)?;
        for (index, item) in self.items.iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { '[' } else { ',' })?;
        }
        f.write_str(if self.items.is_empty() { "" } else { "]" })
    }
}
