//! One arrangement of the men, and the moves that are legal in it.

use std::fmt;

use cozy_chess::{self as cozy, BitBoard};

use crate::{Color, Move, MoveError, MoveErrorKind, Piece, Role, Square};

/// A legal position without its history: what a FEN describes.
///
/// `Display` writes the FEN, with an en-passant square only where the capture is legal.
#[derive(Clone)]
pub struct Board {
    pub(crate) inner: cozy::Board,
    /// Kept here because cozy-chess stops counting at 100.
    pub(crate) halfmoves: u16,
    pub(crate) chess960: bool,
}

impl Default for Board {
    /// The start of a standard game.
    fn default() -> Self {
        static START: std::sync::LazyLock<cozy::Board> =
            std::sync::LazyLock::new(cozy::Board::default);
        Self { inner: START.clone(), halfmoves: 0, chess960: false }
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        let facts =
            |board: &Self| (board.key(), board.halfmoves, board.fullmoves(), board.chess960);
        facts(self) == facts(other)
    }
}

impl Eq for Board {}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}

impl Board {
    /// The side to move.
    pub fn turn(&self) -> Color {
        Color::from_cozy(self.inner.side_to_move())
    }

    /// The number of the next move, from 1.
    pub fn fullmoves(&self) -> u16 {
        self.inner.fullmove_number()
    }

    /// Plies since the last capture or pawn move.
    pub fn halfmoves(&self) -> u16 {
        self.halfmoves
    }

