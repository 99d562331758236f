//! A game against Tabiya, with the live coach looking on.

mod record;
mod terms;

use serde::{Deserialize, Serialize};
use tabiya_analysis::{Engine, Evaluation, Limit, Priority, SearchRequest};
use tabiya_board::{Color, Move, Outcome, Piece, Position, Role};
use tabiya_pgn::GameResult;
use tabiya_repertoire::{Choice, Fact};
use tabiya_store::{Library, Player};

pub(crate) use self::record::{given_plies, is_sparring};
pub use self::terms::{Alert, GameEnd, Rival, SparringSetup, Termination, TimeControl};
use crate::{
    Error, Forecast, Line, Repertoire, forecast::USUAL_RATING, repertoire::deviation_text,
};

/// How far one ranked game can move the sparring rating.
const RATING_STEP: f64 = 32.0;
const ENGINE_NODES: u64 = 400_000;

/// One game. Every step is stored before it returns, and times are milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sparring {
    /// What was agreed.
    pub setup: SparringSetup,
    /// In seconds since 1970.
    pub started_at: i64,
    /// The moves so far.
    pub position: Position,
    /// Whether it moves the sparring rating. An alert ends that.
    pub ranked: bool,
    /// The sparring rating before it.
    pub rating: f64,
    /// The alert that waits for an answer.
    pub alert: Option<Alert>,
    /// Absent while it goes on.
    pub end: Option<GameEnd>,
    alerts: usize,
    /// White's and Black's time as of `turn_began`.
    clocks: [i64; 2],
    turn_began: i64,
    /// The mover's time after each move that was played.
    readings: Vec<i64>,
}

impl Sparring {
    /// The player's latest game, over or not.
    pub fn latest(library: &Library, player: &Player) -> Result<Option<Self>, Error> {
        Ok(library.sparring(player, 1)?.pop())
    }

    /// Starts a game, unless one is going on.
    pub fn begin(
        library: &Library,
        repertoire: &Repertoire,
        setup: SparringSetup,
        now: i64,
    ) -> Result<Self, Error> {
        let (latest, position) =
            (Self::latest(library, repertoire.player())?, Position::from_moves(&setup.line)?);
        let refusal = match (&latest, setup.clock) {
            (Some(Self { end: None, .. }), _) => {
                Some("a game is going on; finish or resign it first")
            }
            (_, Some(clock))
                if !(15..=10_800).contains(&clock.seconds) || clock.increment > 180 =>
            {
                Some(
                    "a clock needs from 15 seconds to 3 hours, and an increment of at most 180 seconds",
                )
            }
            _ => position.outcome().map(|_| "that line ends the game"),
        };
        refusal.map_or(Ok(()), |why| Err(Error::Refused(why.into())))?;
        let online = || {
            repertoire
                .real_games()
                .rev()
                .find_map(|game| game.rating)
                .unwrap_or(USUAL_RATING)
                .into()
        };
        let game = Self {
            started_at: (now / 1_000).max(latest.as_ref().map_or(0, |game| game.started_at + 1)),
            ranked: setup.line.is_empty() && setup.rival != Rival::Engine,
            rating: latest.and_then(|game| game.end).map_or_else(online, |end| end.rating),
            alert: None,
            end: None,
            alerts: 0,
            clocks: [setup.clock.map_or(0, |clock| 1_000 * i64::from(clock.seconds)); 2],
            turn_began: now,
            readings: Vec::new(),
            position,
            setup,
        };
        library.save_sparring(repertoire.player(), game.started_at, &game)?;
        Ok(game)
    }

    /// Begins the turn or the alert again, after a time in which nobody could move.
    pub fn adjourn_until(
        &mut self,
        library: &Library,
        repertoire: &Repertoire,
        now: i64,
    ) -> Result<(), Error> {
        self.turn_began = now;
        self.alert.iter_mut().for_each(|alert| {
            alert.expires_at = now + 1_000 * i64::from(repertoire.book().settings().alert_seconds)
        });
        Ok(library.save_sparring(repertoire.player(), self.started_at, self)?)
    }

    /// Whether the rival is to move.
    pub fn awaits_rival(&self) -> bool {
        self.end.is_none() && self.position.board().turn() != self.setup.color
    }

