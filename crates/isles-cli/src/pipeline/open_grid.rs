//! One grid under study. It gives the same answers whether it streams or is held in memory.

use isles::internal::{Joining, conditions};
use isles::{
    Cleaned, Columns, GreyValues, Grid, Label, Labeller, Measuring, Regions, Spacing, Steps,
};
use isles_io::raster::{Header, Number, Raster, Section, Slab, Unit, View};
use isles_io::text::counted;
use isles_io::with_samples;

use super::companion::Companion;
use super::doubts::Unfilled;
use super::explain::explain;
use super::greys::{GreyReaders, GreySource};
use super::keeping::Keeping;
use super::notes::Notes;
use super::origin::Origin;
use super::otsu;
use super::rule::{Rule, Sample, absent};
use super::second_grid::SecondGrid;
use super::settings::{Choice, Settings};
use super::slabs::SlabSource;
use super::streaming::Streaming;
use super::values::CellSizes;
use crate::failure::{Failure, Outcome};

/// A grid, with the rule that chooses its regions.
pub struct OpenGrid<'a> {
    pub origin: Origin<'a>,
    pub labeller: Labeller,
    /// The size of a cell if `--spacing` gives one, and its unit if the file names that.
    pub spacing: Option<Spacing>,
    pub unit: Option<Unit>,
    settings: &'a Settings,
    source: SlabSource<'a>,
    rule: Rule,
    /// The cleaned regions, if the grid is held in memory.
    cleaned: Option<Cleaned>,
    /// The regions of the label image of `--within`.
    within: Option<Regions>,
    notes: Notes,
}

impl<'a> OpenGrid<'a> {
    /// Settles the rule. If the grid is to be held, this also finds and cleans its regions.
    ///
    /// A grid that lies over a `first` one has the spacing of that.
    pub(super) fn new(
        origin: Origin<'a>,
        mut source: SlabSource<'a>,
        first: Option<&Header>,
        settings: &'a Settings,
        labeller: Labeller,
    ) -> Outcome<Self> {
        let (spacing, unit) = spacing(settings.cell_sizes, first.unwrap_or(source.header()))?;
        let dark = settings.takes_low_side(source.header());
        let rule = match settings.choice {
            Choice::TwoValued { .. } | Choice::AnyOf(_) | Choice::Filtered { .. } => Rule::NonZero,
            Choice::Range(ends) => Rule::Range(ends),
            Choice::Values { ref background, by_label } => {
                Rule::of_values(background.as_deref(), by_label, source.header())?
            }
            Choice::Threshold { threshold: Some(threshold), .. } => {
                Rule::Threshold { threshold: settings.as_read(threshold, source.header()), dark }
            }
            Choice::Threshold { .. } => {
                let sample = View::Grey.sample_type(source.header()).map_err(explain)?;
                Rule::Threshold { threshold: otsu::threshold(&mut source, sample)?, dark }
            }
        };
        let notes = Notes::new(&source, settings, rule);
        let mut grid = Self {
            origin,
            labeller,
            spacing,
            unit,
            settings,
            source,
            rule,
            cleaned: None,
            within: None,
            notes,
        };
        if let Some(file) = &settings.within {
            let found = SecondGrid::open(file, &grid.source, origin, settings)?.labels(labeller)?;
            grid.within = Some(grid.heeding(found));
        }
        grid.doubt_background();
        if grid.source.plan.is_whole {
            grid.cleaned = Some(grid.find(dark)?);
        }
        Ok(grid)
    }

    /// Chooses the cells of a grid that is held, and takes its regions through the steps.
    fn find(&mut self, dark: bool) -> Outcome<Cleaned> {
        let (header, labeller, steps) = (self.header().clone(), self.labeller, self.steps());
        let mut readers = GreyReaders::default();
        if self.settings.keeps_by_greys() {
            readers = self.open_greys(&self.settings.greys)?;
        }
        let slab = &*self.source.whole()?;
        let (keeping, greys) = (Keeping::new(self.settings, &header), readers.under(slab)?);
        if self.settings.fills_holes() && slab.absent.is_some() {
            let mut unfilled = Unfilled::new(&header, labeller)?;
            unfilled.see(slab)?;
            unfilled.doubt(&header)?.into_iter().for_each(|doubt| self.notes.warn(doubt));
        }
        let chosen;
        let input = match self.settings.choice {
            Choice::Filtered { filter, .. } => {
                let turned = self.settings.turned_at(&header).map(|most| filter.as_read(most));
                let (choosing, absent) = (turned.unwrap_or(filter).choosing(dark), absent(slab)?);
                chosen = with_samples!(&slab.cells, cells => {
                    labeller.choose(&Grid::new(cells, &slab.shape)?, absent.as_ref(), &choosing)?
                });
                self.notes.see_threshold(chosen.threshold());
                chosen.input()?
            }
            _ => self.rule.input(slab)?,
        };
        self.notes.see_slab(&input)?;
        let tests_within = conditions(&steps).iter().any(|test| test.column() == "within");
        let within = self.within.as_ref().filter(|_| tests_within);
        let cleaned = labeller.find_with(&input, &steps, |regions, measuring| {
            let measuring = measuring.transform(transform(&header));
            keeping.table(measuring, |measuring| tabulate(regions, measuring, &greys, within))
        })?;
        keeping.doubt().into_iter().for_each(|doubt| self.notes.warn(doubt));
        self.notes.see_cleaned([cleaned.found.count(), cleaned.regions.count()], cleaned.dropped);
        Ok(cleaned)
    }

