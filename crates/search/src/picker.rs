//! Hands out moves likeliest first, scoring each kind only when it is reached.

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Board, Move, Piece, PieceMoves, Rank, Square, get_king_moves};

use crate::{
    cpu,
    history::{Context, History},
    moves::{SearchMove, checking_squares, pawn_attacks},
    see,
    threats::Threats,
};

const KILLER_BONUS: i32 = 12_000;
/// What a quiet move gains by taking each piece out of a lesser one's reach, or loses by entering it.
const ESCAPE_BONUS: [i32; 6] = [0, 8_000, 8_000, 12_000, 16_000, 0];
/// For a check from a square that is not attacked.
const CHECK_BONUS: i32 = 8_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    ListNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub(crate) struct Picker {
    stage: Stage,
    /// The transposition table's move.
    tt_move: Option<SearchMove>,
    killer: Option<Move>,
    threats: Threats,
    wants_quiets: bool,
    /// The exchange value from which a noisy move is good; without one, its history decides.
    threshold: Option<i32>,
    /// A set for each of 16 pieces, and two for en passant.
    legal: ArrayVec<PieceMoves, 18>,
    listed: ArrayVec<Scored, 256>,
    /// Losing noisy moves are parked at the start of `listed`.
    parked: usize,
    next: usize,
}

impl Picker {
    /// Every legal move.
    #[inline(always)]
    pub(crate) fn all(tt_move: Option<SearchMove>, killer: Option<Move>) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer,
            threats: Threats::NONE,
            wants_quiets: true,
            threshold: None,
            legal: ArrayVec::new(),
            listed: ArrayVec::new(),
            parked: 0,
            next: 0,
        }
    }

    /// Narrows a fresh picker to the captures and promotions that win at least `threshold`.
    pub(crate) fn only_winning(&mut self, board: &Board, threshold: i32) {
        self.tt_move =
            self.tt_move.filter(|&mv| !mv.is_quiet() && see::wins_at_least(board, mv, threshold));
        self.wants_quiets = false;
        self.threshold = Some(threshold);
    }

    /// Orders the quiet moves with these threats in mind.
    pub(crate) fn beware_of(&mut self, threats: Threats) {
        self.threats = threats;
    }

    pub(crate) fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    pub(crate) fn next(
        &mut self,
        board: &Board,
        history: &History,
        context: &Context,
    ) -> Option<SearchMove> {
        cpu::dispatch(
            #[inline(always)]
            || self.advance(board, history, context),
        )
    }

    #[inline(always)]
    fn advance(
        &mut self,
        board: &Board,
        history: &History,
        context: &Context,
    ) -> Option<SearchMove> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::ListNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::ListNoisy {
            self.list_noisy(board, history, context);
            self.stage = Stage::GoodNoisy;
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(scored) = self.take_best() {
                let mv = scored.mv();
                let sound =
                    see::wins_at_least(board, mv, self.threshold.unwrap_or(-scored.score() / 64));
                if sound && mv.mv.promotion.is_none_or(|new| new == Piece::Queen) {
                    return Some(mv);
                }
                if self.threshold.is_none() {
                    self.listed[self.parked] = scored;
                    self.parked += 1;
                }
            }
            if self.wants_quiets {
                self.list_quiet(board, history, context);
            }
            self.stage = Stage::Quiet;
        }
        if self.stage == Stage::Quiet {
            if self.wants_quiets
                && let Some(scored) = self.take_best()
            {
                return Some(scored.mv());
            }
            (self.stage, self.next) = (Stage::BadNoisy, 0);
        }
        self.next += 1;
        self.listed[..self.parked].get(self.next - 1).map(|scored| scored.mv())
    }

    #[inline(always)]
    fn list_noisy(&mut self, board: &Board, history: &History, context: &Context) {
        let targets = noisy_targets(board);
        let movable =
            if self.wants_quiets { BitBoard::FULL } else { may_capture(board, targets[1]) };
        board.generate_moves_for(movable, |set| self.legal.try_push(set).is_err());
        for &set in &self.legal {
            let to = set.to & targets[usize::from(set.piece == Piece::Pawn)];
            if to.is_empty() {
                continue;
            }
            for mv in (PieceMoves { to, ..set })
                .into_iter()
                .filter(|&mv| self.tt_move.is_none_or(|tt_move| tt_move.mv != mv))
            {
                let mv = SearchMove::new(board, mv, set.piece);
                let _ = self.listed.try_push(Scored::new(
                    mv,
                    16 * see::gain(mv) + history.capture_score(context, mv) / 2,
                ));
            }
        }
    }

    #[inline(always)]
    fn list_quiet(&mut self, board: &Board, history: &History, context: &Context) {
        let (noisy, score) = (noisy_targets(board), history.quiet_scorer(context));
        let by_pawns = history.pawn_scores(context);
        let target_of = |mv: Option<Move>, from| {
            mv.filter(|mv| mv.from == from).map_or(BitBoard::EMPTY, |mv| mv.to.bitboard())
        };
        for &PieceMoves { piece, from, to } in &self.legal {
            let killer = target_of(self.killer, from);
            let danger = self.threats.by_lesser_than(piece);
            let safe_checks = checking_squares(board, piece) - self.threats.all;
            for to in to
                - noisy[usize::from(piece == Piece::Pawn)]
                - target_of(self.tt_move.map(|tt_move| tt_move.mv), from)
            {
                let mv = SearchMove { mv: Move { from, to, promotion: None }, piece, victim: None };
                let bonus = KILLER_BONUS * i32::from(killer.has(to))
                    + CHECK_BONUS * i32::from(safe_checks.has(to))
                    + ESCAPE_BONUS[piece as usize]
                        * (i32::from(danger.has(from)) - i32::from(danger.has(to)))
                    + i32::from(by_pawns[mv.placement(context.mover)]);
                let _ = self.listed.try_push(Scored::new(mv, score(mv) + bonus));
            }
        }
    }

    /// One step of a selection sort: most nodes need only their first move or two.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Scored> {
        let waiting = self.listed.get_mut(self.next..).filter(|waiting| !waiting.is_empty())?;
        // With the index in the low byte, the maximum needs no branch.
        let best = waiting
            .iter()
            .enumerate()
            .fold(i64::MIN, |best, (index, scored)| best.max(scored.0 | index as i64));
        waiting[(best & 255) as usize] = waiting[0];
        self.next += 1;
        Some(Scored(best & !255))
    }
}

