//! The main search of one node, step by step.

use std::sync::atomic::Ordering::Relaxed;

use cozy_chess::Board;

use crate::{
    cpu,
    evaluate::is_known_result,
    history::{Context, CorrectionSlots},
    move_loop::Outcome,
    moves::SearchMove,
    table::{Bound, Entry},
    threats::Threats,
    value::{DRAW, MAX_PLY, mated_in},
    worker::{Worker, table_key},
};

/// What a node is expected to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NodeType {
    /// On the best line, and searched for its exact value.
    Pv,
    /// Some move reaches beta.
    Cut,
    /// No move beats alpha.
    All,
}

impl NodeType {
    /// The expectation for a child searched with a null window.
    pub(crate) fn flipped(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

/// What is known of a node before its moves are searched.
pub(crate) struct Node<'b> {
    pub(crate) board: &'b Board,
    pub(crate) ply: usize,
    pub(crate) depth: i32,
    pub(crate) alpha: i32,
    pub(crate) beta: i32,
    pub(crate) node_type: NodeType,
    pub(crate) entry: Option<Entry>,
    pub(crate) tt_move: Option<SearchMove>,
    pub(crate) was_pv: bool,
    pub(crate) threats: Threats,
    pub(crate) context: Context,
    pub(crate) raw_eval: i32,
    /// Absent in check.
    pub(crate) static_eval: Option<i32>,
    /// How much of that is correction; a large one marks a position that is hard to judge.
    pub(crate) correction: i32,
    /// Whether the mover stands better than at its last turn.
    pub(crate) improving: bool,
}

impl Worker<'_> {
    /// The value for the mover; outside the window it is only a bound.
    pub(crate) fn search(
        &mut self,
        board: &Board,
        ply: usize,
        depth: i32,
        window: (i32, i32),
        node_type: NodeType,
    ) -> i32 {
        if depth <= 0 {
            return self.quiesce(board, ply, 0, window, node_type == NodeType::Pv);
        }
        cpu::dispatch(
            #[inline(always)]
            || self.search_node(board, ply, depth, window, node_type),
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        board: &Board,
        ply: usize,
        depth: i32,
        (mut alpha, mut beta): (i32, i32),
        node_type: NodeType,
    ) -> i32 {
        self.lines[ply].clear();

        // Step 1. End here on a stop or a draw, or if a repetition or a shorter mate closes the window.
        if ply > 0 {
            if self.should_stop() || self.is_draw(board) {
                return DRAW;
            }
            if ply >= MAX_PLY - 1 {
                return self.raw_eval(board);
            }
            if alpha < DRAW && self.trail.has_upcoming_repetition(board) {
                alpha = DRAW;
            }
            (alpha, beta) = (alpha.max(mated_in(ply)), beta.min(-mated_in(ply + 1)));
            if alpha >= beta {
                return alpha;
            }
        }

        // Step 2. Reuse an earlier search of this position.
        let is_whole = self.frame(ply).excluded.is_none();
        let entry = self.shared.table.get(table_key(board), ply);
        if let Some(entry) = entry.filter(|_| is_whole && node_type != NodeType::Pv)
            && entry.depth >= depth + i32::from(entry.value >= beta && node_type == NodeType::All)
            && entry.bound.decides(entry.value, beta)
            && board.halfmove_clock() < 90
        {
            if entry.value >= beta {
                self.reward_stored_move(board, ply, depth, entry);
            }
            return entry.value;
        }

        // Step 3. Ask the tablebases.
        if ply > 0
            && board.halfmove_clock() == 0
            && self.before(ply, 1).played.is_some()
            && let Some(value) = self.shared.tablebases.and_then(|tables| tables.probe(board, ply))
        {
            self.shared.tablebase_hits.fetch_add(1, Relaxed);
            return value;
        }

        // Step 4. Evaluate, and see which way the game is going.
        let slots = self.correction_slots(board, ply);
        let mut node = self.evaluate_node(
            board,
            ply,
            depth.min(MAX_PLY as i32 - 1),
            (alpha, beta),
            node_type,
            entry,
            slots,
        );
        if is_whole && !self.exhaustive {
            self.learn_from_last_move(&mut node);

            // Step 5. Give up on the node if a cheap test already settles it.
            if let Some(value) = self.prune_node(&node) {
                return value;
            }

            // Step 6. Internal iterative reduction: with no move to try first the node is probably unimportant, and costly to search.
            if node.depth >= 4 && node_type != NodeType::All && node.tt_move.is_none() {
                node.depth -= 1;
            }
        }

        // Step 7. Search the moves.
        let outcome = self.search_moves(&node);

        // Step 8. Remember the result.
        if is_whole && !self.stopped && (ply > 0 || self.candidates.start == 0) {
            self.remember(&node, &outcome, slots);
        }
        outcome.value
    }

    #[expect(clippy::too_many_arguments, reason = "it gathers them into a node")]
    #[inline(always)]
    fn evaluate_node<'b>(
        &mut self,
        board: &'b Board,
        ply: usize,
        depth: i32,
        (alpha, beta): (i32, i32),
        node_type: NodeType,
        entry: Option<Entry>,
        slots: CorrectionSlots,
    ) -> Node<'b> {
        let was_pv = node_type == NodeType::Pv || entry.is_some_and(|entry| entry.was_pv);
        let in_check = !board.checkers().is_empty();
        let raw_eval = match entry {
            _ if in_check => DRAW,
            Some(entry) => entry.raw_eval,
            None => {
                let raw_eval = self.raw_eval(board);
                let entry =
                    Entry { mv: None, value: DRAW, raw_eval, depth: 0, bound: Bound::None, was_pv };
                self.shared.table.put(table_key(board), ply, entry);
                raw_eval
            }
        };
        let correction = self.history.correction(slots, &self.margins);
        let static_eval = (!in_check).then(|| Self::adjusted(board, raw_eval, correction));
        let earlier_eval = self.before(ply, 2).static_eval.or(self.before(ply, 4).static_eval);
        let improving =
            static_eval.is_some_and(|now| earlier_eval.is_none_or(|earlier| now > earlier));
        let tt_move = match ply {
            0 if self.root_depth > 1 => Some(self.root_moves[self.candidates.start].mv),
            _ => entry.and_then(|entry| entry.mv),
        };
        let tt_move = tt_move.and_then(|mv| SearchMove::if_legal(board, mv));
        let threats = Threats::new(board);
        let context = self.context(board, ply, threats.all);
        let frame = self.frame(ply);
        (frame.static_eval, frame.context, frame.moves_tried) = (static_eval, context, 0);
        self.frame(ply + 1).killer = None;
        self.frame(ply + 2).cutoffs = 0;
        Node {
            board,
            ply,
            depth,
            alpha,
            beta,
            node_type,
            entry,
            tt_move,
            was_pv,
            threats,
            context,
            raw_eval,
            static_eval,
            correction,
            improving,
        }
    }

    /// A quiet move that cuts a node off earns some credit, even when it does so from the table.
    #[inline(always)]
    fn reward_stored_move(&mut self, board: &Board, ply: usize, depth: i32, entry: Entry) {
        let stored = entry.mv.and_then(|mv| SearchMove::if_legal(board, mv));
        if let Some(mv) = stored.filter(|mv| mv.is_quiet()) {
            let context = self.context(board, ply, Threats::new(board).all);
            self.history.reward(
                &context,
                mv,
                (self.margins.history_stored_per_ply * depth).min(1_200),
            );
        }
    }

    /// Judges the opponent's last move by how it changed the evaluation.
    #[inline(always)]
    fn learn_from_last_move(&mut self, node: &mut Node) {
        let parent = *self.before(node.ply, 1);
        let (Some(last), Some(before), Some(now)) =
            (parent.played, parent.static_eval, node.static_eval)
        else {
            return;
        };
        let their_gain = -now - before;
        if last.is_quiet() && node.entry.is_none() {
            self.history.reward_squares(
                &parent.context,
                last,
                (8 * their_gain).clamp(-1_000, 1_000) + 300,
            );
        }
        if parent.reduction >= 3 && their_gain > 0 {
            node.depth += 1;
        } else if parent.reduction >= 2 && node.depth >= 2 && their_gain < -self.margins.hindsight {
            node.depth -= 1;
        }
    }

    #[inline(always)]
    fn remember(
        &mut self,
        node: &Node,
        &Outcome { value, best }: &Outcome,
        slots: CorrectionSlots,
    ) {
        let bound = match best {
            _ if value >= node.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        let Node { raw_eval, depth, was_pv, .. } = *node;
        let entry = Entry { mv: best.map(|best| best.mv), value, raw_eval, depth, bound, was_pv };
        self.shared.table.put(table_key(node.board), node.ply, entry);

        // Only a quiet result says something about the evaluation.
        if let Some(static_eval) = node.static_eval
            && best.is_none_or(SearchMove::is_quiet)
            && bound.decides(value, static_eval)
            && !is_known_result(value)
        {
            let error = ((value - static_eval) * depth).clamp(-30_000, 30_000);
            self.history.learn_correction(slots, error * self.margins.correction_rate / 128);
        }

        // No answer was found to the opponent's last move, so it was a good one.
        let parent = *self.before(node.ply, 1);
        if let Some(last) = parent.played.filter(|last| bound == Bound::Upper && last.is_quiet()) {
            let surprises = i32::from(parent.moves_tried > 8)
                + i32::from(depth > 5)
                + i32::from(node.static_eval.is_some_and(|eval| value < eval - 100))
                + i32::from(parent.static_eval.is_some_and(|eval| -value > eval + 80));
            self.history.reward(&parent.context, last, (60 * depth).min(500) * surprises);
        }
    }
}
