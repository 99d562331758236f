//! The changelog.

use serde::{Deserialize, Serialize};
use tabiya_board::{Move, PositionKey};

/// What happened to a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = BookChangeKind))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It was played often enough to join the book.
    Confirm,
    /// It won the vote.
    Elect,
    /// It costs too much to learn.
    Quarantine,
    /// A new search cleared it.
    QuarantineExit,
    /// It failed a gate.
    Refuse,
    /// It left the book.
    Retire,
    /// It became a challenger.
    Challenge,
    /// It won its challenge.
    Promote,
    /// It stays beside the move that it challenged.
    Settle,
    /// It lost its challenge.
    Reject,
    /// Its challenge ran out.
    Abandon,
    /// Its promotion or settlement was undone.
    Reverse,
    /// The player pinned it.
    Pin,
    /// The player dropped it.
    Drop,
    /// It came with an imported or prepared tree.
    Adopt,
}

/// The kind of event behind a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = BookCause))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The game with this id.
    Game(i64),
    /// The assessment with this id.
    Engine(i64),
    /// The player's own act with this id.
    Player(i64),
}

/// One entry of the changelog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Seconds since 1970.
    pub at: i64,
    /// What happened.
    pub kind: ChangeKind,
    /// Where.
    pub position: PositionKey,
    /// To which move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// The position's canonical move before, if that was another.
    pub incumbent: Option<Move>,
    /// Why.
    pub cause: Cause,
    /// The positions that had a canonical move afterwards.
    pub book_size: usize,
}
