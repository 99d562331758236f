//! A blocking UCI client with clocks, as matches and benchmarks need.

use std::{
    io::{BufRead, BufReader, Write},
    num::NonZero,
    path::Path,
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use anyhow::Context;
use tabiya_board::Position;

const PATIENCE: Duration = Duration::from_secs(60);
/// Stands in for a mate score.
const MATE: i32 = 30_000;

pub struct Client {
    pub name: String,
    child: Child,
    input: ChildStdin,
    /// Stamped on arrival, so that an engine is not charged for our own delays.
    lines: Receiver<(Instant, String)>,
}

#[derive(Default)]
pub struct Answer {
    pub best: String,
    /// For the mover.
    pub centipawns: Option<i32>,
    pub depth: u16,
    pub nodes: u64,
    /// The time at which the engine gave that node count, by its own clock.
    pub milliseconds: u64,
    pub took: Duration,
}

impl Client {
    /// Starts an engine with one thread, 16 MiB of hash and no book; then come `options`, as `NAME=VALUE`.
    pub fn start(program: &Path, options: &[impl AsRef<str>]) -> anyhow::Result<Self> {
        let spawned = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.with_context(|| format!("cannot run {}", program.display()))?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).context("the engine has no pipes")?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send((Instant::now(), line)))
        });
        let mut client = Self { name: String::new(), child, input, lines };

        let (mut name, mut known) = (String::new(), Vec::new());
        client.ask("uci", "uciok", PATIENCE, |line| {
            name.extend(line.strip_prefix("id name "));
            known.extend(
                line.strip_prefix("option name ")
                    .and_then(|rest| rest.split(" type ").next())
                    .map(str::to_owned),
            );
        })?;
        client.name = name;
        let usual = ["Threads=1", "Hash=16", "OwnBook=false"];
        for option in usual.into_iter().chain(options.iter().map(AsRef::as_ref)) {
            let (name, value) =
                option.split_once('=').with_context(|| format!("{option:?} is not NAME=VALUE"))?;
            if known.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                writeln!(client.input, "setoption name {name} value {value}")?;
            } else {
                anyhow::ensure!(usual.contains(&option), "{} has no option {name:?}", client.name);
            }
        }
        Ok(client)
    }

    /// Sends a command, and passes on the lines up to and including one that starts with `last`.
    fn ask(
        &mut self,
        command: &str,
        last: &str,
        limit: Duration,
        mut each: impl FnMut(&str),
    ) -> anyhow::Result<Duration> {
        let started = Instant::now();
        self.input.write_all(format!("{command}\n").as_bytes())?;
        loop {
            let waited = self.lines.recv_timeout(limit.saturating_sub(started.elapsed()));
            let (arrived, line) =
                waited.with_context(|| format!("{} gave no {last}", self.name))?;
            each(&line);
            if line.starts_with(last) {
                return Ok(arrived - started);
            }
        }
    }

    pub fn new_game(&mut self) -> anyhow::Result<()> {
        self.ask("ucinewgame\nisready", "readyok", PATIENCE, |_| {}).map(drop)
    }

    /// Searches with the arguments of `go`, and fails if the answer is far later than `expected`.
    pub fn go(
        &mut self,
        position: &Position,
        arguments: &str,
        expected: Duration,
    ) -> anyhow::Result<Answer> {
        let moves: String = position.moves().iter().map(|mv| format!(" {mv}")).collect();
        let moves = if moves.is_empty() { moves } else { format!(" moves{moves}") };
        let command = format!("position fen {}{moves}\ngo {arguments}", position.start());
        let mut answer = Answer::default();
        answer.took =
            self.ask(&command, "bestmove", expected + Duration::from_secs(10), |line| {
                let words: Vec<_> =
                    line.split_whitespace().take_while(|&word| word != "pv").collect();
                for pair in words.windows(2) {
                    match (pair[0], pair[1].parse::<i64>()) {
                        ("bestmove", _) => answer.best = pair[1].into(),
                        ("cp", Ok(cp)) => answer.centipawns = Some(cp as i32),
                        ("mate", Ok(moves)) => {
                            answer.centipawns = Some(if moves > 0 { MATE } else { -MATE })
                        }
                        ("depth", Ok(depth)) => answer.depth = depth as u16,
                        ("nodes", Ok(nodes)) => answer.nodes = nodes as u64,
                        ("time", Ok(time)) => answer.milliseconds = time as u64,
                        _ => {}
                    }
                }
            })?;
        Ok(answer)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Runs `work` on several threads, each given its number, and gathers the results.
pub fn on_threads<T: Send>(
    count: usize,
    work: impl Fn(usize) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    let work = &work;
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|number| scope.spawn(move || work(number))).collect();
        threads.into_iter().map(|thread| thread.join().expect("a worker panicked")).collect()
    })
}

/// The positions of an EPD file, each with the rest of its line.
pub fn read_epd(path: &Path) -> anyhow::Result<Vec<(Position, String)>> {
    let text =
        std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let read = |(number, line): (usize, &str)| {
        let fields: Vec<_> = line.split_whitespace().collect();
        let counters =
            fields.iter().skip(4).take(2).take_while(|field| field.parse::<u16>().is_ok()).count();
        let (fen, rest) = fields.split_at(fields.len().min(4 + counters));
        let board = tabiya_board::Board::from_fen(&fen.join(" "))
            .with_context(|| format!("{}, line {number}", path.display()))?;
        Ok((board.into(), rest.join(" ")))
    };
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).map(read).collect()
}
