//! Whether a move is sound enough for a book.

use serde::{Deserialize, Serialize};
use tabiya_analysis::Comparison;

use crate::Settings;

/// A test that a move can fail, in the order of testing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = BookGate))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Gate {
    /// The opponent can force mate after it.
    ForcedMate,
    /// It loses too much.
    Cost,
    /// It falls below the floor, where the best move does not.
    Floor,
    /// It and the player's moves before it lose too much together.
    LineBudget,
}

/// What the gates say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = BookVerdict))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It is sound.
    Admitted,
    /// It passes the gates, but costs too much to learn.
    Quarantined,
    /// It fails this gate.
    Refused(Gate),
}

impl Verdict {
    /// `earlier_loss` is the least that the player has lost on any known way to the position.
    pub fn of(comparison: &Comparison, earlier_loss: Option<f64>, settings: &Settings) -> Self {
        let loss = comparison.loss().get();
        let [best, played] =
            [&comparison.best, &comparison.played].map(|line| line.score.win_points().get());
        let gates = [
            (Gate::ForcedMate, comparison.played.score.is_mated()),
            (Gate::Cost, loss >= settings.refusal_loss),
            (Gate::Floor, played < settings.floor && best >= settings.floor),
            (
                Gate::LineBudget,
                earlier_loss.is_some_and(|earlier| earlier + loss >= settings.line_budget),
            ),
        ];
        match gates.into_iter().find(|&(_, fails)| fails) {
            Some((gate, _)) => Self::Refused(gate),
            None if loss >= settings.quarantine_loss => Self::Quarantined,
            None => Self::Admitted,
        }
    }
}
