//! Seeded random grids, and what the reference makes of them.

use fastrand::Rng;
use isles::{Connectivity, Grid, Input, Labeller};
use isles_core::{Band, Lane, Selection};

use crate::reference::{self, Offset, Pixel};

#[derive(Clone, Debug)]
pub struct Case {
    pub shape: Pixel,
    pub volume: bool,
    pub by_value: bool,
    /// In row-major order. A mask holds only 0 and 1.
    pub values: Vec<u8>,
    pub offsets: Vec<Offset>,
    /// The same values in a random layout.
    pub memory: Vec<u8>,
    pub strides: [isize; 3],
    pub offset: usize,
}

/// Runs `test` on this many seeded cases, and names the seed of one that fails.
pub fn for_seeds(count: u64, test: impl Fn(&mut Rng)) {
    struct Seed(u64);
    impl Drop for Seed {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("failed with seed {}", self.0);
            }
        }
    }
    (0..count).map(Seed).for_each(|seed| test(&mut Rng::with_seed(seed.0)));
}

impl Case {
    /// A picture or a volume, as a mask or by value.
    pub fn any(rng: &mut Rng) -> Self {
        let (volume, by_value) = (rng.bool(), rng.bool());
        Self::new(rng, volume, by_value)
    }

    pub fn new(rng: &mut Rng, volume: bool, by_value: bool) -> Self {
        let long =
            if rng.bool() { rng.usize(1..20) } else { 64 * rng.usize(1..4) + rng.usize(0..5) - 2 };
        let mut shape = if volume {
            [rng.usize(1..8), rng.usize(1..8), long]
        } else {
            [1, rng.usize(1..40), long]
        };
        if rng.u8(..4) == 0 {
            shape.swap(usize::from(!volume), 2);
        }
        Self::of_shape(rng, shape, volume, by_value)
    }

    pub fn of_shape(rng: &mut Rng, shape: Pixel, volume: bool, by_value: bool) -> Self {
        let (density, classes) = (rng.f32() * 1.1, if by_value { rng.u8(1..4) } else { 1 });
        // Copying from the left or from above makes long runs and large regions.
        let sticky = rng.choice([0.0, 0.0, 0.6, 0.95]).unwrap();
        let mut values: Vec<u8> = Vec::new();
        for index in 0..shape.iter().product() {
            let back = rng.choice([1, shape[2], shape[1] * shape[2]]).unwrap();
            let fresh = if rng.f32() < density { rng.u8(1..=classes) } else { 0 };
            values.push(if index >= back && rng.f32() < sticky {
                values[index - back]
            } else {
                fresh
            });
        }
        let offsets = reference::offsets(rng.isize(1..=2 + isize::from(volume)), volume);
        let mut case = Self {
            shape,
            volume,
            by_value,
            values,
            offsets,
            memory: vec![],
            strides: [0; 3],
            offset: 0,
        };
        case.lay_out(rng);
        case
    }

    /// Stores the values in a random order of axes, with gaps and reversals.
    pub fn lay_out(&mut self, rng: &mut Rng) {
        self.offset = 0;
        let (mut axes, plain) = ([2, 1, 0], rng.bool());
        match rng.u8(..4) {
            0 => axes.reverse(),
            1 => rng.shuffle(&mut axes),
            _ => {}
        }
        let mut size = if plain { 1 } else { rng.usize(1..3) };
        for axis in axes {
            self.strides[axis] = size as isize;
            if !plain && rng.u8(..3) == 0 {
                self.strides[axis] *= -1;
                self.offset += size * (self.shape[axis] - 1);
            }
            size = size * self.shape[axis] + if plain { 0 } else { rng.usize(..3) };
        }
        self.memory = vec![1; size];
        for (index, &value) in self.values.iter().enumerate() {
            let pixel = reference::pixel(self.shape, index);
            let at: isize = (0..3).map(|axis| pixel[axis] as isize * self.strides[axis]).sum();
            self.memory[self.offset.strict_add_signed(at)] = value;
        }
    }

