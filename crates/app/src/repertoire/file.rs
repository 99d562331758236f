//! Reading a repertoire out of PGN, as the usual programs write it.

use std::{collections::HashMap, io::Read, path::Path};

use serde::Serialize;
use tabiya_board::{Board, Color, Move, PositionKey};
use tabiya_pgn::{Game, Ply, Reader, Tags};
use tabiya_repertoire::{Fact, Step};
use tabiya_store::Library;

use super::{Repertoire, intent::MAX_PLIES};
use crate::{Error, Fault, import::NOTHING_FOUND};

const MAX_MOVES: usize = 200_000;
/// `?` and `??`.
const BAD_MOVE: [u8; 2] = [2, 4];
/// Chess Repertoire Memorizer marks the player's own moves so.
const OWN_MOVE_MARK: &str = "[%crm_quiz";

/// What a repertoire file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Contents {
    /// The entries that are repertoire.
    pub chapters: usize,
    /// Played games, which are left out.
    pub model_games: usize,
    /// Entries with no moves, exercises, and those from a position that no chapter before them reaches.
    pub other_entries: usize,
    /// The distinct moves of both sides.
    pub moves: usize,
    /// The positions that get an answer, as White and as Black.
    pub positions: [usize; 2],
    /// The book's answers that these replace.
    pub replaced: usize,
    /// The moves with a note.
    pub notes: usize,
    /// The entries that could not be read.
    pub errors: Vec<Fault>,
}

/// A repertoire that is read, and not yet in the book.
#[derive(Clone, Debug)]
pub struct RepertoireFile {
    /// What it holds.
    pub contents: Contents,
    trees: [Vec<Step>; 2],
}

/// A move, with all that follows it.
#[derive(Clone)]
struct Twig {
    mv: Move,
    note: String,
    is_bad: bool,
    is_marked: bool,
    twigs: Vec<Twig>,
}

impl Repertoire {
    /// Reads PGN. Without a `color`, each chapter's tags say whose it is, or else the branching does.
    pub fn read_file(
        &self,
        input: impl Read + Send,
        path: &Path,
        color: Option<Color>,
    ) -> Result<RepertoireFile, Error> {
        let too_large = |what: String| Error::Read {
            path: path.into(),
            cause: std::io::Error::other(format!("it is past the limit of {what}")),
        };
        let (mut contents, mut chapters, mut workbook_side, mut room) =
            (Contents::default(), Vec::new(), None, MAX_MOVES);
        for (entry, number) in Reader::new(input).zip(1..) {
            match entry {
                Err(error) => {
                    contents.errors.push(Fault::new(path, error.game, error.line, error.kind))
                }
                Ok(game) if is_model_game(&game) => contents.model_games += 1,
                Ok(game)
                    if game.line.plies.is_empty()
                        || game
                            .tags
                            .get("ContentType")
                            .is_some_and(|kind| kind != "Study Tree") =>
                {
                    workbook_side = sides_of(&game.tags).filter(|_| number == 1).or(workbook_side);
                    contents.other_entries += 1;
                }
                Ok(game) => {
                    let limit =
                        || too_large(format!("{MAX_MOVES} moves, or {MAX_PLIES} plies in a line"));
                    let twigs = twigs(&game.line.plies, "", 0, &mut room).ok_or_else(limit)?;
                    chapters.push((sides_of(&game.tags).or(workbook_side), game.start, twigs));
                }
            }
            if contents.errors.len() > 1_000 {
                return Err(too_large("1000 unreadable entries".into()));
            }
        }
        if chapters.is_empty() {
            let cause = match (contents.errors.first(), contents.model_games) {
                (Some(fault), _) => fault.to_string(),
                (None, 0) => NOTHING_FOUND.into(),
                (None, _) => {
                    "it holds played games and no repertoire; give those to tabiya import".into()
                }
            };
            return Err(Error::NoGames { path: path.into(), cause });
        }
        let guess =
            narrow_side(chapters.iter().map(|(_, start, twigs)| (start.turn(), &twigs[..])));
        let mut builders = Color::ALL.map(TreeBuilder::new);
        for (stated, start, twigs) in &chapters {
            let sides = color
                .map(only)
                .or(*stated)
                .or(guess.map(only))
                .ok_or_else(|| Error::WhichColor(path.into()))?;
            let is_used = sides
                .iter()
                .fold(false, |is_used, &side| builders[side as usize].add(start, twigs) | is_used);
            *if is_used { &mut contents.chapters } else { &mut contents.other_entries } += 1;
        }
        for builder in &builders {
            contents.moves += builder.notes.len();
            contents.notes += builder.notes.values().filter(|note| !note.is_empty()).count();
            contents.positions[builder.color as usize] = builder.answers.len();
            contents.replaced += builder
                .answers
                .iter()
                .filter(|&(&key, &mv)| self.book.answer(key).is_some_and(|old| old != mv))
                .count();
        }
        Ok(RepertoireFile { contents, trees: builders.map(|builder| builder.steps) })
    }

    /// Pins the file's first move in each position, and accepts its others as alternatives.
    pub fn import(
        &mut self,
        library: &Library,
        file: RepertoireFile,
        now: i64,
    ) -> Result<(), Error> {
        let trees = Color::ALL.into_iter().zip(file.trees).filter(|(_, steps)| !steps.is_empty());
        let facts: Vec<_> =
            trees.map(|(color, steps)| Fact::Adopt { color, steps, overrules: true }).collect();
        self.record(library, &facts, now)
    }
}

fn only(color: Color) -> &'static [Color] {
    color.pick(&[Color::White], &[Color::Black])
}

