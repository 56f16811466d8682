//! What is known of two pieces and the seam between them, and whether they are two objects.

use std::array::from_fn;
use std::f64::consts::PI;

use isles_core::Pixel;

use crate::shape::Shape;

/// The weights of the [`evidence`] are those of a logistic regression, rounded, on the nuclei of
/// the 2018 Data Science Bowl.
const DIMNESS: f64 = 5.5;
const MISFIT: f64 = 15.0;
const BULK: f64 = 2.0;
const DOUBT: f64 = 2.0;
/// The most that the logarithm of the bulk counts, and what it counts if the usual size is unknown.
const MOST_BULK: f64 = 0.8;
const UNKNOWN_BULK: f64 = 0.35;
/// A pass below this share of the lower peak is a clear cut.
const NECK: f32 = 0.85;
/// That share for the relief where no usual size is known, and the brightness is squared.
const SAG: f32 = 0.8;
/// A clear cut leaves at least this share of the usual object, or else this of the other piece.
const LEAST_OF_USUAL: f64 = 0.25;
const LEAST_OF_OTHER: f64 = 0.1;

/// The pairs of axes of the second moments.
const PAIRS: [[usize; 2]; 6] = [[0, 0], [1, 1], [2, 2], [0, 1], [0, 2], [1, 2]];

#[derive(Clone, Copy)]
pub(super) struct Scale {
    axes: f64,
    /// The pixels of a disc or ball of the usual width.
    usual: Option<f64>,
}

impl Scale {
    pub fn new(size: Option<f64>, shape: &Shape, sides: [f64; 3]) -> Self {
        let long = || (0..3).filter(|&axis| shape.sides[axis] > 1);
        let axes = long().count().max(1);
        let share_of_box = [1.0, PI / 4.0, PI / 6.0][axes - 1];
        let pixels = |size| share_of_box * long().map(|axis| size / sides[axis]).product::<f64>();
        Self { axes: axes as f64, usual: size.map(pixels) }
    }
}

/// The brightness of some pixels, in which each counts by its distance, since all rims are dim.
#[derive(Clone, Copy, Default)]
struct Glow {
    weight: f64,
    sum: f64,
}

impl Glow {
    fn new(distance: f32, brightness: f32) -> Self {
        Self { weight: distance.into(), sum: f64::from(distance) * f64::from(brightness) }
    }

    fn with(self, other: Self) -> Self {
        Self { weight: self.weight + other.weight, sum: self.sum + other.sum }
    }

    fn mean(self) -> f64 {
        self.sum / self.weight
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    area: f64,
    sums: [f64; 3],
    products: [f64; 6],
    glow: Glow,
    /// The greatest distance, and the greatest height of the relief.
    distance: f32,
    height: f32,
}

impl Piece {
    #[inline(always)]
    pub fn new(pixel: Pixel, distance: f32, brightness: f32, height: f32) -> Self {
        let sums = pixel.map(|at| at as f64);
        let products = PAIRS.map(|[one, other]| sums[one] * sums[other]);
        let glow = Glow::new(distance, brightness);
        Self { area: 1.0, sums, products, glow, distance, height }
    }

    #[inline(always)]
    pub fn with(&self, other: &Self) -> Self {
        Self {
            area: self.area + other.area,
            sums: from_fn(|nth| self.sums[nth] + other.sums[nth]),
            products: from_fn(|nth| self.products[nth] + other.products[nth]),
            glow: self.glow.with(other.glow),
            distance: self.distance.max(other.distance),
            height: self.height.max(other.height),
        }
    }

    /// The size of the ellipse or ellipsoid that has the same moments, but for a constant factor.
    fn ellipse(&self) -> f64 {
        let mean = self.sums.map(|sum| sum / self.area);
        let [a, b, c, ab, ac, bc] = from_fn(|nth| {
            let [one, other] = PAIRS[nth];
            let own = if one == other { 1.0 / 12.0 } else { 0.0 };
            self.products[nth] / self.area - mean[one] * mean[other] + own
        });
        let determinant = a * (b * c - bc * bc) - ab * (ab * c - bc * ac) + ac * (ab * bc - b * ac);
        determinant.max(1e-9).sqrt()
    }
}

/// Where two pieces touch.
#[derive(Clone, Copy)]
pub(super) struct Seam {
    pub sides: [u32; 2],
    glow: Glow,
    /// The greatest distance, and the greatest height of the relief.
    distance: f32,
    pub height: f32,
}

impl Seam {
    pub fn new(sides: [u32; 2], distance: f32, brightness: f32, height: f32) -> Self {
        let glow = Glow::new(distance, brightness);
        Self { sides, glow, distance, height }
    }

    pub fn add(&mut self, other: &Self) {
        self.glow = self.glow.with(other.glow);
        self.distance = self.distance.max(other.distance);
        self.height = self.height.max(other.height);
    }
}

/// The logarithm of the odds that two pieces are two objects. Three things speak for that: the seam
/// is dim, one ellipse fits worse than two, and together they are larger than the usual object.
pub(super) fn evidence([one, other]: [&Piece; 2], seam: &Seam, scale: Scale) -> f64 {
    let (least, sag) = match scale.usual {
        Some(usual) => (LEAST_OF_USUAL * usual, NECK),
        None => (LEAST_OF_OTHER * one.area.max(other.area), SAG),
    };
    let is_clear = seam.distance < NECK * one.distance.min(other.distance)
        || seam.height < sag * one.height.min(other.height);
    if is_clear && one.area.min(other.area) >= least {
        return f64::INFINITY;
    }
    let both = one.with(other);
    let dimness = (one.glow.mean().max(other.glow.mean()) / seam.glow.mean()).ln();
    let misfit = (both.ellipse() / (one.ellipse() + other.ellipse())).ln() * 2.0 / scale.axes;
    let bulk = scale.usual.map_or(UNKNOWN_BULK, |usual| (both.area / usual).ln().min(MOST_BULK));
    DIMNESS * dimness + MISFIT * misfit + BULK * bulk - DOUBT
}