    /// Whether castling follows the Chess960 rules and notation.
    pub fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// What stands on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        Some(Piece {
            color: Color::from_cozy(self.inner.color_on(square.cozy())?),
            role: Role::from_cozy(self.inner.piece_on(square.cozy())?),
        })
    }

    /// The squares that hold a piece, from a1 up.
    pub fn squares(&self, piece: Piece) -> impl ExactSizeIterator<Item = Square> + use<> {
        let squares = self.inner.colored_pieces(piece.color.cozy(), piece.role.cozy());
        squares.into_iter().map(Square::from_cozy)
    }

    /// The rooks that `color` may still castle with: on the king's side, then on the queen's.
    pub fn castling_rooks(&self, color: Color) -> [Option<Square>; 2] {
        let rights = self.inner.castle_rights(color.cozy());
        let rank = cozy::Rank::First.relative_to(color.cozy());
        [rights.short, rights.long]
            .map(|file| file.map(|file| Square::from_cozy(cozy::Square::new(file, rank))))
    }

    /// The square that a pawn has just stepped over, whether or not it can be taken.
    pub fn skipped_square(&self) -> Option<Square> {
        let rank = cozy::Rank::Sixth.relative_to(self.inner.side_to_move());
        Some(Square::from_cozy(cozy::Square::new(self.inner.en_passant()?, rank)))
    }

    /// The en-passant square, if the capture is legal.
    pub fn en_passant(&self) -> Option<Square> {
        let to = self.skipped_square()?.cozy();
        let us = self.inner.side_to_move();
        let pawns = self.inner.colored_pieces(us, cozy::Piece::Pawn);
        (cozy::get_pawn_attacks(to, !us) & pawns)
            .into_iter()
            .any(|from| self.inner.is_legal(cozy::Move { from, to, promotion: None }))
            .then_some(Square::from_cozy(to))
    }

    /// A side's material minus its opponent's, in pawns.
    pub fn material_balance(&self, color: Color) -> i32 {
        let count = |color, role| self.squares(Piece { color, role }).len() as i32;
        Role::ALL
            .iter()
            .map(|&role| role.value() * (count(color, role) - count(!color, role)))
            .sum()
    }

    /// Whether the side to move is in check.
    pub fn is_check(&self) -> bool {
        !self.inner.checkers().is_empty()
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && !self.has_legal_move()
    }

    /// Whether the side to move can move at all.
    pub fn has_legal_move(&self) -> bool {
        self.inner.generate_moves(|_| true)
    }

    /// Whether only kings are left with one knight, or with bishops on one colour.
    pub fn is_insufficient_material(&self) -> bool {
        let others = self.inner.occupied() ^ self.inner.pieces(cozy::Piece::King);
        let bishops = self.inner.pieces(cozy::Piece::Bishop);
        let one_colour =
            bishops.is_subset(BitBoard::DARK_SQUARES) || bishops.is_subset(BitBoard::LIGHT_SQUARES);
        (others == bishops && one_colour)
            || (others.len() == 1 && others == self.inner.pieces(cozy::Piece::Knight))
    }

    /// Every legal move.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut legal = Vec::with_capacity(48);
        self.inner.generate_moves(|moves| {
            legal.extend(moves.into_iter().map(|inner| self.export(inner)));
            false
        });
        legal
    }

    /// Checks that a move is legal, and gives castling its one spelling.
    pub fn legalize(&self, mv: Move) -> Result<Move, MoveError> {
        self.import(mv).map(|inner| self.export(inner))
    }

    /// Reads a legal move in UCI notation, with castling spelt either way.
    pub fn parse_uci(&self, text: &str) -> Result<Move, MoveError> {
        self.legalize(text.parse()?)
    }

    /// Whether a move is legal and takes a piece.
    pub fn is_capture(&self, mv: Move) -> bool {
        self.import(mv).is_ok_and(|inner| self.captures(inner))
    }

    /// The rook that a legal castling move castles with.
    pub fn castling_rook(&self, mv: Move) -> Option<Square> {
        let inner = self.import(mv).ok().filter(|&inner| self.castles(inner))?;
        Some(Square::from_cozy(inner.to))
    }

    /// Plays a move. An illegal one leaves the board as it was.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        self.play_inner(self.import(mv)?);
        Ok(())
    }

    /// Passes the turn, as annotators do to show a threat. Illegal in check.
    pub fn pass(&mut self) -> Result<(), MoveError> {
        self.inner = self.inner.null_move().ok_or_else(|| MoveErrorKind::Illegal.of("--"))?;
        self.halfmoves = self.halfmoves.saturating_add(1);
        Ok(())
    }

    pub(crate) fn play_inner(&mut self, inner: cozy::Move) {
        self.inner.play_unchecked(inner);
        let reset = self.inner.halfmove_clock() == 0;
        self.halfmoves = if reset { 0 } else { self.halfmoves.saturating_add(1) };
    }

    pub(crate) fn castles(&self, inner: cozy::Move) -> bool {
        self.inner.colors(self.inner.side_to_move()).has(inner.to)
    }

    pub(crate) fn captures(&self, inner: cozy::Move) -> bool {
        self.inner.colors(!self.inner.side_to_move()).has(inner.to)
            || (self.inner.pieces(cozy::Piece::Pawn).has(inner.from)
                && inner.from.file() != inner.to.file())
    }

    /// The legal cozy-chess move, in which castling is king takes rook.
    pub(crate) fn import(&self, mv: Move) -> Result<cozy::Move, MoveError> {
        let (from, mut to) = (mv.from.cozy(), mv.to.cozy());
        let two_files = mv.from.file().abs_diff(mv.to.file()) == 2 && from.rank() == to.rank();
        if two_files && !self.chess960 && self.inner.pieces(cozy::Piece::King).has(from) {
            let corner = if to > from { cozy::File::H } else { cozy::File::A };
            to = cozy::Square::new(corner, to.rank());
            if !self.castles(cozy::Move { from, to, promotion: None }) {
                return Err(MoveErrorKind::Illegal.of(mv));
            }
        }
        let inner = cozy::Move { from, to, promotion: mv.promotion.map(Role::cozy) };
        if self.inner.is_legal(inner) { Ok(inner) } else { Err(MoveErrorKind::Illegal.of(mv)) }
    }

    pub(crate) fn export(&self, inner: cozy::Move) -> Move {
        let mut to = inner.to;
        if !self.chess960 && self.castles(inner) {
            let file = if to > inner.from { cozy::File::G } else { cozy::File::C };
            to = cozy::Square::new(file, to.rank());
        }
        Move {
            from: Square::from_cozy(inner.from),
            to: Square::from_cozy(to),
            promotion: inner.promotion.map(Role::from_cozy),
        }
    }
}
