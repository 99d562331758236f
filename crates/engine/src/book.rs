//! Finding the opening book, and choosing from it.

use std::{env, path::PathBuf};

use tabiya_board::Move;
use tabiya_polyglot::BookMove;

/// The first `book.bin` in the working folder, the user's folders, or the system's.
pub(crate) fn find() -> Option<PathBuf> {
    let home = env::home_dir();
    let data_home =
        env::var_os("XDG_DATA_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folders = [
        Some(PathBuf::new()),
        data_home
            .or_else(|| Some(home.as_ref()?.join(".local/share")))
            .map(|folder| folder.join("tabiya")),
        home.map(|home| home.join(".tabiya")),
        Some("/usr/local/share/tabiya".into()),
        Some("/usr/share/tabiya".into()),
    ];
    folders.into_iter().flatten().map(|folder| folder.join("book.bin")).find(|path| path.is_file())
}

/// A move at random, in proportion to its weight.
pub(crate) fn choose(moves: &[BookMove], rng: &mut fastrand::Rng) -> Option<Move> {
    let total: u64 = moves.iter().map(|found| u64::from(found.weight)).sum();
    let (ticket, mut passed) = (rng.u64(..total.max(1)), 0);
    let holds_ticket = |found: &&BookMove| {
        passed += u64::from(found.weight);
        passed > ticket
    };
    moves.iter().find(holds_ticket).map(|found| found.mv)
}
