#![doc = include_str!("../README.md")]

mod evidence;
mod game;
mod planner;
mod policy;
mod ranking;
mod verdict;

pub use game::{Decision, Observation, analyze_decisions, analyze_game, decisions};
pub use planner::{Planner, PlayedGame, Progress, Subject, Task};
pub use policy::{OpeningRule, Policy};
pub use ranking::{Ranking, Status, ThemeSummary, Weakness, rank};
pub use verdict::{Severity, Theme, Verdict};

/// Why analysis failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The policy contradicts itself.
    #[error("invalid policy: {0}")]
    Policy(&'static str),
    /// A game has an illegal move.
    #[error(transparent)]
    Move(#[from] tabiya_board::MoveError),
    /// A search failed.
    #[error(transparent)]
    Engine(#[from] tabiya_analysis::EngineError),
}
