//! The network in floating point: its forward and backward passes, and its quantisation.

use tabiya_search::layout::{CENTIPAWNS, HEADS, HIDDEN, HIDDEN_ONE, INPUTS, OUTPUT_ONE};

use crate::{
    inputs::{Change, changes},
    sample::{self, Sample},
};

const BIAS_ROW: usize = INPUTS;
const FIRST_HEAD_ROW: usize = INPUTS + 1;
/// Its first entries are the output biases.
const HEAD_BIAS_ROW: usize = FIRST_HEAD_ROW + 2 * HEADS;
/// Keeps the engine's 16-bit products from overflowing.
pub const WEIGHT_LIMIT: f32 = 1.98;
/// Neurons summed at once: as many as fit in the vector registers.
const BLOCK: usize = 64;
const LANES: usize = 8;
/// Samples that take each block of the weights in turn, while it is in the cache.
const TILE: usize = 512;

#[derive(Clone)]
#[repr(C, align(64))]
pub struct Row(pub [f32; HIDDEN], CacheLine);

/// Padding: at a stride of a power of two, rows would all compete for the same cache sets.
type CacheLine = [u8; 64];

const ZERO_ROW: Row = Row([0.0; HIDDEN], [0; 64]);

/// One number for each weight, in the order of the engine's file.
#[derive(Clone)]
pub struct Parameters(pub Vec<Row>);

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

impl Parameters {
    pub fn zero() -> Self {
        Self(vec![ZERO_ROW; HEAD_BIAS_ROW + 1])
    }

    pub fn random(rng: &mut fastrand::Rng) -> Self {
        let mut parameters = Self::zero();
        for (index, row) in parameters.0[..HEAD_BIAS_ROW].iter_mut().enumerate() {
            let spread = if index < FIRST_HEAD_ROW { 0.08 } else { 0.03 };
            row.0.fill_with(|| spread * (2.0 * rng.f32() - 1.0));
        }
        parameters
    }

    pub fn numbers(&self) -> impl Iterator<Item = &f32> {
        self.0.iter().flat_map(|row| &row.0)
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.0.iter_mut().flat_map(|row| &mut row.0)
    }

    /// Returns the summed squared error in winning chances, and adds its slope to `gradient`.
    #[cfg_attr(
        target_arch = "x86_64",
        expect(unsafe_code, reason = "instructions are chosen at run time")
    )]
    pub fn learn(&self, samples: &[Sample], gradient: &mut Self) -> f64 {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
        {
            #[target_feature(enable = "avx2,popcnt,bmi1")]
            fn with_avx2(
                weights: &Parameters,
                samples: &[Sample],
                gradient: &mut Parameters,
            ) -> f64 {
                weights.learn_each(samples, gradient)
            }
            // SAFETY: all three were detected.
            return unsafe { with_avx2(self, samples, gradient) };
        }
        self.learn_each(samples, gradient)
    }

    #[inline(always)]
    fn learn_each(&self, samples: &[Sample], gradient: &mut Self) -> f64 {
        let mut loss = 0.0;
        // Indexed by block and side, then by sample.
        let mut hidden = vec![[[0.0; BLOCK]; TILE]; 2 * HIDDEN / BLOCK];
        let mut views = [Vec::new(), Vec::new()];
        let passes = || (0..HIDDEN / BLOCK).flat_map(|block| [(0, block), (1, block)]);
        for tile in samples.chunks(TILE) {
            changes(tile, &mut views);
            let mut outputs = [[0.0; LANES]; TILE];
            for ((side, block), neurons) in passes().zip(&mut hidden) {
                self.forward(side, block, &views[side], neurons, &mut outputs);
            }
            let mut slopes = [0.0; TILE];
            for (index, sample) in tile.iter().enumerate() {
                let head = views[0][index].head;
                let predicted =
                    sigmoid(outputs[index].iter().sum::<f32>() + self.0[HEAD_BIAS_ROW].0[head]);
                let error =
                    predicted - sigmoid(f32::from(sample::centipawns(sample)) / CENTIPAWNS as f32);
                loss += f64::from(error * error);
                slopes[index] = 2.0 * error * predicted * (1.0 - predicted);
                gradient.0[HEAD_BIAS_ROW].0[head] += slopes[index];
            }
            for ((side, block), neurons) in passes().zip(&hidden) {
                self.backward(side, block, &views[side], neurons, &slopes, gradient);
            }
        }
        loss
    }

    /// Fills one block of one side's clipped neurons, and adds their share to the outputs.
    #[inline(always)]
    fn forward(
        &self,
        side: usize,
        block: usize,
        changes: &[Change],
        neurons: &mut [[f32; BLOCK]; TILE],
        outputs: &mut [[f32; LANES]; TILE],
    ) {
        let mut sums = [0.0; BLOCK];
        for ((change, neurons), output) in changes.iter().zip(neurons).zip(outputs) {
            if change.starts_over {
                sums = *self.block(BIAS_ROW, block);
            }
            for &input in change.added() {
                add(&mut sums, self.block(input.into(), block), 1.0);
            }
            for &input in change.removed() {
                add(&mut sums, self.block(input.into(), block), -1.0);
            }
            *neurons = sums;
            let weights =
                self.block(FIRST_HEAD_ROW + 2 * change.head + side, block).as_chunks::<LANES>().0;
            for (neurons, weights) in neurons.as_chunks_mut::<LANES>().0.iter_mut().zip(weights) {
                for lane in 0..LANES {
                    neurons[lane] = neurons[lane].clamp(0.0, 1.0);
                    output[lane] += neurons[lane] * neurons[lane] * weights[lane];
                }
            }
        }
    }

    /// `output_slopes` are those of the loss with respect to each sample's output.
    #[inline(always)]
    fn backward(
        &self,
        side: usize,
        block: usize,
        changes: &[Change],
        neurons: &[[f32; BLOCK]; TILE],
        output_slopes: &[f32; TILE],
        gradient: &mut Self,
    ) {
        // A change reaches every later sample of its chain, so their slopes add up.
        let mut chain = [0.0; BLOCK];
        for ((change, neurons), &slope) in changes.iter().zip(neurons).zip(output_slopes).rev() {
            let head_row = FIRST_HEAD_ROW + 2 * change.head + side;
            let (weights, head_slopes) =
                (self.block(head_row, block), gradient.block_mut(head_row, block));
            accumulate(&mut chain, head_slopes, neurons, weights, slope);
            let slopes = chain;
            for &input in change.added() {
                add(gradient.block_mut(input.into(), block), &slopes, 1.0);
            }
            for &input in change.removed() {
                add(gradient.block_mut(input.into(), block), &slopes, -1.0);
            }
            if change.starts_over {
                add(gradient.block_mut(BIAS_ROW, block), &slopes, 1.0);
                chain = [0.0; BLOCK];
            }
        }
    }

    #[inline(always)]
    fn block(&self, row: usize, block: usize) -> &[f32; BLOCK] {
        &self.0[row].0.as_chunks().0[block]
    }

    #[inline(always)]
    fn block_mut(&mut self, row: usize, block: usize) -> &mut [f32; BLOCK] {
        &mut self.0[row].0.as_chunks_mut().0[block]
    }

    /// The file that the engine embeds.
    pub fn quantised(&self) -> Vec<u8> {
        let scaled = self.numbers().take(HEAD_BIAS_ROW * HIDDEN + HEADS).enumerate().map(
            |(index, number)| {
                let one = match index / HIDDEN {
                    ..FIRST_HEAD_ROW => HIDDEN_ONE,
                    HEAD_BIAS_ROW => HIDDEN_ONE * OUTPUT_ONE,
                    _ => OUTPUT_ONE,
                };
                (number * f32::from(one)).round() as i16
            },
        );
        scaled.flat_map(i16::to_le_bytes).collect()
    }
}

