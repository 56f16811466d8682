//! Breadth-first labelling, a pixel at a time. It shares nothing with the engine.

use std::collections::VecDeque;

pub type Pixel = [usize; 3];
pub type Offset = [isize; 3];

/// The offsets that move along at most `steps` axes.
pub fn offsets(steps: isize, volume: bool) -> Vec<Offset> {
    let cube = (0..27).map(|at| [at / 9 - 1, at / 3 % 3 - 1, at % 3 - 1]);
    let near = |offset: &Offset| (1..=steps).contains(&offset.iter().map(|by| by.abs()).sum());
    cube.filter(near).filter(|offset| volume || offset[0] == 0).collect()
}

pub fn pixel([_, rows, cols]: Pixel, index: usize) -> Pixel {
    [index / cols / rows, index / cols % rows, index % cols]
}

/// The indices of a pixel's neighbours within the grid.
pub fn neighbours(shape: Pixel, index: usize, offsets: &[Offset]) -> impl Iterator<Item = usize> {
    let from = pixel(shape, index);
    offsets.iter().filter_map(move |offset| {
        (0..3).try_fold(0, |index, axis| {
            let at = from[axis].checked_add_signed(offset[axis]).filter(|&at| at < shape[axis])?;
            Some(index * shape[axis] + at)
        })
    })
}

/// Labels the regions of equal value, with 0 as the background.
pub fn label(values: &[u8], shape: Pixel, offsets: &[Offset]) -> Vec<u32> {
    let (mut labels, mut count, mut queue) = (vec![0; values.len()], 0, VecDeque::new());
    for seed in 0..values.len() {
        if values[seed] == 0 || labels[seed] != 0 {
            continue;
        }
        count += 1;
        labels[seed] = count;
        queue.push_back(seed);
        while let Some(index) = queue.pop_front() {
            for next in neighbours(shape, index, offsets) {
                if labels[next] == 0 && values[next] == values[seed] {
                    labels[next] = count;
                    queue.push_back(next);
                }
            }
        }
    }
    labels
}
