//! The colour of a face between its pips, under light that may fade across it.

use crate::colour::Colour;
use crate::geometry::{COMPASS, Point, median};
use crate::group::PipGroup;
use crate::pip::Pip;
use crate::pips::Pips;
use crate::pyramid::Octave;

/// Rings that lie on the face if the group is right: in pip radii for a one, else in half diagonals.
const RINGS_OF_ONE: [f32; 3] = [1.4, 1.6, 1.8];
const RINGS: [f32; 3] = [0.4, 0.7, 0.95];
/// A pip tints the face out to this many radii, and a pixel more.
const PIP_HALO: f32 = 1.2;

/// The most that a face may vary between its pips, as a share of their contrast.
const MOST_UNEVENNESS: f32 = 0.25;
/// The face's colour lies at least this far from a pip's towards that of the ground around it.
const LEAST_LIKENESS: f32 = 0.6;
/// A slope is believed if it leaves no more than this share of the unevenness.
const LEFT_BY_SLOPE: f32 = 0.6;

/// The face that a group lies on. Offsets are from the group's centre.
pub(crate) struct Ground<'a> {
    octave: &'a Octave<'a>,
    centre: Point,
    pips: Vec<Pip>,
    paint: Paint,
}

impl<'a> Ground<'a> {
    /// `None` if what lies between the pips is not one colour.
    pub fn new(octave: &'a Octave<'a>, pips: &Pips, group: &PipGroup) -> Option<Self> {
        let (centre, model) = (group.centre, group.model);
        let pips: Vec<Pip> = group.pips(pips).copied().collect();
        let rings = match group.value() {
            1 => RINGS_OF_ONE.map(|ring| ring * model.radius + octave.scale),
            _ => RINGS.map(|ring| ring * group.corner.length()),
        };
        let mut samples: Vec<_> = rings
            .into_iter()
            .flat_map(|ring| COMPASS.map(|step| step * ring))
            .filter(|&offset| !is_on_pip(centre + offset, &pips, octave))
            .map(|offset| (offset, octave.colour(centre + offset)))
            .collect();
        // Crowded pips may leave no other sample than this.
        samples.push((Point::default(), model.ground));
        let paint = Paint::fit(&samples);
        let is_face = paint.unevenness <= MOST_UNEVENNESS * model.contrast()
            && paint.middle.between(model.colour, model.ground) >= LEAST_LIKENESS;
        is_face.then_some(Self { octave, centre, pips, paint })
    }

    /// The usual difference on the face itself, from noise and shadows.
    pub fn unevenness(&self) -> f32 {
        self.paint.unevenness
    }

    /// How far the picture differs from the face's colour, or 0 on the group's own pips.
    pub fn difference(&self, offset: Point) -> u8 {
        let point = self.centre + offset;
        if is_on_pip(point, &self.pips, self.octave) {
            return 0;
        }
        self.octave.colour(point).distance(self.paint.at(offset)) as u8
    }

    /// The differences on a square grid that has these offsets on each axis, row by row.
    ///
    /// This takes most of the time in a crowded picture, so each row and each column is placed
    /// once, and a row is tested only against the pips that it crosses.
    pub fn differences<const SIDE: usize>(&self, offsets: [f32; SIDE]) -> Vec<u8> {
        let Self { octave, centre, .. } = *self;
        let cols = offsets.map(|col| (col, octave.straddle(centre.col + col, octave.cols)));
        let mut differences = Vec::with_capacity(SIDE * SIDE);
        for row in offsets {
            let down = octave.straddle(centre.row + row, octave.rows);
            let crosses =
                |pip: &Pip| (centre.row + row - pip.centre.row).abs() <= halo(pip, octave);
            let crossed: Vec<Pip> = self.pips.iter().copied().filter(crosses).collect();
            differences.extend(cols.iter().map(|&(col, across)| {
                let offset = Point::new(row, col);
                if is_on_pip(centre + offset, &crossed, octave) {
                    return 0;
                }
                octave.blend(down, across).distance(self.paint.at(offset)) as u8
            }));
        }
        differences
    }
}

fn halo(pip: &Pip, octave: &Octave) -> f32 {
    PIP_HALO * pip.radius + octave.scale
}

fn is_on_pip(point: Point, pips: &[Pip], octave: &Octave) -> bool {
    pips.iter().any(|pip| {
        let step = point - pip.centre;
        step.dot(step) < halo(pip, octave).powi(2)
    })
}

/// A colour that changes steadily with position.
struct Paint {
    middle: Colour,
    /// The change in each channel per pixel.
    slopes: [Point; 3],
    /// The median distance of the samples from this model, from noise and from shadows.
    unevenness: f32,
}

impl Paint {
    /// Fits samples whose offsets are spread evenly around zero.
    fn fit(samples: &[(Point, Colour)]) -> Self {
        let channel = |c: usize| {
            median(&mut samples.iter().map(|(_, colour)| colour.0[c]).collect::<Vec<_>>())
        };
        let middle = Colour([0, 1, 2].map(channel));
        // Least squares, with half of the offsets' spread along each axis.
        let spread = samples.iter().map(|(offset, _)| offset.dot(*offset)).sum::<f32>() / 2.0;
        let slopes = [0, 1, 2].map(|c| {
            let moments =
                samples.iter().map(|&(offset, colour)| offset * (colour.0[c] - middle.0[c]));
            moments.fold(Point::default(), |sum, moment| sum + moment) * spread.max(1.0).recip()
        });
        let [flat, sloped] = [[Point::default(); 3], slopes].map(|slopes| {
            let paint = Self { middle, slopes, unevenness: 0.0 };
            let mut errors: Vec<f32> =
                samples.iter().map(|&(offset, colour)| colour.distance(paint.at(offset))).collect();
            Self { unevenness: median(&mut errors), ..paint }
        });
        if sloped.unevenness < LEFT_BY_SLOPE * flat.unevenness { sloped } else { flat }
    }

    fn at(&self, offset: Point) -> Colour {
        let channel = |c: usize| (self.middle.0[c] + self.slopes[c].dot(offset)).min(255.0);
        Colour([channel(0), channel(1), channel(2)])
    }
}
