//! The pixels of one grid, which can be gone through again and again.

use std::sync::Arc;

use isles_core::Mask;
use isles_io::raster::{Header, Order, Reader, Section, Slab, View};

use super::block::Block;
use super::stack::Stack;
use super::strided::Strided;
use crate::lists::filled;
use crate::sample_type::{SampleType, with_typed};
use crate::shape::Shape;
use crate::{Error, Grid, Result};

/// Is told how many more pixels have been decoded.
pub type Progress<'a> = Box<dyn Fn(usize) + Send + Sync + 'a>;

type Fit = fn(Reader, &Header) -> isles_io::raster::Result<Reader>;

/// Makes some pixels of a held grid seem to have no data.
struct Veil {
    /// True for those, and for the ones that really have none, in row-major order.
    absent: Vec<bool>,
    /// The number of pixels that it does not hide.
    shown: u64,
}

pub struct Pixels<'a> {
    pub stack: Stack<'a>,
    pub section: Section,
    pub header: Arc<Header>,
    pub view: View<'a>,
    /// Whether the slabs of the first pass are kept for the next.
    pub keeps_slabs: bool,
    pub progress: Option<Progress<'a>>,
    lent: Option<Block<'a>>,
    veil: Option<Veil>,
    /// The reader that gave the header until the first pass uses it, or that of [`Self::next`].
    reader: Option<Reader>,
    /// What makes every further reader fit the grid that this one is laid on.
    fit: Option<(Header, Fit)>,
    kept: Vec<Slab>,
    /// The layers that [`Self::next`] has given.
    done: usize,
}

impl<'a> Pixels<'a> {
    /// Starts on a grid's intensities, in the order in which they are stored.
    pub fn open(stack: Stack<'a>, section: Section) -> Result<Self> {
        let (header, lent, reader) = match stack.lend(section)? {
            Some((header, block)) => (header, Some(block), None),
            None => {
                let reader = stack.reader(section)?;
                (reader.header().clone(), None, Some(reader))
            }
        };
        let (header, view, kept) = (Arc::new(header), View::Grey, Vec::new());
        Ok(Self {
            stack,
            section,
            header,
            view,
            keeps_slabs: false,
            progress: None,
            lent,
            veil: None,
            reader,
            fit: None,
            kept,
            done: 0,
        })
    }

    /// Sets the view, before any pixel is read. A mask that is [lent](Self::is_lent) is as it lies,
    /// and nothing has checked it.
    pub fn see_as(&mut self, view: View<'a>) {
        self.view = view;
        self.lent = self.lent.filter(|_| !matches!(view, View::AnyOf(_) | View::Near(..)));
    }

    pub fn is_lent(&self) -> bool {
        self.lent.is_some()
    }

    /// Whether the grid is an array, or a copy of one.
    pub fn is_in_memory(&self) -> bool {
        matches!(self.stack, Stack::Array(..))
    }

    /// The type of the pixels in a block.
    pub fn sample_type(&self) -> Result<SampleType> {
        Ok(match self.lent {
            Some(block) => with_typed!(AnyGrid, &block.grid, grid => grid.sample_type()),
            None => self.view.sample_type(&self.header)?,
        })
    }

    /// Makes the slabs those of the grid, where they would be those of its transpose.
    pub fn make_row_major(&mut self) -> Result<()> {
        if self.header.order == Order::ColumnMajor {
            let reader = self.take_reader()?.into_row_major()?;
            self.adopt(reader);
        }
        Ok(())
    }

    /// Turns an unread grid so that it lies on `first`.
    pub fn lay_on(&mut self, first: &Header) -> Result<()> {
        if !self.is_lent() || !self.header.turn_onto(first)?.is_none() {
            self.fit(first, Reader::laid_on)?;
        }
        Ok(())
    }

    /// The same, or where no turn would do, takes its pixels at the centres of those of `first`.
    pub fn sample_on(&mut self, first: &Header) -> Result<()> {
        if self.header.turn_onto(first).is_ok() {
            return self.lay_on(first);
        }
        self.fit(first, Reader::sampled_on)
    }

    fn fit(&mut self, first: &Header, fit: Fit) -> Result<()> {
        let reader = fit(self.take_reader()?, first)?;
        self.adopt(reader);
        self.fit = Some((first.clone(), fit));
        Ok(())
    }

    fn adopt(&mut self, reader: Reader) {
        let no_data = self.header.no_data;
        let mut header = reader.header().clone();
        header.no_data = no_data;
        (self.header, self.reader, self.lent) = (Arc::new(header), Some(reader), None);
        self.kept.clear();
    }

    /// The shape that the slabs make up: the header's, or that of its transpose.
    pub fn shape_as_read(&self) -> Vec<usize> {
        let mut shape = self.header.shape.clone();
        if self.header.order == Order::ColumnMajor {
            shape.reverse();
        }
        shape
    }

