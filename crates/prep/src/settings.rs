//! The shape of a tree, and its size before it is grown.

use serde::{Deserialize, Serialize};
use tabiya_explorer::{Filter, RatingBand};
use tabiya_pgn::Speed;

use crate::Error;

/// How wide and deep to prepare.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessPrepSettings))]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The player's moves in each line, from 1 to 50; 2 by default.
    pub depth: u8,
    /// The plies of each search; 20 by default.
    pub engine_depth: u8,
    /// The most replies to cover in a position; 4 by default.
    pub opponent_moves: u8,
    /// The share of a position's games at which no more replies are taken; 0.9 by default.
    pub coverage: f64,
    /// The most moves in the tree; 5,000 by default.
    pub max_nodes: usize,
    /// Whose games count; by default blitz, rapid and classical ones from 2000 up.
    pub filter: Filter,
    /// The games that a position needs in the database to be in book; 50 by default.
    pub min_games: u64,
    /// Whether the engine finds replies out of book, as it does by default. If not, lines end there.
    pub engine_replies: bool,
    /// Whether to choose, among moves within 2 points of the best, the one that scores best in the database.
    pub practical: bool,
    /// Whether to mark the engine's inferior replies with `$6`, `$2` and `$4`.
    pub nags: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            depth: 2,
            engine_depth: 20,
            opponent_moves: 4,
            coverage: 0.9,
            max_nodes: 5_000,
            filter: Filter::new(
                [2000, 2200, 2500].map(RatingBand::from),
                &[Speed::Blitz, Speed::Rapid, Speed::Classical],
            ),
            min_games: 50,
            engine_replies: true,
            practical: false,
            nags: false,
        }
    }
}

/// The size of a tree with no transposition, in which every position gets all its replies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessPrepEstimate))]
#[non_exhaustive]
pub struct Estimate {
    /// Its moves.
    pub nodes: usize,
    /// The positions that need a move of the player's.
    pub own_moves: usize,
    /// The positions that need replies.
    pub branchings: usize,
}

impl Settings {
    /// Checks the ranges.
    pub fn validate(&self) -> Result<(), Error> {
        let fault = if !(1..=50).contains(&self.depth) {
            "the depth must be from 1 to 50"
        } else if self.engine_depth == 0 || self.opponent_moves == 0 || self.max_nodes == 0 {
            "the engine depth, the opponent's moves and the nodes must be above zero"
        } else if !(self.coverage > 0.0 && self.coverage <= 1.0) {
            "the coverage must be above 0 and at most 1"
        } else {
            return Ok(());
        };
        Err(Error::Settings(fault))
    }

    /// The size of the tree, by whether the player is the first to move.
    pub fn estimate(&self, moves_first: bool) -> Estimate {
        let width = usize::from(self.opponent_moves);
        let layers = (0..u32::from(self.depth - u8::from(moves_first && self.depth > 0)))
            .map(|layer| width.saturating_pow(layer));
        let branchings = layers.fold(0, usize::saturating_add);
        let first = usize::from(moves_first);
        let pairs = branchings.saturating_mul(width).min(self.max_nodes.saturating_sub(first) / 2);
        Estimate {
            nodes: first + 2 * pairs,
            own_moves: first + pairs,
            branchings: branchings.min(pairs + 1),
        }
    }
}
