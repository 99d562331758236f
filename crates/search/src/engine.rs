//! The search behind the [`Engine`] trait.

use std::thread;

use futures_channel::oneshot;
use tabiya_analysis::{
    Engine, EngineError, EngineIdentity, Evaluation, Limit, Pool, SearchRequest, async_trait,
};

use crate::{Limits, NAME, Options, SearchError, Searcher, Signals, network};

/// A pool of searchers, each search on a thread of its own and from a clean slate.
///
/// With one thread to a search, the same request always gets the same answer.
pub struct BuiltinEngine {
    identity: EngineIdentity,
    searchers: Pool<Searcher>,
    count: usize,
}

impl BuiltinEngine {
    /// Runs up to `count` searches at once.
    pub fn new(count: usize, options: &Options) -> Result<Self, SearchError> {
        let count = count.max(1);
        let searcher = |_| {
            let mut searcher = Searcher::default();
            searcher.configure(options.clone()).map(|()| searcher)
        };
        let searchers = Pool::new((0..count).map(searcher).collect::<Result<Vec<_>, _>>()?);
        let mut identity = EngineIdentity::new(name(options));
        (identity.threads, identity.hash_mb) = (options.threads.max(1), options.hash_mb);
        Ok(Self { identity, searchers, count })
    }
}

/// Names all that changes the answers, so that caches keep different versions apart.
fn name(options: &Options) -> String {
    let words = network::FILE.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
    let digest = words
        .fold(0, |digest: u64, word| (digest.rotate_left(5) ^ word).wrapping_mul(0x100_0000_01b3));
    let mut name = format!("{NAME} net {:04x}", digest >> 48);
    if options.quiescence_depth != Options::default().quiescence_depth {
        name += &format!(" quiescence {}", options.quiescence_depth);
    }
    if let Some(tablebases) = &options.tablebases {
        name += &format!(" syzygy {}", tablebases.max_men());
    }
    name
}

struct StopOnDrop(Signals);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

#[async_trait]
impl Engine for BuiltinEngine {
    fn identity(&self) -> &EngineIdentity {
        &self.identity
    }

    fn concurrency(&self) -> usize {
        self.count
    }

    async fn search(&self, request: &SearchRequest) -> Result<Vec<Evaluation>, EngineError> {
        let root_moves = request.candidates()?;
        let mut limits = Limits {
            root_moves,
            lines: request.lines,
            move_time: request.timeout,
            ..Limits::default()
        };
        match request.limit {
            Limit::Nodes(nodes) => limits.nodes = Some(nodes),
            Limit::Depth(depth) => limits.depth = Some(depth),
            _ => {
                return Err(EngineError::InvalidRequest(
                    "only node and depth limits are supported",
                ));
            }
        }
        let mut searcher = self.searchers.lease(request.priority).await;
        let (position, guard) = (request.position.clone(), StopOnDrop(Signals::default()));
        let signals = guard.0.clone();
        let (sender, receiver) = oneshot::channel();
        let search = move || {
            let cleared = searcher.clear_for(limits.nodes.unwrap_or(u64::MAX));
            let result =
                cleared.and_then(|()| searcher.search(&position, &limits, &signals, |_| {}));
            drop(searcher);
            // Nobody listens if the search was cancelled.
            let _ = sender.send(result);
        };
        thread::Builder::new().spawn(search).map_err(|error| EngineError::Other(error.into()))?;
        let result = receiver.await.map_err(|_| EngineError::Crashed)?;
        let report = result.map_err(|error| EngineError::Other(error.into()))?;
        if let Some(timeout) = request.timeout.filter(|&timeout| report.elapsed >= timeout) {
            return Err(EngineError::Timeout(timeout));
        }
        let evaluations = report.lines.into_iter();
        Ok(evaluations
            .map(|line| Evaluation::new(line.score, line.moves, report.depth, report.nodes))
            .collect())
    }
}
