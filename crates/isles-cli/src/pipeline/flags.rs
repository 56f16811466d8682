//! The flags that choose, clean and draw regions, as they are typed.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{
    NonEmptyStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser,
};
use isles::Connectivity;
use isles_io::raster::{Format, NoData, Number};

use super::settings::{Pages, Threshold};

const CHOOSING: &str = "Choosing regions";
const CLEANING: &str = "Cleaning, in this order";
const SEEING: &str = "Seeing";
const READING: &str = "Reading";

/// [`Settings::resolve`](super::Settings::resolve) checks that they make sense together.
#[derive(Args)]
pub struct Flags {
    /// The foreground is above this grey value; `otsu` finds one for each grid
    ///
    /// N is in the file's own range, with black as 0, and colours count by their luminance. Without
    /// a flag of this group, the foreground is what is not 0 in a grid that has only two values.
    #[arg(long, value_name = "N|otsu", value_parser = threshold, allow_hyphen_values = true, help_heading = CHOOSING)]
    pub(super) threshold: Option<Threshold>,

    /// The foreground is the other side: black, or at or below the threshold
    #[arg(long, help_heading = CHOOSING)]
    pub(super) dark: bool,

    /// Join neighbours of equal value: palette index, grey value, colour or character
    #[arg(long, help_heading = CHOOSING)]
    pub(super) by_value: bool,

    /// By value, what belongs to no region: a number, #rrggbb, a character or `none`
    ///
    /// The default is 0, or none where the file declares a no-data value.
    #[arg(long, value_name = "V|none", allow_hyphen_values = true, help_heading = CHOOSING)]
    pub(super) background: Option<String>,

    /// In a text grid, the foreground is these characters
    #[arg(long, value_name = "CHARS", value_parser = NonEmptyStringValueParser::new(), allow_hyphen_values = true, help_heading = CHOOSING)]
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

    /// The time point to read, from 0
    #[arg(long, value_name = "N", value_parser = index, allow_negative_numbers = true, help_heading = CHOOSING)]
    pub(super) frame: Option<usize>,

    /// The value that marks cells without data, in place of the file's own
    #[arg(long, value_name = "V|none", allow_hyphen_values = true, help_heading = CHOOSING)]
    pub(super) nodata: Option<NoData>,

    /// A cell is the number that the file stores: no palette and no white-is-zero
    ///
    /// This is the default for ImageJ and OME files, and for tifffile's arrays of bool.
    #[arg(long, help_heading = CHOOSING)]
    pub(super) stored_values: bool,

    /// Fill the background that regions enclose
    #[arg(long, help_heading = CLEANING)]
    pub(super) fill_holes: bool,

    /// Drop the regions that touch the edge
    #[arg(long, help_heading = CLEANING)]
    pub(super) drop_border: bool,

    /// Drop the regions of fewer than N cells
    #[arg(long, value_name = "N", value_parser = whole_number, allow_negative_numbers = true, help_heading = CLEANING)]
    pub(super) min_area: Option<u64>,

    /// Drop the regions of more than N cells
    #[arg(long, value_name = "N", value_parser = whole_number, allow_negative_numbers = true, help_heading = CLEANING)]
    pub(super) max_area: Option<u64>,

    /// Keep only the K largest regions
    #[arg(long, value_name = "K", value_parser = whole_number, allow_negative_numbers = true, help_heading = CLEANING)]
    pub(super) largest: Option<u64>,

    /// Draw the regions of a small grid in the terminal
    #[arg(long, help_heading = SEEING)]
    pub(super) show: bool,

    /// Draw the regions over the input, as a PNG: in this file, or in this folder under the input's name
    ///
    /// What cleaning dropped is grey. Of a volume, the middle plane is drawn.
    #[arg(long, value_name = "PATH", help_heading = SEEING)]
    pub(super) picture: Option<PathBuf>,

    /// The format of the input, if its content and extension do not tell
    #[arg(long, value_name = "FORMAT", value_parser = format(), ignore_case = true, help_heading = READING)]
    pub(super) input_format: Option<Format>,

    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = READING)]
    pub(super) threads: Option<usize>,

    /// The most memory for grids that cannot stream, such as 500M or 32G
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "8G", help_heading = READING)]
    pub(super) max_memory: u64,
}

fn threshold(text: &str) -> Result<Threshold, &'static str> {
    match text.parse() {
        _ if text.eq_ignore_ascii_case("otsu") => Ok(Threshold::Otsu),
        Ok(Number::Float(float)) if float.is_nan() => Err("no value is above or below NaN"),
        Ok(number) => Ok(Threshold::At(number)),
        Err(_) => Err("expected a number or `otsu`"),
    }
}

fn connectivity(text: &str) -> Result<Connectivity, &'static str> {
    let known = text.parse().ok().and_then(|n| Connectivity::new(n).ok());
    known.ok_or("expected 4 or 8, or for a volume 6, 18 or 26")
}

fn whole_number(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "expected a whole number that is not negative")
}

fn index(text: &str) -> Result<usize, &'static str> {
    whole_number(text).map(|index| index.try_into().unwrap_or(usize::MAX))
}

fn format() -> impl TypedValueParser<Value = Format> {
    let names = Format::extensions()
        .map(|names| PossibleValue::new(names[0]).aliases(names[1..].iter().copied()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

/// A number of bytes. The units are powers of 1024, however they are spelled.
fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    match (amount.trim().parse::<f64>(), power) {
        (Ok(amount), Some(power)) if amount > 0.0 => {
            Ok((amount * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err("expected a size such as 500M or 32G"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_their_usual_spellings() {
        for text in ["1536M", "1.5G", "1.5 GiB", "1.5gb", "1610612736"] {
            assert_eq!(size(text), Ok(3 << 29), "{text}");
        }
        for text in ["", "G", "-1G", "0", "2X", "inf", "2 Gigs"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
