//! The settings of a job, and the checks that need no grid.

use std::fmt;
use std::path::{Path, PathBuf};

use isles_io::raster::{Format, NoData, Options, Unit};

use super::{Area, PixelSizes, Second, Select, TableUnit};
use crate::input::Joining;
use crate::job::messages::Refusal;
use crate::job::source::{Source, files_in, is_stdin};
use crate::steps::{Effect, STAGES, Sees, Setter, check_steps, conditions, stages_of};
use crate::{Condition, Connectivity, Error, Labeller, Opt, Result, Steps};

/// What to do with any number of grids: how to read them, which pixels to select, and the steps.
///
/// Each method has the meaning of the command's flag of that name.
///
/// ```
/// use isles::{Grid, Job, Measuring, Select, Steps, Threshold};
///
/// let picture = Grid::new(&[
///     200_u8, 210, 10, 10, 250,
///         10, 220, 10, 10,  10,
/// ], &[2, 5])?;
/// let job = Job::new(Select::threshold(Threshold::Otsu)).steps(Steps::new().min_area(2));
/// let mut found = job.run(&picture)?;
/// assert_eq!(found.count()?, 1);
/// assert_eq!(found.table(&Measuring::new())?.get("area").unwrap().to_floats()?, [3.0]);
/// # Ok::<(), isles::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Job<'a> {
    pub(in crate::job) select: Select,
    pub(in crate::job) steps: Steps,
    /// The limits that become numbers of pixels only with a grid.
    pub(in crate::job) areas: Vec<(Opt, Area)>,
    pub(in crate::job) connectivity: Option<Connectivity>,
    pub(in crate::job) pages: Option<Pages>,
    pub(in crate::job) frames: Option<Frames>,
    pub(in crate::job) reading: Options,
    pub(in crate::job) spacing: Option<PixelSizes>,
    pub(in crate::job) unit: Option<TableUnit>,
    /// The unit that the files' own sizes are converted to, if no length is asked for.
    pub(in crate::job) shared_unit: Option<Unit>,
    pub(in crate::job) intensities: Vec<Second<'a>>,
    pub(in crate::job) channels: Option<Channels>,
    pub(in crate::job) skip_missing: bool,
    pub(in crate::job) within: Option<Second<'a>>,
    pub(in crate::job) inside: Option<Second<'a>>,
    pub(in crate::job) minus: Option<Second<'a>>,
    pub(in crate::job) children: Vec<Second<'a>>,
    pub(in crate::job) against: Option<Second<'a>>,
    pub(in crate::job) per_class: bool,
    pub(in crate::job) surface_tolerance: Option<f64>,
    pub(in crate::job) align: Option<Align>,
    pub(in crate::job) threads: usize,
}

/// What the pages of a file, or the planes of an array, are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pages {
    /// The planes of one volume.
    Volume,
    /// Separate grids.
    Each,
}

/// Which time points of a file to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frames {
    /// This one, counted from 0.
    One(usize),
    /// Each in turn.
    Each,
}

/// The channels whose intensities are measured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Channels {
    /// Each by itself, as `mean_0`, `mean_1` and so on.
    All,
    /// Each of these by itself.
    These(Vec<usize>),
    /// The luminance of a colour picture.
    Grey,
}

/// How a second grid is laid on the first, if not by the geometry of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// Pixel for pixel.
    Index,
    /// Each pixel of the first takes the value of the second at its centre. Outside that there is no data.
    Nearest,
}

/// Declares methods that set one field each.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($value:ident: $type:ty) { $($field:ident).+ = $stored:expr })*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $value: $type) -> Self {
            self.$($field).+ = $stored;
            self
        }
    )*};
}

impl<'a> Job<'a> {
    /// A job with no steps, which reads each file as the file itself says.
    pub fn new(select: Select) -> Self {
        Self { select, ..Self::default() }
    }

    /// Sets the steps, in place of any so far. Their limits on areas are in pixels.
    #[must_use]
    pub fn steps(self, steps: Steps) -> Self {
        Self { steps, areas: Vec::new(), ..self }
    }

