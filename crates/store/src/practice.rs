//! Cards, what the player has done with them, and the schedules that follow.

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use tabiya_board::Move;
use tabiya_coach::{Card, Grade};
use tabiya_review::{Config, Rating, Review, Scheduler, State};

use crate::{
    Error, Library, Player,
    database::{Failure, from_json, to_json},
    players::owners,
    settings,
};

const SCHEDULER: &str = "scheduler";

/// Something done with a card.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// Unique: a second event with the same id is ignored.
    pub id: String,
    /// Seconds since 1970.
    pub at: i64,
    /// What was done.
    pub action: Action,
}

/// What can be done with a card.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// It was answered.
    Answer(Attempt),
    /// A hint was shown.
    Hint,
    /// It is not to be asked.
    Suspend,
    /// It is to be asked again.
    Resume,
}

/// One answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    /// `None` if the player gave up.
    pub answer: Option<Move>,
    /// How good it was.
    pub grade: Grade,
    /// Whether a hint came first.
    pub hinted: bool,
    /// Whether the position was a test of a theme, rather than something to remember.
    pub unseen: bool,
    /// The time taken.
    pub milliseconds: u32,
}

impl Attempt {
    /// An unaided answer that took no time.
    pub fn new(answer: Option<Move>, grade: Grade) -> Self {
        Self { answer, grade, hinted: false, unseen: false, milliseconds: 0 }
    }
}

impl Event {
    /// The review that this counts as. A success after a hint is none, and nor is an inconclusive answer.
    pub fn review(&self) -> Option<Review> {
        let Action::Answer(Attempt { grade, hinted, unseen: false, .. }) = self.action else {
            return None;
        };
        let rating =
            if grade.passes()? { (!hinted).then_some(Rating::Good)? } else { Rating::Again };
        Some(Review { at: self.at, rating })
    }
}

/// A card with its past.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StoredCard {
    /// The card.
    pub card: Card,
    /// Its schedule.
    pub state: State,
    /// In order, without those that were taken back.
    pub events: Vec<Event>,
}

impl StoredCard {
    /// The events that count as reviews.
    pub fn reviews(&self) -> Vec<Review> {
        reviews(&self.events)
    }

    /// Whether it is not to be asked.
    pub fn is_suspended(&self) -> bool {
        let mut actions = self.events.iter().map(|event| &event.action);
        actions.rfind(|action| matches!(action, Action::Suspend | Action::Resume))
            == Some(&Action::Suspend)
    }
}

impl Library {
    /// The cards that a player has met, oldest first.
    pub fn cards(&self, player: &Player) -> Result<Vec<StoredCard>, Error> {
        let query = "SELECT id, card, state FROM cards WHERE account IN (SELECT value FROM json_each(?)) ORDER BY id";
        self.database.with(|connection| {
            let read = |row: &rusqlite::Row| {
                let (id, card, state): (i64, String, String) = row.try_into()?;
                Ok(StoredCard {
                    card: from_json(&card)?,
                    state: from_json(&state)?,
                    events: events(connection, id)?,
                })
            };
            connection
                .prepare(query)?
                .query_and_then([owners(connection, player)?], read)?
                .collect()
        })
    }

    /// Stores an event, its card and the card's new state, all or none, and returns that state.
    pub fn record(&self, player: &Player, card: &Card, event: &Event) -> Result<State, Error> {
        self.database.write(|connection| {
            let scheduler = scheduler(connection)?;
            let (id, mut state) = find_or_add(connection, player, card, scheduler.new_state(event.at))?;
            let insert = "INSERT INTO practice (event_id, card, event, scheduler) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
            if connection.execute(insert, params![event.id, id, to_json(event)?, scheduler.config_id()])? == 1
                && let Some(Review { at, rating }) = event.review()
            {
                let at = state.memory.map_or(at, |memory| at.max(memory.last_review_at));
                state = scheduler.review(&state, rating, at)?.state;
                set_state(connection, id, &state)?;
            }
            Ok(state)
        })
    }

