#![doc = include_str!("../README.md")]

#[cfg(feature = "client")]
mod client;
mod game;

#[cfg(feature = "client")]
pub use client::{Archive, Client, Error, Month, Settings};
pub use game::{GameError, parse_game};
