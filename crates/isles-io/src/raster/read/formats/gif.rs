//! GIF of one frame, as palette indices.

use gif::{DecodeOptions, DecodingError};

use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::grid_file::{LonePicture, Reading};
use crate::raster::{Error, Meaning, Result};

/// The most that LZW can shrink anything: 4,096 bytes to a code of 12 bits.
pub const LZW_RATIO: u64 = 2731;

pub const READING: Reading = Reading {
    signature: Some(|start| start.starts_with(b"GIF87a") || start.starts_with(b"GIF89a")),
    is_picture: true,
    open: |source, limit| LonePicture::open(source, limit, decode),
};

fn decode(source: &SharedFile, limit: Limit) -> Result<Decoder> {
    let mut decoder = DecodeOptions::new().read_info(source.reader())?;
    let frame = decoder.next_frame_info()?.ok_or(Error::Cut)?.clone();
    let [left, top, width, height] =
        [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    let rows = usize::from(decoder.height()).max(top + height);
    let cols = usize::from(decoder.width()).max(left + width);
    let mut header = Packing::new('u', 8)?.header(rows, cols)?;
    source.expect(header.pixels(), LZW_RATIO)?;

    let is_clear = |index| frame.transparent.map(usize::from) == Some(index);
    let mut colours = decoder.palette()?.to_vec();
    // Encoders may pick a transparent index that lies past the palette.
    colours.resize(
        colours.len().max(frame.transparent.map_or(0, |index| 3 * usize::from(index) + 3)),
        0,
    );
    header.meaning = Meaning::palette(&colours, |index| if is_clear(index) { 0 } else { 255 });
    // A frame may be smaller than the picture.
    let surround = frame.transparent.unwrap_or(decoder.bg_color().unwrap_or(0) as u8);

    Decoder::whole(header, (width * height) as u64, limit, move |out| {
        let mut indices = limit.zeroed(width * height)?;
        decoder.read_into_buffer(&mut indices)?;
        if decoder.next_frame_info()?.is_some() {
            return Err(Error::unsupported("an animation (GIF)"));
        }
        out.fill(surround);
        for (row, indices) in (top..).zip(indices.chunks_exact(width.max(1))) {
            out[row * cols + left..][..width].copy_from_slice(indices);
        }
        Ok(())
    })
    .within_palette()
}

impl From<DecodingError> for Error {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::Io(error) => error.into(),
            DecodingError::UnexpectedEof => Self::Cut,
            _ => Self::damaged(error),
        }
    }
}
