//! Playing weaker on request: a short search, then a choice that sometimes errs.

use std::ops::RangeInclusive;

use tabiya_analysis::Score;
use tabiya_search::{Limits, Variation};

pub(crate) const RATINGS: RangeInclusive<u32> = 1_000..=2_800;

/// How the engine plays at one rating.
struct Level {
    rating: u32,
    nodes: f64,
    /// The moves that it chooses among.
    lines: u8,
    /// The centipawns by which its view of a move is typically off.
    spread: f64,
}

/// Those from 1400 to 2600 are matched against Stockfish's levels, and the outer two continue the trend.
const LEVELS: [Level; 6] = [
    Level { rating: 1_000, nodes: 300.0, lines: 9, spread: 150.0 },
    Level { rating: 1_400, nodes: 800.0, lines: 7, spread: 78.0 },
    Level { rating: 1_800, nodes: 2_000.0, lines: 5, spread: 48.0 },
    Level { rating: 2_200, nodes: 17_000.0, lines: 3, spread: 10.0 },
    Level { rating: 2_600, nodes: 150_000.0, lines: 2, spread: 4.0 },
    Level { rating: 2_800, nodes: 400_000.0, lines: 2, spread: 2.5 },
];

impl Level {
    /// Interpolates by ratio, as each doubling of nodes is worth about as much as the last.
    fn at(rating: u32) -> Self {
        let above =
            LEVELS.partition_point(|level| level.rating < rating).clamp(1, LEVELS.len() - 1);
        let (low, high) = (&LEVELS[above - 1], &LEVELS[above]);
        let share = f64::from(rating - low.rating) / f64::from(high.rating - low.rating);
        let between = |low: f64, high: f64| low * (high / low).powf(share);
        Self {
            rating,
            nodes: between(low.nodes, high.nodes),
            lines: between(low.lines.into(), high.lines.into()).round() as u8,
            spread: between(low.spread, high.spread),
        }
    }
}

pub(crate) fn restrict(limits: &mut Limits, rating: u32) {
    let level = Level::at(rating);
    let nodes = level.nodes as u64;
    limits.nodes = Some(limits.nodes.map_or(nodes, |asked| asked.min(nodes)));
    limits.lines = limits.lines.max(level.lines);
}

/// The index of the line to play. The lower the rating, the larger the losses that pass unnoticed.
pub(crate) fn choose(lines: &[Variation], rating: u32, rng: &mut fastrand::Rng) -> usize {
    let spread = Level::at(rating).spread;
    let mut appeal = |line: &Variation| match line.score {
        Score::Centipawns(cp) => {
            f64::from(cp) - spread * (-rng.f64().max(f64::MIN_POSITIVE).ln()).ln()
        }
        Score::Mate(moves) => 1e6 / f64::from(moves),
    };
    let appeals: Vec<f64> = lines.iter().map(&mut appeal).collect();
    (0..lines.len()).max_by(|&a, &b| appeals[a].total_cmp(&appeals[b])).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_higher_rating_searches_more_and_errs_less() {
        let levels = Vec::from_iter(RATINGS.map(Level::at));
        for [low, high] in levels.array_windows() {
            assert!(low.nodes < high.nodes && low.spread > high.spread && low.lines >= high.lines);
        }
    }
}
