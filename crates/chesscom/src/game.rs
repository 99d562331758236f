//! One game of a monthly archive.

use serde::Deserialize;
use tabiya_pgn::{Game, Reader};

/// Why a game could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The text is not JSON of the expected shape.
    #[error("not a Chess.com game: {0}")]
    Json(#[from] serde_json::Error),
    /// The game is neither standard chess nor Chess960.
    #[error("the variant {0:?} is not supported")]
    Variant(String),
    /// The archive does not give the game's moves.
    #[error("the game has no pgn field")]
    NoMoves,
    /// The game's PGN is faulty.
    #[error("in its pgn field, line {}: {}", .0.line, .0.kind)]
    Pgn(#[from] tabiya_pgn::Error),
}

#[derive(Deserialize)]
struct Record {
    url: Option<String>,
    pgn: Option<String>,
    rules: Option<String>,
    time_control: Option<String>,
    white: Option<Side>,
    black: Option<Side>,
}

#[derive(Deserialize)]
struct Side {
    username: Option<String>,
    rating: Option<u16>,
}

/// Reads one element of an archive's `games` array.
pub fn parse_game(json: &str) -> Result<Game, GameError> {
    let record: Record = serde_json::from_str(json)?;
    if let Some(rules) = record.rules.filter(|rules| rules != "chess" && rules != "chess960") {
        return Err(GameError::Variant(rules));
    }
    let pgn = record.pgn.ok_or(GameError::NoMoves)?;
    let mut game = Reader::new(pgn.as_bytes()).next().ok_or(GameError::NoMoves)??;
    let mut fill = |name: &str, value: Option<String>| {
        if let Some(value) = value.filter(|_| game.tags.known(name).is_none()) {
            game.tags.set(name, value);
        }
    };
    fill("Link", record.url);
    fill("TimeControl", record.time_control);
    for (color, side) in [("White", record.white), ("Black", record.black)] {
        if let Some(Side { username, rating }) = side {
            fill(color, username);
            fill(&format!("{color}Elo"), rating.map(|rating| rating.to_string()));
        }
    }
    Ok(game)
}
