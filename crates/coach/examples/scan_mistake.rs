//! Shows that 7. a3, in a French Defence, misses the classic offer of a bishop on h7.

use tabiya_board::Position;
use tabiya_coach::{Decision, Policy, analyze_decisions, scan_mistake};
use tabiya_search::{BuiltinEngine, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut position = Position::default();
    for san in "e4 e6 d4 d5 Nc3 Nf6 e5 Nfd7 Nf3 Bb4 Bd3 O-O".split(' ') {
        position.play_san(san)?;
    }
    let decision = Decision { played: position.board().parse_san("a3")?, position };
    let engine = BuiltinEngine::new(1, &Options::default())?;
    futures_executor::block_on(async {
        for mistake in analyze_decisions(&engine, &Policy::default(), vec![decision]).await? {
            let scan =
                scan_mistake(&engine, &mistake.decision, &mistake.verdict, [1_000_000, 2_000_000])
                    .await?;
            println!("{}", serde_json::to_string_pretty(&scan)?);
        }
        Ok(())
    })
}
