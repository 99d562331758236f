#![doc = include_str!("../README.md")]

mod game;

pub use game::{GameError, parse_game};
