//! Whether practice shows in real games.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::{ToSpan, civil::Date, tz::Offset};
use serde::Serialize;
use tabiya_board::{Board, Move};
use tabiya_repertoire::Book;
use tabiya_store::Library;

use crate::{Coaching, Error, Forecast, Line, Repertoire, filter::day_of};

const MONTHS: usize = 12;

/// How a position was played in some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Tally {
    /// The games that reached it.
    pub games: usize,
    /// Those with the card's move or another that drills accept.
    pub right: usize,
    /// Those with a move that the engine has yet to judge.
    pub unjudged: usize,
}

/// One drilled position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PositionProgress {
    /// Where.
    #[serde(flatten)]
    pub line: Line,
    /// The move that is drilled.
    pub answer: Move,
    /// The first review, in seconds since 1970.
    pub drilled_at: i64,
    /// The reviews so far.
    pub reviews: usize,
    /// Real games before the first review.
    pub before: Tally,
    /// And since.
    pub after: Tally,
}

/// One month.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Period {
    /// Such as `2025-03`.
    pub month: String,
    /// Its real games.
    pub games: usize,
    /// How many of the player's moves those stayed in the book for, on average.
    pub depth: Option<f64>,
    /// The positions with an answer at its end.
    pub positions: usize,
    /// The coverage then, as White and as Black, against today's opponents.
    pub coverage: [f64; 2],
}

/// All that `tabiya progress` has to say.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Improvement {
    /// Those that have come up most since they were drilled first.
    pub positions: Vec<PositionProgress>,
    /// The sum over the positions that have come up since.
    pub before: Tally,
    /// The same, since.
    pub after: Tally,
    /// The last twelve months with a real game or the latest change; oldest first.
    pub months: Vec<Period>,
}

impl Repertoire {
    /// Sparring and undated games are left out. `coaching` says which other moves are sound.
    pub async fn improvement(
        &self,
        library: &Library,
        coaching: Option<&Coaching<'_>>,
        forecast: &Forecast,
    ) -> Result<Improvement, Error> {
        let mut positions = self.drilled_positions(library, coaching)?;
        positions.sort_by_key(|found| std::cmp::Reverse((found.after.games, found.before.games)));
        let sum = |tally: fn(&PositionProgress) -> Tally| {
            positions.iter().filter(|found| found.after.games > 0).map(tally).fold(
                Tally::default(),
                |sum, part| Tally {
                    games: sum.games + part.games,
                    right: sum.right + part.right,
                    unjudged: sum.unjudged + part.unjudged,
                },
            )
        };
        let (before, after) = (sum(|found| found.before), sum(|found| found.after));
        Ok(Improvement { positions, before, after, months: self.months(forecast).await? })
    }

    fn drilled_positions(
        &self,
        library: &Library,
        coaching: Option<&Coaching>,
    ) -> Result<Vec<PositionProgress>, Error> {
        let mut drilled = HashMap::new();
        for stored in library.cards(self.player())? {
            let reviews = stored.reviews();
            let Some(first) = reviews.first() else { continue };
            let line = Line::new(stored.card.exercise.position.moves());
            let (before, after) = Default::default();
            let progress = PositionProgress {
                line,
                answer: stored.card.answer,
                drilled_at: first.at,
                reviews: reviews.len(),
                before,
                after,
            };
            // A later card for the position has replaced the earlier.
            drilled.insert(progress.line.position, (progress, stored.card));
        }
        for (game, at) in self.real_games().filter_map(|game| Some((game, game.played_at?))) {
            let (mut board, mut met) = (Board::default(), Vec::new());
            for &mv in &game.moves {
                let key = board.key();
                if let Some((progress, card)) = drilled
                    .get_mut(&key)
                    .filter(|_| key.turn() == game.color && !met.contains(&key))
                {
                    let node = self.book().node(key);
                    let is_right =
                        if card.from_book || node.is_some_and(|node| node.pinned_at.is_some()) {
                            Some(mv == card.answer || node.is_some_and(|node| node.accepts(mv)))
                        } else if mv == card.answer || mv == card.mistake {
                            Some(mv == card.answer)
                        } else {
                            let verdict =
                                coaching.and_then(|coaching| coaching.planner().verdict(key, mv));
                            verdict.map(|verdict| verdict.loss() < card.exercise.cutoff())
                        };
                    let tally = if at < progress.drilled_at {
                        &mut progress.before
                    } else {
                        &mut progress.after
                    };
                    tally.games += 1;
                    tally.right += usize::from(is_right == Some(true));
                    tally.unjudged += usize::from(is_right.is_none());
                    met.push(key);
                }
                board.play(mv)?;
            }
        }
        let by_line: BTreeMap<_, _> = drilled
            .into_values()
            .map(|(progress, _)| (progress.line.moves.clone(), progress))
            .collect();
        Ok(by_line.into_values().collect())
    }

    /// Folds the book again, and stops at the end of each month to measure it.
    async fn months(&self, forecast: &Forecast) -> Result<Vec<Period>, Error> {
        let mut events = self.book().events();
        let start_of = |day: Date| {
            Offset::UTC.to_timestamp(day.into()).map_or(i64::MAX, |start| start.as_second())
        };
        let real: HashSet<_> = self.real_games().map(|game| game.id).collect();
        let times = self
            .real_games()
            .filter_map(|game| game.played_at)
            .chain(events.last().map(|event| event.at).filter(|&at| at > 0));
        let wanted: BTreeSet<_> = times.filter_map(day_of).map(Date::first_of_month).collect();
        let (mut book, mut months) = (Book::new(self.book().settings().clone())?, Vec::new());
        for month in wanted.iter().skip(wanted.len().saturating_sub(MONTHS)).copied() {
            let span = start_of(month)..start_of(month.saturating_add(1.month()));
            let (past, future) =
                events.split_at(events.partition_point(|event| event.at < span.end));
            book.extend(past.iter().cloned())?;
            events = future;
            let games = book
                .passages()
                .iter()
                .filter(|passage| span.contains(&passage.at) && real.contains(&passage.game));
            let depths: Vec<_> = games.map(|passage| passage.depth as f64).collect();
            if book.size() > 0 || !depths.is_empty() {
                months.push(Period {
                    month: month.strftime("%Y-%m").to_string(),
                    games: depths.len(),
                    depth: (!depths.is_empty())
                        .then(|| depths.iter().sum::<f64>() / depths.len() as f64),
                    positions: book.size(),
                    coverage: forecast.reaches(&book).await?.map(|reach| reach.coverage),
                });
            }
        }
        Ok(months)
    }
}
