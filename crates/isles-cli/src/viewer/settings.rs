//! From what the page has set to a job. The page names files only by their number.

use std::ffi::OsString;

use isles::job::{Form, OptionInfo};
use isles::{Found, Job, Measure, Measuring, Opt, Spelling};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::{Answer, Reply};
use crate::failure::AsFlags;
use crate::file_arg::FileArg;
use crate::flags::{heading, job_of};

/// What the command was given.
pub struct Inputs {
    pub files: Vec<FileArg>,
    pub given: Vec<(Opt, OsString)>,
    pub measuring: Measuring,
}

/// What the page has set.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    file: usize,
    /// The index among the file's grids, if each page or frame is one.
    grid: usize,
    options: Vec<(String, String)>,
    measures: Vec<String>,
}

/// Those settings, with the options that the page cannot change.
pub struct Order<'a> {
    pub file: &'a FileArg,
    /// In the order of the library's list.
    pub options: Vec<(Opt, OsString)>,
    pub job: Job<'static>,
    pub measuring: Measuring,
    grid: usize,
}

/// Whether only the command line sets an option, since it names a file or limits the means.
fn is_fixed(info: &OptionInfo) -> bool {
    matches!(info.form, Form::Grid | Form::Grids)
        || matches!(info.option, Opt::MaxMemory | Opt::Threads)
}

impl Inputs {
    pub fn order(&self, settings: &Settings) -> Answer<Order<'_>> {
        let file =
            self.files.get(settings.file).ok_or(Reply::malformed("there is no such file"))?;
        let is_open = |name: &str| {
            OptionInfo::all().any(|info| info.option.name() == name && !is_fixed(&info))
        };
        if !settings.options.iter().all(|(name, _)| is_open(name)) {
            return Err(Reply::malformed("the page cannot set that option"));
        }
        let mut options = Vec::new();
        for info in OptionInfo::all() {
            if is_fixed(&info) {
                options.extend(self.given.iter().filter(|it| it.0 == info.option).cloned());
                continue;
            }
            let set = settings.options.iter().filter(|(name, _)| name == info.option.name());
            // As on the command line, only tests come more than once.
            let most = if info.form == Form::Test { usize::MAX } else { 1 };
            options.extend(set.take(most).map(|(_, text)| (info.option, text.into())));
        }
        let mut measuring = Measuring::new();
        for name in &settings.measures {
            measuring = measuring.with(Measure::named(name)?);
        }
        Ok(Order { file, job: job_of(&options)?, options, measuring, grid: settings.grid })
    }

    /// What the page makes its controls from.
    pub fn describe(&self) -> Value {
        let options = OptionInfo::all().map(|info| {
            let given = self.given.iter().filter(|it| it.0 == info.option);
            json!({
                "name": info.option.name(),
                "flag": AsFlags.option(info.option),
                "group": heading(info.group),
                "form": format!("{:?}", info.form),
                "value": info.value_name,
                "help": info.help,
                "choices": info.choices(),
                "isFixed": is_fixed(&info),
                "given": Vec::from_iter(given.map(|(_, value)| value.to_string_lossy())),
            })
        });
        let measures = Measure::all().iter().map(|measure| {
            let columns = [2, 3].map(|axes| measure.columns(axes));
            json!({ "name": measure.name(), "help": measure.help(), "columns": columns })
        });
        let colours = (0..256).map(|label| isles::draw::Rgb::of_label(label).0);
        json!({
            "files": Vec::from_iter(self.files.iter().map(FileArg::argument)),
            "options": Vec::from_iter(options),
            "measures": Vec::from_iter(measures),
            "measured": Vec::from_iter(self.measuring.measures().iter().map(|it| it.name())),
            "colours": Vec::from_iter(colours),
        })
    }
}

impl Order<'_> {
    /// Starts on the grid, or on the last if there are fewer.
    pub fn found(&self) -> isles::Result<Found<'_>> {
        let grids = self.job.grids(self.file.as_ref())?;
        grids.get(self.grid.min(grids.count() - 1))
    }
}

/// The same for all results that can be drawn over one picture.
pub fn place(settings: &Settings, found: &Found<'_>) -> String {
    let frame = settings.options.iter().find(|(name, _)| name == Opt::Frame.name());
    format!("{} {} {frame:?} {:?}", settings.file, found.origin().index, found.shape())
}
