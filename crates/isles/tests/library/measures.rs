//! The further measures against their definitions, a pixel at a time.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use isles::{Columns, GreyValues, Grid, Labeller, Measure, Measuring, Regions};

use crate::cases::{Case, for_seeds, members, retain};
use crate::reference::{neighbours, offsets};

/// The case's regions with every third one dropped, and their labels.
fn thinned(case: &Case) -> (Regions, Vec<u32>) {
    let mut regions = case.labeller().label(&case.input()).unwrap();
    regions.try_retain(|label| label % 3 != 0).unwrap();
    (regions, retain(&case.labels(), |nth, _| nth % 3 != 2))
}

pub fn tabulate(
    regions: &Regions,
    measure: &str,
    intensities: &[GreyValues<'_>],
) -> isles::Result<Columns> {
    regions.tabulate(&Measuring::new().with(Measure::named(measure)?), intensities)
}

pub fn floats<const N: usize>(table: isles::Result<Columns>, names: [&str; N]) -> [Vec<f64>; N] {
    let table = table.unwrap();
    names.map(|name| table.get(name).unwrap().to_floats().unwrap())
}

fn assert_close(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 1e-6 * (1.0 + wanted.abs()), "{found} is not {wanted}");
}

/// Peels the grid from the outside in: each region is reached from the background round it, and
/// each hole from the region round it.
#[test]
fn nesting() {
    for_seeds(300, |rng| {
        let volume = rng.bool();
        let case = Case::new(rng, volume, false);
        let (regions, labels) = thinned(&case);
        let background = case.background(&labels);
        let (pixels, gaps, faces) = (members(&labels), members(&background), offsets(1, volume));
        let beside = |pixels: &[usize], others: &[u32]| -> BTreeSet<usize> {
            let near = pixels.iter().flat_map(|&index| neighbours(case.shape, index, &faces));
            near.filter_map(|index| (others[index] as usize).checked_sub(1)).collect()
        };
        let outer = |pixels: &Vec<usize>| pixels.iter().any(|&index| case.on_border(index));

        let mut seen: Vec<bool> = gaps.iter().map(outer).collect();
        let mut queue: Vec<_> =
            (0..pixels.len()).filter(|&nth| outer(&pixels[nth])).map(|nth| (nth, 0)).collect();
        queue.extend(
            gaps.iter()
                .filter(|gap| outer(gap))
                .flat_map(|gap| beside(gap, &labels))
                .map(|nth| (nth, 0)),
        );
        let (mut wanted, mut next) = (vec![None; pixels.len()], 0);
        while let Some(&(nth, parent)) = queue.get(next) {
            next += 1;
            if wanted[nth].is_none() {
                let holes: Vec<_> = beside(&pixels[nth], &background)
                    .into_iter()
                    .filter(|&gap| !seen[gap])
                    .collect();
                wanted[nth] = Some((holes.len() as u64, parent));
                for hole in holes {
                    seen[hole] = true;
                    queue.extend(
                        beside(&gaps[hole], &labels)
                            .into_iter()
                            .map(|inner| (inner, nth as u64 + 1)),
                    );
                }
            }
        }
        let found: Vec<_> = regions
            .nesting()
            .unwrap()
            .iter()
            .map(|one| Some((one.holes(), one.parent())))
            .collect();
        if case.shape.iter().filter(|&&side| side > 1).count() < 2 {
            // On a line, no one region encloses anything.
            wanted.fill(Some((0, 0)));
        }
        assert_eq!(found, wanted);
    });
}

#[test]
fn perimeters_and_axes() {
    for_seeds(200, |rng| {
        let by_value = rng.bool();
        let case = Case::new(rng, false, by_value);
        let case = if rng.u8(..4) == 0 { case.with_any_neighbourhood(rng) } else { case };
        let (regions, labels) = thinned(&case);
        let [perimeters] = floats(tabulate(&regions, "perimeter", &[]), ["perimeter"]);
        let [major, minor, angles] =
            floats(tabulate(&regions, "axes", &[]), ["major_axis", "minor_axis", "orientation"]);
        assert_eq!(perimeters.len(), members(&labels).len());
        for (nth, pixels) in members(&labels).iter().enumerate() {
            let crossings = |steps: isize| -> f64 {
                let near = offsets(steps, false);
                let same = |&index: &usize| {
                    neighbours(case.shape, index, &near)
                        .filter(|&other| labels[other] == labels[index])
                        .count()
                };
                (near.len() * pixels.len() - pixels.iter().map(same).sum::<usize>()) as f64
            };
            assert_close(
                perimeters[nth],
                PI / 8.0 * (crossings(1) + (crossings(2) - crossings(1)) / SQRT_2),
            );

            let variance_along = |angle: f64| {
                let along = |&index: &usize| {
                    case.pixel(index)[1] as f64 * angle.cos()
                        + case.pixel(index)[2] as f64 * angle.sin()
                };
                let mean = pixels.iter().map(along).sum::<f64>() / pixels.len() as f64;
                pixels.iter().map(|index| (along(index) - mean).powi(2)).sum::<f64>()
                    / pixels.len() as f64
            };
            let angle = angles[nth];
            assert!(major[nth] >= minor[nth]);
            assert_close((major[nth] / 4.0).powi(2), variance_along(angle));
            assert_close((minor[nth] / 4.0).powi(2), variance_along(angle + FRAC_PI_2));
            assert_close(variance_along(angle + FRAC_PI_4), variance_along(angle - FRAC_PI_4));
        }
    });
}

