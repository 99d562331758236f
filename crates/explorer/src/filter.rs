//! Whose games count.

use std::fmt;

use serde::{Deserialize, Serialize};
use tabiya_pgn::Speed;

const FLOORS: [u16; 9] = [0, 1000, 1200, 1400, 1600, 1800, 2000, 2200, 2500];

/// One of Lichess's rating bands. It displays and serialises as its lowest rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessRatingBand))]
#[serde(from = "u16")]
pub struct RatingBand(u16);

impl RatingBand {
    /// Its place among the bands, from 0.
    pub(crate) fn number(self) -> usize {
        FLOORS.partition_point(|&floor| floor <= self.0) - 1
    }
}

impl From<u16> for RatingBand {
    /// The band that holds a rating: 1700 is in the one from 1600.
    fn from(rating: u16) -> Self {
        Self(FLOORS[Self(rating).number()])
    }
}

impl fmt::Display for RatingBand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An empty list means all. An explorer ignores what it cannot tell apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessFilter))]
#[non_exhaustive]
pub struct Filter {
    /// The bands of the players' mean rating.
    pub ratings: Vec<RatingBand>,
    /// The classes of time control.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub speeds: Vec<Speed>,
}

impl Filter {
    /// Sorts both lists and drops repeats, so that equal filters compare equal.
    pub fn new(ratings: impl IntoIterator<Item = RatingBand>, speeds: &[Speed]) -> Self {
        let ratings = std::collections::BTreeSet::from_iter(ratings).into_iter().collect();
        Self {
            ratings,
            speeds: Speed::ALL.iter().copied().filter(|speed| speeds.contains(speed)).collect(),
        }
    }
}
