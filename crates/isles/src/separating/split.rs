//! Cutting touching objects apart at their necks.
//!
//! Every pixel climbs the distance map to a peak. The passes between those basins are then taken
//! from the highest down, and each that is no neck joins the pieces on its two sides.

use isles_core::{Labelling, Pace, filled};

use super::basins::{Terrain, for_foreground, root};
use super::grow::in_shortest_sides;
use super::neighbours::{NONE, Neighbours};
use crate::spacing::require_distance;
use crate::{Error, Grid, Opt, Regions, Result, Spacing};

impl Regions {
    /// Cuts a mask's touching, roundish objects apart at their necks. No pixel is lost or gained,
    /// and each piece is connected. Since pieces touch, they are no longer the regions of a mask.
    ///
    /// With no `depth`, what counts as a neck follows the size of each object, and a convex region
    /// stays whole. With one, a peak of the distance map makes a piece if it rises at least that
    /// far above its pass to a higher peak.
    ///
    /// ```
    /// use isles::{Grid, Labeller, Spacing};
    ///
    /// let pixels = b"\
    ///     .XXX...XXX.\
    ///     XXXXX.XXXXX\
    ///     XXXXXXXXXXX\
    ///     XXXXX.XXXXX\
    ///     .XXX...XXX.";
    /// let clump = Labeller::new().label(&Grid::new(pixels, &[5, 11])?.equal(b'X'))?;
    /// assert_eq!(clump.split(None, &Spacing::default())?.count(), 2);
    /// assert_eq!(clump.split(Some(3.0), &Spacing::default())?.count(), 1);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn split(&self, depth: Option<f64>, spacing: &Spacing) -> Result<Self> {
        if self.values.is_some() {
            return Err(Error::Value { name: "a grid to split", expected: "a mask, not by value" });
        }
        if self.wraps() {
            return Err(Error::Conflict { option: Opt::Split, other: Opt::Wrap });
        }
        require_distance(depth.unwrap_or(0.0), Opt::SplitDepth)?;
        let (plan, (unit, sides)) =
            (self.labelling.plan(), in_shortest_sides(spacing, &self.shape)?);
        let neighbours = Neighbours::new(self.shape, plan.neighbourhood)?;
        let mask = self.mask(|_| true)?;
        if [0, self.shape.cells() as u64].contains(&mask.area()) {
            return Ok(self.try_clone()?.touching());
        }
        let mut heights = filled(0.0, self.shape.cells())?;
        mask.distance(plan, sides, &mut heights)?;
        let terrain = Terrain { heights, neighbours, sides };
        let pieces = pieces(terrain, depth.map(|depth| depth / unit), &self.labelling)?;
        let pieces =
            self.labeller().label(&Grid::new(&pieces, self.shape())?.by_value(Some(NONE)))?;
        Ok(Self::new(pieces.labelling, None).touching())
    }
}

/// For each pixel, the highest peak of its piece.
fn pieces(
    terrain: Terrain,
    depth: Option<f64>,
    regions: &Labelling,
) -> isles_core::Result<Vec<u32>> {
    let plan = regions.plan();
    let (mut pieces, peaks) = terrain.basins(plan)?;
    let mut pace = Pace::default();
    for pass in terrain.passes(plan, &pieces, &peaks)? {
        // The search for a dent looks at hundreds of pixels.
        pace.steps(16);
        let [one, other] = pass.peaks.map(|peak| root(&mut pieces, peak));
        let is_higher = (terrain.height(one), other) > (terrain.height(other), one);
        let [high, low] = if is_higher { [one, other] } else { [other, one] };
        let rise = terrain.height(low) - f64::from(pass.height);
        let is_cut = match depth {
            Some(depth) => rise > 0.0 && rise >= depth,
            None => terrain.is_neck(&pass, [high, low], regions),
        };
        if !is_cut {
            pieces[low as usize] = high;
        }
    }
    for &peak in &peaks {
        pace.steps(1);
        pieces[peak as usize] = root(&mut pieces, peak);
    }
    plan.level.run(
        #[inline(always)]
        || {
            for_foreground(&mut pieces, false, |up, pixel| up[pixel] = up[up[pixel] as usize]);
        },
    );
    Ok(pieces)
}
