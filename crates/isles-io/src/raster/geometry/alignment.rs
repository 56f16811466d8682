//! Whether a second grid covers the same pixels as a first, and in which order.
//!
//! Two files that place their pixels are compared at the corners of the grid, under each [`Turn`]
//! of the second. If one gives only the size of a pixel, the sizes are compared.

use super::{Geometry, Placement, Transform, Turn};
use crate::raster::header::Lineage;
use crate::raster::{Error, Header, Remedy, Result};

/// The pixels by which two corners may lie apart, since files round their origins.
const MOST_SHIFT: f64 = 0.1;

/// The share of an axis that is added to that, since files round their spacings too.
const MOST_DRIFT: f64 = 2e-5;

/// Beyond this many pixels, another pixel is as near.
const MOST_IN_ALL: f64 = 0.45;

impl Header {
    /// The turn that lays this grid on `first`, pixel on pixel. It [is none](Turn::is_none) if the
    /// two agree, or if one has no geometry.
    ///
    /// A difference of place, size or coordinate system is [`Remedy::Align`] or [`Remedy::AlignByIndex`].
    pub fn turn_onto(&self, first: &Self) -> Result<Turn> {
        let (ours, theirs) = (&self.geometry, &first.geometry);
        let unsettled = |cause: String| Err(Error::unsettled(cause, Remedy::AlignByIndex));
        let shapes =
            || format!("its shape is {:?}, and the input's is {:?}", self.shape, first.shape);
        if let (Some(ours), Some(theirs)) = (&ours.crs, &theirs.crs)
            && !ours.is_same(theirs)
        {
            return unsettled(format!(
                "its coordinate system is {ours}, and the input's is {theirs}"
            ));
        }
        let are_placed = ours.shares_places_with(theirs);
        if are_placed && self.shape.len() == first.shape.len() {
            let mut turns = Turn::all(self.shape.len());
            if let Some(turn) = turns.find(|turn| self.covers(first, turn)) {
                return Ok(turn);
            }
        }
        let remedy = match super::Sampling::of(self, first) {
            Ok(_) => Remedy::Align,
            Err(_) => Remedy::AlignByIndex,
        };
        let unsettled = |cause: String| Err(Error::unsettled(cause, remedy));
        let are_sized = ours.is_calibrated() && theirs.is_calibrated();
        if self.shape != first.shape {
            return if are_placed || are_sized {
                unsettled(shapes())
            } else {
                Err(Error::unfit(shapes()))
            };
        }
        let axes = self.compared_axes(first);
        let (size, wanted) = (ours.steps(axes), theirs.steps(axes));
        if (are_placed || are_sized) && !size.agrees_with(&wanted) {
            return unsettled(format!("its pixels measure {size}, and the input's {wanted}"));
        }
        if are_placed {
            return unsettled("its coordinates put it in another place than the input".into());
        }
        if self.is_turned != first.is_turned || (self.orientation == 1) != (first.orientation == 1)
        {
            let keeps_shape = |header: &Self| {
                header.orientation <= 4
                    || header.shape.iter().rev().take(2).is_sorted_by(|a, b| a == b)
            };
            if keeps_shape(self) && keeps_shape(first) {
                return unsettled(
                    "an Exif or TIFF orientation turns only one of it and the input, and they fit \
                     together both as stored and as displayed"
                        .into(),
                );
            }
        }
        Ok(Turn::none(self.shape.len()))
    }

    /// Gives a grid that was turned onto `first` the geometry of that, in every form.
    pub(crate) fn take_place_of(&mut self, first: &Self) {
        self.geometry = first.geometry.clone();
        self.lineage = Lineage::Plain;
        self.kept_fields.clear();
    }

    /// 3 if the steps between planes count, and else 2. A lone slice may be of any thickness.
    fn compared_axes(&self, first: &Self) -> usize {
        let is_deep = matches!(first.shape[..], [(2..), _, _]);
        2 + usize::from(is_deep && self.geometry.has_depth && first.geometry.has_depth)
    }

