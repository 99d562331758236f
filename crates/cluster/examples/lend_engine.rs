//! Offers the built-in engine to a queue: `cargo run --example lend_engine nats://localhost:4222`.

use tabiya_cluster::{Queue, Settings};
use tabiya_search::{BuiltinEngine, Options};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("give the queue's address")?;
    let (queue, engine) = (
        Queue::connect(Settings::from_env(url)).await?,
        BuiltinEngine::new(1, &Options::default())?,
    );
    match queue.serve(&engine, |report| println!("{report:?}")).await? {}
}
