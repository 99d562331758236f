//! Scanning a game with single searches.
//!
//! Every pass runs backwards, so that an engine that keeps its table already knows what came of a move.

use tabiya_board::{Outcome, Position};

use crate::{
    Engine, EngineError, Evaluation, GameRequest, GameScan, Limit, PositionScan, Score,
    SearchRequest, calibration,
};

/// From this loss, in points, a move may earn a mark, so it needs the engine's own lines.
const NOTICEABLE: f64 = 4.5;
/// From this loss a move may prove an error.
const SUSPECT: f64 = 7.0;
/// A player's first moves recur in every game, so a mark on one of them needs a deep search too.
const OPENING_PLIES: usize = 20;
/// From this loss a move may prove a blunder.
const GRAVE: f64 = 13.0;
/// A side leads clearly from this many centipawns.
const CLEAR_LEAD: i32 = 200;
/// How many times the nodes of a deep search it takes to tell a large lead from a small one.
const DEEPEST: u64 = 3;
/// Beyond this many centipawns the game is decided, and a mate changes little.
const DECIDED: i32 = 700;
/// One known score in so many is checked. It is odd, so that both sides are to move.
const SAMPLE_STEP: usize = 7;

/// How closely a position has been looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Effort {
    None,
    Known,
    Quick,
    Deep,
    Deepest,
}

struct Scanner<'a, E: ?Sized> {
    engine: &'a E,
    request: &'a GameRequest,
    scan: GameScan,
    efforts: Vec<Effort>,
}

pub(crate) async fn scan<E: Engine + ?Sized>(
    engine: &E,
    request: &GameRequest,
) -> Result<GameScan, EngineError> {
    let count = request.game.moves().len() + 1;
    let blank = PositionScan::new(Score::Centipawns(0), Vec::new());
    let scan = GameScan::new(vec![blank; count]);
    let mut scanner = Scanner { engine, request, scan, efforts: vec![Effort::None; count] };
    scanner.score_ending();
    scanner.adopt_known_scores().await?;
    for plies in (0..count).rev() {
        if scanner.efforts[plies] == Effort::None {
            scanner.search(plies, Effort::Quick).await?;
        }
    }
    scanner.settle_suspects().await?;
    scanner.find_runners_up().await?;
    scanner.settle_suspects().await?;
    scanner.score_candidates().await?;
    Ok(scanner.scan)
}

