//! The worked examples of the practice contract.

use futures_executor::block_on;
use tabiya_analysis::{
    Comparison, Confidence, EngineIdentity, Evaluation, Limit, Priority,
    Score::{self, Centipawns, Mate},
    Source,
};
use tabiya_board::{Board, Move, Position};
use tabiya_coach::{
    Error, Evidence, Exercise,
    Grade::{self, Correct, Good, Inconclusive, Incorrect},
    Objective::{self, AvoidMate, BestMove, FindMate},
    Policy, Uncertainty,
};

use crate::{Scripted, moves};

const MOVE_6: &str = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7";
const BEST: &str = "f1e1 b7b5 a4b3";
const ANSWER: &str = "d2d3 d7d6 c2c3";

fn line(score: Score, text: &str, nodes: u64) -> Evaluation {
    Evaluation::new(score, text.split(' ').map(|mv| mv.parse().unwrap()).collect(), 20, nodes)
}

fn answer() -> Move {
    ANSWER[..4].parse().unwrap()
}

fn exercise(objective: Objective, best: Score) -> Exercise {
    let position = Position::from_moves(&moves(MOVE_6)).unwrap();
    let mut exercise = Exercise::new(
        position,
        line(best, BEST, 1),
        &Policy::default(),
        &EngineIdentity::new("Scripted"),
    );
    exercise.objective = objective;
    exercise
}

fn pair([best, played]: [Score; 2], nodes: u64) -> Comparison {
    Comparison::new(line(best, BEST, nodes), line(played, ANSWER, nodes))
}

fn verified(
    objective: Objective,
    before: [Score; 2],
    after: [Score; 2],
) -> (Grade, Confidence, Option<Uncertainty>) {
    let evidence = Evidence::Verification { previous: pair(before, 1), current: pair(after, 5) };
    let feedback = exercise(objective, before[0]).grade_with(answer(), evidence).unwrap();
    (feedback.grade, feedback.verdict.comparison.confidence, feedback.uncertainty)
}

/// From level, 21 centipawns lose 1.9 points, 23 lose 2.1, 54 lose 4.95 and 55 lose 5.04.
#[test]
fn one_pair_is_graded_by_objective_and_then_by_loss() {
    for (objective, best, played, grade) in [
        (BestMove, Centipawns(0), Centipawns(-21), Correct),
        (BestMove, Centipawns(0), Centipawns(-23), Good),
        (BestMove, Centipawns(0), Centipawns(-54), Good),
        (BestMove, Centipawns(0), Centipawns(-55), Incorrect),
        (BestMove, Centipawns(0), Centipawns(10), Correct),
        (BestMove, Centipawns(0), Centipawns(12), Inconclusive),
        (FindMate, Mate(1), Mate(7), Correct),
        (FindMate, Mate(1), Centipawns(1_200), Incorrect),
        (FindMate, Centipawns(900), Centipawns(900), Inconclusive),
        (AvoidMate, Centipawns(-1_500), Mate(-4), Incorrect),
        (AvoidMate, Mate(-9), Mate(-9), Inconclusive),
        (AvoidMate, Centipawns(661), Centipawns(734), Correct),
        (AvoidMate, Centipawns(500), Centipawns(734), Inconclusive),
        (AvoidMate, Centipawns(661), Mate(5), Inconclusive),
        (BestMove, Centipawns(661), Centipawns(734), Inconclusive),
    ] {
        let feedback = exercise(objective, best).grade(answer(), line(played, ANSWER, 1)).unwrap();
        assert_eq!(feedback.grade, grade, "{objective:?} {best} {played}");
    }
}

#[test]
fn thresholds_are_pinned_and_follow_the_move_number() {
    let mut early = exercise(BestMove, Centipawns(0));
    early.position = Position::from_moves(&moves("e4 e5 Nf3 Nc6 Bb5 a6")).unwrap();
    early.best = line(Centipawns(0), "b5a4 g8f6 e1g1", 1);
    let played = line(Centipawns(-80), "b5c6 d7c6 e1g1", 1);
    let grade = |exercise: &Exercise| exercise.grade(played.line[0], played.clone()).unwrap();
    assert_eq!((grade(&early).grade, early.cutoff().get()), (Good, 10.0));

    let engine = Scripted::new(|position: &Position, _, nodes| {
        let line = if position.moves().len() == 8 { "e1g1 f7f6 d2d4" } else { "d2d4" };
        self::line(Centipawns(0), line, nodes)
    });
    let fifth = block_on(early.follow_up(&engine, &grade(&early))).unwrap().unwrap();
    let sixth = block_on(fifth.follow_up(&engine, &fifth.grade_known(fifth.best.line[0]).unwrap()))
        .unwrap()
        .unwrap();
    assert_eq!(fifth.position.moves()[6..], played.line[..2]);
    assert_eq!([fifth.cutoff().get(), sixth.cutoff().get()], [10.0, 5.0]);

    early.minimum_loss = None;
    assert_eq!(grade(&early).grade, Incorrect);
    assert_eq!(early.position_after(&grade(&early)).unwrap().moves()[6..], early.best.line[..2]);
    assert_eq!(serde_json::from_str::<Grade>("\"assisted\"").unwrap(), Inconclusive);
}

