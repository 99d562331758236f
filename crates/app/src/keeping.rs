//! Moves that a player makes on purpose.

use tabiya_board::{Board, Move, Position, PositionKey};
use tabiya_store::{Library, StoredGame};

use crate::{Error, Scope};

impl Scope {
    /// Marks the last move of a line, such as `1. e4 e5 2. f4`, as played on purpose or no longer so.
    pub fn set_kept(
        &self,
        library: &Library,
        line: &str,
        kept: bool,
        now: i64,
    ) -> Result<(), Error> {
        let unusable = |cause| Error::Line { line: line.into(), cause };
        let pair = last_move(line).map_err(unusable)?;
        let player = self.resolve_player(library)?;
        if kept && !library.games(&player)?.iter().any(|game| has_played(game, pair)) {
            return Err(unusable("you have played its last move in none of your games".into()));
        }
        if !kept && !library.kept(&player)?.contains(&pair) {
            return Err(unusable("its last move is not kept".into()));
        }
        Ok(library.set_kept(&player, pair, kept, now)?)
    }
}

fn last_move(line: &str) -> Result<(PositionKey, Move), String> {
    let game = tabiya_pgn::Reader::new(line.as_bytes())
        .next()
        .transpose()
        .map_err(|error| error.kind.to_string())?;
    let moves: Vec<_> = game.iter().flat_map(tabiya_pgn::Game::moves).collect();
    let (&last, before) =
        moves.split_last().ok_or("it has no moves; write it like \"1. e4 e5 2. f4\"")?;
    Ok((Position::from_moves(before).map_err(|error| error.to_string())?.key(), last))
}

fn has_played(game: &StoredGame, (position, played): (PositionKey, Move)) -> bool {
    let mut board = Board::default();
    let mut decisions = game.moves.iter().map_while(|&mv| {
        let before = board.key();
        board.play(mv).ok().map(|()| (before, mv))
    });
    game.color == position.turn() && decisions.any(|decision| decision == (position, played))
}
