//! What the user says about a file, beside what it says itself.

use std::str::FromStr;

use super::format::Format;
use super::samples::Number;

/// How a file is to be read.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The format to assume, in place of the one that the content or the extension names.
    pub format: Option<Format>,
    /// The most bytes that a decoder and a slab may take together. The default is three quarters
    /// of the machine's or the container's memory, and at most 8 GiB.
    pub memory_limit: u64,
    /// The most threads that decode strips, tiles and chunks, or 0 for one on each core.
    pub threads: usize,
    /// Makes a pixel the number that the file stores, with no palette, white-is-zero, scale or
    /// offset. The header of a palette picture then says [`Meaning::Grey`](super::Meaning::Grey).
    pub stored_values: bool,
    /// Whether the pixels are ids, which no palette or white-is-zero changes. Unlike
    /// `stored_values`, this keeps NIfTI's slope, with which some writers store ids.
    pub as_ids: bool,
    /// Whether [`View::Grey`](super::View::Grey) is measured as intensities. A pixel that has no
    /// one intensity, such as a blue one, is then an error and does not count by its luminance.
    pub as_intensity: bool,
    /// The value that marks missing data.
    pub no_data: NoData,
    /// Whether the first row of a text grid names the columns. With `None` the layout must tell.
    pub header: Option<bool>,
    /// Whether the first column of a text grid names the rows.
    pub index: Option<bool>,
    /// The channel or band, from 0. Red, green and blue are 0, 1 and 2.
    pub channel: Option<usize>,
    /// The time point, from 0.
    pub frame: Option<usize>,
    /// Whether the user takes the file for a stack of pages, even if it calls them channels.
    pub is_stack: bool,
    /// Whether the user takes an unnamed axis of length 3 or 4 for colours.
    pub is_colour: bool,
}

impl Options {
    /// All as the file has it, within `memory_limit`.
    pub const fn within(memory_limit: u64) -> Self {
        Self {
            format: None,
            memory_limit,
            threads: 0,
            stored_values: false,
            as_ids: false,
            as_intensity: false,
            no_data: NoData::Declared,
            header: None,
            index: None,
            channel: None,
            frame: None,
            is_stack: false,
            is_colour: false,
        }
    }

    /// The options for a second file of the same run, such as one of intensities. The format, the
    /// no-data value, the channel and the frame were said of the first file only.
    pub fn for_companion(self) -> Self {
        let Self { threads, stored_values, is_stack, header, index, .. } = self;
        Self { threads, stored_values, is_stack, header, index, ..Self::within(self.memory_limit) }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::within(*super::machine::DEFAULT_LIMIT)
    }
}

/// Which value marks missing data. NaN, alpha and masks do so in any case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoData {
    /// The file's own no-data value, or its transparent colour.
    Declared,
    /// No value does.
    None,
    /// This one does, in place of the file's.
    Value(Number),
}

impl FromStr for NoData {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(number) => Ok(Self::Value(number)),
            Err(_) if text.eq_ignore_ascii_case("none") => Ok(Self::None),
            Err(_) => Err("expected a number or `none`"),
        }
    }
}
