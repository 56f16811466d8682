//! Where a run's table goes: to standard output, to one file, or to a file for each input.

use std::io::{self, IsTerminal, Write};
use std::slice;

use clap::{Args, ValueEnum};
use isles::Found;
use isles::job::{Origin, Sheets};
use isles_io::output::{OVERWRITES_INPUT, OutputFile};
use isles_io::raster::ReadFiles;

use super::{Format, Printer, Sheet, Sink};
use crate::batch::Run;
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::outputs::{self, cannot_write, write_failure};

/// The flags that say how a table is printed.
#[derive(Args)]
pub struct TableFlags {
    /// Write the table to a .csv, .tsv or .jsonl file
    ///
    /// With {stem} in its name, there is one for each input.
    #[arg(short, long, value_name = "OUT")]
    output: Option<FileArg>,

    /// How to print the table [default: table on a terminal, and else csv]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

impl TableFlags {
    /// Whether either flag is given.
    pub fn are_given(&self) -> bool {
        self.output.is_some() || self.format.is_some()
    }

    /// Whether standard output carries a table that is meant for a program.
    pub fn is_data(&self) -> bool {
        self.file().is_none() && self.format().is_ok_and(|format| format != Format::Table)
    }

    /// Prints the `sheet` of each grid of a run, as one table.
    pub fn print(
        &self,
        console: &mut Console,
        mut run: Run,
        sheet: impl Fn(&mut Found<'_>) -> isles::Result<isles::job::Sheet> + Sync,
    ) -> Outcome {
        let (mut destination, mut sheets) =
            (self.destination(&run.inputs, &run.others)?, Sheets::default());
        let is_one_table = !matches!(destination, Destination::Each { .. });
        if is_one_table {
            run.share_unit();
        }
        run.is_stdout_data = self.is_data();
        run.batch(self.file())?.each_grid(
            console,
            |found| Ok(sheet(found)?),
            |console, input, origin, sheet| {
                if origin.index == 0 && !is_one_table {
                    sheets = Sheets::default();
                }
                sheets.admit(&sheet).map_err(|error| origin.blame(error))?;
                let sheet = Sheet::of_job(input, sheet)?;
                destination.add(console, (input, origin), sheet, run.is_alone(input, origin))
            },
        )?;
        destination.finish(console)
    }

    fn file(&self) -> Option<&FileArg> {
        self.output.as_ref().filter(|output| !output.is_stdin())
    }

    fn format(&self) -> Outcome<Format> {
        let Some(file) = self.file() else {
            let usual = if io::stdout().is_terminal() { Format::Table } else { Format::Csv };
            return Ok(self.format.unwrap_or(usual));
        };
        let named = file.extension().and_then(|extension| Format::from_str(extension, true).ok());
        match (named, self.format) {
            (Some(named), Some(given)) if named != given => Err(Failure::Fatal(format!(
                "-o {} names another format than --format does: give one of them",
                file.argument()
            ))),
            (_, Some(format)) | (Some(format), _) => Ok(format),
            (None, None) => Err(cannot_write(
                file,
                "a table's extension must be csv, tsv or jsonl, unless --format names one",
            )),
        }
    }

    fn destination(&self, inputs: &[FileArg], others: &[FileArg]) -> Outcome<Destination<'_>> {
        let format = self.format()?;
        Ok(match self.file() {
            None => Destination::Stdout(Printer::new(format)),
            Some(pattern) if pattern.has_stem() => {
                outputs::check_each(pattern, inputs, others)?;
                Destination::Each { pattern, format, current: None }
            }
            Some(file) => {
                let read = [inputs, others].concat();
                if ReadFiles::new(&read).is_harmed_by(file.as_ref()) {
                    return Err(cannot_write(file, OVERWRITES_INPUT));
                }
                Destination::File(TableFile::new(file.clone(), format, &read)?)
            }
        })
    }
}

enum Destination<'a> {
    Stdout(Printer),
    File(TableFile),
    Each { pattern: &'a FileArg, format: Format, current: Option<TableFile> },
}

impl Destination<'_> {
    fn add(
        &mut self,
        console: &mut Console,
        (input, origin): (&FileArg, Origin),
        sheet: Sheet,
        is_alone: bool,
    ) -> Outcome {
        match self {
            Self::Stdout(printer) => printer.add(console, sheet, is_alone),
            Self::File(file) => file.add(sheet),
            Self::Each { pattern, format, current } => {
                // The table of an input that fails part of the way is dropped, and never appears.
                let add = || {
                    let mut file = current.take();
                    if origin.index == 0 {
                        let name = outputs::prepare(pattern, input)?;
                        file = Some(TableFile::new(name, *format, slice::from_ref(input))?);
                    }
                    let Some(mut file) = file else { return Ok(()) };
                    file.add(sheet)?;
                    if origin.index + 1 == origin.grids {
                        return file.commit();
                    }
                    *current = Some(file);
                    Ok(())
                };
                outputs::confine(pattern, add())
            }
        }
    }

