//! The intensities under the regions, from the input itself or from a second grid.

use isles_io::raster::{self, Meaning, View};

use super::study::Study;
use crate::input::Joining;
use crate::job::messages::{Refusal, Subject, Warning};
use crate::job::settings::{Channels, Second};
use crate::job::source::{Block, Pixels};
use crate::measures::ColumnName;
use crate::steps::conditions;
use crate::{Columns, Condition, Error, GreyValues, Measuring, Opt, Result, Values};

/// Each channel has a decoder of its own, whose threads take memory, so more than these get one each.
const MOST_ON_THREADS: usize = 8;

/// The intensities of one grid, read in step with its blocks. The default has none.
#[derive(Default)]
pub struct Intensities<'a> {
    /// Whether they are the blocks themselves.
    pub are_own: bool,
    channels: Vec<Channel<'a>>,
}

struct Channel<'a> {
    pixels: Pixels<'a>,
    /// What its columns end in, if anything.
    ending: String,
    subject: Option<Subject>,
}

impl<'a> Intensities<'a> {
    /// Each channel's values under the grid's next block.
    pub fn under<'b>(&'b mut self, block: Block<'b>) -> Result<Vec<GreyValues<'b>>> {
        if self.are_own {
            return Ok(vec![block.intensities()?]);
        }
        let read = |Channel { pixels, ending, subject }: &'b mut Channel<'a>| {
            let values = pixels.next(block.shape()[0]).and_then(|block| block.intensities());
            Ok(values.map_err(|error| blame(error, subject))?.named(ending))
        };
        self.channels.iter_mut().map(read).collect()
    }

    /// The same as blocks, without their names.
    pub fn blocks<'b>(&'b mut self, block: Block<'b>) -> Result<Vec<Block<'b>>> {
        if self.are_own {
            return Ok(vec![block]);
        }
        let read = |Channel { pixels, subject, .. }: &'b mut Channel<'a>| {
            pixels.next(block.shape()[0]).map_err(|error| blame(error, subject))
        };
        self.channels.iter_mut().map(read).collect()
    }

    /// What the columns of each channel end in.
    pub fn endings(&self) -> Vec<String> {
        let own = self.are_own.then(String::new);
        own.into_iter().chain(self.channels.iter().map(|it| it.ending.clone())).collect()
    }

    #[cfg(feature = "draw")]
    pub fn into_first(self) -> Option<Pixels<'a>> {
        self.channels.into_iter().next().map(|channel| channel.pixels)
    }

    /// The input's own never come with others.
    fn add(&mut self, other: Self) {
        self.are_own |= other.are_own;
        self.channels.extend(other.channels);
    }
}

fn blame(error: Error, subject: &Option<Subject>) -> Error {
    let error = match error.of_file() {
        Some(raster::Error::NotANumber(_)) if subject.is_none() => {
            Refusal::NoIntensities { are_ids: false }.into()
        }
        Some(raster::Error::Channels(channels)) => {
            Refusal::IntensityChannels { channels: channels.clone() }.into()
        }
        _ => error,
    };
    if let Some(subject) = subject { error.about(subject.clone()) } else { error }
}

