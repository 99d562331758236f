//! Lists the sound sacrifices after some moves: `scan_position e4 e6 d4 d5 Nc3 Nf6 e5 Nfd7 Nf3 Bb4 Bd3 O-O`.

use tabiya_board::Position;
use tabiya_search::{BuiltinEngine, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut position = Position::default();
    for san in std::env::args().skip(1) {
        position.play_san(&san)?;
    }
    let engine = BuiltinEngine::new(1, &Options::default())?;
    let scan = futures_executor::block_on(tabiya_coach::scan_position(
        &engine,
        &position,
        [100_000, 1_000_000],
    ))?;
    println!("{}", serde_json::to_string_pretty(&scan)?);
    Ok(())
}
