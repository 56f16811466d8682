//! The size of a grid's pixels, and what follows from it: units, limits on areas, and true lengths.

use isles_io::raster::{Header, NoPixelSize, PixelSize, Transform, Unit};

use super::globe;
use crate::graticule::Graticule;
use crate::job::messages::{Asker, Refusal};
use crate::job::settings::{Area, AreaUnit, Job, PixelSizes, TableUnit, set_limit};
use crate::shape::Shape;
use crate::steps::{TrueLimits, conditions};
use crate::{Columns, Kind, Measure, Measuring, Opt, Result, Spacing, Steps, Values};

/// Files store a pixel's size to about seven digits, so an area may miss a whole number of pixels by
/// this share.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Default)]
pub struct Scale {
    /// The sizes that were asked for, and their unit if it is known.
    pub spacing: Option<Spacing>,
    pub unit: Option<Unit>,
    /// The true sizes of a map's pixels, if they were asked for. The spacing is that of its middle.
    pub graticule: Option<Graticule>,
    /// The unit of areas, if any unit was asked for.
    pub area_unit: Option<AreaUnit>,
    /// Without a spacing, the size that the file gives its pixels.
    pub calibration: Option<PixelSize>,
    /// The shape of a pixel, if its sides differ.
    pub uneven: Option<Spacing>,
    /// The size that the file would give to measure with, where that shape is uneven.
    offered: Option<PixelSize>,
}

impl Scale {
    pub fn of(job: &Job<'_>, header: &Header) -> Result<Self> {
        let length = if let Some(TableUnit::Length(unit)) = job.unit { Some(unit) } else { None };
        let mut graticule = None;
        let (spacing, unit) = match job.pixel_sizes() {
            Some(PixelSizes::Given(spacing, unit)) => {
                converted(PixelSize { sides: spacing.as_slice().into(), unit }, length)?
            }
            Some(PixelSizes::OfFile) => {
                let option = if job.spacing.is_some() { Opt::Spacing } else { Opt::Unit };
                let wanted = length.or(job.shared_unit);
                graticule = true_sizes(header, option, wanted)?;
                match &graticule {
                    Some(graticule) => (globe::middle(graticule)?, wanted.or(Some(Unit::Metre))),
                    None => of_file(header, option, wanted)?,
                }
            }
            None => {
                let uneven = header.uneven_sides().map(|sides| Spacing::new(&sides)).transpose()?;
                let offered =
                    uneven.and_then(|_| match true_sizes(header, Opt::Spacing, None).ok()? {
                        Some(map) => Some(PixelSize {
                            sides: globe::middle(&map).ok()?.as_slice().into(),
                            unit: Some(Unit::Metre),
                        }),
                        None => header.pixel_size().ok(),
                    });
                return Ok(Self {
                    calibration: header.calibration(),
                    uneven,
                    offered,
                    ..Self::default()
                });
            }
        };
        spacing.sides(&Shape::new(&header.shape)?)?;
        let area_unit = area_unit(job, unit, header.shape.len())?;
        Ok(Self { spacing: Some(spacing), unit, area_unit, graticule, ..Self::default() })
    }

    /// Takes the areas of a table from the square or cube of the spacing's unit to the unit of areas.
    pub fn convert_areas(&self, mut table: Columns) -> Columns {
        let Some(size) = self.other_area_size() else { return table };
        for column in &mut table.columns {
            if let (Kind::Area, Values::F64(areas)) = (column.kind, &mut column.values) {
                areas.iter_mut().for_each(|area| *area /= size);
            }
        }
        table
    }

    /// The size of the unit of areas, unless it is the square or cube of the spacing's.
    pub fn other_area_size(&self) -> Option<f64> {
        Some(self.area_unit?.size_in(self.unit?)).filter(|&size| size != 1.0)
    }

    /// Refuses a length that would be counted in pixels of unequal sides.
    pub fn require_lengths(&self, asker: impl FnOnce() -> Option<Asker>) -> Result<()> {
        if let Some(asker) = self.uneven.and_then(|_| asker()) {
            let sides = self.offered.as_ref().map(sides_in_words);
            return Err(Refusal::UnevenPixels { asker, sides }.into());
        }
        Ok(())
    }

    /// Refuses distances across a map whose pixels differ too much in size.
    pub fn require_even(&self, asker: impl FnOnce() -> Option<Asker>) -> Result<()> {
        match self.graticule.as_ref().and_then(|map| asker().filter(|_| map.is_uneven())) {
            Some(asker) => Err(Refusal::UnevenMap { asker }.into()),
            None => Ok(()),
        }
    }

