//! One grid under study. It gives the same answers whether it streams or is held in memory.

use isles::{Cleaned, Input, Label, Labeller, Regions, Table};
use isles_io::raster::{Header, Number, Raster, Section, Slab};

use super::Origin;
use super::notes::Notes;
use super::rule::Rule;
use super::settings::{Choice, Settings, Threshold};
use super::slabs::SlabSource;
use super::{doubts, otsu};
use crate::failure::{Failure, Outcome};

/// A grid, with the rule that chooses its regions.
pub struct OpenGrid<'a> {
    pub origin: Origin<'a>,
    source: SlabSource<'a>,
    rule: Rule,
    labeller: Labeller,
    /// The cleaned regions, if the grid is held in memory.
    cleaned: Option<Cleaned>,
    notes: Notes,
}

impl<'a> OpenGrid<'a> {
    /// Settles the rule. If the grid is to be held, this also finds and cleans its regions.
    pub(super) fn new(
        origin: Origin<'a>,
        mut source: SlabSource<'a>,
        settings: &Settings,
        labeller: Labeller,
    ) -> Outcome<Self> {
        let rule = match settings.choice {
            Choice::TwoValued { .. } | Choice::Characters(_) => Rule::NonZero,
            Choice::ByValue { ref background } => {
                Rule::by_value(background.as_deref(), source.header())?
            }
            Choice::Threshold { threshold, .. } => Rule::Threshold {
                threshold: match threshold {
                    Threshold::At(number) => number,
                    Threshold::Otsu => otsu::threshold(&mut source)?,
                },
                dark: settings.takes_low_side(source.header()),
            },
        };
        let mut notes = Notes::new(&source, settings, rule);
        let mut cleaned = None;
        if source.plan.is_whole {
            if settings.fills_holes {
                let header = source.header().clone();
                let doubt = doubts::of_unfilled(&header, source.whole()?, labeller)?;
                doubt.into_iter().for_each(|doubt| notes.warn(doubt));
            }
            let input = rule.input(source.whole()?)?;
            notes.see_slab(&input)?;
            notes.see_cleaned(cleaned.insert(labeller.clean(&input, &settings.cleaning)?));
        }
        Ok(Self { origin, source, rule, labeller, cleaned, notes })
    }

    pub fn header(&self) -> &Header {
        self.source.header()
    }

    /// The file, and which of its grids this is.
    pub fn file(&self) -> (&'a Raster, Section) {
        (self.source.raster, self.source.part)
    }

    /// By value, the value that belongs to no region.
    pub fn background(&self) -> Option<Number> {
        match self.rule {
            Rule::ByValue { background } => background,
            _ => None,
        }
    }

    /// The cells and the regions of a grid whose [`Task`](super::Task) or settings keep it in memory.
    pub fn held(&mut self) -> Outcome<(&mut Slab, &Cleaned)> {
        match &self.cleaned {
            Some(cleaned) => Ok((self.source.whole()?, cleaned)),
            None => Err(Failure::input("the grid is not held in memory")),
        }
    }

    /// The regions of such a grid.
    pub fn regions(&mut self) -> Outcome<&Regions> {
        Ok(&self.held()?.1.regions)
    }

    pub fn count(&mut self) -> Outcome<u64> {
        if let Some(cleaned) = &self.cleaned {
            return Ok(cleaned.regions.count());
        }
        let mut stream = self.labeller.count_stream();
        self.first_pass(|slab| stream.push(slab))?;
        self.notes.see_count(stream.count());
        Ok(stream.count())
    }

    pub fn measure(&mut self) -> Outcome<Table> {
        if let Some(cleaned) = &self.cleaned {
            return Ok(cleaned.regions.measure()?);
        }
        let mut stream = self.labeller.measure_stream();
        self.first_pass(|slab| stream.push(slab))?;
        let table = stream.finish()?;
        self.notes.see_count(table.len() as u64);
        Ok(table)
    }

    /// Gives `write` the number of regions, the labels and the cells without data, in pieces of
    /// whole rows. There is at least one piece, unless the grid has no cell.
    pub fn label<L: Label>(
        &mut self,
        mut write: impl FnMut(u64, &[L], Option<&[bool]>) -> Outcome,
    ) -> Outcome {
        if let Some(Cleaned { regions, .. }) = &self.cleaned {
            return write(
                regions.count(),
                &regions.to_vec()?,
                self.source.whole()?.absent.as_deref(),
            );
        }
        let mut stream = self.labeller.label_stream();
        self.first_pass(|slab| stream.push(slab))?;
        let (mut painter, mut labels) = (stream.finish()?, Vec::new());
        self.notes.see_count(painter.count());
        self.source.pass(|slab| {
            resize(&mut labels, slab.shape.iter().product())?;
            painter.paint(&self.rule.input(slab)?, &mut labels)?;
            write(painter.count(), &labels, slab.absent.as_deref())
        })
    }

    /// Adds to what the user is told after the result.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.notes.warn(warning.into());
    }

    pub(super) fn into_notes(self) -> Notes {
        self.notes
    }

    fn first_pass(&mut self, mut push: impl FnMut(&Input<'_>) -> isles::Result<()>) -> Outcome {
        self.source.pass(|slab| {
            let input = self.rule.input(slab)?;
            self.notes.see_slab(&input)?;
            Ok(push(&input)?)
        })
    }
}

/// `Vec::resize`, but an error if memory is short.
pub fn resize<T: Copy + Default>(items: &mut Vec<T>, len: usize) -> Outcome {
    let more = len.saturating_sub(items.len());
    (items.try_reserve_exact(more)).map_err(|_| isles::Error::OutOfMemory)?;
    items.resize(len, T::default());
    Ok(())
}
