//! The flags of the library's steps, made from its list of stages.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use isles::internal::{STAGES, Setter, StepOption};
use isles::{Condition, Steps, Wrap};

use super::values::{condition, length, whole_number, whole_numbers};
use crate::failure::flag;

const HEADING: &str = "Separating and cleaning, in this order";

/// The steps that the flags ask for.
pub struct StepFlags {
    pub steps: Steps,
    /// Whether the area limits leave no room.
    pub limits_cross: bool,
}

fn options() -> impl Iterator<Item = &'static StepOption> {
    STAGES.iter().flat_map(|stage| stage.options)
}

impl Args for StepFlags {
    fn augment_args(command: Command) -> Command {
        command.args(options().map(|option| {
            let long = flag(option.option).split_off("--".len());
            let arg =
                Arg::new(option.option.name()).long(long).help(option.help).help_heading(HEADING);
            let takes_value =
                |arg: Arg| arg.value_name(option.value_name).allow_negative_numbers(true);
            match option.setter {
                Setter::Switch(_) => arg.action(ArgAction::SetTrue),
                Setter::Count(_) | Setter::Area(_) => takes_value(arg).value_parser(whole_number),
                Setter::Counts(_) => takes_value(arg).value_parser(whole_numbers),
                Setter::Condition(_) => {
                    takes_value(arg).value_parser(condition).action(ArgAction::Append)
                }
                Setter::Length(_) => takes_value(arg).value_parser(length),
                Setter::Axes(_) => takes_value(arg).value_parser(str::parse::<Wrap>),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for StepFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut steps = Steps::new();
        for &StepOption { option, setter, .. } in options() {
            let name = option.name();
            match setter {
                Setter::Switch(set) if matches.get_flag(name) => set(&mut steps),
                Setter::Switch(_) => {}
                Setter::Count(set) | Setter::Area(set) => {
                    matches.get_one(name).into_iter().for_each(|&count| set(&mut steps, count))
                }
                Setter::Counts(set) => matches
                    .get_one(name)
                    .cloned()
                    .into_iter()
                    .for_each(|counts| set(&mut steps, counts)),
                Setter::Condition(set) => {
                    let conditions = matches.get_many::<Condition>(name).into_iter().flatten();
                    conditions.for_each(|condition| set(&mut steps, condition.clone()))
                }
                Setter::Axes(set) => {
                    matches.get_one(name).into_iter().for_each(|&axes| set(&mut steps, axes))
                }
                Setter::Length(set) => {
                    matches.get_one(name).into_iter().for_each(|&length| set(&mut steps, length))
                }
            }
        }
        let limits = matches.get_one::<u64>("min_area").zip(matches.get_one("max_area"));
        Ok(Self { steps, limits_cross: limits.is_some_and(|(least, most)| least > most) })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
