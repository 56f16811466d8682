//! A line of a table, cut into its fields.

use std::cell::RefCell;
use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use crate::text::{Diagnostic, Line};

/// Cuts one line at a time, so that blank lines and the numbers of lines are not lost.
pub struct Splitter<'a> {
    /// A space stands for any run of white space.
    pub separator: char,
    /// Whether a field of one space is a pixel, and not empty.
    pub keeps_space: bool,
    reader: RefCell<Reader<Cursor<&'a str>>>,
}

pub struct Row<'a> {
    pub line: Line<'a>,
    record: StringRecord,
    keeps_space: bool,
}

impl<'a> Splitter<'a> {
    pub fn new(separator: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        let reader = RefCell::new(builder.from_reader(Cursor::new("")));
        Self { separator: separator.into(), keeps_space: false, reader }
    }

    pub fn split(&self, line: Line<'a>) -> Row<'a> {
        let mut record = StringRecord::with_capacity(line.text.len(), line.text.len() / 2 + 1);
        if self.separator == ' ' && !line.text.contains('"') {
            record.extend(line.text.split_ascii_whitespace());
        } else {
            let mut reader = self.reader.borrow_mut();
            *reader.get_mut() = Cursor::new(line.text);
            // Neither can fail: the text is UTF-8 in memory, and records may have any length.
            let _ = reader.seek_raw(SeekFrom::Start(0), Position::new());
            let _ = reader.read_record(&mut record);
            if self.separator == ' ' {
                record = record.iter().filter(|field| !field.is_empty()).collect();
            }
        }
        Row { line, record, keeps_space: self.keeps_space }
    }
}

impl Row<'_> {
    /// The fields without their padding and quotes.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.record.iter().map(|field| {
            if field.len() == 1 && (field != " " || self.keeps_space) {
                return field;
            }
            // The reader leaves the quotes that follow a space.
            let bare = field.trim();
            bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(bare)
        })
    }

    /// The fields that are not empty.
    pub fn filled(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.fields().filter(|field| !field.is_empty())
    }

    pub fn first(&self) -> &str {
        self.fields().next().unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.record.len()
    }

    /// The number of fields without the empty ones at the end.
    pub fn extent(&self) -> usize {
        self.len() - self.fields().rev().take_while(|field| field.is_empty()).count()
    }

    pub fn is_quoted(&self) -> bool {
        self.line.text.starts_with('"')
    }

    /// A fault in the field with this index.
    pub fn error(&self, index: usize, message: String) -> Diagnostic {
        let (mut part, mut rest) = (self.line.text, self.line.text);
        for field in self.record.iter().take(index + 1) {
            part = &rest[rest.find(field).unwrap_or(0)..];
            rest = part.get(field.len() + 1..).unwrap_or(&part[part.len()..]);
        }
        self.line.error_at(part, message)
    }
}

/// The character that a field consists of.
pub fn character(field: &str) -> Option<char> {
    field.parse().ok()
}
