use serde_json::json;

use crate::Scratch;

#[test]
fn a_built_book_can_be_probed() {
    let scratch = Scratch::new().with("a.pgn", "1. e4 e5 *\n1. e4 c5 *\n1. d4 *\n1. e5 *");
    let (_, warning) = scratch.run("book build a.pgn -o b.bin --min-games 1 --max-plies 1", 0);
    assert!(warning.contains("a.pgn: game 4, line 4"));
    assert_eq!(
        scratch.json("book probe b.bin"),
        json!({"moves": [{"move": "e2e4", "weight": 65535}, {"move": "d2d4", "weight": 32767}]})
    );
    assert_eq!(
        scratch
            .json("book probe b.bin --fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR~b~KQkq~-"),
        json!({"moves": []})
    );
    assert!(scratch.run("book probe a.pgn", 1).1.contains("a.pgn: it is not a Polyglot book"));
}
