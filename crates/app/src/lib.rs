#![doc = include_str!("../README.md")]

mod check;
mod cloud;
mod coaching;
mod drill;
mod engines;
mod error;
mod explorers;
mod filter;
mod import;
mod input;
mod keeping;
mod line;
mod report;
mod sync;
mod tactics;

pub use check::{Check, check_pgn};
pub use coaching::{Coaching, Ending, Scope};
pub use drill::{Drill, DrillOptions, Hint, Occasion, Plan, Question, Reply, Summary, optimize};
pub use engines::{EngineChoice, Engines};
pub use error::Error;
pub use explorers::{CachedExplorer, Opponent, default_index, open_index};
pub use filter::Filter;
pub use import::{Fault, GameCounts, import};
pub use input::{open_input, read_text};
pub use line::{read_line, short_line};
pub use report::{Finding, OpeningRecord, Report};
pub use sync::{SiteClient, player_of};
pub use tactics::{MissedOffer, MissedOffers};
