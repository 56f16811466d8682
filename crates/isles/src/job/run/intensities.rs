//! The intensities under the regions, from the input itself or from a second grid.

use isles_io::raster::{self, Meaning, View};

use super::study::Study;
use crate::input::Joining;
use crate::job::messages::{Refusal, Subject, Warning};
use crate::job::settings::Channels;
use crate::job::source::{Block, Pixels};
use crate::{Columns, Error, GreyValues, Measuring, Result, Values};

/// The intensities of one grid, read in step with its blocks. The default has none.
#[derive(Default)]
pub struct Intensities<'a> {
    /// Whether they are the blocks themselves.
    are_own: bool,
    /// Each channel, and the number that its columns end in.
    channels: Vec<(Pixels<'a>, Option<usize>)>,
    subject: Option<Subject>,
}

impl<'a> Intensities<'a> {
    /// Each channel's values under the grid's next block.
    pub fn under<'b>(&'b mut self, block: Block<'b>) -> Result<Vec<GreyValues<'b>>> {
        if self.are_own {
            return Ok(vec![block.intensities()?]);
        }
        let read = |(pixels, number): &'b mut (Pixels<'a>, Option<usize>)| {
            let values = pixels.next(block.shape()[0])?.intensities()?;
            Ok(if let Some(number) = *number { values.channel(number) } else { values })
        };
        let all: Result<_> = self.channels.iter_mut().map(read).collect();
        all.map_err(|error| blame(error, &self.subject))
    }

    pub fn into_first(self) -> Option<Pixels<'a>> {
        self.channels.into_iter().next().map(|(pixels, _)| pixels)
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
        if !measuring.measures().iter().any(|measure| measure.needs_intensity()) {
            return Ok(Intensities::default());
        }
        self.intensities(self.job.channels.as_ref(), true)
    }

    /// Starts to read those that the steps test. A column such as `mean_2` names its own channel.
    pub fn tested_intensities(&mut self) -> Result<Intensities<'a>> {
        let tests = Vec::from_iter(self.job.intensity_tests().map(|test| test.channel()));
        let named = tests.iter().copied().collect::<Option<Vec<_>>>().map(|mut numbers| {
            numbers.sort_unstable();
            numbers.dedup();
            Channels::These(numbers)
        });
        if tests.is_empty() {
            return Ok(Intensities::default());
        }
        self.intensities(self.job.channels.as_ref().or(named.as_ref()), true)
    }

    /// Unless they `are_measured`, colours are no reason to refuse them.
    pub fn intensities(
        &mut self,
        channels: Option<&Channels>,
        are_measured: bool,
    ) -> Result<Intensities<'a>> {
        let (job, header) = (self.job, self.header());
        let subject = job.intensity.as_ref().map(|second| self.subject(second));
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
        let channels =
            self.channels(channels, are_measured).map_err(|error| blame(error, &subject))?;
        if let (Some(second), Some((first, _))) = (&job.intensity, channels.first()) {
            self.heed(second, first.header.warnings.iter().cloned().map(Warning::File));
        }
        Ok(Intensities { are_own: false, channels, subject })
    }

    fn channels(
        &self,
        channels: Option<&Channels>,
        are_measured: bool,
    ) -> Result<Vec<(Pixels<'a>, Option<usize>)>> {
        let second = self.job.intensity.as_ref();
        let stack = second.map_or(Ok(self.pixels.stack.clone()), |second| self.stack_of(second))?;
        let numbers = match channels {
            Some(Channels::These(numbers)) => numbers.iter().copied().map(Some).collect(),
            Some(Channels::All) => (0..stack.channels()?).map(Some).collect(),
            None if second.is_some() && stack.has_plain_channels() => {
                (0..stack.channels()?).map(Some).collect()
            }
            None | Some(Channels::Grey) => vec![None],
        };
        let open = |number: Option<usize>| {
            let stack = stack.with(|options| {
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

    /// Readies the table that the steps test. A test of NaN would drop a region in silence.
    pub fn for_tests(&self, mut table: Columns) -> Result<Columns> {
        for column in self.job.intensity_tests().filter_map(|test| table.get(test.column())) {
            let regions = column.to_floats()?.into_iter().filter(|entry| entry.is_nan()).count();
            if regions > 0 && table.over_missing > 0 {
                return Err(Refusal::TestOfMissing { regions }.into());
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
        Ok(self.scale.convert_areas(table))
    }
}
