//! Warnings for settings that may not do to a grid what the user expects.

use isles::internal::Joining;
use isles::{Cleaning, Connectivity, Grid, Labeller};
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
    if let Choice::AnyOf(foreground) = &settings.choice {
        doubts.extend(foreground.doubt(header, format));
    }
    if settings.joining() == Joining::ByLabel {
        doubts.extend(of_ids(format));
    }
    let effect = match (settings.fills_holes(), settings.has_step("drop_border")) {
        (_, true) => Some("--drop-border drops every region"),
        (true, _) => Some("--fill-holes finds no hole"),
        _ => None,
    };
    if let (Some(effect), 3) = (effect, header.shape.len())
        && header.shape.contains(&1)
    {
        doubts.push(format!(
            "it is a volume of shape {:?}, in which every cell lies on the border, so {effect}; \
             --connectivity 4 or 8 takes it for a picture",
            header.shape
        ));
    }
    doubts
}

/// For a label image.
pub fn of_ids(format: Format) -> Option<String> {
    (format == Format::Jpeg)
        .then(|| "JPEG changes values, so these may not be the ids that were saved".into())
}

/// For `--fill-holes`: that cells without data, which are never filled, lie clear of the border.
pub fn of_unfilled(
    header: &Header,
    grid: &Slab,
    labeller: Labeller,
) -> isles::Result<Option<String>> {
    let Some(absent) = &grid.absent else {
        return Ok(None);
    };
    let faces = Connectivity::new(2 * grid.shape.len() as u32)?;
    let (absent, inner) =
        (Grid::new(absent, &grid.shape)?.nonzero(), Cleaning::new().drop_border(true));
    if labeller.connectivity(faces).clean(&absent, &inner)?.regions.count() == 0 {
        return Ok(None);
    }
    let has_value = header.no_data.is_some() || matches!(header.transparency, Transparency::Key(_));
    let remedy = if has_value { ": --nodata none takes its no-data value for data" } else { "" };
    Ok(Some(format!("--fill-holes never fills cells without data{remedy}")))
}
