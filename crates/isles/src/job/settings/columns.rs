//! Which columns the second grids of a job give, so that a wrong name is refused before any work.

use super::{Channels, Job};
use crate::input::Joining;
use crate::job::messages::Refusal;
use crate::measures::ColumnName;
use crate::steps::conditions;
use crate::{Error, Need, Opt, Result};

/// The intensities that a column is of.
#[derive(Clone, Copy)]
pub(in crate::job) struct Stain {
    /// Their place among the job's. Where it has none, 0 stands for the input's own.
    pub index: usize,
    /// The channel that the column names, as `mean_2` does.
    pub channel: Option<usize>,
}

impl Job<'_> {
    /// Refuses second grids whose columns could not be told apart, and tests of columns that are not there.
    pub(super) fn check_names(&self) -> Result<()> {
        for (option, seconds) in
            [(Opt::Intensity, &self.intensities), (Opt::Children, &self.children)]
        {
            for (nth, second) in seconds.iter().enumerate() {
                let name = second.name.as_deref();
                if seconds[..nth].iter().any(|other| other.name.as_deref() == name) {
                    return Err(Refusal::SameName { option, name: second.name.clone() }.into());
                }
                let expected = match name {
                    None if option == Opt::Children => "given a name, as in spots=FILE",
                    Some(name)
                        if name.is_empty()
                            || name.trim() != name
                            || name.contains(char::is_control) =>
                    {
                        "given a name with no control character, and no space at either end"
                    }
                    Some("unit") if option == Opt::Children => {
                        "given another name than `unit`, since `area_unit` is a column already"
                    }
                    _ => continue,
                };
                return Err(Error::OptionValue { option, expected });
            }
        }
        conditions(&self.steps)
            .iter()
            .try_for_each(|test| self.check_column(Opt::Keep, &test.column))
    }

    /// Refuses a column that `option` names, if no grid of this job could have it.
    pub(in crate::job) fn check_column(&self, option: Opt, column: &ColumnName) -> Result<()> {
        let needs = |needed| Err(column.refusal(option, Need::Option(needed)));
        match (column.stem(), column.ending()) {
            _ if column.needs_intensity() => self.stain_of(column).map(drop),
            ("value", _) if self.joining() != Joining::ByValue => needs(Opt::ByValue),
            ("within", _) if self.within.is_none() => needs(Opt::Within),
            ("count", _) if self.children.is_empty() => needs(Opt::Children),
            (stem, Some(ending)) if !self.children.iter().any(|it| it.is_named(ending)) => {
                let names = self.children.iter().flat_map(|children| &children.name);
                Err(column.unknown_among(names.map(|name| format!("{stem}_{name}"))))
            }
            _ => Ok(()),
        }
    }

    pub(in crate::job) fn stain_of(&self, column: &ColumnName) -> Result<Stain> {
        let own = self.intensities.is_empty().then_some(None);
        let names = Vec::from_iter(self.intensities.iter().map(|it| it.name.as_deref()).chain(own));
        let stain = |name, number: Option<&str>| {
            let channel = number.map(str::parse).transpose().ok()?;
            let is_measured = match (&self.channels, channel) {
                (None, _) | (Some(Channels::All), Some(_)) | (Some(Channels::Grey), None) => true,
                (Some(Channels::These(numbers)), Some(number)) => numbers.contains(&number),
                _ => false,
            };
            let index = names.iter().position(|&other| other == name).filter(|_| is_measured)?;
            Some(Stain { index, channel })
        };
        let ending = column.ending();
        let of_both =
            || ending?.rsplit_once('_').and_then(|(name, it)| stain(Some(name), Some(it)));
        stain(ending, None).or_else(|| stain(None, ending)).or_else(of_both).ok_or_else(|| {
            let channel = match &self.channels {
                Some(Channels::These(numbers)) => numbers.first().map(usize::to_string),
                Some(Channels::All) => Some("0".into()),
                _ => None,
            };
            column.unknown_among(names.iter().map(|&name| {
                let parts = [Some(column.stem()), name, channel.as_deref()];
                Vec::from_iter(parts.into_iter().flatten()).join("_")
            }))
        })
    }
}
