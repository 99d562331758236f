//! Between the public board types and cozy-chess, which the search runs on.

use cozy_chess as cozy;
use tabiya_board::{Board, Move, Position, Role, Square};

use crate::SearchError;

pub(crate) fn board(board: &Board) -> Result<cozy::Board, SearchError> {
    let fen = format!("{} {} 1", board.key(), board.halfmoves().min(100));
    fen.parse().map_err(|_| SearchError::Position(board.to_string()))
}

/// The hashes of the earlier positions that could still be repeated, oldest first.
pub(crate) fn repeatable_hashes(position: &Position) -> Result<Vec<u64>, SearchError> {
    let plies = position.moves().len();
    let first = plies.saturating_sub(position.board().halfmoves().min(100).into());
    position.boards().take(plies).skip(first).map(|earlier| Ok(board(&earlier)?.hash())).collect()
}

/// The move in its public spelling, if it is legal.
pub(crate) fn public_move(board: &Board, mv: cozy::Move) -> Option<Move> {
    let square = |square: cozy::Square| Square::new(square.file() as u8, square.rank() as u8);
    let promotion = mv.promotion.map(|piece| Role::ALL[piece as usize]);
    board.legalize(Move { from: square(mv.from)?, to: square(mv.to)?, promotion }).ok()
}

pub(crate) fn public_line(root: &Board, line: &[cozy::Move]) -> Vec<Move> {
    let mut board = root.clone();
    let play = |&mv| public_move(&board, mv).filter(|&mv| board.play(mv).is_ok());
    line.iter().map_while(play).collect()
}
