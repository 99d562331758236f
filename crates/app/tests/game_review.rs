//! A game's review, against Lichess's own figures and figures worked out by hand.

use tabiya_app::GameReview;
use tabiya_coach::Severity;

fn review(pgn: &str) -> GameReview {
    GameReview::of(&tabiya_pgn::Reader::new(pgn.as_bytes()).next().unwrap().unwrap()).unwrap()
}

#[test]
fn times_allow_for_the_increment_and_a_mate_needs_no_score() {
    let found = review(
        "[TimeControl \"60+2\"]\n1. f3 {[%eval -0.6] [%clk 0:01:00]} e5 {[%eval -0.6] [%clk 0:01:00]} \
         2. g4 {[%eval #-1] [%clk 0:00:55]} Qh4# {[%clk 0:01:01]} 0-1",
    );
    let plies: Vec<_> = found.plies.iter().map(|ply| (ply.seconds, ply.severity)).collect();
    assert_eq!(
        plies,
        [
            (None, Some(Severity::Inaccuracy)),
            (None, None),
            (Some(7.0), Some(Severity::Blunder)),
            (Some(1.0), None)
        ]
    );
    assert_eq!(found.phases[0].accuracy[1].map(f64::round), Some(100.0));
    assert!(!review("1. e4 {[%eval 0.2]} e5 *").scored);
}

mod shared {
    use serde_json::Value;

    use super::*;

    #[test]
    #[ignore = "needs TABIYA_SHARED"]
    fn accuracy_marks_and_phases_are_those_of_lichess() {
        let path = format!(
            "{}/data/lichess-replies/game-analysed.json",
            std::env::var("TABIYA_SHARED").unwrap()
        );
        let key: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let plies =
            key["moves"].as_str().unwrap().split(' ').zip(key["analysis"].as_array().unwrap());
        let pgn: String = plies
            .clone()
            .map(|(san, judged)| {
                format!("{san} {{[%eval {}]}} ", judged["eval"].as_f64().unwrap() / 100.0)
            })
            .collect();
        let found = review(&format!("1. {pgn}*"));
        for (ply, (_, judged)) in found.plies.iter().zip(plies) {
            assert_eq!(
                ply.severity.map(|severity| format!("{severity:?}")).as_deref(),
                judged["judgment"]["name"].as_str()
            );
        }
        let accuracy =
            ["white", "black"].map(|side| key["players"][side]["analysis"]["accuracy"].as_f64());
        assert_eq!(found.phases[0].accuracy.map(|found| found.map(f64::round)), accuracy);
        // The figures of the script that was checked against Lichess.
        assert_eq!(
            found.phases[0].accuracy.map(|found| format!("{:.2}", found.unwrap())),
            ["89.65", "90.11"]
        );
        assert_eq!(
            [&key["division"]["middle"], &key["division"]["end"]],
            [found.phases[2].first_ply, found.phases[3].first_ply]
        );
    }
}
