//! The flags that choose, clean and draw regions, as they are typed.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{BoolishValueParser, NonEmptyStringValueParser};
use isles::Connectivity;
use isles_io::raster::{Format, NoData};

use super::step_flags::StepFlags;
use super::values::{
    CellSizes, Frames, Pages, Threshold, cell_sizes, connectivity, format, frames, index, length,
    size, threshold, whole_number,
};

const CHOOSING: &str = "Choosing regions";
const SEEING: &str = "Seeing";
const READING: &str = "Reading";

/// [`Settings::resolve`](super::Settings::resolve) checks that they make sense together.
#[derive(Args)]
pub struct Flags {
    /// The foreground is above this grey value; `otsu`, `li` or `triangle` finds one for each grid
    ///
    /// `sauvola` finds one for each cell, and LO..HI chooses what is above LO and at most HI.
    /// N is in the file's own range, with black as 0, and colours count by their luminance. Without
    /// a flag of this group, the foreground is what is not 0 in a grid that has only two values.
    #[arg(long, value_name = "N|METHOD", value_parser = threshold, allow_hyphen_values = true, help_heading = CHOOSING)]
    pub(super) threshold: Option<Threshold>,

    /// The foreground is the other side: black, or at or below the threshold
    #[arg(long, help_heading = CHOOSING)]
    pub(super) dark: bool,

    /// Blur with a Gaussian before the threshold
    #[arg(long, value_name = "SIGMA", value_parser = length, allow_negative_numbers = true, help_heading = CHOOSING)]
    pub(super) smooth: Option<f64>,

    /// Take away uneven light before the threshold, with a box of N cells that is wider than the objects
    #[arg(long, value_name = "N", value_parser = whole_number, allow_negative_numbers = true, help_heading = CHOOSING)]
    pub(super) flatten: Option<u64>,

    /// The width of the window of `--threshold sauvola`, which is odd [default: 25]
    #[arg(long, value_name = "N", value_parser = whole_number, allow_negative_numbers = true, help_heading = CHOOSING)]
    pub(super) window: Option<u64>,

    /// Join neighbours of equal value: palette index, grey value, colour or character
    #[arg(long, help_heading = CHOOSING)]
    pub(super) by_value: bool,

    /// The input is a label image: each value is one region, connected or not, and keeps its id
    #[arg(long, help_heading = CHOOSING)]
    pub(super) by_label: bool,

    /// By value or by label, what belongs to no region: a number, #rrggbb, a character or `none`
    ///
    /// The default is 0, or none where the file declares a no-data value.
    #[arg(long, value_name = "V|none", allow_hyphen_values = true, help_heading = CHOOSING)]
    pub(super) background: Option<String>,

    /// The foreground is these values: characters, or numbers or #rrggbb with commas between them
    #[arg(long, value_name = "CHARS|V,V", value_parser = NonEmptyStringValueParser::new(), allow_hyphen_values = true, help_heading = CHOOSING)]
    pub(super) foreground: Option<String>,

    /// The neighbours of a cell: 4 or 8, and in a volume 6, 18 or 26 [default: 8 or 26]
    #[arg(long, value_name = "N", value_parser = connectivity, help_heading = CHOOSING)]
    pub(super) connectivity: Option<Connectivity>,

    /// What the pages of a TIFF or the planes of an array are
    #[arg(long, value_enum, help_heading = CHOOSING)]
    pub(super) pages: Option<Pages>,

    /// The channel or band to read, from 0; red, green and blue are 0, 1 and 2
    #[arg(long, value_name = "N", value_parser = index, allow_negative_numbers = true, help_heading = CHOOSING)]
    pub(super) channel: Option<usize>,

    /// The time point to read, from 0, or `each`
    #[arg(long, value_name = "N|each", value_parser = frames, allow_negative_numbers = true, help_heading = CHOOSING)]
    pub(super) frame: Option<Frames>,

    /// The value that marks cells without data, in place of the file's own
    #[arg(long, value_name = "V|none", allow_hyphen_values = true, help_heading = CHOOSING)]
    pub(super) nodata: Option<NoData>,

    /// A cell is the number that the file stores: no palette and no white-is-zero
    ///
    /// This is the default for ImageJ and OME files, and for tifffile's arrays of bool.
    #[arg(long, help_heading = CHOOSING)]
    pub(super) stored_values: bool,

    #[command(flatten)]
    pub(super) steps: StepFlags,

    /// Draw the regions of a small grid in the terminal
    #[arg(long, help_heading = SEEING)]
    pub(super) show: bool,

    /// Draw the regions over the input or the --intensity file, as a PNG: in this file, or in this
    /// folder under the input's name
    ///
    /// What cleaning dropped is grey. Of a volume, the middle plane is drawn.
    #[arg(long, value_name = "PATH", help_heading = SEEING)]
    pub(super) picture: Option<PathBuf>,

    /// A cell's size, as R,C or P,R,C or one number for every axis, or `file` for the file's own
    ///
    /// Areas, lengths and positions in a table, and distances, are then in its unit. Boxes and the
    /// limits on areas stay in cells.
    #[arg(long, value_name = "SIZES|file", value_parser = cell_sizes, allow_hyphen_values = true, help_heading = READING)]
    pub(super) spacing: Option<CellSizes>,

    /// The format of the input, if its content and extension do not tell
    #[arg(long, value_name = "FORMAT", value_parser = format(), ignore_case = true, help_heading = READING)]
    pub(super) input_format: Option<Format>,

    /// Whether the first row of each text grid names the columns, and so holds no pixels
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true, help_heading = READING)]
    pub(super) header: Option<bool>,

    /// Whether the first column of each text grid names the rows, and so holds no pixels
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true, help_heading = READING)]
    pub(super) index: Option<bool>,

    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = READING)]
    pub(super) threads: Option<usize>,

    /// The most memory to use, such as 500M or 32G [default: 3/4 of the machine's or the container's,
    /// and at most 8G]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = READING)]
    #[arg(default_value_t = isles_io::raster::Options::default().memory_limit, hide_default_value = true)]
    pub(super) max_memory: u64,
}