#[inline(always)]
fn add(sums: &mut [f32; BLOCK], terms: &[f32; BLOCK], sign: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += sign * term;
    }
}

/// Adds one sample's slopes for the neurons' sums and for their output weights.
#[inline(always)]
fn accumulate(
    sum_slopes: &mut [f32; BLOCK],
    weight_slopes: &mut [f32; BLOCK],
    neurons: &[f32; BLOCK],
    weights: &[f32; BLOCK],
    output_slope: f32,
) {
    for lane in 0..BLOCK {
        let scaled = output_slope * neurons[lane];
        weight_slopes[lane] += scaled * neurons[lane];
        let unclipped = 2.0 * scaled * weights[lane];
        sum_slopes[lane] += if neurons[lane] < 1.0 { unclipped } else { 0.0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        // The second follows from the first by a small change, and the third does not.
        let samples = [
            "4k3/5ppp/8/8/8/8/PPP5/1K6 w",
            "4k3/5ppp/8/8/8/P7/1PP5/1K6 w",
            "k7/8/8/8/8/8/P7/1K4R1 w",
        ]
        .map(|fen| sample::pack(&format!("{fen} - -").parse().unwrap(), 300));
        let weights = Parameters::random(&mut fastrand::Rng::with_seed(3));
        let mut gradient = Parameters::zero();
        let loss = weights.learn(&samples, &mut gradient);
        let one_by_one: f64 =
            samples.chunks(1).map(|one| weights.learn(one, &mut Parameters::zero())).sum();
        assert!((loss - one_by_one).abs() < 1e-5);
        let own_pawn = tabiya_search::layout::input(0, false, 8, 0);
        for row in [own_pawn, BIAS_ROW, FIRST_HEAD_ROW, FIRST_HEAD_ROW + 1, HEAD_BIAS_ROW] {
            let slopes = &gradient.0[row].0;
            let steepest =
                (0..HIDDEN).max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs())).unwrap();
            let loss_at = |shift: f32| {
                let mut shifted = weights.clone();
                shifted.0[row].0[steepest] += shift;
                shifted.learn(&samples, &mut Parameters::zero())
            };
            let measured = (loss_at(0.01) - loss_at(-0.01)) / 0.02;
            assert!((measured / f64::from(slopes[steepest]) - 1.0).abs() < 0.02, "row {row}");
        }
    }
}
