//! What the page can ask. Each request is a POST of JSON, and `page/api.js` has the types of the answers.

use isles::job::scene::{Shown, Upright, Window};
use serde::Deserialize;
use serde_json::{Value, json};

use super::backdrops::Backdrops;
use super::findings::Findings;
use super::latest::Latest;
use super::reply::{Answer, Reply};
use super::settings::{Inputs, Settings, place};

/// The status of an answer that would be fuller if it were asked for again.
const PARTIAL: u16 = 202;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Request {
    Setup {},
    Opening { settings: Settings },
    Scene { settings: Settings, channel: Option<usize>, intensity: Option<usize> },
    Pixels { backdrop: u64, window: Sight },
    Contrast { backdrop: u64 },
    Histogram { backdrop: u64, settings: Settings },
    Preview { backdrop: u64, settings: Settings, window: Sight },
    Run { settings: Settings },
    Progress {},
    Marks { result: u64, window: Sight },
    Classes { result: u64 },
    Rows { result: u64, rows: Vec<usize> },
    Column { result: u64, column: usize },
    Order { result: u64, column: usize, descending: bool },
    Csv { result: u64 },
}

/// A [`Window`] as the page sends it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sight {
    plane: usize,
    corner: [usize; 2],
    shape: [usize; 2],
    step: usize,
}

impl From<Sight> for Window {
    fn from(Sight { plane, corner, shape, step }: Sight) -> Self {
        Self { plane, corner, shape, step }
    }
}

pub struct Viewer {
    inputs: Inputs,
    backdrops: Backdrops,
    findings: Findings,
    histograms: Latest,
    previews: Latest,
}

impl Viewer {
    pub fn new(inputs: Inputs) -> Self {
        Self {
            inputs,
            backdrops: Backdrops::default(),
            findings: Findings::default(),
            histograms: Latest::default(),
            previews: Latest::default(),
        }
    }

    pub fn answer(&self, name: &str, body: &[u8]) -> Reply {
        let request = serde_json::from_slice::<Value>(body)
            .and_then(|fields| serde_json::from_value(json!({ name: fields })));
        match request {
            Ok(request) => self.fulfil(request).unwrap_or_else(|refusal| refusal),
            Err(error) => Reply::malformed(&error.to_string()),
        }
    }

    fn fulfil(&self, request: Request) -> Answer {
        let Self { inputs, backdrops, findings, .. } = self;
        match request {
            Request::Setup {} => Ok(Reply::json(&inputs.describe())),
            Request::Opening { settings } => self.opening(&settings),
            Request::Scene { settings, channel, intensity } => {
                let shown = intensity.map(Shown::Intensity).or(channel.map(Shown::Channel));
                self.scene(&settings, shown.unwrap_or(Shown::Input))
            }
            Request::Pixels { backdrop, window } => {
                let (pixels, is_whole) = backdrops.get(backdrop)?.backdrop.window(window.into())?;
                Ok(partial(Reply::numbers(&pixels)?, !is_whole))
            }
            Request::Contrast { backdrop } => self.histogram(backdrop, &isles::Job::default()),
            Request::Histogram { backdrop, settings } => self
                .histograms
                .turn()
                .work(|| self.histogram(backdrop, &inputs.order(&settings)?.job)),
            Request::Preview { backdrop, settings, window } => self.previews.turn().work(|| {
                let (order, loading) = (inputs.order(&settings)?, backdrops.get(backdrop)?);
                let is_partial = loading.backdrop.progress() < 1.0;
                let (mut marks, count) =
                    order.found()?.preview(&loading.backdrop, window.into())?;
                isles_core::reserve(&mut marks, 1)?;
                marks.push(count as u32);
                Ok(partial(Reply::numbers(&marks)?, is_partial))
            }),
            Request::Run { settings } => Ok(Reply::json(&findings.run(inputs, &settings)?)),
            Request::Progress {} => Ok(Reply::json(&findings.progress().into())),
            Request::Marks { result, window } => {
                let marks = findings.get(result)?.marks.window(window.into())?;
                // Each mark with the number of its repeats, which is far less for the browser to take in.
                let runs = marks.chunk_by(PartialEq::eq).map(|run| [run[0], run.len() as u32]);
                Reply::numbers(&isles_core::collected(runs)?)
            }
            Request::Classes { result } => {
                let finding = findings.get(result)?;
                let colours = finding.marks.classes().iter().map(|colour| colour.0);
                Reply::numbers(&isles_core::collected(colours.map(|[r, g, b]| [r, g, b, u8::MAX]))?)
            }
            Request::Rows { result, rows } => {
                let finding = findings.get(result)?;
                let rows = rows.into_iter().map(|row| finding.sheet.texts(row));
                let rows: Option<Vec<_>> = rows.collect();
                Ok(Reply::json(&rows.ok_or(Reply::malformed("there is no such row"))?.into()))
            }
            Request::Column { result, column } => {
                Reply::numbers(&findings.get(result)?.numbers(column)?)
            }
            Request::Order { result, column, descending } => {
                Reply::numbers(&findings.get(result)?.order(column, descending)?)
            }
            Request::Csv { result } => {
                Ok(Reply::new("text/csv; charset=utf-8", findings.get(result)?.sheet.to_csv()?))
            }
        }
    }

    fn opening(&self, settings: &Settings) -> Answer {
        let order = self.inputs.order(settings)?;
        let opening = order.job.opening(order.file.as_ref())?;
        let options = opening.options.iter().map(|(option, text)| (option.name(), text));
        let guess = opening.guess.map(|guess| format!("{guess:?}"));
        Ok(Reply::json(&json!({ "options": Vec::from_iter(options), "guess": guess })))
    }

    /// Starts to read the pixels, and says what they are.
    fn scene(&self, settings: &Settings, shown: Shown) -> Answer {
        let order = self.inputs.order(settings)?;
        let (mut found, limit) = (order.found()?, order.job.memory_limit());
        let input = self.backdrops.open(&mut found, Shown::Input, limit)?;
        let shown = self.backdrops.open(&mut found, shown, limit)?;
        let (axes, size, origin) = (found.axes()?, found.pixel_size(), found.origin());
        let Upright { is_transposed, is_reversed } = Upright::of(found.header());
        Ok(Reply::json(&json!({
            "place": place(settings, &found),
            "shape": found.shape(),
            "input": input.id,
            "shown": shown.id,
            "colours": shown.backdrop.channels(),
            "step": shown.backdrop.step(),
            "channels": axes.channels.count,
            "channelNames": axes.channels.names,
            "frames": axes.frames,
            "grid": origin.index,
            "grids": origin.grids,
            "spacing": size.as_ref().map(|size| &size.sides),
            "unit": size.as_ref().and_then(|size| Some(size.unit?.symbol())),
            "aspect": found.header().uneven_sides(),
            "isTransposed": is_transposed,
            "isReversed": is_reversed,
        })))
    }

    fn histogram(&self, backdrop: u64, job: &isles::Job<'_>) -> Answer {
        let loading = self.backdrops.get(backdrop)?;
        let is_partial = loading.backdrop.progress() < 1.0;
        let histogram = loading.backdrop.histogram(job)?;
        let reply = Reply::json(&json!({
            "range": histogram.range,
            "counts": histogram.counts,
            "isWhole": histogram.is_whole,
            "contrast": histogram.contrast,
        }));
        Ok(partial(reply, is_partial))
    }
}

fn partial(reply: Reply, is_partial: bool) -> Reply {
    if is_partial { Reply { status: PARTIAL, ..reply } } else { reply }
}