/// A move below its score in one word, with the lowest byte free.
#[derive(Clone, Copy)]
struct Scored(i64);

impl Scored {
    #[inline(always)]
    fn new(SearchMove { mv, piece, victim }: SearchMove, score: i32) -> Self {
        let optional = |piece: Option<Piece>| piece.map_or(6, |piece| piece as i64);
        let pieces = piece as i64 | optional(victim) << 3 | optional(mv.promotion) << 6;
        Self(i64::from(score) << 32 | pieces << 20 | (mv.from as i64) << 14 | (mv.to as i64) << 8)
    }

    fn score(self) -> i32 {
        (self.0 >> 32) as i32
    }

    #[inline(always)]
    fn mv(self) -> SearchMove {
        let square = |shift: u32| Square::ALL[(self.0 >> shift & 63) as usize];
        let piece = |shift: u32| Piece::ALL.get((self.0 >> shift & 7) as usize).copied();
        let mv = Move { from: square(14), to: square(8), promotion: piece(26) };
        SearchMove { mv, piece: piece(20).unwrap_or(Piece::King), victim: piece(23) }
    }
}

/// Leaves out a king and pawns that have no noisy move: their moves cost the most to generate.
pub(crate) fn may_capture(board: &Board, pawn_targets: BitBoard) -> BitBoard {
    let us = board.side_to_move();
    let pawns = pawn_attacks(pawn_targets, !us);
    let king = board.king(us);
    let idle_king = if get_king_moves(king).is_disjoint(board.colors(!us)) {
        king.bitboard()
    } else {
        BitBoard::EMPTY
    };
    (pawns | !board.pieces(Piece::Pawn)) - idle_king
}

/// The squares that make a move noisy: for pieces, then for pawns.
pub(crate) fn noisy_targets(board: &Board) -> [BitBoard; 2] {
    let us = board.side_to_move();
    let skipped = |file| Square::new(file, Rank::Sixth.relative_to(us)).bitboard();
    let en_passant = board.en_passant().map_or(BitBoard::EMPTY, skipped);
    let enemies = board.colors(!us);
    [enemies, enemies | en_passant | Rank::Eighth.relative_to(us).bitboard()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn perft(board: &Board, depth: u8, history: &History) -> u64 {
        let context = Context { mover: board.side_to_move(), ..Context::EMPTY };
        let mut picker = Picker::all(SearchMove::if_legal(board, "e1d1".parse().unwrap()), None);
        let count = |mv: SearchMove| {
            let mut child = board.clone();
            child.play(mv.mv);
            if depth == 1 { 1 } else { perft(&child, depth - 1, history) }
        };
        std::iter::from_fn(|| picker.next(board, history, &context)).map(count).sum()
    }

    /// The counts are the Chess Programming Wiki's.
    #[test]
    fn every_legal_move_is_picked_once() {
        for (fen, nodes) in [
            ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 97_862),
            ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 62_379),
        ] {
            assert_eq!(perft(&fen.parse().unwrap(), 3, &History::default()), nodes);
        }
    }
}
