//! What one game adds to the statistics.

use tabiya_board::{Move, PositionKey};
use tabiya_pgn::{Game, GameResult};

#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub(crate) position: PositionKey,
    /// `None` if the game ended here.
    pub(crate) mv: Option<Move>,
    /// False if the game has been here before.
    pub(crate) arrives: bool,
}

/// The result and the first `plies` positions, or `None` for a game that does not count.
pub(crate) fn visits(game: &Game, plies: usize) -> Option<(GameResult, Vec<Visit>)> {
    let result = game.tags.result().filter(|_| game.has_standard_start())?;
    let (mut board, mut visits) = (game.start.clone(), Vec::<Visit>::with_capacity(plies.min(64)));
    for mv in game.moves().map(Some).chain([None]).take(plies) {
        let position = board.key();
        let mut earlier = visits
            .iter()
            .rev()
            .take(board.halfmoves().into())
            .filter(|visit| visit.position == position)
            .peekable();
        let arrives = earlier.peek().is_none();
        if arrives || (mv.is_some() && earlier.all(|visit| visit.mv != mv)) {
            visits.push(Visit { position, mv, arrives });
        }
        mv.map_or(Ok(()), |mv| board.play(mv)).ok()?;
    }
    Some((result, visits))
}
