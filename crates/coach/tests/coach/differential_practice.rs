//! Grades and sacrifices must be those of the `chess-coach` crate, given the same evidence.

use std::collections::HashSet;

use chess_coach::{engine as their_engine, game as their_game, practice as theirs, tactics};
use fastrand::Rng;
use futures_executor::block_on;
use serde_json::{Value, from_value, json};
use tabiya_analysis::{Comparison, EngineIdentity, Evaluation, Score, Source};
use tabiya_board::{Color, Move, Position};
use tabiya_coach::{
    Decision, Evidence, Exercise, Objective, Policy, Scan, analyze_decisions, scan_mistake,
    scan_position,
};

use crate::{
    Scripted,
    differential::{Adapter, random_games, rng_for, their_policy, translate},
    moves,
};

fn their_decision(position: &Position, played: Move) -> their_game::Decision {
    let all = position.moves().iter().copied().chain([played]);
    let sans: Vec<_> =
        position.boards().zip(all).map(|(board, mv)| board.san(mv).unwrap()).collect();
    let player_color =
        position.board().turn().pick(their_game::Color::White, their_game::Color::Black);
    let game = their_game::Game { id: "game".into(), player_color, moves_san: sans.join(" ") };
    their_game::decisions(&game, 100).unwrap().pop().unwrap()
}

fn their_pair(ours: &Comparison) -> their_engine::MoveEvaluation {
    their_engine::MoveEvaluation::new(translate(ours.best.clone()), translate(ours.played.clone()))
}

fn evaluation(rng: &mut Rng, line: &[Move], around: i32, nodes: u64) -> Evaluation {
    let score = match rng.u8(..14) {
        0 => Score::Mate(rng.i32(1..4)),
        1 => Score::Mate(-rng.i32(1..4)),
        _ => Score::Centipawns(around + rng.i32(-25..25)),
    };
    let mut evaluation = Evaluation::new(score, line[..rng.usize(2..4)].to_vec(), 20, nodes);
    evaluation.source = if rng.u8(..40) == 0 { Source::Cloud } else { Source::Local };
    evaluation
}

#[test]
fn grades_uncertainties_and_follow_ups_agree() {
    let (mut rng, mut seen) = (Rng::with_seed(4), HashSet::new());
    for opening in ["e4 e5", "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7"] {
        let position = Position::from_moves(&moves(opening)).unwrap();
        let [best, answer, other] = ["d2d4 d7d6 c2c3", "b1c3 h7h6 d2d3", "h2h3 h7h6 d2d3"]
            .map(|line| line.split(' ').map(|mv| mv.parse().unwrap()).collect::<Vec<Move>>());
        let their_position = their_decision(&position, best[0]).position;
        for _ in 0..4_000 {
            let (level, loss) =
                (rng.choice([0, 680]).unwrap(), rng.choice([-70, 0, 25, 50, 105]).unwrap());
            let pair = |rng: &mut Rng, line: &[Move], nodes| {
                let (best, played) = (
                    evaluation(rng, &best, level, nodes),
                    evaluation(rng, line, level - loss, nodes),
                );
                Comparison::new(if rng.u8(..10) == 0 { played.clone() } else { best }, played)
            };
            let (earlier_line, later_nodes) =
                (if rng.u8(..50) == 0 { &other } else { &answer }, rng.u64(1..6));
            let (previous, current) =
                (pair(&mut rng, earlier_line, 1), pair(&mut rng, &answer, later_nodes));
            let mut ours = Exercise::new(
                position.clone(),
                current.best.clone(),
                &Policy::reference(),
                &EngineIdentity::new(""),
            );
            ours.objective = rng
                .choice([
                    Objective::BestMove,
                    Objective::BestMove,
                    Objective::AvoidMate,
                    Objective::FindMate,
                ])
                .unwrap();
            ours.confidence =
                from_value(json!(rng.choice(["inconclusive", "unverified", "confirmed"]))).unwrap();
            ours.minimum_loss = ours.minimum_loss.filter(|_| rng.u8(..8) > 0);
            let exercise = theirs::Exercise {
                position: their_position.clone(),
                best: translate(ours.best.clone()),
                acceptable_loss: 0.02,
                minimum_loss: ours.minimum_loss.map(|_| 0.05),
                opening_threshold: Some(Default::default()),
                confidence: from_value(json!(ours.confidence)).unwrap(),
                objective: from_value(json!(ours.objective)).unwrap(),
            };
            let their_evidence = theirs::Evidence::Verification {
                current: their_pair(&current),
                previous: their_pair(&previous),
            };
            let (played, uci) = (current.played.clone(), answer[0].to_string());
            let evidence = Evidence::Verification { current, previous };
            let cause =
                format!("{:?}", theirs::assess(&exercise, their_evidence.clone()).uncertainty)
                    .replace("Submitted", "");
            assert_eq!(
                format!("{:?}", ours.assess(evidence.clone()).uncertainty),
                cause,
                "{evidence:?}"
            );
            seen.insert(cause);
            for (our, their) in [
                (
                    ours.grade(answer[0], played.clone()),
                    theirs::grade(&exercise, &uci, translate(played)),
                ),
                (
                    ours.grade_with(answer[0], evidence),
                    theirs::grade_with_evidence(&exercise, &uci, their_evidence),
                ),
            ] {
                assert_eq!(our.is_ok(), their.is_ok());
                let (Ok(our), Ok(their)) = (our, their) else { continue };
                let next = theirs::follow_up(&their_position, &their)
                    .unwrap()
                    .map(|next| next.position.key);
                assert_eq!(
                    json!([
                        our.grade,
                        our.verdict.comparison.confidence,
                        ours.position_after(&our).map(|next| next.key())
                    ]),
                    json!([their.grade, their.confidence, next]),
                    "{ours:?} {our:?}"
                );
                seen.insert(format!("{:?}", our.grade));
            }
        }
    }
    // Four grades, no uncertainty, and all its causes but an inherited one.
    assert_eq!(seen.len(), 12, "{seen:?}");
}

