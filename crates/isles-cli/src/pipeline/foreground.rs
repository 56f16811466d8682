//! What `--foreground` means for a file: characters, or numbers with commas between them.

use isles_io::raster::{Format, Header, Meaning, View};
use isles_io::text::quoted;

use crate::failure::{Failure, Outcome};

pub struct Foreground {
    typed: String,
    /// If only digits were typed, the same with commas between them.
    digits: Option<String>,
}

impl Foreground {
    pub fn new(typed: String) -> Self {
        let digits = typed.bytes().all(|byte| byte.is_ascii_digit());
        let digits = digits.then(|| typed.chars().map(String::from).collect::<Vec<_>>().join(","));
        Self { typed, digits }
    }

    pub fn as_typed(&self) -> View<'_> {
        View::AnyOf(&self.typed)
    }

    /// How a grid is read. A value that it happens to lack is no fault: another file may have it.
    pub fn view(&self, header: &Header, format: Format) -> Outcome<View<'_>> {
        let list = self.single_digits(header, format).unwrap_or(&self.typed);
        let is_value = |text: &str| {
            (header.meaning != Meaning::Colour || text.starts_with('#'))
                && header.parse_value(text).is_some_and(|value| !value.to_f64().is_nan())
        };
        let mut values = list.split_terminator(',').map(str::trim);
        let cells = match header.meaning {
            Meaning::Characters => return Ok(self.as_typed()),
            _ if values.all(is_value) => return Ok(View::AnyOf(list)),
            Meaning::Colour => {
                format!("colours such as #{}", "ff".repeat(3 * header.sample.size()))
            }
            Meaning::Palette(_) => "palette indices".into(),
            Meaning::Grey => "numbers".into(),
        };
        Err(Failure::input(format!(
            "--foreground {}: its cells are {cells}, so give those, with commas between them",
            quoted(&self.typed)
        )))
    }

    /// A warning, if what was typed could also be one number.
    pub fn doubt(&self, header: &Header, format: Format) -> Option<String> {
        let typed = &self.typed;
        self.single_digits(header, format).filter(|digits| digits != typed).map(|digits| {
            format!("in a text grid --foreground {typed} means {digits}: for one number, write {typed}, with the comma")
        })
    }

    /// A text grid takes each digit for a cell, whether or not it has spaces between its cells.
    fn single_digits(&self, header: &Header, format: Format) -> Option<&str> {
        self.digits.as_deref().filter(|_| format == Format::Text && header.meaning == Meaning::Grey)
    }
}
