//! Reading grids: from a file to rows, and from rows to the caller's view.
//!
//! Each format's module turns a [`SharedFile`] into a [`Decoder`]: a header and a supply of rows of
//! plain samples. All that follows is shared, and so the same for every format.

mod absent;
mod bmp;
mod gif;
mod guard;
mod jpeg;
mod mask;
mod netpbm;
mod npy;
mod packing;
mod picture;
mod png;
mod reader;
mod reorder;
mod rows;
mod shared_file;
mod text;
mod tiff;
mod view;
mod webp;

use std::path::Path;
use std::sync::Arc;

pub(super) use packing::swap_bytes;
pub use picture::Picture;
pub use reader::{Reader, Slab};
pub use view::View;

use super::memory::Limit;
use super::{Error, Format, Header, Result};
use guard::guarded;
use rows::Rows;
use shared_file::SharedFile;

/// How a file is to be read.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The format to assume, in place of the one that the content or the extension names.
    pub format: Option<Format>,
    /// The most bytes that a decoder and a slab may take together.
    pub memory_limit: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { format: None, memory_limit: 8 << 30 }
    }
}

/// Which grid of a file to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// One page, counted from 0. Every file has page 0, which for a 3-D array is the whole array.
    Page(usize),
    /// All pages as the planes of one volume. A lone picture is a volume of one plane.
    Volume,
}

/// An open file that holds a grid, or several pages of them. Clones share the file.
#[derive(Clone)]
pub struct Raster {
    source: SharedFile,
    format: Format,
    limit: Limit,
    pages: Option<Arc<tiff::Pages>>,
}

/// A grid that is ready to be decoded.
struct Decoder {
    header: Header,
    rows: Rows,
}

impl Raster {
    /// Opens `path`, or standard input for `-`. A pipe is first copied to a temporary file.
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let (source, format) = SharedFile::open(path, |start| choose(start, Some(path), options))?;
        Self::new(source, format, options)
    }

    /// Opens a file that is already in memory. Of `name`, only the extension matters.
    pub fn from_bytes(bytes: Vec<u8>, name: Option<&Path>, options: Options) -> Result<Self> {
        let format = choose(&bytes[..bytes.len().min(shared_file::START)], name, options)?;
        Self::new(SharedFile::from_bytes(bytes), format, options)
    }

    fn new(source: SharedFile, format: Format, options: Options) -> Result<Self> {
        let limit = Limit(options.memory_limit);
        let pages = match format {
            Format::Tiff => Some(Arc::new(guarded(|| tiff::Pages::list(&source, limit))?)),
            _ => None,
        };
        Ok(Self { source, format, limit, pages })
    }

    /// The format in which the file is read.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The number of pages, which is 1 for all but a multi-page TIFF.
    pub fn pages(&self) -> usize {
        self.pages.as_ref().map_or(1, |pages| pages.len())
    }

    /// Starts a pass over `part`. Only text is decoded before its cells are asked for.
    pub fn reader(&self, part: Section) -> Result<Reader> {
        let decoder = guarded(|| self.decoder(part))?;
        self.limit.allow(decoder.header.memory)?;
        Ok(Reader::new(decoder, self.clone(), part))
    }

    fn decoder(&self, part: Section) -> Result<Decoder> {
        let (source, limit) = (&self.source, self.limit);
        let mut decoder = match (&self.pages, part) {
            (_, Section::Page(page)) if page >= self.pages() => {
                return Err(Error::unfit(format!("there is no page {page}")));
            }
            (Some(pages), Section::Page(page)) => pages.page(page),
            (Some(pages), Section::Volume) => pages.volume(),
            (None, _) => match self.format {
                Format::Png => png::open(source, limit),
                Format::Jpeg => jpeg::open(source, limit),
                Format::Bmp => bmp::open(source, limit),
                Format::Gif => gif::open(source, limit),
                Format::Webp => webp::open(source, limit),
                Format::Netpbm => netpbm::open(source, limit),
                Format::Npy => npy::open(source, limit),
                _ => text::open(source, self.format, limit),
            },
        }?;
        if part == Section::Volume && decoder.header.shape.len() == 2 {
            decoder = reorder::row_major(decoder, limit);
            decoder.header.shape.insert(0, 1);
        }
        Ok(decoder)
    }
}

fn choose(start: &[u8], name: Option<&Path>, options: Options) -> Result<Format> {
    if start.is_empty() {
        return Err(Error::Empty);
    }
    let format = match options.format {
        Some(format) => format,
        None => Format::recognise(start, name)?,
    };
    format.expect_signature(start)?;
    Ok(format)
}
