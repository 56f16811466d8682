//! The library's job, set by keywords, and its results.

use std::path::PathBuf;

use isles::chunks::Settled;
use isles::job::{Form, OptionInfo, Outlining, Reading, Sheet, Sheets, Statistics, Subject};
use isles::{Found, Opt};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::unsuitable;
use crate::chunks::{Numbers, settle};
use crate::error::{Keywords, Result, detached};
use crate::image::Image;
use crate::measuring::Measuring;
use crate::outlines::Features;
use crate::painting::paint;
use crate::regions::Regions;
use crate::sources::Source;
use crate::tables::{Columns, array, joined};

/// A result, and the warnings about it.
pub type Warned<T> = (T, Vec<String>);
/// What a file is, its pixels in row-major order, and which of them have no data.
type Read<'py> = (Image, Bound<'py, PyAny>, Option<Bound<'py, PyArray1<bool>>>);

/// Each keyword, and the form of its value.
#[pyfunction]
pub fn options() -> Vec<(&'static str, String)> {
    OptionInfo::all().map(|info| (info.option.name(), format!("{:?}", info.form))).collect()
}

/// What a table is to have beyond its usual columns.
#[derive(FromPyObject)]
enum Asked {
    Measures(Py<Measuring>),
    /// `of`, `weight` and `share`.
    Statistics(Vec<String>, Option<String>, Vec<String>),
}

#[pyclass(frozen, module = "isles._native")]
pub struct Job {
    pub job: isles::Job<'static>,
    /// Each second grid, with its option and any name.
    seconds: Vec<(Opt, Option<String>, Source)>,
    /// The name of the argument that each grid is compared with.
    against: String,
}

#[pymethods]
impl Job {
    /// A second grid under a name that is no option's is the one to compare with.
    #[new]
    fn new(
        settings: Vec<(String, String)>,
        seconds: Vec<(String, Option<String>, Source)>,
    ) -> Result<Self> {
        let named = |name: &str| OptionInfo::all().find(|info| info.option.name() == name);
        let mut own =
            Self { job: isles::Job::default(), seconds: Vec::new(), against: String::new() };
        for (name, text) in settings {
            let mut comparing = [Opt::Masks, Opt::PerClass, Opt::SurfaceTolerance].into_iter();
            let option = named(&name).map(|info| info.option);
            let option = option.or_else(|| comparing.find(|option| option.name() == name));
            own.job.set(option.ok_or_else(unsuitable)?, &text)?;
        }
        for (name, ending, source) in seconds {
            let option = named(&name)
                .filter(|info| matches!(info.form, Form::Grid | Form::Grids))
                .map(|info| info.option);
            own.seconds.push((option.unwrap_or(Opt::Against), ending, source));
            if option.is_none() {
                own.against = name;
            }
        }
        Ok(own)
    }

    /// The files in a folder, or `None` for a path that is one input.
    fn files_in(&self, path: PathBuf) -> Result<Option<Vec<PathBuf>>> {
        let subject = Subject::File(path.to_string_lossy().into());
        Ok(self.job.files_in(&path).map_err(|error| error.about(subject))?)
    }

    /// The number of regions in each grid.
    fn count(&self, py: Python<'_>, source: Source) -> Result<Warned<Vec<u64>>> {
        self.each(py, &[source], |_, found| found.count())
    }

