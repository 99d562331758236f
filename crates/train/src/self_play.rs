//! Games of the engine against itself, for the network's training positions to branch from.
//!
//! Club games are soon lopsided. These stay level for longer, and they lead to just those positions
//! that the network likes too well.

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
};

use anyhow::Context;
use rayon::prelude::*;
use tabiya_board::{Move, Position};
use tabiya_pgn::{Game, Ply, Reader};
use tabiya_search::{Limits, Options, Searcher, Signals, analysis::Score};

use crate::evaluation::read_games;

/// How many plies of a human game open one of these.
const OPENING_PLIES: std::ops::RangeInclusive<usize> = 6..=20;
/// A game ends at a lead of this many centipawns.
const DECIDED: i32 = 400;
/// It also ends after this many plies without a capture or a pawn move.
const SHUFFLING: u16 = 24;
/// Games between two writes.
const ROUND: usize = 200;

#[derive(clap::Args)]
pub struct Arguments {
    /// Human games to take the openings from (.pgn or .pgn.zst)
    #[arg(required = true)]
    openings: Vec<PathBuf>,
    /// Add the games to this file; a stopped run carries on from it
    #[arg(long, default_value = "labels/self-play.pgn")]
    output: PathBuf,
    /// Games that the file should hold
    #[arg(long, default_value_t = 30_000)]
    games: usize,
    /// Nodes to search for each move
    #[arg(long, default_value_t = 1_000)]
    nodes: u64,
}

pub fn run(Arguments { openings, output, games, nodes }: &Arguments) -> anyhow::Result<()> {
    let openings = read_games(openings)?;
    let cannot_write = || format!("cannot write {}", output.display());
    let open = || {
        output.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::options().read(true).append(true).create(true).open(output)
    };
    let mut file = open().with_context(cannot_write)?;
    for first in (Reader::new(&file).count()..*games).step_by(ROUND) {
        let end = (first + ROUND).min(*games);
        let play = |number| Ok(play(&openings, number as u64, *nodes)?.to_pgn()?);
        let text: String = (first..end).into_par_iter().map(play).collect::<anyhow::Result<_>>()?;
        file.write_all(text.as_bytes()).with_context(cannot_write)?;
        eprintln!("{end} games");
    }
    Ok(())
}

/// A game that is the same for the same seed and engine.
fn play(openings: &[Vec<Move>], seed: u64, nodes: u64) -> anyhow::Result<Game> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let opening = &openings[rng.usize(..openings.len())];
    let mut position = Position::from_moves(&opening[..rng.usize(OPENING_PLIES)])?;
    let (mut searcher, mut options) = (Searcher::default(), Options::default());
    options.hash_mb = 1;
    searcher.configure(options)?;
    while position.outcome().is_none() && position.board().halfmoves() < SHUFFLING {
        let report =
            searcher.search(&position, &Limits::nodes(nodes), &Signals::default(), |_| {})?;
        let best = &report.lines[0];
        if !matches!(best.score, Score::Centipawns(lead) if lead.abs() < DECIDED) {
            break;
        }
        position.play(best.moves[0])?;
    }
    let mut game = Game::default();
    game.line.plies.extend(position.moves().iter().copied().map(Ply::from));
    Ok(game)
}
