//! Which grid of an input a result is of.

use crate::Error;
use crate::job::messages::Subject;

/// Which grid of an input this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// If each frame is taken in turn, the time point, counted from 0.
    pub frame: Option<usize>,
    /// If each page is taken in turn, the page, counted from 0.
    pub page: Option<usize>,
    /// The number of grids in a frame.
    pub pages: usize,
    /// The grid's place among those of the input.
    pub index: usize,
    /// The number of those.
    pub grids: usize,
}

impl Origin {
    /// The frame and the page, where the input's name alone would not tell which grid this is.
    pub fn places(&self) -> impl DoubleEndedIterator<Item = Subject> + use<> {
        let frame = self.frame.filter(|_| self.grids > self.pages).map(Subject::Frame);
        frame.into_iter().chain(self.page.filter(|_| self.pages > 1).map(Subject::Page))
    }

    /// Adds those to an error of this grid.
    pub fn blame(&self, error: Error) -> Error {
        self.places().rev().fold(error, Error::about)
    }
}
