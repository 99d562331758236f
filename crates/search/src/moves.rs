//! A move with the facts that the search keeps asking about it.

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Square, get_bishop_moves, get_knight_moves,
    get_pawn_attacks, get_rook_moves,
};

/// The number of (colour, piece, square) combinations.
pub(crate) const PLACEMENTS: usize = 2 * 6 * 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SearchMove {
    /// Castling is king takes rook.
    pub(crate) mv: Move,
    pub(crate) piece: Piece,
    pub(crate) victim: Option<Piece>,
}

impl SearchMove {
    pub(crate) fn if_legal(board: &Board, mv: Move) -> Option<Self> {
        let piece = board.piece_on(mv.from).filter(|_| board.is_legal(mv))?;
        Some(Self::new(board, mv, piece))
    }

    #[inline(always)]
    pub(crate) fn new(board: &Board, mv: Move, piece: Piece) -> Self {
        let victim = if board.colors(!board.side_to_move()).has(mv.to) {
            board.piece_on(mv.to)
        } else {
            (piece == Piece::Pawn && mv.from.file() != mv.to.file()).then_some(Piece::Pawn)
        };
        Self { mv, piece, victim }
    }

    pub(crate) fn is_quiet(self) -> bool {
        self.victim.is_none() && self.mv.promotion.is_none()
    }

    pub(crate) fn castles(self, board: &Board) -> bool {
        board.colors(board.side_to_move()).has(self.mv.to)
    }

    /// Differs from the target square when capturing en passant.
    pub(crate) fn victim_square(self, board: &Board) -> Square {
        let Move { from, to, .. } = self.mv;
        if board.occupied().has(to) { to } else { Square::new(to.file(), from.rank()) }
    }

    /// Which piece lands where, as an index below [`PLACEMENTS`].
    pub(crate) fn placement(self, mover: Color) -> usize {
        (mover as usize * 6 + self.piece as usize) * 64 + self.mv.to as usize
    }
}

pub(crate) fn diagonal_sliders(board: &Board) -> BitBoard {
    board.pieces(Piece::Bishop) | board.pieces(Piece::Queen)
}

pub(crate) fn straight_sliders(board: &Board) -> BitBoard {
    board.pieces(Piece::Rook) | board.pieces(Piece::Queen)
}

/// The squares one file to either side of these.
pub(crate) fn beside(BitBoard(squares): BitBoard) -> BitBoard {
    BitBoard((squares & 0xfefe_fefe_fefe_fefe) >> 1 | (squares & 0x7f7f_7f7f_7f7f_7f7f) << 1)
}

pub(crate) fn pawn_attacks(pawns: BitBoard, color: Color) -> BitBoard {
    let BitBoard(files) = beside(pawns);
    BitBoard(if color == Color::White { files << 8 } else { files >> 8 })
}

/// The mover's pieces besides king and pawns. The fewer, the likelier is zugzwang.
pub(crate) fn non_pawn_pieces(board: &Board) -> BitBoard {
    let kings_and_pawns = board.pieces(Piece::King) | board.pieces(Piece::Pawn);
    board.colors(board.side_to_move()) - kings_and_pawns
}

pub(crate) fn has_legal_move(board: &Board) -> bool {
    board.generate_moves(|_| true)
}

/// Where one of the mover's pieces would give check.
#[inline(always)]
pub(crate) fn checking_squares(board: &Board, piece: Piece) -> BitBoard {
    let them = !board.side_to_move();
    let (king, occupied) = (board.king(them), board.occupied());
    match piece {
        Piece::Pawn => get_pawn_attacks(king, them),
        Piece::Knight => get_knight_moves(king),
        Piece::Bishop => get_bishop_moves(king, occupied),
        Piece::Rook => get_rook_moves(king, occupied),
        Piece::Queen => get_bishop_moves(king, occupied) | get_rook_moves(king, occupied),
        Piece::King => BitBoard::EMPTY,
    }
}
