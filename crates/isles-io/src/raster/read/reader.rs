//! One pass over a grid, a slab at a time.
//!
//! Rows that are already in the requested view are decoded straight into the slab. Others pass
//! through a small buffer, so that each step finds its input in the cache.

use std::ops::Range;
use std::sync::Arc;

use super::decoding::decoder::Decoder;
use super::decoding::{nearest, reorder, transpose};
use super::guard::guarded;
use super::views::mask::Masker;
use super::views::view::View;
use super::views::{absent, intensity};
use crate::raster::memory::Limit;
use crate::raster::{Header, Order, Result, SampleType, Samples};

/// The number of pixels that are decoded and converted in one step, unless a row is longer.
const STEP_PIXELS: usize = 1 << 17;

/// The number of pixels in a slab from [`Reader::read_next`], unless a row or plane is larger.
const SLAB_PIXELS: usize = 1 << 20;

/// Turns stored samples, of which some may be absent, into the bytes of a slab's pixels.
type Convert<'a> = &'a mut dyn FnMut(&Samples, Option<&[bool]>, &mut [u8]) -> Result<()>;

/// Opens the grid anew.
type Open = Arc<dyn Fn() -> Result<Decoder> + Send + Sync>;

/// Consecutive rows of a picture or planes of a volume. Reading into it again reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct Slab {
    /// The shape of the grid, shortened along [`Header::slab_axis`].
    pub shape: Vec<usize>,
    /// The order of `pixels` and `absent`.
    pub order: Order,
    /// The pixels, of the type that [`View::sample_type`] names.
    pub pixels: Samples,
    /// Which pixels are fully transparent, NaN or the no-data value; `None` if this slab has none.
    pub absent: Option<Vec<bool>>,
}

/// Reads a grid from start to end. [`Raster::reader`](crate::raster::Raster::reader) makes one.
pub struct Reader {
    decoder: Decoder,
    open: Open,
    limit: Limit,
    /// The number of rows or planes that have been read.
    done: usize,
    stored: Samples,
    absent: Vec<bool>,
    masker: Option<Masker>,
}

impl Reader {
    pub(in crate::raster) fn new(open: Open, limit: Limit) -> Result<Self> {
        let decoder = open()?;
        limit.allow(decoder.header.memory)?;
        Ok(Self {
            decoder,
            open,
            limit,
            done: 0,
            stored: Samples::default(),
            absent: Vec::new(),
            masker: None,
        })
    }

    /// What the grid holds.
    pub fn header(&self) -> &Header {
        &self.decoder.header
    }

    /// Makes an unused reader deliver row-major pixels.
    pub fn into_row_major(self) -> Result<Self> {
        let limit = self.limit();
        let decoder = transpose::row_major(self.decoder, limit);
        limit.allow(decoder.header.memory)?;
        Ok(Self { decoder, ..self })
    }

    /// Makes an unused reader deliver row-major pixels that lie on those of `first`, as
    /// [`Header::turn_onto`] finds them. It holds the whole grid only if that must be turned.
    pub fn laid_on(self, first: &Header) -> Result<Self> {
        let turn = self.header().turn_onto(first)?;
        let reader = self.into_row_major()?;
        if turn.is_none() {
            return Ok(reader);
        }
        let mut decoder = reorder::turned(reader.decoder, &turn, reader.limit);
        decoder.header.take_place_of(first);
        reader.limit.allow(decoder.header.memory)?;
        Ok(Self { decoder, ..reader })
    }

    /// Makes an unused reader deliver the pixels that lie at the centres of those of `first`. Where it has
    /// none, there is no data.
    pub fn sampled_on(self, first: &Header) -> Result<Self> {
        let reader = self.into_row_major()?;
        Ok(Self { decoder: nearest::sampled(reader.decoder, first, reader.limit)?, ..reader })
    }

    /// Reads all that is left.
    pub fn read_all(mut self, view: View<'_>) -> Result<Slab> {
        let mut slab = Slab::default();
        self.read(view, usize::MAX, &mut slab)?;
        Ok(slab)
    }

    /// Reads a slab of about a million pixels, and returns `false` if none were left.
    pub fn read_next(&mut self, view: View<'_>, slab: &mut Slab) -> Result<bool> {
        self.read(view, self.usual_layers(), slab)
    }

