//! A few thousand games, in memory.

use std::collections::HashMap;

use tabiya_board::{Board, PositionKey};
use tabiya_pgn::{Game, GameResult};

use crate::{
    Explorer, ExplorerError, Filter, Results, Statistics, async_trait,
    visits::{Visit, visits},
};

const PLIES: usize = 50;

/// The first 50 plies of some games, such as one opponent's. It ignores filters.
pub struct GameTree {
    name: String,
    positions: HashMap<PositionKey, Vec<(Visit, GameResult)>>,
}

impl GameTree {
    /// No games yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), positions: HashMap::new() }
    }

    /// Says whether the game counts.
    pub fn add(&mut self, game: &Game) -> bool {
        let Some((result, visits)) = visits(game, PLIES) else { return false };
        visits.into_iter().for_each(|visit| {
            self.positions
                .entry(visit.position)
                .or_insert_with(|| Vec::with_capacity(1))
                .push((visit, result))
        });
        true
    }
}

#[async_trait]
impl Explorer for GameTree {
    fn name(&self) -> &str {
        &self.name
    }

    async fn look_up(&self, board: &Board, _: &Filter) -> Result<Statistics, ExplorerError> {
        let visits = || self.positions.get(&board.key()).into_iter().flatten();
        let mut total = Results::default();
        visits().for_each(|&(visit, result)| total += Results::of(result, visit.arrives.into()));
        Ok(Statistics::new(
            total,
            visits().filter_map(|&(visit, result)| Some((visit.mv?, Results::of(result, 1)))),
        ))
    }
}
