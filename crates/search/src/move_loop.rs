//! Searching a node's moves: which to skip, and how deep to take the rest.

use std::{ops::ControlFlow, sync::LazyLock};

use arrayvec::ArrayVec;
use cozy_chess::Board;

use crate::{
    Margins,
    moves::{SearchMove, checking_squares, non_pawn_pieces},
    negamax::{Node, NodeType},
    picker::Picker,
    see,
    table::Bound,
    value::{DRAW, INFINITE, is_lost, is_proven, mated_in},
    worker::Worker,
};

/// Reductions are counted in these fractions of a ply.
const PLY: i32 = 1_024;
/// The depth from which a move is tested for being singular.
const SINGULAR_DEPTH: i32 = 6;

/// 32 times the natural logarithm, in integers so that every machine searches the same nodes.
static LOGARITHMS: LazyLock<[i32; 256]> = LazyLock::new(|| {
    let mut sum = 0;
    std::array::from_fn(|number| {
        // ln(n) - ln(n - 1) is close to 2 / (2n - 1).
        sum += if number < 2 { 0 } else { (2 << 20) / (2 * number as i32 - 1) };
        sum >> 15
    })
});

pub(crate) struct Outcome {
    pub(crate) value: i32,
    /// The move that beat alpha, if one did.
    pub(crate) best: Option<SearchMove>,
}

/// A move about to be searched.
#[derive(Clone, Copy)]
struct Attempt {
    mv: SearchMove,
    /// Its place among the node's moves, from 1.
    number: i32,
    history: i32,
    /// The reduction that its place in the order alone earns.
    base_reduction: i32,
    /// The node's depth, which falls once a move has beaten alpha.
    depth: i32,
    alpha: i32,
    best_value: i32,
}

