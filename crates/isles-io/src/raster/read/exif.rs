//! The orientation in Exif data.

use image::metadata::Orientation;

/// From 1, which is upright, to 8.
pub fn orientation(exif: Option<&[u8]>) -> u64 {
    // Some writers keep the prefix that the data has in JPEG.
    let exif = exif.map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif));
    exif.and_then(Orientation::from_exif_chunk).map_or(1, Orientation::to_exif).into()
}

/// The warning for a format whose orientation programs disagree about, and which is not turned.
pub fn ignored_orientation(exif: Option<&[u8]>) -> Option<String> {
    let orientation = orientation(exif);
    (orientation != 1).then(|| {
        format!("read as stored, though its Exif orientation ({orientation}) asks to turn it")
    })
}
