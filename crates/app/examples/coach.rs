//! Prints a player's costliest habits after ten seconds: `cargo run --release --example coach -- games.pgn`.

use std::time::Duration;

use tabiya_analysis::Engine;
use tabiya_app::{Coaching, EngineChoice, Engines, Scope, import};
use tabiya_store::Library;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let files: Vec<_> = std::env::args_os().skip(1).map(Into::into).collect();
    let (data, scope) = (tempfile::tempdir()?, Scope::default());
    let mut library = Library::open(data.path())?;
    let (_, counts) = import(&mut library, &files, &[], &scope.filter)?;

    let engines = Engines::start(&EngineChoice::default(), data.path()).await?;
    let mut coaching = Coaching::open(&library, &scope, engines.identity())?;
    coaching.analyse(&engines, Some(Duration::from_secs(10)), |_| {}).await?;
    engines.shut_down().await;
    for finding in coaching.report(counts).weaknesses.iter().take(5) {
        println!("{}\n  {} {}", finding.game_text(), finding.habit_text(), finding.cost_text());
    }
    Ok(())
}
