//! Quick games of tiny searches, which give the trainer its positions.

use arrayvec::ArrayVec;
use cozy_chess::{Board, Color, Piece};

use crate::{
    SearchError, convert, cpu,
    moves::SearchMove,
    network::Accumulators,
    picker::{may_capture, noisy_targets},
    see,
    value::INFINITE,
};

/// Plies of captures that are played out after a candidate move.
const CAPTURE_PLIES: u8 = 4;

/// A game in which each move is the best of a few random ones.
#[derive(Default)]
pub struct Playout {
    board: Board,
    accumulators: Accumulators,
}

impl Playout {
    /// Starts over from a position.
    pub fn start_at(&mut self, board: &tabiya_board::Board) -> Result<(), SearchError> {
        self.board = convert::board(board)?;
        self.accumulators.start_at(&self.board);
        Ok(())
    }

    /// The squares of the pawns, knights, bishops, rooks, queens and kings.
    pub fn roles(&self) -> [u64; 6] {
        Piece::ALL.map(|piece| self.board.pieces(piece).0)
    }

    /// The squares of Black's pieces.
    pub fn black(&self) -> u64 {
        self.board.colors(Color::Black).0
    }

    /// Whether it is Black's turn.
    pub fn black_to_move(&self) -> bool {
        self.board.side_to_move() == Color::Black
    }

    /// Whether the mover is not in check and has no capture or promotion that wins material.
    pub fn is_quiet(&self) -> bool {
        self.board.checkers().is_empty() && winning_moves(&self.board).is_empty()
    }

    /// Plays the best of the winning captures and `tries` other moves, and says whether there was one.
    ///
    /// `random(n)` must give a number below `n`.
    pub fn play(&mut self, tries: usize, mut random: impl FnMut(usize) -> usize) -> bool {
        let board = self.board.clone();
        let mut moves = ArrayVec::<_, 256>::new();
        board.generate_moves(|set| {
            moves.extend(set.into_iter().map(|mv| (mv, set.piece)));
            false
        });
        let mut candidates = winning_moves(&board);
        for _ in 0..tries.min(moves.len()) {
            let (mv, piece) = moves.swap_remove(random(moves.len()));
            let _ = candidates.try_push(SearchMove::new(&board, mv, piece));
        }
        let (mut best, mut best_value) = (None, -INFINITE);
        for mv in candidates {
            let value = self.value_of(&board, mv, (best_value, INFINITE), CAPTURE_PLIES);
            if value > best_value {
                (best, best_value) = (Some(mv), value);
            }
        }
        let Some(mv) = best else { return false };
        self.accumulators.push(&board, mv);
        self.board.play_unchecked(mv.mv);
        self.accumulators.make_root(&self.board);
        true
    }

    /// The value of a move for its player, once the winning captures are over.
    fn value_of(&mut self, board: &Board, mv: SearchMove, window: (i32, i32), plies: u8) -> i32 {
        let (alpha, beta) = window;
        let mut child = board.clone();
        child.play_unchecked(mv.mv);
        self.accumulators.push(board, mv);
        let mut value = -self.accumulators.evaluate(&child);
        if value > alpha && plies > 0 {
            for reply in winning_moves(&child) {
                let window = (-value.min(beta), -alpha);
                value = value.min(-self.value_of(&child, reply, window, plies - 1));
                if value <= alpha {
                    break;
                }
            }
        }
        self.accumulators.pop();
        value
    }
}

fn winning_moves(board: &Board) -> ArrayVec<SearchMove, 32> {
    cpu::dispatch(
        #[inline(always)]
        || list_winning_moves(board),
    )
}

#[inline(always)]
fn list_winning_moves(board: &Board) -> ArrayVec<SearchMove, 32> {
    let [theirs, pawn_targets] = noisy_targets(board);
    let mut moves = ArrayVec::new();
    let mut sets = ArrayVec::<_, 18>::new();
    board.generate_moves_for(may_capture(board, pawn_targets), |set| sets.try_push(set).is_err());
    for mut set in sets {
        set.to &= if set.piece == Piece::Pawn { pawn_targets } else { theirs };
        for mv in set.into_iter().filter(|mv| mv.promotion.is_none_or(|new| new == Piece::Queen)) {
            let mv = SearchMove::new(board, mv, set.piece);
            if see::wins_at_least(board, mv, 1) {
                let _ = moves.try_push(mv);
            }
        }
    }
    moves
}