impl Worker<'_> {
    #[inline(always)]
    pub(crate) fn search_moves(&mut self, node: &Node) -> Outcome {
        let Node { board, ply, beta, mut alpha, mut depth, .. } = *node;
        let excluded = self.frame(ply).excluded;
        let mut picker = Picker::all(node.tt_move, self.frame(ply).killer);
        picker.beware_of(node.threats);
        let mut outcome = Outcome { value: -INFINITE, best: None };
        let mut failures = ArrayVec::<SearchMove, 32>::new();
        let mut number = 0;

        while let Some(mv) = picker.next(board, self.history, &node.context) {
            if Some(mv.mv) == excluded || (ply == 0 && !self.is_candidate(mv.mv)) {
                continue;
            }
            number += 1;
            let attempt = self.prepare(node, mv, number, depth, alpha, outcome.value);
            let may_prune = ply > 0 && !self.exhaustive && !is_lost(outcome.value);
            if may_prune && should_prune(node, &attempt, &self.margins, &mut picker) {
                continue;
            }
            let extension = match self.extension(node, mv) {
                ControlFlow::Continue(plies) => plies,
                ControlFlow::Break(value) => return Outcome { value, best: None },
            };

            let nodes_before = self.nodes;
            self.frame(ply).moves_tried = number;
            let child = self.play(board, mv, ply);
            let value = self.search_child(node, &attempt, &child, depth - 1 + extension);
            self.take_back();
            if self.stopped {
                return Outcome { value: DRAW, best: None };
            }
            if ply == 0 {
                let value = (number == 1 || value > alpha).then_some(value);
                self.record_root_move(mv.mv, value, self.nodes - nodes_before);
            }

            outcome.value = outcome.value.max(value);
            if value <= alpha {
                let _ = failures.try_push(mv);
                continue;
            }
            if let Some(outdone) = outcome.best.replace(mv) {
                let _ = failures.try_push(outdone);
            }
            if node.node_type == NodeType::Pv {
                self.extend_line(ply, mv.mv);
            }
            if value >= beta {
                self.reward_cutoff(node, mv, value, &failures);
                break;
            }
            alpha = value;
            // With one good move in hand, the rest need less depth to be shown worse.
            if (3..12).contains(&depth) && !is_proven(value) && !self.exhaustive {
                depth -= 1;
            }
        }

        if number == 0 {
            outcome.value = match excluded {
                Some(_) => alpha,
                None if node.static_eval.is_none() => mated_in(ply),
                None => DRAW,
            };
        } else if outcome.value >= beta && ply > 0 && !is_proven(outcome.value) && !is_proven(beta)
        {
            // A shallow cutoff overstates its case.
            outcome.value = (outcome.value * depth + beta) / (depth + 1);
        }
        outcome
    }

    #[inline(always)]
    fn prepare(
        &self,
        node: &Node,
        mv: SearchMove,
        number: i32,
        depth: i32,
        alpha: i32,
        best_value: i32,
    ) -> Attempt {
        let product = LOGARITHMS[depth as usize & 255] * LOGARITHMS[number as usize & 255];
        let lateness = product * self.margins.reduction_lateness / PLY;
        let (history, base_reduction) = if mv.is_quiet() {
            (self.history.quiet_scorer(&node.context)(mv), self.margins.reduction_quiet + lateness)
        } else {
            (
                self.history.capture_score(&node.context, mv),
                lateness * 6 / 7 - self.margins.reduction_noisy,
            )
        };
        Attempt { mv, number, history, base_reduction, depth, alpha, best_value }
    }

    /// Singular extension: extends the table's move if no other comes near it. Breaks if another reaches beta as well.
    #[inline(always)]
    fn extension(&mut self, node: &Node, mv: SearchMove) -> ControlFlow<i32, i32> {
        let Node { board, ply, depth, beta, node_type, .. } = *node;
        let testable = ply > 0
            && depth >= SINGULAR_DEPTH
            && node.tt_move == Some(mv)
            && (ply as i32) < 2 * self.root_depth;
        let Some(entry) = node.entry.filter(|entry| {
            testable
                && entry.depth >= depth - 3
                && matches!(entry.bound, Bound::Lower | Bound::Exact)
                && !is_proven(entry.value)
        }) else {
            return ControlFlow::Continue(i32::from(self.looks_singular(node, mv)));
        };

        let is_pv = node_type == NodeType::Pv;
        let singular_beta = entry.value - depth * (1 + i32::from(node.was_pv && !is_pv));
        self.frame(ply).excluded = Some(mv.mv);
        let others = self.search(
            board,
            ply,
            (depth - 1) / 2,
            (singular_beta - 1, singular_beta),
            if is_pv { NodeType::All } else { node_type },
        );
        self.frame(ply).excluded = None;

        ControlFlow::Continue(if others < singular_beta {
            let lead =
                singular_beta - others - if is_pv { self.margins.extension_on_pv } else { 0 };
            1 + i32::from(lead > self.margins.double_extension)
                + i32::from(lead > self.margins.triple_extension && mv.is_quiet())
        } else if others >= beta && !is_proven(others) && !is_pv {
            return ControlFlow::Break(others);
        } else if entry.value >= beta || node_type == NodeType::Cut {
            -2
        } else {
            0
        })
    }

    /// Too near the horizon to test, a move that once beat beta from a worse position is taken for singular.
    #[inline(always)]
    fn looks_singular(&self, node: &Node, mv: SearchMove) -> bool {
        node.depth < SINGULAR_DEPTH
            && node.node_type == NodeType::Cut
            && node.tt_move == Some(mv)
            && (node.ply as i32) < 2 * self.root_depth
            && node.entry.is_some_and(|entry| entry.bound == Bound::Lower)
            && node
                .static_eval
                .is_some_and(|eval| eval + self.margins.shallow_singular <= node.alpha)
    }

    /// Principal variation search: later moves need only be shown no better, at first with less depth.
    #[inline(always)]
    fn search_child(
        &mut self,
        node: &Node,
        attempt: &Attempt,
        child: &Board,
        mut depth: i32,
    ) -> i32 {
        let (ply, alpha, is_pv) = (node.ply + 1, attempt.alpha, node.node_type == NodeType::Pv);
        let null_window = (-alpha - 1, -alpha);
        let mut value = INFINITE;
        if attempt.number > 1 && attempt.depth >= 2 && !self.exhaustive {
            let reduced =
                (depth - self.reduction(node, attempt, child) / PLY).min(depth + 1).max(1);
            self.frame(node.ply).reduction = depth - reduced;
            value = -self.search(child, ply, reduced, null_window, NodeType::Cut);
            self.frame(node.ply).reduction = 0;
            if value > alpha {
                depth += i32::from(
                    value > attempt.best_value + self.margins.search_deeper + 2 * depth
                        && reduced < depth,
                );
                depth -= i32::from(value < attempt.best_value + 9 && node.ply > 0);
                if depth > reduced {
                    value = -self.search(child, ply, depth, null_window, node.node_type.flipped());
                    if attempt.mv.is_quiet() && value >= node.beta {
                        self.history.reward_continuations(
                            &node.context,
                            attempt.mv,
                            bonus(&self.margins, depth),
                        );
                    }
                }
            }
        } else if attempt.number > 1 || !is_pv {
            value = -self.search(child, ply, depth, null_window, node.node_type.flipped());
        }
        if is_pv && value > alpha {
            value = -self.search(child, ply, depth, (-node.beta, -alpha), NodeType::Pv);
        }
        value
    }

    #[inline(always)]
    fn reduction(&self, node: &Node, attempt: &Attempt, child: &Board) -> i32 {
        let when = |condition: bool, amount: i32| if condition { amount } else { 0 };
        let is_quiet = attempt.mv.is_quiet();
        let margins = &self.margins;
        attempt.base_reduction
            + when(node.node_type != NodeType::Pv, margins.reduction_not_pv)
            + when(node.node_type == NodeType::Cut, margins.reduction_cut_node)
            + when(!node.improving, margins.reduction_not_improving)
            + when(
                is_quiet && node.tt_move.is_some_and(|tt_move| !tt_move.is_quiet()),
                margins.reduction_tt_capture,
            )
            + when(self.before(node.ply + 1, 0).cutoffs > 2, margins.reduction_many_cutoffs)
            - when(node.was_pv, margins.reduction_was_pv)
            - when(
                node.was_pv && node.entry.is_some_and(|entry| entry.depth >= node.depth),
                margins.reduction_deep_entry,
            )
            - when(!child.checkers().is_empty(), margins.reduction_check)
            - when(self.before(node.ply, 0).killer == Some(attempt.mv.mv), margins.reduction_killer)
            + when(
                node.was_pv
                    && node.entry.is_some_and(|entry| {
                        entry.bound != Bound::None && entry.value <= attempt.alpha
                    }),
                margins.reduction_failed_low,
            )
            - node.correction.abs() * margins.reduction_correction
            - attempt.history * margins.reduction_history / if is_quiet { 1_024 } else { 820 }
    }

    fn reward_cutoff(&mut self, node: &Node, mv: SearchMove, value: i32, failures: &[SearchMove]) {
        let unexpected = node.static_eval.is_some_and(|eval| eval <= node.alpha);
        let depth = node.depth + i32::from(unexpected) + i32::from(value > node.beta + 100);
        self.history.reward(&node.context, mv, bonus(&self.margins, depth));
        // A capture's success says nothing against the quiet moves tried before it.
        for &failure in failures.iter().filter(|failure| mv.is_quiet() || !failure.is_quiet()) {
            self.history.reward(
                &node.context,
                failure,
                -(self.margins.history_malus_per_ply * depth - 120).clamp(0, 1_700),
            );
        }
        let frame = self.frame(node.ply);
        frame.cutoffs += 1;
        if mv.is_quiet() {
            frame.killer = Some(mv.mv);
        }
    }
}

