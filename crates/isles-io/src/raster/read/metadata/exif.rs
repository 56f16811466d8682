//! The orientation in Exif data.

use image::metadata::Orientation;

use crate::raster::Header;

/// From 1, which is upright, to 8.
pub fn orientation(exif: Option<&[u8]>) -> u8 {
    // Some writers keep the prefix that the data has in JPEG.
    let exif = exif.map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif));
    exif.and_then(Orientation::from_exif_chunk).map_or(1, Orientation::to_exif)
}

/// Notes the orientation in a format that is not turned, since programs disagree about it.
pub fn note_orientation(header: &mut Header, exif: Option<&[u8]>) {
    header.orientation = orientation(exif);
    if header.orientation != 1 {
        header.warnings.push(format!(
            "read as stored, though its Exif orientation ({}) asks to turn it",
            header.orientation
        ));
    }
}
