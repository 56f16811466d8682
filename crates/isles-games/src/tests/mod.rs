//! Tests of every format through the module's own entry points.

mod boards;
mod contest;
mod damage;
#[cfg(feature = "levels")]
mod editors;
mod levels;
mod replays;

use std::io::Read;

use isles_io::text::Diagnostic;

use super::{Case, Format, Game, Rules, Window, read};

/// What reading a file gave. Grids have a `/` between their rows.
#[derive(Debug, Default, PartialEq)]
struct Reading {
    grids: Vec<String>,
    starts: Vec<[usize; 2]>,
    /// The first line of each warning and of the fault.
    warnings: Vec<String>,
    fault: Option<String>,
}

impl Reading {
    fn of(game: &Game, file: impl AsRef<[u8]>) -> Self {
        Self::named(game, None, file.as_ref())
    }

    fn named(game: &Game, extension: Option<&str>, file: impl Read) -> Self {
        let mut reading = Self::default();
        let window = Window::new(file).unwrap();
        let outcome = Format::detect(game, window.head(), extension).and_then(|format| {
            read(window, game, format, |case| {
                reading.grids.push(drawn(case));
                reading.starts.extend(case.start());
                Ok(())
            })
        });
        let headline = |found: &Diagnostic| found.to_string().lines().next().unwrap().to_owned();
        match outcome {
            Ok(warnings) => reading.warnings = warnings.iter().map(headline).collect(),
            Err(fault) => reading.fault = Some(headline(&fault)),
        }
        reading
    }

    /// The grids of a file that was read without a word.
    #[track_caller]
    fn clean(self) -> Vec<String> {
        assert_eq!((self.fault, self.warnings), (None, Vec::new()));
        self.grids
    }

    #[track_caller]
    fn assert_fault(&self, start: &str) {
        let fault = self.fault.as_deref().unwrap_or("no fault");
        assert!(fault.starts_with(start), "wanted {start:?}, got {fault:?}");
    }
}

fn drawn(case: &Case<'_>) -> String {
    String::from_utf8(case.rows().collect::<Vec<_>>().join(&b'/')).unwrap()
}

fn reach() -> Game {
    Game::Reach(Rules::default())
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
