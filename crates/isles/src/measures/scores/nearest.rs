//! The exact distance from each pixel of one surface to the nearest pixel of another.
//!
//! A sweep goes through the layers. For each place in a layer, it knows the last layer so far and the
//! next one in which a site lies there, and only the sites that it passes change that. A query tries
//! the places around its own, nearest first, until they are farther than its best. So the cost follows
//! the surfaces and not their box. A query that is far from every site asks a [`PointTree`] instead.

use isles_core::Pace;

use super::point_tree::PointTree;
use super::surface::Point;
use crate::Result;
use crate::lists::{filled, reserve, resize};

/// The most places that are tried, which take about as long as the tree.
const MOST_PLACES: usize = 256;
/// The most steps along an axis to any of them.
const REACH: usize = 16;
/// The places that are tried between two tests of whether to go on.
const GROUP: usize = 4;

const NO_SITES: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// What serves any number of surfaces in one grid.
pub struct Nearest {
    sides: [f64; 3],
    /// The axis of the layers: planes, or in a picture rows.
    axis: usize,
    /// The steps in `layer` from one row to the next, and the place of the first pixel.
    stride: usize,
    origin: usize,
    /// The layers of the site before and the site after, for each place and a margin around them.
    layer: Vec<[f64; 2]>,
    /// The steps to the places around a query and their squared lengths, the shortest first.
    around: Vec<[(isize, f64); GROUP]>,
    /// No other place is nearer than this squared length.
    beyond: f64,
    /// For each site, the layer of the next one in its place.
    next: Vec<f64>,
}

impl Nearest {
    /// For a grid of this shape that has pixels.
    pub fn new([planes, rows, cols]: [usize; 3], sides: [f64; 3]) -> Result<Self> {
        let axis = usize::from(planes == 1);
        let lengths = [if planes == 1 { 1 } else { rows }, cols];
        let margins = lengths.map(|length| REACH.min(length - 1));
        let stride = cols + 2 * margins[1];
        let layer = filled(NO_SITES, (lengths[0] + 2 * margins[0]) * stride)?;

        let cost = |steps: isize, side: f64| (steps as f64 * side).powi(2);
        let [down, across] = margins.map(|margin| -(margin as isize)..=margin as isize);
        let mut around = Vec::from_iter(down.flat_map(|row| {
            let place =
                move |col| (row * stride as isize + col, cost(row, sides[1]) + cost(col, sides[2]));
            across.clone().map(place)
        }));
        around.sort_by(|one, other| one.1.total_cmp(&other.1));
        let mut beyond = around.get(MOST_PLACES).map_or(f64::INFINITY, |place| place.1);
        for (length, side) in lengths.into_iter().zip(&sides[1..]) {
            if length - 1 > REACH {
                beyond = beyond.min(cost(REACH as isize + 1, *side));
            }
        }
        around.retain(|place| place.1 < beyond);
        around.resize(around.len().next_multiple_of(GROUP), (0, f64::INFINITY));
        let (around, origin) = (around.as_chunks().0.to_vec(), margins[0] * stride + margins[1]);
        Ok(Self { sides, axis, stride, origin, layer, around, beyond, next: Vec::new() })
    }

    /// Appends the distance from each of the `queries` to the nearest of the `sites`, of which there must
    /// be one. Both are in scan order.
    pub fn distances(
        &mut self,
        queries: &[Point],
        sites: &[Point],
        out: &mut Vec<f64>,
    ) -> Result<()> {
        reserve(out, queries.len())?;
        resize(&mut self.next, sites.len())?;
        let (axis, mut pace) = (self.axis, Pace::default());
        for (nth, &site) in sites.iter().enumerate().rev() {
            let place = self.place(site);
            self.next[nth] = std::mem::replace(&mut self.layer[place][1], site[axis].into());
            pace.advance(1);
        }
        let (mut passed, mut tree, mut cost) = (0, None, 0.0);
        for &query in queries {
            while let Some(&site) = sites.get(passed).filter(|site| site[axis] <= query[axis]) {
                let place = self.place(site);
                self.layer[place] = [site[axis].into(), self.next[passed]];
                passed += 1;
            }
            // After a query that was far, the next is most likely far too.
            let near = if cost <= self.beyond { self.search(query) } else { f64::INFINITY };
            cost = match &mut tree {
                _ if near <= self.beyond && near.is_finite() => near,
                None => tree.insert(PointTree::new(sites, self.sides)?).nearest(query),
                Some(tree) => tree.nearest(query),
            };
            out.push(cost.sqrt());
            pace.steps(4);
        }
        for &site in sites {
            let place = self.place(site);
            self.layer[place] = NO_SITES;
        }
        Ok(())
    }

    #[inline]
    fn place(&self, [_, row, col]: Point) -> usize {
        self.origin + if self.axis == 0 { row as usize * self.stride } else { 0 } + col as usize
    }

    /// The least squared distance to a site in any of the places around.
    #[inline]
    fn search(&self, query: Point) -> f64 {
        // `f64::min` would spend instructions on NaN.
        let lesser = |one: f64, other: f64| if other < one { other } else { one };
        let (place, layer) = (self.place(query), f64::from(query[self.axis]));
        let (side, mut best) = (self.sides[self.axis], f64::INFINITY);
        for group in &self.around {
            if best <= group[0].1 {
                break;
            }
            let [a, b, c, d] = group.map(|(step, cost)| {
                let [before, after] = self.layer[place.wrapping_add_signed(step)];
                cost + (lesser(layer - before, after - layer) * side).powi(2)
            });
            best = lesser(best, lesser(lesser(a, b), lesser(c, d)));
        }
        best
    }
}
