//! Scores inside the search: 250 to a pawn, with mates and tablebase wins at the top.

use tabiya_analysis::Score;

pub(crate) const MAX_PLY: usize = 128;
pub(crate) const DRAW: i32 = 0;
pub(crate) const MATE: i32 = 32_000;
pub(crate) const INFINITE: i32 = MATE + 1;
const LONGEST_MATE: i32 = MATE - MAX_PLY as i32;
pub(crate) const TABLEBASE_WIN: i32 = LONGEST_MATE - 1;
/// From here up a value is a proof, not an estimate.
const PROVEN_WIN: i32 = TABLEBASE_WIN - MAX_PLY as i32;

pub(crate) fn mated_in(ply: usize) -> i32 {
    ply as i32 - MATE
}

pub(crate) fn is_mate(value: i32) -> bool {
    value.abs() >= LONGEST_MATE
}

pub(crate) fn is_proven(value: i32) -> bool {
    value.abs() >= PROVEN_WIN
}

pub(crate) fn is_lost(value: i32) -> bool {
    value <= -PROVEN_WIN
}

/// Moves a proof's distance by `plies`: the table counts from the node, the search from the root.
pub(crate) fn nearer(value: i32, plies: i32) -> i32 {
    if is_proven(value) { value + value.signum() * plies } else { value }
}

pub(crate) fn to_score(value: i32) -> Score {
    if is_mate(value) {
        Score::Mate(value.signum() * ((MATE - value.abs() + 1) / 2))
    } else if is_proven(value) {
        Score::Centipawns(value.signum() * 20_000)
    } else {
        Score::Centipawns(value * 2 / 5)
    }
}
