//! `library.db`: the user's facts.

use std::path::Path;

use tabiya_board::Move;

use crate::{
    Error,
    database::{Database, Failure, Format, damaged},
};

const FORMAT: Format = Format {
    application_id: u32::from_be_bytes(*b"TabL"),
    migrations: &[
        include_str!("migrations/library-1.sql"),
        include_str!("migrations/library-2.sql"),
    ],
};

/// Games, accounts, kept moves, the evidence on each move, the repertoire and practice. Facts are added, never changed.
pub struct Library {
    pub(crate) database: Database,
}

impl Library {
    /// Opens `library.db` in a folder, creating either if need be.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self { database: Database::open(folder.join("library.db"), &FORMAT)? })
    }
}

pub(crate) fn moves_to_text(moves: impl IntoIterator<Item = Move>) -> String {
    use std::fmt::Write;
    let mut text = String::new();
    for mv in moves {
        let _ = write!(text, "{}{mv}", if text.is_empty() { "" } else { " " });
    }
    text
}

pub(crate) fn moves_from_text(text: &str) -> Result<Vec<Move>, Failure> {
    text.split_ascii_whitespace().map(|mv| mv.parse().map_err(damaged)).collect()
}
