//! Reading a player's games back.

use serde::{Deserialize, Serialize};
use tabiya_board::{Color, Move};
use tabiya_pgn::{GameResult, Speed};

use crate::{Error, Library, Player, library::moves_from_text, players::names};

/// A game from one player's side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StoredGame {
    /// Its number in the library.
    pub id: i64,
    /// Its address on Lichess or Chess.com.
    pub url: Option<String>,
    /// The player's side.
    pub color: Color,
    /// The player's rating.
    pub rating: Option<u16>,
    /// The opponent's rating.
    pub opponent_rating: Option<u16>,
    /// How it ended, if it did.
    pub result: Option<GameResult>,
    /// Seconds since 1970; the start of the day if only that is known.
    pub played_at: Option<i64>,
    /// The class of its time control.
    pub speed: Option<Speed>,
    /// The name of its last named position.
    pub opening: Option<String>,
    /// Both sides' moves.
    pub moves: Vec<Move>,
    /// The opponent's name, in lower case.
    #[serde(default)]
    pub opponent: String,
}

impl Library {
    /// A player's games in order of play, undated ones first.
    pub fn games(&self, player: &Player) -> Result<Vec<StoredGame>, Error> {
        self.games_after(player, 0)
    }

    /// Those of them that were added after the game with this id.
    pub fn games_after(&self, player: &Player, id: i64) -> Result<Vec<StoredGame>, Error> {
        self.database.with(|connection| {
            let mut query = connection.prepare(
                "WITH names AS (SELECT value FROM json_each(?))
                 SELECT id, url, white IN names, white_rating, black_rating, result,
                        day + coalesce(time_of_day, 0), speed, opening, moves, white, black
                 FROM games NOT INDEXED WHERE id > ? AND (white IN names OR black IN names)",
            )?;
            let read = |row: &rusqlite::Row| {
                let color = if row.get(2)? { Color::White } else { Color::Black };
                let mut moves = moves_from_text(&row.get::<_, String>(9)?)?;
                moves.shrink_to_fit();
                Ok(StoredGame {
                    id: row.get(0)?,
                    url: row.get(1)?,
                    color,
                    rating: row.get(color.pick(3, 4))?,
                    opponent_rating: row.get(color.pick(4, 3))?,
                    result: row
                        .get::<_, Option<String>>(5)?
                        .and_then(|text| GameResult::parse(&text)),
                    played_at: row.get(6)?,
                    speed: row
                        .get::<_, Option<String>>(7)?
                        .and_then(|text| Speed::from_name(&text)),
                    opening: row.get(8)?,
                    moves,
                    opponent: row.get(color.pick(11, 10))?,
                })
            };
            let games: Result<Vec<_>, crate::database::Failure> =
                query.query_and_then((names(connection, player)?, id), read)?.collect();
            let mut games = games?;
            games.sort_by_key(|game| (game.played_at, game.id));
            Ok(games)
        })
    }

    /// A game's tags, moves, clocks and comments, as PGN.
    pub fn pgn(&self, id: i64) -> Result<Option<String>, Error> {
        use rusqlite::OptionalExtension;
        let query = "SELECT pgn FROM games WHERE id = ?";
        self.database.with(|connection| {
            Ok(connection.query_row(query, [id], |row| row.get(0)).optional()?)
        })
    }
}
