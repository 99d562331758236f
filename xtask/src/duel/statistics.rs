//! What a match's results say. The two games of an opening are not independent, so pairs are the samples.

pub struct Statistics {
    pairs: f64,
    /// The first engine's score per game, from 0 to 1.
    mean: f64,
    /// Of a pair's mean score.
    variance: f64,
}

/// The log-likelihood ratio at which a test with 5% errors of both kinds ends: ln 19.
pub const SPRT_BOUND: f64 = 2.944;

fn elo(score: f64) -> f64 {
    -400.0 * (1.0 / score.clamp(0.0, 1.0) - 1.0).log10()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

impl Statistics {
    /// From each pair's mean score. Absent until the results vary.
    pub fn of(pairs: &[f64]) -> Option<Self> {
        let count = pairs.len() as f64;
        let mean = pairs.iter().sum::<f64>() / count;
        let variance = pairs.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / count;
        (variance > 0.0).then_some(Self { pairs: count, mean, variance })
    }

    /// The difference in Elo, and the ends of its 95% interval.
    pub fn elo(&self) -> [f64; 3] {
        let margin = 1.96 * (self.variance / self.pairs).sqrt();
        [self.mean, self.mean - margin, self.mean + margin].map(elo)
    }

    /// How much likelier a difference of `high` Elo is than one of `low`, in the normal approximation.
    pub fn log_likelihood_ratio(&self, low: f64, high: f64) -> f64 {
        let (low, high) = (expected_score(low), expected_score(high));
        self.pairs * (high - low) * (2.0 * self.mean - low - high) / (2.0 * self.variance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Worked by hand: a mean of 0.75 is 400 log 3 Elo, and its standard error is 0.25 / 10.
    #[test]
    fn a_hundred_pairs_at_three_quarters() {
        let statistics = Statistics::of(&[0.5, 1.0].repeat(50)).unwrap();
        assert_eq!(statistics.elo().map(f64::round), [191.0, 148.0, 240.0]);
        // The hypotheses score 0.5 and 0.75: 100 × 0.25 × 0.25 / (2 × 0.0625).
        assert!((statistics.log_likelihood_ratio(0.0, 400.0 * 3_f64.log10()) - 50.0).abs() < 1e-6);
        assert!(Statistics::of(&[0.5, 0.5]).is_none());
    }
}
