//! A grid in slabs gives, after its steps, what it gives whole.

use fastrand::Rng;

use super::{SlabReader, StreamedRegions};
use crate::chunks::Subtotals;
use crate::input::Joining;
use crate::{Columns, Connectivity, Error, Grid, Input, Labeller, Measuring, Order, Result, Steps};

/// A row-major grid, of which some pixels may have no data.
struct Scene {
    shape: Vec<usize>,
    pixels: Vec<i8>,
    missing: Option<Vec<bool>>,
    joining: Joining,
}

impl Scene {
    /// The layers from `start` to `stop`.
    fn slab(&self, start: usize, stop: usize) -> Input<'_> {
        let layer = self.pixels.len() / self.shape[0];
        let (shape, pixels) =
            ([&[stop - start], &self.shape[1..]].concat(), start * layer..stop * layer);
        let grid = Grid::new(&self.pixels[pixels.clone()], &shape).unwrap();
        let input = match self.joining {
            Joining::Mask => grid.nonzero(),
            Joining::ByValue => grid.by_value(Some(0)),
            Joining::ByLabel => grid.by_label(Some(0)),
        };
        let missing =
            self.missing.iter().map(|all| Grid::new(&all[pixels.clone()], &shape).unwrap());
        missing.fold(input, |input, missing| input.no_data(missing.nonzero()).unwrap())
    }

    fn find(&self, labeller: Labeller, steps: &Steps, slabs: &[Input<'_>]) -> StreamedRegions {
        let grid = (&self.shape[..], self.joining);
        StreamedRegions::find(labeller, grid, steps, &mut Slabs(slabs)).unwrap()
    }
}

