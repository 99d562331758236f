//! Prints Stockfish's three best lines after the moves given as arguments.

use tabiya_analysis::{Engine, Limit, SearchRequest};
use tabiya_board::Position;
use tabiya_uci::{UciConfig, UciPool, find_stockfish};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut position = Position::default();
    for san in std::env::args().skip(1) {
        position.play_san(&san)?;
    }
    let pool =
        UciPool::start(UciConfig::new(find_stockfish().ok_or("no Stockfish found")?)).await?;
    let request = SearchRequest::new(position, Limit::Nodes(200_000)).with_lines(3);
    for line in pool.search(&request).await? {
        println!("{} {}", line.score, request.position.board().line_san(&line.line)?);
    }
    pool.shutdown().await;
    Ok(())
}