/// A finished game between named players, or an entry that says it is one.
fn is_model_game(game: &Game) -> bool {
    match game.tags.get("ContentType") {
        Some(kind) => kind == "Model Game",
        None => {
            game.tags.result().is_some()
                && Color::ALL.iter().all(|&color| game.tags.player(color).is_some())
        }
    }
}

fn sides_of(tags: &Tags) -> Option<&'static [Color]> {
    let prepared = tags.known("Event").and_then(|event| Some(event.split_once(" prep")?.0));
    let stated = ["RepertoireColor", "TrainingSide", "Orientation"]
        .into_iter()
        .filter_map(|name| tags.known(name));
    stated.chain(prepared).find_map(|side| match side.to_lowercase().as_str() {
        "white" => Some(only(Color::White)),
        "black" => Some(only(Color::Black)),
        "both" => Some(&Color::ALL[..]),
        _ => None,
    })
}

/// A repertoire has few moves for its own side and many for the other.
fn narrow_side<'t>(chapters: impl Iterator<Item = (Color, &'t [Twig])>) -> Option<Color> {
    let (mut waiting, mut extra) = (Vec::from_iter(chapters), [0, 0]);
    while let Some((mover, twigs)) = waiting.pop() {
        extra[mover as usize] += twigs.len().saturating_sub(1);
        waiting.extend(twigs.iter().map(|twig| (!mover, &twig.twigs[..])));
    }
    Color::ALL.into_iter().find(|&color| extra[!color as usize] > 3 * extra[color as usize])
}

/// The choices at the start of `plies`. A null move ends its line. `None` if past a limit.
fn twigs(plies: &[Ply], introduction: &str, depth: usize, room: &mut usize) -> Option<Vec<Twig>> {
    let Some((first, rest)) = plies.split_first() else { return Some(Vec::new()) };
    *room = room.checked_sub(1).filter(|_| depth < MAX_PLIES)?;
    let mut found = Vec::new();
    if let Some(mv) = first.mv {
        found.push(Twig {
            mv,
            note: prose(&format!("{introduction} {}", first.comment)),
            is_bad: first.nags.iter().any(|nag| BAD_MOVE.contains(nag)),
            is_marked: first.comment.contains(OWN_MOVE_MARK),
            twigs: twigs(rest, "", depth + 1, room)?,
        });
    }
    for variation in &first.variations {
        found.extend(twigs(&variation.plies, &variation.comment, depth, room)?);
    }
    Some(found)
}

/// A comment on one line, without `[%…]` commands.
pub(crate) fn prose(comment: &str) -> String {
    let mut parts = comment.split("[%");
    let first = parts.next().into_iter();
    let text = first.chain(parts.map(|part| part.split_once(']').map_or(part, |(_, after)| after)));
    text.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// Joins chapters into one colour's tree.
struct TreeBuilder {
    color: Color,
    steps: Vec<Step>,
    answers: HashMap<PositionKey, Move>,
    /// Of every move so far.
    notes: HashMap<(PositionKey, Move), String>,
    /// Where each position was first reached.
    arrivals: HashMap<PositionKey, usize>,
}

impl TreeBuilder {
    fn new(color: Color) -> Self {
        let (steps, answers, notes, arrivals) = Default::default();
        Self { color, steps, answers, notes, arrivals }
    }

    /// Says whether the chapter added anything.
    fn add(&mut self, start: &Board, twigs: &[Twig]) -> bool {
        let Some(way) = self.way_to(start) else { return false };
        let has_marks =
            Color::ALL.into_iter().any(|color| leads_to_mark(twigs, start.turn() == color));
        let (before, mut board) = (self.steps.len(), Board::default());
        for (ply, &mv) in way.iter().enumerate() {
            board = self.step(&board, ply, mv, "");
        }
        self.grow(twigs, &board, way.len(), has_marks);
        self.steps.len() > before
    }

    /// The moves to a chapter's first position, through the chapters before.
    fn way_to(&self, start: &Board) -> Option<Vec<Move>> {
        if start.key() == Board::default().key() {
            return Some(Vec::new()).filter(|_| !start.is_chess960());
        }
        let mut way = Vec::new();
        for step in &self.steps[..=*self.arrivals.get(&start.key())?] {
            way.truncate(step.ply);
            way.push(step.mv);
        }
        Some(way)
    }

    fn grow(&mut self, twigs: &[Twig], board: &Board, ply: usize, has_marks: bool) {
        let is_own = board.turn() == self.color;
        let is_wanted = |twig: &&Twig| {
            !(is_own && twig.is_bad)
                && (!has_marks || leads_to_mark(std::slice::from_ref(twig), is_own))
        };
        let mut wanted: Vec<_> = twigs.iter().filter(is_wanted).collect();
        wanted.sort_by_key(|twig| is_own && !twig.is_marked);
        for twig in wanted {
            let after = self.step(board, ply, twig.mv, &twig.note);
            self.grow(&twig.twigs, &after, ply + 1, has_marks);
        }
    }

    fn step(&mut self, board: &Board, ply: usize, mv: Move, comment: &str) -> Board {
        let note = self.notes.entry((board.key(), mv)).or_default();
        let is_news = !note.contains(comment);
        if is_news {
            *note = format!("{note} {comment}").trim().into();
        }
        self.steps.push(Step { ply, mv, note: if is_news { note.clone() } else { String::new() } });
        if board.turn() == self.color {
            self.answers.entry(board.key()).or_insert(mv);
        }
        let mut after = board.clone();
        let _ = after.play(mv);
        self.arrivals.entry(after.key()).or_insert(self.steps.len() - 1);
        after
    }
}

/// Whether a marked move of one side is among these or follows them. `is_own` says whether that side moves first.
fn leads_to_mark(twigs: &[Twig], is_own: bool) -> bool {
    twigs.iter().any(|twig| (is_own && twig.is_marked) || leads_to_mark(&twig.twigs, !is_own))
}
