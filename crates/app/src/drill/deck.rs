//! All that a player could be asked: stored cards, and mistakes that have none yet.

use std::collections::{HashMap, HashSet};

use tabiya_board::{Move, PositionKey};
use tabiya_coach::{Card, Motif, Theme};
use tabiya_store::{Action, Attempt, Event, StoredCard};

use super::book::BookPart;

/// A mistake that the analysis knows of, or a book move.
#[derive(Clone)]
pub(crate) struct Lesson {
    pub(crate) card: Card,
    /// The points that mending it should save, in recent games.
    pub(crate) gain: f64,
    pub(crate) book: Option<BookPart>,
}

/// A lesson and the player's past with it.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) lesson: Lesson,
    pub(super) past: Option<StoredCard>,
}

/// What a card is about, as far as is known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Motif(Motif),
    Theme(Theme),
}

impl Entry {
    pub(super) fn topic(&self) -> Option<Topic> {
        let card = &self.lesson.card;
        card.explanation.map(|why| Topic::Motif(why.motif)).or(card
            .themes
            .first()
            .copied()
            .map(Topic::Theme))
    }

    /// `None` for a new card.
    pub(super) fn due_at(&self) -> Option<i64> {
        let schedule = self
            .past
            .as_ref()
            .and_then(|past| Some((past.state.memory?.last_review_at, past.state.due_at)));
        let called_up = self.lesson.book.as_ref().and_then(|book| book.due_since);
        let called_up =
            called_up.filter(|&at| schedule.is_none_or(|(reviewed_at, _)| reviewed_at < at));
        called_up.into_iter().chain(schedule.map(|(_, due_at)| due_at)).min()
    }

    pub(super) fn events(&self) -> &[Event] {
        self.past.as_ref().map_or(&[], |past| &past.events)
    }

    pub(super) fn is_suspended(&self) -> bool {
        self.past.as_ref().is_some_and(StoredCard::is_suspended)
    }

    /// When it was set as an unseen position, and whether it was solved without help.
    pub(super) fn test(&self) -> Option<(i64, Option<bool>)> {
        self.events().iter().find_map(|event| match event.action {
            Action::Answer(Attempt { unseen: true, grade, hinted, .. }) => {
                Some((event.at, grade.passes().map(|passes| passes && !hinted)))
            }
            _ => None,
        })
    }

    /// Whether one lies on the way to the other, or they part within their last two plies.
    pub(super) fn is_related(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|entry| entry.lesson.card.exercise.position.moves());
        let shared = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        shared >= 3 && shared + 2 >= ours.len().min(theirs.len())
    }
}

/// One entry for each position and objective, so that no two cards contradict each other.
///
/// `is_settled` says whether the current analysis has finished with a card's mistake.
pub(super) fn assemble(
    lessons: Vec<Lesson>,
    stored: Vec<StoredCard>,
    kept: &[(PositionKey, Move)],
    is_settled: impl Fn(&Card) -> bool,
) -> Vec<Entry> {
    let slot_of = |card: &Card| (card.exercise.position.key(), card.exercise.objective);
    // Several wrong moves in one position are one thing to learn.
    let mut merged = Vec::<Lesson>::new();
    let mut slots = HashMap::new();
    for lesson in lessons {
        let index = *slots.entry(slot_of(&lesson.card)).or_insert(merged.len());
        match merged.get_mut(index) {
            Some(first) => first.gain += lesson.gain,
            None => merged.push(lesson),
        }
    }

    let (mut entries, mut taken) = (Vec::new(), HashSet::new());
    for past in stored {
        let slot = slot_of(&past.card);
        let current = slots.get(&slot).map(|&index| &merged[index]);
        let pinned = |gain, games| {
            let mut card = past.card.clone();
            card.games = games;
            Lesson { card, gain, book: None }
        };
        let lesson = match current {
            Some(lesson) if lesson.card.answer == past.card.answer => {
                let is_outdated = past.card.provisional
                    || past.card.from_book
                    || lesson.card.mistake != past.card.mistake;
                Some(if is_outdated {
                    lesson.clone()
                } else {
                    pinned(lesson.gain, lesson.card.games)
                })
            }
            // The analysis no longer stands by it.
            _ if past.card.provisional || is_settled(&past.card) => None,
            _ => Some(pinned(0.0, past.card.games)),
        };
        if let Some(lesson) = lesson.filter(|_| taken.insert(slot)) {
            entries.push(Entry { lesson, past: Some(past) });
        }
    }
    merged.retain(|lesson| !taken.contains(&slot_of(&lesson.card)));
    entries.extend(merged.into_iter().map(|lesson| Entry { lesson, past: None }));
    // Where the player has chosen a move on purpose, there is nothing to ask.
    entries.retain(|entry| {
        entry.lesson.card.from_book
            || kept.iter().all(|&(position, _)| position != entry.lesson.card.identity().0)
    });
    entries
}
