//! Writes the pictures that scripts/train_dice learns from, each with the truth about its dice.

use std::f32::consts::TAU;
use std::io;
use std::path::Path;

use fastrand::Rng;
use glam::Vec2;

use super::canvas::between;
use super::die::{Die, pip_places};
use super::scene::{Kind, Scene};
use super::snapshot::{SIDE, Snapshot};
use super::solid::Solid;

/// One picture in this many is a flat [`Scene`]. Tests take their seeds from a million up.
const FLAT_EVERY: u64 = 5;
const PICTURES: u64 = 25_000;

/// A line of numbers: the width of a die, the radius of its pips, and as x and y the centre of its
/// top face, 64 points of its outline, and its pips.
fn truth(
    [width, radius]: [f32; 2],
    centre: Vec2,
    covers: impl Fn(Vec2) -> bool,
    pips: impl Iterator<Item = Vec2>,
) -> String {
    let outline = (0..64).map(|ray| {
        let steps = (0..9).map(|halvings| {
            Vec2::from_angle(ray as f32 * TAU / 64.0) * width / (1 << halvings) as f32
        });
        steps.fold(centre, |point, step| if covers(point + step) { point + step } else { point })
    });
    let points = [Vec2::new(width, radius), centre].into_iter().chain(outline).chain(pips);
    points.map(|point| format!("{:.2} {:.2} ", point.x, point.y)).chain(["\n".into()]).collect()
}

fn flat_truth(die: &Die) -> String {
    let (half, centre) = (die.width / 2.0, Vec2::from(die.centre));
    let step = Vec2::from_angle(die.angle) * half * die.pip_spacing;
    truth(
        [die.width, half * die.pip_radius],
        centre,
        |point| die.colour(die.local((point - centre).into())).is_some(),
        pip_places(die.value).map(|place| centre + step.rotate(place.into())),
    )
}

fn solid_truth(Snapshot { camera, .. }: &Snapshot, die: &Solid) -> String {
    let (top, value) = (die.on_top(Vec2::ZERO), die.values[0]);
    let half = die.half_width * camera.zoom(top);
    truth(
        [2.0 * half, half * die.pip_radius(value)],
        camera.pixel(top),
        |point| die.hit(camera.place, camera.ray(point)).is_some(),
        die.pips(value).map(|pip| camera.pixel(die.on_top(pip))),
    )
}

/// A small flat scene. Some are as crisp as drawings, with unusual values and a tight frame.
fn flat_scene(seed: u64) -> Scene {
    let rng = &mut Rng::with_seed(seed);
    // Dice that touch are the hardest, and come up three times as often as another kind.
    let kind = Kind::ALL.get(rng.usize(..Kind::ALL.len() + 2)).unwrap_or(&Kind::Touching);
    let mut scene = Scene::random(*kind, seed);
    let factor =
        (between(rng, 30.0, 50.0) / scene.dice.first().map_or(80.0, |die| die.width)).min(1.0);
    let is_drawing = rng.u8(..4) == 0;
    let margin =
        if is_drawing { between(rng, 0.0, 0.2) * factor * scene.height as f32 } else { 0.0 };
    let shape = [scene.width, scene.height].map(|side| side as f32 * factor - 2.0 * margin);
    [scene.width, scene.height] = shape.map(|side| side as usize);
    scene.blur = (scene.blur * factor).max(0.3);
    for die in &mut scene.dice {
        (die.centre, die.width) = (die.centre.map(|at| at * factor - margin), die.width * factor);
    }
    if is_drawing {
        (scene.noise, scene.crumbs, scene.blur) = (0.0, 0, 0.3);
        for die in &mut scene.dice {
            let rounding = die.rounding * between(rng, -0.5, 1.0).max(0.0);
            let (value, shadow) = (rng.usize(..=9), if rng.bool() { [9.0; 2] } else { die.shadow });
            *die = Die { value, rounding, shadow, lean: [0.0; 2], dirt: Vec::new(), ..die.clone() };
            die.pip_radius = die.pip_radius.min(0.22);
        }
    }
    scene.dice.retain(|die| (0..2).all(|axis| (0.0..shape[axis]).contains(&die.centre[axis])));
    scene
}

fn write_picture(folder: &Path, seed: u64) -> io::Result<()> {
    let (shape, pixels, truth): (_, _, String) = if seed.is_multiple_of(FLAT_EVERY) {
        let scene = flat_scene(seed);
        ([scene.width, scene.height], scene.render(), scene.dice.iter().map(flat_truth).collect())
    } else {
        let snapshot = Snapshot::random(seed);
        let dice = snapshot.solids.iter().filter(|solid| solid.is_die());
        ([SIDE; 2], snapshot.render(), dice.map(|die| solid_truth(&snapshot, die)).collect())
    };
    let header = format!("P6 {} {} 255\n", shape[0], shape[1]).into_bytes();
    std::fs::write(folder.join(format!("{seed}.ppm")), [header, pixels].concat())?;
    std::fs::write(folder.join(format!("{seed}.txt")), truth)
}

/// They take 5 GB.
pub fn write_pictures(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let threads = std::thread::available_parallelism()?.get();
    std::thread::scope(|scope| {
        let seeds = |first: usize| (first as u64..PICTURES).step_by(threads);
        let work = move |first| seeds(first).try_for_each(|seed| write_picture(folder, seed));
        let workers: Vec<_> = (0..threads).map(|first| scope.spawn(move || work(first))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().unwrap())
    })
}
