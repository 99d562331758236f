//! A fixed set of searches. Its node count changes only when the search does.

use std::time::Duration;

use tabiya_board::Board;
use tabiya_search::{Limits, Searcher, Signals};

use crate::console::Console;

const DEPTH: u8 = 15;

const POSITIONS: [&str; 10] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9",
    "rn1q1rk1/1p2bppp/p2pbn2/4p3/4P3/1NN1BP2/PPPQ2PP/2KR1B1R b - - 4 10",
    "r1bq1rk1/pp2bppp/2n2n2/3p4/3N4/2N3P1/PP2PPBP/R1BQ1RK1 w - - 0 10",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "2r2rk1/1b2qppp/p3pn2/1p6/3P4/1BN1Q3/PP3PPP/3RR1K1 w - - 0 19",
    "r1b2k1r/ppp1bppp/2p5/4Pn2/8/2N2N1P/PPP2PP1/R1BR2K1 w - - 3 12",
    "6k1/5pp1/1q2p2p/3n4/8/1P3BP1/P2Q1P1P/6K1 w - - 0 30",
    "8/5pk1/6p1/R6p/7P/6P1/r4PK1/8 w - - 0 40",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
];

/// Searches each position on one thread, whatever the settings, to the depth given or the usual one.
pub(crate) fn run(depth: &str, console: &mut Console) -> Result<(), String> {
    let mut limits = Limits::default();
    limits.depth = Some(if depth.is_empty() {
        DEPTH
    } else {
        depth.parse().map_err(|_| format!("{depth:?} is no depth"))?
    });
    let (mut nodes, mut time) = (0, Duration::ZERO);
    let mut searcher = Searcher::default();
    searcher.configure(Default::default()).map_err(|error| error.to_string())?;
    for fen in POSITIONS {
        let board = Board::from_fen(fen).map_err(|error| error.to_string())?;
        searcher.clear();
        let report = searcher.search(&board.into(), &limits, &Signals::default(), |_| {});
        let report = report.map_err(|error| error.to_string())?;
        nodes += report.nodes;
        time += report.elapsed;
    }
    console.say(format_args!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64()));
    Ok(())
}
