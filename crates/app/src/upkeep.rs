//! The searches that keep a player's report and book up to date.

use std::time::Duration;

use tabiya_analysis::Engine;
use tabiya_store::{Library, Player};

use crate::{Coaching, Ending, Error, Forecast, Repertoire};

/// The first turn is short, so that results come soon. Later ones are longer, as a turn's end cuts a search off.
const FIRST_TURN: Duration = Duration::from_secs(4);
const LONGEST_TURN: Duration = Duration::from_secs(240);

/// Lets the coach and the book's audit take turns until neither has anything left.
///
/// Each result is stored as it comes, so the future can be dropped at any time. `clock` gives
/// seconds since 1970. The coach sits out if its evidence so far is another engine's.
pub async fn keep_up(
    library: &Library,
    player: &Player,
    engine: &dyn Engine,
    clock: impl Fn() -> i64,
) -> Result<(), Error> {
    let mut repertoire = Repertoire::open(library, player, clock())?;
    let forecast = Forecast::usual(&repertoire);
    let has_games = !repertoire.games().is_empty();
    let coaching = has_games
        .then(|| Coaching::resume(library, repertoire.player(), engine.identity()))
        .transpose()?;
    let mut coaching = coaching.filter(|coaching| coaching.engine() == engine.identity());
    let mut turn = FIRST_TURN;
    loop {
        repertoire.refresh(library, clock())?;
        // The player is waiting for the outcome of a challenge.
        repertoire.hear_challenges(library, engine, &clock).await?;
        let mut is_coached = true;
        if let Some(coaching) = &mut coaching {
            is_coached = match coaching.analyse(engine, Some(turn), |_| {}).await? {
                Ending::EngineFailed(error) => return Err(error.into()),
                ending => matches!(ending, Ending::Complete),
            };
            coaching.consult(&mut repertoire, clock())?;
        }
        let budget = (!is_coached).then_some(turn / 2);
        if repertoire.audit(library, (engine, &forecast), budget, &clock, |_| {}).await?.complete
            && is_coached
        {
            return Ok(());
        }
        turn = LONGEST_TURN.min(turn * 2);
    }
}
