//! The answer to a look-up.

use std::{cmp::Reverse, ops::AddAssign};

use serde::{Deserialize, Serialize};
use tabiya_board::{Color, Move};
use tabiya_pgn::GameResult;

/// Games by how they ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessResults))]
pub struct Results {
    /// Won by White.
    pub white: u64,
    /// Drawn.
    pub draws: u64,
    /// Won by Black.
    pub black: u64,
}

impl Results {
    /// Some games with one result.
    pub fn of(result: GameResult, games: u64) -> Self {
        let when = |applies: bool| if applies { games } else { 0 };
        let won = |color| result == GameResult::Win(color);
        Self {
            white: when(won(Color::White)),
            draws: when(result == GameResult::Draw),
            black: when(won(Color::Black)),
        }
    }

    /// All of them.
    pub fn games(&self) -> u64 {
        self.white.saturating_add(self.draws).saturating_add(self.black)
    }

    /// One side's share of the points, from 0 to 1; 0 without games.
    pub fn score(&self, color: Color) -> f64 {
        (color.pick(self.white, self.black) as f64 + self.draws as f64 / 2.0)
            / self.games().max(1) as f64
    }
}

impl AddAssign for Results {
    fn add_assign(&mut self, other: Self) {
        self.white = self.white.saturating_add(other.white);
        self.draws = self.draws.saturating_add(other.draws);
        self.black = self.black.saturating_add(other.black);
    }
}

/// One move's games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessMoveStatistics))]
#[non_exhaustive]
pub struct MoveStatistics {
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// How they ended.
    #[serde(flatten)]
    pub results: Results,
}

/// One position's games.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessStatistics))]
#[non_exhaustive]
pub struct Statistics {
    /// All that reached it. Take shares of this: the moves need not add up to it.
    #[serde(flatten)]
    pub results: Results,
    /// Most played first; ties in the order of their UCI text.
    pub moves: Vec<MoveStatistics>,
}

impl Statistics {
    /// Adds up repeated moves and puts them in order.
    pub fn new(results: Results, moves: impl IntoIterator<Item = (Move, Results)>) -> Self {
        let mut sums = std::collections::BTreeMap::<Move, Results>::new();
        moves.into_iter().for_each(|(mv, results)| *sums.entry(mv).or_default() += results);
        let mut moves: Vec<_> =
            sums.into_iter().map(|(mv, results)| MoveStatistics { mv, results }).collect();
        moves.sort_by_cached_key(|found| (Reverse(found.results.games()), found.mv.to_string()));
        Self { results, moves }
    }
}
