//! The file that `label` and `clean` make of each input. It appears whole or not at all.

use std::io;

use clap::Args;
use isles_io::raster::{
    self, Content, Format, GridOutput, Header, OutputFormat, Sample, SampleType, Section, Writer,
};

use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::outputs::{cannot_write, write_failure};
use crate::pipeline::{Batch, OpenGrid, Settings, Task, advice, expand, explain};

/// The inputs and the output of a command.
#[derive(Args)]
pub struct Files {
    /// Files or folders to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    /// The file to write: .npy, .tif, .png, .pgm, .nii, .nii.gz, .zarr, .asc, .txt, .csv or .tsv; - is
    /// text on standard output
    ///
    /// Several inputs need {stem} here, which stands for the name of each without its extension.
    #[arg(short, long, value_name = "OUT")]
    output: FileArg,
}

impl Files {
    pub fn writes_to_stdout(&self) -> bool {
        self.output.is_stdin()
    }

    /// Lets `work` write each grid of each input. Several pages become the planes of one output.
    ///
    /// `content` is as it would be with no region at all.
    pub fn export(
        &self,
        console: &mut Console,
        settings: &Settings,
        content: Content,
        work: impl Fn(&mut OpenGrid<'_>, &mut Export<'_>) -> Outcome + Sync,
    ) -> Outcome {
        let format = OutputFormat::of(self.output.as_ref());
        let format = format.map_err(|error| cannot_write(&self.output, error))?;
        let task = match content {
            Content::Labels { .. } | Content::Ids(_) => Task::Label,
            Content::Mask { .. } | Content::Values { .. } => Task::Clean,
        };
        let inputs = expand(console, &self.inputs, settings.wants_volumes())?;
        let batch = Batch::new(settings, &inputs, &[], task)?;
        batch.each_output(console, &self.output, |input, output, grids| {
            let file = format.create(output.as_ref(), &[input]);
            let mut file = file.map_err(|error| cannot_write(output, error))?;
            let warnings = {
                let (mut unused, mut export) = (Some(&mut file), None);
                grids(&mut |grid| {
                    if let Some(file) = unused.take() {
                        export = Some(Export::new(output, file, format, grid, content)?);
                    }
                    export.iter_mut().try_for_each(|export| work(grid, export))
                })?;
                export.map_or(Ok(Vec::new()), Export::finish)?
            };
            file.commit().map_err(|error| write_failure(output, error))?;
            Ok(warnings)
        })
    }
}

fn refused(output: &FileArg, error: raster::Error) -> Failure {
    match error {
        raster::Error::Unsettled { cause, remedy } => {
            cannot_write(output, format!("{cause}: {}", advice(remedy)))
        }
        _ => cannot_write(output, error),
    }
}

/// An output whose writer starts with the first cells, since labels are counted only by then.
pub struct Export<'a> {
    output: &'a FileArg,
    /// Of all the grids together.
    pub header: Header,
    pub content: Content,
    /// The type of a label image's ids, once it is known.
    pub id_type: Option<SampleType>,
    unused: Option<&'a mut GridOutput>,
    writer: Option<Writer<'a>>,
}

impl<'a> Export<'a> {
    fn new(
        output: &'a FileArg,
        file: &'a mut GridOutput,
        format: OutputFormat,
        first: &OpenGrid<'_>,
        content: Content,
    ) -> Outcome<Self> {
        let (raster, part) = first.file();
        // An array keeps the side of 1 that it was read without.
        let keeps_side = raster.is_volume()
            && matches!(format.format(), Format::Npy | Format::Nifti | Format::Zarr);
        let mut header = first.header().clone();
        if first.origin.grids > 1 || (keeps_side && part != Section::Volume) {
            header = raster.stacked_header().map_err(explain)?;
        }
        let holds_spacing = matches!(format.format(), Format::Tiff | Format::Nifti | Format::Zarr);
        if let Some(mut sides) = first.given_spacing().filter(|_| holds_spacing) {
            // A picture that was squeezed out of a volume may lie along any two of the output's axes.
            if part == Section::Squeezed && sides.len() < header.shape.len() {
                sides.insert(header.shape.iter().position(|&side| side == 1).unwrap_or(0), 1.0);
            }
            header.geometry.calibrate(&sides, None);
        }
        // A format that cannot hold the grid is refused before any pass over it.
        Writer::new(io::empty(), format, &header, content)
            .map_err(|error| refused(output, error))?;
        Ok(Self { output, header, content, id_type: None, unused: Some(file), writer: None })
    }

    /// Writes the next whole rows.
    pub fn write<T: Sample>(&mut self, cells: &[T], absent: Option<&[bool]>) -> Outcome {
        self.start()?;
        let written = self.writer.iter_mut().try_for_each(|writer| writer.write(cells, absent));
        written.map_err(|error| refused(self.output, error))
    }

    /// Returns what the format could not keep.
    fn finish(mut self) -> Outcome<Vec<String>> {
        self.start()?;
        let finished = self.writer.map_or(Ok(Vec::new()), Writer::finish);
        finished.map_err(|error| cannot_write(self.output, error))
    }

    fn start(&mut self) -> Outcome {
        if let Some(file) = self.unused.take() {
            let writer = file.writer(&self.header, self.content);
            self.writer = Some(writer.map_err(|error| refused(self.output, error))?);
        }
        Ok(())
    }
}
