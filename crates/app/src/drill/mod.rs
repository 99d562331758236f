//! A practice session: questions out, answers in, each stored as it comes.

mod deck;
mod messages;
mod optimize;
mod options;
mod queue;
#[cfg(test)]
mod tests;

use std::{collections::VecDeque, time::Duration};

use tabiya_analysis::{Engine, EngineIdentity};
use tabiya_board::Move;
use tabiya_coach::{Exercise, Feedback, Grade};
use tabiya_review::State;
use tabiya_store::{Action, Attempt, Event, Library};

use self::deck::Entry;
pub(crate) use self::deck::Lesson;
pub use self::{
    messages::{Hint, Occasion, Question, Reply, Summary},
    optimize::optimize,
    options::DrillOptions,
    queue::Plan,
};
use crate::{Coaching, Error};

/// How many other questions come before a missed one is asked again.
const RETRY_GAP: usize = 4;
/// A card that is missed this often waits for tomorrow, so that every session ends.
const MAX_MISSES: u8 = 3;
const DAY: i64 = 86_400;

#[derive(Clone)]
struct Turn {
    lesson: Lesson,
    occasion: Occasion,
    misses: u8,
    hinted: bool,
}

/// The part of a session that `undo` takes back.
#[derive(Clone, Default)]
struct Standing {
    turns: VecDeque<Turn>,
    answered: usize,
    recalled: usize,
    last_answer: Option<(Lesson, Feedback)>,
}

/// One sitting with a player's cards. Times are seconds since 1970.
pub struct Drill<'l> {
    library: &'l Library,
    coaching: Coaching<'l>,
    plan: Plan,
    standing: Standing,
    /// How things stood before each step, and the event that the step stored.
    steps: Vec<(Standing, Option<Event>)>,
}

impl<'l> Drill<'l> {
    /// Plans a session from the stored cards and the latest analysis, or else from what `engine` has found.
    pub fn open(
        library: &'l Library,
        options: &DrillOptions,
        engine: &EngineIdentity,
        now: i64,
    ) -> Result<Self, Error> {
        let coaching = Coaching::resume(library, &options.player, engine)?;
        let (plan, order) =
            queue::plan(&deck_of(library, &coaching)?, options, &library.scheduler()?, now);
        let turn = |(entry, occasion): (Entry, _)| Turn {
            lesson: entry.lesson,
            occasion,
            misses: 0,
            hinted: false,
        };
        let standing =
            Standing { turns: order.into_iter().map(turn).collect(), ..Standing::default() };
        Ok(Self { library, coaching, plan, standing, steps: Vec::new() })
    }

    /// Brings back a player's suspended cards, and counts them.
    pub fn unsuspend(library: &Library, options: &DrillOptions, now: i64) -> Result<usize, Error> {
        let player = crate::coaching::resolve_player(library, &options.player)?;
        let mut cards = library.cards(&player)?;
        cards.retain(|stored| stored.is_suspended() && options.accepts(&stored.card));
        for stored in &cards {
            library.record(&player, &stored.card, &event(Action::Resume, now))?;
        }
        Ok(cards.len())
    }

    /// What the session began with.
    pub fn plan(&self) -> Plan {
        self.plan
    }

    /// The question at hand; `None` once the session is over.
    pub fn question(&self) -> Option<Question> {
        let Turn { lesson, occasion, .. } = self.standing.turns.front()?;
        Some(Question::new(&lesson.card.exercise, *occasion, self.standing.turns.len()))
    }

    /// Names the man to move. The answer that follows cannot count as recall.
    pub fn hint(&mut self, now: i64) -> Result<Hint, Error> {
        let turn = self.turn()?;
        self.expose(&turn, now)?;
        let Exercise { position, best, .. } = &turn.lesson.card.exercise;
        let square = best.first_move().ok_or(Error::NoQuestion)?.from;
        Ok(Hint { piece: position.board().piece_at(square).ok_or(Error::NoQuestion)?.role, square })
    }

