//! The XBoard protocol, version 2.

mod control;
mod text;

use std::{io, time::Duration};

use tabiya_board::{Board, Color, Move, Position};
use tabiya_search::{Limits, Report};

use self::control::Control;
use crate::{
    bench,
    console::{Bounds, Console, Protocol},
    player::Player,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Move,
    Analysis,
    /// Searching on the opponent's time, which fills the table for whatever is played.
    Pondering,
    /// No longer wanted.
    Abandoned,
}

pub(crate) struct XBoard<'o> {
    player: Player,
    console: Console<'o>,
    position: Position,
    /// Set by a bad `setboard`, after which every move is illegal.
    is_refused: bool,
    chess960: bool,
    /// The engine's side; absent in force mode.
    side: Option<Color>,
    control: Control,
    analysing: bool,
    posting: bool,
    search: Option<Purpose>,
    /// Whether analysis or pondering has run to its end since the last command.
    has_idled: bool,
    hint: Option<Move>,
    latest: Option<Report>,
}

impl<'o> XBoard<'o> {
    pub(crate) fn new(player: Player, console: Console<'o>) -> Self {
        Self {
            player,
            console,
            position: Position::default(),
            is_refused: false,
            chess960: false,
            side: Some(Color::Black),
            control: Control::default(),
            analysing: false,
            posting: false,
            search: None,
            has_idled: false,
            hint: None,
            latest: None,
        }
    }

    fn set_board(&mut self, fen: &str) {
        let read = if self.chess960 { Board::from_chess960_fen } else { Board::from_fen };
        let board = read(fen).map_err(|error| {
            self.console.say(format_args!("tellusererror Illegal position: {error:.400}"))
        });
        (self.is_refused, self.hint) = (board.is_err(), None);
        self.position = board.unwrap_or_default().into();
    }

    fn user_move(&mut self, text: &str) {
        if self.is_refused || self.position.play_san(text).is_err() {
            return self.console.say(format_args!("Illegal move: {text:.40}"));
        }
        self.hint = None;
        if self.side == Some(self.position.board().turn()) && !self.analysing {
            self.think();
        }
    }

    /// Announces the result if the game is over, and says whether it is.
    fn claim_result(&mut self) -> bool {
        self.position
            .outcome()
            .inspect(|&outcome| self.console.say(text::result(outcome)))
            .is_some()
    }

    fn think(&mut self) {
        if self.claim_result() {
            return;
        }
        if let Some(mv) = self.player.book_move(&self.position, &[]) {
            return self.make_move(&[mv]);
        }
        let overhead = Duration::from_millis(self.player.settings.number("Move Overhead").into());
        self.start(Purpose::Move, self.control.limits(self.position.moves().len() / 2, overhead));
    }

    fn start(&mut self, purpose: Purpose, limits: Limits) {
        (self.search, self.latest) = (Some(purpose), None);
        self.player.start(self.position.clone(), limits, false);
    }

    fn make_move(&mut self, line: &[Move]) {
        let Some(&mv) = line.first() else { return };
        self.console.say(format_args!("move {}", text::move_text(self.position.board(), mv)));
        if self.position.play(mv).is_ok() && !self.claim_result() {
            self.hint = line.get(1).copied();
        }
    }

    fn take_back(&mut self, plies: usize) -> Result<(), String> {
        if self.position.moves().len() < plies {
            return Err("no move to take back".into());
        }
        self.hint = None;
        for _ in 0..plies {
            self.position.undo();
        }
        Ok(())
    }

    fn list_book(&mut self) {
        for found in self.player.book_moves(&self.position) {
            self.console.say(format_args!(
                " {} {}",
                self.position.board().san(found.mv).unwrap_or_default(),
                found.weight
            ));
        }
        self.console.say("");
    }

    /// Obeys a command that needs no search to stop, and says whether it was one.
    fn obey_in_passing(&mut self, command: &str, arguments: &str) -> bool {
        match command {
            "ping" => self.console.say(format_args!("pong {arguments}")),
            "post" | "nopost" => self.posting = command == "post",
            "hint" => {
                if let Some(mv) = self.hint {
                    self.console
                        .say(format_args!("Hint: {}", text::move_text(self.position.board(), mv)));
                }
            }
            "bk" => self.list_book(),
            "." => {
                if let Some(Report { elapsed, nodes, depth, .. }) = &self.latest {
                    let moves = self.position.board().legal_moves().len();
                    self.console.say(format_args!(
                        "stat01: {} {nodes} {depth} 0 {moves}",
                        elapsed.as_millis() / 10
                    ));
                }
            }
            "level" | "st" | "sd" | "time" => {
                if self.control.set(command, arguments).is_none() {
                    self.console
                        .say(format_args!("Error (bad arguments): {command} {arguments:.80}"));
                }
            }
            "xboard" | "accepted" | "rejected" | "random" | "otim" | "name" | "rating" | "ics"
            | "computer" | "draw" | "?" => {}
            _ => return false,
        }
        true
    }
}

