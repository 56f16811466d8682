//! The voxels of a region that may be its farthest apart: the corners of its hull in each plane.

use isles_core::Pace;

use super::hull::Hull;
use crate::Result;
use crate::lists::{collect, push, reserve};
use crate::measures::accumulator::{Accumulator, Reads};
use crate::measures::box_tree::{BoxTree, Extent, Metric};
use crate::measures::objects::Objects;
use crate::measures::wire::Wire;

/// A region of a picture has none.
#[derive(Clone, Default)]
pub struct Corners(Vec<[u32; 3]>);

impl Corners {
    /// The greatest distance between two of them.
    pub fn diameter(&self, metric: &Metric, pace: &mut Pace) -> Result<f64> {
        let extent = |&first: &[u32; 3]| Extent { first, last: first, labels: [0; 2] };
        let mut corners = collect(self.0.iter().map(extent))?;
        let (tree, mut best) = (BoxTree::new(&mut corners, metric)?, 0.0_f64);
        for Extent { first: own, .. } in tree.items() {
            // The search is for the least cost.
            let cost = |other: &Extent| {
                -metric.squared(|axis| {
                    own[axis].abs_diff(other.first[axis]).max(own[axis].abs_diff(other.last[axis]))
                })
            };
            tree.search(&cost, &mut best);
            pace.steps(64);
        }
        Ok(metric.length(best.abs()))
    }
}

impl Accumulator for Corners {
    const READS: Reads = Reads::Pixels;

    fn gather(objects: &Objects<'_>, _: usize) -> Result<Vec<Self>> {
        let frame = objects.frame();
        if !frame.is_volume() {
            return objects.regions.each(Self::default());
        }
        let [front, top, left] = frame.turn(objects.origin);
        objects.map(|hull: &mut Hull, spans| {
            let mut corners = Vec::new();
            for plane in spans.chunk_by(|one, other| one.plane == other.plane) {
                hull.enclose_runs(plane, [top, left])?;
                for [row, col] in hull.corners() {
                    let voxel = frame.turn([front as u32 + plane[0].plane, row as u32, col as u32]);
                    if corners.last() != Some(&voxel) {
                        push(&mut corners, voxel)?;
                    }
                }
            }
            Ok(Self(corners))
        })
    }

    fn make_room(&mut self, other: &Self) -> Result<()> {
        reserve(&mut self.0, other.0.len())
    }

    fn merge(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.list(&mut self.0, |voxel, wire| wire.field(voxel))
    }
}
