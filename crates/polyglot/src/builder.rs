//! Building a book from games.

use std::{
    cmp::Reverse,
    collections::HashMap,
    io::{self, Read, Write},
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};
use tabiya_board::{Board, Move};
use tabiya_pgn::{Game, GameResult};

use crate::encoding::{encode_move, key};

/// Which moves get into a book.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// How far into each game to read; 20 by default.
    pub max_plies: usize,
    /// The games that a move needs; 3 by default.
    pub min_games: u32,
    /// The percentage that it needs of the games that reached its position; 5 by default.
    pub min_percent: f64,
    /// Whether to leave out moves that lost every game, as PolyGlot does; false by default.
    pub drop_losers: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { max_plies: 20, min_games: 3, min_percent: 5.0, drop_losers: false }
    }
}

/// One game's move in one position.
struct Play {
    key: u64,
    word: u16,
    /// False if the game has been in this position before.
    arrives: bool,
    lost: bool,
}

#[derive(Clone, Copy, Default)]
struct Count {
    games: u32,
    /// The games that played this move on first reaching the position. A position's arrivals add up to its games.
    arrivals: u32,
    has_scored: bool,
}

/// Counts moves as games stream past. Memory grows with the distinct moves, not with the input.
#[derive(Default)]
pub struct Builder {
    rules: Rules,
    counts: HashMap<(u64, u16), Count>,
    games: u64,
}

impl Builder {
    /// An empty book.
    pub fn new(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }

    /// The games counted so far.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Counts every game of a PGN stream, on all cores, and returns the faults of those left out.
    pub fn add_pgn(&mut self, input: impl Read + Send) -> io::Result<Vec<tabiya_pgn::Error>> {
        let (rules, builder) = (self.rules, Mutex::new(self));
        let count = |(): &mut (), game: Game| {
            let plays = plays(&game, rules);
            builder.lock().unwrap_or_else(PoisonError::into_inner).add(&plays);
        };
        Ok(tabiya_pgn::read_in_parallel(input, count)?.1.errors)
    }

    fn add(&mut self, plays: &[Play]) {
        for play in plays {
            let count = self.counts.entry((play.key, play.word)).or_default();
            count.games = count.games.saturating_add(1);
            count.arrivals = count.arrivals.saturating_add(play.arrives.into());
            count.has_scored |= !play.lost;
        }
        self.games += 1;
    }

    /// Writes the book and returns its number of entries. A position's commonest move weighs 65,535.
    pub fn write(self, mut output: impl Write) -> io::Result<u64> {
        let mut counts: Vec<_> = self.counts.into_iter().collect();
        counts.sort_unstable_by_key(|&((key, word), count)| (key, Reverse(count.games), word));
        let Rules { min_games, min_percent, drop_losers, .. } = self.rules;
        let mut entries = 0;
        for position in counts.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let reached: f64 = position.iter().map(|(_, count)| f64::from(count.arrivals)).sum();
            let qualifies = |count: &Count| {
                count.games >= min_games
                    && 100.0 * f64::from(count.games) >= min_percent * reached
                    && (count.has_scored || !drop_losers)
            };
            let mut most = None;
            for &((key, word), count) in position.iter().filter(|(_, count)| qualifies(count)) {
                let weight = (u128::from(count.games) * 65_535
                    / u128::from(*most.get_or_insert(count.games)))
                .max(1);
                output.write_all(&entry(key, word, weight as u16))?;
                entries += 1;
            }
        }
        output.flush().map(|()| entries)
    }
}

/// Writes a book of just these legal moves and weights, and returns its number of entries.
pub fn write_moves(
    moves: impl IntoIterator<Item = (Board, Move, u16)>,
    mut output: impl Write,
) -> io::Result<u64> {
    let encode = |(board, mv, weight)| (key(&board), Reverse(weight), encode_move(&board, mv));
    let entries: std::collections::BTreeSet<_> = moves.into_iter().map(encode).collect();
    entries.iter().try_for_each(|&(key, Reverse(weight), word)| {
        output.write_all(&entry(key, word, weight))
    })?;
    output.flush().map(|()| entries.len() as u64)
}

fn entry(key: u64, word: u16, weight: u16) -> [u8; 16] {
    (u128::from(key) << 64 | u128::from(word) << 48 | u128::from(weight) << 32).to_be_bytes()
}

/// A game's moves, each once however often it is repeated.
fn plays(game: &Game, rules: Rules) -> Vec<Play> {
    let (mut board, result) = (game.start.clone(), game.tags.result());
    let mut plays = Vec::<Play>::new();
    for mv in game.moves().take(rules.max_plies) {
        let (key, word) = (key(&board), encode_move(&board, mv));
        let mut earlier = plays
            .iter()
            .rev()
            .take(board.halfmoves().into())
            .filter(|play| play.key == key)
            .peekable();
        let arrives = earlier.peek().is_none();
        if earlier.all(|play| play.word != word) {
            plays.push(Play {
                key,
                word,
                arrives,
                lost: result == Some(GameResult::Win(!board.turn())),
            });
        }
        if board.play(mv).is_err() {
            break;
        }
    }
    plays
}
