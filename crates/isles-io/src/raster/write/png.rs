//! Writing PNG.

use std::io::{self, Write};

/// Writes a picture of three bytes per pixel, in row-major order.
pub fn write_rgb_png(out: impl Write, width: usize, height: usize, rgb: &[u8]) -> io::Result<()> {
    let side = |length| u32::try_from(length).map_err(|_| io::Error::other("too large for PNG"));
    let mut encoder = png::Encoder::new(out, side(width)?, side(height)?);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}
