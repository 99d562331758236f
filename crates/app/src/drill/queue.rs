//! Choosing a session's cards, and their order.

use std::collections::HashMap;

use serde::Serialize;
use tabiya_review::Scheduler;
use tabiya_store::Action;

use super::{
    DrillOptions, Occasion,
    deck::{Entry, Topic},
    lines::take_line,
};

/// What lies less than this many seconds back counts as today, whatever the time zone.
const TODAY: i64 = 16 * 3_600;
/// How long a card rests after a hint or a test, so that its next answer is a recall.
const REST: i64 = 3_600;
/// The rest of a longer line waits for another day.
const NEW_LINE_MOVES: usize = 6;
const CARDS_PER_MINUTE: usize = 3;
/// The cards of a topic that must be known before an unseen position tests it.
const KNOWN_BEFORE_TEST: usize = 2;
const REVIEWS_BETWEEN_TESTS: usize = 20;
/// How many cards back a related position or the same topic is avoided.
const SPACING: usize = 2;

/// What a session holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Plan {
    /// Cards that have fallen due.
    pub due: usize,
    /// Cards never reviewed.
    pub new: usize,
    /// Positions that test whether a theme carries over.
    pub unseen: usize,
    /// Due cards that are left for the coming days.
    pub postponed: usize,
    /// The days that those will take at this pace.
    pub days_to_catch_up: usize,
    /// All the cards and mistakes that pass the filters.
    pub deck: usize,
}

pub(super) fn plan(
    deck: &[Entry],
    options: &DrillOptions,
    scheduler: &Scheduler,
    now: i64,
) -> (Plan, Vec<(Entry, Occasion)>) {
    let (new_today, due_today) = done_today(deck, now);
    let mut wanted: Vec<_> =
        deck.iter().filter(|entry| options.accepts(&entry.lesson.card)).collect();
    let deck_size = wanted.len();
    if options.position.is_some() {
        let asked = wanted
            .into_iter()
            .map(|entry| (entry.clone(), entry.due_at().map_or(Occasion::New, |_| Occasion::Due)));
        let order: Vec<_> = asked.collect();
        let new = order.iter().filter(|(_, occasion)| *occasion == Occasion::New).count();
        return (Plan { due: deck_size - new, new, deck: deck_size, ..Plan::default() }, order);
    }
    wanted.retain(|entry| !entry.is_suspended() && !is_resting(entry, now));
    let capacity = (options.minutes as usize).saturating_mul(CARDS_PER_MINUTE);

    let mut due: Vec<_> =
        wanted.iter().copied().filter(|entry| entry.due_at().is_some_and(|at| at <= now)).collect();
    // The likelier to be forgotten and the costlier, the sooner.
    let urgency = |entry: &Entry| {
        let recall =
            entry.past.as_ref().and_then(|past| scheduler.retrievability(&past.state, now).ok()?);
        f64::from(1.0 - recall.unwrap_or(0.0)) * (1.0 + entry.lesson.gain)
    };
    due.sort_by(|a, b| urgency(b).total_cmp(&urgency(a)));
    let postponed =
        due.len().saturating_sub(capacity.min(options.due_per_day.saturating_sub(due_today)));
    due.truncate(due.len() - postponed);

    // Nothing is added while there is a backlog.
    let room = if postponed > 0 { 0 } else { capacity - due.len() };
    let mut fresh: Vec<_> = wanted.into_iter().filter(|entry| entry.due_at().is_none()).collect();
    let unseen = test_position(deck, &fresh).filter(|_| room > 0).map(|index| fresh.remove(index));
    let allowance =
        (room - usize::from(unseen.is_some())).min(options.new_per_day.saturating_sub(new_today));
    let lines =
        options.lines.map(|most| new_lines(&mut fresh, most, allowance)).unwrap_or_default();
    let new = most_useful(fresh, allowance.saturating_sub(lines.len()));

    let plan = Plan {
        due: due.len(),
        new: lines.len() + new.len(),
        unseen: unseen.iter().len(),
        postponed,
        days_to_catch_up: postponed.div_ceil(capacity.min(options.due_per_day).max(1)),
        deck: deck_size,
    };
    let mut order = Vec::new();
    while options.lines.is_some() && !due.is_empty() {
        order.extend(
            take_line(&mut due, 0, usize::MAX).into_iter().map(|entry| (entry, Occasion::Due)),
        );
    }
    append_spaced(&mut order, due, Occasion::Due);
    order.extend(lines.into_iter().map(|entry| (entry, Occasion::New)));
    append_spaced(&mut order, new, Occasion::New);
    append_spaced(&mut order, Vec::from_iter(unseen), Occasion::Unseen);
    (plan, order)
}

