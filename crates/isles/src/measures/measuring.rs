//! Which measures a table has, and the way from regions to its columns.

use isles_core::Tally;

use super::accumulator::{Reads, accumulator};
use super::catalogue::{BOUNDARY, GreySums, base_columns, percentiles};
use super::measure::{Formula, Measure, Needs};
use super::objects::Objects;
use super::totals::{Facts, Totals};
use super::true_sizes::{TrueArea, TrueBoundary};
use super::unrolling::Unrolled;
use super::{Column, Columns, GreyValues, Table};
use crate::graticule::Graticule;
use crate::lists::{collect, filled};
use crate::regions::Naming;
use crate::sample_type::{SampleType, Values};
use crate::shape::Shape;
use crate::{Error, Need, Opt, Regions, Result, Spacing};

/// What [`Regions::tabulate`] measures, beyond the label, area, box and centroid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measuring {
    measures: Vec<&'static Measure>,
    pub(crate) spacing: Option<Spacing>,
    pixel_shape: Option<Spacing>,
    /// The true sizes of a map's pixels. The spacing is then that of its middle.
    pub(crate) graticule: Option<Graticule>,
    pub(crate) skip_missing: bool,
    pub(crate) transform: Option<[[f64; 4]; 3]>,
}

/// What the names of a channel's columns end in, if anything, and its type.
pub(crate) type Channel = (String, SampleType);

impl Measuring {
    /// No further measures, and all in pixels.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a measure's columns after those so far, unless they are there already.
    #[must_use]
    pub fn with(mut self, measure: &'static Measure) -> Self {
        if !self.measures.contains(&measure) {
            self.measures.push(measure);
        }
        self
    }

    /// Gives areas, lengths and positions in the unit of this spacing. Boxes stay in pixels.
    #[must_use]
    pub fn spacing(self, spacing: Spacing) -> Self {
        Self { spacing: Some(spacing), ..self }
    }

    /// Where there is no spacing, gives the proportions of a pixel to the columns that have no unit:
    /// `eccentricity`, `circularity` and `orientation`. All other columns stay in pixels, in which
    /// [lengths](Measure::gives_lengths) mean little unless the pixels are square.
    #[must_use]
    pub fn pixel_shape(self, sides: Spacing) -> Self {
        Self { pixel_shape: Some(sides), ..self }
    }

    /// Leaves missing intensities out. Without this, a region that covers one gets NaN.
    #[must_use]
    pub fn skip_missing(self, skip_missing: bool) -> Self {
        Self { skip_missing, ..self }
    }

    /// Sets the coordinates of the measure `position`. x, y and z are each the sum of their four
    /// numbers times a pixel's plane, row, column and 1.
    #[must_use]
    pub fn transform(self, transform: [[f64; 4]; 3]) -> Self {
        Self { transform: Some(transform), ..self }
    }

    /// The further measures, in the order of their columns.
    pub fn measures(&self) -> &[&'static Measure] {
        &self.measures
    }

    /// Refuses what does not suit a grid of this shape, before any work is done on it.
    pub fn check(&self, shape: &[usize], is_mask: bool) -> Result<()> {
        let grid = Shape::new(shape)?;
        self.spacing.or(self.pixel_shape).unwrap_or_default().sides(&grid)?;
        for measure in &self.measures {
            let needs = match measure.needs {
                _ if measure.columns(shape.len()).is_empty() && grid.volume => Need::Picture,
                _ if measure.columns(shape.len()).is_empty() => Need::Volume,
                Needs::Transform if self.transform.is_none() => Need::Coordinates,
                _ => continue,
            };
            return Err(measure.refusal(needs));
        }
        self.check_joining(is_mask)
    }

    /// Refuses the measures of masks for other regions, before there is a grid.
    pub(crate) fn check_joining(&self, is_mask: bool) -> Result<()> {
        let of_masks =
            self.measures.iter().find(|measure| measure.needs == Needs::Mask && !is_mask);
        of_masks.map_or(Ok(()), |measure| Err(measure.refusal(Need::Mask)))
    }

    fn check_wrap(&self, wrap: [bool; 3]) -> Result<()> {
        match self.measures.iter().find(|measure| !measure.can_wrap()) {
            Some(flat) if wrap.contains(&true) => Err(flat.refusal(Need::NoWrap)),
            _ => Ok(()),
        }
    }

    /// Whether a block of a grid needs the pixels just before it.
    pub(crate) fn needs_halo(&self) -> bool {
        let mut types = self.measures.iter().flat_map(|measure| measure.accumulators);
        types.any(|kind| kind.reads == Reads::Windows)
    }