    /// Grades and stores an answer that took `thought`; `None` gives up. After an error the question stands.
    pub async fn answer(
        &mut self,
        engine: &dyn Engine,
        answer: Option<Move>,
        thought: Duration,
        now: i64,
    ) -> Result<Reply, Error> {
        let turn = self.turn()?;
        let exercise = &turn.lesson.card.exercise;
        let feedback = exercise.judge(engine, answer.unwrap_or(turn.lesson.card.answer)).await?;
        let grade = answer.map_or(Grade::Incorrect, |_| feedback.grade);
        let mut attempt = Attempt::new(answer, grade);
        (attempt.hinted, attempt.unseen) = (turn.hinted, turn.occasion == Occasion::Unseen);
        attempt.milliseconds = thought.as_millis().try_into().unwrap_or(u32::MAX);
        let event = event(Action::Answer(attempt), now);
        let state = self.step(Some(&event))?.filter(|_| event.review().is_some());

        let standing = &mut self.standing;
        let is_card = matches!(turn.occasion, Occasion::Due | Occasion::New | Occasion::Retry);
        if is_card && turn.occasion != Occasion::Retry && grade != Grade::Inconclusive {
            standing.answered += 1;
            standing.recalled += usize::from(grade.passes() == Some(true) && !turn.hinted);
        }
        let comes_again = is_card && grade == Grade::Incorrect && turn.misses + 1 < MAX_MISSES;
        if comes_again {
            let retry = Turn {
                occasion: Occasion::Retry,
                misses: turn.misses + 1,
                hinted: false,
                ..turn.clone()
            };
            standing.turns.insert(RETRY_GAP.min(standing.turns.len()), retry);
        }
        let verdict = &feedback.verdict;
        let played = answer.map(|_| &verdict.comparison.played);
        let missed = Some(verdict).filter(|_| grade == Grade::Incorrect);
        let reply = Reply {
            grade,
            answer,
            loss: answer.map(|_| verdict.loss.get()),
            answer_line: played.map(|played| played.line.clone()).unwrap_or_default(),
            answer_score: played.map(|played| played.score),
            best_line: verdict.comparison.best.line.clone(),
            best_score: verdict.comparison.best.score,
            themes: missed.map(|verdict| verdict.themes.clone()).unwrap_or_default(),
            explanation: missed.and_then(|verdict| verdict.explain(exercise.position.board())),
            uncertainty: feedback.uncertainty,
            mistake: (turn.occasion != Occasion::FollowUp).then_some(turn.lesson.card.mistake),
            games: turn.lesson.card.games,
            hinted: turn.hinted,
            comes_again,
            has_follow_up: exercise.position_after(&feedback).is_some(),
            interval_days: state
                .and_then(|state| Some((state.due_at - state.memory?.last_review_at) / DAY)),
        };
        standing.last_answer = Some((turn.lesson, feedback));
        Ok(reply)
    }

    /// Puts the position two plies down the last answer's line first. Says whether there is one.
    pub async fn follow_up(&mut self, engine: &dyn Engine) -> Result<bool, Error> {
        let Some((lesson, feedback)) = &self.standing.last_answer else { return Ok(false) };
        let Some(exercise) = lesson.card.exercise.follow_up(engine, feedback).await? else {
            return Ok(false);
        };
        let mut lesson = lesson.clone();
        lesson.card.answer = exercise.best.first_move().ok_or(Error::NoQuestion)?;
        lesson.card.exercise = exercise;
        self.standing.last_answer = None;
        self.standing.turns.push_front(Turn {
            lesson,
            occasion: Occasion::FollowUp,
            misses: 0,
            hinted: false,
        });
        Ok(true)
    }

    /// Leaves the question out of this session.
    pub fn skip(&mut self) -> Result<(), Error> {
        self.step(None).map(drop)
    }

