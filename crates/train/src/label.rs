//! Labelling quiet positions with Stockfish.
//!
//! Starting a search costs more than a shallow search does, so each one asks
//! for several lines and labels the position after each of them. The depth is
//! 1, which gives Stockfish's own evaluation: at 2 it prunes all but a few
//! replies, and some scores are far off.

use std::{
    cell::RefCell,
    fs::{self, File},
    io::{BufWriter, Write},
    path::PathBuf,
    sync::mpsc,
    thread,
    time::Instant,
};

use anyhow::{Context, ensure};
use tabiya_analysis::{Engine, Evaluation, Limit, Score, SearchRequest};
use tabiya_board::{Board, Move};
use tabiya_uci::{UciConfig, UciPool, find_stockfish};

use crate::{
    sample::{self, SAMPLE_BYTES, Sample},
    walk::Walk,
};

/// Beyond this the game is decided, and exact scores teach nothing.
const MAX_CENTIPAWNS: i32 = 2_400;

#[derive(clap::Args)]
pub struct Arguments {
    /// Human games to branch from (.pgn or .pgn.zst)
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The file to add to; a stopped run carries on
    #[arg(long, default_value = "labels/positions.bin")]
    output: PathBuf,
    /// Stop when the file holds this many positions
    #[arg(long, default_value_t = 30_500_000)]
    positions: u64,
    /// Lines in each search
    #[arg(long, default_value_t = 20)]
    lines: u8,
}

struct Output {
    file: BufWriter<File>,
    count: u64,
    started: Instant,
}

impl Output {
    fn add(&mut self, sample: &Sample) -> std::io::Result<()> {
        self.count += 1;
        if self.count.is_multiple_of(100_000) {
            eprintln!("{} positions after {:.0?}", self.count, self.started.elapsed());
        }
        self.file.write_all(sample)
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let games = read_games(&arguments.games)?;
    arguments.output.parent().map_or(Ok(()), fs::create_dir_all)?;
    let file = File::options().create(true).append(true).open(&arguments.output)?;
    let count = file.metadata()?.len() / SAMPLE_BYTES as u64;
    // A killed run may have left part of a sample.
    file.set_len(count * SAMPLE_BYTES as u64)?;
    let output =
        RefCell::new(Output { file: BufWriter::new(file), count, started: Instant::now() });

    let mut config = UciConfig::new(find_stockfish().context("labelling needs Stockfish")?);
    (config.resets, config.hash_mb) = (false, 1);
    // Under `nice`, a busy machine can keep an engine waiting for long.
    config.patience = std::time::Duration::from_secs(600);
    // More than there are cores, so that none idles while we read an answer.
    config.engines *= 2;
    let (sender, roots) = mpsc::sync_channel(1_024);
    let mut walk = Walk::new(games, count)?;
    thread::spawn(move || while sender.send(walk.next_stop()).is_ok() {});

    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let pool = UciPool::start(config).await?;
        let workers = (0..pool.concurrency()).map(|_| async {
            while output.borrow().count < arguments.positions {
                let root = roots.recv()??;
                let request = SearchRequest::new(root.clone().into(), Limit::Depth(1));
                let lines = pool.search(&request.with_lines(arguments.lines)).await?;
                for sample in lines.iter().filter_map(|line| quiet_sample(&root, line)) {
                    output.borrow_mut().add(&sample)?;
                }
            }
            anyhow::Ok(())
        });
        futures_util::future::try_join_all(workers).await
    })?;
    Ok(output.into_inner().file.flush()?)
}

fn read_games(paths: &[PathBuf]) -> anyhow::Result<Vec<Vec<Move>>> {
    let mut games = Vec::new();
    for path in paths {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let reader = match path.extension().is_some_and(|extension| extension == "zst") {
            true => tabiya_pgn::Reader::new(zstd::Decoder::new(file)?),
            false => tabiya_pgn::Reader::new(file),
        };
        let usable = reader
            .flatten()
            .filter(|game| game.has_standard_start() && game.line.plies.len() >= 20);
        games.extend(
            usable.map(|game| game.moves().collect::<Vec<_>>()).filter(|moves| !moves.is_empty()),
        );
    }
    ensure!(!games.is_empty(), "no game of ten moves or more was found");
    Ok(games)
}

/// The position after a one-ply line, in which Stockfish found no capture or check worth playing.
fn quiet_sample(root: &Board, evaluation: &Evaluation) -> Option<Sample> {
    let (Score::Centipawns(cp), &[mv]) = (evaluation.score, &evaluation.line[..]) else {
        return None;
    };
    let mut board = root.clone();
    board.play(mv).ok()?;
    // The line alone is not proof: a score that Stockfish recalls from its table comes without moves.
    let wins_material = |&mv: &Move| mv.promotion.is_some() || exchange(&board, mv) > 0;
    let is_quiet = !board.is_check() && !board.legal_moves().iter().any(wins_material);
    is_quiet.then(|| sample::pack(&board, -cp.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS) as i16))
}

/// The pawns that a move wins if both sides go on taking on its square, cheapest man first.
fn exchange(board: &Board, mv: Move) -> i32 {
    let Some(victim) = board.piece_at(mv.to) else { return 0 };
    let mut after = board.clone();
    let replies = after.play(mv).map(|()| after.legal_moves()).unwrap_or_default();
    let role_of = |reply: &Move| after.piece_at(reply.from).map(|piece| piece.role as u8);
    let cheapest = replies.into_iter().filter(|reply| reply.to == mv.to).min_by_key(role_of);
    victim.role.value() - cheapest.map_or(0, |reply| exchange(&after, reply).max(0))
}
