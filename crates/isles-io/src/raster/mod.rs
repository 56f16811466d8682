//! Pictures, volumes and text grids, read and written a slab at a time.
//!
//! A [`Raster`] is an open file of any format. It hands out a [`Reader`] for a page or for all
//! pages as a volume, as often as needed. The reader's [`Header`] tells what the file holds, and
//! its cells arrive in [`Slab`]s, in the [`View`] that the caller asks for. A [`Writer`] takes
//! slabs of labels, of a mask or of values.
//!
//! ```
//! use isles_io::raster::{Options, Section, Raster, Samples, Slab, View};
//!
//! let raster = Raster::from_bytes(b"P1 3 2  1 0 1  0 0 1".to_vec(), None, Options::default())?;
//! let mut reader = raster.reader(Section::Page(0))?;
//! assert_eq!(reader.header().shape, [2, 3]);
//!
//! let mut slab = Slab::default();
//! while reader.read_next(View::Mask { dark: true }, &mut slab)? {
//!     assert_eq!(slab.cells, Samples::U8(vec![1, 0, 1, 0, 0, 1]));
//! }
//! # Ok::<(), isles_io::raster::Error>(())
//! ```

mod error;
mod format;
mod header;
mod memory;
mod read;
mod samples;
mod tags;
mod write;

pub use error::{Error, Result};
pub use format::{Format, OutputFormat};
pub use header::{Header, Meaning, Order, Transparency};
pub use memory::Bytes;
pub use read::{Options, Picture, Raster, Reader, Section, Slab, View};
pub use samples::{Number, Sample, SampleType, Samples};
pub use write::{Content, Writer, write_rgb_png};