    /// One table of all grids, as the function of this name gives it. If they `are_named`, it has the
    /// column `file`.
    fn table<'py>(
        &self,
        py: Python<'py>,
        function: &str,
        sources: Vec<Source>,
        are_named: bool,
        asked: Option<Asked>,
        iou: f64,
    ) -> Result<Warned<Columns<'py>>> {
        let (mut measuring, mut statistics) = (None, Statistics::new());
        match &asked {
            Some(Asked::Measures(measures)) => measuring = Some(measures.get()),
            Some(Asked::Statistics(of, weight, share)) => {
                statistics = Statistics::parse(of, weight.as_deref(), share)?;
                self.bound(py)?.check_statistics(&statistics)?;
            }
            None => {}
        }
        let sheet = |found: &mut Found<'_>, block: &mut Vec<u64>| -> isles::Result<Sheet> {
            match (function, measuring) {
                (_, Some(measuring)) if sources.len() == 1 && found.origin().grids == 1 => {
                    found.table_in(&measuring.0, block)
                }
                (_, Some(measuring)) => found.table(&measuring.0),
                ("summary", _) => found.summary_with(&statistics),
                ("contacts", _) => found.contacts(),
                ("overlap", _) => found.overlap(),
                ("score", _) => found.score_sheet(iou),
                _ => found.count_sheet(),
            }
        };
        let (parts, warnings) = self.each(py, &sources, |source, found| {
            let (name, mut block) =
                (source.path().map(|path| path.to_string_lossy().into_owned()), Vec::new());
            Ok((name, found.origin(), sheet(found, &mut block)?, block))
        })?;
        let (mut admitted, mut sheets, mut only_block) =
            (Sheets::default(), Vec::new(), Vec::new());
        for (name, origin, sheet, block) in parts {
            let blame = |error| {
                name.iter().fold(origin.blame(error), |error, name| {
                    error.about(Subject::File(name.clone()))
                })
            };
            admitted.admit(&sheet).map_err(blame)?;
            sheets.push((name.filter(|_| are_named), sheet));
            only_block = block;
        }
        Ok((joined(py, sheets, only_block)?, warnings))
    }

    /// See [`paint`].
    fn paint(
        &self,
        product: &str,
        source: Source,
        border: bool,
        allocate: &Bound<'_, PyAny>,
    ) -> Result<Warned<Vec<u64>>> {
        let py = allocate.py();
        paint(
            &self.bound(py)?,
            source.view(py)?,
            (product, border),
            allocate,
            &Keywords(&self.against),
        )
    }

    /// See [`settle`].
    fn settle(
        &self,
        like: Source,
        shape: Vec<usize>,
        slabs: usize,
        read: &Bound<'_, PyAny>,
    ) -> Result<Warned<(Numbers, usize, usize)>> {
        settle(&self.job, (&shape, &like), slabs, read)
    }

    /// The job for a chunk of the array that was settled.
    fn settled(&self, numbers: Numbers) -> Self {
        let (is_noise, cut, noise, range) = numbers;
        let job = self.job.clone().settled(Settled { is_noise, cut, noise, range });
        Self { job, seconds: Vec::new(), against: String::new() }
    }

    fn regions(&self, py: Python<'_>, source: Source) -> Result<Warned<Regions>> {
        self.only(py, source, |found| Ok(Regions(found.regions()?.try_clone()?)))
    }

    fn features(
        &self,
        py: Python<'_>,
        source: Source,
        measuring: &Measuring,
        transform: Option<[f64; 6]>,
        simplify: Option<f64>,
    ) -> Result<Warned<Features>> {
        let outlining = Outlining::new(measuring.0.clone()).transform(transform).simplify(simplify);
        self.only(py, source, |found| found.features(&outlining).map(Features))
    }

    fn picture<'py>(
        &self,
        py: Python<'py>,
        source: Source,
    ) -> Result<Warned<Bound<'py, PyArray3<u8>>>> {
        let (canvas, warnings) = self.only(py, source, |found| found.picture())?;
        let [rows, cols] = canvas.shape();
        Ok((PyArray1::from_vec(py, canvas.into_bytes()).reshape([rows, cols, 3])?, warnings))
    }

    fn describe(&self, py: Python<'_>, source: Source) -> Result<Image> {
        let source = source.view(py)?;
        detached(py, || Ok(Image(self.job.describe(&source).map_err(|error| source.blame(error))?)))
    }

    /// `reading` is `intensity`, `value` or `plain`.
    fn read<'py>(
        &self,
        py: Python<'py>,
        source: Source,
        reading: &str,
        ground: Option<&Image>,
    ) -> Result<Read<'py>> {
        let reading = match reading {
            "intensity" => Reading::Intensity,
            "value" => Reading::Value,
            _ => Reading::Plain,
        };
        let source = source.view(py)?;
        let (image, pixels, missing) = detached(py, || {
            Ok(self
                .job
                .read_on(&source, reading, ground.map(|it| &it.0))
                .map_err(|error| source.blame(error))?)
        })?;
        Ok((Image(image), array(py, pixels), missing.map(|flags| PyArray1::from_vec(py, flags))))
    }
}

impl Job {
    /// The job with its second grids.
    fn bound<'a>(&'a self, py: Python<'a>) -> Result<isles::Job<'a>> {
        let mut job = self.job.clone();
        for (option, name, source) in &self.seconds {
            job = job.named_second(*option, name.as_deref(), source.view(py)?);
        }
        Ok(job)
    }

    /// Does `work` on every grid of the sources, with the GIL released.
    fn each<T: Send>(
        &self,
        py: Python<'_>,
        sources: &[Source],
        work: impl Fn(&isles::Source<'_>, &mut Found<'_>) -> isles::Result<T> + Sync,
    ) -> Result<Warned<Vec<T>>> {
        let (mut job, spelling) = (self.bound(py)?, Keywords(&self.against));
        let sources = sources.iter().map(|source| source.view(py)).collect::<Result<Vec<_>>>()?;
        detached(py, || {
            job.share_unit(&sources);
            let done = job.check().and_then(|()| job.check_inputs(&sources)).and_then(|()| {
                job.each(&sources, |source, mut found| {
                    Ok((work(source, &mut found)?, warnings(source, &found, &spelling)))
                })
            });
            Ok(gathered(done.map_err(|error| spelling.failure(&error))?))
        })
    }

    /// The same for a result that has room for one grid.
    fn only<T: Send>(
        &self,
        py: Python<'_>,
        source: Source,
        work: impl Fn(&mut Found<'_>) -> isles::Result<T> + Sync,
    ) -> Result<Warned<T>> {
        let (job, source) = (self.bound(py)?, source.view(py)?);
        detached(py, || {
            let mut found = job.run(&source).map_err(|error| source.blame(error))?;
            let result = work(&mut found).map_err(|error| source.blame(error))?;
            Ok((result, warnings(&source, &found, &Keywords(&self.against))))
        })
    }
}

/// The warnings about a grid, each after the name of the grid.
pub fn warnings(
    source: &isles::Source<'_>,
    found: &Found<'_>,
    spelling: &Keywords<'_>,
) -> Vec<String> {
    let named = |warning: &isles::job::Warning| {
        let subjects = found.origin().places().rev().chain(source.subject());
        subjects.fold(warning.clone(), |warning, subject| warning.about(subject)).spelled(spelling)
    };
    found.warnings().iter().map(named).collect()
}

/// The results of all grids. Of their warnings, those of the first that has any are given.
pub fn gathered<T>(grids: Vec<Warned<T>>) -> Warned<Vec<T>> {
    let (results, warnings): (Vec<_>, Vec<_>) = grids.into_iter().unzip();
    let mut warned = warnings.into_iter().filter(|warnings| !warnings.is_empty());
    let (mut first, more) = (warned.next().unwrap_or_default(), warned.count());
    if more > 0 {
        first
            .iter_mut()
            .for_each(|warning| *warning += &format!(" (and {more} more with a warning)"));
    }
    (results, first)
}