    fn doubt_background(&mut self) {
        let taker = [
            ("--fill-holes", self.settings.fills_holes()),
            ("--grow", self.settings.has_step("grow")),
        ];
        if let (Rule::Values { background: None, .. }, Some((flag, _))) =
            (self.rule, taker.iter().find(|step| step.1))
        {
            self.notes
                .warn(format!("it has no background for {flag} to take: --background names one"));
        }
    }

    fn steps(&self) -> Steps {
        self.settings.steps.clone().spacing(self.spacing.unwrap_or_default())
    }

    fn streaming(&mut self) -> Streaming<'a, '_> {
        let (steps, &mut Self { origin, labeller, settings, rule, .. }) =
            (self.steps(), &mut *self);
        let (source, notes) = (&mut self.source, &mut self.notes);
        Streaming { origin, labeller, settings, steps, source, rule, notes, is_seen: false }
    }

    pub fn header(&self) -> &Header {
        self.source.header()
    }

    /// The size of a cell along each axis, if `--spacing` gives it as numbers.
    pub fn given_spacing(&self) -> Option<Vec<f64>> {
        let Some(CellSizes::Given(spacing)) = self.settings.cell_sizes else {
            return None;
        };
        Some(spacing.as_slice().iter().copied().cycle().take(self.header().shape.len()).collect())
    }

    /// The file, and which of its grids this is.
    pub fn file(&self) -> (&'a Raster, Section) {
        (self.source.raster, self.source.part)
    }

    pub(super) fn source(&self) -> &SlabSource<'a> {
        &self.source
    }

    /// The one number that chose the foreground, as `--threshold` would take it.
    pub fn threshold(&self) -> Option<Number> {
        match (&self.settings.choice, self.notes.threshold()?) {
            (&Choice::Threshold { threshold: Some(typed), .. }, _) => Some(typed),
            // Turning the values over twice gives them back.
            (Choice::Threshold { .. }, found) => Some(self.settings.as_read(found, self.header())),
            (Choice::Filtered { filter, .. }, found) => {
                let shown = |most| Number::Float(filter.as_shown(found.to_f64(), most));
                Some(self.settings.turned_at(self.header()).map_or(found, shown))
            }
            (_, found) => Some(found),
        }
    }

    /// A grid that streams is read once more for this, unless all its cells must have data.
    pub fn cells_with_data(&mut self) -> Outcome<u64> {
        let mut cells = self.header().cells() as u64;
        if self.header().may_lack_cells() {
            self.source.pass(|slab| {
                cells -= absent(slab)?.map_or(Ok(0), |absent| absent.area())?;
                Ok(())
            })?;
        }
        Ok(cells)
    }

    /// By value or by label, the value that belongs to no region.
    pub fn background(&self) -> Option<Number> {
        match self.rule {
            Rule::Values { background, .. } => background,
            _ => None,
        }
    }

    /// The cells and the regions of a grid whose [`Task`](super::plan::Task) or settings keep it in memory.
    pub fn held(&mut self) -> Outcome<(&mut Slab, &Cleaned)> {
        match &self.cleaned {
            Some(cleaned) => Ok((self.source.whole()?, cleaned)),
            None => Err(Failure::input("the grid is not held in memory")),
        }
    }

    /// The regions of the grid of a second file that goes with this one, found in the same way.
    pub fn regions_of(&mut self, file: &Companion) -> Outcome<Regions> {
        let second = SecondGrid::open(file, &self.source, self.origin, self.settings)?;
        let found = second.regions(self.settings, self.labeller)?;
        Ok(self.heeding(found))
    }

    fn heeding(&mut self, (regions, warnings): (Regions, Vec<String>)) -> Regions {
        warnings.into_iter().for_each(|warning| self.warn(warning));
        regions
    }

    /// Gives `visit` each slab in turn, with the regions that remain in it. A grid that is held is
    /// one slab.
    pub fn each_slab(&mut self, mut visit: impl FnMut(&mut Slab, &Regions) -> Outcome) -> Outcome {
        match &self.cleaned {
            Some(cleaned) => visit(self.source.whole()?, &cleaned.regions),
            None => self.streaming().each_slab(&mut visit),
        }
    }

    pub fn count(&mut self) -> Outcome<u64> {
        match &self.cleaned {
            Some(cleaned) => Ok(cleaned.regions.count()),
            None => self.streaming().count(),
        }
    }

    /// The table, in the grid's own spacing and coordinates.
    pub fn measure(&mut self, measuring: &Measuring, greys: &GreySource) -> Outcome<Columns> {
        let measuring = self.spacing.into_iter().fold(measuring.clone(), Measuring::spacing);
        let measuring = measuring.transform(transform(self.header()));
        measuring.check(&self.header().shape, self.settings.joining() == Joining::Mask)?;
        let mut readers = GreyReaders::default();
        if measuring.measures().iter().any(|measure| measure.needs_intensity()) {
            readers = self.open_greys(greys)?;
        }
        let table = match &self.cleaned {
            Some(cleaned) => {
                let greys = readers.under(self.source.whole()?)?;
                tabulate(&cleaned.regions, &measuring, &greys, self.within.as_ref())?
            }
            None => self.streaming().measure(&measuring, readers)?,
        };
        if table.over_missing > 0 {
            self.warn(format!(
                "the intensity of {} includes cells that have no data, and so is NaN; \
                 --skip-missing leaves those cells out",
                counted(table.over_missing, "region")
            ));
        }
        Ok(table)
    }

    fn open_greys(&mut self, greys: &GreySource) -> Outcome<GreyReaders> {
        open_greys(greys, &self.source, self.origin, self.settings, &mut self.notes)
    }

    /// Gives `write` the number of regions, the labels and the cells without data, in pieces of
    /// whole rows. There is at least one piece, unless the grid has no cell.
    pub fn label<L: Label + Sample>(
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
        self.streaming().label(write)
    }

    /// Adds to what the user is told after the result.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.notes.warn(warning.into());
    }

    pub(super) fn into_notes(self) -> Notes {
        self.notes
    }
}

