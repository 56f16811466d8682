//! The tables of a grid: of its regions, of the grid as a whole, and of pairs of regions.

use isles_io::raster::{Meaning, Number, Unit};

use super::sheet::{Constant, Sheet, Sizes};
use super::statistics::Statistics;
use crate::graticule::Graticule;
use crate::input::Joining;
use crate::job::messages::{Refusal, Warning};
use crate::job::run::{Found, Task};
use crate::job::settings::{Job, PixelSizes};
use crate::measures::{summarise, summarise_areas};
use crate::steps::Effect;
use crate::{Column, Columns, Kind, Measure, Measuring, Result, Spacing, Threshold, Values};

impl Job<'_> {
    /// Refuses before any work the measures that no grid of this job could have.
    pub fn check_measures(&self, measuring: &Measuring) -> Result<()> {
        let measuring = self.measures(measuring)?;
        let has_intensity = measuring.measures().iter().any(|measure| measure.needs_intensity());
        if self.skip_missing && !has_intensity && self.intensity_tests().next().is_none() {
            return Err(Refusal::NothingToSkip.into());
        }
        measuring.check_joining(self.joining() == Joining::Mask)
    }

    /// To name intensities is to ask for their measure.
    fn measures(&self, measuring: &Measuring) -> Result<Measuring> {
        let mut measuring = measuring.clone();
        measuring.skip_missing |= self.skip_missing;
        if !self.intensities.is_empty() || self.channels.is_some() {
            measuring = measuring.with(Measure::named("intensity")?);
        }
        Ok(measuring)
    }
}

