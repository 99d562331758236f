//! Judges one game with the built-in engine, and prints the result as JSON:
//! `cargo run --release --example analyze -- white f3 e5 g4 Qh4`.

use tabiya_board::{Color, Position};
use tabiya_coach::{Policy, analyze_game, rank};
use tabiya_search::{BuiltinEngine, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let color = match arguments.next().as_deref() {
        Some("white") => Color::White,
        Some("black") => Color::Black,
        _ => return Err("usage: analyze white|black MOVE...".into()),
    };
    let mut game = Position::default();
    for san in arguments {
        game.play_san(&san)?;
    }
    let (engine, policy) = (BuiltinEngine::new(1, &Options::default())?, Policy::default());
    let games = [futures_executor::block_on(analyze_game(&engine, &policy, game.moves(), color))?];
    println!(
        "{:#}",
        serde_json::json!({ "observations": games[0], "ranking": rank(&games, &policy) })
    );
    Ok(())
}
