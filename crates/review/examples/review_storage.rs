//! Stores reviews in SQLite so that one sent twice counts once.

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use tabiya_review::{Config, Rating, Review, Scheduler, State};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SCHEMA: &str = "CREATE TABLE configs (id TEXT PRIMARY KEY, config TEXT);
                      CREATE TABLE cards (name TEXT PRIMARY KEY, state TEXT);
                      CREATE TABLE reviews (event TEXT PRIMARY KEY, card TEXT, review TEXT, config TEXT)";

fn record(
    database: &mut Connection,
    scheduler: &Scheduler,
    event: &str,
    card: &str,
    review: Review,
) -> Result<State> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let stored: Option<String> = transaction
        .query_row("SELECT state FROM cards WHERE name = ?", [card], |row| row.get(0))
        .optional()?;
    let mut state =
        stored.map_or(Ok(scheduler.new_state(review.at)), |json| serde_json::from_str(&json))?;
    let row = params![event, card, serde_json::to_string(&review)?, scheduler.config_id()];
    if transaction.execute("INSERT OR IGNORE INTO reviews VALUES (?, ?, ?, ?)", row)? == 1 {
        state = scheduler.review(&state, review.rating, review.at)?.state;
        transaction
            .execute("REPLACE INTO cards VALUES (?, ?)", [card, &serde_json::to_string(&state)?])?;
    }
    transaction.commit()?;
    Ok(state)
}

fn main() -> Result<()> {
    let scheduler = Scheduler::new(Config::default())?;
    let mut database = Connection::open_in_memory()?;
    database.execute_batch(SCHEMA)?;
    let config = serde_json::to_string(scheduler.config())?;
    database.execute("INSERT INTO configs VALUES (?, ?)", [scheduler.config_id(), &config])?;

    for (event, day) in [("first", 0), ("second", 2), ("second", 2), ("third", 13)] {
        let review = Review { at: day * 86_400, rating: Rating::Good };
        let state = record(&mut database, &scheduler, event, "capital of Peru", review)?;
        println!(
            "day {day}, {event}: {} reviews, due on day {}",
            state.reviews,
            state.due_at / 86_400
        );
    }
    Ok(())
}
