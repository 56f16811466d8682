//! A reader's errors, with the flags that would help.

use isles_io::raster::{self, Remedy};

use crate::failure::Failure;
use crate::memory::RAISE_LIMIT;

pub fn explain(error: raster::Error) -> Failure {
    match error {
        raster::Error::Text(fault) => fault.into(),
        raster::Error::OverLimit { .. } => Failure::input(error).with_hint(RAISE_LIMIT),
        raster::Error::Channels(_) => Failure::input(format!("{error}: add --channel N")),
        raster::Error::Frames(_) => {
            Failure::input(format!("{error}: add --frame N or --frame each"))
        }
        raster::Error::Ambiguous => Failure::input(format!(
            "{error}: add --threshold N or --threshold otsu to choose the foreground, \
             --by-label if it is a label image, or --by-value to keep the values apart"
        )),
        raster::Error::NotANumber(_) => Failure::input(format!(
            "{error}: add --foreground CHARS to choose the foreground, \
             or --by-value to keep the characters apart"
        )),
        raster::Error::Unsettled { cause, remedy } => {
            Failure::input(format!("{cause}: {}", advice(remedy)))
        }
        _ => Failure::input(error),
    }
}

pub fn advice(remedy: Remedy) -> &'static str {
    match remedy {
        Remedy::PagesAsVolume => "--pages volume reads its pictures as planes",
        Remedy::Header => "add --header yes to skip it, or --header no if it holds pixels",
        Remedy::Index => "add --index yes to skip it, or --index no if it holds pixels",
        Remedy::HeaderAndIndex => {
            "add --header and --index, each with yes to skip it or no if it holds pixels"
        }
        Remedy::NoData => {
            "write a .tif, add --background V to make them background, or add --nodata none if \
             their value is data"
        }
        Remedy::EachPage => "add --pages each",
        Remedy::AlignByIndex => {
            "resample it to the input's grid, or add --align index to lay grids of one shape on \
             each other pixel for pixel"
        }
        Remedy::PagesOrChannel => {
            "add --pages volume or --pages each for planes, or --channel N for one colour"
        }
        Remedy::IntensityChannel => "add --intensity-channel N, all or grey",
        Remedy::StoredValues => "add --stored-values for the numbers that it stores",
        Remedy::StoredOrShown => {
            "add --stored-values for the numbers that it stores, \
             or --intensity-channel grey for the brightness that it shows"
        }
    }
}