fn bonus(margins: &Margins, depth: i32) -> i32 {
    (margins.history_bonus_per_ply * depth - 130).clamp(0, 2_300)
}

/// Whether a move is too late, too slow or too costly to be worth a search.
#[inline(always)]
fn should_prune(node: &Node, attempt: &Attempt, margins: &Margins, picker: &mut Picker) -> bool {
    let Attempt { mv, number, history, depth, alpha, .. } = *attempt;
    if non_pawn_pieces(node.board).is_empty() {
        return false;
    }
    if number >= (3 + depth * depth) / (2 - i32::from(node.improving)) {
        picker.skip_quiets();
    }
    let gives_check = checking_squares(node.board, mv.piece).has(mv.mv.to);
    if !mv.is_quiet() || gives_check {
        // Even for nothing, what it takes would not make up the deficit.
        let hope = margins.capture_futility * (depth + 1) + see::gain(mv) * 3 + history / 32;
        let futile = node.static_eval.is_some_and(|eval| eval + hope <= alpha && alpha < 2_000);
        return (futile && !gives_check && depth <= 6)
            || !see::wins_at_least(
                node.board,
                mv,
                -margins.capture_see_per_ply * depth - history / 64,
            );
    }
    let likely_depth = (depth - (attempt.base_reduction - history / 10) / PLY).max(0);
    let futile = node.static_eval.is_some_and(|eval| {
        eval + margins.futility_base
            + margins.futility_per_ply * likely_depth
            + history * margins.futility_history / 1_024
            <= alpha
    });
    if likely_depth <= 8 && futile && alpha < 2_000 {
        picker.skip_quiets();
        return true;
    }
    (depth <= 5 && history < -margins.history_pruning_per_ply * depth)
        || !see::wins_at_least(
            node.board,
            mv,
            -margins.quiet_see_per_ply_squared * likely_depth * likely_depth,
        )
}
