//! Stacks of convolutions, as `scripts/train_dice` writes them.

use isles_core::{Result, filled, reserve};

use crate::convolve::{Convolution, LANES, Lanes};

/// Numbers by row, column and channel. Spare samples may follow them.
#[derive(Default)]
pub(crate) struct Maps {
    pub shape: [usize; 3],
    pub samples: Vec<f32>,
}

impl Maps {
    pub fn zeros(shape: [usize; 3]) -> Result<Self> {
        Ok(Self { shape, samples: filled(0.0, shape.iter().product())? })
    }

    /// The channels of one cell.
    pub fn at(&self, row: usize, col: usize) -> &[f32] {
        let [_, cols, channels] = self.shape;
        &self.samples[(row * cols + col) * channels..][..channels]
    }

    /// Leaves the samples meaningless.
    fn reshape(&mut self, shape: [usize; 3]) -> Result<&mut [f32]> {
        let length: usize = shape.iter().product();
        if let Some(more) = length.checked_sub(self.samples.len()) {
            reserve(&mut self.samples, more)?;
            self.samples.resize(length, 0.0);
        }
        self.shape = shape;
        Ok(&mut self.samples[..length])
    }

    /// Becomes `maps` with a border of zeros.
    fn pad(&mut self, maps: &Self, padding: usize) -> Result<()> {
        let [rows, cols, channels] = maps.shape;
        let shape = [rows + 2 * padding, cols + 2 * padding, channels];
        let samples = self.reshape(shape)?;
        samples.fill(0.0);
        let targets = samples.chunks_exact_mut(shape[1] * channels).skip(padding).take(rows);
        for (target, row) in targets.zip(maps.samples.chunks_exact(cols * channels)) {
            target[padding * channels..][..row.len()].copy_from_slice(row);
        }
        Ok(())
    }
}

/// It keeps its working memory, since faulting that in afresh would cost a third of the time.
pub(crate) struct Network {
    layers: Vec<Layer>,
    padded: Maps,
    output: Maps,
}

impl Network {
    /// Takes a stack from the front of one of this crate's files of weights.
    pub fn take(file: &mut &[u8]) -> Result<Self> {
        let layers = (0..take(file, 1)[0]).map(|_| Layer::take(file)).collect::<Result<_>>()?;
        Ok(Self { layers, padded: Maps::default(), output: Maps::default() })
    }

    pub fn run(&mut self, input: &Maps) -> Result<&Maps> {
        for (index, layer) in self.layers.iter().enumerate() {
            self.padded.pad(if index == 0 { input } else { &self.output }, layer.padding)?;
            layer.run(&self.padded, &mut self.output)?;
        }
        Ok(&self.output)
    }
}

struct Layer {
    kernel: usize,
    stride: usize,
    padding: usize,
    is_rectified: bool,
    weights: Vec<Lanes>,
    biases: Vec<Lanes>,
}

impl Layer {
    /// Six bytes of shape, a scale and a bias for each output, and the weights as signed bytes.
    fn take(file: &mut &[u8]) -> Result<Self> {
        let [kernel, stride, padding, inputs, outputs, rectified] =
            [(); 6].map(|()| usize::from(take(file, 1)[0]));
        let (groups, terms) = (outputs / LANES, kernel * kernel * inputs);
        let (mut scales, mut biases) =
            (filled([0.0; LANES], groups)?, filled([0.0; LANES], groups)?);
        for (scale, bias) in scales.as_flattened_mut().iter_mut().zip(biases.as_flattened_mut()) {
            [*scale, *bias] = [(); 2].map(|()| f32::from_le_bytes(take(file, 4).as_chunks().0[0]));
        }
        let mut weights = filled([0.0; LANES], groups * terms)?;
        for term in 0..terms {
            for (group, steps) in take(file, outputs).as_chunks::<LANES>().0.iter().enumerate() {
                weights[group * terms + term] =
                    std::array::from_fn(|lane| f32::from(steps[lane] as i8) * scales[group][lane]);
            }
        }
        Ok(Self { kernel, stride, padding, is_rectified: rectified == 1, weights, biases })
    }

    fn run(&self, padded: &Maps, output: &mut Maps) -> Result<()> {
        let [rows, cols, channels] = padded.shape;
        let windows = |side: usize| (side - self.kernel) / self.stride + 1;
        let output = output.reshape([windows(rows), windows(cols), self.biases.len() * LANES])?;
        let convolution = Convolution {
            input: &padded.samples,
            input_row: cols * channels,
            kernel_row: self.kernel * channels,
            steps: [self.stride * cols * channels, self.stride * channels],
            cols: windows(cols),
            weights: &self.weights,
            biases: &self.biases,
            floor: if self.is_rectified { 0.0 } else { f32::MIN },
        };
        convolution.run(output.as_chunks_mut().0);
        Ok(())
    }
}

fn take<'a>(file: &mut &'a [u8], count: usize) -> &'a [u8] {
    let (taken, rest) = file.split_at(count);
    *file = rest;
    taken
}
