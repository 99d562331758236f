//! How long to think.

use std::time::{Duration, Instant};

use crate::{Clock, Limits};

/// The most moves that a clock is spread over.
const MOST_MOVES: u16 = 40;

/// How settled the search looks after an iteration.
pub(crate) struct Stability {
    /// Iterations in a row with the same best move.
    pub(crate) repeats: u32,
    /// The share of all nodes that the best move took.
    pub(crate) effort: f64,
    /// How far the value has fallen lately.
    pub(crate) drop: i32,
    pub(crate) is_forced: bool,
}

pub(crate) struct Timer {
    started: Instant,
    /// The usual time after which no iteration is begun.
    target: Option<Duration>,
    /// The time at which the search is cut off.
    maximum: Option<Duration>,
}

impl Timer {
    pub(crate) fn start(limits: &Limits, move_number: u16) -> Self {
        let (target, maximum) = limits.clock.map(|clock| allot(clock, move_number)).unzip();
        Self {
            started: Instant::now(),
            target,
            maximum: maximum.into_iter().chain(limits.move_time).min(),
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.maximum.is_some_and(|maximum| self.elapsed() >= maximum)
    }

    /// Obvious moves get less than the target, and doubtful ones more.
    pub(crate) fn has_thought_enough(&self, stability: &Stability) -> bool {
        let Some(target) = self.target else { return false };
        let by_repeats = [1.9, 1.35, 1.15, 1.0, 0.92, 0.85][stability.repeats.min(5) as usize];
        let by_effort = 2.4 - 1.7 * stability.effort;
        let by_drop = (1.0 + f64::from(stability.drop) / 120.0).clamp(0.85, 1.5);
        let scale = if stability.is_forced { 0.1 } else { by_repeats * by_effort * by_drop };
        self.elapsed().as_secs_f64() >= target.as_secs_f64() * scale
    }
}

/// The number of moves to spread a clock over.
fn horizon(clock: Clock, move_number: u16) -> f64 {
    match clock.moves_to_go {
        Some(moves) => moves.clamp(1, MOST_MOVES).into(),
        // Without an increment the clock must last however long the game does.
        None if clock.increment.is_zero() => 33.0,
        // Most games are decided in the middlegame, and the increment will see the ending through.
        None => (30.0 - 0.55 * f64::from(move_number)).clamp(12.0, 23.0),
    }
}

/// The target and the maximum for one move.
fn allot(clock: Clock, move_number: u16) -> (Duration, Duration) {
    let moves = horizon(clock, move_number);
    let [remaining, increment, overhead] =
        [clock.remaining, clock.increment, clock.overhead].map(|time| time.as_secs_f64().min(1e9));
    let usable = (remaining - overhead).max(0.0);
    let planned = remaining + increment * (moves - 1.0) - overhead * (moves + 1.0);
    let share = planned.max(usable / 4.0) / moves;
    let maximum = (4.0 * share).min(usable * if moves < 3.0 { 0.8 / moves } else { 0.4 });
    (Duration::from_secs_f64((0.75 * share).min(maximum)), Duration::from_secs_f64(maximum))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_clock_is_ever_overspent() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..5_000 {
            let mut time = || Duration::from_millis(rng.u64(..) >> rng.u32(40..64));
            let (remaining, increment, overhead) = (time(), time(), time());
            let clock = Clock {
                remaining,
                increment,
                overhead,
                moves_to_go: rng.bool().then(|| rng.u16(..50)),
            };
            let (target, maximum) = allot(clock, rng.u16(..200));
            assert!(
                target <= maximum && maximum <= remaining.saturating_sub(overhead),
                "{clock:?}"
            );
        }
    }
}
