//! Real games where there are any, and a model where there are few.

use tabiya_board::Position;
use tabiya_explorer::{Explorer, Filter, RatingBand};

use crate::{Error, Policy, Predictor, async_trait};

/// The model's opinion weighs as much as this many games.
const MODEL_GAMES: f64 = 20.0;

/// An explorer's counts, in the rating's band, added to 20 games' worth of a model's opinion.
pub struct Blend {
    model: Box<dyn Predictor>,
    explorer: Box<dyn Explorer>,
}

impl Blend {
    /// Joins the two.
    pub fn new(model: Box<dyn Predictor>, explorer: Box<dyn Explorer>) -> Self {
        Self { model, explorer }
    }
}

#[async_trait]
impl Predictor for Blend {
    async fn predict(&self, position: &Position, rating: u16) -> Result<Policy, Error> {
        let (board, filter) = (position.board(), Filter::new([RatingBand::from(rating)], &[]));
        let counted = self.explorer.look_up(board, &filter).await?.moves;
        let guessed = self.model.predict(position, rating).await?;
        let weigh = |mv| {
            let games = counted
                .iter()
                .find(|found| found.mv == mv)
                .map_or(0, |found| found.results.games());
            (mv, games as f64 + MODEL_GAMES * guessed.chance(mv))
        };
        Ok(Vec::from_iter(board.legal_moves().into_iter().map(weigh)).into())
    }
}
