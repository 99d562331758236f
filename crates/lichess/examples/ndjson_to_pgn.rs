//! Turns a Lichess export into PGN: `cargo run --example ndjson_to_pgn < games.ndjson`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in std::io::stdin().lines() {
        println!("{}", tabiya_lichess::parse_game(&line?)?.to_pgn()?);
    }
    Ok(())
}