impl<'a> Study<'a> {
    /// Starts to read the intensities that these measures need.
    pub fn intensities_for(&mut self, measuring: &Measuring) -> Result<Intensities<'a>> {
        let (job, mut all) = (self.job, Intensities::default());
        if measuring.measures().iter().any(|measure| measure.needs_intensity()) {
            for index in 0..job.intensities.len().max(1) {
                all.add(self.intensities(index, job.channels.as_ref(), true)?);
            }
        }
        Ok(all)
    }

    /// Starts to read those that the steps test.
    pub fn tested_intensities(&mut self) -> Result<Intensities<'a>> {
        self.intensities_of(self.job.intensity_tests().map(|test| &test.column))
    }

    /// Starts to read those that some columns are of. One such as `mean_2` names its own channel.
    pub(in crate::job) fn intensities_of<'c>(
        &mut self,
        columns: impl Iterator<Item = &'c ColumnName>,
    ) -> Result<Intensities<'a>> {
        let (job, mut all) = (self.job, Intensities::default());
        let stains = columns.filter(|it| it.needs_intensity()).map(|column| job.stain_of(column));
        let mut stains = stains.collect::<Result<Vec<_>>>()?;
        stains.sort_unstable_by_key(|stain| (stain.index, stain.channel));
        for same in stains.chunk_by(|one, other| one.index == other.index) {
            let named = same.iter().map(|stain| stain.channel).collect::<Option<Vec<_>>>();
            let named = named.map(|mut numbers| {
                numbers.dedup();
                Channels::These(numbers)
            });
            let channels = job.channels.as_ref().or(named.as_ref());
            all.add(self.intensities(same[0].index, channels, true)?);
        }
        Ok(all)
    }

    /// Those at this index among the job's, or with none the input's own. Unless they `are_measured`,
    /// colours are no reason to refuse them.
    pub fn intensities(
        &mut self,
        index: usize,
        channels: Option<&Channels>,
        are_measured: bool,
    ) -> Result<Intensities<'a>> {
        let (job, header) = (self.job, self.header());
        let second = job.intensities.get(index);
        let subject = second.map(|second| self.subject(second));
        if subject.is_none() && matches!(channels, None | Some(Channels::Grey)) {
            if job.joining() == Joining::ByLabel {
                return Err(Refusal::NoIntensities { are_ids: true }.into());
            }
            let are_own = match self.pixels.view {
                _ if self.pixels.is_lent() => true,
                View::Value => header.values_are_intensities(),
                view => view == View::Grey,
            };
            if are_own {
                return Ok(Intensities { are_own, ..Intensities::default() });
            }
        }
        let channels = self
            .channels(second, channels, are_measured)
            .map_err(|error| blame(error, &subject))?;
        if let (Some(second), Some((first, _))) = (second, channels.first()) {
            self.heed(second, first.header.warnings.iter().cloned().map(Warning::File));
        }
        let name = second.and_then(|second| second.name.as_ref());
        let channel = |(pixels, number): (_, Option<usize>)| {
            let parts = name.cloned().into_iter().chain(number.map(|number| number.to_string()));
            Channel { pixels, ending: Vec::from_iter(parts).join("_"), subject: subject.clone() }
        };
        Ok(Intensities { are_own: false, channels: channels.into_iter().map(channel).collect() })
    }

    fn channels(
        &self,
        second: Option<&Second<'a>>,
        channels: Option<&Channels>,
        are_measured: bool,
    ) -> Result<Vec<(Pixels<'a>, Option<usize>)>> {
        let stack = second.map_or(Ok(self.pixels.stack.clone()), |second| self.stack_of(second))?;
        let numbers = match channels {
            Some(Channels::These(numbers)) => numbers.iter().copied().map(Some).collect(),
            Some(Channels::All) => (0..stack.channels()?).map(Some).collect(),
            None if second.is_some() && stack.has_plain_channels() => {
                (0..stack.channels()?).map(Some).collect()
            }
            None | Some(Channels::Grey) => vec![None],
        };
        let is_few = numbers.len() <= MOST_ON_THREADS;
        let threads = if is_few { self.pixels.stack.options().threads } else { 1 };
        let open = |number: Option<usize>| {
            let stack = stack.with(|options| {
                options.threads = threads;
                options.channel = number.or(options.channel);
                options.as_intensity =
                    second.is_some() && are_measured && channels != Some(&Channels::Grey);
                options.is_colour |= channels == Some(&Channels::Grey);
            });
            let is_ids =
                stack.options().channel.unwrap_or(0) == self.job.reading.channel.unwrap_or(0);
            if second.is_none()
                && self.job.joining() == Joining::ByLabel
                && is_ids
                && self.header().meaning != Meaning::Colour
                && stack.channels()? == 1
            {
                return Err(Refusal::NoIntensities { are_ids: true }.into());
            }
            let section =
                if second.is_some() { self.section_of(&stack)? } else { self.pixels.section };
            let mut pixels = Pixels::open(stack, section)?;
            self.lay(&mut pixels)?;
            Ok((pixels, number))
        };
        numbers.into_iter().map(open).collect()
    }

    /// Readies the table that the steps test.
    pub fn for_tests(&self, table: Columns) -> Result<Columns> {
        self.testable(self.scale.convert_areas(table), Opt::Keep, conditions(&self.steps))
    }

    /// Readies a table for the tests of an option. A test of NaN would fail a region in silence.
    pub fn testable(
        &self,
        mut table: Columns,
        option: Opt,
        tests: &[Condition],
    ) -> Result<Columns> {
        let tests = tests.iter().filter(|test| test.column.needs_intensity());
        for column in tests.filter_map(|test| table.get(test.column())) {
            let regions = column.to_floats()?.into_iter().filter(|entry| entry.is_nan()).count();
            if regions > 0 && table.over_missing > 0 {
                return Err(Refusal::TestOfMissing { option, regions }.into());
            }
        }
        let values = table.columns.iter_mut().find(|column| column.kind == crate::Kind::Value);
        // A digit is its number, and any other character is none.
        if let Some(column) = values.filter(|_| self.header().meaning == Meaning::Characters) {
            let mut numbers = column.to_floats()?;
            for code in &mut numbers {
                let digit = char::from_u32(*code as u32).and_then(|code| code.to_digit(10));
                *code = digit.map_or(f64::NAN, f64::from);
            }
            column.values = Values::F64(numbers);
        }
        Ok(table)
    }
}
