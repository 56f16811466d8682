//! Which pixels touch, as data.

use crate::grid::layout::Frame;

/// A centrosymmetric set of offsets within a 3 x 3 x 3 cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Neighbourhood(u32);

/// Each offset in the cube has a bit, in row-major order.
const fn bit([plane, row, col]: [isize; 3]) -> u32 {
    1 << (9 * plane + 3 * row + col + 13)
}

const fn offset(index: u32) -> [isize; 3] {
    let index = index as isize;
    [index / 9 - 1, index / 3 % 3 - 1, index % 3 - 1]
}

impl Neighbourhood {
    /// The offsets that move along at most `steps` axes.
    pub const fn within(steps: isize, volume: bool) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < 27 {
            let [plane, row, col] = offset(index);
            let moves = plane.abs() + row.abs() + col.abs();
            if moves > 0 && moves <= steps && (volume || plane == 0) {
                bits |= 1 << index;
            }
            index += 1;
        }
        Self(bits)
    }

    /// From a 3 x 3 or 3 x 3 x 3 structure in row-major order, if it is centrosymmetric. Its centre
    /// makes no difference.
    pub fn from_structure(structure: &[bool]) -> Option<Self> {
        let first = match structure.len() {
            9 => 9,
            27 => 0,
            _ => return None,
        };
        let bits = (first..).zip(structure).fold(0, |bits, (at, &set)| bits | u32::from(set) << at);
        structure.iter().eq(structure.iter().rev()).then_some(Self(bits & !bit([0; 3])))
    }

    /// The number of neighbours.
    pub fn size(self) -> u32 {
        self.0.count_ones()
    }

    /// The same neighbourhood with its axes in the frame's scan order.
    #[inline]
    pub(crate) fn turned(self, frame: &Frame) -> Self {
        if !frame.transposed {
            return self;
        }
        Self(self.offsets().map(|offset| bit(frame.turn(offset))).sum())
    }

    /// The offsets that move along these axes only.
    pub fn along(self, axes: [bool; 3]) -> Self {
        let stays = |offset: &[isize; 3]| (0..3).all(|axis| axes[axis] || offset[axis] == 0);
        Self(self.offsets().filter(stays).map(bit).sum())
    }

    /// Whether some offset moves along each axis.
    pub(crate) fn axes(self) -> [bool; 3] {
        [0, 1, 2].map(|axis| self.offsets().any(|offset| offset[axis] != 0))
    }

    #[inline]
    fn offsets(self) -> impl Iterator<Item = [isize; 3]> {
        (0..27).filter(move |index| self.0 >> index & 1 != 0).map(offset)
    }

    #[inline]
    pub(crate) fn has(self, offset: [isize; 3]) -> bool {
        self.0 & bit(offset) != 0
    }

    /// Whether pixels side by side in a row touch. If not, each pixel is a run of its own.
    #[inline]
    pub(crate) fn joins_sideways(self) -> bool {
        self.has([0, 0, -1])
    }

    /// Whether this is one of the connectivities 4, 8, 6, 18 and 26.
    #[inline]
    pub(crate) fn is_standard(self) -> bool {
        const STANDARD: [Neighbourhood; 5] = [
            Neighbourhood::within(1, false),
            Neighbourhood::within(2, false),
            Neighbourhood::within(1, true),
            Neighbourhood::within(2, true),
            Neighbourhood::within(3, true),
        ];
        STANDARD.contains(&self)
    }
}