#[test]
fn verification_recovers_only_what_is_safe() {
    use {
        Confidence::{Confirmed, Unverified},
        Uncertainty::*,
    };
    let cp = |scores: [i32; 2]| scores.map(Centipawns);
    assert_eq!(verified(BestMove, cp([41, -14]), cp([14, -15])), (Good, Unverified, None));
    assert_eq!(verified(BestMove, cp([0, -10]), cp([60, 50])), (Correct, Unverified, None));
    assert_eq!(verified(BestMove, cp([0, -50]), cp([5, -52])), (Incorrect, Confirmed, None));
    assert_eq!(verified(AvoidMate, cp([661, 734]), cp([670, 750])), (Correct, Unverified, None));
    for (objective, before, after, cause) in [
        (BestMove, cp([90, -14]), cp([14, -15]), ScoreDrift),
        (BestMove, cp([0, 5]), cp([0, 20]), ScoreOrdering),
        (AvoidMate, cp([700, 300]), cp([661, 734]), ScoreDrift),
        (AvoidMate, [Centipawns(661), Mate(-3)], cp([661, 734]), MateChanged),
        (BestMove, [Centipawns(900), Mate(3)], [Centipawns(900), Mate(3)], MateContradiction),
        (FindMate, [Mate(3), Mate(3)], cp([900, 900]), UnsupportedObjective),
    ] {
        assert_eq!(
            verified(objective, before, after),
            (Inconclusive, Confidence::Inconclusive, Some(cause))
        );
    }
}

#[test]
fn only_an_exact_copy_of_the_best_line_overrides_inherited_doubt() {
    let mut doubtful = exercise(BestMove, Centipawns(30));
    doubtful.confidence = Confidence::Inconclusive;
    let grade = |played: Evaluation| doubtful.grade(played.line[0], played).unwrap();
    assert_eq!(grade(doubtful.best.clone()).grade, Correct);
    assert_eq!(grade(line(Centipawns(29), BEST, 1)).uncertainty, Some(Uncertainty::Unspecified));
}

#[test]
fn mixed_sources_and_another_moves_score_are_refused() {
    let (exercise, mut played) =
        (exercise(BestMove, Centipawns(0)), line(Centipawns(0), ANSWER, 1));
    assert!(matches!(
        exercise.grade(exercise.best.line[0], played.clone()),
        Err(Error::Evidence(_))
    ));
    played.source = Source::Cloud;
    assert!(matches!(exercise.grade(answer(), played), Err(Error::Evidence(_))));
}

/// The grade, and the thousands of nodes of each search.
fn judged(exercise: &Exercise, centipawns: i32) -> (Grade, Vec<u64>) {
    let mut engine = Scripted::new(|_: &Position, only: Option<Move>, nodes| match only {
        Some(_) => line(Centipawns(centipawns), ANSWER, nodes),
        None => line(Centipawns(0), BEST, nodes),
    });
    engine.cloud = |_| vec![from_cloud(0, BEST), from_cloud(-5, ANSWER)];
    let grade = block_on(exercise.judge(&engine, answer())).unwrap().grade;
    let budgets =
        engine.requests.into_inner().unwrap().into_iter().map(|request| match request.limit {
            Limit::Nodes(nodes) if request.priority == Priority::Interactive => nodes / 1_000,
            _ => panic!("{request:?}"),
        });
    (grade, budgets.collect())
}

fn from_cloud(centipawns: i32, text: &str) -> Evaluation {
    let mut evaluation = line(Centipawns(centipawns), text, 1);
    (evaluation.source, evaluation.depth) = (Source::Cloud, 30);
    evaluation
}

#[test]
fn only_a_borderline_answer_gets_deeper_searches() {
    let mut exercise = exercise(BestMove, Centipawns(0));
    assert_eq!(judged(&exercise, -5), (Correct, vec![300]));
    assert_eq!(judged(&exercise, -200), (Incorrect, vec![300]));
    assert_eq!(judged(&exercise, -38), (Good, vec![300, 1_000]));
    assert_eq!(judged(&exercise, -57), (Incorrect, vec![300, 1_000, 5_000, 5_000]));
    exercise.engine.name = "Another".into();
    assert_eq!(judged(&exercise, -5), (Correct, vec![300, 300]));
    exercise.known.push(line(Centipawns(-57), ANSWER, 1));
    assert_eq!(judged(&exercise, 0), (Incorrect, vec![]));
}

#[test]
fn cloud_lines_grade_clear_answers_and_otherwise_both_moves_are_searched() {
    let mut exercise = exercise(BestMove, Centipawns(0));
    exercise.best = from_cloud(0, BEST);
    assert_eq!(judged(&exercise, -200), (Correct, vec![]));
    exercise.known = vec![from_cloud(-200, ANSWER)];
    assert_eq!(judged(&exercise, 0), (Incorrect, vec![]));
    exercise.known = vec![from_cloud(-55, ANSWER)];
    assert_eq!(judged(&exercise, 0), (Correct, vec![300, 300]));
}

#[test]
fn castling_is_one_answer_in_both_spellings_and_a_won_queen_is_no_mate() {
    let ask = |position, best| {
        Exercise::new(position, best, &Policy::default(), &EngineIdentity::new(""))
    };
    let castle = ask(
        Position::from_moves(&moves("e4 e5 Nf3 Nc6 Bc4 Bc5")).unwrap(),
        line(Centipawns(20), "e1g1", 1),
    );
    assert_eq!(castle.grade_known("e1h1".parse().unwrap()).unwrap().grade, Correct);

    let mut mate = ask(
        Board::from_fen("6k1/5ppp/8/7q/8/8/4BPPP/1R4K1 w - - 0 1").unwrap().into(),
        line(Mate(1), "b1b8", 1),
    );
    mate.objective = FindMate;
    let feedback = mate.grade("e2h5".parse().unwrap(), line(Centipawns(1_200), "e2h5", 1)).unwrap();
    assert_eq!((feedback.grade, mate.position_after(&feedback)), (Incorrect, None));
    assert_eq!(
        feedback.verdict.explain(mate.position.board()).unwrap().to_string(),
        "misses a back-rank mate"
    );
}
