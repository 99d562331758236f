use crate::with_sample;

#[test]
#[ignore = "needs Stockfish"]
fn stockfish_is_found_and_sees_the_samples_worst_habit() {
    let report =
        with_sample().json("coach games.pgn --all --nodes 2k,6k --full-moves 5 --color black");
    assert!(report["engine"].as_str().unwrap().starts_with("Stockfish"));
    assert!(
        report["weaknesses"].as_array().unwrap()[..3]
            .iter()
            .any(|finding| finding["played"] == "c6b5")
    );
}