impl Protocol for XBoard<'_> {
    fn search(&self) -> Option<Bounds> {
        self.search
            .map(|purpose| if purpose == Purpose::Move { Bounds::Work } else { Bounds::None })
    }

    fn obey(&mut self, command: &str, arguments: &str) {
        if self.obey_in_passing(command, arguments) {
            return;
        }
        self.has_idled = false;
        let (turn, mut result) = (self.position.board().turn(), Ok(()));
        match command {
            "protover" => text::features().iter().for_each(|line| self.console.say(line)),
            "new" => {
                (self.chess960, self.side) =
                    (self.player.settings.is_on("UCI_Chess960"), Some(Color::Black));
                self.set_board(&Board::default().to_string());
                self.control.new_game();
                self.player.new_game();
            }
            "variant" if matches!(arguments, "normal" | "fischerandom") => {
                self.chess960 = arguments == "fischerandom";
                self.set_board(&Board::default().to_string());
            }
            "variant" => result = Err("unsupported variant".into()),
            "setboard" => self.set_board(arguments),
            "force" | "result" => self.side = None,
            "go" if self.is_refused => result = Err("the position is illegal".into()),
            "go" => {
                (self.side, self.analysing) = (Some(turn), false);
                self.think();
            }
            "playother" => self.side = Some(!turn),
            "white" | "black" => {
                self.side = Some(if command == "white" { Color::Black } else { Color::White })
            }
            "usermove" => self.user_move(arguments),
            "undo" => result = self.take_back(1),
            "remove" => result = self.take_back(2),
            "analyze" | "exit" => (self.analysing, self.side) = (command == "analyze", None),
            "hard" | "easy" => {
                result = self.player.set_option("Ponder", if command == "hard" { "1" } else { "0" })
            }
            // Zero megabytes cannot be had, but the least that can be will do.
            "memory" => {
                result =
                    self.player.set_option("Hash", if arguments == "0" { "1" } else { arguments })
            }
            "cores" => result = self.player.set_option("Threads", arguments),
            "egtpath" => {
                result = arguments
                    .strip_prefix("syzygy")
                    .map_or(Ok(()), |path| self.player.set_option("SyzygyPath", path.trim()))
            }
            "option" => {
                let (name, value) = arguments.split_once('=').unwrap_or((arguments, ""));
                result = self.player.set_option(name.trim(), value.trim());
            }
            "bench" => result = bench::run(arguments, &mut self.console),
            _ if command.parse::<Move>().is_ok()
                || self.position.board().parse_san(command).is_ok() =>
            {
                self.user_move(command)
            }
            _ => result = Err("unknown command".into()),
        }
        if let Err(cause) = result {
            self.console.say(format_args!("Error ({cause:.400}): {command:.40}"));
        }
    }

    fn interrupt(&mut self, command: &str, arguments: &str, others_wait: bool) -> bool {
        if self.search == Some(Purpose::Move) {
            match command {
                "?" => self.player.signals.stop(),
                // If commands are waiting this is a script, whose steps run in order.
                "force" | "new" | "result" | "setboard" | "undo" | "remove" | "analyze"
                    if !others_wait =>
                {
                    self.wind_up()
                }
                _ => {}
            }
            // A `ping` must wait for the move.
            return command == "?";
        }
        let is_done = !others_wait && self.obey_in_passing(command, arguments);
        if !is_done {
            self.wind_up();
        }
        is_done
    }

    fn wind_up(&mut self) {
        self.search = self.search.and(Some(Purpose::Abandoned));
        self.player.signals.stop();
    }

    fn show(&mut self, report: &Report) {
        let report = self.player.visible(report);
        if self.search == Some(Purpose::Analysis)
            || (self.search == Some(Purpose::Move) && self.posting)
        {
            for line in &report.lines {
                self.console.say(text::thinking(self.position.board(), &report, line));
            }
        }
        if matches!(self.search, Some(Purpose::Analysis | Purpose::Pondering)) {
            self.hint = report.lines.first().and_then(|line| line.moves.first().copied());
        }
        self.latest = Some(report);
    }

    fn finish(&mut self) {
        let answer = self.player.finish();
        if let Some(report) = answer.as_ref().ok().and_then(|answer| answer.report.as_ref()) {
            self.show(report);
        }
        match (self.search.take(), answer) {
            (Some(Purpose::Move), Ok(answer)) => self.make_move(&answer.line),
            (Some(Purpose::Move), Err(cause)) => {
                self.console.say(format_args!("tellusererror {cause}"))
            }
            _ => self.has_idled = true,
        }
    }

    fn idle(&mut self) {
        let board = self.position.board();
        if self.has_idled || self.is_refused || !board.has_legal_move() {
            return;
        }
        if self.analysing {
            self.start(Purpose::Analysis, Limits::default());
        } else if self.player.settings.is_on("Ponder")
            && self.side == Some(!board.turn())
            && !self.position.moves().is_empty()
        {
            self.start(Purpose::Pondering, Limits::default());
        }
    }

    fn check_output(&mut self) -> io::Result<()> {
        self.console.check()
    }
}