impl Found<'_> {
    /// A row for each region, in the grid's own spacing and coordinates.
    pub fn table(&mut self, measuring: &Measuring) -> Result<Sheet> {
        self.table_with(measuring, None)
    }

    /// The same for a caller that can use a long table as one block of memory, which is faster to fill.
    ///
    /// If `block` comes back filled, it has the entries of the label, the area, the box and the centroid
    /// one column after another, as their bits. Those columns are then empty, and give only their types.
    #[doc(hidden)]
    pub fn table_in(&mut self, measuring: &Measuring, block: &mut Vec<u64>) -> Result<Sheet> {
        self.table_with(measuring, Some(block))
    }

    fn table_with(&mut self, measuring: &Measuring, block: Option<&mut Vec<u64>>) -> Result<Sheet> {
        let study = &self.study;
        study.job.check_measures(measuring)?;
        let measuring = study.scale.measuring(study.job.measures(measuring)?, study.header())?;
        let table = self.columns(&measuring, block)?;
        if table.over_missing > 0 {
            self.study.report.warn(Warning::OverMissing(table.over_missing));
        }
        let has_values = self.study.rule.joining() == Joining::ByValue;
        let before = 2 + 3 * self.shape().len() + usize::from(has_values);
        Ok(Sheet { before, ..self.sheet(table, true) })
    }

    /// The [count](Self::count) as a table of one row.
    pub fn count_sheet(&mut self) -> Result<Sheet> {
        let columns = vec![Column::new("count", Values::I64(vec![self.count()? as i64]))];
        Ok(self.sheet(Columns { rows: 1, columns, over_missing: 0 }, false))
    }

    /// The [summary](crate::Regions::summary), with the threshold if that is one number for the whole grid.
    pub fn summary(&mut self) -> Result<Sheet> {
        self.summary_with(&Statistics::new())
    }

    /// The same with further columns.
    pub fn summary_with(&mut self, statistics: &Statistics) -> Result<Sheet> {
        let table = self.table_for(statistics)?;
        let mut summary = match self.study.graticule_for_shares()? {
            Some(graticule) => self.summary_of_map(graticule)?,
            None => self.plain_summary(table.as_ref())?,
        };
        if let Some(table) = table {
            summary.columns.extend(self.statistics(statistics, table)?);
        }
        let mut sheet = self.sheet(summary, true);
        if let Some(flags) = self.report().flags() {
            sheet.constants.push(("flags", Constant::Flags(flags)));
        }
        let select = &self.study.job.select;
        let is_local = matches!(select.threshold, Some(Threshold::Sauvola | Threshold::Band(..)));
        if select.choosing().is_some() && !is_local {
            let threshold = self.report().threshold.unwrap_or(Number::Float(f64::NAN));
            sheet.constants.insert(0, ("threshold", Constant::Number(threshold)));
        }
        Ok(sheet)
    }

    /// The summary of pixels of one size. The regions' `table` spares making another.
    fn plain_summary(&mut self, table: Option<&Columns>) -> Result<Columns> {
        let plain;
        let regions = match table {
            Some(table) if self.study.scale.spacing.is_none() => table,
            _ => {
                plain = self.columns(&Measuring::new(), None)?;
                &plain
            }
        };
        let mut with_data = self.study.pixels.shown().unwrap_or(self.header().pixels() as u64);
        if self.has_missing() {
            with_data = 0;
            self.study.pixels.pass(&mut |block| {
                with_data +=
                    block.with_data()?.map_or(Ok(block.len() as u64), |known| known.area())?;
                Ok(())
            })?;
        }
        let scale = &self.study.scale;
        Ok(scale.convert_areas(summarise(regions, self.shape(), with_data, scale.spacing)?))
    }

    /// The summary by true areas. Unless the job asks for those, only `fraction` goes by them.
    fn summary_of_map(&mut self, graticule: Graticule) -> Result<Columns> {
        let (is_true, mut measuring) = (self.study.scale.graticule.is_some(), Measuring::new());
        (measuring.spacing, measuring.graticule) =
            (Some(Spacing::default()), Some(graticule.clone()));
        if !is_true {
            measuring = measuring.with(Measure::named("pixels")?);
        }
        let (regions, are_missing) = (self.columns(&measuring, None)?, self.has_missing());
        let areas = regions.columns[1].to_floats()?;
        // Regions that take every pixel with data spare a second pass.
        let whole = if are_missing && self.study.rule.takes_all() && !self.has_steps() {
            areas.iter().sum()
        } else {
            let unit = self.study.scale.other_area_size().unwrap_or(1.0);
            self.study.true_area(&graticule, are_missing)? / unit
        };
        let scale = &self.study.scale;
        let by_area = summarise_areas(&regions, &areas, whole, Some(1.0))?;
        if is_true {
            return Ok(by_area);
        }
        let mut summary = scale.convert_areas(summarise(&regions, self.shape(), 1, scale.spacing)?);
        for (ours, theirs) in summary.columns.iter_mut().zip(by_area.columns) {
            if ours.kind == Kind::Share {
                *ours = theirs;
            }
        }
        Ok(summary)
    }

    /// A row for each pair of regions that [touch](crate::Regions::contacts).
    pub fn contacts(&mut self) -> Result<Sheet> {
        let (spacing, map) = (self.study.scale.spacing, self.study.scale.graticule.clone());
        let task = if map.is_some() { Task::Regions("contacts") } else { Task::Runs };
        let table = if self.start_walk(task)? {
            self.found()?.regions.contacts_on(spacing, map.as_ref())?
        } else {
            self.stream().contacts()?
        };
        if self.study.rule.joining() == Joining::Mask
            && self.study.job.step_that(Effect::MakesTouch).is_none()
        {
            self.study.report.warn(Warning::NeverTouch);
        }
        Ok(self.sheet(table, true))
    }

    /// Whether some pixels may have no data. Transparent ones are a picture's ground.
    pub(super) fn has_missing(&self) -> bool {
        self.header().may_lack_pixels() && !self.header().is_ground_transparent()
    }

    /// Makes a sheet with its constants last. If it `has_sizes`, they may have a unit.
    pub(super) fn sheet(&self, mut table: Columns, has_sizes: bool) -> Sheet {
        let (study, header) = (&self.study, self.header());
        for column in
            table.columns.iter_mut().filter(|it| it.kind == Kind::Value && it.missing.is_none())
        {
            column.kind = self.kind_of_values();
        }
        let places = [("page", study.origin.page), ("frame", study.origin.frame)].into_iter();
        let number = |place: usize| Constant::Number(Number::Integer(place as i128));
        let mut constants =
            Vec::from_iter(places.filter_map(|(name, place)| Some((name, number(place?)))));
        let mut sizes = Sizes::Any;
        match (study.job.pixel_sizes(), &study.scale.calibration) {
            _ if !has_sizes => {}
            (Some(PixelSizes::OfFile | PixelSizes::Given(_, Some(_))), _) => {
                constants.push(("unit", Constant::Text(study.scale.unit.map_or("", Unit::symbol))));
                let area_unit = study.scale.area_unit;
                constants.extend(area_unit.map(|it| ("area_unit", Constant::Text(it.symbol()))));
                sizes = Sizes::Unit(study.scale.unit);
            }
            (_, Some(size)) => sizes = Sizes::Pixels(size.clone()),
            _ => {}
        }
        Sheet { before: table.columns.len(), table, constants, axes: header.shape.len(), sizes }
    }

    /// What the values of the grid's regions are.
    pub fn kind_of_values(&self) -> Kind {
        match self.header().meaning {
            _ if self.study.rule.joining() != Joining::ByValue => Kind::Value,
            Meaning::Characters => Kind::Character,
            Meaning::Colour => Kind::Colour { digits: 6 * self.header().sample.size() },
            Meaning::Grey | Meaning::Palette(_) => Kind::Value,
        }
    }
}