#[test]
fn intensities_and_borders() {
    for_seeds(100, |rng| {
        let case = Case::any(rng);
        let (regions, labels) = thinned(&case);
        let grey: Vec<i16> = labels.iter().map(|_| rng.i16(..)).collect();
        let under = GreyValues::new(&Grid::new(&grey, case.axes(&case.shape)).unwrap());
        let [mean, min, max] =
            floats(tabulate(&regions, "intensity", &[under]), ["mean", "min", "max"]);
        let table = regions.measure().unwrap();
        for (nth, pixels) in members(&labels).iter().enumerate() {
            let under = || pixels.iter().map(|&index| grey[index]);
            assert_eq!(
                (Some(min[nth] as i16), Some(max[nth] as i16)),
                (under().min(), under().max())
            );
            assert_close(mean[nth], under().map(f64::from).sum::<f64>() / pixels.len() as f64);
            let touches = pixels.iter().any(|&index| case.on_border(index));
            assert_eq!(table.get(nth as u64 + 1).unwrap().touches_border(), touches);
        }
    });
}

#[test]
fn a_nan_under_a_region_is_not_hidden() {
    let regions =
        Labeller::new().label(&Grid::new(&[true; 3], &[1, 3]).unwrap().nonzero()).unwrap();
    let under = GreyValues::new(&Grid::new(&[1.0, f64::NAN, 2.0], &[1, 3]).unwrap());
    let found = floats(tabulate(&regions, "intensity", &[under]), ["mean", "min", "max"]);
    assert!(found.iter().all(|column| column[0].is_nan()));
}

#[test]
fn otsu_maximises_the_variance_between_the_classes() {
    for_seeds(50, |rng| {
        let scale = rng.choice([1, 1 << 40]).unwrap();
        let samples: Vec<i64> =
            (0..100).map(|_| (rng.i64(-20..20) + 30 * rng.i64(..2).signum()) * scale).collect();
        let variance = |cut: i64| {
            let (dark, light): (Vec<f64>, Vec<f64>) =
                samples.iter().map(|&at| at as f64).partition(|&at| at <= cut as f64);
            let mean = |class: &[f64]| class.iter().sum::<f64>() / class.len() as f64;
            (dark.len() * light.len()) as f64 * (mean(&dark) - mean(&light)).powi(2)
        };
        let best = samples.iter().map(|&cut| variance(cut)).fold(0.0, f64::max);
        assert_close(variance(isles::otsu(samples.iter().copied()).unwrap()), best);
    });
    assert_eq!(isles::otsu([0.0, 256.0, f64::NAN, f64::INFINITY].into_iter()), Some(0.5));
    assert_eq!(isles::otsu([7_u8, 7].into_iter()), Some(7));
    assert_eq!(isles::otsu([f32::NAN].into_iter()), None);
}

#[test]
fn a_mean_does_not_depend_on_memory_order() {
    let mean = |samples: [f64; 4], strides: [isize; 2]| {
        let mask = Grid::strided(&[true; 4], &[2, 2], &strides, 0).unwrap();
        let regions = Labeller::new().label(&mask.nonzero()).unwrap();
        let under = GreyValues::new(&Grid::new(&samples, &[2, 2]).unwrap());
        floats(tabulate(&regions, "intensity", &[under]), ["mean"])[0][0]
    };
    for strides in [[2, 1], [1, 2]] {
        assert_eq!(mean([1e17, 1.0, -1e17, 1.0], strides), 0.5);
        assert_eq!(mean([1.0, f64::INFINITY, 1.0, 1.0], strides), f64::INFINITY);
    }
}
