//! The sample history: set openings with some habitual errors, played out by a weakened engine.

use std::{fs, ops::Range};

use tabiya_board::{Color, Outcome, Position};
use tabiya_pgn::{Game, GameResult};
use tabiya_search::{Limits, Searcher, Signals};

const GAMES: usize = 240;
const MAX_PLIES: usize = 70;
const ALWAYS: Range<usize> = 0..GAMES;

/// How often each line comes up, and in which games. A `?` marks a planted error.
const AS_WHITE: [(usize, Range<usize>, &str); 10] = [
    (5, ALWAYS, "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d3"),
    (3, ALWAYS, "e4 e5 Nf3 Nc6 Bc4 Nf6 d3"),
    (2, ALWAYS, "e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5?"),
    (1, ALWAYS, "e4 e5 Nf3 Nc6 Bc4 Nd4 Nxd4"),
    (1, ALWAYS, "e4 e5 Nf3 Nf6 Nxe5 Nc6 Nxc6 dxc6 d3 Bc5 Bg5?"),
    (3, ALWAYS, "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3"),
    (3, ALWAYS, "e4 c5 Nf3 e6 d4 cxd4 Nxd4 Nf6 e5?"),
    (1, ALWAYS, "e4 c5 Nf3 e6 d4 cxd4 Nxd4 Nf6 Nc3"),
    (3, ALWAYS, "e4 e6 d4 d5 e5 c5 c3"),
    (2, ALWAYS, "e4 c6 d4 d5 exd5 cxd5 Bd3"),
];
const AS_BLACK: [(usize, Range<usize>, &str); 10] = [
    (5, ALWAYS, "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5 d5 exd5 Nxd5?"),
    (2, ALWAYS, "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5 d5 exd5 Na5"),
    (3, ALWAYS, "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6"),
    (2, ALWAYS, "e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nxd4? Qxd4 c5?"),
    (6, 0..80, "e4 e5 Qh5 g6?"),
    (2, 80..GAMES, "e4 e5 Qh5 Nc6"),
    (3, ALWAYS, "d4 d5 c4 dxc4 e3 b5 a4 c6 axb5 cxb5?"),
    (3, ALWAYS, "d4 d5 Bf4 Nf6 e3 e6"),
    (1, ALWAYS, "c4 e5 Nc3 Nf6"),
    (1, ALWAYS, "Nf3 d5 g3 Nf6"),
];

pub fn write() -> anyhow::Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut searcher = Searcher::default();
    let mut text = String::new();
    for number in 0..GAMES {
        let color = Color::ALL[number % 2];
        let lines = color
            .pick(AS_WHITE, AS_BLACK)
            .into_iter()
            .filter(|(_, games, _)| games.contains(&number));
        let lines: Vec<_> =
            lines.flat_map(|(weight, _, line)| std::iter::repeat_n(line, weight)).collect();
        let mut position = Position::default();
        for san in lines[rng.usize(..lines.len())].split(' ') {
            position.play_san(san.trim_end_matches('?'))?;
        }
        let result = play_out(&mut position, &mut searcher, &mut rng)?;

        let mut game = Game::default();
        game.line = position.moves().iter().copied().collect();
        let tags = &mut game.tags;
        tags.set("Event", "Tabiya sample game");
        tags.set("Date", format!("2026.{:02}.{:02}", 1 + number / 20, 1 + number % 20));
        for side in Color::ALL {
            let rating = if side == color { 1_500 } else { 1_400 + 25 * rng.u16(..9) };
            let name = if side == color {
                "Sample player".into()
            } else {
                format!("Sample opponent {rating}")
            };
            tags.set(side.pick("White", "Black"), name);
            tags.set(side.pick("WhiteElo", "BlackElo"), rating.to_string());
        }
        tags.set("Result", result.as_str());
        tags.set("TimeControl", ["300+3", "600+5"][number / 2 % 2]);
        text += &game.to_pgn()?;
    }
    Ok(fs::write(crate::cargo::root().join("fixtures/games.pgn"), text)?)
}

/// Short searches, and now and then the second or third best move. An unfinished game goes to the side with more material.
fn play_out(
    position: &mut Position,
    searcher: &mut Searcher,
    rng: &mut fastrand::Rng,
) -> anyhow::Result<GameResult> {
    let mut limits = Limits::default();
    (limits.nodes, limits.lines) = (Some(400), 3);
    while position.outcome().is_none() && position.moves().len() < MAX_PLIES {
        let lines = searcher.search(position, &limits, &Signals::default(), |_| {})?.lines;
        let chosen = &lines[rng.usize(..lines.len())];
        let is_plausible = lines[0].score.loss_to(chosen.score).get() < 8.0;
        position.play(if is_plausible { chosen } else { &lines[0] }.moves[0])?;
    }
    let leader = Color::ALL.into_iter().find(|&side| position.board().material_balance(side) >= 2);
    Ok(match position.outcome() {
        Some(Outcome::Checkmate(winner)) => GameResult::Win(winner),
        Some(_) => GameResult::Draw,
        None => leader.map_or(GameResult::Draw, GameResult::Win),
    })
}