    /// How it ended, such as `You won by checkmate.`
    pub fn ending_text(&self) -> Option<String> {
        let text = match (self.end?.termination, self.end?.result) {
            (Termination::Rules(Outcome::Checkmate(winner)), _) if winner == self.setup.color => {
                "You won by checkmate."
            }
            (Termination::Rules(Outcome::Checkmate(_)), _) => "You were checkmated.",
            (Termination::Rules(Outcome::Stalemate), _) => "Drawn by stalemate.",
            (Termination::Rules(Outcome::Repetition), _) => "Drawn by repetition.",
            (Termination::Rules(Outcome::FiftyMoves), _) => "Drawn by the fifty-move rule.",
            (Termination::Rules(_), _) => "Drawn, as neither side can mate.",
            (Termination::Time, Some(GameResult::Draw)) => {
                "Your time ran out, but a bare king cannot win."
            }
            (Termination::Time, _) => "You lost on time.",
            (Termination::Resignation, _) => "You resigned.",
            (Termination::Aborted, _) => "The game was aborted.",
        };
        Some(text.into())
    }

    /// The side whose clock runs: nobody's during an alert, or before each side's first move.
    pub fn running_clock(&self) -> Option<Color> {
        let runs = self.setup.clock.is_some()
            && self.end.is_none()
            && self.alert.is_none()
            && self.readings.len() >= 2;
        runs.then(|| self.position.board().turn())
    }

    /// White's and Black's time.
    pub fn clocks(&self, now: i64) -> [i64; 2] {
        let spent = |color| {
            if self.running_clock() == Some(color) {
                now.saturating_sub(self.turn_began).max(0)
            } else {
                0
            }
        };
        Color::ALL.map(|color| (self.clocks[color as usize] - spent(color)).max(0))
    }

    /// When [`Self::tick`] next has something to do.
    pub fn deadline(&self) -> Option<i64> {
        let flag = self.running_clock().filter(|&color| color == self.setup.color);
        self.alert
            .as_ref()
            .map(|alert| alert.expires_at)
            .or(flag.map(|color| self.turn_began + self.clocks[color as usize]))
    }

    /// Plays the move of an alert that has run out, or ends the game on time. Says whether it did either.
    pub fn tick(
        &mut self,
        library: &mut Library,
        repertoire: &mut Repertoire,
        now: i64,
    ) -> Result<bool, Error> {
        let Some(deadline) = self.deadline().filter(|&deadline| deadline <= now) else {
            return Ok(false);
        };
        let rival = !self.setup.color;
        let mut men = Role::ALL[..5]
            .iter()
            .flat_map(|&role| self.position.board().squares(Piece { color: rival, role }));
        let on_time = if men.next().is_some() { GameResult::Win(rival) } else { GameResult::Draw };
        self.step(library, repertoire, now, |game| match game.alert.clone() {
            Some(alert) => game.make(alert.played, deadline),
            None => {
                game.finish(Some(on_time), Termination::Time, now);
                Ok(())
            }
        })?;
        Ok(true)
    }

    /// Takes the player's move, unless the coach holds it back: then [`Self::alert`] is set.
    pub fn play(
        &mut self,
        library: &mut Library,
        repertoire: &mut Repertoire,
        mv: Move,
        now: i64,
    ) -> Result<(), Error> {
        if self.tick(library, repertoire, now)? {
            return Ok(());
        }
        if self.end.is_some() || self.alert.is_some() || self.awaits_rival() {
            return Err(Error::Refused("it is not your move".into()));
        }
        let (book, played) = (repertoire.book(), self.position.board().legalize(mv)?);
        let settings = book.settings();
        let may_speak = self.setup.coach
            && book.size() >= settings.coach_positions
            && self.position.moves().len() < settings.max_plies
            && self.alerts < settings.alerts_per_game;
        let Some(found) = book.deviation(self.position.board(), played).filter(|_| may_speak)
        else {
            return self.step(library, repertoire, now, |game| game.make(played, now));
        };
        let kind = found
            .with_mature_card(repertoire.mature_positions(library)?.contains(&found.position))
            .kind;
        let text = deviation_text(&Line::new(self.position.moves()), kind, played, found.expected);
        let expires_at = now + 1_000 * i64::from(settings.alert_seconds);
        self.step(library, repertoire, now, |game| {
            game.clocks = game.clocks(now);
            game.alert = Some(Alert { kind, played, expected: found.expected, text, expires_at });
            (game.ranked, game.alerts) = (false, game.alerts + 1);
            Ok(())
        })
    }

