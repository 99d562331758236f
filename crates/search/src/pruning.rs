//! Tests that settle a whole node before its moves are searched.

use crate::{
    evaluate::is_known_result,
    moves::non_pawn_pieces,
    negamax::{Node, NodeType},
    picker::Picker,
    table::{Bound, Entry},
    value::is_proven,
    worker::{Worker, table_key},
};

impl Worker<'_> {
    #[inline(always)]
    pub(crate) fn prune_node(&mut self, node: &Node) -> Option<i32> {
        let static_eval =
            node.static_eval.filter(|_| node.node_type != NodeType::Pv && !is_proven(node.beta))?;
        if is_known_result(node.beta) && !is_known_result(static_eval) {
            return None;
        }
        // A stored result that points away from the evaluation is the better guess.
        let stored = node.entry.filter(|entry| entry.bound.decides(entry.value, static_eval));
        let estimate = stored
            .map(|entry| entry.value)
            .filter(|&value| !is_proven(value))
            .unwrap_or(static_eval);
        self.reverse_futility(node, estimate)
            .or_else(|| self.razor(node, estimate))
            .or_else(|| self.null_move(node, static_eval, estimate))
            .or_else(|| self.probcut(node, static_eval))
            .or_else(|| self.stored_probcut(node))
    }

    /// A shallower search that cleared beta by a wide margin need not be repeated.
    fn stored_probcut(&self, node: &Node) -> Option<i32> {
        let (entry, wanted) = (node.entry?, node.beta + self.margins.probcut_stored);
        let clears = entry.value >= wanted && entry.bound.decides(entry.value, wanted);
        (clears && entry.depth >= (node.depth - 3).max(1) && !is_known_result(entry.value))
            .then_some(wanted)
    }

    /// Far above beta, the plies left will not bring the value back down.
    fn reverse_futility(&self, node: &Node, estimate: i32) -> Option<i32> {
        let Node { depth, improving, correction, beta, .. } = *node;
        let margin = self.margins.reverse_futility_base
            + self.margins.reverse_futility_per_ply * (depth - i32::from(improving))
            + self.margins.reverse_futility_per_ply_squared * depth * depth
            + self.margins.reverse_futility_threatened
                * i32::from(node.threats.win_material(node.board))
            + correction.abs() / 2;
        // In an elementary win the margins mean nothing, and the search must reach the mate.
        let applies = !node.was_pv && depth <= if is_known_result(estimate) { 6 } else { 12 };
        (applies && estimate - margin >= beta).then_some((estimate + beta) / 2)
    }

    /// Far below alpha, only a capture can help. The quiescence search finds those.
    fn razor(&mut self, node: &Node, estimate: i32) -> Option<i32> {
        let margin =
            self.margins.razor_base + self.margins.razor_per_ply_squared * node.depth * node.depth;
        if estimate + margin >= node.alpha || node.alpha > 2_000 {
            return None;
        }
        let value = self.quiesce(node.board, node.ply, 0, (node.alpha, node.beta), false);
        (value <= node.alpha).then_some(value)
    }

    /// If passing still holds beta, some real move will too.
    fn null_move(&mut self, node: &Node, static_eval: i32, estimate: i32) -> Option<i32> {
        let Node { board, ply, depth, beta, .. } = *node;
        let promising = node.node_type == NodeType::Cut
            && estimate >= beta
            && static_eval
                >= beta + self.margins.null_move_base - self.margins.null_move_per_ply * depth;
        let allowed = ply >= self.null_move_from
            && self.before(ply, 1).played.is_some()
            && !non_pawn_pieces(board).is_empty();
        if depth < 3 || !promising || !allowed {
            return None;
        }
        let reduced =
            depth - 4 - depth / 3 - i32::from(estimate - beta >= self.margins.null_move_extra_ply);
        let value = self.after_null_move(board, ply, |worker, child| {
            -worker.search(child, ply + 1, reduced, (-beta, 1 - beta), NodeType::All)
        });
        let value = value
            .filter(|&value| value >= beta)
            .map(|value| if is_proven(value) { beta } else { value })?;
        if depth < 14 || self.null_move_from > 0 {
            return Some(value);
        }
        // Deep cutoffs are checked without passing, in case of zugzwang.
        self.null_move_from = ply + 1 + (3 * reduced / 4).max(0) as usize;
        let checked = self.search(board, ply, reduced, (beta - 1, beta), NodeType::All);
        self.null_move_from = 0;
        (checked >= beta).then_some(value)
    }

    /// A capture that clears beta by a margin in a shallow search would clear it in a deep one.
    fn probcut(&mut self, node: &Node, static_eval: i32) -> Option<i32> {
        let Node { board, ply, depth, raw_eval, was_pv, .. } = *node;
        let probcut_beta = node.beta
            + (self.margins.probcut - self.margins.probcut_improving * i32::from(node.improving))
                .max(0);
        let refuted = node
            .entry
            .is_some_and(|entry| entry.bound != Bound::None && entry.value < probcut_beta);
        if depth < 5 || refuted || is_proven(probcut_beta) {
            return None;
        }
        let window = (-probcut_beta, 1 - probcut_beta);
        let mut picker = Picker::all(node.tt_move, None);
        picker.only_winning(board, (probcut_beta - static_eval) / 2);
        while let Some(mv) = picker.next(board, self.history, &node.context) {
            let child = self.play(board, mv, ply);
            let mut value = -self.quiesce(&child, ply + 1, 0, window, false);
            if value >= probcut_beta {
                value = -self.search(&child, ply + 1, depth - 4, window, node.node_type.flipped());
            }
            self.take_back();
            if value >= probcut_beta && !self.stopped {
                let entry = Entry {
                    mv: Some(mv.mv),
                    value,
                    raw_eval,
                    depth: depth - 3,
                    bound: Bound::Lower,
                    was_pv,
                };
                self.shared.table.put(table_key(board), ply, entry);
                return Some(if is_proven(value) {
                    value
                } else {
                    value - (probcut_beta - node.beta)
                });
            }
        }
        None
    }
}
