//! One grid with all that a job has settled about it, whichever way it is then read.

use std::path::Path;
use std::sync::Arc;

use isles_io::raster::{Header, NoData, Number, Section, View};

use super::origin::Origin;
use super::report::Report;
use super::rule::{self, Rule};
use super::scale::Scale;
use super::stream::{Chosen, Streamed};
use crate::input::Joining;
use crate::job::messages::{Refusal, Warning};
use crate::job::settings::{Job, Pages};
use crate::job::source::{Pixels, Stack};
use crate::{Labeller, Opt, Result, Steps, Threshold};

pub struct Study<'a> {
    pub job: &'a Job<'a>,
    /// The input's, for `{stem}`.
    pub path: Option<Arc<Path>>,
    pub origin: Origin,
    pub labeller: Labeller,
    pub pixels: Pixels<'a>,
    /// With an automatic threshold, it selects nothing until that has been found.
    pub rule: Rule,
    pub scale: Scale,
    pub steps: Steps,
    pub report: Report,
    /// Whether a person wants to hear of a ground that may have been taken for the foreground.
    pub hints: bool,
    /// Of a stream: the mask that filters gave, and the regions.
    pub chosen: Option<Chosen>,
    pub streamed: Option<Box<Streamed>>,
}

/// Opens a grid, and says how its pixels are to be read.
pub fn open<'a>(
    job: &'a Job<'a>,
    stack: Stack<'a>,
    section: Section,
) -> Result<(Pixels<'a>, Rule)> {
    let (select, joining) = (&job.select, job.joining());
    let mut pixels = Pixels::open(stack, section)?;
    let header = Arc::clone(&pixels.header);
    if let Some(axes) = job.axes().filter(|&axes| axes != header.shape.len()) {
        let is_asked = job.pages == Some(Pages::Each) && axes == 3;
        return Err(Refusal::Connectivity { axes: header.shape.len(), is_asked }.into());
    }
    if select.dark && header.shows_high_as_dark() && !job.reading.stored_values {
        return Err(Refusal::DarkIsHigh.into());
    }
    let view = rule::view(select, joining, &header)?;
    let rule = match select.threshold {
        _ if joining != Joining::Mask => {
            let (typed, is_array) = (select.background.as_deref(), pixels.stack.format().is_none());
            Rule::of_values(typed, joining == Joining::ByLabel, &header, is_array)?
        }
        Some(Threshold::Value(number)) => Rule::side(select.exactly(0, number), select.dark),
        Some(Threshold::Band(low, high)) => {
            Rule::Band(Some(select.exactly(0, low)), Some(select.exactly(1, high)))
        }
        Some(_) => Rule::Nothing,
        None if pixels.is_lent() && select.dark => Rule::Zero,
        None => Rule::NonZero,
    };
    // Many programs declare the background of a label image, or of a mask, to be no data.
    let ground = match (joining, view) {
        (Joining::ByLabel, _) => rule.background(),
        (_, View::Mask { dark: false }) => Some(Number::Integer(0)),
        _ => None,
    };
    let is_ground = |value: Number| ground.is_some_and(|ground| ground.to_f64() == value.to_f64());
    if job.reading.no_data == NoData::Declared && header.no_data_value().is_some_and(is_ground) {
        pixels =
            Pixels::open(pixels.stack.with(|options| options.no_data = NoData::None), section)?;
        Arc::make_mut(&mut pixels.header).no_data = header.no_data;
    }
    pixels.see_as(view);
    Ok((pixels, rule))
}

impl<'a> Study<'a> {
    /// `sized` gives the size of a pixel: the grid's own header, or that of the grid that it lies on.
    pub fn new(
        job: &'a Job<'a>,
        (path, origin): (Option<Arc<Path>>, Origin),
        labeller: Labeller,
        (pixels, rule): (Pixels<'a>, Rule),
        sized: &Header,
    ) -> Result<Self> {
        let scale = Scale::of(job, sized)?;
        let steps = scale.steps(job, sized)?;
        let mut report = Report::default();
        report.warnings.extend(pixels.header.warnings.iter().cloned().map(Warning::File));
        if let (Rule::Values { background: None, .. }, None) = (rule, &job.select.background) {
            let taker =
                job.fills_holes().then_some(Opt::FillHoles).or(steps.grow.and(Some(Opt::Grow)));
            report.warnings.extend(taker.map(Warning::NoBackground));
        }
        if let (Some(Threshold::Value(_)), Rule::Band(low, high)) = (job.select.threshold, rule) {
            report.threshold = low.or(high);
        }
        let (hints, chosen, streamed) = Default::default();
        Ok(Self {
            job,
            path,
            origin,
            labeller,
            pixels,
            rule,
            scale,
            steps,
            report,
            hints,
            chosen,
            streamed,
        })
    }

    pub fn header(&self) -> &Header {
        &self.pixels.header
    }
}
