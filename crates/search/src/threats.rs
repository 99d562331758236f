//! What the side not on move attacks.

use cozy_chess::{
    BitBoard, Board, Piece, get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves,
};

use crate::moves::pawn_attacks;

/// The squares that the side not on move attacks.
#[derive(Clone, Copy)]
pub(crate) struct Threats {
    pub(crate) all: BitBoard,
    /// For each piece, the squares where one of less worth attacks it.
    by_lesser: [BitBoard; 6],
}

impl Threats {
    pub(crate) const NONE: Self = Self { all: BitBoard::EMPTY, by_lesser: [BitBoard::EMPTY; 6] };

    #[inline(always)]
    pub(crate) fn new(board: &Board) -> Self {
        let them = !board.side_to_move();
        let (theirs, occupied) = (|piece| board.colored_pieces(them, piece), board.occupied());
        let by_pawns = pawn_attacks(theirs(Piece::Pawn), them);
        let mut all = by_pawns;
        for square in theirs(Piece::Knight) {
            all |= get_knight_moves(square);
        }
        for square in theirs(Piece::Bishop) {
            all |= get_bishop_moves(square, occupied);
        }
        let up_to_minors = all;
        for square in theirs(Piece::Rook) {
            all |= get_rook_moves(square, occupied);
        }
        let by_lesser = [BitBoard::EMPTY, by_pawns, by_pawns, up_to_minors, all, BitBoard::EMPTY];
        for square in theirs(Piece::Queen) {
            all |= get_bishop_moves(square, occupied) | get_rook_moves(square, occupied);
        }
        Self { all: all | get_king_moves(board.king(them)), by_lesser }
    }

    /// Whether a piece of less worth attacks one of the mover's.
    #[inline(always)]
    pub(crate) fn win_material(&self, board: &Board) -> bool {
        let attacked = |piece| board.pieces(piece) & self.by_lesser_than(piece);
        let all = Piece::ALL.into_iter().fold(BitBoard::EMPTY, |all, piece| all | attacked(piece));
        !all.is_disjoint(board.colors(board.side_to_move()))
    }

    /// The squares where a piece of less worth would attack this one.
    pub(crate) fn by_lesser_than(&self, piece: Piece) -> BitBoard {
        self.by_lesser[piece as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lesser_attacker_threatens_to_win_material() {
        for (pieces, wins) in [
            ("7k/8/8/3p4/4N3/8/8/K7", true),
            ("7k/8/8/3b4/4N3/8/8/K7", false),
            ("7k/8/8/3b4/4R3/8/8/K7", true),
            ("7k/8/8/4r3/4R3/8/8/K7", false),
            ("7k/8/8/4r3/4Q3/8/8/K7", true),
            // The pawn attacks only a piece of its own side.
            ("7k/8/8/3p4/4n3/8/8/K7", false),
        ] {
            let board: Board = format!("{pieces} w - - 0 1").parse().unwrap();
            assert_eq!(Threats::new(&board).win_material(&board), wins, "{pieces}");
        }
    }
}
