//! Prepares the side to move against the games of a file: `prepare GAMES.pgn e4 c5`.

use tabiya_board::Position;
use tabiya_explorer::GameTree;
use tabiya_prep::{Settings, Sources, grow};
use tabiya_search::{BuiltinEngine, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = std::fs::File::open(arguments.next().ok_or("give a PGN file, then some moves")?)?;
    let (mut games, mut root) = (GameTree::new("the file"), Position::default());
    for game in tabiya_pgn::Reader::new(file) {
        games.add(&game?);
    }
    for san in arguments {
        root.play_san(&san)?;
    }
    let engine = BuiltinEngine::new(2, &Options::default())?;
    let (mut sources, mut settings) = (Sources::new(&engine), Settings::default());
    sources.database = Some(&games);
    (settings.min_games, settings.engine_depth) = (5, 14);
    let tree =
        futures_executor::block_on(grow(&sources, &root, root.board().turn(), &settings, |_| {}))?;
    print!("{}", tree.to_game(None).to_pgn()?);
    Ok(())
}
