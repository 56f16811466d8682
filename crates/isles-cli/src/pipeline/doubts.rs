//! Warnings for settings that may not do to a grid what the user expects.

use isles::internal::Joining;
use isles::{Connectivity, Grid, Labeller, MeasureStream};
use isles_io::raster::{Format, Header, Slab, Transparency};

use super::settings::{Choice, Settings};

/// The reader's own doubts, and those that follow from the header and the settings.
pub fn of_header(header: &Header, format: Format, settings: &Settings) -> Vec<String> {
    let mut doubts = header.warnings.clone();
    if settings.is_dark_high(header) {
        doubts.push(
            "it shows its high values as dark, so they are the foreground with or without --dark; \
             for the low ones, add --stored-values"
                .into(),
        );
    }
    if let Choice::Values { background: Some(_), by_label: false } = settings.choice
        && header.shows_high_as_dark()
        && !settings.reading.stored_values
    {
        doubts.push(
            "it shows its high values as dark, and --background names a value as it is stored; \
             --stored-values says that this is meant"
                .into(),
        );
    }
    if settings.joining() == Joining::ByLabel {
        doubts.extend(of_ids(format));
    }
    doubts
}

/// For a label image.
pub fn of_ids(format: Format) -> Option<String> {
    (format == Format::Jpeg)
        .then(|| "JPEG changes values, so these may not be the ids that were saved".into())
}

/// For `--fill-holes`: looks for cells without data, which are never filled, clear of the border.
pub struct Unfilled(MeasureStream);

impl Unfilled {
    pub fn new(header: &Header, labeller: Labeller) -> isles::Result<Self> {
        let faces = Connectivity::new(2 * header.shape.len() as u32)?;
        Ok(Self(labeller.connectivity(faces).measure_stream()))
    }

    pub fn see(&mut self, slab: &Slab) -> isles::Result<()> {
        let absent = match &slab.absent {
            Some(absent) => Grid::new(absent, &slab.shape)?,
            None => Grid::strided(&[false], &slab.shape, &vec![0; slab.shape.len()], 0)?,
        };
        self.0.push(&absent.nonzero())
    }

    pub fn doubt(self, header: &Header) -> isles::Result<Option<String>> {
        if self.0.finish()?.iter().all(|absent| absent.touches_border()) {
            return Ok(None);
        }
        let has_value =
            header.no_data.is_some() || matches!(header.transparency, Transparency::Key(_));
        let remedy =
            if has_value { ": --nodata none takes its no-data value for data" } else { "" };
        Ok(Some(format!("--fill-holes never fills cells without data{remedy}")))
    }
}