    /// Leaves the question out of every session, until [`Self::unsuspend`].
    pub fn suspend(&mut self, now: i64) -> Result<(), Error> {
        self.step(Some(&event(Action::Suspend, now))).map(drop)
    }

    /// Takes back the last answer, skip or suspension, and says whether there was one.
    ///
    /// An answer has shown the solution, so the next one is treated as hinted.
    pub fn undo(&mut self, now: i64) -> Result<bool, Error> {
        let Some((before, event)) = self.steps.last().cloned() else { return Ok(false) };
        event.iter().try_for_each(|event| self.library.retract(&event.id))?;
        self.standing = before;
        self.steps.pop();
        if event.is_some_and(|event| matches!(event.action, Action::Answer(_))) {
            self.expose(&self.turn()?, now)?;
        }
        Ok(true)
    }

    /// Drops the cards that have not been begun, and says whether there were any. Misses still come again.
    pub fn wind_down(&mut self) -> bool {
        let before = self.standing.turns.len();
        self.standing.turns.retain(|turn| {
            turn.hinted || matches!(turn.occasion, Occasion::Retry | Occasion::FollowUp)
        });
        self.standing.turns.len() < before
    }

    /// Goes on with the analysis that the cards come from, if `engine` made it, until the future is dropped.
    pub async fn analyse(&mut self, engine: &dyn Engine) -> Result<(), Error> {
        if self.coaching.engine() == engine.identity() {
            self.coaching.analyse(engine, None, |_| {}).await?;
        }
        Ok(())
    }

    /// The session so far.
    pub fn summary(&self) -> Result<Summary, Error> {
        let deck = deck_of(self.library, &self.coaching)?;
        let tests: Vec<_> = deck.iter().filter_map(|entry| entry.test()?.1).collect();
        Ok(Summary {
            answered: self.standing.answered,
            recalled: self.standing.recalled,
            unseen: tests.len(),
            unseen_solved: tests.iter().filter(|&&solved| solved).count(),
            suspended: deck.iter().filter(|entry| entry.is_suspended()).count(),
            next_due_at: deck
                .iter()
                .filter(|entry| !entry.is_suspended())
                .filter_map(Entry::due_at)
                .min(),
        })
    }

    /// Notes that the player has seen some of the solution, which no undo takes back.
    fn expose(&mut self, turn: &Turn, now: i64) -> Result<(), Error> {
        self.record(turn, &event(Action::Hint, now))?;
        let earlier = self.steps.iter_mut().map(|(standing, _)| standing);
        for other in earlier.chain([&mut self.standing]).flat_map(|standing| &mut standing.turns) {
            other.hinted |=
                other.occasion == turn.occasion && other.lesson.card == turn.lesson.card;
        }
        Ok(())
    }

    fn turn(&self) -> Result<Turn, Error> {
        self.standing.turns.front().cloned().ok_or(Error::NoQuestion)
    }

    /// Stores an event and only then moves on.
    fn step(&mut self, event: Option<&Event>) -> Result<Option<State>, Error> {
        let turn = self.turn()?;
        let state = event.map_or(Ok(None), |event| self.record(&turn, event))?;
        self.steps.push((self.standing.clone(), event.filter(|_| state.is_some()).cloned()));
        self.standing.turns.pop_front();
        Ok(state)
    }

    fn record(&self, turn: &Turn, event: &Event) -> Result<Option<State>, Error> {
        let record = || self.library.record(self.coaching.player(), &turn.lesson.card, event);
        Ok((turn.occasion != Occasion::FollowUp).then(record).transpose()?)
    }
}

fn deck_of(library: &Library, coaching: &Coaching) -> Result<Vec<Entry>, Error> {
    let player = coaching.player();
    Ok(deck::assemble(coaching.lessons(), library.cards(player)?, &library.kept(player)?, |card| {
        coaching.has_settled(card)
    }))
}

fn event(action: Action, at: i64) -> Event {
    Event { id: format!("{at}-{:016x}", fastrand::u64(..)), at, action }
}
