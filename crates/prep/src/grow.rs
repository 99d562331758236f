//! Growing a tree, likeliest line first.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap, HashSet},
};

use futures_util::{FutureExt, StreamExt, stream::FuturesUnordered};
use tabiya_board::{Board, Color, Move, Position, PositionKey};

use crate::{
    Basis, Error, Node, Settings, Sources, Tree,
    choices::{Book, Chooser, Reply},
};

/// How many waiting lines for each engine may be searched ahead of their turn.
const LOOKAHEAD: usize = 16;

/// How far a tree has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Its moves so far.
    pub nodes: usize,
    /// The latest line, from the root.
    pub line: Vec<Move>,
}

/// A reply and the player's answer. The first step has no reply, and no answer if the opponent begins.
struct Step {
    reply: Option<Reply>,
    /// From the root, the answer included once it is known.
    line: Vec<Move>,
    /// Before the answer.
    board: Board,
    reach: f64,
    /// The player's moves still to come, this one included.
    depth: u8,
    outcome: Option<Outcome>,
}

/// What a step turned out to be, once it joined the tree.
struct Outcome {
    answer: Option<(Move, Basis)>,
    next: Next,
}

enum Next {
    Steps(std::ops::Range<usize>),
    /// The same position follows this other step.
    Transposition(usize),
}

/// The searches and look-ups of one step.
struct Findings {
    answer: Option<(Move, Basis)>,
    after: Board,
    replies: Vec<Reply>,
}

struct Growth {
    steps: Vec<Step>,
    /// The steps not yet in the tree, by reach and then in order of discovery.
    waiting: BTreeSet<(Reverse<u64>, usize)>,
    /// The step that prepares each position, with the moves left to it and the source of its replies.
    expanded: HashMap<PositionKey, (usize, u8, Book)>,
    nodes: usize,
}

/// Prepares `side` from `root`. Dropping the future cancels its searches.
pub async fn grow(
    sources: &Sources<'_>,
    root: &Position,
    side: Color,
    settings: &Settings,
    mut on_progress: impl FnMut(&Progress),
) -> Result<Tree, Error> {
    settings.validate()?;
    let chooser = Chooser::new(*sources, settings);
    let mut growth =
        Growth { steps: Vec::new(), waiting: BTreeSet::new(), expanded: HashMap::new(), nodes: 0 };
    growth.offer(Step {
        reply: None,
        line: Vec::new(),
        board: root.board().clone(),
        reach: 1.0,
        depth: settings.depth,
        outcome: None,
    });

    let engines = sources.engine.concurrency();
    let (mut running, mut started, mut finished) =
        (FuturesUnordered::new(), HashSet::new(), HashMap::new());
    let launch = |steps: &[Step], index: usize| {
        let Step { board, reply, depth, .. } = &steps[index];
        let book = reply.as_ref().map_or(Book::Opponent, |reply| reply.book);
        investigate(&chooser, board.clone(), side, book, *depth)
            .map(move |findings| (index, findings))
    };
    while let Some(&(_, due)) = growth
        .waiting
        .first()
        .filter(|&&(_, due)| due == 0 || growth.nodes + 2 <= settings.max_nodes)
    {
        if let Some(findings) = finished.remove(&due) {
            growth.accept(findings?)?;
            on_progress(&Progress { nodes: growth.nodes, line: growth.steps[due].line.clone() });
            continue;
        }
        if started.insert(due) {
            running.push(launch(&growth.steps, due));
        }
        // Nothing is begun ahead while caches answer at once, so a repeated run searches nothing.
        if let Some(done) = running.next().now_or_never() {
            finished.extend(done);
            continue;
        }
        let affordable = (settings.max_nodes - growth.nodes) / 2;
        for &(_, index) in growth.waiting.iter().take(affordable.min(LOOKAHEAD * engines)) {
            if running.len() <= 2 * engines && started.insert(index) {
                running.push(launch(&growth.steps, index));
            }
        }
        finished.extend(running.next().await);
    }
    Ok(Tree {
        root: root.clone(),
        side,
        moves: growth.nodes_of(0),
        nodes: growth.nodes,
        coverage: growth.coverage(0, &mut HashMap::new()),
        truncated: !growth.waiting.is_empty(),
        engine: sources.engine.identity().name.clone(),
        settings: settings.clone(),
    })
}

