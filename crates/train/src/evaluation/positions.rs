//! Choosing the positions to label.
//!
//! A network memorises positions that lie close together, so variety counts for more than volume.
//! Playouts branch from games, each move the best of a few random ones, and every quiet position
//! on the way is labelled.

use std::{fs::File, path::PathBuf};

use anyhow::{Context, ensure};
use tabiya_board::{Board, Move};
use tabiya_search::Playout;

use super::{
    sample::{Pieces, Sample},
    teacher::{Scorer, Teacher},
};

/// Before this ply, too many games are alike to branch from.
const EARLIEST_ROOT: usize = 8;
/// Beyond this the game is decided, and exact scores teach nothing.
const MAX_CENTIPAWNS: f32 = 2_400.0;

/// The moves of the games of ten moves or more in PGN files, plain or `.zst`.
pub fn read_games(paths: &[PathBuf]) -> anyhow::Result<Vec<Vec<Move>>> {
    let mut games = Vec::new();
    for path in paths {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let reader = match path.extension().is_some_and(|extension| extension == "zst") {
            true => tabiya_pgn::Reader::new(zstd::Decoder::new(file)?),
            false => tabiya_pgn::Reader::new(file),
        };
        let usable = reader.flatten().filter(|game| game.has_standard_start());
        games.extend(usable.map(|game| Vec::from_iter(game.moves())).filter(|all| all.len() >= 20));
    }
    ensure!(!games.is_empty(), "no game of ten moves or more was found");
    Ok(games)
}

/// Fills `samples` with labelled positions, which are the same for the same seed and engine.
pub fn label(
    teacher: &Teacher,
    games: &[Vec<Move>],
    seed: u64,
    samples: &mut [Sample],
) -> anyhow::Result<()> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut scorer, mut playout) = (teacher.scorer(), Playout::default());
    let mut samples = samples.iter_mut();
    loop {
        let root = choose_root(games, &mut rng)?;
        playout.start_at(&root)?;
        // Early positions recur in many games, so the playout leaves them before it labels any.
        let unlabelled = if root.fullmoves() <= 6 { 3 } else { 0 };
        let tries = rng.usize(6..14);
        // Weak play soon decides a game. Handicapping the leader keeps it open, with odd material.
        let handicaps = rng.u8(..3) > 0;
        let mut white_score = 0;
        for ply in 0..rng.usize(8..40) {
            if ply >= unlabelled && playout.is_quiet() {
                let Some(sample) = samples.next() else { return Ok(()) };
                *sample = score(&mut scorer, &playout);
                white_score = sample.centipawns * if sample.black_to_move { -1 } else { 1 };
                if sample.pieces.count() <= 2 || rng.f32() < chance_to_stop(white_score) {
                    break;
                }
            }
            let lead = if playout.black_to_move() { -white_score } else { white_score };
            let tries = match lead {
                120.. if handicaps => 2,
                ..-120 if handicaps => tries + 4,
                _ => tries,
            };
            if !playout.play(tries, |count| rng.usize(..count)) {
                break;
            }
        }
    }
}

fn choose_root(games: &[Vec<Move>], rng: &mut fastrand::Rng) -> anyhow::Result<Board> {
    let [first, second] = [(); 2].map(|()| &games[rng.usize(..games.len())]);
    // Endings are scarce, and the longer game is the likelier to reach one.
    let game = if first.len() > second.len() { first } else { second };
    let mut board = Board::default();
    for &mv in &game[..rng.usize(EARLIEST_ROOT..game.len())] {
        board.play(mv)?;
    }
    Ok(board)
}

/// Lopsided positions matter to a coach, but they must not crowd out the open ones.
fn chance_to_stop(centipawns: i16) -> f32 {
    match centipawns.abs() {
        ..150 => 0.0,
        150..300 => 0.15,
        _ => 0.45,
    }
}

fn score(scorer: &mut Scorer, playout: &Playout) -> Sample {
    let (pieces, black_to_move) = (Pieces::of(playout), playout.black_to_move());
    // Stockfish's search, whose scores players know, counts an advantage for more on a full board.
    let worth = [0.0069, 0.0100, 0.0106, 0.0164, 0.0326];
    let extra: f32 = pieces.material().iter().zip(worth).map(|(&n, each)| n as f32 * each).sum();
    let centipawns = scorer.centipawns(&pieces, black_to_move) * (1.0 + extra);
    let centipawns = centipawns.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS).round() as i16;
    Sample { pieces, black_to_move, centipawns }
}
