//! `isles outline`: the regions of a picture as polygons.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use isles::job::{OutlineFile, OutlineFormat, Outlining};

use crate::batch::Run;
use crate::console::Console;
use crate::failure::{Outcome, fatal};
use crate::file_arg::FileArg;
use crate::flags::{Flags, MeasureFlags};

const EXAMPLES: &str = "\
Examples:
  isles outline landcover.tif --by-value --sieve 9 --unit ha --simplify 1 -o patches.fgb
      The patches of a map without its specks and steps, with their classes and hectares
  isles outline masks.png --by-label --with shape --format qupath -o cells.geojson
      A segmentation as QuPath's detections, with their measurements
  isles outline masks/ --by-label --format coco -o instances.json
      A folder of label images as one set of instances";

/// Write the regions of a picture as polygons, with their measures
///
/// Rings follow the edges of pixels. The GeoJSON or FlatGeobuf of a map is in its coordinate system.
/// For any other file, NIfTI too, and in the other formats, x is the column and y the row, counted
/// from the outer corner of the first pixel.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files or folders to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    /// The file to write: .geojson, .fgb or .svg; - is standard output
    ///
    /// Several inputs need {stem} here, which stands for the name of each without its extension. Only
    /// COCO holds several in one file.
    #[arg(short, long, value_name = "OUT")]
    output: FileArg,

    /// The format [default: that of the extension, or geojson on standard output]
    ///
    /// qupath is GeoJSON that QuPath takes as detections, and coco is COCO's instances as run lengths.
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(OutlineFormat::NAMES))]
    format: Option<String>,

    /// Leave out points, so that no outline moves by more than D pixels
    ///
    /// Neighbours keep their shared edge, and every polygon stays valid.
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    simplify: Option<f64>,

    #[command(flatten)]
    measures: MeasureFlags,

    #[command(flatten)]
    flags: Flags,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Self { inputs, output, format, simplify, measures, flags } = self;
        let (job, measuring) = (flags.job(), measures.measuring());
        job.check_one_frame().and(job.check_measures(&measuring)).map_err(fatal)?;
        let named = format.map(|name| name.parse()).transpose().map_err(fatal)?;
        let format = OutlineFormat::of(output.as_ref(), named).map_err(fatal)?;
        let outlining = Outlining::new(measuring).simplify(simplify);
        outlining.check(format).map_err(fatal)?;
        let mut run = Run::new(console, job, flags, &inputs)?;
        run.is_stdout_data = output.is_stdin();
        if format == OutlineFormat::Coco && !output.has_stem() {
            return one_set(console, run, &output, &outlining);
        }
        run.batch(Some(&output))?.each_output(console, &output, |input, output, grids| {
            let mut file = OutlineFile::create(output.as_ref(), format, &[input])?;
            let name = match input.as_ref().parent() {
                Some(folder) if format == OutlineFormat::Coco => name_in(folder, input),
                _ => input.argument().into(),
            };
            grids(&mut |found| Ok(file.add(&name, &found.features(&outlining)?)?))?;
            Ok(file.finish()?)
        })
    }
}

/// Writes all inputs to one file of COCO's, which names pictures from the folder that holds them all.
fn one_set(
    console: &mut Console,
    mut run: Run,
    output: &FileArg,
    outlining: &Outlining,
) -> Outcome {
    run.share_unit();
    let read = [&run.inputs[..], &run.others].concat();
    let mut file = OutlineFile::create(output.as_ref(), OutlineFormat::Coco, &read)?;
    let mut folder = PathBuf::from(run.inputs.first().map_or("", FileArg::argument));
    let holds_all = |folder: &Path| run.inputs.iter().all(|it| it.as_ref().starts_with(folder));
    while folder.pop() && !holds_all(&folder) {}
    let mut is_empty = true;
    run.batch(Some(output))?.each_grid(
        console,
        |found| Ok(found.features(outlining)?),
        |_, input, _, features| {
            file.add(&name_in(&folder, input), &features)?;
            is_empty = false;
            Ok(())
        },
    )?;
    // Where every input has failed, an older file stays.
    if !is_empty {
        file.finish()?;
    }
    Ok(())
}

fn name_in(folder: &Path, input: &FileArg) -> String {
    let path: &Path = input.as_ref();
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into()
}
