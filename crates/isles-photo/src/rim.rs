//! The rim of a spot, to a fraction of a pixel.
//!
//! A blob's shape depends on the threshold that found it. Its true rim is where the colour is
//! halfway between the inside and the ground, and rays from the centre find that. A few rays may
//! miss or disagree, because of a glint, a crumb or a close neighbour.

use std::sync::LazyLock;

use crate::geometry::{Blob, Point, median};

pub(crate) const RAYS: usize = 16;
pub(crate) static COMPASS: LazyLock<[Point; RAYS]> = LazyLock::new(Point::compass);

/// The rays that may miss the rim: the middle pip of a crowded five has four neighbours.
const MOST_MISSES: usize = RAYS / 4;
/// Each ray has this many samples, out to [`RAY_LENGTH`] radii.
const SAMPLES: usize = 10;
const RAY_LENGTH: f32 = 1.8;
/// In radii: the most that one ray pulls on the ellipse, and the error charged for a miss.
const MOST_PULL: f32 = 0.15;

/// An ellipse through the ends of the rays.
pub(crate) struct Rim {
    pub centre: Point,
    pub radius: f32,
    /// The long axis over the short.
    pub elongation: f32,
    /// How far four corners stand out, in radii: 0 for a circle and about 0.13 for a square.
    pub squareness: f32,
    /// The mean distance from the ends to the ellipse, in radii, without the worst few.
    pub roughness: f32,
    /// The width of the change from inside to ground, in pixels.
    pub blur: f32,
}

impl Rim {
    /// Traces the rim near `blob`'s. `shade` is 0 for the inside's colour and 1 for the ground's.
    pub fn trace(blob: Blob, shade: impl Fn(Point) -> f32) -> Option<Self> {
        let spacing = RAY_LENGTH * blob.radius / (SAMPLES - 1) as f32;
        let crossings = COMPASS.map(|step| {
            crossing(&std::array::from_fn(|index| {
                shade(blob.centre + step * (index as f32 * spacing))
            }))
        });
        let mut slopes: Vec<f32> =
            crossings.iter().flatten().map(|crossing| crossing.slope).collect();
        let lengths = crossings.map(|crossing| Some(crossing?.position * spacing));
        (slopes.len() >= RAYS - MOST_MISSES)
            .then(|| Self::fit(blob.centre, lengths, spacing / median(&mut slopes)))
    }

    /// Taken as a function of the angle, the rays' lengths have the radius as their mean, the
    /// shift of the centre as their first harmonic and the elongation as their second.
    fn fit(origin: Point, lengths: [Option<f32>; RAYS], blur: f32) -> Self {
        let wave = |order: usize, ray: usize| COMPASS[order * ray % RAYS];
        let harmonic = |order: usize, lengths: &[f32; RAYS]| {
            let terms = (0..RAYS).map(|ray| wave(order, ray) * lengths[ray]);
            terms.fold(Point::default(), |sum, term| sum + term) * (2.0 / RAYS as f32)
        };
        let mut radius = median(&mut lengths.iter().flatten().copied().collect::<Vec<_>>());
        let (mut ellipse, mut trusted) = ([radius; RAYS], [radius; RAYS]);
        let pull = MOST_PULL * radius;
        for _ in 0..3 {
            trusted = std::array::from_fn(|ray| {
                lengths[ray].map_or(ellipse[ray], |length| {
                    length.max(ellipse[ray] - pull).min(ellipse[ray] + pull)
                })
            });
            radius = trusted.iter().sum::<f32>() / RAYS as f32;
            let (shift, stretch) = (harmonic(1, &trusted), harmonic(2, &trusted));
            ellipse = std::array::from_fn(|ray| {
                radius + shift.dot(wave(1, ray)) + stretch.dot(wave(2, ray))
            });
        }
        let mut errors: [f32; RAYS] = std::array::from_fn(|ray| {
            lengths[ray].map_or(pull, |length| (length - ellipse[ray]).abs())
        });
        errors.sort_by(f32::total_cmp);
        let kept = &errors[..RAYS - MOST_MISSES / 2];
        let stretch = harmonic(2, &trusted).length();
        Self {
            centre: origin + harmonic(1, &trusted),
            radius,
            elongation: (radius + stretch) / (radius - stretch).max(f32::EPSILON),
            squareness: harmonic(4, &trusted).length() / radius,
            roughness: kept.iter().sum::<f32>() / kept.len() as f32 / radius,
            blur,
        }
    }
}

/// Where a ray passes from the pip's colour to the ground's, in samples.
#[derive(Clone, Copy)]
struct Crossing {
    position: f32,
    slope: f32,
}

/// Of the places where `profile` rises through one half, the nearest to the expected rim.
fn crossing(profile: &[f32; SAMPLES]) -> Option<Crossing> {
    let expected = (SAMPLES - 1) as f32 / RAY_LENGTH;
    let rises = profile.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.5 && pair[1] >= 0.5);
    rises
        .map(|(index, pair)| {
            let slope = pair[1] - pair[0];
            Crossing { position: index as f32 + (0.5 - pair[0]) / slope, slope }
        })
        .min_by(|a, b| (a.position - expected).abs().total_cmp(&(b.position - expected).abs()))
}
