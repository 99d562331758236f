//! Prints the three best lines of a position: `cargo run --example three_lines -- "FEN"`.

use tabiya_board::Board;
use tabiya_search::{Limits, Searcher, Signals};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = std::env::args().nth(1).map_or(Ok(Board::default()), |fen| fen.parse())?;
    let mut limits = Limits::default();
    (limits.nodes, limits.lines) = (Some(3_000_000), 3);
    let report =
        Searcher::default().search(&board.clone().into(), &limits, &Signals::default(), |_| {})?;
    println!("depth {} in {:.1?}", report.depth, report.elapsed);
    for line in report.lines {
        println!("{} {}", line.score, board.line_san(&line.moves)?);
    }
    Ok(())
}