/// The table of regions that are held, with the column of `--within` if its regions are given.
fn tabulate(
    regions: &Regions,
    measuring: &Measuring,
    greys: &[GreyValues<'_>],
    within: Option<&Regions>,
) -> isles::Result<Columns> {
    let mut table = regions.tabulate(measuring, greys)?;
    table.columns.extend(within.map(|other| regions.within(other)).transpose()?);
    Ok(table)
}

/// Starts to read the grey values under a grid.
pub(super) fn open_greys(
    greys: &GreySource,
    source: &SlabSource<'_>,
    origin: Origin<'_>,
    settings: &Settings,
    notes: &mut Notes,
) -> Outcome<GreyReaders> {
    let is_grey = match settings.view_of(source.header()) {
        View::Value => source.header().values_are_intensities(),
        view => view == View::Grey,
    };
    greys.open(source, origin, is_grey, &mut |warning| notes.warn(warning))
}

/// The size of a cell and its unit.
fn spacing(sizes: Option<CellSizes>, header: &Header) -> Outcome<(Option<Spacing>, Option<Unit>)> {
    let (spacing, unit) = match sizes {
        None => return Ok((None, None)),
        Some(CellSizes::Given(spacing)) => (spacing, None),
        Some(CellSizes::OfFile) => {
            let size = header.pixel_size().map_err(|why| {
                let advice = why.other_advice().unwrap_or("give the sizes as numbers instead");
                Failure::input(format!("--spacing file: {why}; {advice}"))
            })?;
            (Spacing::new(&size.sides)?, size.unit)
        }
    };
    Measuring::new().spacing(spacing).check(&header.shape, true)?;
    Ok((Some(spacing), unit))
}

/// The file's coordinates of a cell's centre, in the library's form.
pub(super) fn transform(header: &Header) -> [[f64; 4]; 3] {
    let transform = header.geometry.transform().unwrap_or_default();
    let first = transform.of_centre([0.0; 3]);
    std::array::from_fn(|axis| {
        let [col, row, plane, _] = transform.0[axis];
        [plane, row, col, first[axis]]
    })
}

/// `Vec::resize`, but an error if memory is short.
pub fn resize<T: Copy + Default>(items: &mut Vec<T>, len: usize) -> Outcome {
    let more = len.saturating_sub(items.len());
    isles_core::refusable(|| items.try_reserve_exact(more))
        .map_err(|_| isles::Error::OutOfMemory)?;
    items.resize(len, T::default());
    Ok(())
}
