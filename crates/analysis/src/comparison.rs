//! A played move against the best one, from the same root.

use serde::{Deserialize, Serialize};
use tabiya_board::Move;

use crate::{Engine, EngineError, Evaluation, SearchRequest, Source, WinPoints};

/// How far a restricted search may beat the free one before that is more than noise.
const INVERSION_TOLERANCE: f64 = 1.0;

/// How far a comparison can be trusted, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessConfidence))]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// The searches contradict each other.
    Inconclusive,
    /// One consistent pair of searches.
    Unverified,
    /// Two budgets agree.
    Confirmed,
}

/// The best line and the played move's line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ChessComparison))]
#[non_exhaustive]
pub struct Comparison {
    /// The engine's choice.
    pub best: Evaluation,
    /// The move under judgement.
    pub played: Evaluation,
    /// How far to trust the two.
    pub confidence: Confidence,
}

impl Comparison {
    /// The points that a score may move between budgets and still count as settled.
    pub const DRIFT: f64 = 2.0;
    /// How many points from a threshold a loss is too close to call.
    pub const BORDERLINE: f64 = 1.0;

    /// Pairs two evaluations of one root: unverified, or inconclusive if they contradict each other.
    pub fn new(best: Evaluation, played: Evaluation) -> Self {
        let contradictory = best.source != played.source
            || played.score.loss_to(best.score).get() > INVERSION_TOLERANCE
            || (played.score > best.score && !played.score.same_mate_outcome(best.score));
        let confidence =
            if contradictory { Confidence::Inconclusive } else { Confidence::Unverified };
        Self { best, played, confidence }
    }

    /// Searches for the best move, then for `played` unless it is that move.
    pub async fn search(
        engine: &(impl Engine + ?Sized),
        request: SearchRequest,
        played: Move,
    ) -> Result<Self, EngineError> {
        let played = request.position.board().legalize(played)?;
        let request = request.only([]).with_lines(1);
        let best = Evaluation::search(engine, &request).await?;
        if best.first_move() == Some(played) {
            return Ok(Self::new(best.clone(), best));
        }
        Ok(Self::new(best, Evaluation::search(engine, &request.only([played])).await?))
    }

    /// Takes both moves from one cloud reply, if it holds `played` at `min_depth` or more.
    pub fn from_cloud(lines: &[Evaluation], played: Move, min_depth: u16) -> Option<Self> {
        let usable = |line: &&Evaluation| line.source == Source::Cloud && line.depth >= min_depth;
        let best = lines.first().filter(usable)?;
        let played = lines.iter().find(|line| line.first_move() == Some(played)).filter(usable)?;
        Some(Self::new(best.clone(), played.clone()))
    }

    /// The points that the played move gives up.
    pub fn loss(&self) -> WinPoints {
        self.best.score.loss_to(self.played.score)
    }

    /// Holds this against a smaller search: confirmed if both scores stayed put, else inconclusive.
    #[must_use]
    pub fn checked_against(mut self, smaller: &Self) -> Self {
        let steady = |now: &Evaluation, before: &Evaluation| {
            now.score.same_mate_outcome(before.score) && !now.has_drifted_from(before)
        };
        let confirmed = self.confidence != Confidence::Inconclusive
            && steady(&self.best, &smaller.best)
            && steady(&self.played, &smaller.played);
        self.confidence = if confirmed { Confidence::Confirmed } else { Confidence::Inconclusive };
        self
    }

    /// Whether the played move outscores the best, or only one of them mates or is mated.
    pub fn is_surprising(&self) -> bool {
        self.played.score > self.best.score || !self.best.score.same_mate_outcome(self.played.score)
    }

    /// Whether the loss lies on one side of `threshold` beyond doubt.
    pub fn is_clear(&self, threshold: WinPoints) -> bool {
        self.confidence != Confidence::Inconclusive
            && !self.is_surprising()
            && (self.loss().get() - threshold.get()).abs() > Self::BORDERLINE
    }
}

impl Evaluation {
    /// Whether the score has moved by more than [`Comparison::DRIFT`] since an earlier search.
    pub fn has_drifted_from(&self, before: &Self) -> bool {
        (self.score.win_points().get() - before.score.win_points().get()).abs() > Comparison::DRIFT
    }
}
