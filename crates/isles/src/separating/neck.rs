//! Whether a pass of the distance map is a neck between two objects.
//!
//! The distance is concave within a convex object, so between two of its peaks it never sags below
//! the straight line from one to the other. At a neck it does:
//!
//! ```text
//!   high  *-.._
//!        / \   `-.._          sag:  from the line down to the pass
//!       /   \   :   `* low    rise: from the pass up to the lower peak
//!      /     \  :  /  \
//!     /       `-*-'    \
//! ```
//!
//! Lengths here are in a pixel's shortest side.

use isles_core::{Labelling, Pixel};

use super::passes::Pass;
use super::terrain::Terrain;

/// The least sag, as a share of the line's height.
const SAG: f64 = 0.1;
/// A ragged outline makes sags of up to a pixel. Of an object too small to sag that much, this share
/// is asked instead, within these bounds.
const SMALL_SAG: (f64, [f64; 2]) = (0.22, [0.5, 1.0]);
/// The least rise, as a share of the higher peak and within these bounds. A lump on a large
/// object's outline sags much, but hardly rises.
const RISE: (f64, [f64; 2]) = (0.05, [0.2, 1.0]);
/// The grid alone can make a peak rise by up to this many of a pixel's diagonals.
const GRAIN: f64 = 1.5;
/// How many pixels to either side of a dent its rims are looked for, in a picture and in a volume.
const RIMS: [isize; 2] = [12, 4];

fn share(of: f64, (share, [least, most]): (f64, [f64; 2])) -> f64 {
    (share * of).clamp(least, most)
}

fn least_sag(line: f64) -> f64 {
    share(line, SMALL_SAG).max(SAG * line)
}

/// Whether a peak may be cut off by a pass that is at least so high, given the region's highest peak.
pub(super) fn may_be_neck([top, peak, pass]: [f64; 3], depth: Option<f64>) -> bool {
    match depth {
        Some(depth) => peak > pass && peak - pass >= depth,
        // The line lies between the two peaks, but for rounding.
        None => peak - pass >= share(peak, RISE) && top - pass >= 0.999 * least_sag(peak),
    }
}

impl Terrain {
    /// `peaks` are the higher and the lower of the two pieces that the pass is between.
    pub fn is_neck(&self, pass: &Pass, peaks: [u32; 2], regions: &Labelling) -> bool {
        let (shape, [high, low]) = (self.grid, peaks.map(|peak| self.height(peak)));
        let rise = low - f64::from(pass.height);
        if rise < share(high, RISE) {
            return false;
        }
        let at = self.place(pass.pixel);
        let [far, near] = peaks.map(|peak| {
            let peak = self.place(peak);
            self.length([0, 1, 2].map(|axis| peak[axis] as isize - at[axis] as isize))
        });
        let line = low + (high - low) * near / (near + far);
        if line - f64::from(pass.height) < least_sag(line) {
            return false;
        }
        let is_beyond_doubt = rise > GRAIN * self.length([shape.volume.into(), 1, 1])
            && peaks.iter().all(|&peak| self.is_in_full_view(peak));
        is_beyond_doubt || self.is_dented(at, regions)
    }

    /// Whether the background is nearer to a peak than the grid's edge is. If not, the peak may be
    /// high only because the outline beside it is out of view.
    fn is_in_full_view(&self, peak: u32) -> bool {
        let (shape, pixel) = (self.grid, self.place(peak));
        (shape.first_axis()..3).filter(|&axis| shape.sides[axis] > 1).all(|axis| {
            let steps = (pixel[axis] + 1).min(shape.sides[axis] - pixel[axis]);
            self.height(peak) <= steps as f64 * self.sides[axis]
        })
    }

    /// Whether a background pixel near the foot of a pass lies midway between two pixels of its
    /// region. That proves that the region is not convex.
    fn is_dented(&self, pass: Pixel, regions: &Labelling) -> bool {
        let (shape, region) = (self.grid, regions.label_at(pass));
        let height = |pixel| self.height_at(pixel);
        let moved = |pixel: Pixel, by: [isize; 3]| {
            let to = [0, 1, 2].map(|axis| pixel[axis].wrapping_add_signed(by[axis]));
            (0..3).all(|axis| to[axis] < shape.sides[axis]).then_some(to)
        };
        let within = |reach: isize| {
            let planes = if shape.volume { -reach..=reach } else { 0..=0 };
            planes.flat_map(move |plane| {
                (-reach..=reach)
                    .flat_map(move |row| (-reach..=reach).map(move |col| [plane, row, col]))
            })
        };
        let mut foot = pass;
        loop {
            let slope = |by, to| f64::from(height(foot) - height(to)) / self.length(by);
            let downhill = within(1).filter_map(|by| {
                moved(foot, by)
                    .filter(|&to| height(to) < height(foot))
                    .map(|to| (slope(by, to), to))
            });
            match downhill.max_by(|one, other| one.0.total_cmp(&other.0)) {
                Some((_, lower)) => foot = lower,
                None => break,
            }
        }
        let is_background =
            |&pixel: &Pixel| height(pixel) == 0.0 && regions.label_at(pixel) == Some(0);
        let dents: Vec<_> =
            within(1).filter_map(|by| moved(foot, by)).filter(is_background).collect();
        let spans = |dent: Pixel, by: [isize; 3]| {
            let rims =
                moved(dent, by).filter(|&rim| height(rim) > 0.0).zip(moved(dent, by.map(|by| -by)));
            rims.is_some_and(|(one, other)| {
                height(other) > 0.0
                    && regions.label_at(one) == region
                    && regions.label_at(other) == region
            })
        };
        // Most dents are narrow, and are found at once.
        [1, RIMS[usize::from(shape.volume)]].into_iter().any(|reach| {
            within(reach)
                .take_while(|&by| by != [0; 3])
                .any(|by| dents.iter().any(|&dent| spans(dent, by)))
        })
    }
}
