//! The regions of a second file that lies over the input: B of `isles overlap`, and `--within`.

use isles::internal::try_clone;
use isles::{Labeller, Regions};
use isles_io::raster::{Error, Header, Number, Options, Raster, Section};
use isles_io::text::Diagnostic;

use super::companion::{
    Companion, LIES_APART, lie_apart, matching_frame, matching_part, require_shape,
};
use super::doubts;
use super::explain::explain;
use super::open_grid::OpenGrid;
use super::origin::Origin;
use super::plan::Task;
use super::rule::Rule;
use super::settings::Settings;
use super::slabs::SlabSource;
use crate::failure::{Failure, Outcome};

/// The grid of a second file that goes with a grid of the input.
pub struct SecondGrid<'a> {
    first: &'a SlabSource<'a>,
    origin: Origin<'a>,
    raster: Raster,
    part: Section,
    name: String,
}

/// Regions, and the warnings about their file.
type Found = (Regions, Vec<String>);

impl<'a> SecondGrid<'a> {
    pub fn open(
        file: &Companion,
        first: &'a SlabSource<'a>,
        origin: Origin<'a>,
        settings: &Settings,
    ) -> Outcome<Self> {
        let (raster, name) = file.open(origin.input)?;
        let unfit = |why: String| Failure::input(format!("{name}: {why}"));
        let frame = origin.frame.or(settings.reading.frame);
        let frame = matching_frame(&raster, first, frame).map_err(unfit)?;
        // A file of one channel serves whichever channel of the input is chosen.
        let has_channels =
            |raster: &Raster| raster.channels().is_ok_and(|channels| channels.count > 1);
        let channel = raster.options().channel.filter(|_| has_channels(&raster));
        let raster = raster.with_options(Options { frame, channel, ..raster.options() });
        let part = matching_part(&raster, first, origin).map_err(unfit)?;
        if has_channels(&raster)
            && let Err(error @ Error::Channels(_)) = raster.reader(part)
        {
            return Err(unfit(format!("{error}: save the one that you want as a file of its own")));
        }
        Ok(Self { first, origin, raster, part, name })
    }

    /// Its regions, found as those of the input are.
    pub fn regions(&self, settings: &Settings, labeller: Labeller) -> Outcome<Found> {
        let find = || {
            let (raster, meter) = (&self.raster, self.first.meter);
            let source = SlabSource::open(raster, self.part, settings, Task::Measure, meter)?;
            let mut warnings = doubts::of_header(source.header(), raster.format(), settings);
            self.check(source.header(), &mut warnings)?;
            let first = Some(self.first.header());
            let mut grid = OpenGrid::new(self.origin, source, first, settings, labeller)?;
            let regions = try_clone(&grid.held()?.1.regions)?;
            warnings.extend(grid.into_notes().warnings());
            Ok((regions, warnings))
        };
        self.named(find())
    }

    /// Its regions as a label image, in which 0 is none.
    pub fn labels(&self, labeller: Labeller) -> Outcome<Found> {
        let find = || {
            let reader = self.raster.reader(self.part).and_then(|reader| reader.into_row_major());
            let reader = reader.map_err(explain)?;
            let mut warnings = reader.header().warnings.clone();
            warnings.extend(doubts::of_ids(self.raster.format()));
            self.check(reader.header(), &mut warnings)?;
            let view = Settings::view_of_ids(reader.header());
            let slab = reader.read_all(view).map_err(Failure::input)?;
            let rule = Rule::Values { background: Some(Number::Integer(0)), by_label: true };
            Ok((labeller.label(&rule.input(&slab)?).map_err(Failure::input)?, warnings))
        };
        self.named(find())
    }

    fn check(&self, header: &Header, warnings: &mut Vec<String>) -> Outcome {
        require_shape(header, self.first.header()).map_err(Failure::input)?;
        warnings.extend(lie_apart(header, self.first.header()).then(|| LIES_APART.into()));
        Ok(())
    }

    /// Puts the file's name before all that is said of it.
    fn named(&self, found: Outcome<Found>) -> Outcome<Found> {
        match found {
            Ok((regions, warnings)) => Ok((
                regions,
                warnings.iter().map(|text| format!("{}: {text}", self.name)).collect(),
            )),
            Err(Failure::Input { fault, hint }) => {
                let fault = Diagnostic::new(fault.in_file(&self.name).to_string());
                Err(Failure::Input { fault, hint })
            }
            Err(other) => Err(other),
        }
    }
}
