//! The slope of the cross-entropy with respect to every weight.

use tabiya_opponent::network::*;

use super::corpus::Example;

/// A move less likely than this is passed over in most examples, and weighted up in the rest.
const NEGLIGIBLE: f32 = 0.01;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub loss: f64,
    pub matches: u32,
}

/// Scores the examples, and adds their slopes to `gradient` if there is one.
#[cfg_attr(
    target_arch = "x86_64",
    expect(unsafe_code, reason = "instructions are chosen at run time")
)]
pub fn learn(weights: &[f32], examples: &[Example], gradient: Option<&mut [f32]>) -> Tally {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(weights: &[f32], examples: &[Example], gradient: Option<&mut [f32]>) -> Tally {
            learn_each(weights, examples, gradient)
        }
        // SAFETY: AVX2 was detected.
        return unsafe { with_avx2(weights, examples, gradient) };
    }
    learn_each(weights, examples, gradient)
}

#[inline(always)]
fn learn_each(weights: &[f32], examples: &[Example], mut gradient: Option<&mut [f32]>) -> Tally {
    let (mut tally, mut inputs) = (Tally::default(), Inputs::default());
    let mut rng = fastrand::Rng::with_seed(examples.iter().map(|example| example.ply as u64).sum());
    for example in examples {
        let played = example.describe(&mut inputs);
        let neurons = forward(weights, &inputs);
        let mut slopes = neurons.probabilities.clone();
        tally.loss -= f64::from(slopes[played].max(1e-20).ln());
        tally.matches += u32::from(slopes.iter().all(|&other| other <= slopes[played]));
        if let Some(gradient) = gradient.as_deref_mut() {
            slopes[played] -= 1.0;
            for slope in slopes.iter_mut().filter(|slope| (0.0..NEGLIGIBLE).contains(*slope)) {
                *slope = if rng.f32() * NEGLIGIBLE < *slope { NEGLIGIBLE } else { 0.0 };
            }
            backward(weights, &inputs, &neurons, &slopes, gradient);
        }
    }
    tally
}

#[inline(always)]
fn mask<const N: usize>(slopes: &mut [f32; N], neurons: &[f32; N]) {
    for (slope, &neuron) in slopes.iter_mut().zip(neurons) {
        *slope = if neuron > 0.0 { *slope } else { 0.0 };
    }
}

/// `slopes` are those of the loss with respect to each move's score.
#[inline(always)]
fn backward(
    weights: &[f32],
    inputs: &Inputs,
    neurons: &Activations,
    slopes: &[f32],
    gradient: &mut [f32],
) {
    let (mut of_summary, mut of_shared) = ([0.0; SUMMARY], [0.0; MOVE]);
    for ((choice, (own, top)), &slope) in inputs.moves.iter().zip(&neurons.moves).zip(slopes) {
        if slope == 0.0 {
            continue;
        }
        for aim in choice.aims {
            add(&mut of_summary, AIMS.row(weights, aim), slope);
            add(AIMS.row_mut(gradient, aim), &neurons.summary, slope);
        }
        add(TOP_TO_SCORE.row_mut(gradient, 0), top, slope);
        let mut of_top = [0.0; TOP];
        add(&mut of_top, TOP_TO_SCORE.row(weights, 0), slope);
        mask(&mut of_top, top);
        add(MOVE_TO_TOP.row_mut(gradient, MOVE), &of_top, 1.0);
        let mut of_own = [0.0; MOVE];
        for neuron in firing(own) {
            of_own[neuron] = dot(&of_top, MOVE_TO_TOP.row(weights, neuron));
            add(MOVE_TO_TOP.row_mut(gradient, neuron), &of_top, own[neuron]);
        }
        for &input in &inputs.of_moves[choice.inputs.clone()] {
            add(INPUT_TO_MOVE.row_mut(gradient, input.into()), &of_own, 1.0);
        }
        add(&mut of_shared, &of_own, 1.0);
    }
    for neuron in firing(&neurons.summary) {
        of_summary[neuron] += dot(&of_shared, SUMMARY_TO_MOVE.row(weights, neuron));
        add(SUMMARY_TO_MOVE.row_mut(gradient, neuron), &of_shared, neurons.summary[neuron]);
    }
    mask(&mut of_summary, &neurons.summary);
    for &input in &inputs.position {
        add(POSITION_TO_SUMMARY.row_mut(gradient, input.into()), &of_summary, 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let weights = crate::human::random_weights();
        let mut inputs = Inputs::default();
        inputs.describe(None, &Default::default(), 1500);
        let loss = |weights: &[f32]| -forward(weights, &inputs).probabilities[3].ln();
        let neurons = forward(&weights, &inputs);
        let (mut slopes, mut gradient) = (neurons.probabilities.clone(), vec![0.0; WEIGHTS]);
        slopes[3] -= 1.0;
        backward(&weights, &inputs, &neurons, &slopes, &mut gradient);
        for table in crate::human::tables().map(|(span, _)| span) {
            let steepest =
                table.max_by(|&a, &b| gradient[a].abs().total_cmp(&gradient[b].abs())).unwrap();
            let [below, above] = [-0.002, 0.002].map(|shift| {
                let mut shifted = weights.clone();
                shifted[steepest] += shift;
                loss(&shifted)
            });
            assert!(
                ((above - below) / 0.004 / gradient[steepest] - 1.0).abs() < 0.05,
                "weight {steepest}"
            );
        }
    }
}
