//! `isles view`: a page for tuning and checking.

use std::path::Path;

use clap::Args;
use isles::Source;

use crate::console::Console;
use crate::failure::{Failure, Outcome, fatal};
use crate::file_arg::{FileArg, expand};
use crate::flags::{JobFlags, MeasureFlags};
use crate::viewer::{Inputs, Server};

const EXAMPLES: &str = "\
Examples:
  isles view cells.tif                                 Starts from what suits the file
  isles view plate/ --threshold otsu --min-area 50     Tries one choice on each picture of a folder
  isles view masks.tif --by-label --intensity dna.tif  A segmentation over its stain";

/// Show the regions in a browser, to tune and check them by eye
///
/// The page has the picture, the options and the table, and gives the command that repeats its
/// result. It is served to this computer alone, until Ctrl-C. No file is written.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files or folders to show
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    /// Print the page's address, but open no browser
    #[arg(long)]
    no_open: bool,

    /// The port to listen on [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    #[command(flatten)]
    measures: MeasureFlags,

    #[command(flatten)]
    flags: JobFlags,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let (job, measuring) = (self.flags.job(), self.measures.measuring());
        job.check().and_then(|()| job.check_measures(&measuring)).map_err(fatal)?;
        let listed = expand(console, &self.inputs, |path| Ok(job.files_in(path)?))?;
        let mut files = Vec::new();
        console.each_input(&listed, |_, file| {
            let path: &Path = file.as_ref();
            if job.second_files(path).chain([path.into()]).any(|it| Source::from(it).is_pipe()) {
                return Err(Failure::input(
                    "the viewer reads again and again, so save a pipe first",
                ));
            }
            // What is wrong with a file that exists is shown in the page, where options may mend it.
            if !path.exists() {
                isles::open(path).map_err(|error| error.cause().clone())?;
            }
            files.push(file.clone());
            Ok(())
        })?;
        if files.is_empty() {
            return Ok(());
        }
        job.check_inputs(&[]).map_err(fatal)?;

        let server = Server::bind(self.port.unwrap_or(0))?;
        writeln!(console, "{}", server.address())?;
        console.flush()?;
        if !self.no_open && open::that_detached(server.address()).is_err() {
            console.hint("no browser could be opened: go to that address in one");
        }
        server.serve(Inputs { files, given: self.flags.given, measuring })
    }
}
