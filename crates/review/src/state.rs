//! What is stored of a card and its reviews.

use serde::{Deserialize, Serialize};

use crate::{Error, Version};

/// How well a card was recalled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = FsrsRating))]
#[serde(rename_all = "lowercase")]
pub enum Rating {
    /// Not at all.
    Again = 1,
    /// With difficulty, but rightly.
    Hard,
    /// Rightly.
    Good,
    /// Without effort.
    Easy,
}

/// One unaided attempt at recall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = FsrsReview))]
pub struct Review {
    /// Seconds since 1970.
    pub at: i64,
    /// How it went.
    pub rating: Rating,
}

/// The model's estimate of a memory, as of a review.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = FsrsMemory))]
pub struct Memory {
    /// The days until recall falls to 90%, from 0.001 to 36,500.
    pub stability_days: f32,
    /// From 1 to 10.
    pub difficulty: f32,
    /// When that review took place.
    pub last_review_at: i64,
}

impl Memory {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let in_range = (0.001..=36_500.0).contains(&self.stability_days)
            && (1.0..=10.0).contains(&self.difficulty);
        in_range.then_some(()).ok_or(Error::State("stability or difficulty is out of range"))
    }
}

/// What a state's memory rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = FsrsOrigin))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// Reviews, as they came.
    New,
    /// A whole log, replayed.
    Replayed,
    /// The caller's estimate, and the reviews after it.
    Estimated,
}

/// A card under a scheduler with fixed steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = FsrsLegacyState))]
pub struct LegacyState {
    /// Its rung on the ladder of intervals.
    pub step: u8,
    /// All reviews.
    pub reviews: u32,
    /// The failed ones.
    pub lapses: u32,
    /// When it falls due.
    pub due_at: i64,
}

/// One card's schedule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = FsrsState))]
#[serde(remote = "Self")]
#[non_exhaustive]
pub struct State {
    /// The algorithm.
    pub version: Version,
    /// Absent before the first review.
    pub memory: Option<Memory>,
    /// When it falls due.
    pub due_at: i64,
    /// All reviews.
    pub reviews: u32,
    /// Those rated `Again`, a first one included.
    pub lapses: u32,
    /// The fingerprint of the parameters behind the memory.
    pub parameters_id: String,
    /// What the memory rests on.
    pub origin: Origin,
    /// What it was migrated from, kept for going back.
    pub legacy: Option<LegacyState>,
}

validated_serde!(State);

impl State {
    /// Checks that the fields fit together.
    pub fn validate(&self) -> Result<(), Error> {
        let fault = if self.parameters_id.is_empty() {
            "it names no parameters"
        } else if self.lapses > self.reviews {
            "it has more lapses than reviews"
        } else if self.memory.is_some() != (self.reviews > 0) {
            "it must have a memory exactly when it has reviews"
        } else if self.memory.is_some_and(|memory| memory.last_review_at > self.due_at) {
            "it falls due before its last review"
        } else {
            return self.memory.iter().try_for_each(Memory::validate);
        };
        Err(Error::State(fault))
    }
}

/// A review and what follows from it. Store the two together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = FsrsTransition))]
#[non_exhaustive]
pub struct Transition {
    /// The review.
    pub review: Review,
    /// The state after it.
    pub state: State,
    /// Whole days since the review before.
    pub elapsed_days: u32,
    /// Days until the next.
    pub interval_days: u32,
    /// The fingerprint of the whole configuration.
    pub config_id: String,
}
