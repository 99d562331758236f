//! How the format writes positions and moves.

use tabiya_board::{Board, Color, Move, Piece, Role, Square};

use crate::random::RANDOM;

const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// The key under which books file a position.
///
/// Unlike a `PositionKey`, it counts en passant whenever a pawn stands ready, even a pinned one.
pub fn key(board: &Board) -> u64 {
    let mut key = board.turn().pick(RANDOM[WHITE_TO_MOVE], 0);
    for color in Color::ALL {
        for role in Role::ALL {
            let kind = 2 * role as usize + color.pick(1, 0);
            key = board
                .squares(Piece { color, role })
                .fold(key, |key, square| key ^ RANDOM[64 * kind + square.index()]);
        }
        for (side, rook) in board.castling_rooks(color).into_iter().enumerate() {
            key ^= rook.map_or(0, |_| RANDOM[CASTLING + color.pick(0, 2) + side]);
        }
    }
    if let Some(skipped) = board.skipped_square() {
        let is_beside = |pawn: Square| {
            pawn.rank() == board.turn().pick(4, 3) && pawn.file().abs_diff(skipped.file()) == 1
        };
        if board.squares(Piece { color: board.turn(), role: Role::Pawn }).any(is_beside) {
            key ^= RANDOM[EN_PASSANT + usize::from(skipped.file())];
        }
    }
    key
}

/// Castling is written as king takes rook.
pub(crate) fn encode_move(board: &Board, mv: Move) -> u16 {
    let to = board.castling_rook(mv).unwrap_or(mv.to);
    (mv.promotion.map_or(0, |role| role as usize) << 12 | mv.from.index() << 6 | to.index()) as u16
}

/// The move, if it is legal: keys can collide, and books can be wrong.
pub(crate) fn decode_move(board: &Board, word: u16) -> Option<Move> {
    let square = |bits: u16| Square::new((bits & 7) as u8, (bits >> 3 & 7) as u8);
    let promotion = match usize::from(word >> 12 & 7) {
        0 => None,
        role => Some(*Role::ALL.get(role)?),
    };
    board.legalize(Move { from: square(word >> 6)?, to: square(word)?, promotion }).ok()
}
