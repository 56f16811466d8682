//! `isles outline`: the regions of a picture as polygons.

mod geojson;
mod svg;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::Args;
use isles::job::Warning;
use isles::{Found, Measuring};
use isles_io::output::OutputFile;

use crate::batch::Run;
use crate::console::Console;
use crate::failure::{Failure, Outcome, fatal};
use crate::file_arg::FileArg;
use crate::flags::{Flags, MeasureFlags};
use crate::outputs::{cannot_write, write_failure};
use crate::table::Sheet;
use geojson::Collection;

const EXAMPLES: &str = "\
Examples:
  isles outline landcover.tif --by-value --sieve 9 --spacing file -o patches.geojson
      The patches of a map without its specks, with their classes and areas
  isles outline masks.png --by-label --with shape -o cells.svg
      A segmentation to lay over its picture";

/// Write the regions of a picture as polygons, with their measures
///
/// Rings follow the edges of pixels. The GeoJSON of a map is in its coordinate system. For any other
/// file, NIfTI too, and in SVG, x is the column and y the row, counted from the outer corner of the
/// first pixel.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files or folders to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    /// The file to write: .geojson or .svg; - is GeoJSON on standard output
    ///
    /// Several inputs need {stem} here, which stands for the name of each without its extension.
    #[arg(short, long, value_name = "OUT")]
    output: FileArg,

    #[command(flatten)]
    measures: MeasureFlags,

    #[command(flatten)]
    flags: Flags,
}

enum Drawing {
    GeoJson(Collection),
    Svg,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Self { inputs, output, measures, flags } = self;
        let (job, measuring) = (flags.job(), measures.measuring());
        job.check_one_frame().and(job.check_measures(&measuring)).map_err(fatal)?;
        Drawing::of(&output)?;
        let mut run = Run::new(console, job, flags, &inputs)?;
        run.is_stdout_data = output.is_stdin();
        run.batch(Some(&output))?.each_output(console, &output, |input, output, grids| {
            let failed = |error| write_failure(output, error);
            let mut file = OutputFile::create(output.as_ref(), &[input]).map_err(failed)?;
            let (mut drawing, mut out) = (Drawing::of(output)?, BufWriter::new(&mut file));
            let mut warnings = Vec::new();
            grids(&mut |found| {
                drawing.add(input, found, &measuring, &mut out, &mut warnings)?.map_err(failed)
            })?;
            drawing.finish(out).map_err(failed)?;
            file.commit().map_err(failed)?;
            warnings.dedup();
            Ok(warnings)
        })
    }
}

impl Drawing {
    fn of(output: &FileArg) -> Outcome<Self> {
        let path: &Path = output.as_ref();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if output.is_stdin() => Ok(Self::GeoJson(Collection::default())),
            Some("geojson" | "json") => Ok(Self::GeoJson(Collection::default())),
            Some("svg") => Ok(Self::Svg),
            _ => Err(cannot_write(output, "outlines are written as .geojson or .svg")),
        }
    }

    /// Writes a grid's regions. The outer failure is the input's, and the inner one the output's.
    fn add(
        &mut self,
        input: &FileArg,
        found: &mut Found<'_>,
        measuring: &Measuring,
        out: &mut impl Write,
        warnings: &mut Vec<Warning>,
    ) -> Outcome<io::Result<()>> {
        let Self::GeoJson(collection) = self else {
            if found.origin().grids > 1 {
                let message =
                    "--pages each gives several pictures, and -o holds one in SVG: write .geojson";
                return Err(Failure::Fatal(message.into()));
            }
            let (outlines, sheet) =
                (found.outlines_in(None)?, Sheet::of_job(input, found.table(measuring)?)?);
            return Ok(svg::write(out, found.shape(), &outlines, &sheet));
        };
        let geometry = found.header().geometry.clone();
        let crs = geometry.crs.as_ref().filter(|_| geometry.is_georeferenced());
        if crs.is_some_and(|crs| crs.definition().is_none()) {
            return Err(Failure::input(
                "its coordinate system cannot be named in GeoJSON: reproject it to one that has an \
                 EPSG code, or write .svg",
            ));
        }
        if geometry.is_georeferenced() && crs.is_none() {
            warnings.push(Warning::File(
                "the map names no coordinate system, so neither does the GeoJSON: give the layer the \
                 raster's, or it is taken for longitude and latitude"
                    .into(),
            ));
        }
        let (outlines, sheet) = (found.outlines()?, Sheet::of_job(input, found.table(measuring)?)?);
        Ok(collection.add(out, crs, &outlines, &sheet))
    }

    fn finish(self, mut out: impl Write) -> io::Result<()> {
        if let Self::GeoJson(collection) = self {
            collection.finish(&mut out)?;
        }
        out.flush()
    }
}
