//! `isles measure`: a table with a row for each region.

use std::sync::Arc;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use isles::internal::{Joining, table_suffices};
use isles::{Column, Measure, Measuring};
use isles_io::raster::{Header, Meaning, Options, Unit};

use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::pipeline::{
    Batch, CellSizes, Channels, Companion, Flags, GreySource, OpenGrid, Settings, Task, expand,
    index,
};
use crate::table::{Field, Sheet, TableFlags};

const EXAMPLES: &str = "\
Examples:
  isles measure scan.tif --dark --with holes,parent
      The marks on a page, and which lies inside which
  isles measure masks/ --by-label --intensity 'stains/{stem}.tif' --picture check/ -o cells.csv
      One table for a folder of masks and their stains, and a picture of each to check it by
  isles measure masks.tif --by-label --spacing 0.65 --intensity stains.tif --intensity-channel all
      A segmentation in micrometres, with the brightness of each stain under each region";

/// Print a table with a row for each region
///
/// Every row has the region's label, area, box and centroid. Rows and columns count from 0, and a
/// box stops just after its last cell.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files or folders to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    #[command(flatten)]
    measures: MeasureFlags,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    flags: Flags,
}

/// The flags that say which columns a table has.
#[derive(Args)]
pub struct MeasureFlags {
    /// Further measures, separated by commas
    #[arg(long, value_name = "MEASURES", value_parser = measure(), value_delimiter = ',')]
    with: Vec<&'static Measure>,

    /// Measure the grey values of this file, which has the input's shape
    ///
    /// {stem} stands for the name of each input without its extension.
    #[arg(long, value_name = "FILE")]
    intensity: Option<FileArg>,

    /// Give each grey-value column once for each of these channels, of that file or else of the input
    #[arg(long, value_name = "N,N|all", value_parser = channels, allow_hyphen_values = true)]
    intensity_channel: Option<Channels>,

    /// Leave NaN and cells with no data out of the grey-value columns
    #[arg(long)]
    skip_missing: bool,

    /// Add the column `within`: the id in this label image that covers most of each region, or 0
    #[arg(long, value_name = "FILE")]
    within: Option<FileArg>,
}

fn measure() -> impl TypedValueParser<Value = &'static Measure> {
    let names = Measure::all().iter().map(|measure| {
        let name = PossibleValue::new(measure.name()).help(measure.help());
        name.alias(measure.name().replace('_', "-"))
    });
    PossibleValuesParser::new(names).try_map(|name| Measure::named(&name.replace('-', "_")))
}

fn channels(text: &str) -> Result<Channels, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(Channels::All);
    }
    let numbers: Result<Vec<_>, _> = text.split(',').map(|number| index(number.trim())).collect();
    let numbers =
        numbers.map_err(|_| "expected numbers from 0 with commas between them, or `all`")?;
    let repeats = (1..numbers.len()).any(|at| numbers[..at].contains(&numbers[at]));
    if repeats { Err("a channel is named twice") } else { Ok(Channels::These(numbers)) }
}

/// The columns of a run's table.
pub struct Tabulation {
    measuring: Measuring,
    greys: Arc<GreySource>,
    has_unit: bool,
}

impl MeasureFlags {
    /// The files that these flags have read beside the inputs.
    pub fn files(&self, inputs: &[FileArg]) -> Vec<FileArg> {
        self.intensity.iter().chain(&self.within).flat_map(|file| file.for_inputs(inputs)).collect()
    }

