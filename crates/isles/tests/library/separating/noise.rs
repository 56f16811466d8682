//! Camera noise has no regions, and nothing else is taken for it.

use std::f64::consts::TAU;

use fastrand::Rng;
use isles::{Choosing, Grid, Labeller, Threshold};

const SHAPES: [&[usize]; 6] =
    [&[32, 32], &[61, 150], &[160, 160], &[1, 90, 90], &[90, 90, 1], &[20, 33, 40]];

fn gauss(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()
}

fn poisson(rng: &mut Rng, mean: f64) -> f64 {
    let (mut count, mut time) = (-1.0, 0.0);
    while time < mean {
        (count, time) = (count + 1.0, time - (1.0 - rng.f64()).ln());
    }
    count
}

/// A grid whose `pixel` is given its offsets from a point near the middle.
fn render(shape: &[usize], rng: &mut Rng, pixel: impl Fn(&mut Rng, &[f64]) -> f64) -> Vec<f64> {
    let centre: Vec<_> =
        shape.iter().map(|&side| (side - 1) as f64 * (0.3 + 0.4 * rng.f64())).collect();
    let each = |mut at: usize| {
        let mut offsets = centre.clone();
        for (offset, side) in offsets.iter_mut().zip(shape).rev() {
            (*offset, at) = ((at % side) as f64 - *offset, at / side);
        }
        pixel(rng, &offsets)
    };
    (0..shape.iter().product()).map(each).collect()
}

fn ball(offsets: &[f64], radius: f64) -> f64 {
    f64::from(offsets.iter().map(|offset| offset * offset).sum::<f64>() <= radius * radius)
}

fn is_noise(pixels: &[f64], shape: &[usize], choosing: Choosing) -> bool {
    let chosen = match Labeller::new().choose(&Grid::new(pixels, shape).unwrap(), None, &choosing) {
        Err(isles::Error::Faint) => return false,
        chosen => chosen.unwrap(),
    };
    let is_noise = chosen.is_noise();
    assert!(!is_noise || !chosen.into_vec().contains(&true));
    is_noise
}

#[test]
fn noise_alone_has_no_foreground() {
    let cameras: [fn(&mut Rng) -> f64; 6] = [
        |rng| 1e-3 * gauss(rng),
        |rng| (100.0 + 5.0 * gauss(rng)).round(),
        |rng| (4.0 * gauss(rng)).round().max(0.0),
        |rng| poisson(rng, 1.0),
        |rng| (100.0 + 2.2 * poisson(rng, 8.0) + 1.5 * gauss(rng)).round(),
        |rng| if rng.u8(..4) == 0 { f64::NAN } else { gauss(rng) },
    ];
    let thresholds = [Threshold::Otsu, Threshold::Li, Threshold::Triangle, Threshold::Sauvola];
    let rng = &mut Rng::with_seed(1);
    for (nth, camera) in cameras.into_iter().enumerate() {
        for shape in SHAPES {
            let pixels = render(shape, rng, |rng, _| camera(rng));
            let choosing = Choosing::new(rng.choice(thresholds).unwrap()).dark(rng.bool());
            assert!(
                is_noise(&pixels, shape, choosing.smooth(rng.u8(..3).into())),
                "{nth} {shape:?}"
            );
            assert!(!is_noise(&pixels, shape, Choosing::new(Threshold::Value(0.0))));
        }
    }
}

#[test]
fn uneven_light_is_no_object_if_it_is_to_be_flattened() {
    let (rng, shape) = (&mut Rng::with_seed(2), &[150, 200]);
    let lit = |rng: &mut Rng, at: &[f64]| gauss(rng) + 0.1 * at[0] - 2e-4 * at[1] * at[1];
    let (empty, flattened) = (render(shape, rng, lit), Choosing::default().flatten(25));
    assert!(is_noise(&empty, shape, flattened) && !is_noise(&empty, shape, Choosing::default()));
    let occupied = render(shape, rng, |rng, at| lit(rng, at) + 2.0 * ball(at, 8.0));
    assert!(!is_noise(&occupied, shape, flattened));
}

#[test]
fn one_faint_object_is_not_noise() {
    let rng = &mut Rng::with_seed(3);
    for (radius, contrast) in [(0.9, 10.0), (3.0, 3.0), (7.0, 1.2), (7.0, -1.2), (12.0, 0.8)] {
        for shape in SHAPES {
            let pixels = render(shape, rng, |rng, at| gauss(rng) + contrast * ball(at, radius));
            assert!(!is_noise(&pixels, shape, Choosing::default()), "{radius} {shape:?}");
        }
    }
}

#[test]
fn fine_textures_and_small_arrays_are_not_noise() {
    let textures: [fn(&mut Rng, &[f64]) -> f64; 7] = [
        |rng, _| rng.bool().into(),
        |rng, _| f64::from(rng.u8(..6) == 0),
        |rng, _| rng.f64(),
        |rng, _| gauss(rng) + 6.0 * f64::from(rng.u8(..16) == 0),
        |rng, at| gauss(rng) + 2.0 * (at[0].floor() + at[1].floor()).rem_euclid(2.0),
        |rng, at| gauss(rng) + 2.0 * at[0].sin() * at[1].sin(),
        |_, _| 7.0,
    ];
    let rng = &mut Rng::with_seed(4);
    for (nth, texture) in textures.into_iter().enumerate() {
        assert!(
            !is_noise(&render(&[96, 96], rng, texture), &[96, 96], Choosing::default()),
            "{nth}"
        );
    }
    for shape in [&[12, 12], &[1, 5000]] {
        assert!(!is_noise(&render(shape, rng, |rng, _| gauss(rng)), shape, Choosing::default()));
    }
}
