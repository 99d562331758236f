//! The UCI conversation with one engine.

use std::{collections::VecDeque, fmt::Write, time::Duration};

use tabiya_analysis::{EngineError, Evaluation, Limit, SearchRequest};
use tabiya_board::{Move, Position};
use tokio::time::timeout;

use crate::{UciConfig, info::Lines, process::Process};

/// How long an engine may take to obey `stop`.
const STOP_GRACE: Duration = Duration::from_secs(1);

/// More than any position has moves.
const MAX_POLICY_LINES: usize = 300;

/// An engine that has finished its handshake.
pub(crate) struct Session {
    pub(crate) name: String,
    pub(crate) process: Process,
    options: Vec<String>,
    /// MultiPV and UCI_Chess960 as last set.
    mode: (u8, bool),
    searching: bool,
}

impl Session {
    pub(crate) async fn start(config: &UciConfig) -> Result<Self, EngineError> {
        let unavailable = |cause| EngineError::Unavailable {
            engine: config.program.display().to_string(),
            cause,
        };
        let process = Process::spawn(config).map_err(|error| unavailable(error.to_string()))?;
        let mut session = Self {
            name: String::new(),
            process,
            options: Vec::new(),
            mode: (1, false),
            searching: false,
        };
        let greeted = timeout(config.patience, session.greet(config)).await;
        let cause = match (
            greeted.unwrap_or(Err(EngineError::Timeout(config.patience))),
            &config.expected_name,
        ) {
            (Err(error), _) => format!("it does not speak UCI ({error})"),
            _ if session.name.is_empty() => "it gives no name".into(),
            (_, Some(expected)) if !session.name.starts_with(expected) => {
                format!("it calls itself {:?}, not {expected:?}", session.name)
            }
            _ => return Ok(session),
        };
        session.process.kill().await;
        Err(unavailable(cause))
    }

    async fn greet(&mut self, config: &UciConfig) -> Result<(), EngineError> {
        self.process.send("uci\n").await?;
        loop {
            let line = self.process.line().await?;
            if let Some(name) = line.strip_prefix("id name ") {
                self.name = name.trim().chars().filter(|c| !c.is_control()).take(100).collect();
            } else if let Some(option) = line.strip_prefix("option name ") {
                self.options.extend(option.split(" type ").next().map(str::to_owned));
            } else if line == "uciok" {
                break;
            }
        }
        // An engine's own book would answer without a score.
        let settings = self.option("Threads", config.threads)
            + &self.option("Hash", config.hash_mb)
            + &self.option("OwnBook", false);
        self.process.send(&(settings + "isready\n")).await?;
        self.process.skip_to("readyok").await
    }

    /// The command that sets an option, or nothing if the engine lacks it.
    fn option(&self, name: &str, value: impl std::fmt::Display) -> String {
        let known = self.options.iter().any(|option| option.eq_ignore_ascii_case(name));
        if known { format!("setoption name {name} value {value}\n") } else { String::new() }
    }

    pub(crate) async fn search(
        &mut self,
        request: &SearchRequest,
        candidates: &[Move],
        reset: bool,
    ) -> Result<Vec<Evaluation>, EngineError> {
        let root = request.position.board();
        let mode = (request.lines, root.is_chess960());
        let mut setup = String::new();
        if mode != self.mode {
            setup = self.option("MultiPV", mode.0) + &self.option("UCI_Chess960", mode.1);
        }
        if reset {
            setup.push_str("ucinewgame\n");
        }
        if !setup.is_empty() {
            self.process.send(&(setup + "isready\n")).await?;
            self.process.skip_to("readyok").await?;
            self.mode = mode;
        }
        self.process.send(&go_commands(request, candidates)).await?;
        self.searching = true;

        let mut lines = Lines::new(candidates.len().min(request.lines.into()));
        loop {
            let text = self.process.line().await?;
            let Some(answer) = text.strip_prefix("bestmove") else {
                lines.read(&text);
                continue;
            };
            self.searching = false;
            root.parse_uci(answer.split_whitespace().next().unwrap_or_default())
                .map_err(|error| EngineError::Protocol(format!("its best move {error}")))?;
            return lines.finish(root, candidates);
        }
    }

    pub(crate) async fn start_for_policy(config: &UciConfig) -> Result<Self, EngineError> {
        let mut session = Self::start(config).await?;
        let verbose = session.option("VerboseMoveStats", true);
        if verbose.is_empty() {
            let cause = "it has no option VerboseMoveStats, so it is not lc0".into();
            return Err(EngineError::Unavailable {
                engine: config.program.display().to_string(),
                cause,
            });
        }
        // lc0 flattens the network's probabilities by default, which suits a search and not us.
        session.process.send(&(verbose + &session.option("PolicyTemperature", "1.0"))).await?;
        Ok(session)
    }

    /// The last lines that a search of one node prints.
    pub(crate) async fn look_once(
        &mut self,
        position: &Position,
    ) -> Result<Vec<String>, EngineError> {
        self.process
            .send(&go_commands(&SearchRequest::new(position.clone(), Limit::Nodes(1)), &[]))
            .await?;
        let mut lines = VecDeque::new();
        loop {
            match self.process.line().await? {
                line if line.starts_with("bestmove") => return Ok(lines.into()),
                line => lines.push_back(line),
            }
            lines.drain(..lines.len().saturating_sub(MAX_POLICY_LINES));
        }
    }

    /// Ends an abandoned search, and says whether the engine is fit for another.
    pub(crate) async fn abandon(&mut self) -> bool {
        let stop = async {
            self.process.send("stop\n").await?;
            self.process.skip_to("bestmove").await
        };
        self.searching && matches!(timeout(STOP_GRACE, stop).await, Ok(Ok(())))
    }
}

fn go_commands(request: &SearchRequest, candidates: &[Move]) -> String {
    let list = |text: &mut String, label: &str, moves: &[Move]| {
        text.push_str(label);
        for mv in moves {
            let _ = write!(text, " {mv}");
        }
    };
    let mut text = format!("position fen {}", request.position.start());
    if !request.position.moves().is_empty() {
        list(&mut text, " moves", request.position.moves());
    }
    let _ = write!(text, "\ngo {}", request.limit);
    // Stockfish reads everything after "searchmoves" as moves, so it comes last.
    if !request.root_moves.is_empty() {
        list(&mut text, " searchmoves", candidates);
    }
    text + "\n"
}
