//! Pictures, volumes and text grids, read and written a slab at a time.
//!
//! A [`Raster`] is an open file of any format. It hands out a [`Reader`] for a page or for all
//! pages as a volume, as often as needed. The reader's [`Header`] tells what the file holds, and
//! its pixels arrive in [`Slab`]s, in the [`View`] that the caller asks for. A [`Writer`] takes
//! slabs of labels, of a mask or of values.
//!
//! | To | Use |
//! | --- | --- |
//! | Read a channel, a frame or the stored values | [`Options`], [`Raster::with_options`] |
//! | Learn what there is to choose | [`Raster::channels`], [`Raster::frames`], [`Raster::pages`] |
//! | Measure in the file's units | [`Header::pixel_size`] |
//! | Give places in its coordinates | [`Geometry::transform`], [`Geometry::crs`] |
//! | Lay a second grid on a first | [`Reader::laid_on`], [`Header::turn_onto`] |
//! | Measure its intensities | [`Options::as_intensity`], [`View::Grey`] |
//! | Expand a folder into its files | [`is_zarr`], [`grids_in`], [`stem`] |
//! | Start an output, be it a file or a folder | [`OutputFormat::create`] |
//! | Write labels that keep their ids | [`Content::Ids`] |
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
//!     assert_eq!(slab.pixels, Samples::U8(vec![1, 0, 1, 0, 0, 1]));
//! }
//! # Ok::<(), isles_io::raster::Error>(())
//! ```

mod bytes;
mod create;
mod error;
mod format;
mod geometry;
mod header;
mod locate;
mod machine;
mod meaning;
mod memory;
mod nifti;
mod open;
mod options;
mod paths;
mod read;
mod samples;
mod side_files;
mod tags;
mod unit;
mod write;
mod writer;

pub use bytes::Bytes;
pub use create::{GridOutput, ReadFiles};
pub use error::{Error, Remedy, Result};
pub use format::{Format, OutputFormat};
pub use geometry::{Crs, Geometry, NoPixelSize, Parallels, PixelSize, Transform, Turn};
pub use header::{Header, Order};
pub use locate::{entries_of, grids_in, planes_in};
pub use meaning::{Meaning, Transparency};
pub use open::may_be_colour;
pub use open::{Raster, Section};
pub use options::{NoData, Options};
pub use paths::{is_zarr, natural_order, stem};
pub use read::decoding::bands::Channels;
pub use read::guard::catches_panics;
pub use read::reader::{Reader, Slab};
pub use read::views::picture::Picture;
pub use read::views::view::{View, wide_luminance as luminance};
pub use samples::{Number, Sample, SampleType, Samples};
pub use unit::Unit;
pub use write::content::Content;
pub use write::png::{is_own_picture, write_rgb_png};
pub use writer::Writer;