/// White stands well and Black badly, with noise. Some moves lose much, and the best move is often an offer.
fn offering(position: &Position, only: Option<Move>, nodes: u64) -> Evaluation {
    let (mut steady, mut noise) =
        (rng_for((position.moves(), only)), rng_for((position.moves(), only, nodes)));
    let mut board = position.board().clone();
    let favourite = steady
        .choice(tabiya_coach::candidate_offers(position))
        .or(steady.choice(board.legal_moves()));
    let mut line = vec![only.or(favourite).unwrap()];
    board.play(line[0]).unwrap();
    line.extend(steady.choice(board.legal_moves()));
    let loss = only.map_or(0, |_| steady.choice([0, 5, 400]).unwrap());
    let score = position.board().turn().pick(100, -100) - loss
        + if noise.u8(..9) == 0 { noise.i32(-40..40) } else { 0 };
    Evaluation::new(Score::Centipawns(score), line, 20, nodes)
}

fn findings(scan: &Scan) -> Value {
    scan.sacrifices
        .iter()
        .map(|found| json!([found.offer, found.piece, found.is_trap, found.capture.line]))
        .collect()
}

#[test]
fn scans_agree_and_keep_within_their_bounds() {
    let policy = Policy::reference();
    let their_policy = their_policy(&policy);
    let profiles =
        [10, 20].map(|nodes| their_engine::EngineProfile { nodes, ..their_policy.engine.clone() });
    let (mut sacrifices, mut traps, mut missed) = (0, 0, 0);
    for (game, _) in random_games(12, 60) {
        for decision in tabiya_coach::decisions(&game.moves, Color::White, &policy).unwrap() {
            let Decision { position, played } = &decision;
            let their_decision = their_decision(position, *played);
            let (engine, mut adapter) = (Scripted::new(offering), Adapter::new(offering));
            let searches = || std::mem::take(&mut *engine.requests.lock().unwrap()).len();

            let ours = block_on(scan_position(&engine, position, [10, 20])).unwrap();
            let expected = block_on(tactics::scan_position(
                &their_decision.position,
                profiles.clone(),
                &mut adapter,
            ))
            .unwrap();
            let found = expected
                .opportunities
                .iter()
                .map(|it| json!([it.move_uci, it.piece, it.motifs.len() == 2, it.capture.line]));
            assert_eq!(
                (json!(ours.candidates), findings(&ours)),
                (json!(expected.candidate_moves), found.collect())
            );
            let bound = if ours.candidates.is_empty() { 0 } else { 2 + 6 * ours.candidates.len() };
            assert!(searches() <= bound);
            sacrifices += ours.sacrifices.len();
            traps += ours.sacrifices.iter().filter(|found| found.is_trap).count();

            let observed = block_on(analyze_decisions(&engine, &policy, vec![decision.clone()]))
                .unwrap()
                .remove(0);
            if observed.is_lesson {
                searches();
                let ours = block_on(scan_mistake(&engine, &decision, &observed.verdict, [10, 20]))
                    .unwrap();
                let observed = block_on(chess_coach::analysis::analyze_decisions(
                    &[their_decision],
                    &their_policy,
                    &mut adapter,
                ))
                .unwrap();
                let expected =
                    block_on(tactics::scan(&observed[0], profiles.clone(), &mut adapter)).unwrap();
                let found = expected.opportunities.iter().map(|it| {
                    json!([it.move_uci, it.piece, it.motifs.len() == 2, it.capture.line])
                });
                assert_eq!(findings(&ours), found.collect::<Value>());
                assert_eq!(
                    !ours.candidates.is_empty(),
                    tactics::is_candidate(&observed[0]).unwrap()
                );
                assert!(searches() <= 8);
                missed += ours.sacrifices.len();
            }
        }
    }
    assert!(sacrifices > traps && traps > 0 && missed > 0, "{sacrifices} {traps} {missed}");
}

#[test]
fn a_level_offer_counts_however_much_better_the_best_move_is() {
    let position = Position::from_moves(&moves("e4 e5 Bc4 Nc6")).unwrap();
    let engine = Scripted::new(|position: &Position, only: Option<Move>, nodes| {
        let (score, line) =
            match (position.board().turn(), only.map(|mv| mv.to_string()).as_deref()) {
                (Color::White, None) => (if nodes == 1 { 460 } else { 400 }, "g1f3"),
                (Color::White, Some("c4f7")) => (0, "c4f7"),
                (Color::White, Some(_)) => {
                    return Evaluation::new(
                        Score::Centipawns(-300),
                        only.into_iter().collect(),
                        9,
                        nodes,
                    );
                }
                (Color::Black, _) => (0, "e8f7 d1h5"),
            };
        Evaluation::new(
            Score::Centipawns(score),
            line.split(' ').map(|mv| mv.parse().unwrap()).collect(),
            9,
            nodes,
        )
    });
    let scan = block_on(scan_position(&engine, &position, [1, 2])).unwrap();
    assert_eq!(json!(scan.candidates), json!(["b1a3", "c4a6", "c4e6", "c4f7"]));
    assert_eq!(findings(&scan), json!([["c4f7", "bishop", false, ["e8f7", "d1h5"]]]));
    assert_eq!(scan.sacrifices[0].advantage_given_up_cp, Some(400));
}