    /// The job's steps for this grid, with the limits on areas in pixels.
    pub fn steps(&self, job: &Job<'_>, header: &Header) -> Result<Steps> {
        let mut steps = job.steps.clone();
        steps.spacing = self.spacing;
        if let Some(sides) = self.uneven {
            steps = steps.pixel_shape(sides);
        }
        self.require_lengths(|| {
            let test = conditions(&steps).iter().find(|test| test.is_length());
            let option =
                steps.grow.and(Some(Opt::Grow)).or(steps.split_depth.and(Some(Opt::SplitDepth)));
            option.map(Asker::Option).or(test.map(|test| Asker::Test(test.column().into())))
        })?;
        self.require_even(|| {
            let splits = steps.splitting().or(job.select.auto.then_some(Opt::Auto));
            let test = conditions(&steps)
                .iter()
                .find(|it| it.measure().is_some_and(Measure::needs_distances));
            let option = splits.or(steps.grow.and(Some(Opt::Grow)));
            option.map(Asker::Option).or(test.map(|test| Asker::Test(test.column().into())))
        })?;
        steps.graticule.clone_from(&self.graticule);
        let ranks = steps.largest.or(steps.largest_per_value).is_some();
        steps.true_limits = self.graticule.clone().filter(|_| ranks).map(TrueLimits::none);
        for &(option, area) in &job.areas {
            if self.limit_true_area(&mut steps, option, area, header)? {
                continue;
            }
            let pixels = self.pixels(option, area, header)?;
            let whole = match option {
                _ if pixels.fract() == 0.0 => pixels,
                Opt::MinArea | Opt::Sieve => (pixels * (1.0 - ROUNDING)).ceil(),
                _ => (pixels * (1.0 + ROUNDING)).floor(),
            };
            set_limit(&mut steps, option, whole as u64);
        }
        Ok(steps)
    }

    /// The measures in the grid's own sizes and coordinates.
    pub fn measuring(&self, mut measuring: Measuring, header: &Header) -> Result<Measuring> {
        if measuring.spacing.is_none() {
            self.require_lengths(|| {
                let length = measuring.measures().iter().find(|measure| measure.gives_lengths());
                length.map(|measure| Asker::Measure(measure.name()))
            })?;
        }
        if let Some(sides) = self.uneven {
            measuring = measuring.pixel_shape(sides);
        }
        if measuring.spacing.is_none() {
            self.require_even(|| {
                let measure = measuring.measures().iter().find(|measure| measure.needs_distances());
                measure.map(|measure| Asker::Measure(measure.name()))
            })?;
            (measuring.spacing, measuring.graticule) = (self.spacing, self.graticule.clone());
        }
        measuring.transform.get_or_insert_with(|| transform(header));
        Ok(measuring)
    }

    /// Sets a limit that has a unit on a map whose pixels differ in size, and says whether it was one.
    fn limit_true_area(
        &self,
        steps: &mut Steps,
        option: Opt,
        area: Area,
        header: &Header,
    ) -> Result<bool> {
        let Area::Real(number, unit, 2) = area else { return Ok(false) };
        let graticule = match self.spacing {
            Some(_) => self.graticule.clone(),
            None => true_sizes(header, option, None)?,
        };
        let Some(graticule) = graticule else { return Ok(false) };
        let area = number * unit.convert(1.0, self.unit.unwrap_or(Unit::Metre)).powi(2);
        if !matches!(option, Opt::MinArea | Opt::MaxArea) {
            // Holes and specks are counted in pixels as they are found.
            if graticule.is_uneven() {
                return Err(Refusal::UnevenArea { option }.into());
            }
            let pixels = area / globe::middle(&graticule)?.as_slice().iter().product::<f64>();
            set_limit(
                steps,
                option,
                if option == Opt::Sieve { pixels.ceil() } else { pixels } as u64,
            );
            return Ok(true);
        }
        let limits = steps.true_limits.get_or_insert(TrueLimits::none(graticule));
        if option == Opt::MinArea {
            (limits.least, steps.min_area) = (area * (1.0 - ROUNDING), 1);
        } else {
            (limits.most, steps.max_area) = (area * (1.0 + ROUNDING), Some(u64::MAX));
        }
        Ok(true)
    }

