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
    #[arg(long, default_value_t = 50_000)]
    games: usize,
    /// Nodes to search for each move
    #[arg(long, default_value_t = 600)]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stopped_run_carries_on_to_the_same_games() {
        let folder = tempfile::tempdir().unwrap();
        let human = folder.path().join("human.pgn");
        let opening = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 \
                       8. c3 O-O 9. h3 Nb8 10. d4 Nbd7 *";
        fs::write(&human, opening).unwrap();
        let fill = |name: &str, games| {
            let output = folder.path().join(name);
            let arguments = Arguments { openings: vec![human.clone()], output, games, nodes: 300 };
            run(&arguments).unwrap();
            Vec::from_iter(Reader::new(File::open(arguments.output).unwrap()).map(Result::unwrap))
        };
        assert_eq!(fill("stopped.pgn", 1).len(), 1);
        let games = fill("stopped.pgn", 3);
        assert_eq!(games, fill("whole.pgn", 3));
        assert_ne!(games[0], games[1]);
        assert!(games.iter().any(|game| game.moves().count() > *OPENING_PLIES.end()));
    }
}
