//! A move with the facts that the search keeps asking about it.

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Square, get_king_moves, get_knight_moves, get_pawn_attacks,
};

use crate::sliders::{bishop_attacks, rook_attacks};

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
        board.is_legal(mv).then(|| Self::new(board, mv, piece_on(board, mv.from)))
    }

    #[inline(always)]
    pub(crate) fn new(board: &Board, mv: Move, piece: Piece) -> Self {
        let victim = if board.colors(!board.side_to_move()).has(mv.to) {
            Some(piece_on(board, mv.to))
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

/// The piece on an occupied square, found without a branch.
#[inline(always)]
fn piece_on(board: &Board, square: Square) -> Piece {
    let [_, knights, bishops, rooks, queens, kings] = Piece::ALL.map(|piece| board.pieces(piece));
    let bit = |squares: BitBoard| usize::from(squares.has(square));
    let index = bit(knights | rooks | kings) + 2 * bit(bishops | rooks) + 4 * bit(queens | kings);
    Piece::ALL[index.min(5)]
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
            all |= bishop_attacks(square, occupied);
        }
        let up_to_minors = all;
        for square in theirs(Piece::Rook) {
            all |= rook_attacks(square, occupied);
        }
        let by_lesser = [BitBoard::EMPTY, by_pawns, by_pawns, up_to_minors, all, BitBoard::EMPTY];
        for square in theirs(Piece::Queen) {
            all |= bishop_attacks(square, occupied) | rook_attacks(square, occupied);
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
        Piece::Bishop => bishop_attacks(king, occupied),
        Piece::Rook => rook_attacks(king, occupied),
        Piece::Queen => bishop_attacks(king, occupied) | rook_attacks(king, occupied),
        Piece::King => BitBoard::EMPTY,
    }
}