    /// The number of pixels in a limit.
    fn pixels(&self, option: Opt, area: Area, header: &Header) -> Result<f64> {
        let axes = header.shape.len();
        let size = |spacing: Spacing| -> Result<f64> {
            Ok(spacing.sides(&Shape::new(&header.shape)?)?.iter().product())
        };
        match (area, self.spacing) {
            (Area::Pixels(pixels), _) => Ok(pixels as f64),
            (Area::Bare(number), Some(spacing))
                if matches!(option, Opt::MinArea | Opt::MaxArea)
                    && number != 0.0
                    && size(spacing)? != 1.0 =>
            {
                let unit = self.area_unit.or(self.unit.and_then(|it| AreaUnit::power_of(it, axes)));
                let unit = unit.map(|unit| unit.symbol().into());
                Err(Refusal::BareArea { option, number: number.to_string(), unit }.into())
            }
            (Area::Bare(number), _) => Ok(number),
            (Area::Real(_, _, power), _) if power != axes => {
                Err(Refusal::AreaAxes { option, axes }.into())
            }
            (Area::Real(number, unit, _), spacing) => {
                let (spacing, own) = match spacing {
                    Some(spacing) => (spacing, self.unit),
                    None => of_file(header, option, None)?,
                };
                let own = own.ok_or(Refusal::AreaWithoutUnit { option })?;
                Ok(number * unit.convert(1.0, own).powi(axes as i32) / size(spacing)?)
            }
        }
    }
}

/// The file's own size of a pixel, which `option` needs, in the unit that is `wanted` if it has any.
fn of_file(header: &Header, option: Opt, wanted: Option<Unit>) -> Result<(Spacing, Option<Unit>)> {
    converted(header.pixel_size().map_err(|why| no_size(option, why))?, wanted)
}

/// The same for a map whose pixels change their size with the latitude. The default unit is the metre.
fn true_sizes(header: &Header, option: Opt, wanted: Option<Unit>) -> Result<Option<Graticule>> {
    globe::graticule(header, wanted.unwrap_or(Unit::Metre), |why| no_size(option, why))
}

fn no_size(option: Opt, why: NoPixelSize) -> Refusal {
    Refusal::NoPixelSize { option, why: why.to_string(), advice: why.other_advice() }
}

fn converted(size: PixelSize, wanted: Option<Unit>) -> Result<(Spacing, Option<Unit>)> {
    let PixelSize { mut sides, mut unit } = size;
    if let (Some(own), Some(wanted)) = (unit, wanted) {
        sides.iter_mut().for_each(|side| *side = own.convert(*side, wanted));
        unit = Some(wanted);
    }
    Ok((Spacing::new(&sides)?, unit))
}

/// The unit of areas that a job asks for, on a grid of so many `axes` whose lengths are in `length`.
fn area_unit(job: &Job<'_>, length: Option<Unit>, axes: usize) -> Result<Option<AreaUnit>> {
    let option = Opt::Unit;
    match (job.unit, length) {
        (None, _) => Ok(None),
        (_, None) => Err(Refusal::AreaWithoutUnit { option }.into()),
        (Some(TableUnit::Length(length)), _) => Ok(AreaUnit::power_of(length, axes)),
        (Some(TableUnit::Area(unit)), _) if unit.power == axes => Ok(Some(unit)),
        _ => Err(Refusal::AreaAxes { option, axes }.into()),
    }
}

/// As in `4 x 1 x 1 um`.
pub fn sides_in_words(size: &PixelSize) -> String {
    let short = |side: &f64| format!("{side:.5e}").parse().unwrap_or(*side).to_string();
    let sides = Vec::from_iter(size.sides.iter().map(short)).join(" x ");
    size.unit.map_or(sides.clone(), |unit| format!("{sides} {unit}"))
}

/// The file's coordinates of a pixel's centre, as [`Measuring::transform`] takes them.
pub fn transform(header: &Header) -> [[f64; 4]; 3] {
    of_centres(header.geometry.transform().unwrap_or_default())
}

/// The [transform](Measuring::transform) that a job gives a grid with no coordinates of its own.
pub fn pixel_centres() -> [[f64; 4]; 3] {
    of_centres(Transform::default())
}

fn of_centres(transform: Transform) -> [[f64; 4]; 3] {
    let first = transform.of_centre([0.0; 3]);
    std::array::from_fn(|axis| {
        let [col, row, plane, _] = transform.0[axis];
        [plane, row, col, first[axis]]
    })
}
