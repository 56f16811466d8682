//! The places at which two different regions touch.

use super::Segments;
use crate::work::interrupt::Pace;
use crate::{Result, filled};

/// One place at which two regions touch. A pair may touch at many.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touch {
    /// The two labels, in either order.
    pub labels: [u32; 2],
    /// The number of pixel faces that they share here, which is 0 at a mere edge or corner.
    pub faces: u32,
}

/// The steps in planes and rows to the earlier rows that may touch a row.
const EARLIER: [[isize; 2]; 4] = [[0, -1], [-1, 0], [-1, -1], [-1, 1]];

/// Whether a pair touches is beyond a branch predictor, so each is written, and then kept or not.
struct Batch<'a> {
    touches: &'a mut [Touch],
    len: usize,
}

impl Batch<'_> {
    #[inline(always)]
    fn offer(&mut self, [one, other]: [u32; 2], faces: u32) {
        self.touches[self.len] = Touch { labels: [one, other], faces };
        self.len += usize::from((one != other) & (one != 0) & (other != 0));
    }
}

impl Segments {
    /// Gives `visit` the touches between pixels that differ along at most `reach` axes, a batch at a
    /// time, with the owner's axis that their faces lie across. Its first error ends the walk.
    /// A touch with no face may be left out if the pair has another.
    pub fn for_touches(
        &self,
        reach: usize,
        visit: &mut dyn FnMut(&[Touch], usize) -> Result<()>,
    ) -> Result<()> {
        let (axes, rows) = (self.frame.turn([0, 1, 2]), self.frame.layout.shape[1]);
        let longest = self.longest_row();
        // Two segments that stop together make one overlap and two corners.
        let (mut touches, mut pace) = (filled(Touch::default(), 3 * longest + 1)?, Pace::default());
        for line in 0..self.rows() {
            let mut batch = Batch { touches: &mut touches, len: 0 };
            for pair in self.all[self.row(line)].windows(2) {
                batch.offer([pair[0].label, pair[1].label], 1);
            }
            visit(&batch.touches[..batch.len], axes[2])?;
            for [planes_back, rows_back] in EARLIER {
                let moves = planes_back.unsigned_abs() + rows_back.unsigned_abs();
                let plane = (line / rows).checked_add_signed(planes_back);
                let row = (line % rows).checked_add_signed(rows_back).filter(|&row| row < rows);
                if let (Some(plane), Some(row), true) = (plane, row, moves <= reach) {
                    let (lines, has_faces) = ([line, plane * rows + row], moves == 1);
                    let len = if moves < reach {
                        self.list_touches::<true>(lines, has_faces, &mut touches)
                    } else {
                        self.list_touches::<false>(lines, has_faces, &mut touches)
                    };
                    visit(&touches[..len], axes[usize::from(planes_back == 0)])?;
                }
            }
            pace.steps(1 + self.row(line).len());
        }
        Ok(())
    }

    /// Lists the touches of two rows, and gives their number.
    fn list_touches<const CORNERS: bool>(
        &self,
        rows: [usize; 2],
        has_faces: bool,
        touches: &mut [Touch],
    ) -> usize {
        let (mut batch, mut before) = (Batch { touches, len: 0 }, [0; 2]);
        self.overlaps(self, rows.map(|row| self.row(row)), |overlap| {
            let [ours, theirs] = overlap.labels;
            batch.offer([ours, theirs], (overlap.stop - overlap.start) * u32::from(has_faces));
            // Regions that meet at a corner also overlap or lie side by side, unless each of the four
            // pixels round it differs from both that it shares a side with.
            let differs = (ours != theirs) & (before[0] != before[1]);
            if CORNERS && differs & (ours != before[0]) & (theirs != before[1]) {
                batch.offer([ours, before[1]], 0);
                batch.offer([before[0], theirs], 0);
            }
            before = overlap.labels;
        });
        batch.len
    }
}
