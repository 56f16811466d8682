//! The scene behind examples/dice.jpg.

use std::io;
use std::path::Path;

use super::die::Die;
use super::scene::{Scene, Table};

fn scene() -> Scene {
    let (white, ivory, ink) = ([242.0, 240.0, 234.0], [236.0, 220.0, 170.0], [24.0; 3]);
    let (red, black) = ([186.0, 30.0, 40.0], [30.0, 30.0, 34.0]);
    let dice = [
        (5, [118.0, 104.0], 0.35, white, ink),
        (3, [306.0, 86.0], -0.5, red, white),
        (6, [512.0, 122.0], 0.9, ivory, ink),
        (1, [206.0, 258.0], -0.2, white, red),
        (4, [410.0, 262.0], 0.55, black, white),
    ];
    let dice = dice.map(|(value, centre, angle, body, pip)| Die {
        angle,
        body,
        pip,
        pip_radius: if value == 1 { 0.3 } else { 0.18 },
        rounding: 0.3,
        lean: [(320.0 - centre[0]) / 800.0, (180.0 - centre[1]) / 800.0],
        shadow: [0.22, 0.28],
        glint: 0.35,
        ..Die::plain(value, centre, 84.0)
    });
    let table = Table::Wood([168.0, 118.0, 72.0]);
    Scene { table, light: [1.0, -0.08, -0.04], seed: 3, ..Scene::plain(640, 360, dice.into()) }
}

pub fn write(file: &Path) -> io::Result<()> {
    let scene = scene();
    let header = format!("P6 {} {} 255\n", scene.width, scene.height);
    std::fs::write(file, [header.into_bytes(), scene.render()].concat())
}
