//! A few of the hidden neurons with all their weights: the work of one thread, within its cache.

use multiversion::multiversion;
use tabiya_search::layout::{BUCKETS, HEADS, INPUTS, OUTPUT_ONE};

use super::inputs::{BIAS_ROW, Batch, RUN, Step, Term};
use crate::descent::AdamW;

/// Neurons in a slice: as many as fit in the vector registers.
pub const WIDTH: usize = 64;
pub const FIRST_HEAD_ROW: usize = BIAS_ROW + 1;
/// Input weights, biases and output weights, in the order of the engine's file.
pub const ROWS: usize = FIRST_HEAD_ROW + 2 * HEADS;
pub const OPTIMISER: AdamW = AdamW { epsilon: 1e-5, weight_decay: 0.01 };
/// Keeps the engine's 16-bit products from overflowing.
const WEIGHT_LIMIT: f32 = 1.98;
const ZERO: Row = Row([0.0; WIDTH]);

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [f32; WIDTH]);

#[derive(Clone)]
pub struct Slice {
    pub weights: Vec<Row>,
    pub slopes: Vec<Row>,
    /// Adam's running means of the slopes and their squares: for each row, then for each input
    /// summed over the king buckets.
    moments: Vec<[Row; 2]>,
    /// This slice's share of the output for each sample of the last batch.
    pub outputs: Vec<[f32; RUN]>,
}

impl Slice {
    pub fn random(rng: &mut fastrand::Rng) -> Self {
        let mut row = |spread: f32| Row([(); WIDTH].map(|()| spread * (2.0 * rng.f32() - 1.0)));
        let mut weights = Vec::from_iter((0..INPUTS).map(|_| row(0.08))).repeat(BUCKETS);
        weights.extend((BIAS_ROW..ROWS).map(|_| row(0.03)));
        let moments = vec![[ZERO; 2]; ROWS + INPUTS];
        Self { weights, slopes: vec![ZERO; ROWS], moments, outputs: Vec::new() }
    }

    /// Everything that a checkpoint holds.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        self.weights.iter_mut().chain(self.moments.as_flattened_mut()).flat_map(|row| &mut row.0)
    }
}

/// Fills the slice's outputs.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn forward(slice: &mut Slice, batch: &Batch) {
    let Slice { weights, outputs, .. } = slice;
    let mut terms = &batch.terms[..];
    let mut neurons = [[ZERO; RUN]; 2];
    outputs.clear();
    for views in &batch.steps {
        for (steps, neurons) in views.iter().zip(&mut neurons) {
            terms = &terms[activate(weights, steps, terms, neurons)..];
        }
        let mut output = [0.0; RUN];
        for (sample, output) in output.iter_mut().enumerate() {
            let mut sums = [0.0_f32; 16];
            for (steps, neurons) in views.iter().zip(&neurons) {
                let head = &weights[FIRST_HEAD_ROW + usize::from(steps[sample].head_row)];
                let neurons = neurons[sample].0.as_chunks::<16>().0;
                for (neurons, head) in neurons.iter().zip(head.0.as_chunks::<16>().0) {
                    for lane in 0..16 {
                        sums[lane] =
                            (neurons[lane] * neurons[lane]).mul_add(head[lane], sums[lane]);
                    }
                }
            }
            *output = total(&sums);
        }
        outputs.push(output);
    }
}