    /// Reads up to `layers` rows of a picture or planes of a volume, and returns `false` if none
    /// were left. After an error the reader is of no further use.
    pub fn read(&mut self, view: View<'_>, layers: usize, slab: &mut Slab) -> Result<bool> {
        let (header, limit) = (self.header().clone(), self.limit());
        let mut masker = match (self.masker.take(), view) {
            (None, View::Mask { .. }) => Some(Masker::new(self.is_black_shape()?, limit)),
            (masker, _) => masker,
        };
        let sample = view.sample_type(&header)?;
        let mut convert = |stored: &Samples, absent: Option<&[bool]>, out: &mut [u8]| {
            if view == View::Grey && header.as_intensity {
                intensity::check_pixels(&header, stored, absent)?;
            }
            match (view, &mut masker, header.applied_scaling()) {
                (View::Mask { dark }, Some(masker), _) => {
                    masker.apply(&header, stored, absent, dark, out)
                }
                (View::Grey, _, Some(scaling)) => {
                    intensity::scale(scaling, stored, header.channels(), sample, out);
                    Ok(())
                }
                _ => view.apply(&header, stored, out),
            }
        };
        let convert = (!view.is_stored(&header)).then_some(&mut convert as Convert<'_>);
        let found = self.fill(slab, layers, sample, 1, convert);
        self.masker = masker;
        found
    }

    /// Reads the samples as they are, with all their channels.
    pub(super) fn read_stored(&mut self, layers: usize, slab: &mut Slab) -> Result<bool> {
        self.fill(slab, layers, self.header().sample, self.header().channels(), None)
    }

    pub(super) fn usual_layers(&self) -> usize {
        let layers = SLAB_PIXELS.checked_div(self.header().layer_pixels());
        layers.unwrap_or(usize::MAX).max(1)
    }

    fn fill(
        &mut self,
        slab: &mut Slab,
        layers: usize,
        sample: SampleType,
        channels: usize,
        mut convert: Option<Convert<'_>>,
    ) -> Result<bool> {
        let (header, limit) = (self.header(), self.limit());
        let axis = header.slab_axis();
        let layers = layers.min(header.shape[axis] - self.done);
        let pixels = layers * header.layer_pixels();
        let per_pixel = sample.size() * channels + usize::from(header.may_lack_pixels());
        limit.allow(header.memory.saturating_add((pixels * per_pixel) as u64))?;

        slab.order = header.order;
        slab.shape.clone_from(&header.shape);
        slab.shape[axis] = layers;
        slab.absent = None;
        slab.pixels.reset(sample, pixels * channels, limit)?;
        let row = header.row_pixels().max(1);
        let step = match (header.streams, &convert) {
            // A decoder of whole pictures needs no buffer of its own if it is asked for all.
            (false, None) if !header.may_lack_pixels() => pixels.max(1),
            _ => (STEP_PIXELS / row).max(1) * row,
        };
        for first in (0..pixels).step_by(step) {
            guarded(|| self.step(slab, first..pixels.min(first + step), &mut convert))?;
        }
        self.done += layers;
        Ok(layers > 0)
    }

    /// Fills the pixels of `slab` that are in `range`.
    fn step(
        &mut self,
        slab: &mut Slab,
        range: Range<usize>,
        convert: &mut Option<Convert<'_>>,
    ) -> Result<()> {
        let (Decoder { header, rows }, limit) = (&mut self.decoder, self.limit);
        let (total, bytes) = (slab.shape.iter().product(), slab.pixels.bytes_mut());
        let size = bytes.len() / total;
        let out = &mut bytes[range.start * size..range.end * size];
        if convert.is_none() && !header.may_lack_pixels() {
            return rows(out);
        }
        (self.stored).reset(header.sample, range.len() * header.channels(), limit)?;
        rows(self.stored.bytes_mut())?;

        let mut absent = None;
        if header.may_lack_pixels() {
            limit.resize(&mut self.absent, range.len())?;
            if absent::find(header, &self.stored, &mut self.absent) {
                let all = match &mut slab.absent {
                    Some(all) => all,
                    none => none.insert(limit.zeroed(total)?),
                };
                all[range].copy_from_slice(&self.absent);
                absent = Some(&self.absent[..]);
            }
        }
        match convert {
            Some(convert) => convert(&self.stored, absent, out)?,
            None => out.copy_from_slice(self.stored.bytes()),
        }
        Ok(())
    }

    /// Whether the grid has a transparent ground and nothing but black on it. This takes a pass
    /// of its own, which ends at the first visible pixel that is not black.
    fn is_black_shape(&self) -> Result<bool> {
        // What a mask hides is missing data, and no ground.
        if !self.header().has_transparency() || self.header().is_masked {
            return Ok(false);
        }
        let mut ahead = Self::new(Arc::clone(&self.open), self.limit)?;
        let mut masker = Masker::new(false, self.limit());
        let (mut slab, mut has_ground) = (Slab::default(), false);
        while ahead.read_stored(ahead.usual_layers(), &mut slab)? {
            if !masker.is_black(ahead.header(), &slab.pixels, slab.absent.as_deref())? {
                return Ok(false);
            }
            has_ground |= slab.absent.is_some();
        }
        Ok(has_ground)
    }

    pub(super) fn limit(&self) -> Limit {
        self.limit
    }
}
