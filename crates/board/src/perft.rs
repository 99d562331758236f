//! Counting move sequences, to check move generation.

use cozy_chess as cozy;

use crate::Board;

impl Board {
    /// The number of legal move sequences of exactly `depth` plies.
    ///
    /// ```
    /// assert_eq!(tabiya_board::Board::default().perft(3), 8_902);
    /// ```
    pub fn perft(&self, depth: u8) -> u64 {
        if depth == 0 { 1 } else { count(&self.inner, depth) }
    }
}

fn count(board: &cozy::Board, depth: u8) -> u64 {
    let mut nodes = 0;
    board.generate_moves(|moves| {
        if depth == 1 {
            nodes += moves.len() as u64;
        } else {
            for mv in moves {
                let mut child = board.clone();
                child.play_unchecked(mv);
                nodes += count(&child, depth - 1);
            }
        }
        false
    });
    nodes
}
