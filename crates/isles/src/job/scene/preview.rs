//! A quick look at what a job does in a part of a large grid, while it works on the whole.

use isles_io::with_samples;

use super::backdrop::Patch;
use super::{Backdrop, Window};
use crate::job::run::Found;
use crate::job::settings::{Job, Select};
use crate::job::source::{Array, LastAxis};
use crate::{Result, Steps};

impl Found<'_> {
    /// The marks in a window of the input's `backdrop` and the number of its regions, as if the
    /// window were the whole grid. So an automatic threshold is that of the window.
    ///
    /// Steps go by single pixels, and are left out unless the window has all those of a picture.
    pub fn preview(&self, backdrop: &Backdrop, window: Window) -> Result<(Vec<u32>, u64)> {
        window.check(backdrop.sides)?;
        let (given, step) = (self.study.job, window.step.max(backdrop.step()));
        let mut job = Job::new(coarse(&given.select, step)).threads(given.threads);
        if step == 1 && self.shape().len() == 2 {
            job.connectivity = given.connectivity;
            job.steps = local(&self.study.steps);
        }
        let Patch { samples, absent } = backdrop.patch(window)?;
        let ([rows, cols], channels) = (window.shape, backdrop.channels());
        let (axes, last_axis) =
            if channels == 3 { (3, LastAxis::Colour) } else { (2, LastAxis::Columns) };
        let shape = &[rows, cols, channels][..axes];
        let strides = &[(cols * channels) as isize, channels as isize, 1][..axes];
        let mut array = with_samples!(&samples, list => Array::strided(list, shape, strides, 0)?);
        if absent.contains(&true) {
            let flags = Array::strided(&absent, shape, &[cols as isize, 1, 0][..axes], 0)?;
            array = array.no_data(&flags)?;
        }
        let mut found = job.run(array.last_axis(last_axis))?;
        let marks = found.all_marks()?;
        Ok((marks.sample(Window::of_plane(0, marks.sides()))?, found.report().kept))
    }
}

/// The same choice among pixels that are `step` apart.
fn coarse(select: &Select, step: usize) -> Select {
    let mut select = select.clone();
    if step > 1 {
        let scaled = |pixels: u64| (pixels / step as u64).max(3) | 1;
        select.smooth = select.smooth.map(|sigma| sigma / step as f64);
        (select.flatten, select.window) = (select.flatten.map(scaled), select.window.map(scaled));
        select.diameter = select.diameter.map(|width| (width / step as f64).max(1.0));
    }
    select
}

/// The steps whose result in a window does not depend on the rest of the grid, or on second grids.
fn local(steps: &Steps) -> Steps {
    Steps {
        graticule: None,
        true_limits: None,
        wrap: None,
        drop_border: false,
        keep: Vec::new(),
        largest_per_value: None,
        largest: None,
        ..steps.clone()
    }
}
