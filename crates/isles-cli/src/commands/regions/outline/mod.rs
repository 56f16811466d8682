//! `isles outline`: the regions of a picture as polygons.

mod geojson;
mod svg;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::slice;

use clap::Args;
use isles_io::output::OutputFile;

use super::measure::{MeasureFlags, Tabulation};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::outputs::{cannot_write, write_failure};
use crate::pipeline::{Batch, Flags, OpenGrid, Settings, expand};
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
        let mut settings = Settings::resolve(flags, output.is_stdin())?.holding("`isles outline`");
        let inputs = expand(console, &inputs, settings.wants_volumes())?;
        let (tabulation, others) =
            (measures.resolve(&inputs, &mut settings)?, measures.files(&inputs));
        Drawing::of(&output)?;
        let batch = Batch::new(&settings, &inputs, &others, tabulation.task())?;
        batch.each_output(console, &output, |input, output, grids| {
            let failed = |error| write_failure(output, error);
            let read = [vec![input.clone()], measures.files(slice::from_ref(input))].concat();
            let mut file = OutputFile::create(output.as_ref(), &read).map_err(failed)?;
            let (mut drawing, mut out) = (Drawing::of(output)?, BufWriter::new(&mut file));
            grids(&mut |grid| drawing.add(grid, &tabulation, &mut out)?.map_err(failed))?;
            drawing.finish(out).map_err(failed)?;
            file.commit().map_err(failed)?;
            Ok(Vec::new())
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
        grid: &mut OpenGrid<'_>,
        tabulation: &Tabulation,
        out: &mut impl Write,
    ) -> Outcome<io::Result<()>> {
        let geometry = grid.header().geometry.clone();
        match self {
            Self::GeoJson(collection) => {
                // Viewers of microscopy, such as QuPath, lay outlines over pixels.
                let transform =
                    geometry.transform().filter(|_| geometry.is_georeferenced()).map(|transform| {
                        let [[a, b, _, c], [d, e, _, f], _] = transform.0;
                        [a, b, c, d, e, f]
                    });
                let outlines = grid.held()?.1.regions.outline(transform)?;
                let crs = geometry.crs.as_ref().filter(|_| transform.is_some());
                if crs.is_some_and(|crs| crs.definition().is_none()) {
                    return Err(Failure::input(
                        "its coordinate system cannot be named in GeoJSON: reproject it to one \
                         that has an EPSG code, or write .svg",
                    ));
                }
                if transform.is_some() && crs.is_none() {
                    grid.warn(
                        "it names no coordinate system, so neither does the GeoJSON: give the layer \
                         the raster's, or it is taken for longitude and latitude",
                    );
                }
                Ok(collection.add(out, crs, &outlines, &tabulation.sheet(grid)?))
            }
            Self::Svg if grid.origin.grids > 1 => Err(Failure::Fatal(
                "--pages each gives several pictures, and -o holds one in SVG: write .geojson"
                    .into(),
            )),
            Self::Svg => {
                let outlines = grid.held()?.1.regions.outline(None)?;
                let sheet = tabulation.sheet(grid)?;
                Ok(svg::write(out, &grid.header().shape, &outlines, &sheet))
            }
        }
    }

    fn finish(self, mut out: impl Write) -> io::Result<()> {
        if let Self::GeoJson(collection) = self {
            collection.finish(&mut out)?;
        }
        out.flush()
    }
}
