//! A second grid beside each input, such as that of its intensities. With `{stem}` in its name, each
//! input has its own.

use std::collections::VecDeque;
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Arc, Mutex, PoisonError};

use isles_io::raster::{Options, Raster};

use super::Job;
use crate::job::messages::{Refusal, Subject};
use crate::job::source::{
    Source, Stack, check_pattern, for_input, has_stem, is_collection, is_stdin,
};
use crate::{Error, Opt, Result};

/// The files that stay open, which is enough for one on each thread of most machines.
const MOST_RECENT: usize = 16;

#[derive(Clone)]
pub struct Second<'a> {
    pub option: Opt,
    /// What the names of its columns end in.
    pub name: Option<String>,
    pub source: Source<'a>,
    /// The files opened last. All the pages of an input so share one opening, and all inputs share a
    /// file without `{stem}`, which may be a pipe.
    recent: Arc<Mutex<VecDeque<(PathBuf, Raster)>>>,
}

impl<'a> Second<'a> {
    pub fn new(option: Opt, source: Source<'a>) -> Self {
        Self { option, name: None, source, recent: Arc::default() }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name)
    }

    /// The file that goes with `input`, unless this is an array. It is the pattern if that names none.
    pub fn path(&self, input: Option<&Path>) -> Option<PathBuf> {
        let pattern = self.source.path()?;
        Some(input.and_then(|input| for_input(pattern, input).ok()).unwrap_or(pattern.into()))
    }

    /// What messages call the grid that goes with `input`.
    pub fn subject(&self, input: Option<&Path>) -> Subject {
        let path = self.path(input).map(|path| path.to_string_lossy().into());
        Subject::Second(self.option, path.or(self.name.clone()))
    }

    pub fn open(&self, input: Option<&Path>, options: Options) -> Result<Stack<'a>> {
        let Some(pattern) = self.source.path() else {
            return self.source.open(options);
        };
        let path = input.map_or(Ok(pattern.into()), |input| for_input(pattern, input))?;
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, raster)) = recent().iter().find(|(known, _)| *known == path) {
            return Ok(Stack::File(raster.with_options(options)));
        }
        if is_collection(&path) && !options.is_stack {
            let example = path.join("{stem}.tif").display().to_string();
            return Err(Refusal::SecondIsFolder { example }.into());
        }
        let raster = Raster::open(&path, options)?;
        let mut recent = recent();
        recent.push_front((path, raster.clone()));
        recent.truncate(MOST_RECENT);
        Ok(Stack::File(raster))
    }

    pub fn is_stdin(&self) -> bool {
        self.source.path().is_some_and(is_stdin)
    }

    /// Whether one file serves every input.
    pub fn is_shared_file(&self) -> bool {
        self.source.path().is_some_and(|path| !has_stem(path))
    }
}

impl<'a> Job<'a> {
    /// Takes intensities from a second grid. In a path, `{stem}` stands for each input's name, and
    /// `{stem/OLD/NEW}` for that with its last OLD replaced.
    #[must_use]
    pub fn intensity(self, grid: impl Into<Source<'a>>) -> Self {
        self.second(Opt::Intensity, grid)
    }

    /// Adds intensities whose columns are `mean_NAME` and so on.
    #[must_use]
    pub fn named_intensity(self, name: &str, grid: impl Into<Source<'a>>) -> Self {
        self.named_second(Opt::Intensity, Some(name), grid)
    }

    /// Lets only the pixels that are not 0 in a second grid be foreground, count towards a threshold,
    /// or be grown into. By label, the pixels that regions have stay.
    #[must_use]
    pub fn inside(self, grid: impl Into<Source<'a>>) -> Self {
        self.second(Opt::Inside, grid)
    }

    /// After the steps, [takes away](crate::Regions::minus) the pixels that are not 0 in a second grid.
    #[must_use]
    pub fn minus(self, grid: impl Into<Source<'a>>) -> Self {
        self.second(Opt::Minus, grid)
    }

    /// Adds the columns [`count_NAME` and `area_NAME`](crate::Regions::children) for the regions of a
    /// second grid, which is a label image unless it has only one value beside 0.
    #[must_use]
    pub fn children(self, name: &str, grid: impl Into<Source<'a>>) -> Self {
        self.named_second(Opt::Children, Some(name), grid)
    }

    /// Gives an option its second grid. An option that takes none ignores it.
    #[doc(hidden)]
    #[must_use]
    pub fn second(self, option: Opt, grid: impl Into<Source<'a>>) -> Self {
        self.named_second(option, None, grid)
    }

    /// The same with a name, which `intensity` and `children` have a use for.
    #[doc(hidden)]
    #[must_use]
    pub fn named_second(
        mut self,
        option: Opt,
        name: Option<&str>,
        grid: impl Into<Source<'a>>,
    ) -> Self {
        self.add_second(option, name, grid.into());
        self
    }

    fn add_second(&mut self, option: Opt, name: Option<&str>, grid: Source<'a>) {
        let second = Second { name: name.map(Into::into), ..Second::new(option, grid) };
        match option {
            Opt::Intensity => self.intensities.push(second),
            Opt::Children => self.children.push(second),
            Opt::Within => self.within = Some(second),
            Opt::Inside => self.inside = Some(second),
            Opt::Minus => self.minus = Some(second),
            Opt::Against => self.against = Some(second),
            _ => {}
        }
    }

    /// Sets a second grid from `FILE`, or where the option takes names from `NAME=FILE`. What has a folder
    /// before its `=` is a file, and so is what exists.
    pub(super) fn set_second(&mut self, option: Opt, text: &str) -> Result<()> {
        let takes_names = matches!(option, Opt::Intensity | Opt::Children);
        let is_name = |name: &str| !name.contains(is_separator) && !has_stem(name.as_ref());
        let (name, file) = match text.split_once('=').filter(|it| takes_names && is_name(it.0)) {
            Some((name, file)) if option == Opt::Children || !Path::new(text).exists() => {
                (Some(name), file)
            }
            Some((_, file)) if Path::new(file).exists() => {
                Err(Refusal::NameOrFile { text: text.into() })?
            }
            _ => (None, text),
        };
        self.add_second(option, name, file.into());
        Ok(())
    }

    pub(in crate::job) fn seconds(&self) -> impl Iterator<Item = &Second<'a>> {
        self.intensities.iter().chain(self.held_seconds())
    }

    /// The second grids that cannot be read in step with a stream.
    pub(in crate::job) fn held_seconds(&self) -> impl Iterator<Item = &Second<'a>> {
        let single = [&self.inside, &self.minus, &self.within, &self.against];
        single.into_iter().flatten().chain(&self.children)
    }

    /// Refuses second grids that could go with no input.
    pub(super) fn check_seconds(&self) -> Result<()> {
        for second in self.seconds() {
            let checked = second.source.path().map_or(Ok(()), check_pattern);
            checked.map_err(|error| error.about(second.subject(None)))?;
        }
        if self.minus.is_some() && self.steps.wrap.is_some() {
            return Err(Error::Conflict { option: Opt::Minus, other: Opt::Wrap });
        }
        self.check_names()
    }
}
