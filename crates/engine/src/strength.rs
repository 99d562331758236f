//! Playing weaker on request: a short search, then a choice that sometimes errs.

use std::ops::RangeInclusive;

use tabiya_analysis::Score;
use tabiya_search::{Limits, Variation};

pub(crate) const RATINGS: RangeInclusive<u32> = 1_000..=2_800;

pub(crate) fn restrict(limits: &mut Limits, rating: u32) {
    let nodes = (250.0 * ((f64::from(rating) - 1_000.0) / 260.0).exp2()) as u64;
    limits.nodes = Some(limits.nodes.map_or(nodes, |asked| asked.min(nodes)));
    limits.lines = limits.lines.max((2 + (RATINGS.end() - rating) / 250) as u8);
}

/// The index of the line to play. The lower the rating, the larger the losses that pass unnoticed.
pub(crate) fn choose(lines: &[Variation], rating: u32, rng: &mut fastrand::Rng) -> usize {
    let spread = 150.0 * ((1_000.0 - f64::from(rating)) / 450.0).exp2();
    let mut appeal = |line: &Variation| match line.score {
        Score::Centipawns(cp) => {
            f64::from(cp) - spread * (-rng.f64().max(f64::MIN_POSITIVE).ln()).ln()
        }
        Score::Mate(moves) => 1e6 / f64::from(moves),
    };
    let appeals: Vec<f64> = lines.iter().map(&mut appeal).collect();
    (0..lines.len()).max_by(|&a, &b| appeals[a].total_cmp(&appeals[b])).unwrap_or(0)
}
