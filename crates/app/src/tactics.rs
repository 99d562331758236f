//! Sacrifices and traps in a player's own games.

use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use tabiya_analysis::Engine;
use tabiya_board::Move;
use tabiya_coach::{Scan, missed_offer, scan_mistake};

use crate::{Coaching, Error};

/// The scans of a player's mistakes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MissedOffers {
    /// How many mistakes were looked through.
    pub mistakes: usize,
    /// Those whose best move offers a piece, costliest first.
    pub scans: Vec<MissedOffer>,
}

/// A mistake whose best move offers a piece.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MissedOffer {
    /// What the player chose.
    pub played: Move,
    /// In how many games.
    pub games: usize,
    /// Whether the offer is sound.
    #[serde(flatten)]
    pub scan: Scan,
}

impl Coaching<'_> {
    /// Scans the `top` costliest mistakes whose best move offers a piece.
    pub async fn missed_offers(
        &self,
        engine: &dyn Engine,
        top: usize,
        nodes: [u64; 2],
    ) -> Result<MissedOffers, Error> {
        let mistakes = self.mistakes();
        let shortlist =
            mistakes.iter().filter(|found| missed_offer(&found.example, &found.verdict).is_some());
        let scans = shortlist.take(top).map(async |found| {
            let scan = scan_mistake(engine, &found.example, &found.verdict, nodes).await?;
            Ok::<_, Error>(MissedOffer {
                played: found.example.played,
                games: found.games.len(),
                scan,
            })
        });
        let scans = stream::iter(scans).buffered(engine.concurrency()).try_collect().await?;
        Ok(MissedOffers { mistakes: mistakes.len(), scans })
    }
}
