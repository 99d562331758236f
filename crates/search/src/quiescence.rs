//! Playing out captures, so that only calm positions are evaluated.

use cozy_chess::Board;

use crate::{
    cpu,
    moves::{SearchMove, checking_squares},
    picker::Picker,
    see,
    table::{Bound, Entry},
    threats::Threats,
    value::{DRAW, MAX_PLY, is_lost, is_proven, mated_in},
    worker::{Worker, table_key},
};

impl Worker<'_> {
    /// `beyond` counts the plies past the main search's horizon.
    pub(crate) fn quiesce(
        &mut self,
        board: &Board,
        ply: usize,
        beyond: u8,
        window: (i32, i32),
        is_pv: bool,
    ) -> i32 {
        cpu::dispatch(
            #[inline(always)]
            || self.quiesce_node(board, ply, beyond, window, is_pv),
        )
    }

    #[inline(always)]
    fn quiesce_node(
        &mut self,
        board: &Board,
        ply: usize,
        beyond: u8,
        (mut alpha, beta): (i32, i32),
        is_pv: bool,
    ) -> i32 {
        self.lines[ply].clear();
        self.selective_depth = self.selective_depth.max(ply);
        if self.should_stop() || self.is_draw(board) {
            return DRAW;
        }
        if ply >= MAX_PLY - 1 {
            return self.raw_eval(board);
        }
        if alpha < DRAW && self.trail.has_upcoming_repetition(board) {
            alpha = DRAW;
            if alpha >= beta {
                return alpha;
            }
        }
        let key = table_key(board);
        let entry = self.shared.table.get(key, ply);
        if let Some(entry) = entry.filter(|entry| !is_pv && entry.bound.decides(entry.value, beta))
        {
            return entry.value;
        }

        let in_check = !board.checkers().is_empty();
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let mut result = Entry {
            mv: None,
            value: mated_in(ply),
            raw_eval: DRAW,
            depth: 0,
            bound: Bound::Upper,
            was_pv,
        };
        let mut static_eval = None;
        if !in_check {
            // The mover may decline every capture and stand on the evaluation.
            result.raw_eval = entry.map_or_else(|| self.raw_eval(board), |entry| entry.raw_eval);
            let correction =
                self.history.correction(self.correction_slots(board, ply), &self.margins);
            let eval = Self::adjusted(board, result.raw_eval, correction);
            let stored = entry
                .filter(|entry| entry.bound.decides(entry.value, eval) && !is_proven(entry.value));
            result.value = stored.map_or(eval, |entry| entry.value);
            if result.value >= beta || beyond >= self.shared.options.quiescence_depth {
                if entry.is_none() {
                    self.shared.table.put(key, ply, Entry { bound: Bound::None, ..result });
                }
                return soften(result.value, beta);
            }
            alpha = alpha.max(result.value);
            static_eval = Some(eval);
        }

        let context = self.context(board, ply, Threats::new(board).all);
        let recapture_square = self.before(ply, 1).played.map(|last| last.mv.to);
        let tt_move = entry.and_then(|entry| SearchMove::if_legal(board, entry.mv?));
        let mut picker = Picker::all(tt_move, None);
        if !in_check {
            picker.only_winning(board, -self.margins.quiescence_see);
        }
        let mut number = 0;
        while let Some(mv) = picker.next(board, self.history, &context) {
            number += 1;
            if !is_lost(result.value)
                && Some(mv.mv.to) != recapture_square
                && mv.mv.promotion.is_none()
                && (in_check || !checking_squares(board, mv.piece).has(mv.mv.to))
            {
                if mv.is_quiet() {
                    break;
                }
                // A recapture may still be among the later moves.
                if number > 2 {
                    continue;
                }
                // An even trade will not make up a large deficit.
                if let Some(hope) = static_eval
                    .map(|eval| eval + self.margins.quiescence_futility)
                    .filter(|&hope| hope <= alpha)
                    && !see::wins_at_least(board, mv, 1)
                {
                    result.value = result.value.max(hope);
                    continue;
                }
            }
            let child = self.play(board, mv, ply);
            let value =
                -self.quiesce(&child, ply + 1, beyond.saturating_add(1), (-beta, -alpha), is_pv);
            self.take_back();
            if self.stopped {
                return DRAW;
            }
            result.value = result.value.max(value);
            if value > alpha {
                (alpha, result.mv) = (value, Some(mv.mv));
                if is_pv {
                    self.extend_line(ply, mv.mv);
                }
                if value >= beta {
                    (result.value, result.bound) = (soften(value, beta), Bound::Lower);
                    break;
                }
            }
        }
        self.shared.table.put(key, ply, result);
        result.value
    }
}

/// A cutoff this shallow overstates its case, so half of the excess is dropped.
fn soften(value: i32, beta: i32) -> i32 {
    if value > beta && !is_proven(value) && !is_proven(beta) { (value + beta) / 2 } else { value }
}