    /// Answers the alert. `Keep` plays the move and opens a challenge; `Correct` plays the book's.
    pub fn decide(
        &mut self,
        library: &mut Library,
        repertoire: &mut Repertoire,
        choice: Choice,
        now: i64,
    ) -> Result<(), Error> {
        self.tick(library, repertoire, now)?;
        let alert = self
            .alert
            .as_ref()
            .ok_or_else(|| Error::Refused("no alert is waiting for an answer".into()))?;
        let played = if choice == Choice::Keep { alert.played } else { alert.expected };
        let fact = Fact::Decision {
            position: self.position.key(),
            played,
            game_at: self.started_at,
            choice,
        };
        repertoire.record(library, &[fact], (now / 1_000).max(self.started_at))?;
        self.step(library, repertoire, now, |game| game.make(played, now))
    }

    /// The rival's choice: the engine's best move, or one drawn from the forecast with `random`, from 0 to 1.
    pub async fn think(
        &self,
        (engine, forecast): (&dyn Engine, &Forecast),
        random: f64,
    ) -> Result<Move, Error> {
        let choice = match self.setup.rival {
            Rival::Human(rating) => forecast.predict(&self.position, rating).await?.sample(random),
            Rival::Engine => {
                let request = SearchRequest::new(self.position.clone(), Limit::Nodes(ENGINE_NODES));
                Evaluation::search(engine, &request.with_priority(Priority::Interactive))
                    .await?
                    .first_move()
            }
        };
        choice.ok_or_else(|| Error::Refused("the game is over".into()))
    }

    /// Plays the rival's move.
    pub fn reply(
        &mut self,
        library: &mut Library,
        repertoire: &mut Repertoire,
        mv: Move,
        now: i64,
    ) -> Result<(), Error> {
        if !self.awaits_rival() {
            return Err(Error::Refused("it is not the opponent's move".into()));
        }
        self.step(library, repertoire, now, |game| game.make(mv, now))
    }

    /// Gives up. Before the player's first move that only aborts the game.
    pub fn resign(
        &mut self,
        library: &mut Library,
        repertoire: &mut Repertoire,
        now: i64,
    ) -> Result<(), Error> {
        if self.end.is_some() {
            return Err(Error::Refused("the game is over".into()));
        }
        let has_moved = self.readings.len() > usize::from(!self.awaits_rival());
        let result = has_moved.then_some(GameResult::Win(!self.setup.color));
        let why = if has_moved { Termination::Resignation } else { Termination::Aborted };
        self.step(library, repertoire, now, |game| {
            game.finish(result, why, now);
            Ok(())
        })
    }

    /// Makes a change only once it is stored. A game that it ends joins the library, and so the book.
    fn step(
        &mut self,
        library: &mut Library,
        repertoire: &mut Repertoire,
        now: i64,
        change: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut next = self.clone();
        change(&mut next)?;
        if let Some(result) = next.end.and_then(|end| end.result) {
            let mut player = repertoire.player().clone();
            if player.accounts().is_empty() {
                player = Player::nameless();
            }
            let mut import = library.import()?;
            import.stage(&[next.to_game(&player.accounts()[0], result)])?;
            import.commit(&player, |_, _, _| true)?;
            if player != *repertoire.player() {
                *repertoire = Repertoire::open(library, &player, now / 1_000)?;
            }
        }
        library.save_sparring(repertoire.player(), next.started_at, &next)?;
        *self = next;
        if self.end.is_some() {
            repertoire.refresh(library, now / 1_000)?;
        }
        Ok(())
    }

    fn make(&mut self, mv: Move, now: i64) -> Result<(), Error> {
        let mover = self.position.board().turn() as usize;
        self.clocks = self.clocks(now);
        self.position.play(mv)?;
        let increment = self
            .setup
            .clock
            .filter(|_| self.readings.len() >= 2)
            .map_or(0, |clock| clock.increment);
        self.clocks[mover] += 1_000 * i64::from(increment);
        self.readings.push(self.clocks[mover]);
        (self.turn_began, self.alert) = (now, None);
        if let Some(outcome) = self.position.outcome() {
            let result = if let Outcome::Checkmate(winner) = outcome {
                GameResult::Win(winner)
            } else {
                GameResult::Draw
            };
            self.finish(Some(result), Termination::Rules(outcome), now);
        }
        Ok(())
    }

    fn finish(&mut self, result: Option<GameResult>, termination: Termination, now: i64) {
        let mut rating = self.rating;
        if let (Some(result), Rival::Human(rival), true) = (result, self.setup.rival, self.ranked) {
            let expected = 1.0 / (1.0 + 10f64.powf((f64::from(rival) - rating) / 400.0));
            rating += RATING_STEP * (result.score(self.setup.color) - expected);
        }
        self.clocks = self.clocks(now);
        (self.alert, self.end) = (None, Some(GameEnd { result, termination, rating }));
    }
}
