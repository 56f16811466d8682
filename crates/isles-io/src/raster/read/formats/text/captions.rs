//! Lines above and below a grid that are no rows of it: a title, the names of columns, a footer.

pub use crate::text::rows::{has_word, is_fence};
use crate::text::{Line, Lines, lines, lines_from, quoted};

/// More lines than this on one side are no caption, but a sign of another kind of file.
const MOST_LINES: usize = 16;

/// How many lines are examined to tell the kind of a grid.
pub const SAMPLE_LINES: usize = 2 * MOST_LINES;

/// So many characters are enough to judge a title.
const TITLE_LENGTH: usize = 80;

/// Whole lines of a file.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    first_line: usize,
}

/// A passage without its captions.
pub struct Trimmed<'a> {
    pub body: Passage<'a>,
    pub above: Vec<Line<'a>>,
    pub below: Vec<Line<'a>>,
}

impl<'a> Passage<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, first_line: 1 }
    }

    pub fn lines(self) -> Lines<'a> {
        lines_from(self.text, self.first_line)
    }

    /// The first lines that are not blank.
    pub fn sample(self) -> Vec<Line<'a>> {
        self.lines().filter(|line| !line.is_blank()).take(SAMPLE_LINES).collect()
    }

    /// The passage without NumPy's comments and Excel's `sep=` at its start.
    pub fn without_preamble(self) -> Self {
        let is_preamble = |line: &Line<'_>| {
            let is_comment = line.text.starts_with("# ") && has_word(line.text);
            is_comment || line.text.starts_with("sep=")
        };
        let lines = self.lines().filter(|line| !line.is_blank());
        lines.take_while(is_preamble).last().map_or(self, |last| self.after(last))
    }

    fn offset(self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The passage below `last`, which is one of its own lines.
    fn after(self, last: Line<'a>) -> Self {
        let next = self.lines().find(|line| line.number > last.number);
        let start = next.map_or(self.text.len(), |line| self.offset(line.text));
        Self { text: &self.text[start..], first_line: last.number + 1 }
    }

    /// Takes the captions off both ends, as long as some other line is left. Blank lines and
    /// spacers may stand between captions.
    pub fn trim(
        self,
        is_caption: impl Fn(&'a str) -> bool,
        is_spacer: impl Fn(&str) -> bool,
    ) -> Trimmed<'a> {
        let mut trimmed = Trimmed { body: self, above: Vec::new(), below: Vec::new() };
        let is_visible = |text: &str| !text.trim().is_empty() && !is_spacer(text);
        let visible = self.lines().filter(|line| is_visible(line.text)).take(MOST_LINES + 1);
        let Some(count) = visible.clone().position(|line| !is_caption(line.text)) else {
            return trimmed;
        };
        trimmed.above.extend(visible.take(count));
        let body = trimmed.above.last().map_or(self, |&last| self.after(last));

        let upwards = body.text.rsplit(['\n', '\r']).filter(|text| is_visible(text));
        let count = upwards.clone().take(MOST_LINES + 1).position(|text| !is_caption(text));
        let footer = upwards.take(count.unwrap_or(0)).last();
        let end = footer.map_or(body.text.len(), |text| body.offset(text));
        if footer.is_some() {
            let is_below = |line: &Line<'_>| body.offset(line.text) >= end && is_visible(line.text);
            trimmed.below.extend(body.lines().filter(is_below));
        }
        Trimmed { body: Self { text: &body.text[..end], ..body }, ..trimmed }
    }

    /// Takes off the titles around a grid of characters, whose rows may look like words too.
    ///
    /// A title differs from the middle row in length, or is plainly prose. If it has several words,
    /// a capital or a blank line below it, most of its letters are not among the pixels. Otherwise
    /// it may be a short row, unless the pixels are no letters and include none of its characters.
    pub fn trim_titles(self) -> Trimmed<'a> {
        let mut rows = self.lines().filter(|line| !line.is_blank());
        let form = |text: &str| (text.trim_end().chars().count(), text.trim().contains(' '));
        let middle = rows.nth(rows.clone().count() / 2).map_or("", |line| line.text);
        let (length, has_spaces) = form(middle);
        let is_apart = |text: &str| {
            let mut blanks = lines(&self.text[self.offset(text)..]).map(|line| line.is_blank());
            blanks.nth(1) == Some(true)
                && blanks.next() == Some(false)
                && blanks.next() == Some(false)
        };
        let stands_out = |text: &str| {
            let form = form(text);
            let is_prose =
                is_capitalised(text) || (form.1 && !(has_spaces && text.contains(is_sign)));
            let is_worded = has_word(text) || (is_apart(text) && text.contains(is_letter));
            is_fence(text) || (is_worded && (form.0 != length || is_prose))
        };
        let pixels = self.trim(stands_out, |_| false).body.text;
        let is_foreign = |text: &str| {
            let start = text.trim().chars().take(TITLE_LENGTH);
            if form(text).1 || is_capitalised(text) || is_apart(text) {
                let letters = start.filter(|&c| is_letter(c));
                return 2 * letters.clone().filter(|&c| pixels.contains(c)).count()
                    < letters.count();
            }
            let letters = middle.chars().filter(|c| c.is_alphabetic()).count();
            2 * letters <= length && start.into_iter().all(|c| !pixels.contains(c))
        };
        self.trim(|text| is_fence(text) || (stands_out(text) && is_foreign(text)), |_| false)
    }
}

impl Trimmed<'_> {
    /// A warning for each caption, but for the last one above if the user knows of it.
    pub fn warnings(&self, is_last_known: bool) -> impl Iterator<Item = String> {
        let above = self.above.iter().take(self.above.len().saturating_sub(is_last_known.into()));
        above.chain(&self.below).map(|Line { number, text }| {
            format!("line {number} is taken for no row, and skipped: {}", quoted(text.trim()))
        })
    }
}

/// Whether a line has nothing but separators.
pub fn is_bare(line: &Line<'_>) -> bool {
    line.text.trim_matches([',', ';', '\t', ' ']).is_empty()
}

/// Bytes that were not text count as letters, since a title may be in any encoding.
fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER
}

fn is_capitalised(text: &str) -> bool {
    let rest = text.trim().strip_prefix(char::is_uppercase);
    rest.is_some_and(|rest| rest.chars().all(char::is_lowercase))
}

fn is_sign(character: char) -> bool {
    !character.is_alphanumeric() && !character.is_whitespace()
}
