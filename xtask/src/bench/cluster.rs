//! How the queue scales, with engines that only wait.

use std::time::{Duration, Instant};

use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use tabiya_analysis::{
    Engine, EngineError, EngineIdentity, Evaluation, Limit, Score, SearchRequest, async_trait,
};
use tabiya_board::Position;
use tabiya_cluster::{Queue, Settings};

use super::nats::Nats;

/// About what Stockfish takes for the 100,000 nodes that every move gets.
const DELAY: Duration = Duration::from_millis(100);
const SEARCHES_PER_WORKER: usize = 50;

struct Sleeper(EngineIdentity);

#[async_trait]
impl Engine for Sleeper {
    fn identity(&self) -> &EngineIdentity {
        &self.0
    }

    async fn search(&self, request: &SearchRequest) -> Result<Vec<Evaluation>, EngineError> {
        tokio::time::sleep(DELAY).await;
        Ok(vec![Evaluation::new(Score::Centipawns(0), vec![request.candidates()?[0]], 1, 1)])
    }
}

pub(super) fn run() -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    for workers in [1, 64, 256] {
        let mut shares: Vec<f64> =
            (0..3).map(|_| runtime.block_on(share_of_ideal(workers))).collect::<Result<_, _>>()?;
        shares.sort_by(f64::total_cmp);
        println!(
            "{workers} workers: {:.1}% of as many engines with no queue ({:.1} to {:.1})",
            shares[1], shares[0], shares[2]
        );
    }
    Ok(())
}

/// Each worker has a connection of its own.
async fn share_of_ideal(workers: usize) -> anyhow::Result<f64> {
    let (nats, sleeper) = (Nats::start(&[]), Sleeper(EngineIdentity::new("sleeper")));
    let connect = || Queue::connect(Settings::new(nats.url()));
    let client = connect().await?;
    let serving = try_join_all(
        (0..workers).map(|_| async { connect().await?.serve(&sleeper, |_| {}).await }),
    );
    let asking = async {
        tokio::time::sleep(Duration::from_secs(2)).await;
        let (engine, request) =
            (client.engine(None).await?, SearchRequest::new(Position::default(), Limit::Nodes(1)));
        let started = Instant::now();
        let searches =
            stream::iter(0..workers * SEARCHES_PER_WORKER).map(|_| engine.search(&request));
        searches.buffer_unordered(engine.concurrency()).try_collect::<Vec<_>>().await?;
        Ok(100.0 * SEARCHES_PER_WORKER as f64 * DELAY.as_secs_f64()
            / started.elapsed().as_secs_f64())
    };
    tokio::select! {
        Err(error) = serving => Err(error.into()),
        share = asking => share,
    }
}
