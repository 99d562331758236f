//! Turns a monthly archive into PGN: `cargo run --example archive_to_pgn < archive.json`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let archive: serde_json::Value = serde_json::from_reader(std::io::stdin().lock())?;
    for game in archive["games"].as_array().ok_or("the archive has no games")? {
        println!("{}", tabiya_chesscom::parse_game(&game.to_string())?.to_pgn()?);
    }
    Ok(())
}
