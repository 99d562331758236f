//! The network in floating point: its loss, a step of learning, and the engine's file.

use anyhow::ensure;
use rayon::prelude::*;
use tabiya_search::layout::{CENTIPAWNS, HEADS, HIDDEN, HIDDEN_ONE, OUTPUT_ONE};

use super::{
    inputs::{Batch, RUN},
    slice::{self, FIRST_HEAD_ROW, OPTIMISER, ROWS, Slice, WIDTH},
};

/// The loss weighs the error in `sigmoid(centipawns / width)` for each width.
/// The narrow curve is what wins games; the wide one keeps +5 apart from +9, for the coach.
const CURVES: [(f32, f32); 2] = [(190.0, 1.0), (700.0, 0.5)];
/// The power to which errors are raised. It is above 2 as a search seeks out the largest of them.
const POWER: f32 = 2.5;

#[derive(Clone)]
pub struct Model {
    slices: Vec<Slice>,
    /// Each output layer's bias, and Adam's two running means for it.
    head_biases: [[f32; 3]; HEADS],
}

impl Model {
    pub fn random(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let slices = (0..HIDDEN / WIDTH).map(|_| Slice::random(&mut rng)).collect();
        Self { slices, head_biases: Default::default() }
    }

    /// Everything that a checkpoint holds.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        self.slices.iter_mut().flat_map(Slice::numbers).chain(self.head_biases.as_flattened_mut())
    }

    /// Returns the mean loss, and the slope of the summed loss with respect to each output.
    pub fn loss(&mut self, batch: &Batch) -> (f64, Vec<[f32; RUN]>) {
        self.slices.par_iter_mut().for_each(|slice| slice::forward(slice, batch));
        let sigmoid = |x: f32| 1.0 / (1.0 + (-x).exp());
        let mut loss = 0.0;
        let mut slopes = vec![[0.0; RUN]; batch.steps.len()];
        for (run, slopes) in slopes.iter_mut().enumerate() {
            for (sample, slope) in slopes.iter_mut().enumerate() {
                let predicted = self.centipawns(batch, run, sample);
                let wanted = f32::from(batch.centipawns[run][sample]);
                for (width, weight) in CURVES {
                    let chances = sigmoid(predicted / width);
                    let error = chances - sigmoid(wanted / width);
                    let weighted = weight * error * error.abs().powf(POWER - 2.0);
                    loss += f64::from(weighted * error);
                    *slope +=
                        POWER * weighted * chances * (1.0 - chances) * CENTIPAWNS as f32 / width;
                }
            }
        }
        (loss / (RUN * slopes.len()) as f64, slopes)
    }

    /// The score for one sample of the batch that was last passed forward.
    fn centipawns(&self, batch: &Batch, run: usize, sample: usize) -> f32 {
        let head = usize::from(batch.steps[run][0][sample].head_row / 2);
        let sum: f32 = self.slices.iter().map(|slice| slice.outputs[run][sample]).sum();
        (sum + self.head_biases[head][0]) * CENTIPAWNS as f32
    }

    /// Takes one step of AdamW, and returns the mean loss before it.
    pub fn learn(&mut self, batch: &Batch, rate: f32) -> f64 {
        let (loss, slopes) = self.loss(batch);
        self.slices.par_iter_mut().for_each(|slice| {
            slice::backward(slice, batch, &slopes);
            slice::descend(slice, rate);
        });
        let mut bias_slopes = [0.0; HEADS];
        for (step, slope) in
            batch.steps.iter().flat_map(|views| &views[0]).zip(slopes.as_flattened())
        {
            bias_slopes[usize::from(step.head_row / 2)] += slope;
        }
        for ([bias, mean, square], slope) in self.head_biases.iter_mut().zip(bias_slopes) {
            *bias -= rate * OPTIMISER.change(*bias, slope, mean, square);
        }
        loss
    }

    /// Rounds the output weights as the engine's file does.
    pub fn round_heads(&mut self) {
        self.slices.iter_mut().for_each(Slice::round_heads);
    }

    /// Visits the weights in the order of the engine's file, each with the integer that stands for 1.
    fn visit_weights(&mut self, mut visit: impl FnMut(&mut f32, f32)) {
        for row in 0..ROWS {
            let one = f32::from(if row < FIRST_HEAD_ROW { HIDDEN_ONE } else { OUTPUT_ONE });
            let weights = self.slices.iter_mut().flat_map(|slice| &mut slice.weights[row].0);
            weights.for_each(|weight| visit(weight, one));
        }
        for [bias, ..] in &mut self.head_biases {
            visit(bias, f32::from(HIDDEN_ONE * OUTPUT_ONE));
        }
    }

    /// The file that the engine embeds.
    pub fn quantised(&mut self) -> Vec<u8> {
        let mut file = Vec::new();
        self.visit_weights(|weight, one| {
            file.extend(((*weight * one).round() as i16).to_le_bytes())
        });
        file
    }

    /// Takes the weights of a file that [`Self::quantised`] wrote.
    pub fn set_weights(&mut self, file: &[u8]) -> anyhow::Result<()> {
        ensure!(file.len() == 2 * (ROWS * HIDDEN + HEADS), "it is not a network of this shape");
        let mut numbers = file.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
        self.visit_weights(|weight, one| *weight = f32::from(numbers.next().unwrap_or(0)) / one);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tabiya_search::layout::Perspective;

    use super::*;
    use crate::evaluation::{inputs::BIAS_ROW, sample::Sample};

    /// Small changes, a king that changes its bucket, and a position unlike the one before.
    fn samples() -> [Sample; RUN] {
        [
            "4k3/5ppp/8/8/8/8/PPP5/1K6 w",
            "4k3/5ppp/8/8/8/P7/1PP5/1K6 b",
            "4k3/5pp1/7p/8/8/P7/1PP5/1K6 w",
            "4k3/5pp1/7p/8/8/P7/KPP5/8 b",
            "3k4/5pp1/7p/8/8/P7/KPP5/8 w",
            "k7/8/8/8/8/8/P7/1K4R1 w",
            "k7/8/8/8/8/8/P5R1/1K6 b",
            "r1bq1rk1/pp2ppbp/1nnp2p1/8/2PP1B2/2N2N2/PP2BPPP/R2QK2R w",
        ]
        .map(|fen| Sample::from_fen(&format!("{fen} - -"), 300))
    }

    fn batch(runs: &[[Sample; RUN]]) -> Batch {
        let mut batch = Batch::default();
        batch.fill(runs);
        batch
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (mut model, together) = (Model::random(3), batch(&[samples()]));
        let (apart, _) = model.loss(&batch(&samples().map(|sample| [sample; RUN])));
        let (loss, slopes) = model.loss(&together);
        assert!((loss - apart).abs() < 1e-6);
        slice::backward(&mut model.slices[1], &together, &slopes);
        let own_pawn = Perspective::new(1, false).input(0, false, 8);
        for row in [own_pawn, BIAS_ROW, FIRST_HEAD_ROW + 2, FIRST_HEAD_ROW + 3] {
            let slopes = model.slices[1].slopes[row].0;
            let steepest =
                (0..WIDTH).max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs())).unwrap();
            let weight = model.slices[1].weights[row].0[steepest];
            let [above, below, _] = [0.01, -0.01, 0.0].map(|shift| {
                model.slices[1].weights[row].0[steepest] = weight + shift;
                model.loss(&together).0 * RUN as f64
            });
            let measured = (above - below) / 0.02;
            assert!((measured / f64::from(slopes[steepest]) - 1.0).abs() < 0.02, "row {row}");
        }
    }

    #[test]
    fn rounded_output_weights_are_the_files_and_stay_put() {
        let (mut model, mut reread) = (Model::random(3), Model::random(4));
        let heads = |model: &Model| {
            Vec::from_iter(model.slices[0].weights[FIRST_HEAD_ROW..].iter().map(|row| row.0))
        };
        reread.set_weights(&model.quantised()).unwrap();
        assert_ne!(heads(&model), heads(&reread));
        model.round_heads();
        model.learn(&batch(&[samples()]), 0.0002);
        model.round_heads();
        assert_eq!(heads(&model), heads(&reread));
    }

    #[test]
    fn learning_lowers_the_loss_and_survives_the_file() {
        let (mut model, batch) = (Model::random(3), batch(&[samples()]));
        let before = model.learn(&batch, 0.003);
        for _ in 0..3 {
            model.learn(&batch, 0.003);
        }
        let mut reread = Model::random(4);
        reread.set_weights(&model.quantised()).unwrap();
        assert!(reread.loss(&batch).0 < before / 2.0);
        assert!(reread.set_weights(&[0; 10]).is_err());
    }
}