    /// The totals that the measures need, as yet of no region.
    pub(crate) fn totals(&self, channels: usize) -> Result<Totals> {
        let of_greys = self.measures.iter().find(|measure| measure.needs_intensity());
        if let (Some(measure), 0) = (of_greys, channels) {
            return Err(measure.refusal(Need::Option(Opt::Intensity)));
        }
        // The sums also count the values that are present, which every grey column depends on.
        let always = [Some(accumulator::<Tally>()), of_greys.map(|_| accumulator::<GreySums>())];
        let named = self.measures.iter().flat_map(|measure| measure.accumulators).copied();
        let boundary = self.measures.contains(&&BOUNDARY).then_some(accumulator::<TrueBoundary>());
        let of_map = [Some(accumulator::<TrueArea>()), boundary]
            .map(|it| it.filter(|_| self.graticule.is_some()));
        Ok(Totals::new(always.into_iter().chain(of_map).flatten().chain(named), channels))
    }

    /// Applies the formulas. Without `objects`, only those of merged accumulators can be had.
    pub(crate) fn finish(
        &self,
        totals: &Totals,
        (grid, naming, values): (Shape, &Naming, Option<SampleType>),
        unrolled: &Unrolled,
        channels: &[Channel],
        objects: Option<&Objects<'_>>,
        block: Option<&mut [u64]>,
    ) -> Result<Columns> {
        let facts = Facts {
            totals,
            grid,
            unrolled,
            has_spacing: self.spacing.is_some(),
            sides: self.spacing.unwrap_or_default().sides(&grid)?,
            pixel_shape: self.spacing.or(self.pixel_shape).unwrap_or_default().sides(&grid)?,
            graticule: self.graticule.as_ref(),
            transform: self.transform,
            channel: 0,
            grey_type: SampleType::F64,
        };
        let mut columns = base_columns(&facts, naming, values, block)?;
        let rows = facts.list::<Tally>().len();
        let mut is_over_missing = Vec::new();
        let mut ranked = self.percentiles(objects)?;
        for measure in &self.measures {
            let mut apply = |facts: &Facts<'_>| {
                let lists = match (measure.formula, objects) {
                    (Formula::Merged(formula), _) => formula(facts)?,
                    (Formula::Whole(formula), Some(objects)) => formula(facts, objects)?,
                    (Formula::Percentile(_), Some(_)) => {
                        Vec::from_iter(ranked[facts.channel].next())
                    }
                    (_, None) => return Err(measure.refusal(Need::WholeGrid)),
                };
                let names = measure.columns(grid.as_slice().len());
                debug_assert_eq!(names.len(), lists.len(), "{measure:?}");
                Ok(names.iter().zip(lists).map(|(&name, list)| Column::new(name, list)).collect())
            };
            if !measure.needs_intensity() {
                columns.append(&mut apply(&facts)?);
                continue;
            }
            if is_over_missing.is_empty() {
                is_over_missing = filled(false, rows)?;
            }
            let mut numbered = Vec::new();
            for (channel, &(ref ending, grey_type)) in channels.iter().enumerate() {
                let facts = Facts { channel, grey_type, ..facts };
                let of_channel =
                    self.of_channel(&facts, apply(&facts)?, ending, &mut is_over_missing);
                numbered.extend(of_channel?.into_iter().enumerate());
            }
            // The channels of one column stand together.
            numbered.sort_by_key(|&(nth, _)| nth);
            columns.extend(numbered.into_iter().map(|(_, column)| column));
        }
        let over_missing = is_over_missing.into_iter().filter(|&is_over| is_over).count();
        Ok(Columns { rows, columns, over_missing })
    }

    /// For each channel, the columns of the percentiles in the order of their measures.
    fn percentiles(
        &self,
        objects: Option<&Objects<'_>>,
    ) -> Result<Vec<std::vec::IntoIter<Values>>> {
        let Some(objects) = objects else { return Ok(Vec::new()) };
        let percents = Vec::from_iter(self.measures.iter().filter_map(|measure| measure.percent()));
        let of_channel = |channel| Ok(percentiles(objects, channel, &percents)?.into_iter());
        (0..objects.greys.len()).map(of_channel).collect()
    }

    /// Names a channel's columns, and voids the rows of regions that cover its missing values.
    fn of_channel(
        &self,
        facts: &Facts<'_>,
        mut columns: Vec<Column>,
        ending: &str,
        is_over_missing: &mut [bool],
    ) -> Result<Vec<Column>> {
        let regions = || facts.list::<Tally>().iter().zip(facts.list::<GreySums>());
        if regions().any(|(tally, sums)| sums.present < tally.area) {
            let lacks = regions().map(|(tally, sums)| sums.present < tally.area);
            let void = collect(lacks.map(|lacks| lacks && !self.skip_missing))?;
            let empty = collect(regions().map(|(_, sums)| sums.present == 0))?;
            columns.iter_mut().try_for_each(|column| column.void(&void, &empty))?;
            is_over_missing.iter_mut().zip(void).for_each(|(is_over, void)| *is_over |= void);
        }
        if !ending.is_empty() {
            columns = Vec::from_iter(columns.into_iter().map(|column| column.ending_in(ending)));
        }
        Ok(columns)
    }
}

