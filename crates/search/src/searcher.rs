//! The engine as a whole: its settings, its memory, and the threads of a search.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    thread,
    time::Duration,
};

use tabiya_analysis::Score;
use tabiya_board::{Move, MoveError, Position};

use crate::{
    Limits, Margins, Signals, Tablebases, bishop_knight, convert,
    deepening::{Iteration, RootMove},
    table::Table,
    timer::Timer,
    value::to_score,
    worker::{Memory, Shared, Worker},
};

/// Settings that last from search to search.
///
/// ```
/// use tabiya_search::{Options, Searcher};
///
/// let mut options = Options::default();
/// options.threads = 4;
/// Searcher::default().configure(options)?;
/// # Ok::<(), tabiya_search::SearchError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The transposition table's size in MiB; 16 by default, and 0 for none.
    pub hash_mb: u32,
    /// Threads in a search. With 1, the default, node and depth limits give repeatable results.
    pub threads: u16,
    /// How many plies of captures are played out past the horizon; 8 by default.
    pub quiescence_depth: u8,
    /// Endgame tables to consult.
    pub tablebases: Option<Arc<Tablebases>>,
    /// For tuning, and free to change with the search.
    #[doc(hidden)]
    pub margins: Margins,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hash_mb: 16,
            threads: 1,
            quiescence_depth: 8,
            tablebases: None,
            margins: Margins::default(),
        }
    }
}

/// Why a search could not begin.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The game is over.
    #[error("the position has no legal move")]
    NoLegalMove,
    /// A root move is not legal.
    #[error(transparent)]
    RootMove(#[from] MoveError),
    /// The position is beyond what the move generator accepts.
    #[error("cannot search the position {0}")]
    Position(String),
    /// The table does not fit in memory.
    #[error("there is no room for {0} MiB of hash")]
    Memory(u32),
}

/// One of the best lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// The score for the side to move. A tablebase win is 200 pawns.
    pub score: Score,
    /// The moves that the search expects; there is at least one.
    pub moves: Vec<Move>,
}

/// What a search has found so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The best lines, best first; there is at least one.
    pub lines: Vec<Variation>,
    /// The last depth that was finished.
    pub depth: u16,
    /// The longest line looked at.
    pub selective_depth: u16,
    /// Moves played by all threads.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
    /// Thousandths of the table in use.
    pub table_permille: u16,
    /// Positions found in the tablebases.
    pub tablebase_hits: u64,
}

/// Searches positions, and gets faster on those of one game by remembering the earlier ones.
///
/// ```
/// use tabiya_search::{Limits, Searcher, Signals, analysis::Score, board::Board};
///
/// let smothered: Board = "5rk1/5Npp/4Q3/8/8/8/6K1/8 w - - 0 1".parse()?;
/// let limits = Limits::nodes(100_000);
/// let report = Searcher::default().search(&smothered.into(), &limits, &Signals::default(), |_| {})?;
/// assert_eq!(report.lines[0].score, Score::Mate(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Searcher {
    options: Options,
    table: Table,
    /// Whether the table has been given its size.
    has_table: bool,
    memories: Vec<Memory>,
}

impl Searcher {
    /// Changes the settings, and takes the memory for them now rather than in the next search.
    ///
    /// # Errors
    ///
    /// [`SearchError::Memory`] if the table does not fit.
    pub fn configure(&mut self, options: Options) -> Result<(), SearchError> {
        if options.hash_mb != self.options.hash_mb {
            (self.table, self.has_table) = (Table::default(), false);
        }
        self.options = options;
        self.allocate()
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.table.clear();
        self.memories.iter_mut().for_each(|memory| memory.history.clear());
    }

    /// Forgets all earlier searches, and shrinks the table to what `nodes` can fill, which makes that quick.
    pub(crate) fn clear_for(&mut self, nodes: u64) -> Result<(), SearchError> {
        let useful = usize::try_from(nodes.saturating_mul(32)).unwrap_or(usize::MAX);
        self.memories.iter_mut().for_each(|memory| memory.history.clear());
        self.reset_table(useful)
    }

    fn reset_table(&mut self, at_most: usize) -> Result<(), SearchError> {
        let bytes = (self.options.hash_mb as usize).saturating_mul(1 << 20).min(at_most);
        self.table.reset(bytes).map_err(|_| SearchError::Memory(self.options.hash_mb))?;
        self.has_table = true;
        Ok(())
    }

    fn allocate(&mut self) -> Result<(), SearchError> {
        self.memories.resize_with(self.options.threads.max(1).into(), Memory::default);
        if !self.has_table { self.reset_table(usize::MAX) } else { Ok(()) }
    }