async fn investigate(
    chooser: &Chooser<'_>,
    mut board: Board,
    side: Color,
    book: Book,
    depth: u8,
) -> Result<Findings, Error> {
    let is_over = |board: &Board| !board.has_legal_move() || board.is_insufficient_material();
    let mut answer = None;
    if board.turn() == side && !is_over(&board) {
        let (mv, _) = answer.insert(chooser.own_move(&board, book).await?);
        board.play(*mv)?;
    }
    let goes_on = depth > answer.is_some().into() && !is_over(&board);
    let replies = if goes_on { chooser.replies(&board, book).await? } else { Vec::new() };
    Ok(Findings { answer, after: board, replies })
}

impl Growth {
    fn offer(&mut self, step: Step) {
        // The bits of numbers that are not negative sort as the numbers do.
        self.waiting.insert((Reverse(step.reach.to_bits()), self.steps.len()));
        self.steps.push(step);
    }

    /// Adds the likeliest waiting step to the tree.
    fn accept(&mut self, Findings { answer, after, replies }: Findings) -> Result<(), Error> {
        let Some((_, index)) = self.waiting.pop_first() else { return Ok(()) };
        let (first, step) = (self.steps.len(), &mut self.steps[index]);
        step.line.extend(answer.iter().map(|&(mv, _)| mv));
        self.nodes += step.reply.iter().len() + answer.iter().len();
        let (line, reach, depth) =
            (step.line.clone(), step.reach, step.depth - u8::from(answer.is_some()));
        let book = replies.first().map_or(Book::Engine, |reply| reply.book);
        let next = match self.expanded.get(&after.key()) {
            // A longer move order, or one that has left the book, cannot stand in for this one.
            Some(&(other, its_depth, its_book)) if its_depth >= depth && its_book <= book => {
                Next::Transposition(other)
            }
            _ if replies.is_empty() => Next::Steps(first..first),
            _ => {
                self.expanded.insert(after.key(), (index, depth, book));
                for reply in replies {
                    let mut board = after.clone();
                    board.play(reply.mv)?;
                    let (line, reach) = ([&line[..], &[reply.mv]].concat(), reach * reply.chance);
                    self.offer(Step {
                        reply: Some(reply),
                        line,
                        board,
                        reach,
                        depth,
                        outcome: None,
                    });
                }
                Next::Steps(first..self.steps.len())
            }
        };
        self.steps[index].outcome = Some(Outcome { answer, next });
        Ok(())
    }

    /// None for a step that was cut off.
    fn nodes_of(&self, index: usize) -> Vec<Node> {
        let Step { reply, outcome: Some(Outcome { answer, next }), .. } = &self.steps[index] else {
            return Vec::new();
        };
        let (mut moves, mut transposes_to) = match next {
            Next::Steps(steps) => {
                (steps.clone().flat_map(|step| self.nodes_of(step)).collect(), None)
            }
            Next::Transposition(other) => (Vec::new(), Some(self.steps[*other].line.clone())),
        };
        for (mv, basis) in
            answer.clone().into_iter().chain(reply.clone().map(|reply| (reply.mv, reply.basis)))
        {
            moves = vec![Node { mv, basis, moves, transposes_to: transposes_to.take() }];
        }
        moves
    }

    /// The chance that a game which comes to a step stays in the tree. One that goes round in circles does.
    fn coverage(&self, index: usize, known: &mut HashMap<usize, f64>) -> f64 {
        if let Some(&share) = known.get(&index) {
            return share;
        }
        known.insert(index, 1.0);
        let chance =
            |step: usize| self.steps[step].reply.as_ref().map_or(1.0, |reply| reply.chance);
        let share = match self.steps[index].outcome.as_ref().map(|outcome| &outcome.next) {
            None => 0.0,
            Some(Next::Transposition(other)) => self.coverage(*other, known),
            Some(Next::Steps(steps)) if steps.is_empty() => 1.0,
            Some(Next::Steps(steps)) => steps
                .clone()
                .map(|step| chance(step) * self.coverage(step, known))
                .sum::<f64>()
                .min(1.0),
        };
        known.insert(index, share);
        share
    }
}