    fn finish(self, console: &mut Console) -> Outcome {
        match self {
            Self::Stdout(printer) => printer.finish(console),
            // If every input was bad, an older table is worth more than an empty file.
            Self::File(file) if file.printer.has_begun() => file.commit(),
            _ => Ok(()),
        }
    }
}

struct TableFile {
    draft: Draft,
    printer: Printer,
}

struct Draft {
    name: FileArg,
    file: OutputFile,
}

impl Sink for Draft {
    fn put(&mut self, text: &[u8]) -> Outcome {
        self.file.write_all(text).map_err(|error| cannot_write(&self.name, error))
    }
}

impl TableFile {
    fn new(name: FileArg, format: Format, read: &[FileArg]) -> Outcome<Self> {
        let file = OutputFile::create(name.as_ref(), read);
        let file = file.map_err(|error| cannot_write(&name, error))?;
        Ok(Self { draft: Draft { name, file }, printer: Printer::new(format) })
    }

    fn add(&mut self, sheet: Sheet) -> Outcome {
        self.printer.add(&mut self.draft, sheet, false)
    }

    fn commit(mut self) -> Outcome {
        self.printer.finish(&mut self.draft)?;
        let Draft { name, file } = self.draft;
        file.commit().map_err(|error| write_failure(&name, error))
    }
}

/// The values of each column, after its name.
pub type Columns = Vec<(&'static str, Vec<super::Field>)>;

/// A table that a solver adds to case by case.
pub struct Ledger {
    pub format: Format,
    /// The file or the pattern that was named, and the file that is being written.
    output: Option<FileArg>,
    file: Option<TableFile>,
    stdout: Printer,
    is_empty: bool,
}

impl Ledger {
    pub fn new(
        output: Option<FileArg>,
        format: Option<Format>,
        inputs: &[FileArg],
    ) -> Outcome<Self> {
        let flags = TableFlags { output, format };
        let (format, output) = (flags.format()?, flags.file().cloned());
        let file = match flags.destination(inputs, &[])? {
            Destination::File(file) => Some(file),
            _ => None,
        };
        Ok(Self { format, output, file, stdout: Printer::new(format), is_empty: true })
    }

    /// Adds rows, after the column `file` if they are those of one `input`.
    pub fn add(
        &mut self,
        console: &mut Console,
        input: Option<&FileArg>,
        columns: Columns,
    ) -> Outcome {
        let rows = columns.first().map_or(0, |(_, values)| values.len());
        let bare = Sheet { rows, names: Vec::new(), columns: Vec::new() };
        let mut sheet = input.map_or(bare, |input| Sheet::new(input, rows));
        for (name, values) in columns {
            sheet.column(name, move |row| values[row].clone());
        }
        match self.file_for(input)? {
            Some(file) => file.add(sheet),
            None => self.stdout.add(console, sheet, false),
        }
    }

    /// Adds a line that is spelled already.
    pub fn add_line(&mut self, console: &mut Console, input: &FileArg, line: &str) -> Outcome {
        match self.file_for(Some(input))? {
            Some(file) => file.draft.put(line.as_bytes()),
            None => console.print(line),
        }
    }

    fn file_for(&mut self, input: Option<&FileArg>) -> Outcome<Option<&mut TableFile>> {
        if let (Some(pattern), None, Some(input)) = (&self.output, &self.file, input) {
            let open = |name| TableFile::new(name, self.format, slice::from_ref(input));
            self.file =
                Some(outputs::confine(pattern, outputs::prepare(pattern, input).and_then(open))?);
        }
        self.is_empty = false;
        Ok(self.file.as_mut())
    }

    /// Ends an input's own file, which never appears if the input has failed part of the way.
    pub fn end_input(&mut self, outcome: Outcome) -> Outcome {
        let Some(pattern) = self.output.as_ref().filter(|output| output.has_stem()) else {
            return outcome;
        };
        let file = self.file.take();
        outcome?;
        outputs::confine(pattern, file.map_or(Ok(()), TableFile::commit))
    }

    pub fn finish(self, console: &mut Console) -> Outcome {
        match self.file {
            Some(file) if !self.is_empty => file.commit(),
            _ => self.stdout.finish(console),
        }
    }
}