    /// Searches on the calling thread until a limit or a signal, reporting after each depth.
    ///
    /// # Errors
    ///
    /// [`SearchError::NoLegalMove`] after mate or stalemate, [`SearchError::RootMove`] for an illegal
    /// move among the limits, and [`SearchError::Memory`] if the table does not fit.
    pub fn search(
        &mut self,
        position: &Position,
        limits: &Limits,
        signals: &Signals,
        mut on_progress: impl FnMut(&Report),
    ) -> Result<Report, SearchError> {
        let timer = Timer::start(limits, position.board().fullmoves());
        self.allocate()?;
        self.table.start_search();
        let mut shared = Shared {
            root: convert::board(position.board())?,
            earlier_hashes: convert::repeatable_hashes(position)?,
            limits,
            options: &self.options,
            signals,
            table: &self.table,
            tablebases: self.options.tablebases.as_deref(),
            timer,
            finished: false.into(),
            nodes: 0.into(),
            tablebase_hits: 0.into(),
        };
        let root_moves = list_root_moves(position, &mut shared)?;
        let (shared, root_moves) = (&shared, &root_moves);
        let (own, others) = self.memories.split_at_mut(1);

        // Lazy SMP: every thread searches the whole tree, and they help each other through the table.
        let best = thread::scope(|scope| {
            let spawn = |memory| {
                let help = move || {
                    let mut worker = Worker::new(shared, memory, root_moves.clone());
                    let result = worker.deepen(false, |_| {});
                    worker.total_nodes();
                    result
                };
                // Without a helper the search is slower, but no less right.
                thread::Builder::new().spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = others.iter_mut().filter_map(spawn).collect();
            let mut leader = Worker::new(shared, &mut own[0], root_moves.clone());
            let own =
                leader.deepen(true, |iteration| on_progress(&report(position, shared, iteration)));
            leader.total_nodes();
            shared.finished.store(true, Relaxed);
            helpers.into_iter().filter_map(|helper| helper.join().ok()).fold(own, more_trusted)
        });
        Ok(report(position, shared, &best))
    }
}

fn more_trusted(first: Iteration, second: Iteration) -> Iteration {
    let value = |iteration: &Iteration| iteration.lines.first().map(RootMove::final_value);
    if second.depth > first.depth && value(&second) >= value(&first) { second } else { first }
}

fn list_root_moves(position: &Position, shared: &mut Shared) -> Result<Vec<RootMove>, SearchError> {
    let board = position.board();
    let wanted: Vec<Move> =
        shared.limits.root_moves.iter().map(|&mv| board.legalize(mv)).collect::<Result<_, _>>()?;
    let mut moves = Vec::new();
    shared.root.generate_moves(|set| {
        moves.extend(set);
        false
    });
    moves.retain(|&mv| {
        wanted.is_empty() || convert::public_move(board, mv).is_some_and(|mv| wanted.contains(&mv))
    });
    if moves.is_empty() {
        return Err(SearchError::NoLegalMove);
    }

    let earlier = &shared.earlier_hashes;
    let has_repeated = position.occurrences() > 1
        || (1..earlier.len()).any(|at| earlier[..at].contains(&earlier[at]));
    let rankings =
        shared.tablebases.and_then(|tables| tables.rank_moves(&shared.root, has_repeated));
    if rankings.is_some() {
        shared.tablebases = None;
        shared.tablebase_hits = (moves.len() as u64).into();
    }
    let is_untimed = shared.limits.clock.is_none() && shared.limits.move_time.is_none();
    let rankings = rankings.or_else(|| bishop_knight::rank_moves(&shared.root, &moves, is_untimed));
    let ranking = |mv| {
        rankings.iter().flatten().find(|(ranked, _)| *ranked == mv).map(|&(_, ranking)| ranking)
    };
    Ok(moves.into_iter().map(|mv| RootMove::new(mv, ranking(mv))).collect())
}

fn report(position: &Position, shared: &Shared, iteration: &Iteration) -> Report {
    let variation = |root: &RootMove| Variation {
        score: to_score(root.final_value()),
        moves: convert::public_line(position.board(), &root.line),
    };
    Report {
        lines: iteration.lines.iter().map(variation).collect(),
        depth: iteration.depth as u16,
        selective_depth: iteration.selective_depth as u16,
        nodes: shared.nodes.load(Relaxed),
        elapsed: shared.timer.elapsed(),
        table_permille: shared.table.permille_full(),
        tablebase_hits: shared.tablebase_hits.load(Relaxed),
    }
}
