//! The flags of a job, which are made from the library's list of options.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use isles::job::{Form, Group, OptionInfo};
use isles::{Job, Measure, Measuring, Opt, Spelling};

use crate::failure::AsFlags;

const SEEING: &str = "Seeing";

/// What every command on grids takes.
#[derive(Args)]
pub struct Flags {
    #[command(flatten)]
    job: JobFlags,

    /// Draw the regions of a small grid in the terminal
    #[arg(long, help_heading = SEEING)]
    pub show: bool,

    /// Draw the regions over the input or the --intensity file, as a PNG: in this file, or in this
    /// folder under the input's name
    ///
    /// What the steps dropped is grey. A volume gives a montage of the planes that have regions.
    #[arg(long, value_name = "PATH", help_heading = SEEING)]
    pub picture: Option<PathBuf>,
}

impl Flags {
    pub fn job(&self) -> Job<'static> {
        self.job.job()
    }
}

/// The options of a job.
pub struct JobFlags {
    /// Each option that was given, with its value, in the order of the library's list.
    pub given: Vec<(Opt, OsString)>,
    job: Job<'static>,
}

impl JobFlags {
    pub fn job(&self) -> Job<'static> {
        self.job.clone()
    }
}

/// The job that has these options. Only the name of a file may be no text.
pub fn job_of(options: &[(Opt, OsString)]) -> isles::Result<Job<'static>> {
    let mut job = Job::default();
    for (option, value) in options {
        match value.to_str() {
            Some(text) => job.set(*option, text)?,
            None => job = job.second(*option, Path::new(value)),
        }
    }
    Ok(job)
}

/// What the help calls a group of options.
pub fn heading(group: Group) -> &'static str {
    match group {
        Group::Selecting => "Choosing regions",
        Group::Steps => "Separating and cleaning, in this order",
        Group::SecondGrids => "Intensities and other second grids",
        Group::Reading => "Reading",
    }
}

impl Args for JobFlags {
    fn augment_args(command: Command) -> Command {
        command.args(OptionInfo::all().map(|info| {
            let (line, more) = info.help.split_once("\n\n").unzip();
            let arg = Arg::new(info.option.name())
                .long(AsFlags.option(info.option).split_off("--".len()))
                .help(line.unwrap_or(info.help))
                .long_help(more.map(|_| info.help))
                .help_heading(heading(info.group));
            if info.form == Form::Switch {
                return arg.action(ArgAction::SetTrue);
            }
            let arg = arg.value_name(info.value_name).value_parser(Checked(info));
            match info.form {
                Form::Grid => arg.value_parser(value_parser!(PathBuf)),
                Form::Grids => arg.value_parser(value_parser!(PathBuf)).action(ArgAction::Append),
                Form::Test => arg.action(ArgAction::Append),
                Form::NumbersOrText => arg.allow_hyphen_values(true),
                _ => arg.allow_negative_numbers(true).hide_possible_values(
                    info.value_name.contains('|') || info.option == Opt::Align,
                ),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for JobFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for OptionInfo { option, form, .. } in OptionInfo::all() {
            let name = option.name();
            if form == Form::Switch {
                given.extend(matches.get_flag(name).then_some((option, OsString::new())));
            } else {
                let values = matches.get_raw(name).into_iter().flatten();
                given.extend(values.map(|value| (option, value.to_owned())));
            }
        }
        let job = job_of(&given).map_err(|error| {
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, error.spelled(&AsFlags))
        })?;
        Ok(Self { given, job })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// Lets the library judge a flag's value while the parser can still say which flag it was.
#[derive(Clone)]
struct Checked(OptionInfo);

impl TypedValueParser for Checked {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let option = self.0.option;
        let check = move |text: &str| match Job::default().set(option, text) {
            Ok(()) => Ok(text.to_owned()),
            Err(isles::Error::OptionValue { expected, .. }) => Err(format!("expected {expected}")),
            Err(error) => Err(error.spelled(&AsFlags)),
        };
        check.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let choices = self.0.choices();
        (!choices.is_empty()).then(|| Box::new(choices.into_iter().map(PossibleValue::new)) as _)
    }
}

/// The flag that adds columns to a table of regions.
#[derive(Args)]
pub struct MeasureFlags {
    /// Further measures, separated by commas
    #[arg(long, value_name = "MEASURES", value_parser = MeasureName, value_delimiter = ',')]
    with: Vec<&'static Measure>,
}

impl MeasureFlags {
    pub fn measuring(&self) -> Measuring {
        self.with.iter().copied().fold(Measuring::new(), Measuring::with)
    }
}

/// Takes the names of the catalogue, and any percentile.
#[derive(Clone)]
struct MeasureName;

impl TypedValueParser for MeasureName {
    type Value = &'static Measure;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let named = |name: &str| Measure::named(&name.replace('-', "_"));
        // The parser's own error lists the names, and offers the nearest.
        named(&value.to_string_lossy()).or_else(|error| {
            if let isles::Error::UnknownMeasure { of_column: Some(_), .. } = error {
                return named.parse_ref(command, arg, value);
            }
            let known = PossibleValuesParser::new(self.possible_values().into_iter().flatten());
            known.try_map(move |name| named(&name)).parse_ref(command, arg, value)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let name = |measure: &&Measure| PossibleValue::new(measure.name()).help(measure.help());
        Some(Box::new(Measure::all().iter().map(name)))
    }
}
