//! Looking positions up in a book, without loading it.

use std::{
    cmp::Reverse,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use serde::{Deserialize, Serialize};
use tabiya_board::{Board, Move};

use crate::encoding::{decode_move, key};

const ENTRY_BYTES: u64 = 16;
/// How many entries are checked for order on opening.
const SAMPLES: u64 = 64;

/// Why a book cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The size is not that of whole entries.
    #[error("it is not a Polyglot book: its {0} bytes are no whole number of 16-byte entries")]
    Size(u64),
    /// The entries are not sorted.
    #[error("it is not a Polyglot book: entry {0} is out of order")]
    Order(u64),
}

/// A move that a book gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BookMove {
    /// A legal move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// How often to play it, relative to the others; 0 means never.
    pub weight: u16,
}

/// A Polyglot book.
#[derive(Debug)]
pub struct Book<R = File> {
    source: R,
    entries: u64,
}

impl Book {
    /// Opens a `.bin` file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BookError> {
        let file = File::open(path)?;
        if file.metadata()?.is_dir() {
            return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
        }
        Self::new(file)
    }
}

impl<R: Read + Seek> Book<R> {
    /// Reads a book from any seekable source.
    pub fn new(mut source: R) -> Result<Self, BookError> {
        let bytes = source.seek(SeekFrom::End(0))?;
        if !bytes.is_multiple_of(ENTRY_BYTES) {
            return Err(BookError::Size(bytes));
        }
        let mut book = Self { source, entries: bytes / ENTRY_BYTES };
        let mut previous = 0;
        for index in (0..book.entries).step_by((book.entries / SAMPLES).max(1) as usize) {
            let (key, ..) = book.entry(index)?;
            if key < std::mem::replace(&mut previous, key) {
                return Err(BookError::Order(index + 1));
            }
        }
        Ok(book)
    }

    /// The book's legal moves in a position, heaviest first.
    pub fn probe(&mut self, board: &Board) -> Result<Vec<BookMove>, BookError> {
        let wanted = key(board);
        let (mut first, mut end) = (0, self.entries);
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle)?.0 < wanted {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        let mut moves = Vec::new();
        for index in first..self.entries {
            let (key, word, weight) = self.entry(index)?;
            if key != wanted {
                break;
            }
            moves.extend(decode_move(board, word).map(|mv| BookMove { mv, weight }));
        }
        moves.sort_by_key(|found| Reverse(found.weight));
        Ok(moves)
    }

    /// Its key, move and weight.
    fn entry(&mut self, index: u64) -> io::Result<(u64, u16, u16)> {
        let mut bytes = [0; ENTRY_BYTES as usize];
        self.source.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        self.source.read_exact(&mut bytes)?;
        let entry = u128::from_be_bytes(bytes);
        Ok(((entry >> 64) as u64, (entry >> 48) as u16, (entry >> 32) as u16))
    }
}