impl<E: Engine + ?Sized> Scanner<'_, E> {
    fn score_ending(&mut self) {
        let score = match self.request.game.outcome() {
            None => return,
            Some(Outcome::Checkmate(_)) => Score::Mate(0),
            Some(_) => Score::Centipawns(0),
        };
        let last = self.efforts.len() - 1;
        self.scan.positions[last].score = score;
        self.efforts[last] = Effort::Deep;
    }

    /// Searches a sample of the positions whose scores are known, and takes the rest if they agree.
    async fn adopt_known_scores(&mut self) -> Result<(), EngineError> {
        let boards = self.request.game.boards().enumerate().skip(1);
        let known: Vec<(usize, Score)> = boards
            .zip(&self.request.known_scores)
            .filter(|((plies, _), _)| self.efforts[*plies] == Effort::None)
            .filter_map(|((plies, board), &score)| {
                score.map(|score| (plies, board.turn().pick(score, score.reversed())))
            })
            .collect();
        let sample = Vec::from_iter(known.iter().copied().rev().step_by(SAMPLE_STEP));
        let Some(factor) = self.calibrate(&sample).await? else { return Ok(()) };
        for (plies, score) in known {
            if self.efforts[plies] == Effort::None {
                self.scan.positions[plies].score = score.scaled(factor);
                self.efforts[plies] = Effort::Known;
            }
        }
        Ok(())
    }

    /// The factor that puts a sample of known scores on our scale, unless they disagree with ours.
    async fn calibrate(&mut self, sample: &[(usize, Score)]) -> Result<Option<f64>, EngineError> {
        let mut pairs = Vec::new();
        for &(plies, theirs) in sample {
            self.search(plies, Effort::Quick).await?;
            pairs.push((theirs, self.scan.positions[plies].score));
        }
        // In a sharp position it may be the quick search that is wrong.
        if let Some(doubtful) = calibration::sole_dissenter(&pairs) {
            let plies = sample[doubtful].0;
            self.search(plies, Effort::Deep).await?;
            pairs[doubtful].1 = self.scan.positions[plies].score;
        }
        Ok(calibration::trusted_factor(&pairs))
    }

    /// A deeper score can cast doubt on a neighbour, so this repeats until nothing is left to doubt.
    async fn settle_suspects(&mut self) -> Result<(), EngineError> {
        while self.check_suspects().await? {}
        Ok(())
    }

    /// Gives both ends of each move the effort that its loss calls for. Returns whether any needed more.
    async fn check_suspects(&mut self) -> Result<bool, EngineError> {
        let mut has_searched = false;
        for ply in (0..self.efforts.len() - 1).rev() {
            for end in [ply + 1, ply] {
                let effort = self.effort_for(ply);
                if self.efforts[end] < effort {
                    self.search(end, effort).await?;
                    has_searched = true;
                }
            }
        }
        Ok(has_searched)
    }

    /// The mover's scores before and after a ply.
    fn scores_around(&self, ply: usize) -> (Score, Score) {
        (self.scan.positions[ply].score, self.scan.positions[ply + 1].score.reversed())
    }

    fn effort_for(&self, ply: usize) -> Effort {
        let (before, after) = self.scores_around(ply);
        let loss = before.loss_to(after).get();
        let changes_mate = after < before && !before.same_mate_outcome(after);
        let is_open = |score| matches!(score, Score::Centipawns(cp) if cp.abs() <= DECIDED);
        // No move gains, so a gain shows that the earlier search overlooked something.
        let gain = after.loss_to(before).get();
        let is_deep = self.efforts[ply].min(self.efforts[ply + 1]) >= Effort::Deep;
        let suspect = if ply < OPENING_PLIES && loss >= NOTICEABLE { NOTICEABLE } else { SUSPECT };
        if is_deep && loss >= GRAVE && only_changes_lead(before, after) {
            Effort::Deepest
        } else if loss.max(gain) >= suspect || (changes_mate && (is_open(before) || is_open(after)))
        {
            Effort::Deep
        } else if loss >= NOTICEABLE || changes_mate {
            Effort::Quick
        } else {
            Effort::None
        }
    }

    /// Finds the plies that were the only good move, and not the one that a person would first think of.
    async fn find_runners_up(&mut self) -> Result<(), EngineError> {
        let request = self.request;
        let plies = request.game.moves().iter().zip(&request.candidates).enumerate();
        for (ply, (&played, candidates)) in plies.rev() {
            let is_obvious = candidates.first().is_none_or(|&likeliest| likeliest == played);
            if is_obvious || !self.may_be_best(ply) {
                continue;
            }
            let Some(rough) = self.runner_up(ply, request.quick_nodes / 2).await? else { continue };
            if self.scores_around(ply).1.loss_to(rough) < GameScan::ERROR {
                continue;
            }
            if self.efforts[ply] < Effort::Deep {
                self.search(ply, Effort::Deep).await?;
            }
            if self.may_be_best(ply) {
                let second = self.runner_up(ply, request.deep_nodes).await?;
                let found = &mut self.scan.positions[ply];
                found.runner_up = second.filter(|&it| found.score.loss_to(it) >= GameScan::ERROR);
            }
        }
        Ok(())
    }

    fn may_be_best(&self, ply: usize) -> bool {
        let (before, after) = self.scores_around(ply);
        let choice = self.scan.positions[ply].line.first();
        after.win_points() >= GameScan::ERROR
            && before.loss_to(after).get() < NOTICEABLE
            && choice.is_none_or(|&choice| choice == self.request.game.moves()[ply])
    }

    /// The score of the best move but the one played, if there is another.
    async fn runner_up(&mut self, ply: usize, nodes: u64) -> Result<Option<Score>, EngineError> {
        let request = self.request_for(ply, nodes)?;
        let mut others = request.position.board().legal_moves();
        others.retain(|&mv| mv != self.request.game.moves()[ply]);
        if others.is_empty() {
            return Ok(None);
        }
        Ok(Some(self.best_line(&request.only(others)).await?.score))
    }

    async fn score_candidates(&mut self) -> Result<(), EngineError> {
        let request = self.request;
        let plies = request.game.moves().iter().zip(&request.candidates).enumerate();
        for (ply, (&played, candidates)) in plies.rev() {
            let (before, after) = self.scores_around(ply);
            if before.loss_to(after) < GameScan::ERROR && !request.surveyed_plies.contains(&ply) {
                continue;
            }
            for &mv in candidates.iter().filter(|&&mv| mv != played) {
                let score = if self.scan.positions[ply].line.first() == Some(&mv) {
                    before
                } else {
                    let search = self.request_for(ply, request.quick_nodes / 2)?.only([mv]);
                    self.best_line(&search).await?.score
                };
                self.scan.positions[ply].alternatives.push((mv, score));
            }
        }
        Ok(())
    }

    async fn search(&mut self, plies: usize, effort: Effort) -> Result<(), EngineError> {
        let GameRequest { quick_nodes, deep_nodes, .. } = *self.request;
        let nodes = match effort {
            Effort::Deepest => deep_nodes.saturating_mul(DEEPEST),
            Effort::Deep => deep_nodes,
            _ => quick_nodes,
        };
        let best = self.best_line(&self.request_for(plies, nodes)?).await?;
        self.scan.positions[plies] = PositionScan::new(best.score, best.line);
        self.efforts[plies] = effort;
        Ok(())
    }

    async fn best_line(&mut self, request: &SearchRequest) -> Result<Evaluation, EngineError> {
        let best = Evaluation::search(self.engine, request).await?;
        self.scan.nodes += best.nodes;
        Ok(best)
    }

    fn request_for(&self, plies: usize, nodes: u64) -> Result<SearchRequest, EngineError> {
        let game = &self.request.game;
        let mut position = Position::from(game.start().clone());
        game.moves()[..plies].iter().try_for_each(|&mv| position.play(mv))?;
        let mut request = SearchRequest::new(position, Limit::Nodes(nodes.max(1)));
        request.warm = true;
        Ok(request.with_priority(self.request.priority))
    }
}

/// Whether one side leads at both ends of a move. A short search is least sure of the size of a lead.
fn only_changes_lead(before: Score, after: Score) -> bool {
    let (level, lead) = (Score::Centipawns(0), Score::Centipawns(CLEAR_LEAD));
    (before >= lead && after > level) || (before < level && after <= lead.reversed())
}
