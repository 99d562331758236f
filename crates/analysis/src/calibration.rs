//! Putting somebody else's scores on our scale, or refusing them.

use crate::Score;

/// Engines of the last ten years lie within these factors of one another.
const FACTORS: [f64; 9] = [1.0, 0.85, 1.2, 0.7, 1.4, 0.6, 1.7, 0.5, 2.0];
/// The mean gap, in points, beyond which scores cannot be of this game.
const MAX_GAP: f64 = 5.0;
/// With fewer pairs, agreement may be luck.
const MIN_PAIRS: usize = 3;

/// The factor that takes the first score of each pair nearest to the second, if that is near enough.
pub(crate) fn trusted_factor(pairs: &[(Score, Score)]) -> Option<f64> {
    trusted_fit(pairs).map(|(factor, _)| factor)
}

/// That factor, and the mean gap that it leaves.
fn trusted_fit(pairs: &[(Score, Score)]) -> Option<(f64, f64)> {
    // Scores that never change are a placeholder, though they may suit a level game.
    if pairs.len() < MIN_PAIRS || pairs.iter().all(|pair| pair.0 == Score::Centipawns(0)) {
        return None;
    }
    let mean_gap = |factor: f64| {
        let gaps = pairs.iter().map(|(theirs, ours)| {
            (theirs.scaled(factor).win_points().get() - ours.win_points().get()).abs()
        });
        gaps.sum::<f64>() / pairs.len() as f64
    };
    let fits = FACTORS.into_iter().map(|factor| (factor, mean_gap(factor)));
    let (factor, gap) = fits.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (gap <= MAX_GAP).then_some((factor, gap))
}

/// If the pairs are not trusted, the one without which they would agree best and be trusted.
pub(crate) fn sole_dissenter(pairs: &[(Score, Score)]) -> Option<usize> {
    if trusted_fit(pairs).is_some() {
        return None;
    }
    let gap_without = |index: usize| {
        let (_, gap) = trusted_fit(&[&pairs[..index], &pairs[index + 1..]].concat())?;
        Some((index, gap))
    };
    let best = (0..pairs.len()).filter_map(gap_without).min_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(index, _)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_dissents_only_if_it_alone_spoils_the_agreement() {
        let dissenter = |ours: [i32; 4]| {
            let theirs = [20, -100, 300, 150].map(Score::Centipawns);
            sole_dissenter(&Vec::from_iter(theirs.into_iter().zip(ours.map(Score::Centipawns))))
        };
        assert_eq!(dissenter([25, -90, 280, 160]), None);
        assert_eq!(dissenter([25, -90, -200, 160]), Some(2));
        assert_eq!(dissenter([25, 300, -200, 160]), None);
    }
}