    /// Swaps the connectivity for any symmetric neighbourhood.
    pub fn with_any_neighbourhood(mut self, rng: &mut Rng) -> Self {
        let earlier =
            reference::offsets(3, self.volume).into_iter().filter(|&offset| offset < [0; 3]);
        self.offsets = earlier
            .filter(|_| rng.bool())
            .flat_map(|offset| [offset, offset.map(|by| -by)])
            .collect();
        self
    }

    /// Drops the planes of a picture from something with three axes.
    pub fn axes<'a, T>(&self, three: &'a [T; 3]) -> &'a [T] {
        &three[usize::from(!self.volume)..]
    }

    pub fn structure(&self) -> Vec<bool> {
        let cube =
            (0..27).map(|at| self.offsets.contains(&[at / 9 - 1, at / 3 % 3 - 1, at % 3 - 1]));
        if self.volume { cube.collect() } else { cube.skip(9).take(9).collect() }
    }

    pub fn labeller(&self) -> Labeller {
        Labeller::new().connectivity(Connectivity::from_structure(&self.structure()).unwrap())
    }

    pub fn grid(&self) -> Grid<'_, u8> {
        Grid::strided(&self.memory, self.axes(&self.shape), self.axes(&self.strides), self.offset)
            .unwrap()
    }

    pub fn input(&self) -> Input<'_> {
        if self.by_value { self.grid().by_value(Some(0)) } else { self.grid().nonzero() }
    }

    /// Samples that are laid out as `memory` is, for the engine.
    pub fn selection<'a, T: Lane>(&self, samples: &'a [T]) -> Selection<'a> {
        Selection {
            samples: T::erase(samples),
            offset: self.offset,
            strides: self.strides,
            shape: self.shape,
            volume: self.volume,
            band: Band { low: 0, high: 0, outside: true },
            by_value: self.by_value,
            no_data: vec![],
        }
    }

    pub fn labels(&self) -> Vec<u32> {
        reference::label(&self.values, self.shape, &self.offsets)
    }

    /// The labels of the background, with the complementary connectivity.
    pub fn background(&self, labels: &[u32]) -> Vec<u32> {
        let empty: Vec<u8> = labels.iter().map(|&label| u8::from(label == 0)).collect();
        let steps = if matches!(self.offsets.len(), 4 | 6) { 3 } else { 1 };
        reference::label(&empty, self.shape, &reference::offsets(steps, self.volume))
    }

    pub fn pixel(&self, index: usize) -> Pixel {
        reference::pixel(self.shape, index)
    }

    pub fn on_border(&self, index: usize) -> bool {
        let pixel = self.pixel(index);
        (usize::from(!self.volume)..3)
            .filter(|&axis| self.shape[axis] > 1 || self.shape == [1; 3])
            .any(|axis| pixel[axis] == 0 || pixel[axis] + 1 == self.shape[axis])
    }

    /// Row-major items in column-major order.
    pub fn column_major<T: Copy>(&self, items: &[T]) -> Vec<T> {
        let [planes, rows, cols] = self.shape;
        let index = |[col, row, plane]: Pixel| (plane * rows + row) * cols + col;
        (0..items.len())
            .map(|at| items[index(reference::pixel([cols, rows, planes], at))])
            .collect()
    }
}

/// The indices of each region's pixels.
pub fn members(labels: &[u32]) -> Vec<Vec<usize>> {
    let mut members = vec![vec![]; labels.iter().max().map_or(0, |&most| most as usize)];
    for (index, &label) in labels.iter().enumerate().filter(|&(_, &label)| label != 0) {
        members[label as usize - 1].push(index);
    }
    members
}

/// The labels of the regions that `keep` accepts, numbered afresh.
pub fn retain(labels: &[u32], keep: impl Fn(usize, &[usize]) -> bool) -> Vec<u32> {
    let mut kept = vec![0; labels.len()];
    let survivors =
        members(labels).into_iter().enumerate().filter(|(nth, pixels)| keep(*nth, pixels));
    for (label, (_, pixels)) in (1..).zip(survivors) {
        pixels.into_iter().for_each(|index| kept[index] = label);
    }
    kept
}