impl Regions {
    /// A table of any [`Measure`]s, with the columns that the command and the Python package give.
    /// `greys` has a channel for each set of grey-value columns, and may be empty if there are none.
    ///
    /// ```
    /// use isles::{GreyValues, Grid, Labeller, Measure, Measuring, Spacing};
    ///
    /// let pixels = Grid::new(&[7, 7, 0, 3], &[1, 4])?.by_label(Some(0));
    /// let stain = Grid::new(&[10.0, 20.0, 0.0, 5.0], &[1, 4])?;
    /// let measuring = Measuring::new().with(Measure::named("sum")?).spacing(Spacing::new(&[0.5])?);
    ///
    /// let table = Labeller::new().label(&pixels)?.tabulate(&measuring, &[GreyValues::new(&stain)])?;
    /// let column = |name| table.get(name).unwrap().to_floats();
    /// assert_eq!(column("label")?, [3.0, 7.0]);
    /// assert_eq!(column("area")?, [0.25, 0.5]);
    /// assert_eq!(column("sum")?, [5.0, 30.0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn tabulate(&self, measuring: &Measuring, greys: &[GreyValues<'_>]) -> Result<Columns> {
        self.tabulate_in(measuring, greys, None)
    }

    /// The table of regions that lie whole in a window of a `grid`, which begins at `origin`.
    pub(crate) fn tabulate_within(
        &self,
        measuring: &Measuring,
        greys: &[GreyValues<'_>],
        grid: Shape,
        origin: [usize; 3],
    ) -> Result<Columns> {
        let (objects, mut totals) =
            (objects(measuring, self, origin, greys)?, measuring.totals(greys.len())?);
        totals.gather(&objects, |_| true)?;
        let (owners, unrolled) = ((grid, &Naming::Numbers, None), Unrolled::default());
        measuring.finish(&totals, owners, &unrolled, &channels(greys)?, Some(&objects), None)
    }

    pub(crate) fn tabulate_in(
        &self,
        measuring: &Measuring,
        greys: &[GreyValues<'_>],
        block: Option<&mut [u64]>,
    ) -> Result<Columns> {
        measuring.check(self.shape(), self.values.is_none())?;
        measuring.check_wrap(self.wrap)?;
        let mut objects = objects(measuring, self, [0; 3], greys)?;
        let needs_nesting = measuring.measures.iter().any(|measure| measure.needs == Needs::Mask);
        objects.nesting = needs_nesting.then(|| self.nesting()).transpose()?;
        let mut totals = measuring.totals(greys.len())?;
        totals.gather(&objects, |_| true)?;
        let owners = (self.shape, &self.naming, self.values);
        measuring.finish(
            &totals,
            owners,
            &self.unrolled()?,
            &channels(greys)?,
            Some(&objects),
            block,
        )
    }
}

impl Table {
    /// The table as [`Regions::tabulate`] gives it, if the measures need no more than it holds and,
    /// with a graticule, the regions' `true_areas`.
    pub(crate) fn tabulate(self, measuring: &Measuring, true_areas: Vec<f64>) -> Result<Columns> {
        measuring.check(self.shape.as_slice(), self.values.is_none())?;
        measuring.check_wrap(self.unrolled.wrap)?;
        let naming = Naming::of(self.values);
        let mut totals = Totals::of_tallies(self.tallies);
        totals.push(0, true_areas.into_iter().map(TrueArea).collect());
        measuring.finish(
            &totals,
            (self.shape, &naming, self.values),
            &self.unrolled,
            &[],
            None,
            None,
        )
    }
}

pub(crate) fn objects<'a>(
    measuring: &Measuring,
    regions: &'a Regions,
    origin: [usize; 3],
    greys: &[GreyValues<'a>],
) -> Result<Objects<'a>> {
    let greys = greys.iter().map(|greys| greys.for_frame(regions.labelling.frame()));
    let mut objects = Objects::new(regions, origin, greys.collect::<Result<_>>()?);
    objects.graticule.clone_from(&measuring.graticule);
    Ok(objects)
}

pub(crate) fn channels(greys: &[GreyValues<'_>]) -> Result<Vec<Channel>> {
    let repeats = |(at, one): (usize, &GreyValues<'_>)| {
        greys[..at].iter().any(|other| other.ending == one.ending)
    };
    if greys.iter().enumerate().any(repeats) {
        return Err(Error::Value { name: "each channel", expected: "named only once" });
    }
    Ok(greys.iter().map(|greys| (greys.ending.clone(), greys.sample_type())).collect())
}
