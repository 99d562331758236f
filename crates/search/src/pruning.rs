//! Tests that settle a whole node before its moves are searched.

use crate::{
    evaluate::is_known_result,
    moves::{is_besieged, pieces},
    negamax::{Expect, Node},
    picker::Picker,
    table::{Bound, Entry},
    value::is_proven,
    worker::{Worker, table_key},
};

impl Worker<'_> {
    pub(crate) fn prune_node(&mut self, node: &Node) -> Option<i32> {
        let static_eval =
            node.static_eval.filter(|_| node.expect != Expect::Pv && !is_proven(node.beta))?;
        if is_known_result(node.beta) && !is_known_result(static_eval) {
            return None;
        }
        // A stored result that points away from the evaluation is the better guess.
        let stored = node.entry.filter(|entry| entry.bound.decides(entry.value, static_eval));
        let estimate = stored
            .map(|entry| entry.value)
            .filter(|&value| !is_proven(value))
            .unwrap_or(static_eval);
        let in_danger = estimate >= node.beta
            && node.depth > 1
            && is_besieged(node.board, node.board.side_to_move());
        reverse_futility(node, estimate)
            .filter(|_| !in_danger)
            .or_else(|| self.razor(node, estimate))
            .or_else(|| self.null_move(node, static_eval, estimate, in_danger))
            .or_else(|| self.probable_cut(node, static_eval))
    }

    /// Far below alpha, with no attack going, only a capture can help. The quiescence search finds those.
    fn razor(&mut self, node: &Node, estimate: i32) -> Option<i32> {
        let is_far_below = estimate + 400 + 450 * node.depth * node.depth < node.alpha;
        if !is_far_below
            || node.alpha > 2_000
            || is_besieged(node.board, !node.board.side_to_move())
        {
            return None;
        }
        let value = self.quiesce(node.board, node.ply, 0, (node.alpha, node.beta), false);
        (value <= node.alpha).then_some(value)
    }

    /// If passing still holds beta, some real move will too.
    fn null_move(
        &mut self,
        node: &Node,
        static_eval: i32,
        estimate: i32,
        in_danger: bool,
    ) -> Option<i32> {
        let Node { board, ply, depth, beta, .. } = *node;
        let promising = node.expect == Expect::Cut
            && estimate >= beta
            && static_eval >= beta + 150 - 20 * depth;
        let allowed = ply >= self.null_move_from
            && self.before(ply, 1).played.is_some()
            && !pieces(board).is_empty();
        if depth < 3 || !promising || !allowed {
            return None;
        }
        // The quiescence search tries no quiet check, so it would overlook a threat of mate.
        let reduced = if in_danger {
            (depth - 3 - depth / 4).max(1)
        } else {
            depth - 4 - depth / 3 - i32::from(estimate - beta >= 220)
        };
        let value = self.after_null_move(board, ply, |worker, child| {
            -worker.search(child, ply + 1, reduced, (-beta, 1 - beta), Expect::All)
        });
        let value = value
            .filter(|&value| value >= beta)
            .map(|value| if is_proven(value) { beta } else { value })?;
        if depth < 14 || self.null_move_from > 0 {
            return Some(value);
        }
        // Deep cutoffs are checked without passing, in case of zugzwang.
        self.null_move_from = ply + 1 + (3 * reduced / 4).max(0) as usize;
        let checked = self.search(board, ply, reduced, (beta - 1, beta), Expect::All);
        self.null_move_from = 0;
        (checked >= beta).then_some(value)
    }

    /// A capture that clears beta by a margin in a shallow search would clear it in a deep one.
    fn probable_cut(&mut self, node: &Node, static_eval: i32) -> Option<i32> {
        let Node { board, ply, depth, raw_eval, was_pv, .. } = *node;
        let target = node.beta + 210 - 50 * i32::from(node.improving);
        let refuted =
            node.entry.is_some_and(|entry| entry.bound != Bound::None && entry.value < target);
        if depth < 5 || refuted || is_proven(target) {
            return None;
        }
        let window = (-target, 1 - target);
        let mut picker = Picker::all(node.hint, None);
        picker.only_winning(board, (target - static_eval) / 2);
        while let Some(mv) = picker.next(board, self.history, &node.context) {
            let child = self.play(board, mv, ply);
            let mut value = -self.quiesce(&child, ply + 1, 0, window, false);
            if value >= target {
                value = -self.search(&child, ply + 1, depth - 4, window, node.expect.flipped());
            }
            self.take_back();
            if value >= target && !self.stopped {
                let entry = Entry {
                    mv: Some(mv.mv),
                    value,
                    raw_eval,
                    depth: depth - 3,
                    bound: Bound::Lower,
                    was_pv,
                };
                self.shared.table.put(table_key(board), ply, entry);
                return Some(if is_proven(value) { value } else { value - (target - node.beta) });
            }
        }
        None
    }
}

/// Far above beta, the few plies left will not bring the value back down.
fn reverse_futility(node: &Node, estimate: i32) -> Option<i32> {
    let margin = 70 * (node.depth - i32::from(node.improving)) + node.correction.abs() / 2 + 10;
    let safe = !node.was_pv && node.depth <= 6;
    (safe && estimate - margin >= node.beta).then_some((estimate + node.beta) / 2)
}
