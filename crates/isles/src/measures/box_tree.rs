//! A tree of boxes, for an exact search of the nearest or the farthest of many pixels or runs.
//!
//! The boxes are halved again and again across the axis along which their centres spread most. A search
//! takes the more promising half first, and passes over any half that cannot better what it has.

use isles_core::Pace;

use crate::Result;
use crate::lists::filled;

/// The most boxes that are not halved again.
const LEAF: usize = 8;

/// A box of pixels that has its last ones in it, with the least and the greatest label among them.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub first: [u32; 3],
    pub last: [u32; 3],
    pub labels: [u32; 2],
}

impl Extent {
    fn joined(self, other: Self) -> Self {
        Self {
            first: std::array::from_fn(|axis| self.first[axis].min(other.first[axis])),
            last: std::array::from_fn(|axis| self.last[axis].max(other.last[axis])),
            labels: [self.labels[0].min(other.labels[0]), self.labels[1].max(other.labels[1])],
        }
    }

    fn centre(&self, axis: usize) -> u32 {
        self.first[axis].midpoint(self.last[axis])
    }
}

/// The size of a pixel in units of its shortest side. With equal sides, squared distances are then
/// whole numbers, and ties are exact.
#[derive(Clone, Copy)]
pub struct Metric {
    unit: f64,
    sides: [f64; 3],
}

impl Metric {
    pub fn new(sides: [f64; 3], axes: std::ops::Range<usize>) -> Self {
        let unit = sides[axes].iter().copied().fold(f64::INFINITY, f64::min);
        Self { unit, sides: sides.map(|side| (side / unit).min(f64::MAX)) }
    }

    /// The squared distance of so many `steps` along each axis.
    #[inline(always)]
    pub fn squared(&self, steps: impl Fn(usize) -> u32) -> f64 {
        let [a, b, c] = [0, 1, 2].map(|axis| f64::from(steps(axis)) * self.sides[axis]);
        a * a + b * b + c * c
    }

    /// The distance in the unit of the spacing.
    pub fn length(&self, squared: f64) -> f64 {
        squared.sqrt() * self.unit
    }
}

pub struct BoxTree<'a> {
    items: &'a [Extent],
    /// The first is the box of all. The halves of node n are 2n + 1 and 2n + 2.
    nodes: Vec<Extent>,
}

impl<'a> BoxTree<'a> {
    /// Puts the `items` in another order.
    pub fn new(items: &'a mut [Extent], metric: &Metric) -> Result<Self> {
        let leaves = items.len().div_ceil(LEAF).next_power_of_two();
        let mut nodes = filled(Extent::default(), 2 * leaves)?;
        halve(items, 0, &mut nodes, metric, &mut Pace::default());
        Ok(Self { items, nodes })
    }

    pub fn items(&self) -> &'a [Extent] {
        self.items
    }

    /// Lowers `best` to the least cost of an item. No box may cost more than an item within it.
    #[inline]
    pub fn search<C: PartialOrd>(&self, cost: &impl Fn(&Extent) -> C, best: &mut C) {
        self.descend(self.items, 0, cost, best);
    }

    fn descend<C: PartialOrd>(
        &self,
        items: &[Extent],
        node: usize,
        cost: &impl Fn(&Extent) -> C,
        best: &mut C,
    ) {
        if items.len() <= LEAF {
            for own in items.iter().map(cost) {
                if own < *best {
                    *best = own;
                }
            }
            return;
        }
        let (low, high) = items.split_at(items.len() / 2);
        let half = |items, node: usize| (cost(&self.nodes[node]), items, node);
        let mut halves = [half(low, 2 * node + 1), half(high, 2 * node + 2)];
        if halves[1].0 < halves[0].0 {
            halves.reverse();
        }
        for (least, items, node) in halves {
            if least < *best {
                self.descend(items, node, cost, best);
            }
        }
    }
}

fn halve(
    items: &mut [Extent],
    node: usize,
    nodes: &mut [Extent],
    metric: &Metric,
    pace: &mut Pace,
) {
    pace.steps(items.len());
    if items.len() <= LEAF {
        nodes[node] = items.iter().copied().reduce(Extent::joined).unwrap_or_default();
        return;
    }
    let (mut least, mut greatest) = ([u32::MAX; 3], [0; 3]);
    for item in &*items {
        for axis in 0..3 {
            least[axis] = least[axis].min(item.centre(axis));
            greatest[axis] = greatest[axis].max(item.centre(axis));
        }
    }
    let spread = |axis: usize| f64::from(greatest[axis] - least[axis]) * metric.sides[axis];
    let axis = (0..3).max_by_key(|&axis| spread(axis).to_bits()).unwrap_or(0);
    let middle = items.len() / 2;
    items.select_nth_unstable_by_key(middle, |item| item.centre(axis));
    let (low, high) = items.split_at_mut(middle);
    halve(low, 2 * node + 1, nodes, metric, pace);
    halve(high, 2 * node + 2, nodes, metric, pace);
    nodes[node] = nodes[2 * node + 1].joined(nodes[2 * node + 2]);
}
