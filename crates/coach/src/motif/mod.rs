//! Naming the tactic in a line.

mod patterns;

use std::fmt;

use serde::{Deserialize, Serialize};
use tabiya_analysis::Confidence;
use tabiya_board::{Board, Move};

use self::patterns::Combination;
use crate::Verdict;

/// A kind of tactic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessMotif))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Motif {
    /// Mate along the home rank, with the king's own men in its way.
    BackRankMate,
    /// An unguarded piece is taken.
    HangingPiece,
    /// One man attacks two, and takes one.
    Fork,
    /// A piece steps off a line, and the one behind it falls.
    Skewer,
    /// A move opens a line for another piece.
    DiscoveredAttack,
    /// A man cannot flee or strike, because its king stands behind it.
    Pin,
    /// A piece has nowhere safe to go.
    TrappedPiece,
}

/// The tactic behind a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessExplanation))]
#[non_exhaustive]
pub struct Explanation {
    /// Its kind.
    pub motif: Motif,
    /// Whether the player overlooked it, rather than allowed it.
    pub missed: bool,
}

impl Motif {
    /// The tactics by which the side to move mates or wins material in a line, plainest first.
    ///
    /// A line that does neither proves nothing, and gives none.
    ///
    /// ```
    /// use tabiya_board::Board;
    /// use tabiya_coach::Motif;
    ///
    /// let board = Board::from_fen("r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1").unwrap();
    /// let line = ["d5c7", "e8d7", "c7a8"].map(|mv| mv.parse().unwrap());
    /// assert_eq!(Motif::in_line(&board, &line), [Motif::Fork]);
    /// assert_eq!(Motif::in_line(&board, &line[..2]), []);
    /// ```
    pub fn in_line(board: &Board, line: &[Move]) -> Vec<Self> {
        Combination::proved_by(board, line, 0)
            .map_or_else(Vec::new, |combination| combination.motifs())
    }

    /// The same for the opponent, after the line's first move. Taking back what that move took is no tactic.
    pub fn allowed_by(board: &Board, line: &[Move]) -> Vec<Self> {
        Combination::proved_by(board, line, 1)
            .map_or_else(Vec::new, |combination| combination.motifs())
    }
}

impl Verdict {
    /// The tactic that the move played on `board` allows or, failing that, the one that it misses.
    pub fn explain(&self, board: &Board) -> Option<Explanation> {
        let (best, played) = (&self.comparison.best, &self.comparison.played);
        if self.themes.is_empty() || self.comparison.confidence == Confidence::Inconclusive {
            return None;
        }
        let plainest = |line: &[Move], from| {
            Combination::proved_by(board, line, from)?.motifs().first().copied()
        };
        // A tactic that comes whichever move is played is not what parts them.
        let own_to = |line, other, from| {
            plainest(line, from).filter(|&motif| plainest(other, from) != Some(motif))
        };
        let allowed =
            own_to(&played.line, &best.line, 1).map(|motif| Explanation { motif, missed: false });
        allowed.or_else(|| {
            own_to(&best.line, &played.line, 0).map(|motif| Explanation { motif, missed: true })
        })
    }
}

impl fmt::Display for Motif {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::BackRankMate => "back-rank mate",
            Self::HangingPiece => "hanging piece",
            Self::Fork => "fork",
            Self::Skewer => "skewer",
            Self::DiscoveredAttack => "discovered attack",
            Self::Pin => "pin",
            Self::TrappedPiece => "trapped piece",
        })
    }
}

impl fmt::Display for Explanation {
    /// Writes a predicate, such as `allows a fork`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.missed, self.motif) {
            (false, Motif::HangingPiece) => f.write_str("leaves a piece hanging"),
            (false, Motif::TrappedPiece) => f.write_str("gets a piece trapped"),
            (false, motif) => write!(f, "allows a {motif}"),
            (true, motif) => write!(f, "misses a {motif}"),
        }
    }
}