struct Slabs<'a>(&'a [Input<'a>]);

impl SlabReader for Slabs<'_> {
    fn pass(&mut self, push: &mut dyn FnMut(&Input<'_>) -> Result<()>) -> Result<()> {
        self.0.iter().try_for_each(push)
    }

    fn tabulate(&mut self, regions: &mut StreamedRegions, measuring: Measuring) -> Result<Columns> {
        let (mut totals, mut origin) = (None, vec![0; self.0[0].shape().len()]);
        for slab in self.0 {
            let pieces =
                Subtotals::of_pieces(&measuring, &regions.next_numbered(slab)?, &origin, &[])?;
            totals.get_or_insert_with(|| pieces.emptied()).absorb(&pieces)?;
            origin[0] += slab.shape()[0];
        }
        regions.tabulate(totals.unwrap())
    }
}

/// Boxes within boxes, so that holes have islands, and islands have holes.
fn draw_boxes(rng: &mut Rng, [planes, rows, cols]: [usize; 3], pixels: &mut [i8]) {
    let ink = rng.i8(1..3);
    for _ in 0..rng.usize(..6) {
        let mut sides = [planes, rows, cols].map(|side| {
            let start = rng.usize(..=side / 3);
            start..rng.usize(start + (side - start) / 2..=side).max(start + 1)
        });
        for value in [ink, 0, ink, 0].into_iter().take(rng.usize(2..5)) {
            for plane in sides[0].clone() {
                for row in sides[1].clone() {
                    sides[2]
                        .clone()
                        .for_each(|col| pixels[(plane * rows + row) * cols + col] = value);
                }
            }
            for side in &mut sides[usize::from(planes == 1)..] {
                *side = side.start + 1..side.end.saturating_sub(1);
            }
        }
    }
    for _ in 0..rng.usize(..8) {
        pixels[rng.usize(..pixels.len())] = rng.i8(-1..3);
    }
}

fn any_scene(rng: &mut Rng) -> (Scene, Labeller) {
    let joining = rng.choice([Joining::Mask, Joining::ByValue, Joining::ByLabel]).unwrap();
    let volume = rng.bool();
    let sides = [if volume { rng.usize(1..13) } else { 1 }, rng.usize(1..20), rng.usize(1..80)];
    let (filled, mut last) = (rng.f32(), 0);
    let mut next = |_| {
        if rng.bool() {
            last = if rng.f32() < filled { [2, -1, 1][rng.usize(..3)] } else { 0 };
        }
        last
    };
    let mut pixels = Vec::from_iter((0..sides.iter().product()).map(&mut next));
    if rng.bool() {
        draw_boxes(rng, sides, &mut pixels);
    }
    let neighbours = *rng.choice(if volume { &[6, 18, 26][..] } else { &[4, 8] }).unwrap();
    let labeller = Labeller::new().connectivity(Connectivity::new(neighbours).unwrap());
    let missing = (rng.u8(..3) == 0).then(|| pixels.iter().map(|_| rng.u8(..12) == 0).collect());
    (Scene { shape: sides[usize::from(!volume)..].to_vec(), pixels, missing, joining }, labeller)
}

fn any_steps(rng: &mut Rng, joining: Joining) -> Steps {
    let mut maybe = |most: u64| (rng.u8(..4) == 0).then(|| rng.u64(..most));
    let mut steps = Steps::new().fill_holes(maybe(1).is_none()).drop_border(maybe(1).is_some());
    let limits: [fn(Steps, u64) -> Steps; 4] =
        [Steps::min_area, Steps::max_area, Steps::largest, Steps::max_hole];
    for (set, most) in limits.into_iter().zip([6, 200, 5, 12]) {
        if let Some(limit) = maybe(most) {
            steps = set(steps, limit);
        }
    }
    let tests = ["label!=2", "area>2", "centroid_row<5"].map(|test| test.parse().unwrap());
    let steps = tests.into_iter().filter(|_| maybe(2) == Some(0)).fold(steps, Steps::keep);
    match joining {
        Joining::Mask => steps,
        Joining::ByValue => maybe(3).into_iter().fold(steps, Steps::largest_per_value),
        Joining::ByLabel => steps.renumber(rng.bool()),
    }
}

fn check(scene: &Scene, labeller: Labeller, steps: &Steps, stops: &[usize]) {
    let whole = labeller.find(&scene.slab(0, scene.shape[0]), steps).unwrap();
    let starts = || [&0].into_iter().chain(stops);
    let slabs: Vec<_> =
        starts().zip(stops).map(|(&start, &stop)| scene.slab(start, stop)).collect();
    let mut streamed = scene.find(labeller, steps, &slabs);
    assert_eq!((streamed.found, streamed.count()), (whole.found.count(), whole.regions.count()));
    assert_eq!(streamed.dropped, whole.dropped);

    let mut labels = Vec::new();
    for slab in &slabs {
        let regions = streamed.next_numbered(slab).unwrap();
        let mut out = vec![u32::MAX; slab.shape().iter().product()];
        regions.paint_ids(&mut out, Order::RowMajor, 0).unwrap();
        labels.extend(out);
    }
    assert!(labels == whole.regions.to_vec::<u32>().unwrap());
    streamed.rewind();
    let table = Slabs(&slabs).tabulate(&mut streamed, Measuring::new()).unwrap();
    let expected = whole.regions.tabulate(&Measuring::new(), &[]).unwrap();
    assert_eq!(format!("{table:?}"), format!("{expected:?}"));

    if scene.joining != Joining::Mask {
        let (mut stamped, mut expected) = (scene.pixels.clone(), scene.pixels.clone());
        whole.regions.stamp(&mut expected, Order::RowMajor).unwrap();
        streamed.rewind();
        let mut rest = &mut stamped[..];
        for slab in &slabs {
            let pixels = rest.split_off_mut(..slab.shape().iter().product::<usize>()).unwrap();
            streamed.next(slab).unwrap().stamp(pixels, Order::RowMajor).unwrap();
        }
        assert!(stamped == expected);
    }
}

#[test]
fn any_steps_and_any_cuts() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let (scene, labeller) = any_scene(rng);
        let (steps, layers) = (any_steps(rng, scene.joining), scene.shape[0]);
        let mut stops: Vec<_> =
            (0..rng.usize(..2 * layers)).map(|_| rng.usize(..=layers)).chain([layers]).collect();
        stops.sort_unstable();
        check(&scene, labeller, &steps, &stops);
    }
}

#[test]
fn slabs_large_enough_for_threads() {
    let (rng, sides) = (&mut Rng::with_seed(2), [1, 1200, 1030]);
    let mut pixels = vec![0; sides.iter().product()];
    (0..5).for_each(|_| draw_boxes(rng, sides, &mut pixels));
    (0..3000).for_each(|_| pixels[rng.usize(..1200 * 1030)] = rng.i8(..3).max(0));
    let scene =
        Scene { shape: sides[1..].to_vec(), pixels, missing: None, joining: Joining::ByValue };
    let steps = Steps::new().fill_holes(true).min_area(2);
    check(&scene, Labeller::new().threads(2), &steps, &[50, 1150, 1200]);
}

#[test]
fn a_grid_that_changes_between_the_passes_is_an_error() {
    for joining in [Joining::Mask, Joining::ByLabel] {
        let [before, after] = [[1, 0, 0], [0, 0, 2]].map(|row| Scene {
            shape: vec![1, 3],
            pixels: row.to_vec(),
            missing: None,
            joining,
        });
        let mut regions = before.find(Labeller::new(), &Steps::new(), &[before.slab(0, 1)]);
        assert_eq!(regions.next(&after.slab(0, 1)).err(), Some(Error::Changed));
    }
}
