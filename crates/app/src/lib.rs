#![doc = include_str!("../README.md")]

mod check;
mod coaching;
mod engines;
mod error;
mod filter;
mod import;
mod input;
mod keeping;
mod report;

pub use check::{Check, check_pgn};
pub use coaching::{Coaching, Ending, Scope};
pub use engines::{EngineChoice, Engines};
pub use error::Error;
pub use filter::Filter;
pub use import::{Fault, GameCounts, import};
pub use input::{open_input, read_text};
pub use report::{Finding, OpeningRecord, Report};
