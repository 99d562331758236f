//! Indexes a PGN file and lists its first moves.

use std::fs::File;

use tabiya_board::Board;
use tabiya_explorer::{Filter, Index, IndexBuilder};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let games = File::open(std::env::args_os().nth(1).ok_or("give a PGN file")?)?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("games.index");
    let mut builder = IndexBuilder::new(50, folder.path());
    builder.add_pgn(games)?;
    builder.write(File::create(&path)?, 1)?;
    for found in Index::open(&path)?.statistics(&Board::default(), &Filter::default())?.moves {
        println!("{} in {} games", found.mv, found.results.games());
    }
    Ok(())
}
