//! Choosing the positions to label.
//!
//! A network memorises positions that lie close together, so variety counts for
//! more than volume. Walks branch from human games and wander a good way
//! between stops, on moves that are random but do not hang material.

use tabiya_analysis::Score;
use tabiya_board::{Board, Move};
use tabiya_search::{Limits, Options, Searcher, Signals};

/// A walk ends where one side leads by this many centipawns.
const DECIDED: i32 = 450;
/// Stockfish shrinks its scores as the fifty-move count grows.
const MAX_HALFMOVES: u16 = 20;
/// Human games of this many plies usually reach an ending.
const LONG_GAME: usize = 90;

pub struct Walk {
    games: Vec<Vec<Move>>,
    rng: fastrand::Rng,
    searcher: Searcher,
    board: Board,
    stops_left: u8,
}

impl Walk {
    /// No game may be empty.
    pub fn new(games: Vec<Vec<Move>>, seed: u64) -> anyhow::Result<Self> {
        let (mut searcher, mut options) = (Searcher::default(), Options::default());
        options.hash_mb = 0;
        searcher.configure(options)?;
        Ok(Self {
            games,
            rng: fastrand::Rng::with_seed(seed),
            searcher,
            board: Board::default(),
            stops_left: 0,
        })
    }

    pub fn next_stop(&mut self) -> anyhow::Result<Board> {
        loop {
            let plies = if self.stops_left == 0 { self.branch()? } else { self.rng.u8(7..14) };
            self.stops_left -= 1;
            for _ in 0..plies {
                if !self.is_playable() || !self.step()? {
                    self.stops_left = 0;
                    break;
                }
            }
            if self.is_playable() {
                return Ok(self.board.clone());
            }
        }
    }

    fn is_playable(&self) -> bool {
        let board = &self.board;
        board.has_legal_move()
            && !board.is_insufficient_material()
            && board.halfmoves() <= MAX_HALFMOVES
    }

    /// Starts over from a human game, and says how far to go before the first stop.
    fn branch(&mut self) -> anyhow::Result<u8> {
        let [first, second] = [(); 2].map(|()| &self.games[self.rng.usize(..self.games.len())]);
        // Endings are scarce, so a long game jumps the queue and is entered late.
        let (game, earliest) = if second.len() >= LONG_GAME { (second, 50) } else { (first, 0) };
        self.board = Board::default();
        for &mv in &game[..self.rng.usize(earliest..game.len())] {
            self.board.play(mv)?;
        }
        self.stops_left = self.rng.u8(1..=5);
        // Early positions recur in many games, so they are always left.
        Ok(if self.board.fullmoves() > 6 && self.rng.bool() { 0 } else { self.rng.u8(1..8) })
    }

    /// Plays the best of the captures and a third of the other moves, and says whether the game is still open.
    fn step(&mut self) -> anyhow::Result<bool> {
        let mut limits = Limits::default();
        (limits.depth, limits.root_moves) = (Some(1), self.board.legal_moves());
        limits.root_moves.retain(|&mv| self.rng.u8(..3) == 0 || self.board.is_capture(mv));
        let report = self.searcher.search(
            &self.board.clone().into(),
            &limits,
            &Signals::default(),
            |_| {},
        )?;
        self.board.play(report.lines[0].moves[0])?;
        Ok(matches!(report.lines[0].score, Score::Centipawns(cp) if cp.abs() < DECIDED))
    }
}
