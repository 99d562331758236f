#![doc = include_str!("../README.md")]

#[cfg(feature = "client")]
mod client;
mod game;

#[cfg(feature = "client")]
pub use client::{
    Client, Database, Error, ExportedGame, GameStream, RemoteExplorer, Settings, Study,
};
pub use game::{GameError, parse_game};
