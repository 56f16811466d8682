//! The convolution that takes nearly all of the time, compiled for each instruction set.
//!
//! Every sum is taken in the same order and with no fused steps, so the processor never changes a
//! result.

/// The output channels that are summed side by side. Every layer has a multiple of this.
pub(crate) const LANES: usize = 16;
pub(crate) type Lanes = [f32; LANES];

/// One layer's work on maps whose border is already padded.
pub(crate) struct Convolution<'a> {
    /// By row, column and channel.
    pub input: &'a [f32],
    /// The samples in a row of the input, and in a row of the kernel.
    pub input_row: usize,
    pub kernel_row: usize,
    /// The samples from one window to the next below it, and to the next beside it.
    pub steps: [usize; 2],
    /// The columns of the output.
    pub cols: usize,
    /// By group of output channels, and then in the order of a window's samples.
    pub weights: &'a [Lanes],
    pub biases: &'a [Lanes],
    /// Lower sums are raised to this.
    pub floor: f32,
}

impl Convolution<'_> {
    /// Fills `output` by row, column and group of channels.
    #[allow(unsafe_code)]
    pub fn run(&self, output: &mut [Lanes]) {
        #[cfg(target_arch = "x86_64")]
        if isles_core::SimdLevel::allows("avx512") && is_x86_feature_detected!("avx512f") {
            // SAFETY: The processor has the one feature that the function is compiled for.
            return unsafe { self.run_avx512(output) };
        } else if isles_core::SimdLevel::allows("avx2") && is_x86_feature_detected!("avx") {
            // SAFETY: Likewise.
            return unsafe { self.run_avx(output) };
        }
        self.run_by::<2>(output);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    fn run_avx512(&self, output: &mut [Lanes]) {
        self.run_by::<9>(output);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx")]
    fn run_avx(&self, output: &mut [Lanes]) {
        self.run_by::<5>(output);
    }

    /// Works on as many windows at once as the registers hold sums for.
    #[inline(always)]
    fn run_by<const WINDOWS: usize>(&self, output: &mut [Lanes]) {
        let groups = self.biases.len();
        let (last, terms) = (output.len() / groups - 1, self.weights.len() / groups);
        for (block, output) in output.chunks_mut(WINDOWS * groups).enumerate() {
            let starts: [usize; WINDOWS] = std::array::from_fn(|nth| {
                let window = last.min(block * WINDOWS + nth);
                window / self.cols * self.steps[0] + window % self.cols * self.steps[1]
            });
            for (group, weights) in self.weights.chunks_exact(terms).enumerate() {
                let mut sums = [self.biases[group]; WINDOWS];
                for (row, weights) in weights.chunks_exact(self.kernel_row).enumerate() {
                    let mut samples = [self.input; WINDOWS];
                    for nth in 0..WINDOWS {
                        samples[nth] =
                            &self.input[starts[nth] + row * self.input_row..][..weights.len()];
                    }
                    for (term, weights) in weights.iter().enumerate() {
                        for nth in 0..WINDOWS {
                            sums[nth] = add_product(sums[nth], weights, samples[nth][term]);
                        }
                    }
                }
                for (output, sums) in output.chunks_exact_mut(groups).zip(sums) {
                    for (output, sum) in output[group].iter_mut().zip(sums) {
                        *output = if sum > self.floor { sum } else { self.floor };
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_product(mut sums: Lanes, weights: &Lanes, sample: f32) -> Lanes {
    for lane in 0..LANES {
        sums[lane] += weights[lane] * sample;
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_size_gives_the_plain_sums() {
        let number = |index: usize| (index * 7919 % 101) as f32 / 7.0 - 7.0;
        // 9 by 9 cells of 2 channels, a kernel of 3 by 3 at steps of 2, and 2 groups of outputs.
        let input: Vec<f32> = (0..9 * 9 * 2).map(number).collect();
        let lanes = |at: usize| std::array::from_fn(|lane| number(at * LANES + lane));
        let weights: Vec<Lanes> = (0..2 * 18).map(lanes).collect();
        let biases = [lanes(40), lanes(41)];
        let plain = |at: usize, lane: usize| {
            let (start, group) = (at / 8 * 36 + at / 2 % 4 * 4, at % 2);
            let products = (0..18).map(|term| {
                weights[group * 18 + term][lane] * input[start + term / 6 * 18 + term % 6]
            });
            products.fold(biases[group][lane], |sum, product| sum + product).max(0.0)
        };
        let wanted: [Lanes; 32] =
            std::array::from_fn(|at| std::array::from_fn(|lane| plain(at, lane)));
        let convolution = Convolution {
            input: &input,
            input_row: 18,
            kernel_row: 6,
            steps: [36, 4],
            cols: 4,
            weights: &weights,
            biases: &biases,
            floor: 0.0,
        };
        for run in [Convolution::run, Convolution::run_by::<2>, Convolution::run_by::<5>] {
            let mut output = [[0.0; LANES]; 32];
            run(&convolution, &mut output);
            assert_eq!(output, wanted);
        }
    }
}
