//! Maps for path-finding: made up in the styles of the Moving AI benchmarks, or read from theirs.

use std::path::Path;

use fastrand::Rng;
use isles::{Connectivity, Grid, Labeller};
use isles_io::text::moving_ai;

use crate::timing::Result;

const SIDE: usize = 1024;

pub struct Map {
    pub name: String,
    pub shape: [usize; 2],
    pub floor: Vec<bool>,
}

impl Map {
    /// The first cell of the largest area.
    pub fn start(&self) -> Result<[usize; 2]> {
        let floor = Grid::new(&self.floor, &self.shape)?.nonzero();
        let areas = Labeller::new().connectivity(Connectivity::FOUR).label(&floor)?;
        let sizes: Vec<u64> = areas.measure()?.iter().map(|area| area.area()).collect();
        let (_, first) = sizes.into_iter().zip(areas.first_pixels()?).max().ok_or("no floor")?;
        Ok([first / self.shape[1], first % self.shape[1]])
    }
}

pub fn in_folder(folder: &Path) -> Result<Vec<Map>> {
    let mut maps = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "map") {
            let text = std::fs::read_to_string(&path)?;
            let map = moving_ai::read(&text)?;
            let floor = map.cells.iter().map(|&tile| tile != 0).collect();
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            maps.push(Map { name, shape: map.shape, floor });
        }
    }
    maps.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(maps)
}

pub fn made_up() -> Vec<Map> {
    let rng = &mut Rng::with_seed(0);
    let maps = [
        ("terrain", obstacles(rng, 300, 30, |row, col| row.hypot(col))),
        (
            "streets",
            obstacles(rng, 700, 16, |row, col| {
                (row + 0.4 * col).abs().max((col - 0.4 * row).abs())
            }),
        ),
        ("random, 10% walls", (0..SIDE * SIDE).map(|_| rng.u8(..100) >= 10).collect()),
        ("random, 35% walls", (0..SIDE * SIDE).map(|_| rng.u8(..100) >= 35).collect()),
        ("rooms of 16", rooms(rng, 16, 1, 0.6)),
        ("maze, corridors of 8", rooms(rng, 9, 8, 0.0)),
    ];
    maps.into_iter()
        .map(|(name, floor)| Map { name: name.into(), shape: [SIDE; 2], floor })
        .collect()
}

/// Open ground with obstacles: the cells within some distance of a centre, by this `norm`.
fn obstacles(rng: &mut Rng, count: usize, size: usize, norm: fn(f32, f32) -> f32) -> Vec<bool> {
    let mut floor = vec![true; SIDE * SIDE];
    for _ in 0..count {
        let (centre, radius) = ([(); 2].map(|()| rng.usize(..SIDE)), rng.usize(size / 3..size));
        let [rows, cols] =
            centre.map(|at| at.saturating_sub(2 * radius)..SIDE.min(at + 2 * radius));
        for (row, col) in rows.flat_map(|row| cols.clone().map(move |col| (row, col))) {
            let distance = norm(row as f32 - centre[0] as f32, col as f32 - centre[1] as f32);
            floor[row * SIDE + col] &= distance > radius as f32;
        }
    }
    floor
}

/// A lattice of rooms with doorways: those of a random spanning tree, and a `share` of the others.
fn rooms(rng: &mut Rng, pitch: usize, doorway: usize, share: f32) -> Vec<bool> {
    let count = SIDE / pitch;
    let is_room = |at: usize| !at.is_multiple_of(pitch) && at < count * pitch;
    let mut floor: Vec<bool> =
        (0..SIDE * SIDE).map(|at| is_room(at / SIDE) && is_room(at % SIDE)).collect();
    let mut is_seen = vec![false; count * count];
    let mut pending = vec![([0, 0], [0, 0])];
    while let Some((from, to @ [row, col])) = pending.pop() {
        let is_new = !std::mem::replace(&mut is_seen[row * count + col], true);
        if from != to && (is_new || rng.f32() < share) {
            let corner = (row.max(from[0]) * SIDE + col.max(from[1])) * pitch;
            let (first, along) =
                (rng.usize(1..=pitch - doorway), if row == from[0] { SIDE } else { 1 });
            (first..first + doorway).for_each(|nth| floor[corner + nth * along] = true);
        }
        if is_new {
            let mut near = [
                [row.wrapping_sub(1), col],
                [row + 1, col],
                [row, col.wrapping_sub(1)],
                [row, col + 1],
            ];
            rng.shuffle(&mut near);
            let is_unseen = |&[row, col]: &[usize; 2]| {
                row < count && col < count && !is_seen[row * count + col]
            };
            pending.extend(near.into_iter().filter(is_unseen).map(|next| (to, next)));
        }
    }
    floor
}
