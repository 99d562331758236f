//! One game between two engines.

use std::time::Duration;

use tabiya_board::{Color, Outcome, Position};
use tabiya_pgn::{Eval, Game, GameResult, Ply};

use crate::client::Client;

/// A game is won once both engines have seen this lead, in centipawns, for this many plies.
const WIN: (i32, usize) = (500, 6);
/// It is drawn once both have seen no more than this for this many plies, from `DRAW_FROM` on.
const DRAW: (i32, usize) = (10, 12);
const DRAW_FROM: usize = 64;

/// The terminations that are the loser's failure.
pub const FAULTS: [&str; 3] = ["time forfeit", "illegal move", "crash"];

#[derive(Clone, Copy)]
pub struct TimeControl {
    pub base: Duration,
    pub increment: Duration,
}

/// `engines` are White's and Black's. The `Termination` tag says how it ended.
pub fn play(
    engines: [&mut Client; 2],
    opening: &Position,
    control: TimeControl,
    adjudicate: bool,
) -> Game {
    let mut game = Game::default();
    game.start = opening.board().clone();
    let mut position = Position::from(game.start.clone());
    let mut clocks = [control.base; 2];
    let (result, termination) = loop {
        match position.outcome() {
            Some(Outcome::Checkmate(winner)) => break (GameResult::Win(winner), "normal"),
            Some(_) => break (GameResult::Draw, "normal"),
            None => {}
        }
        if let Some(result) = adjudication(&game.line.plies).filter(|_| adjudicate) {
            break (result, "adjudication");
        }
        let mover = position.board().turn();
        let forfeit = |fault: usize| (GameResult::Win(!mover), FAULTS[fault]);
        let ([white, black], increment) =
            (clocks.map(|clock| clock.as_millis()), control.increment.as_millis());
        let limits = format!("wtime {white} btime {black} winc {increment} binc {increment}");
        let clock = &mut clocks[mover as usize];
        let Ok(answer) = engines[mover as usize].go(&position, &limits, *clock) else {
            break forfeit(2);
        };
        let Some(left) = clock.checked_sub(answer.took) else { break forfeit(0) };
        let Ok(mv) = answer.best.parse().and_then(|mv| position.play(mv).map(|()| mv)) else {
            break forfeit(1);
        };
        *clock = left + control.increment;
        let mut ply = Ply::from(mv);
        ply.eval = answer.centipawns.map(|cp| Eval::Centipawns(cp * mover.pick(1, -1)));
        (ply.eval_depth, ply.clock) = (Some(answer.depth), Some(*clock));
        game.line.plies.push(ply);
    };
    for color in Color::ALL {
        game.tags.set(color.pick("White", "Black"), engines[color as usize].name.clone());
    }
    game.tags.set("Result", result.as_str());
    game.tags.set("Termination", termination);
    game.tags.set(
        "TimeControl",
        format!("{}+{}", control.base.as_secs_f64(), control.increment.as_secs_f64()),
    );
    game
}

fn adjudication(plies: &[Ply]) -> Option<GameResult> {
    let lately = |count: usize, holds: &dyn Fn(i32) -> bool| {
        plies.len() >= count
            && plies
                .iter()
                .rev()
                .take(count)
                .all(|ply| matches!(ply.eval, Some(Eval::Centipawns(cp)) if holds(cp)))
    };
    let winner =
        Color::ALL.into_iter().find(|color| lately(WIN.1, &|cp| cp * color.pick(1, -1) >= WIN.0));
    let is_drawn = plies.len() >= DRAW_FROM && lately(DRAW.1, &|cp| cp.abs() <= DRAW.0);
    winner.map(GameResult::Win).or(is_drawn.then_some(GameResult::Draw))
}