    /// Takes an event back. Its card is scheduled as if it had never happened.
    pub fn retract(&self, event_id: &str) -> Result<(), Error> {
        self.database.write(|connection| {
            let query = "SELECT card, event FROM practice WHERE event_id = ?";
            let (id, event): (i64, String) =
                connection.query_row(query, [event_id], |row| row.try_into())?;
            connection
                .execute("INSERT INTO retractions VALUES (?) ON CONFLICT DO NOTHING", [event_id])?;
            let Some(undone) = from_json::<Event>(&event)?.review() else { return Ok(()) };
            let scheduler = scheduler(connection)?;
            let mut state = scheduler.new_state(undone.at);
            for Review { at, rating } in reviews(&events(connection, id)?) {
                state = scheduler.review(&state, rating, at)?.state;
            }
            set_state(connection, id, &state)
        })
    }

    /// The scheduler that the cards are kept under.
    pub fn scheduler(&self) -> Result<Scheduler, Error> {
        self.database.with(scheduler)
    }

    /// Changes the scheduler's settings and rebuilds every card's memory. No due date moves.
    pub fn set_scheduler(&self, config: &Config) -> Result<(), Error> {
        self.database.write(|connection| {
            let scheduler = Scheduler::new(config.clone())?;
            settings::write(connection, SCHEDULER, config)?;
            let mut query = connection.prepare("SELECT id, state FROM cards")?;
            let cards: Vec<(i64, String)> =
                query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
            cards.into_iter().try_for_each(|(id, state)| {
                let state = scheduler.rebuild(
                    &from_json(&state)?,
                    &reviews(&events(connection, id)?),
                    None,
                )?;
                set_state(connection, id, &state)
            })
        })
    }
}

fn scheduler(connection: &Connection) -> Result<Scheduler, Failure> {
    Ok(Scheduler::new(settings::read(connection, SCHEDULER)?.unwrap_or_default())?)
}

fn find_or_add(
    connection: &Connection,
    player: &Player,
    card: &Card,
    fresh: State,
) -> Result<(i64, State), Failure> {
    let (position, objective, answer) = card.identity();
    let row = [
        position.to_string(),
        to_json(&objective)?,
        answer.to_string(),
        owners(connection, player)?,
        to_json(card)?,
        to_json(&fresh)?,
    ];
    // A provisional card may have been confirmed since.
    let update =
        "UPDATE cards SET card = ?5 WHERE (position, objective, answer) = (?1, ?2 ->> '$', ?3)
                  AND account IN (SELECT value FROM json_each(?4)) RETURNING id, state";
    let insert =
        "INSERT INTO cards VALUES (NULL, ?4 ->> 0, ?1, ?2 ->> '$', ?3, ?5, ?6) RETURNING id, state";
    let run = |sql, values: &[String]| {
        connection.query_row(sql, rusqlite::params_from_iter(values), |row| row.try_into())
    };
    let (id, state): (i64, String) =
        run(update, &row[..5]).optional()?.map_or_else(|| run(insert, &row), Ok)?;
    Ok((id, from_json(&state)?))
}

fn set_state(connection: &Connection, card: i64, state: &State) -> Result<(), Failure> {
    Ok(connection
        .execute("UPDATE cards SET state = ? WHERE id = ?", params![to_json(state)?, card])
        .map(drop)?)
}

fn events(connection: &Connection, card: i64) -> Result<Vec<Event>, Failure> {
    let query =
        "SELECT event FROM practice WHERE card = ? AND event_id NOT IN retractions ORDER BY id";
    connection
        .prepare_cached(query)?
        .query_and_then([card], |row| from_json(&row.get::<_, String>(0)?))?
        .collect()
}

/// A review made while the clock ran behind counts as made right after the one before.
fn reviews(events: &[Event]) -> Vec<Review> {
    let in_order = |latest: &mut i64, review: Review| {
        *latest = review.at.max(*latest);
        Some(Review { at: *latest, ..review })
    };
    events.iter().filter_map(Event::review).scan(i64::MIN, in_order).collect()
}
