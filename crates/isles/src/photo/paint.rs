//! The colour of a face between its pips, under light that may fade across it.

use super::colour::Colour;
use super::geometry::{Point, median};

/// A slope is believed if it leaves no more than this share of the unevenness.
const LEFT_BY_SLOPE: f32 = 0.6;

/// A colour that changes steadily with position.
pub(super) struct Paint {
    pub middle: Colour,
    /// The change in each channel per pixel.
    slopes: [Point; 3],
    /// The median distance of the samples from this model, from noise and from shadows.
    pub unevenness: f32,
}

impl Paint {
    /// Fits samples whose offsets are spread evenly around zero.
    pub fn fit(samples: &[(Point, Colour)]) -> Self {
        let channel = |c: usize| {
            median(
                &mut samples
                    .iter()
                    .map(|(_, colour)| colour.0[c])
                    .collect::<Vec<_>>(),
            )
        };
        let middle = Colour([0, 1, 2].map(channel));
        // Least squares, with half of the offsets' spread along each axis.
        let spread = samples
            .iter()
            .map(|(offset, _)| offset.dot(*offset))
            .sum::<f32>()
            / 2.0;
        let slopes = [0, 1, 2].map(|c| {
            let moments = samples
                .iter()
                .map(|&(offset, colour)| offset * (colour.0[c] - middle.0[c]));
            moments.fold(Point::default(), |sum, moment| sum + moment) * spread.max(1.0).recip()
        });
        let [flat, sloped] = [[Point::default(); 3], slopes].map(|slopes| {
            let paint = Self {
                middle,
                slopes,
                unevenness: 0.0,
            };
            let mut errors: Vec<f32> = samples
                .iter()
                .map(|&(offset, colour)| colour.distance(paint.at(offset)))
                .collect();
            Self {
                unevenness: median(&mut errors),
                ..paint
            }
        });
        if sloped.unevenness < LEFT_BY_SLOPE * flat.unevenness {
            sloped
        } else {
            flat
        }
    }

    pub fn at(&self, offset: Point) -> Colour {
        let channel = |c: usize| (self.middle.0[c] + self.slopes[c].dot(offset)).min(255.0);
        Colour([channel(0), channel(1), channel(2)])
    }
}
