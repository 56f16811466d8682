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
use isles_io::text::{Diagnostic, harmless};
use serde::Serialize;

use crate::console::Console;
use crate::draw::{Canvas, Sketch};
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::json;
use crate::picture_files::PictureFiles;
use crate::table::{self, Columns, Field, Ledger};
use inputs::{Formats, Inputs};
use pips::Tally;

/// A solved case, in each of the forms that can be asked for.
trait Answer {
    /// Prints the contest's output for the case with this number.
    fn print(&self, console: &mut Console, number: usize) -> Outcome;

    /// The members that follow `file` and `case` in the JSON object.
    fn json(&self) -> Outcome<impl Serialize>;

    /// The columns that follow `file` and `case` in a table.
    fn table(&self) -> Outcome<Columns>;

    /// The values of its dice.
    fn pips(&self) -> Vec<u64> {
        Vec::new()
    }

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
    /// How to print the answers [default: text]
    #[arg(long, value_enum)]
    format: Option<OutputFormat>,

    /// Write the answers to this .csv, .tsv or .jsonl file; with {stem}, one for each input
    #[arg(short, long, value_name = "OUT")]
    output: Option<FileArg>,

    /// Draw each answer in the terminal
    #[arg(long)]
    show: bool,

    /// Draw each answer as a PNG: in this file, or in this folder under the input's name
    ///
    /// Later cases add -2, -3 and so on to the name.
    #[arg(long, value_name = "PATH")]
    picture: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum OutputFormat {
    /// The contest's output
    Text,
    /// One JSON object per case
    Jsonl,
    /// A row for each board, die or level, in aligned columns
    Table,
    /// The same rows, with commas
    Csv,
    /// The same rows, with tabs
    Tsv,
}

impl Presentation {
    /// Lets `solve` answer the cases of each input. With a `tally`, only that is printed.
    fn each_input(
        &self,
        console: &mut Console,
        inputs: &Inputs<impl Formats>,
        mut tally: Option<&mut Tally>,
        mut solve: impl FnMut(&mut Answers<'_>) -> Outcome,
    ) -> Outcome {
        let inputs = &inputs.files(console)?;
        let mut ledger = self.ledger(inputs, tally.is_some())?;
        let pictures =
            self.picture.as_deref().map(|path| PictureFiles::new(path, inputs)).transpose()?;
        let mut is_answered = false;
        console.each_input(inputs, |console, input| {
            let mut answers = Answers {
                console,
                input,
                presentation: self,
                pictures: pictures.as_ref(),
                owes_heading: (inputs.len() > 1 || input.is_from_folder()) && ledger.is_none(),
                ledger: ledger.as_mut(),
                tally: tally.as_deref_mut(),
                count: 0,
            };
            // A good file with no case is named too.
            let outcome = solve(&mut answers).and_then(|()| answers.print_heading());
            is_answered |= answers.count > 0 || outcome.is_ok();
            match &mut ledger {
                Some(ledger) => ledger.end_input(outcome),
                None => outcome,
            }
        })?;
        let Some(mut ledger) = ledger else { return Ok(()) };
        if let Some(tally) = tally.filter(|_| is_answered) {
            ledger.add(console, None, tally.table())?;
            ledger.finish(console)?;
            if io::stdout().is_terminal() {
                console.summary(&tally.fairness());
            }
            return Ok(());
        }
        ledger.finish(console)
    }

    /// The table that the flags ask for, if any.
    fn ledger(&self, inputs: &[FileArg], is_tally: bool) -> Outcome<Option<Ledger>> {
        let refuse = |message: &str| Err(Failure::Fatal(message.into()));
        let format = match self.format {
            None | Some(OutputFormat::Text) if self.output.is_none() && !is_tally => {
                return Ok(None);
            }
            Some(OutputFormat::Text) if is_tally => {
                return refuse("--tally is a table, and cannot go with --format text");
            }
            Some(OutputFormat::Text) => {
                return refuse("-o writes a table, and cannot go with --format text");
            }
            Some(OutputFormat::Jsonl) => Some(table::Format::Jsonl),
            Some(OutputFormat::Table) => Some(table::Format::Table),
            Some(OutputFormat::Csv) => Some(table::Format::Csv),
            Some(OutputFormat::Tsv) => Some(table::Format::Tsv),
            None => None,
        };
        if is_tally && self.output.as_ref().is_some_and(FileArg::has_stem) {
            return refuse("--tally is one table for all inputs, and cannot go with {stem} in -o");
        }
        Ledger::new(self.output.clone(), format, inputs).map(Some)
    }
}

/// Where the answers for one input go.
struct Answers<'a> {
    console: &'a mut Console,
    input: &'a FileArg,
    presentation: &'a Presentation,
    pictures: Option<&'a PictureFiles<'a>>,
    /// Where all but the contest's output goes.
    ledger: Option<&'a mut Ledger>,
    /// What takes the throws in place of that.
    tally: Option<&'a mut Tally>,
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
        self.ledger.is_none() && !self.presentation.show && self.pictures.is_none()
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
        match (&mut self.ledger, &mut self.tally) {
            (None, _) => answer.print(self.console, case)?,
            (_, Some(tally)) => {
                if let others @ 1.. = tally.add(&answer.pips()) {
                    let warning = format!(
                        "throw {case}: the tally leaves out {others} whose value is not from 1 to 6"
                    );
                    self.console.warn(self.input, &Diagnostic::new(warning));
                }
            }
            (Some(ledger), None) if ledger.format == table::Format::Jsonl => {
                let line = json::line(&Record { file, case, answer: answer.json()? });
                ledger.add_line(
                    self.console,
                    self.input,
                    &(line.map_err(Failure::input)? + "\n"),
                )?;
            }
            (Some(ledger), None) => {
                let mut columns = answer.table()?;
                columns.insert(0, ("case", vec![case.into(); columns[0].1.len()]));
                ledger.add(self.console, Some(self.input), columns)?;
            }
        }
        match self.pictures {
            Some(pictures) => pictures.save(self.input, case, &answer.picture()?),
            None => Ok(()),
        }
    }

    fn show(&mut self, answer: &impl Answer) -> Outcome {
        match Sketch::check_size(answer.shape()) {
            Err(too_large) => self.console.warn(self.input, &too_large),
            Ok(()) if self.ledger.is_none() => self.console.show(&answer.sketch()?)?,
            Ok(()) => self.console.show_aside(&answer.sketch()?),
        }
        Ok(())
    }
}

/// A table of one row.
fn one_row(fields: Vec<(&'static str, Field)>) -> Columns {
    fields.into_iter().map(|(name, field)| (name, vec![field])).collect()
}

/// The label of the region that holds a cell, if one does.
fn region_at(regions: &isles::Regions, cell: [usize; 2]) -> Option<u64> {
    regions.label_at(&cell).filter(|&label| label != 0)
}
