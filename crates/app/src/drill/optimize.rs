//! Fitting the scheduler to the way that a player forgets.

use std::{collections::BTreeMap, io, path::Path};

use jiff::Timestamp;
use tabiya_review::{Fit, Rating, Review};
use tabiya_store::{Library, Player, StoredCard};

use crate::{Error, coaching::resolve_player, input::read_up_to};

const MAX_LOG_MIB: u64 = 64;
const COLUMNS: [&str; 3] = ["card_id", "review_rating", "review_time"];

/// Fits parameters to a player's reviews, or to a CSV log from elsewhere, and adopts them if they are better.
pub fn optimize(library: &Library, player: &Player, log: Option<&Path>) -> Result<Fit, Error> {
    let cards = match log {
        Some(path) => parse_log(&read_up_to(path, MAX_LOG_MIB)?)
            .map_err(|cause| Error::Read { path: path.into(), cause: io::Error::other(cause) })?,
        None => library
            .cards(&resolve_player(library, player)?)?
            .iter()
            .map(StoredCard::reviews)
            .collect(),
    };
    let fit = library.scheduler()?.fit(&cards)?;
    if fit.is_better() {
        library.set_scheduler(&fit.config)?;
    }
    Ok(fit)
}

fn parse_log(text: &str) -> Result<Vec<Vec<Review>>, String> {
    // The CSV reader miscounts lines that end in CRLF.
    let text = text.replace("\r\n", "\n");
    // Spreadsheets in many countries part their columns otherwise.
    let header = text.trim_start().lines().next().unwrap_or_default();
    let delimiter =
        [b';', b'\t'].into_iter().find(|byte| header.as_bytes().contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .trim(csv::Trim::All)
        .flexible(true)
        .from_reader(text.as_bytes());
    let names = reader.headers().map_err(|error| error.to_string())?.clone();
    let place = |name| {
        names
            .iter()
            .position(|found| found.eq_ignore_ascii_case(name))
            .ok_or(format!("line 1: there is no column {name}"))
    };
    let places = [place(COLUMNS[0])?, place(COLUMNS[1])?, place(COLUMNS[2])?];

    let mut cards = BTreeMap::<String, Vec<Review>>::new();
    for record in reader.records() {
        let record = record.map_err(|error| error.to_string())?;
        let [card, rating, time] = places.map(|place| record.get(place).unwrap_or_default());
        let line = record.position().map_or(0, csv::Position::line);
        let rating = match rating {
            // Anki logs a change of due date with rating 0.
            "0" => continue,
            "" if record.iter().all(str::is_empty) => continue,
            "1" => Rating::Again,
            "2" => Rating::Hard,
            "3" => Rating::Good,
            "4" => Rating::Easy,
            _ => {
                return Err(format!(
                    "line {line}: the rating \"{rating:.40}\" is not 1, 2, 3 or 4"
                ));
            }
        };
        let at = time.parse().ok().or_else(|| Timestamp::from_millisecond(time.parse().ok()?).ok());
        let at = at.ok_or_else(|| {
            format!(
                "line {line}: write the time as 2025-03-01T12:00:00Z or in milliseconds since 1970"
            )
        })?;
        cards.entry(card.into()).or_default().push(Review { at: at.as_second(), rating });
    }
    cards.values_mut().for_each(|reviews| reviews.sort_by_key(|review| review.at));
    Ok(cards.into_values().collect())
}
