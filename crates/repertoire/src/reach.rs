//! How likely a game is to come to each position.

use std::collections::{HashMap, HashSet};

use tabiya_board::{Board, Color, Move, Position, PositionKey};

use crate::Book;

const RARER: usize = 10;

/// A position in which the player is to move, and the chance that a game comes to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrival {
    /// The likeliest way there.
    pub line: Vec<Move>,
    /// The position.
    pub key: PositionKey,
    /// The chance, summed over all move orders.
    pub reach: f64,
    /// The book's answer.
    pub answer: Option<Move>,
    /// The likeliest position that follows and has an answer too.
    next: Option<PositionKey>,
    /// The chance of [`Self::line`] alone.
    likeliest: f64,
}

/// One colour's book, as opponents meet it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reach {
    /// The positions with an answer, likeliest first.
    pub covered: Vec<Arrival>,
    /// Those without one that come up often enough to matter, likeliest first.
    pub gaps: Vec<Arrival>,
    /// The ten likeliest that come up too seldom for that.
    pub rarer: Vec<Arrival>,
    /// The reach of the positions with an answer, over that of all within the book's plies.
    pub coverage: f64,
    /// How many of the player's moves an average game stays in the book for.
    pub depth: f64,
    places: HashMap<PositionKey, usize>,
}

impl Reach {
    /// A position with an answer.
    pub fn get(&self, position: PositionKey) -> Option<&Arrival> {
        self.covered.get(*self.places.get(&position)?)
    }

    /// The likeliest whole line through a position, up to the player's last answer.
    pub fn line_through(&self, position: PositionKey) -> Option<Vec<Move>> {
        let mut arrival = self.get(position)?;
        let mut line = arrival.line.clone();
        loop {
            line.extend(arrival.answer);
            let Some(next) = arrival.next.and_then(|next| self.get(next)) else {
                return Some(line);
            };
            let leads_there = |(mv, key): (Move, _)| (key == next.key).then_some(mv);
            line.extend(
                successors(Position::from_moves(&line).ok()?.board()).find_map(leads_there),
            );
            arrival = next;
        }
    }
}

pub(crate) fn successors(board: &Board) -> impl Iterator<Item = (Move, PositionKey)> + use<> {
    let board = board.clone();
    board.legal_moves().into_iter().filter_map(move |mv| {
        let mut after = board.clone();
        after.play(mv).ok().map(|()| (mv, after.key()))
    })
}

impl Book {
    /// The positions in which [`Self::reach`] needs the opponent's chances: those after each
    /// canonical move that a game can come to. None comes before one that leads to it, circles apart.
    pub fn junctions(&self, color: Color) -> Vec<Position> {
        self.ordered_junctions(color).into_iter().map(|(_, position)| position).collect()
    }

    /// Each with the position before the player's move. Black's first junction has none.
    fn ordered_junctions(&self, color: Color) -> Vec<(Option<PositionKey>, Position)> {
        let junction = |key: PositionKey| {
            let node = self.node(key)?;
            let answer = node.canonical()?.mv;
            let mut position = node.position();
            position.play(answer).ok().map(|()| (Some(key), position))
        };
        let start = Position::default();
        let first = if color == Color::White { junction(start.key()) } else { Some((None, start)) };
        let mut seen: HashSet<_> = first.iter().filter_map(|&(key, _)| key).collect();
        let mut path = Vec::from_iter(first.map(|first| (successors(first.1.board()), first)));
        let mut finished = Vec::new();
        while let Some((replies, _)) = path.last_mut() {
            match replies.find_map(|(_, key)| {
                (self.node(key).is_some() && seen.insert(key)).then(|| junction(key))?
            }) {
                Some(next) => path.push((successors(next.1.board()), next)),
                None => finished.extend(path.pop().map(|(_, done)| done)),
            }
        }
        finished.reverse();
        finished
    }

    /// Follows the canonical moves. `chance` is that of an opponent's move at one of the [`Self::junctions`].
    pub fn reach(&self, color: Color, mut chance: impl FnMut(&Position, Move) -> f64) -> Reach {
        let mut arrivals = HashMap::<PositionKey, Arrival>::new();
        let arrival = |key| {
            let answer = self.node(key).and_then(|node| node.canonical()).map(|known| known.mv);
            Arrival { line: Vec::new(), key, reach: 0.0, answer, next: None, likeliest: 0.0 }
        };
        if color == Color::White {
            let key = Position::default().key();
            arrivals.insert(key, Arrival { reach: 1.0, likeliest: 1.0, ..arrival(key) });
        }
        let mut passed = HashSet::new();
        for (before, junction) in self.ordered_junctions(color) {
            passed.extend(before);
            let (line, reach, likeliest) = match before.map(|key| arrivals.get(&key)) {
                None => (Vec::new(), 1.0, 1.0),
                Some(None) => continue,
                Some(Some(from)) => {
                    ([&from.line[..], from.answer.as_slice()].concat(), from.reach, from.likeliest)
                }
            };
            let mut next = (0.0, None);
            for (mv, key) in successors(junction.board()).filter(|(_, key)| !passed.contains(key)) {
                let chance = chance(&junction, mv);
                if chance <= 0.0 || self.node(key).is_some_and(|node| node.is_dropped) {
                    continue;
                }
                let onward = arrivals.entry(key).or_insert_with(|| arrival(key));
                onward.reach += reach * chance;
                if likeliest * chance > onward.likeliest {
                    (onward.line, onward.likeliest) =
                        ([&line[..], &[mv]].concat(), likeliest * chance);
                }
                if onward.answer.is_some() && chance > next.0 {
                    next = (chance, Some(key));
                }
            }
            if let Some(from) = before.and_then(|key| arrivals.get_mut(&key)) {
                from.next = next.1;
            }
        }
        self.sum_up(arrivals.into_values().collect())
    }

    fn sum_up(&self, mut arrivals: Vec<Arrival>) -> Reach {
        arrivals
            .sort_unstable_by(|a, b| b.reach.total_cmp(&a.reach).then_with(|| a.line.cmp(&b.line)));
        let (covered, open): (Vec<_>, Vec<_>) =
            arrivals.into_iter().partition(|found| found.answer.is_some());
        let is_within = |found: &&Arrival| found.line.len() < self.settings.max_plies;
        let [depth, missed] = [&covered, &open]
            .map(|list| list.iter().filter(is_within).fold(0.0, |sum, found| sum + found.reach));
        let mut open = open
            .into_iter()
            .filter(|gap| {
                is_within(&gap)
                    && Position::from_moves(&gap.line)
                        .is_ok_and(|position| position.board().has_legal_move())
                    && !self.node(gap.key).is_some_and(|node| node.is_dropped)
            })
            .peekable();
        let gaps = std::iter::from_fn(|| open.next_if(|gap| gap.reach >= self.settings.gap_reach))
            .collect();
        let rarer = open.take(RARER).collect();
        let places = covered.iter().enumerate().map(|(place, found)| (found.key, place)).collect();
        let coverage = if depth > 0.0 { depth / (depth + missed) } else { 0.0 };
        Reach { covered, gaps, rarer, coverage, depth, places }
    }
}