    /// Shows `visit` the blocks in order.
    pub fn pass(&mut self, visit: &mut dyn FnMut(Block<'_>) -> Result<()>) -> Result<()> {
        if self.is_lent() || self.veil.is_some() {
            return visit(self.whole()?);
        }
        if !self.kept.is_empty() {
            return self.kept.iter().try_for_each(|slab| visit(Block::of(slab)?));
        }
        let (mut reader, mut slab, mut kept) = (self.take_reader()?, Slab::default(), Vec::new());
        while reader.read_next(self.view, &mut slab)? {
            isles_core::checkpoint();
            self.count(&mut slab);
            visit(Block::of(&slab)?)?;
            if self.keeps_slabs {
                kept.push(std::mem::take(&mut slab));
            }
        }
        self.kept = kept;
        Ok(())
    }

    /// Reads the grid into memory, unless it is there. Every pass then has one block.
    pub fn hold(&mut self) -> Result<()> {
        if !self.is_lent() && self.kept.len() != 1 {
            self.kept.clear();
            let mut slab = self.take_reader()?.read_all(self.view)?;
            self.count(&mut slab);
            self.kept.push(slab);
        }
        Ok(())
    }

    /// Exchanges the grid that is [held](Self::hold), if one is, for the same pixels from elsewhere.
    #[cfg(feature = "draw")]
    pub fn replace_held(&mut self, slab: Option<Slab>) -> Option<Slab> {
        let mut kept = std::mem::replace(&mut self.kept, Vec::from_iter(slab));
        kept.pop().filter(|slab| kept.is_empty() && slab.shape == self.header.shape)
    }

    /// The grid, which must be [held](Self::hold).
    pub fn whole(&self) -> Result<Block<'_>> {
        let mut block = self.unveiled()?;
        if let Some(veil) = &self.veil {
            block.absent =
                Some(Grid::new(bytemuck::must_cast_slice(&veil.absent), &self.header.shape)?);
        }
        Ok(block)
    }

    /// From now on, only these pixels of the held grid have data, so that no other is selected, counted
    /// towards a threshold, filled or grown into.
    pub fn show_only(&mut self, mut shown: Mask) -> Result<()> {
        let (block, frame, area) = (self.unveiled()?, shown.frame(), shown.area());
        if let Some(known) = block.with_data()? {
            shown = shown.and(&known.mask(frame)?);
        }
        let mut absent = filled(false, block.len())?;
        let canvas = Shape::new(block.shape())?.canvas(&mut absent, crate::Order::RowMajor)?;
        Mask::full(frame)?.minus(&shown).mark(canvas);
        self.veil = Some(Veil { absent, shown: area });
        Ok(())
    }

    /// The number of pixels that [are shown](Self::show_only), with data or without, unless all are.
    pub fn shown(&self) -> Option<u64> {
        self.veil.as_ref().map(|veil| veil.shown)
    }

    /// The held grid as it was read, whatever [is shown](Self::show_only).
    pub fn unveiled(&self) -> Result<Block<'_>> {
        match (self.lent, &self.kept[..]) {
            (Some(block), _) => Ok(block),
            (None, [slab]) => Block::of(slab),
            _ => Err(Error::Changed),
        }
    }

    /// The next layers of a single pass, for a grid that is read in step with another.
    pub fn next(&mut self, layers: usize) -> Result<Block<'_>> {
        let first = self.done;
        self.done += layers;
        if let Some(Block { grid, absent }) = self.lent {
            let grid = with_typed!(AnyGrid, grid, grid => Strided::of_grid(grid));
            let absent = absent.map(|flags| Strided::of_grid(flags).layers(first, layers).flags());
            return Ok(Block {
                grid: grid.layers(first, layers).grid()?,
                absent: absent.transpose()?,
            });
        }
        let mut reader = self.take_reader()?;
        self.kept.resize_with(1, Slab::default);
        reader.read(self.view, layers, &mut self.kept[0])?;
        self.reader = Some(reader);
        Block::of(&self.kept[0])
    }

    /// An unused reader, unless [`Self::next`] has begun.
    pub fn take_reader(&mut self) -> Result<Reader> {
        match (self.reader.take(), &self.fit) {
            (Some(reader), _) => Ok(reader),
            (None, Some((first, fit))) => Ok(fit(self.stack.reader(self.section)?, first)?),
            _ if self.header.order == Order::ColumnMajor => self.stack.reader(self.section),
            _ => Ok(self.stack.reader(self.section)?.into_row_major()?),
        }
    }

    /// Counts a slab as decoded. A column-major one becomes the row-major slab of the transpose.
    fn count(&self, slab: &mut Slab) {
        if slab.order == Order::ColumnMajor {
            slab.shape.reverse();
            slab.order = Order::RowMajor;
        }
        if let Some(progress) = &self.progress {
            progress(slab.shape.iter().product());
        }
    }
}
