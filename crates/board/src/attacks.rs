//! Which men bear on which squares.

use cozy_chess as cozy;

use crate::{Board, Color, Piece, Role, Square};

impl Board {
    /// The men of one side that attack or guard a square, pinned or not, from a1 up.
    pub fn attackers(&self, square: Square, color: Color) -> impl Iterator<Item = Square> + use<> {
        use cozy::Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let (target, occupied) = (square.cozy(), self.inner.occupied());
        let men = |piece| self.inner.colored_pieces(color.cozy(), piece);
        let attackers = (cozy::get_pawn_attacks(target, !color.cozy()) & men(Pawn))
            | (cozy::get_knight_moves(target) & men(Knight))
            | (cozy::get_bishop_moves(target, occupied) & (men(Bishop) | men(Queen)))
            | (cozy::get_rook_moves(target, occupied) & (men(Rook) | men(Queen)))
            | (cozy::get_king_moves(target) & men(King));
        attackers.into_iter().map(Square::from_cozy)
    }

    /// Where a side's king stands.
    pub fn king(&self, color: Color) -> Square {
        Square::from_cozy(self.inner.king(color.cozy()))
    }
}

impl Piece {
    /// The squares that it attacks from `from`. Both sets have bit [`Square::index`] for each square.
    #[inline]
    pub fn attacks(self, from: Square, occupied: u64) -> u64 {
        let (from, occupied) = (from.cozy(), cozy::BitBoard(occupied));
        let squares = match self.role {
            Role::Pawn => cozy::get_pawn_attacks(from, self.color.cozy()),
            Role::Knight => cozy::get_knight_moves(from),
            Role::Bishop => cozy::get_bishop_moves(from, occupied),
            Role::Rook => cozy::get_rook_moves(from, occupied),
            Role::Queen => {
                cozy::get_bishop_moves(from, occupied) | cozy::get_rook_moves(from, occupied)
            }
            Role::King => cozy::get_king_moves(from),
        };
        squares.0
    }
}

impl Square {
    /// The squares strictly between two on one rank, file or diagonal, from a1 up.
    pub fn between(self, other: Self) -> impl Iterator<Item = Self> {
        cozy::get_between_rays(self.cozy(), other.cozy()).into_iter().map(Self::from_cozy)
    }
}