/// Out of line, or the compiler gives up the wide vectors of the loop that feeds it.
#[inline(never)]
fn total(sums: &[f32; 16]) -> f32 {
    let four: [f32; 4] =
        std::array::from_fn(|at| (sums[at] + sums[at + 4]) + (sums[at + 8] + sums[at + 12]));
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Adds to the slice's slopes, given those of the loss with respect to each sample's output.
///
/// It works the neurons out again, which is quicker than fetching a whole batch of them from memory.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn backward(slice: &mut Slice, batch: &Batch, output_slopes: &[[f32; RUN]]) {
    let Slice { weights, slopes, .. } = slice;
    let mut rest = &batch.terms[..];
    let mut neurons = [ZERO; RUN];
    for (views, output_slopes) in batch.steps.iter().zip(output_slopes) {
        for steps in views {
            let mut terms;
            (terms, rest) = rest.split_at(activate(weights, steps, rest, &mut neurons));
            // A term reaches every later sample of its chain, so their slopes add up.
            let mut chain = ZERO;
            for ((step, neurons), &slope) in steps.iter().zip(&neurons).zip(output_slopes).rev() {
                let head_row = FIRST_HEAD_ROW + usize::from(step.head_row);
                let (head, mut head_slopes) = (weights[head_row], slopes[head_row]);
                for lane in 0..WIDTH {
                    let neuron = neurons.0[lane];
                    head_slopes.0[lane] = (slope * neuron).mul_add(neuron, head_slopes.0[lane]);
                    let unclipped = if neuron < 1.0 { neuron } else { 0.0 };
                    chain.0[lane] = (2.0 * slope * unclipped).mul_add(head.0[lane], chain.0[lane]);
                }
                slopes[head_row] = head_slopes;
                let own;
                (terms, own) = terms.split_at(terms.len() - usize::from(step.terms));
                for term in own {
                    add(&mut slopes[term.row()], &chain, term.sign());
                }
                if step.starts_over {
                    chain = ZERO;
                }
            }
        }
    }
}

/// Fills one side's clipped neurons for a run, and returns how many terms that took.
#[inline(always)]
fn activate(
    weights: &[Row],
    steps: &[Step; RUN],
    terms: &[Term],
    neurons: &mut [Row; RUN],
) -> usize {
    let (mut sums, mut used) = (ZERO, 0);
    for (step, neurons) in steps.iter().zip(neurons) {
        if step.starts_over {
            sums = ZERO;
        }
        for term in &terms[used..][..step.terms.into()] {
            add(&mut sums, &weights[term.row()], term.sign());
        }
        used += usize::from(step.terms);
        for lane in 0..WIDTH {
            neurons.0[lane] = sums.0[lane].clamp(0.0, 1.0);
        }
    }
    used
}

#[inline(always)]
fn add(sums: &mut Row, terms: &Row, sign: f32) {
    for lane in 0..WIDTH {
        sums.0[lane] = terms.0[lane].mul_add(sign, sums.0[lane]);
    }
}

/// Takes one step against the slopes, and zeroes them.
///
/// The king buckets are factorised: besides its own step, each takes one that all of them share,
/// so that a rare bucket learns from the common ones.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn descend(slice: &mut Slice, rate: f32) {
    for input in 0..INPUTS {
        let rows = (input..BIAS_ROW).step_by(INPUTS);
        let mut slopes = ZERO;
        for row in rows.clone() {
            add(&mut slopes, &slice.slopes[row], 1.0);
        }
        let shared = change(&ZERO, &slopes, &mut slice.moments[ROWS + input]);
        for row in rows {
            slice.step(row, &shared, 0.5, rate);
        }
    }
    for row in BIAS_ROW..ROWS {
        slice.step(row, &ZERO, 1.0, rate);
    }
}

impl Slice {
    /// Rounds the output weights as the engine's file does.
    pub fn round_heads(&mut self) {
        let one = f32::from(OUTPUT_ONE);
        for weight in self.weights[FIRST_HEAD_ROW..].iter_mut().flat_map(|row| &mut row.0) {
            *weight = (*weight * one).round() / one;
        }
    }

    #[inline(always)]
    fn step(&mut self, row: usize, shared: &Row, own_share: f32, rate: f32) {
        let slopes = std::mem::replace(&mut self.slopes[row], ZERO);
        let weights = &mut self.weights[row];
        let own = change(weights, &slopes, &mut self.moments[row]);
        for lane in 0..WIDTH {
            let change = own.0[lane].mul_add(own_share, shared.0[lane]);
            weights.0[lane] = (weights.0[lane] - rate * change).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
        }
    }
}

#[inline(always)]
fn change(weights: &Row, slopes: &Row, [means, squares]: &mut [Row; 2]) -> Row {
    let mut change = ZERO;
    for lane in 0..WIDTH {
        let (mean, square) = (&mut means.0[lane], &mut squares.0[lane]);
        change.0[lane] = OPTIMISER.change(weights.0[lane], slopes.0[lane], mean, square);
    }
    change
}
