#![doc = include_str!("../README.md")]

mod bishop_knight;
mod convert;
mod cpu;
mod deepening;
mod engine;
mod evaluate;
mod history;
mod limits;
mod margins;
mod move_loop;
mod moves;
mod negamax;
mod network;
mod picker;
mod playout;
mod pruning;
mod quiescence;
mod repetition;
mod searcher;
mod see;
mod simple;
mod table;
mod tablebase;
mod threats;
mod timer;
mod value;
mod worker;
mod zobrist;

pub use engine::BuiltinEngine;
pub use limits::{Clock, Limits, Signals};
/// For tuning, and free to change with the search.
#[doc(hidden)]
pub use margins::{MarginError, Margins};
/// Shared with the trainer, and free to change with every network.
#[doc(hidden)]
pub use network::layout;
/// For the trainer alone.
#[doc(hidden)]
pub use playout::Playout;
pub use searcher::{Options, Report, SearchError, Searcher, Variation};
pub use simple::{best_move, static_evaluation};
pub use tablebase::{TablebaseError, TablebaseMove, TablebaseResult, Tablebases};

/// The engine's name and version.
pub const NAME: &str = concat!("Tabiya ", env!("CARGO_PKG_VERSION"));

// So that this crate is enough to name the types in its API.
pub use tabiya_analysis as analysis;
pub use tabiya_board as board;
