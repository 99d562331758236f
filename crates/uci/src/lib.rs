#![doc = include_str!("../README.md")]

mod config;
mod info;
mod pool;
mod process;
mod session;

pub use config::{UciConfig, find_stockfish};
pub use pool::UciPool;
