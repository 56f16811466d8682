//! What `--foreground` means for a file: characters, or numbers with commas between them.

use isles_io::raster::{Header, Meaning, View};
use isles_io::text::quoted;

use crate::failure::{Failure, Outcome};

pub struct Foreground {
    typed: String,
}

impl Foreground {
    pub fn new(typed: String) -> Self {
        Self { typed }
    }

    pub fn as_typed(&self) -> View<'_> {
        View::AnyOf(&self.typed)
    }

    /// How a grid is read. A value that it happens to lack is no fault: another file may have it.
    pub fn view(&self, header: &Header) -> Outcome<View<'_>> {
        let is_value = |text: &str| {
            (header.meaning != Meaning::Colour || text.starts_with('#'))
                && header.parse_value(text).is_some_and(|value| !value.to_f64().is_nan())
        };
        let mut values = self.typed.split_terminator(',').map(str::trim);
        let cells = match header.meaning {
            Meaning::Characters => return Ok(self.as_typed()),
            _ if values.all(is_value) => return Ok(self.as_typed()),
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
}
