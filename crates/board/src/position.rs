//! A board with the moves that led to it.

use serde::{Deserialize, Serialize};

use crate::{Board, Color, FenError, Move, MoveError, PositionKey};

/// A starting board and the legal moves played from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Record", try_from = "Record")]
pub struct Position {
    start: Board,
    moves: Vec<Move>,
    board: Board,
    /// The earlier positions since the last capture or pawn move.
    repeatable: Vec<PositionKey>,
}

/// How the rules end a game, counting draws that a player may claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessOutcome))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The side to move is mated; the colour is the winner's.
    Checkmate(Color),
    /// The side to move has no move and is not in check.
    Stalemate,
    /// Neither side has the material to mate.
    InsufficientMaterial,
    /// Fifty moves have passed without a capture or pawn move.
    FiftyMoves,
    /// The position has occurred three times.
    Repetition,
}

impl From<Board> for Position {
    fn from(start: Board) -> Self {
        Self { board: start.clone(), start, moves: Vec::new(), repeatable: Vec::new() }
    }
}

impl Position {
    /// Replays moves from the standard start.
    pub fn from_moves(moves: &[Move]) -> Result<Self, MoveError> {
        let mut position = Self::default();
        moves.iter().try_for_each(|&mv| position.play(mv))?;
        Ok(position)
    }

    /// The board before the first move.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The moves played so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The current board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The current board's key.
    pub fn key(&self) -> PositionKey {
        self.board.key()
    }

    /// Every board of the game, from the start to the current one.
    pub fn boards(&self) -> impl Iterator<Item = Board> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(self.start.clone()), move |board| {
            let mut next = board.clone();
            next.play(*moves.next()?).ok()?;
            Some(next)
        })
    }

    /// Plays a move. An illegal one leaves the position as it was.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        let inner = self.board.import(mv)?;
        self.moves.push(self.board.export(inner));
        self.repeatable.push(self.board.key());
        self.board.play_inner(inner);
        if self.board.halfmoves() == 0 {
            self.repeatable.clear();
        }
        Ok(())
    }

    /// Plays a move written as [`Board::parse_san`] accepts it.
    pub fn play_san(&mut self, text: &str) -> Result<Move, MoveError> {
        let mv = self.board.parse_san(text)?;
        self.play(mv).map(|()| mv)
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let (&last, earlier) = self.moves.split_last()?;
        let mut rewound = Self::from(self.start.clone());
        earlier.iter().try_for_each(|&mv| rewound.play(mv)).ok()?;
        *self = rewound;
        Some(last)
    }

    /// How often the current position has occurred, this time included.
    pub fn occurrences(&self) -> usize {
        let key = self.key();
        1 + self.repeatable.iter().filter(|&&earlier| earlier == key).count()
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        let board = &self.board;
        if board.is_checkmate() {
            Some(Outcome::Checkmate(!board.turn()))
        } else if !board.has_legal_move() {
            Some(Outcome::Stalemate)
        } else if board.is_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else if board.halfmoves() >= 100 {
            Some(Outcome::FiftyMoves)
        } else {
            (self.occurrences() >= 3).then_some(Outcome::Repetition)
        }
    }
}

/// The serialised form, which is replayed and so checked when read.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(crate) struct Record {
    start: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    chess960: bool,
    moves: Vec<Move>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum RecordError {
    #[error(transparent)]
    Start(#[from] FenError),
    #[error(transparent)]
    Move(#[from] MoveError),
}

impl From<Position> for Record {
    fn from(Position { start, moves, .. }: Position) -> Self {
        Self { start: start.to_string(), chess960: start.is_chess960(), moves }
    }
}

impl TryFrom<Record> for Position {
    type Error = RecordError;

    fn try_from(record: Record) -> Result<Self, RecordError> {
        let read = if record.chess960 { Board::from_chess960_fen } else { Board::from_fen };
        let mut position = Self::from(read(&record.start)?);
        record.moves.into_iter().try_for_each(|mv| position.play(mv))?;
        Ok(position)
    }
}
