//! The regions of a picture, or of a volume's middle plane, for the eye.

use isles_io::raster::Picture;

use crate::Result;
use crate::draw::{Canvas, Map};
use crate::job::run::{Found, Task};
use crate::lists::filled;

impl Found<'_> {
    /// The regions in colours and with their numbers, and what was dropped in grey. They lie over the
    /// first channel of the job's intensities, or else over the input.
    pub fn picture(&mut self) -> Result<Canvas> {
        let map = Map::new(self.plane())?;
        let marks = self.marks()?;
        let study = &mut self.study;
        let (job, clear) = (study.job, Map::CLEAR.0);
        let Picture { rgb, .. } = match job.intensities.first() {
            Some(second) => {
                let pixels = study.intensities(0, job.channels.as_ref(), false)?.into_first();
                let picture = || {
                    pixels
                        .ok_or(crate::Error::Changed)?
                        .take_reader()?
                        .read_picture(clear)
                        .map_err(Into::into)
                };
                picture().map_err(|error: crate::Error| error.about(study.subject(second)))?
            }
            None => study.pixels.stack.reader(study.pixels.section)?.read_picture(clear)?,
        };
        map.draw(rgb.as_chunks().0, &marks, self.found()?.regions.ids())
    }

    /// The rows and columns that are drawn.
    pub fn plane(&self) -> [usize; 2] {
        *self.shape().last_chunk().unwrap_or(&[0; 2])
    }

    /// For each pixel of that plane its label, 0, or [`Map::DROPPED`].
    pub fn marks(&mut self) -> Result<Vec<u64>> {
        let [rows, cols] = self.plane();
        let cleaned = self.held(Task::Draw)?;
        let (sides, mut marks) = (cleaned.found.shape(), filled(0, rows * cols)?);
        for (row, marks) in marks.chunks_mut(cols.max(1)).enumerate() {
            isles_core::checkpoint();
            for (col, mark) in marks.iter_mut().enumerate() {
                let pixel = &[sides[0] / 2, row, col][3 - sides.len()..];
                let label_in = |regions: &crate::Regions| regions.label_at(pixel).unwrap_or(0);
                *mark = match label_in(&cleaned.regions) {
                    0 if label_in(&cleaned.found) > 0 => Map::DROPPED,
                    label => label,
                };
            }
        }
        Ok(marks)
    }
}

impl From<crate::draw::Undrawable> for crate::Error {
    fn from(cause: crate::draw::Undrawable) -> Self {
        match cause {
            crate::draw::Undrawable::OutOfMemory => Self::OutOfMemory,
            _ => isles_io::raster::Error::Unfit(cause.to_string()).into(),
        }
    }
}
