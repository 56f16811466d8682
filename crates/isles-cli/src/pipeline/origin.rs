//! Which grid of which file a result is of.

use isles_io::text::Diagnostic;

use crate::failure::Failure;
use crate::file_arg::FileArg;

#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub input: &'a FileArg,
    /// With `--frame each`, the time point, counted from 0.
    pub frame: Option<usize>,
    /// With `--pages each`, the page, counted from 0, and the number of pages in a frame.
    pub page: Option<usize>,
    pub pages: usize,
    /// The grid's place among those of the input, and their number.
    pub index: usize,
    pub grids: usize,
}

impl Origin<'_> {
    /// The frame and the page, where the file's name alone would not tell which grid this is.
    pub fn places(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let frame = self.frame.filter(|_| self.grids > self.pages).map(|frame| ("frame", frame));
        frame.into_iter().chain(self.page.filter(|_| self.pages > 1).map(|page| ("page", page)))
    }

    /// A message about this grid, to follow the file's name.
    pub(super) fn about(&self, message: &str) -> String {
        let places = self.places().map(|(kind, number)| format!("{kind} {number}: "));
        places.collect::<String>() + message
    }

    /// Adds the frame and the page to a fault of this grid.
    pub(super) fn blame(&self, failure: Failure) -> Failure {
        match failure {
            Failure::Input { fault, hint } if self.grids > 1 => {
                Failure::Input { fault: Diagnostic::new(self.about(fault.message())), hint }
            }
            other => other,
        }
    }
}
