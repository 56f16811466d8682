//! XML metadata, whose elements go by their local names.

use roxmltree::{Document, Node, ParsingOptions};

use crate::raster::memory::Limit;
use crate::text::expect_plain_xml;

/// The bytes that the parser takes for a node and its attributes, generously.
const NODE_BYTES: u64 = 256;

/// The document in `text`, unless it is malformed, is nested too deep, or its tree would pass the limit.
pub fn parse(text: &str, limit: Limit) -> Option<Document<'_>> {
    expect_plain_xml(text).ok()?;
    let nodes_limit = (limit.0 / NODE_BYTES).try_into().unwrap_or(u32::MAX);
    let options = ParsingOptions { nodes_limit, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start_matches('\u{feff}').trim(), options).ok()
}

pub fn children<'a, 'text>(
    parent: Node<'a, 'text>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'text>> + Clone {
    parent.children().filter(move |child| child.tag_name().name() == name)
}

/// The text in the first child of this name.
pub fn text_of<'a>(parent: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    children(parent, name).next()?.text()
}

pub fn attribute<T: std::str::FromStr>(element: Node<'_, '_>, name: &str) -> Option<T> {
    element.attribute(name)?.trim().parse().ok()
}