    setters! {
        /// Sets which pixels count as neighbours.
        connectivity(connectivity: Connectivity) { connectivity = Some(connectivity) }
        /// Says what the pages are.
        pages(pages: Pages) { pages = Some(pages) }
        /// Chooses the channel or band, from 0.
        channel(channel: usize) { reading.channel = Some(channel) }
        /// Chooses the time points.
        frame(frames: Frames) { frames = Some(frames) }
        /// Sets the value that marks pixels without data, in place of the file's own.
        nodata(nodata: NoData) { reading.no_data = nodata }
        /// Takes a pixel for the number that the file stores: no palette, polarity or scale.
        stored_values(stored: bool) { reading.stored_values = stored }
        /// Names the format of the inputs, in place of what their content or extension says.
        input_format(format: Format) { reading.format = Some(format) }
        /// Says whether the first row of a text grid names the columns.
        header(header: bool) { reading.header = Some(header) }
        /// Says whether the first column of a text grid names the rows.
        index(index: bool) { reading.index = Some(index) }
        /// Gives areas, lengths and positions in the unit of these sizes of a pixel.
        spacing(sizes: impl Into<PixelSizes>) { spacing = Some(sizes.into()) }
        /// Gives tables in this unit. With no spacing, it takes each file's own.
        unit(unit: impl Into<TableUnit>) { unit = Some(unit.into()) }
        /// Chooses among the channels of the intensities.
        intensity_channel(channels: Channels) { channels = Some(channels) }
        /// Leaves NaN and pixels with no data out of the intensities.
        skip_missing(skip: bool) { skip_missing = skip }
        /// Adds the column `within`: the id in this label image that covers most of each region.
        within(grid: impl Into<Source<'a>>) { within = Some(Second::new(Opt::Within, grid.into())) }
        /// Sets the second grid of [`Found::overlap`](crate::Found::overlap) and of
        /// [`Found::score`](crate::Found::score), whose regions are found in the same way. With the
        /// default [`Select`], either is then a label image unless it has only one value beside 0.
        against(grid: impl Into<Source<'a>>) { against = Some(Second::new(Opt::Against, grid.into())) }
        /// Makes [`Found::overlap`](crate::Found::overlap) score each class. With the default
        /// [`Select`], both grids are then label images.
        per_class(per_class: bool) { per_class = per_class }
        /// Sets the distance up to which surfaces agree, for the `surface_dice` of a class.
        surface_tolerance(distance: f64) { surface_tolerance = Some(distance) }
        /// Says how second grids are laid on the first.
        align(align: Align) { align = Some(align) }
        /// Sets the most threads to use, or one for each core if 0.
        threads(threads: usize) { threads = threads }
        /// Sets the most bytes that a file's pixels may take. A grid that would need more is streamed,
        /// or else refused before it is read.
        max_memory(bytes: u64) { reading.memory_limit = bytes }
    }

    /// Sets `min_area`, `max_area`, `max_hole` or `sieve` to an area that may have a unit.
    #[must_use]
    pub fn area(mut self, option: Opt, area: Area) -> Self {
        self.set_area(option, area);
        self
    }

    /// Until there is a grid, the steps have a stand-in, by which they know that they are asked for.
    pub(super) fn set_area(&mut self, option: Opt, area: Area) {
        self.areas.retain(|&(other, _)| other != option);
        self.areas.push((option, area));
        let is_zero = matches!(area, Area::Bare(0.0) | Area::Pixels(0));
        set_limit(&mut self.steps, option, (!is_zero).into());
    }

    /// Refuses options that make no sense together. Running a job does this first.
    pub fn check(&self) -> Result<()> {
        self.select.check(self.joining())?;
        if self.pages == Some(Pages::Volume) && self.axes() == Some(2) {
            return Err(Refusal::Connectivity { axes: 3, is_asked: true }.into());
        }
        if self.spacing.is_some() && self.steps.spacing.is_some() {
            return Err(Error::Value {
                name: "the spacing",
                expected: "set in the job or in its steps",
            });
        }
        if let (Some(_), Some(PixelSizes::Given(_, None))) = (self.unit, self.pixel_sizes()) {
            return Err(Refusal::AreaWithoutUnit { option: Opt::Unit }.into());
        }
        if self.surface_tolerance.is_some() && !self.per_class {
            return Err(Error::OptionNeeds { option: Opt::SurfaceTolerance, needs: Opt::PerClass });
        }
        let wrap = self.steps.wrap.and(Some(Opt::Wrap));
        if let (true, Some(other)) =
            (self.per_class, self.steps.renumber.then_some(Opt::Renumber).or(wrap))
        {
            return Err(Error::Conflict { option: Opt::PerClass, other });
        }
        if self.select.auto && self.steps.wrap.is_some() {
            return Err(Error::Conflict { option: Opt::Auto, other: Opt::Wrap });
        }
        self.check_areas()?;
        check_steps(&self.steps, self.joining())?;
        if let (Some(option), None) = (self.steps.splitting_by_intensity(), self.select.choosing())
        {
            return Err(Error::OptionNeeds { option, needs: Opt::Threshold });
        }
        self.check_seconds()
    }

    fn check_areas(&self) -> Result<()> {
        for &(option, area) in &self.areas {
            let is_fraction = matches!(area, Area::Bare(number) if number.fract() != 0.0);
            if is_fraction
                && (self.pixel_sizes().is_none() || matches!(option, Opt::Sieve | Opt::MaxHole))
            {
                let expected = "a whole number of pixels, or an area with a unit";
                return Err(Error::OptionValue { option, expected });
            }
        }
        let limit = |option, pixels: Option<u64>| {
            let area = self.areas.iter().find(|area| area.0 == option).map(|area| area.1);
            area.or(pixels.map(Area::Pixels)).map(Area::magnitude)
        };
        let least = limit(Opt::MinArea, Some(self.steps.min_area));
        match least.zip(limit(Opt::MaxArea, self.steps.max_area)) {
            Some((least, most)) if least.1 == most.1 && least.0 > most.0 => {
                Err(Refusal::AreasCross)?
            }
            _ => Ok(()),
        }
    }

    /// Refuses before any work what would fail for every one of these inputs, such as a second file
    /// that is missing.
    pub fn check_inputs(&self, inputs: &[Source<'_>]) -> Result<()> {
        let inputs = inputs.iter().filter(|input| input.path().is_some_and(is_stdin));
        if inputs.count() + self.seconds().filter(|second| second.is_stdin()).count() > 1 {
            return Err(Refusal::StdinTwice.into());
        }
        for second in self.seconds().filter(|second| second.is_shared_file()) {
            let opened = second.open(None, self.reading_of(second));
            opened.map_err(|error| error.about(second.subject(None)))?;
        }
        Ok(())
    }

    /// Refuses to take each frame in turn, for a result that has room for one.
    pub fn check_one_frame(&self) -> Result<()> {
        if self.frames == Some(Frames::Each) {
            return Err(Refusal::SeveralGrids { option: Opt::Frame }.into());
        }
        Ok(())
    }

    /// The files of known formats in a folder, or `None` if `path` is one grid to this job.
    pub fn files_in(&self, path: &Path) -> Result<Option<Vec<PathBuf>>> {
        files_in(path, self.pages == Some(Pages::Volume) || self.axes() == Some(3))
    }

    /// The second files that are read beside an input.
    pub fn second_files(&self, input: &Path) -> impl Iterator<Item = PathBuf> {
        self.seconds().filter_map(move |second| second.path(Some(input)))
    }

    /// The steps, for a grid in [chunks](crate::chunks). Their limits on areas must be in pixels.
    pub fn steps_in_pixels(&self) -> Result<Steps> {
        let mut steps = self.steps.clone();
        for &(option, area) in &self.areas {
            let (pixels, 0) = area.magnitude() else {
                return Err(Refusal::AreaWithoutUnit { option })?;
            };
            set_limit(&mut steps, option, pixels as u64);
        }
        Ok(steps)
    }

    /// The number of threads that the job may use.
    pub fn most_threads(&self) -> usize {
        Labeller::new().threads(self.threads).workers()
    }

    /// Whether each grid must itself show if it is a label image or a mask.
    pub(in crate::job) fn infers_kind(&self) -> bool {
        let select = &self.select;
        let is_open = select.joining() == Joining::Mask && select.masking().is_none();
        is_open && self.against.is_some() && check_steps(&self.steps, Joining::ByLabel).is_ok()
    }

    /// How pixels make regions, unless a grid [turns out](Self::infers_kind) to be a mask.
    pub(in crate::job) fn joining(&self) -> Joining {
        if self.infers_kind() { Joining::ByLabel } else { self.select.joining() }
    }

    /// How the input is read.
    pub(in crate::job) fn reading(&self) -> Options {
        Options {
            frame: if let Some(Frames::One(frame)) = self.frames { Some(frame) } else { None },
            is_stack: self.pages.is_some() || self.axes() == Some(3),
            is_colour: self
                .select
                .foreground
                .as_ref()
                .is_some_and(|values| values.starts_with('#')),
            as_ids: self.joining() == Joining::ByLabel,
            threads: self.threads,
            ..self.reading
        }
    }

    /// How a second grid is read. The format, the channel and no-data were said of the input alone,
    /// unless the two are to be compared.
    pub(in crate::job) fn reading_of(&self, second: &Second<'_>) -> Options {
        match second.option {
            Opt::Against => Options { frame: None, ..self.reading() },
            option => {
                Options { as_ids: option != Opt::Intensity, ..self.reading().for_companion() }
            }
        }
    }

    /// The size of a pixel that was asked for. To name a unit is to ask for the file's own.
    pub(in crate::job) fn pixel_sizes(&self) -> Option<PixelSizes> {
        let given = self.spacing.or(self.steps.spacing.map(Into::into));
        given.or(self.unit.map(|_| PixelSizes::OfFile))
    }

    /// The number of axes that the connectivity is for, if one was given.
    pub(in crate::job) fn axes(&self) -> Option<usize> {
        self.connectivity.map(|connectivity| if connectivity.volume { 3 } else { 2 })
    }

    /// The first step that has this effect, or a stronger one.
    pub(in crate::job) fn step_that(&self, effect: Effect) -> Option<Opt> {
        // `auto` fills holes, and splits unless regions are to be joined.
        let of_auto = if self.steps.join.is_some() { Effect::Rewrites } else { Effect::MakesTouch };
        stages_of(&self.steps)
            .find_map(|(stage, it)| (stage.effect >= effect).then_some(it.option))
            .or((self.select.auto && of_auto >= effect).then_some(Opt::Auto))
    }

    /// Whether some step changes which regions there are, or their pixels.
    pub(in crate::job) fn cleans(&self) -> bool {
        self.select.auto
            || self.minus.is_some()
            || stages_of(&self.steps).any(|(stage, _)| !matches!(stage.sees, Sees::Numbers))
    }

    pub(in crate::job) fn fills_holes(&self) -> bool {
        stages_of(&self.steps).any(|(stage, _)| matches!(stage.sees, Sees::Holes))
    }

    /// The tests of intensities.
    pub(in crate::job) fn intensity_tests(&self) -> impl Iterator<Item = &Condition> {
        let tests = conditions(&self.steps).iter();
        tests.filter(|test| test.column.needs_intensity())
    }
}

/// Sets the limit of this option, if it is one on areas.
pub(in crate::job) fn set_limit(steps: &mut Steps, option: Opt, pixels: u64) {
    for known in STAGES.iter().flat_map(|stage| stage.options) {
        if let (true, Setter::Area(set)) = (known.option == option, known.setter) {
            set(steps, pixels);
        }
    }
}

impl fmt::Debug for Job<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut job = out.debug_struct("Job");
        job.field("select", &self.select).field("steps", &self.steps).finish_non_exhaustive()
    }
}