    /// It also gives the `settings` what `--keep` may test.
    pub fn resolve(&self, inputs: &[FileArg], settings: &mut Settings) -> Outcome<Tabulation> {
        let names_greys = self.intensity.is_some() || self.intensity_channel.is_some();
        let implied = names_greys.then(|| Measure::named("intensity")).transpose()?;
        let measures = self.with.iter().copied().chain(implied);
        let measuring =
            measures.fold(Measuring::new(), Measuring::with).skip_missing(self.skip_missing);
        let has = |test: fn(&&Measure) -> bool| measuring.measures().iter().any(test);
        if self.skip_missing
            && !has(|measure| measure.needs_intensity())
            && !settings.keeps_by_greys()
        {
            return Err(Failure::Fatal(
                "--skip-missing is for grey values: add --intensity FILE or --with intensity"
                    .into(),
            ));
        }
        if settings.joining() != Joining::Mask && has(|measure| measure.name() == "parent") {
            return Err(Failure::Fatal(
                "parents need a mask: --with parent cannot go with --by-value or --by-label".into(),
            ));
        }
        let greys = GreySource::new(
            self.intensity.as_ref(),
            self.intensity_channel.clone(),
            inputs,
            settings,
        )?;
        (settings.greys, settings.skip_missing) = (Arc::new(greys), self.skip_missing);
        if let Some(file) = &self.within {
            if file.is_stdin() && self.intensity.as_ref().is_some_and(FileArg::is_stdin) {
                return Err(Failure::Fatal(
                    "--within and --intensity cannot both read standard input".into(),
                ));
            }
            let options = Options { as_ids: true, ..settings.companion };
            settings.within = Some(Companion::new("--within", file, options, inputs, settings)?);
            settings.holder.get_or_insert("--within");
        }
        Ok(Tabulation {
            greys: Arc::clone(&settings.greys),
            measuring,
            has_unit: matches!(settings.cell_sizes, Some(CellSizes::OfFile)),
        })
    }
}

impl Tabulation {
    pub fn task(&self) -> Task {
        let measures = || self.measuring.measures().iter().copied();
        let is_further = |&measure: &_| !table_suffices(&Measuring::new().with(measure));
        let most = measures().find(|measure| !measure.merges()).or(measures().find(is_further));
        most.map_or(Task::Measure, Task::MeasureMore)
    }

    /// Measures a grid.
    pub fn sheet(&self, grid: &mut OpenGrid<'_>) -> Outcome<Sheet> {
        let table = grid.measure(&self.measuring, &self.greys)?;
        let mut base = table.columns;
        let last =
            base.iter().rposition(|column| ["centroid_col", "value"].contains(&&*column.name));
        let further = base.split_off(last.map_or(0, |last| last + 1));
        // A volume's table begins with the columns of a picture's.
        base.sort_by_key(|column| (column.name == "value", column.name.contains("plane")));

        let mut sheet = Sheet::new(grid.origin.input, table.rows);
        for column in base {
            match column.name.as_str() {
                "value" => add_values(&mut sheet, column, grid.header())?,
                _ => sheet.add(column),
            }
        }
        sheet.places(grid.origin);
        if self.has_unit {
            add_unit(&mut sheet, grid);
        }
        further.into_iter().for_each(|column| sheet.add(column));
        Ok(sheet)
    }
}

pub(super) fn add_unit(sheet: &mut Sheet, grid: &OpenGrid<'_>) {
    sheet.constant("unit", Field::Text(grid.unit.map_or("", Unit::symbol).into()));
}

/// The value of each region, spelled as `--background` takes it.
pub(super) fn add_values(sheet: &mut Sheet, values: Column, header: &Header) -> Outcome {
    let digits = 6 * header.sample.size();
    let spell: Box<dyn Fn(f64) -> String + Send> = match header.meaning {
        Meaning::Characters => Box::new(|code| {
            char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER).into()
        }),
        Meaning::Colour => Box::new(move |colour| format!("#{:0digits$x}", colour as u64)),
        Meaning::Grey | Meaning::Palette(_) => {
            sheet.add(values);
            return Ok(());
        }
    };
    let codes = values.to_floats()?;
    sheet.column(&values.name, move |row| Field::Text(spell(codes[row])));
    Ok(())
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let mut settings = Settings::resolve(self.flags, self.table.is_data())?;
        let inputs = expand(console, &self.inputs, settings.wants_volumes())?;
        let tabulation = self.measures.resolve(&inputs, &mut settings)?;

        let others = self.measures.files(&inputs);
        let batch = Batch::new(&settings, &inputs, &others, tabulation.task())?;
        self.table.print(console, batch, |grid| tabulation.sheet(grid))
    }
}
