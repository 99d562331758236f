//! How the book has grown.

use serde::Serialize;
use tabiya_repertoire::ChangeKind;

use super::Repertoire;
use crate::DAY;

const SIZES: [usize; 9] = [10, 50, 100, 250, 500, 1_000, 2_000, 5_000, 10_000];
const FIRSTS: [(ChangeKind, &str); 5] = [
    (ChangeKind::Confirm, "Your first book move"),
    (ChangeKind::Pin, "Your first pin"),
    (ChangeKind::Adopt, "Your first prepared line"),
    (ChangeKind::Challenge, "Your first challenge"),
    (ChangeKind::Promote, "Your first promotion"),
];

/// Something that happened for the first time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Milestone {
    /// Seconds since 1970; 0 for an undated game.
    pub at: i64,
    /// What.
    pub text: String,
}

impl Repertoire {
    /// The time of each day's last change, and the positions with an answer then.
    pub fn growth(&self) -> Vec<(i64, usize)> {
        let days = self.book.changes().chunk_by(|a, b| a.at / DAY == b.at / DAY);
        days.filter_map(|day| day.last())
            .filter(|last| last.at != 0)
            .map(|last| (last.at, last.book_size))
            .collect()
    }

    /// Oldest first.
    pub fn milestones(&self) -> Vec<Milestone> {
        let changes = self.book.changes();
        let of_size = |size| changes.iter().position(|change| change.book_size >= size);
        let firsts = FIRSTS.map(|(kind, text)| {
            (changes.iter().position(|change| change.kind == kind), text.to_owned())
        });
        let sizes = SIZES.map(|size| (of_size(size), format!("{size} positions")));
        let coach =
            (of_size(self.book.settings().coach_positions), "Enough for the live coach".to_owned());
        let mut found: Vec<_> = firsts
            .into_iter()
            .chain(sizes)
            .chain([coach])
            .filter_map(|(place, text)| Some((place?, text)))
            .collect();
        found.sort();
        found.into_iter().map(|(place, text)| Milestone { at: changes[place].at, text }).collect()
    }
}
