#![doc = include_str!("../README.md")]

mod accounts;
mod book;
mod cache;
mod database;
mod evidence;
mod games;
mod import;
mod library;
mod players;
mod practice;
mod settings;
mod sparring;

use std::path::PathBuf;

pub use accounts::{Account, Site};
pub use book::Bookmark;
pub use cache::Cache;
pub use games::StoredGame;
pub use import::{Admission, Import};
pub use library::Library;
pub use players::Player;
pub use practice::{Action, Attempt, Event, StoredCard};

/// Why a file could not be opened, read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {kind}", path.display())]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub kind: ErrorKind,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A later release wrote the file. It is left untouched.
    #[error(
        "it is in format {found}, and this release knows only up to {supported}; upgrade Tabiya"
    )]
    Newer {
        /// The file's format.
        found: u32,
        /// The latest that this release knows.
        supported: u32,
    },
    /// The file is damaged or is another program's. It is left untouched.
    #[error("it is damaged or is not a Tabiya file ({0}); move it away to start afresh")]
    Foreign(String),
    /// A card cannot be scheduled.
    #[error(transparent)]
    Schedule(tabiya_review::Error),
    /// SQLite or the file system failed.
    #[error("{0}")]
    Access(Box<dyn std::error::Error + Send + Sync>),
}
