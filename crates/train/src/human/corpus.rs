//! Rated games, as moves to predict.

use std::{fs::File, path::PathBuf};

use anyhow::Context;
use tabiya_board::{Board, Color, Move};
use tabiya_opponent::network::Inputs;
use tabiya_pgn::Reader;

pub struct RatedGame {
    moves: Vec<Move>,
    ratings: [u16; 2],
}

/// One move of a game.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    game: &'a RatedGame,
    pub ply: usize,
}

/// The games from the usual start with both ratings, out of Zstandard-compressed PGN files.
pub fn read(paths: &[PathBuf]) -> anyhow::Result<Vec<RatedGame>> {
    let mut games = Vec::new();
    for path in paths {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        for game in Reader::new(zstd::Decoder::new(file)?) {
            let game = game.with_context(|| path.display().to_string())?;
            if let [Some(white), Some(black)] = Color::ALL.map(|color| game.tags.rating(color))
                && game.has_standard_start()
            {
                games.push(RatedGame { moves: game.moves().collect(), ratings: [white, black] });
            }
        }
    }
    Ok(games)
}

impl RatedGame {
    pub fn examples(&self) -> impl Iterator<Item = Example<'_>> {
        (0..self.moves.len()).map(|ply| Example { game: self, ply })
    }
}

impl Example<'_> {
    /// Fills `inputs`, and returns the place of the played move among them.
    pub fn describe(self, inputs: &mut Inputs) -> usize {
        let moves = &self.game.moves;
        let last = moves[..self.ply].last();
        let play = |mut board: Board, &mv| {
            board.play(mv).expect("the reader checked it");
            board
        };
        let earlier = moves[..self.ply.saturating_sub(1)].iter().fold(Board::default(), play);
        let board = last.into_iter().fold(earlier.clone(), play);
        inputs.describe(last.map(|&mv| (&earlier, mv)), &board, self.game.ratings[self.ply % 2]);
        let played = inputs.moves.iter().position(|choice| choice.mv == moves[self.ply]);
        played.expect("the reader checked it")
    }
}
