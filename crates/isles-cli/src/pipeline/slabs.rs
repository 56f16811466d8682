//! The grids of a file, and their cells in slabs.

use isles_io::raster::{self, Header, Order, Raster, Reader, Section, Slab, View};

use super::explain::explain;
use super::plan::{ReadPlan, Task};
use super::progress::Meter;
use super::settings::{Choice, Settings};
use super::values::Pages;
use crate::failure::{Failure, Outcome};

/// The grids that a file holds under these settings.
pub fn parts(raster: &Raster, settings: &Settings) -> Outcome<Vec<Section>> {
    // Choices that hold for every page are asked for first, and once.
    if raster.pages() > 1
        && (settings.pages == Some(Pages::Each) || !raster.is_volume())
        && let Err(error @ (raster::Error::Channels(_) | raster::Error::Frames(_))) =
            raster.reader(Section::Page(0)).map(drop)
    {
        return Err(explain(error));
    }
    match (settings.pages, raster.pages()) {
        (Some(Pages::Each), 0) => Err(Failure::input("it has no plane")),
        (Some(Pages::Each), pages) => Ok((0..pages).map(Section::Page).collect()),
        (Some(Pages::Volume), _) => Ok(vec![Section::Volume]),
        // A volume with a side of 1 is a picture to a connectivity of 4 or 8.
        (None, _) if raster.is_volume() => {
            Ok(vec![if settings.axes() == Some(2) { Section::Squeezed } else { Section::Volume }])
        }
        (None, 1) => Ok(vec![Section::Page(0)]),
        (None, _) if settings.axes() == Some(3) || raster.check_volume().is_err() => {
            Ok(vec![Section::Volume])
        }
        (None, frames) if frames == raster.frames() => Err(Failure::input(format!(
            "it has {frames} frames: add --frame N for one of them, --pages each for all as \
             separate pictures, or --pages volume to join them through time"
        ))),
        (None, pages) => Err(Failure::input(format!(
            "it has {pages} pages: add --pages volume if they are the planes of one volume, \
             or --pages each if they are separate pictures"
        ))),
    }
}

/// One grid of a file, which can be read again and again.
pub struct SlabSource<'a> {
    pub raster: &'a Raster,
    pub part: Section,
    pub plan: ReadPlan,
    view: View<'a>,
    header: Header,
    pub meter: &'a Meter<'a>,
    /// The reader that gave the header, until the first pass uses it.
    unused: Option<Reader>,
    /// The slabs of the first pass, if the plan is to keep them.
    kept: Vec<Slab>,
}

impl<'a> SlabSource<'a> {
    pub fn open(
        raster: &'a Raster,
        part: Section,
        settings: &'a Settings,
        task: Task,
        meter: &'a Meter<'a>,
    ) -> Outcome<Self> {
        // A column-major file streams as its transpose, but only a bare count is the same for both.
        let is_drawn = settings.show || settings.picture.is_some();
        let is_filtered = matches!(settings.choice, Choice::Filtered { .. });
        let may_transpose = task == Task::Count && !is_drawn && !settings.cleans() && !is_filtered;
        let reader = reader(raster, part, may_transpose).map_err(explain)?;
        let header = reader.header().clone();
        check(&header, settings)?;
        let view = match &settings.choice {
            Choice::AnyOf(foreground) => foreground.view(&header)?,
            _ => settings.view_of(&header),
        };
        Ok(Self {
            raster,
            part,
            plan: ReadPlan::new(&header, settings, task)?,
            view,
            header,
            meter,
            unused: Some(reader),
            kept: Vec::new(),
        })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The shape that the slabs make up: the header's, or that of its transpose.
    pub fn shape_as_read(&self) -> Vec<usize> {
        let mut shape = self.header.shape.clone();
        if self.header.order == Order::ColumnMajor {
            shape.reverse();
        }
        shape
    }

    /// Shows `visit` the slabs in order. Only the last pass may change their cells.
    pub fn pass(&mut self, mut visit: impl FnMut(&mut Slab) -> Outcome) -> Outcome {
        if self.plan.is_whole {
            return visit(self.whole()?);
        }
        if !self.kept.is_empty() {
            return self.kept.iter_mut().try_for_each(visit);
        }
        let (mut reader, mut slab) = (self.next_reader()?, Slab::default());
        while reader.read_next(self.view, &mut slab).map_err(explain)? {
            as_row_major(&mut slab);
            visit(&mut slab)?;
            self.meter.advance(slab.shape.iter().product());
            if self.plan.keeps_slabs {
                self.kept.push(std::mem::take(&mut slab));
            }
        }
        Ok(())
    }

    /// The grid as one slab, which must be what the plan is.
    pub fn whole(&mut self) -> Outcome<&mut Slab> {
        if self.kept.is_empty() {
            let mut slab = self.next_reader()?.read_all(self.view).map_err(explain)?;
            as_row_major(&mut slab);
            self.meter.advance(self.header.cells());
            self.kept.push(slab);
        }
        Ok(&mut self.kept[0])
    }

    fn next_reader(&mut self) -> Outcome<Reader> {
        let fresh = || reader(self.raster, self.part, self.header.order == Order::ColumnMajor);
        self.unused.take().map_or_else(fresh, Ok).map_err(explain)
    }
}

fn reader(raster: &Raster, part: Section, may_transpose: bool) -> raster::Result<Reader> {
    let reader = raster.reader(part)?;
    if may_transpose { Ok(reader) } else { reader.into_row_major() }
}

/// Turns a column-major slab into the row-major slab of the transposed grid.
fn as_row_major(slab: &mut Slab) {
    if slab.order == Order::ColumnMajor {
        slab.shape.reverse();
        slab.order = Order::RowMajor;
    }
}

/// Refuses the settings that do not suit this grid.
fn check(header: &Header, settings: &Settings) -> Outcome {
    let fault = match (header.shape.len(), settings.axes()) {
        (2, Some(3)) => "it is a picture, whose --connectivity is 4 or 8",
        (3, Some(2)) => {
            "it is a volume, whose --connectivity is 6, 18 or 26; --pages each takes its planes singly"
        }
        _ => return Ok(()),
    };
    Err(Failure::input(fault))
}
