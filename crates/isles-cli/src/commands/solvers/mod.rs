//! The three solvers, and what they share: reading cases, and presenting each one's [`Answer`].

pub mod dice;
mod inputs;
pub mod mines;
mod photo;
mod pips;
pub mod reach;

use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use isles_games::{Case, Format, Game, Window};
use isles_io::text::harmless;
use serde::Serialize;

use crate::console::Console;
use crate::draw::{Canvas, Sketch};
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::json;
use crate::picture_files::PictureFiles;
use inputs::{Formats, Inputs};

/// A solved case, in each of the forms that can be asked for.
trait Answer {
    /// Prints the contest's output for the case with this number.
    fn print(&self, console: &mut Console, number: usize) -> Outcome;

    /// The members that follow `file` and `case` in the JSON object.
    fn json(&self) -> Outcome<impl Serialize>;

    /// The rows and columns of the sketch.
    fn shape(&self) -> [usize; 2];

    fn sketch(&self) -> Outcome<Sketch>;

    fn picture(&self) -> Outcome<Canvas>;
}

/// A line of JSON.
#[derive(Serialize)]
struct Record<'a, T> {
    file: &'a str,
    case: usize,
    #[serde(flatten)]
    answer: T,
}

/// A half-open box.
#[derive(Serialize)]
struct Bounds {
    row_start: usize,
    row_stop: usize,
    col_start: usize,
    col_stop: usize,
}

impl From<[Range<usize>; 2]> for Bounds {
    fn from([rows, cols]: [Range<usize>; 2]) -> Self {
        Self {
            row_start: rows.start,
            row_stop: rows.end,
            col_start: cols.start,
            col_stop: cols.end,
        }
    }
}

/// A cell in JSON.
#[derive(Serialize)]
struct Place {
    row: usize,
    col: usize,
}

impl From<[usize; 2]> for Place {
    fn from([row, col]: [usize; 2]) -> Self {
        Self { row, col }
    }
}

/// The flags that choose how answers are given.
#[derive(Args)]
#[command(next_help_heading = "Output")]
struct Presentation {
    /// How to print the answers
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,

    /// Draw each answer in the terminal
    #[arg(long)]
    show: bool,

    /// Draw each answer as a PNG: in this file, or in this folder under the input's name
    ///
    /// Later cases add -2, -3 and so on to the name.
    #[arg(long, value_name = "PATH")]
    picture: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum OutputFormat {
    /// The contest's output
    #[default]
    Text,
    /// One JSON object per case
    Jsonl,
}

impl Presentation {
    /// Lets `solve` answer the cases of each input.
    fn each_input(
        &self,
        console: &mut Console,
        inputs: &Inputs<impl Formats>,
        mut solve: impl FnMut(&mut Answers<'_>) -> Outcome,
    ) -> Outcome {
        let inputs = &inputs.files(console)?;
        let pictures =
            self.picture.as_deref().map(|path| PictureFiles::new(path, inputs)).transpose()?;
        console.each_input(inputs, |console, input| {
            let mut answers = Answers {
                console,
                input,
                presentation: self,
                pictures: pictures.as_ref(),
                owes_heading: (inputs.len() > 1 || input.is_from_folder())
                    && self.format == OutputFormat::Text,
                count: 0,
            };
            solve(&mut answers)?;
            // A good file with no case is named too.
            answers.print_heading()
        })
    }
}

/// Where the answers for one input go.
struct Answers<'a> {
    console: &'a mut Console,
    input: &'a FileArg,
    presentation: &'a Presentation,
    pictures: Option<&'a PictureFiles<'a>>,
    /// Whether the line that names the input is still to be printed.
    owes_heading: bool,
    /// The cases answered so far.
    count: usize,
}

impl Answers<'_> {
    /// Opens the input and reads its start.
    fn open(&mut self) -> Outcome<Window<'static>> {
        if self.input.is_stdin() && io::stdin().is_terminal() {
            let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
            self.console.hint(&format!("reading from the terminal; end the input with {key}"));
        }
        Ok(Window::new(self.input.open()?)?)
    }

    /// Hands each case in `window` to `solve`, and passes on the reader's warnings.
    fn each_case(
        &mut self,
        window: Window<'_>,
        game: &Game,
        format: Format,
        mut solve: impl FnMut(&mut Self, &Case<'_>) -> Outcome,
    ) -> Outcome {
        let warnings = isles_games::read(window, game, format, |case| solve(self, case))?;
        warnings.iter().for_each(|warning| self.console.warn(self.input, warning));
        Ok(())
    }

    /// Whether the contest's output is all that was asked for.
    fn is_plain(&self) -> bool {
        self.presentation.format == OutputFormat::Text
            && !self.presentation.show
            && self.pictures.is_none()
    }

    fn print_heading(&mut self) -> Outcome {
        if std::mem::take(&mut self.owes_heading) {
            writeln!(self.console, "==> {} <==", harmless(self.input.argument()))?;
        }
        Ok(())
    }

    /// Starts the next answer, and gives its number.
    fn next_case(&mut self) -> Outcome<usize> {
        self.print_heading()?;
        self.count += 1;
        Ok(self.count)
    }

    /// Gives the next answer in every form that was asked for.
    fn present(&mut self, answer: &impl Answer) -> Outcome {
        let (file, case) = (self.input.argument(), self.next_case()?);
        if self.presentation.show {
            self.show(answer)?;
        }
        match self.presentation.format {
            OutputFormat::Text => answer.print(self.console, case)?,
            OutputFormat::Jsonl => {
                let line = json::line(&Record { file, case, answer: answer.json()? });
                writeln!(self.console, "{}", line.map_err(Failure::input)?)?;
            }
        }
        match self.pictures {
            Some(pictures) => pictures.save(self.input, case, &answer.picture()?),
            None => Ok(()),
        }
    }

    fn show(&mut self, answer: &impl Answer) -> Outcome {
        match (Sketch::check_size(answer.shape()), self.presentation.format) {
            (Err(too_large), _) => self.console.warn(self.input, &too_large),
            (Ok(()), OutputFormat::Text) => self.console.show(&answer.sketch()?)?,
            (Ok(()), OutputFormat::Jsonl) => self.console.show_aside(&answer.sketch()?),
        }
        Ok(())
    }
}

/// The label of the region that holds a cell, if one does.
fn region_at(regions: &isles::Regions, cell: [usize; 2]) -> Option<u64> {
    regions.label_at(&cell).filter(|&label| label != 0)
}
