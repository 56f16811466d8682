//! The file that `label`, `clean` and `distance` make of each input.

use clap::Args;
use isles::job::{Output, Product};

use crate::batch::Run;
use crate::console::Console;
use crate::failure::{Outcome, fatal};
use crate::file_arg::FileArg;
use crate::flags::Flags;

/// The inputs, the output and the job of such a command.
#[derive(Args)]
pub struct Export {
    /// Files or folders to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    /// The file to write: .npy, .tif, .png, .pgm, .nii.gz, .nrrd, .mha, .zarr, .asc, .txt, .csv or .tsv; - is
    /// text on standard output
    ///
    /// Several inputs need {stem} here, which stands for the name of each without its extension.
    #[arg(short, long, value_name = "OUT")]
    output: FileArg,

    #[command(flatten)]
    flags: Flags,
}

impl Export {
    /// Writes the product of each input. Several pages become the planes of one output.
    pub fn run(self, console: &mut Console, product: Product) -> Outcome {
        let job = self.flags.job();
        job.check_product(product).map_err(fatal)?;
        Output::check(self.output.as_ref())?;
        let mut run = Run::new(console, job, self.flags, &self.inputs)?;
        run.is_stdout_data = self.output.is_stdin();
        run.batch(Some(&self.output))?.each_output(console, &self.output, |input, path, grids| {
            Output::create(path.as_ref(), &[input], |output| {
                grids(&mut |found| Ok(found.write_to(product, output)?))
            })
        })
    }
}