    /// Whether each corner of this grid, once it is turned, lies on that of `first`.
    fn covers(&self, first: &Self, turn: &Turn) -> bool {
        let (ours, theirs) = (&self.geometry, &first.geometry);
        let have_depth = ours.has_depth && theirs.has_depth;
        let moves_planes = turn.axes.len() == 3 && (turn.axes[0] != 0 || turn.flipped[0]);
        if turn.shape(&self.shape) != first.shape || (moves_planes && !have_depth) {
            return false;
        }
        let to_first = ours.scale.convert(1.0, &theirs.scale).unwrap_or(1.0);
        let (laid, fixed) =
            (turn.transform(ours.affine, &self.shape).scaled(to_first), theirs.affine);
        let placements = [ours.placement, theirs.placement];
        let [cols, rows, planes] =
            [0, 1, 2].map(|axis| *first.shape.iter().rev().nth(axis).unwrap_or(&1) as f64);
        // A page of ImageJ's does not know which slice it is.
        let knows_slices = first.shape.len() == 3 || !placements.contains(&Placement::ImageJ);
        let axes = 2 + usize::from(have_depth && knows_slices);

        // Converters copy ImageJ's origin, which is a corner, to formats that place a centre.
        let mixes_conventions = placements[0] != placements[1]
            && placements.contains(&Placement::ImageJ)
            && !placements.contains(&Placement::Map);
        let shifts: &[f64] = if mixes_conventions { &[0.0, 0.5, -0.5] } else { &[0.0] };
        shifts.iter().any(|&shift| {
            let laid = laid.starting_at([0.0, shift, shift]);
            (0..8).all(|bits: usize| {
                let end = |bit: usize, side: f64| if bits >> bit & 1 == 1 { side } else { 0.0 };
                let corner = [0.5 + end(2, planes - 1.0), end(1, rows), end(0, cols)];
                let (here, there) = (laid.of_corner(corner), fixed.of_corner(corner));
                let offset = [0, 1, 2].map(|axis| here[axis] - there[axis]);
                (0..axes).all(|axis| {
                    let mut most = MOST_SHIFT + MOST_DRIFT * [cols, rows, planes][axis];
                    if placements.contains(&Placement::Patient) {
                        most += rounding_to_32_bits(&fixed, axis);
                    }
                    fixed.steps_in(offset, axis).abs() <= most.min(MOST_IN_ALL)
                })
            })
        })
    }
}

/// The steps along `axis` by which the origin may move if it is stored in 32 bits.
fn rounding_to_32_bits(map: &Transform, axis: usize) -> f64 {
    map.steps_in(map.of_corner([0.0; 3]), axis).abs() * f64::from(f32::EPSILON)
}

impl Geometry {
    /// Whether the coordinates of the two can be compared. An origin of 0 with plain axes is a
    /// place to other files of the same convention, and to the rest only the lack of one.
    pub(super) fn shares_places_with(&self, other: &Self) -> bool {
        let is_placed = |one: &Self| one.transform().is_some() && one.placement != Placement::None;
        is_placed(self)
            && is_placed(other)
            && if self.placement == other.placement {
                [self, other].iter().all(|one| one.is_calibrated() || one.is_moved())
            } else {
                self.is_moved() && other.is_moved()
            }
    }

    /// Whether it says more than the size of a pixel, with the first one's corner or centre at 0.
    pub(in crate::raster) fn is_moved(&self) -> bool {
        self.affine.0.iter().enumerate().any(|(axis, line)| {
            let is_plain = (0..3).all(|other| (line[other] != 0.0) == (other == axis));
            let is_at_zero = line[3].abs() <= 0.51 * line[axis] || (axis == 2 && !self.has_depth);
            !is_plain || line[axis] < 0.0 || !is_at_zero
        })
    }
}
