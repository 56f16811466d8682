//! The regions of a picture as polygons.

mod lattice;
mod simplify;

use isles_core::{Rings, Segments};

use crate::lists::{collect, filled, with_capacity};
use crate::shape::Shape;
use crate::spacing::require_distance;
use crate::{Error, Grid, Opt, Regions, Result};

/// The polygons of each region, in label order, as GeoArrow lays out MultiPolygons. See
/// [`Regions::outline`].
///
/// Each list of offsets starts with 0, and item `n` has the entries from its `n`th offset up to the
/// next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outlines {
    /// The x and y of every corner. A ring ends with its first point again.
    pub points: Vec<[f64; 2]>,
    /// The offsets of the rings among the points.
    pub rings: Vec<usize>,
    /// The offsets of the polygons among the rings. A polygon's outer ring comes before its holes.
    pub polygons: Vec<usize>,
    /// The offsets of the regions among the polygons.
    pub regions: Vec<usize>,
}

impl Outlines {
    /// Each region's polygons, each of those as its rings, and each ring as its points.
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<
        Item = impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = &[[f64; 2]]>>,
    > {
        self.regions.windows(2).map(|region| {
            self.polygons[region[0]..=region[1]].windows(2).map(|polygon| {
                let rings = self.rings[polygon[0]..=polygon[1]].windows(2);
                rings.map(|ring| &self.points[ring[0]..ring[1]])
            })
        })
    }
}

impl Regions {
    /// The outline of each region of a picture, along the edges of its pixels.
    ///
    /// The polygons are valid by the OGC's rules, so pixels that meet only at a corner make several.
    /// Outer rings run anticlockwise, where y points up, and no point lies within a straight side.
    ///
    /// x is the column and y the row, counted from the outer corner of the first pixel. A `transform`
    /// of `[a, b, c, d, e, f]` makes them `a * col + b * row + c` and `d * col + e * row + f`.
    ///
    /// ```
    /// let ell = isles::Grid::new(&[
    ///     1, 0,
    ///     1, 1,
    /// ], &[2, 2])?.nonzero();
    /// let outlines = isles::Labeller::new().label(&ell)?.outline(None)?;
    /// assert_eq!(
    ///     outlines.points,
    ///     [[0., 0.], [1., 0.], [1., 1.], [2., 1.], [2., 2.], [0., 2.], [0., 0.]]
    /// );
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn outline(&self, transform: Option<[f64; 6]>) -> Result<Outlines> {
        self.trace(transform, None)
    }

    /// The same with fewer points, so that no outline moves by more than `tolerance` pixels.
    ///
    /// Every polygon stays valid, and neighbours keep their shared edge point for point. A point at which
    /// three regions meet stays, even within a straight side, and so does the frame of the picture.
    pub fn simplified_outline(
        &self,
        transform: Option<[f64; 6]>,
        tolerance: f64,
    ) -> Result<Outlines> {
        require_distance(tolerance, Opt::Simplify)?;
        self.trace(transform, Some(tolerance))
    }

    fn trace(&self, transform: Option<[f64; 6]>, tolerance: Option<f64>) -> Result<Outlines> {
        trace(|| self.rings(), (self.shape, self.count() as usize), transform, tolerance)
    }

    /// The rings as a scan of the rows finds them, so that memory order does not change them.
    fn rings(&self) -> Result<Rings> {
        if self.labelling.frame().run_axis() == 2 {
            return Ok(self.segments()?.rings()?);
        }
        let image = self.to_vec::<u32>()?;
        let turned = self.labeller().label(&Grid::new(&image, self.shape())?.by_value(Some(0)))?;
        drop(image);
        let values = turned.labelling.values()?;
        let mut rings = Segments::of(&turned.labelling).and_then(|all| all.rings())?;
        rings.labels.iter_mut().for_each(|label| *label = values[*label as usize - 1] as u32);
        Ok(rings)
    }
}

/// The polygons of so many regions of a picture of this shape, from their `rings`.
pub(crate) fn trace(
    rings: impl FnOnce() -> Result<Rings>,
    (shape, count): (Shape, usize),
    transform: Option<[f64; 6]>,
    tolerance: Option<f64>,
) -> Result<Outlines> {
    shape.require_picture("an outline")?;
    let numbers @ [a, b, c, d, e, f] = transform.unwrap_or([1., 0., 0., 0., 1., 0.]);
    let (turn, [_, rows, cols]) = (a * e - b * d, shape.sides.map(|side| side as f64));
    let farthest = numbers.iter().map(|number| number.abs() * (rows + cols + 1.0));
    if turn == 0.0 || turn.is_nan() || !farthest.sum::<f64>().is_finite() {
        let expected = "six finite numbers that give a pixel an area";
        return Err(Error::Value { name: "a transform", expected });
    }
    let place = |&[col, row]: &[u32; 2]| {
        let (col, row) = (f64::from(col), f64::from(row));
        [a * col + b * row + c, d * col + e * row + f]
    };

    let mut rings = rings()?;
    if let Some(tolerance) = tolerance.filter(|_| count > 0) {
        rings = simplify::simplified(&rings, [rows as usize, cols as usize], tolerance)?;
    }
    let Rings { corners, rings, labels } = rings;
    let owners = labels.iter().map(|&label| label as usize - 1);
    let (regions, polygon_of) = group(owners, count)?;
    let owners = rings.iter().map(|ring| polygon_of[ring.piece as usize]);
    let (polygons, places) = group(owners, labels.len())?;
    let mut order = filled(0, rings.len())?;
    places.into_iter().enumerate().for_each(|(ring, place)| order[place] = ring);

    let mut points = with_capacity(corners.len() + rings.len())?;
    let mut offsets = with_capacity(rings.len() + 1)?;
    offsets.push(0);
    for ring in order {
        let start = ring.checked_sub(1).map_or(0, |before| rings[before].end);
        let first = points.len();
        points.extend(corners[start..rings[ring].end].iter().map(place));
        points.push(points[first]);
        if turn < 0.0 {
            points[first..].reverse();
        }
        offsets.push(points.len());
    }
    Ok(Outlines { points, rings: offsets, polygons, regions })
}

/// A stable counting sort: the offsets of the groups, and the place of each item.
fn group(
    owners: impl Iterator<Item = usize> + Clone,
    groups: usize,
) -> Result<(Vec<usize>, Vec<usize>)> {
    // A group's count is kept two places on, and its start one place on, where it grows into its end.
    let mut offsets = filled(0, groups + 2)?;
    owners.clone().for_each(|owner| offsets[owner + 2] += 1);
    (2..offsets.len()).for_each(|at| offsets[at] += offsets[at - 1]);
    let places = collect(owners.map(|owner| {
        offsets[owner + 1] += 1;
        offsets[owner + 1] - 1
    }))?;
    offsets.pop();
    Ok((offsets, places))
}
