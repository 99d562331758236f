//! The network, as its trainer needs it. None of this is part of the stable interface.
//!
//! A first layer sums up the position. Each move's own layer starts from that summary, and a small
//! top layer scores it. The summary also *aims*: it scores each man's departures and arrivals directly.

mod inputs;
mod men;

pub use inputs::{Choice, Inputs};
use inputs::{MOVE_INPUTS, POSITION_INPUTS};

/// A stored weight is a little-endian 16-bit multiple of one over this.
pub const STORED_ONE: f32 = 2_048.0;
/// Neurons that sum up the position.
pub const SUMMARY: usize = 192;
/// Neurons of each move.
pub const MOVE: usize = 96;
/// Neurons of the top layer.
pub const TOP: usize = 32;
const LANES: usize = 8;

/// Rows of `WIDTH` weights within the one list of all weights.
#[derive(Clone, Copy)]
pub struct Table<const WIDTH: usize> {
    start: usize,
    rows: usize,
}

impl<const WIDTH: usize> Table<WIDTH> {
    const fn after<const OTHER: usize>(other: Table<OTHER>, rows: usize) -> Self {
        Self { start: other.end(), rows }
    }

    const fn end(self) -> usize {
        self.start + self.rows * WIDTH
    }

    /// Where it lies in the list.
    pub fn span(self) -> std::ops::Range<usize> {
        self.start..self.end()
    }

    /// One row.
    #[inline(always)]
    pub fn row(self, weights: &[f32], row: usize) -> &[f32; WIDTH] {
        &weights[self.start..].as_chunks().0[row]
    }

    /// One row, to change.
    #[inline(always)]
    pub fn row_mut(self, weights: &mut [f32], row: usize) -> &mut [f32; WIDTH] {
        &mut weights[self.start..].as_chunks_mut().0[row]
    }
}

/// From the position's inputs to its summary.
pub const POSITION_TO_SUMMARY: Table<SUMMARY> = Table { start: 0, rows: POSITION_INPUTS };
/// From the summary to a move's score.
pub const AIMS: Table<SUMMARY> = Table::after(POSITION_TO_SUMMARY, 12 * 64);
/// From the summary to each move's neurons.
pub const SUMMARY_TO_MOVE: Table<MOVE> = Table::after(AIMS, SUMMARY);
/// From a move's inputs to its neurons.
pub const INPUT_TO_MOVE: Table<MOVE> = Table::after(SUMMARY_TO_MOVE, MOVE_INPUTS);
/// From a move's neurons to the top layer; the last row is the bias.
pub const MOVE_TO_TOP: Table<TOP> = Table::after(INPUT_TO_MOVE, MOVE + 1);
/// From the top layer to the score.
pub const TOP_TO_SCORE: Table<TOP> = Table::after(MOVE_TO_TOP, 1);
/// The number of weights.
pub const WEIGHTS: usize = TOP_TO_SCORE.end();

/// The neurons of one position, after their activation.
pub struct Activations {
    /// The summary.
    pub summary: [f32; SUMMARY],
    /// Each move's own and top neurons.
    pub moves: Vec<([f32; MOVE], [f32; TOP])>,
    /// Each move's probability.
    pub probabilities: Vec<f32>,
}

/// Adds `factor` times `terms` to `sums`.
#[inline(always)]
pub fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], factor: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

/// The inner product, summed in lanes so that it can use vector instructions.
#[inline(always)]
pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]))
}

/// The places of the neurons that fire, gathered without a branch; most do not.
#[inline(always)]
pub fn firing<const N: usize>(neurons: &[f32; N]) -> impl Iterator<Item = usize> + use<N> {
    let (mut places, mut count) = ([0u8; 256], 0u8);
    for (place, &neuron) in neurons.iter().enumerate() {
        places[usize::from(count)] = place as u8;
        count += u8::from(neuron > 0.0);
    }
    (0..usize::from(count)).map(move |at| places[at].into())
}

#[inline(always)]
fn rectify<const N: usize>(sums: &mut [f32; N]) {
    for sum in sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
}

/// Runs the network.
#[inline(always)]
pub fn forward(weights: &[f32], inputs: &Inputs) -> Activations {
    let mut summary = [0.0; SUMMARY];
    for &input in &inputs.position {
        add(&mut summary, POSITION_TO_SUMMARY.row(weights, input.into()), 1.0);
    }
    rectify(&mut summary);
    let mut shared = [0.0; MOVE];
    for neuron in firing(&summary) {
        add(&mut shared, SUMMARY_TO_MOVE.row(weights, neuron), summary[neuron]);
    }
    let mut moves = Vec::with_capacity(inputs.moves.len());
    let mut scores = Vec::with_capacity(inputs.moves.len());
    for choice in &inputs.moves {
        let mut own = shared;
        for &input in &inputs.of_moves[choice.inputs.clone()] {
            add(&mut own, INPUT_TO_MOVE.row(weights, input.into()), 1.0);
        }
        rectify(&mut own);
        let mut top = *MOVE_TO_TOP.row(weights, MOVE);
        for neuron in firing(&own) {
            add(&mut top, MOVE_TO_TOP.row(weights, neuron), own[neuron]);
        }
        rectify(&mut top);
        let mut aim = *AIMS.row(weights, choice.aims[0]);
        add(&mut aim, AIMS.row(weights, choice.aims[1]), 1.0);
        scores.push(dot(&top, TOP_TO_SCORE.row(weights, 0)) + dot(&summary, &aim));
        moves.push((own, top));
    }
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - highest).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    Activations { summary, moves, probabilities: scores }
}
