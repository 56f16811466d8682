//! The regions of a picture, or of a volume's planes, for the eye.

use crate::Result;
use crate::draw::{Canvas, Look, Map, Montage};
use crate::job::run::{Found, Task};
use crate::job::scene::{Marks, Shown, Upright, Window};
use crate::lists::{collect, filled};

/// The most planes in a montage, and the most pixels unless one plane has more.
const MOST_PLANES: usize = 64;
const MOST_PIXELS: usize = 1 << 24;

impl Found<'_> {
    /// The regions in colours and with their numbers, and what was dropped in grey. They lie over the
    /// first channel of the job's intensities, or else over the input.
    ///
    /// They are outlined over a picture, and else filled: by value, in the colours of their classes. A
    /// volume gives a montage of the planes that have regions. A scan or a map is turned the right way up.
    pub fn picture(&mut self) -> Result<Canvas> {
        let (shape, upright) = (self.plane(), Upright::of(self.header()));
        self.held(Task::Draw)?;
        let marks = self.all_marks()?;
        let most = (MOST_PIXELS / (shape[0] * shape[1]).max(1)).clamp(1, MOST_PLANES);
        let planes = planes_to_draw(&marks, self.report().kept as usize, most)?;
        let count = (self.shape().len() == 3).then_some(planes.len());
        let mut montage = Montage::new(upright.shape(shape), count)?;

        let second = self.study.job.intensities.first();
        let reader = self.reader_of(second.map_or(Shown::Input, |_| Shown::Intensity(0)))?;
        let rgb = reader.read_planes(&planes, Map::CLEAR.0).map_err(|error| match second {
            Some(second) => crate::Error::from(error).about(self.study.subject(second)),
            None => error.into(),
        })?;
        let (is_filled, ids) = (!self.has_picture_beneath(), self.found()?.regions.ids());
        let look = Look { is_filled, classes: marks.classes(), ids };
        let pictures = rgb.rgb.as_chunks().0.chunks(shape[0] * shape[1]);
        for (place, picture) in planes.into_iter().enumerate().zip(pictures) {
            isles_core::checkpoint();
            let marks = plane_of(&marks, place.1)?;
            montage.draw(
                place,
                &upright.turn(picture, shape)?,
                &upright.turn(&marks, shape)?,
                look,
            )?;
        }
        Ok(montage.finish()?)
    }

    /// The rows and columns of a plane.
    #[doc(hidden)]
    pub fn plane(&self) -> [usize; 2] {
        *self.shape().last_chunk().unwrap_or(&[0; 2])
    }

    /// For each pixel of the picture, or of a volume's middle plane, its label, 0, or [`Map::DROPPED`].
    #[doc(hidden)]
    pub fn marks(&mut self) -> Result<Vec<u64>> {
        self.held(Task::Draw)?;
        let marks = self.all_marks()?;
        plane_of(&marks, marks.sides()[0] / 2)
    }
}

fn plane_of(marks: &Marks, plane: usize) -> Result<Vec<u64>> {
    let sides = marks.sides();
    if sides.contains(&0) {
        return filled(0, sides[1] * sides[2]);
    }
    let wide = |mark| if mark == Marks::DROPPED { Map::DROPPED } else { u64::from(mark) };
    collect(marks.sample(Window::of_plane(plane, sides))?.into_iter().map(wide))
}

/// The planes that have regions, or else the middle one. If they are more than `most`, it takes
/// first those by which every region is seen, and spreads the rest evenly.
fn planes_to_draw(marks: &Marks, regions: usize, most: usize) -> Result<Vec<usize>> {
    let planes = marks.sides()[0];
    let busy = collect((0..planes).filter(|&plane| marks.in_plane(plane).next().is_some()))?;
    if busy.is_empty() {
        return Ok(Vec::from_iter((planes > 0).then_some(planes / 2)));
    }
    if busy.len() <= most {
        return Ok(busy);
    }
    let (mut last_planes, mut is_seen) = (filled(0, regions + 1)?, filled(false, regions + 1)?);
    for &plane in &busy {
        marks.in_plane(plane).for_each(|mark| last_planes[mark as usize] = plane);
    }
    // To take a plane only as the last chance for some region needs the fewest.
    let (mut needed, others): (Vec<usize>, Vec<usize>) = busy.into_iter().partition(|&plane| {
        let regions = || marks.in_plane(plane).map(|mark| mark as usize);
        let is_needed = regions().any(|mark| !is_seen[mark] && last_planes[mark] == plane);
        if is_needed {
            regions().for_each(|mark| is_seen[mark] = true);
        }
        is_needed
    });
    let spread = |planes: &[usize], count: usize| {
        Vec::from_iter((0..count).map(|nth| planes[(2 * nth + 1) * planes.len() / (2 * count)]))
    };
    if needed.len() > most {
        return Ok(spread(&needed, most));
    }
    needed.extend(spread(&others, most - needed.len()));
    needed.sort_unstable();
    Ok(needed)
}

impl From<crate::draw::Undrawable> for crate::Error {
    fn from(cause: crate::draw::Undrawable) -> Self {
        match cause {
            crate::draw::Undrawable::OutOfMemory => Self::OutOfMemory,
            _ => isles_io::raster::Error::Unfit(cause.to_string()).into(),
        }
    }
}
