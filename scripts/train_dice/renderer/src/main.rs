//! Renders photographs of dice: to train the networks on, and to measure them by.

mod canvas;
mod die;
mod example;
mod pattern;
mod scene;
mod snapshot;
mod solid;
#[cfg(test)]
mod tests;
mod training;

use std::io;
use std::ops::Range;
use std::path::Path;

use isles_photo::PhotoThrow;
use scene::{Kind, Scene};

const USAGE: &str = "expected `training FOLDER`, `example FILE.ppm` or `accuracy`";

/// The seeds of the figures in docs/dice-photos.md. Tune on others than these.
const HELD_OUT: Range<u64> = 1_000_000..1_000_200;

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [job, folder] if job == "training" => training::write_pictures(Path::new(folder)),
        [job, file] if job == "example" => example::write(Path::new(file)),
        [job] if job == "accuracy" => {
            println!("{:.1}% right", 100.0 * accuracy(HELD_OUT));
            Ok(())
        }
        _ => Err(io::Error::other(USAGE)),
    }
}

fn read(scene: &Scene) -> PhotoThrow {
    isles_photo::read(&scene.render(), [scene.height, scene.width, 3]).unwrap()
}

/// Prints a row for each kind of scene, and returns the share in which every die was read right.
fn accuracy(seeds: Range<u64>) -> f64 {
    let (mut right, mut all) = (0, 0);
    println!("{:10} {:>6} {:>14} {:>14}", "scenes", "right", "wrong, doubted", "wrong, sure");
    for kind in Kind::ALL {
        let mut counts = [0; 3];
        for scene in seeds.clone().map(|seed| Scene::random(kind, seed)) {
            let throw = read(&scene);
            let is_right = throw.pips() == scene.values();
            counts[if is_right { 0 } else { 1 + usize::from(throw.is_sure()) }] += 1;
        }
        println!("{:10} {:6} {:14} {:14}", format!("{kind:?}"), counts[0], counts[1], counts[2]);
        right += counts[0];
        all += counts.iter().sum::<u32>();
    }
    f64::from(right) / f64::from(all)
}
