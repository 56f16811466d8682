//! Times the fewest clicks with chords, on one thread, and the steps through a level beside a plain
//! breadth-first search.
//!
//! `cargo bench --bench games` uses random boards, and maps of 1024 x 1024 in the styles of the
//! Moving AI benchmarks. `cargo bench --bench games -- FOLDER` uses the `.map` files in a folder,
//! whose path must be absolute.

mod maps;
mod timing;

use std::collections::VecDeque;
use std::path::Path;

use fastrand::Rng;
use isles::{Connectivity, Grid};
use maps::Map;
use timing::{Result, median, timed};

fn main() -> Result<()> {
    match std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(folder) => steps(&maps::in_folder(Path::new(&folder))?),
        None => steps(&maps::made_up()).and_then(|()| chords()),
    }
}

fn chords() -> Result<()> {
    println!(
        "\n{:24} {:>9} {:>9} {:>11} {:>12}",
        "chords", "proved", "mean ms", "longest ms", "bounds apart"
    );
    for (shape @ [rows, cols], mines, boards) in
        [([16, 16], 40, 1000), ([16, 30], 99, 1000), ([20, 30], 130, 100), ([100, 100], 2062, 3)]
    {
        let (mut rng, mut times, mut proved, mut gap) = (Rng::with_seed(0), Vec::new(), 0, 0.0_f64);
        let mut board: Vec<bool> = (0..rows * cols).map(|cell| cell < mines).collect();
        for _ in 0..boards {
            rng.shuffle(&mut board);
            let (found, seconds) =
                timed(|| isles::mines(&Grid::new(&board, &shape)?.nonzero())?.chords());
            let found = found?;
            proved += usize::from(found.proved());
            gap = gap.max(1.0 - found.lower_bound() as f64 / found.clicks() as f64);
            times.push(seconds * 1e3);
        }
        println!(
            "{:24} {:>9} {:9.2} {:11.1} {:11.1}%",
            format!("{rows} x {cols}, {mines} mines"),
            format!("{proved}/{boards}"),
            times.iter().sum::<f64>() / f64::from(boards),
            times.iter().copied().fold(0.0, f64::max),
            100.0 * gap,
        );
    }
    Ok(())
}

/// The goal is the farthest cell, so that neither search can stop early. isles's time includes
/// labelling the floor.
fn steps(maps: &[Map]) -> Result<()> {
    println!("{:24} {:>9} {:>9} {:>13}", "steps", "steps", "isles ms", "plain / isles");
    let mut logarithms = 0.0;
    for map in maps {
        let (start, cols) = (map.start()?, map.shape[1]);
        let all = breadth_first(map, start);
        let reached = all.iter().enumerate().filter(|&(_, &steps)| steps != u32::MAX);
        let (goal, &farthest) = reached.max_by_key(|&(_, &steps)| steps).ok_or("no floor")?;
        let (mut ours, mut plain) = (Vec::new(), Vec::new());
        for _ in 0..31 {
            let (found, seconds) = timed(|| {
                let floor = Grid::new(&map.floor, &map.shape)?.nonzero();
                isles::reach(&floor, start, Connectivity::FOUR)?
                    .steps(&[[goal / cols, goal % cols]])
            });
            if found? != [Some(farthest.into())] {
                return Err("the searches disagree".into());
            }
            ours.push(seconds);
            plain.push(timed(|| breadth_first(map, start)).1);
        }
        let (ours, plain) = (median(ours), median(plain));
        println!("{:24} {farthest:9} {:9.2} {:13.1}", map.name, ours * 1e3, plain / ours);
        logarithms += (plain / ours).ln();
    }
    println!("{:44} {:13.1}", "geometric mean", (logarithms / maps.len() as f64).exp());
    Ok(())
}

fn breadth_first(map: &Map, start: [usize; 2]) -> Vec<u32> {
    let [rows, cols] = map.shape;
    let (mut steps, mut queue) = (vec![u32::MAX; rows * cols], VecDeque::from([start]));
    steps[start[0] * cols + start[1]] = 0;
    while let Some([row, col]) = queue.pop_front() {
        let next = steps[row * cols + col] + 1;
        let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        for [row, col] in [[up, col], [row, left], [row, col + 1], [row + 1, col]] {
            let at = row.wrapping_mul(cols).wrapping_add(col);
            if row < rows && col < cols && map.floor[at] && steps[at] == u32::MAX {
                steps[at] = next;
                queue.push_back([row, col]);
            }
        }
    }
    steps
}