/// Takes the book moves out of `fresh`, and returns the most useful lines.
fn new_lines(fresh: &mut Vec<&Entry>, most: usize, allowance: usize) -> Vec<Entry> {
    fresh.sort_by(|a, b| b.lesson.gain.total_cmp(&a.lesson.gain));
    let mut chosen = Vec::new();
    for _ in 0..most {
        let first = fresh.iter().position(|entry| entry.lesson.card.from_book);
        let Some(first) = first.filter(|_| chosen.len() < allowance) else { break };
        chosen.extend(take_line(fresh, first, NEW_LINE_MOVES.min(allowance - chosen.len())));
    }
    fresh.retain(|entry| !entry.lesson.card.from_book);
    chosen
}

/// The cards first reviewed today, and the older ones reviewed today.
fn done_today(deck: &[Entry], now: i64) -> (usize, usize) {
    let is_today = |at: i64| (0..TODAY).contains(&now.saturating_sub(at));
    deck.iter().filter_map(|entry| entry.past.as_ref()).fold((0, 0), |(new, due), past| match &past
        .reviews()[..]
    {
        [first, ..] if is_today(first.at) => (new + 1, due),
        [.., last] if is_today(last.at) => (new, due + 1),
        _ => (new, due),
    })
}

fn is_resting(entry: &Entry, now: i64) -> bool {
    // A hint, or any answer that was no review, has given the solution away.
    let exposures = entry.events().iter().filter(|event| {
        matches!(event.action, Action::Hint | Action::Answer(_)) && event.review().is_none()
    });
    exposures.map(|event| now.saturating_sub(event.at)).any(|age| (0..REST).contains(&age))
}

/// By gain, which counts for less the more cards of its topic are chosen already.
fn most_useful(mut fresh: Vec<&Entry>, count: usize) -> Vec<&Entry> {
    let (mut chosen, mut topics) = (Vec::new(), HashMap::<Option<Topic>, f64>::new());
    while chosen.len() < count {
        let worth = |entry: &Entry| {
            let was_solved = entry.test().is_some_and(|(_, solved)| solved == Some(true));
            entry.lesson.gain
                / (1.0 + topics.get(&entry.topic()).unwrap_or(&0.0) / 3.0)
                / if was_solved { 10.0 } else { 1.0 }
        };
        let Some(best) =
            (0..fresh.len()).min_by(|&a, &b| worth(fresh[b]).total_cmp(&worth(fresh[a])))
        else {
            break;
        };
        *topics.entry(fresh[best].topic()).or_default() += 1.0;
        chosen.push(fresh.remove(best));
    }
    chosen
}

/// A mistake made once and never shown, whose topic the player knows from unrelated cards.
fn test_position(deck: &[Entry], fresh: &[&Entry]) -> Option<usize> {
    let last_test = deck.iter().filter_map(Entry::test).map(|(at, _)| at).max();
    let reviews = deck.iter().flat_map(Entry::events).filter(|event| event.review().is_some());
    if reviews.filter(|event| Some(event.at) > last_test).count() < REVIEWS_BETWEEN_TESTS {
        return None;
    }
    let is_known = |entry: &&Entry| {
        entry.past.as_ref().is_some_and(|past| past.state.reviews >= past.state.lapses + 2)
    };
    let known: Vec<_> = deck.iter().filter(is_known).collect();
    fresh.iter().position(|entry| {
        entry.lesson.card.games == 1
            && !entry.lesson.card.from_book
            && entry.past.is_none()
            && entry.topic().is_some()
            && known
                .iter()
                .filter(|card| card.topic() == entry.topic() && !card.is_related(entry))
                .count()
                >= KNOWN_BEFORE_TEST
    })
}

/// Keeps the group's order but for putting off a card that resembles those just before it.
fn append_spaced(order: &mut Vec<(Entry, Occasion)>, mut group: Vec<&Entry>, occasion: Occasion) {
    loop {
        let recent = || order.iter().rev().map(|(entry, _)| entry);
        let likeness = |entry: &Entry| {
            let repeats_topic = entry.topic().is_some()
                && recent().next().is_some_and(|last| last.topic() == entry.topic());
            (recent().take(SPACING).any(|last| last.is_related(entry)), repeats_topic)
        };
        let Some(next) = (0..group.len()).min_by_key(|&index| likeness(group[index])) else {
            return;
        };
        order.push((group.remove(next).clone(), occasion));
    }
}
