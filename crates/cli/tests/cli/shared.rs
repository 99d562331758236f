//! Real exports and books, with the counts that their sources give.

use std::{collections::BTreeSet, env, fs, process::Command};

use crate::{Scratch, counts};

fn data(name: &str) -> Vec<u8> {
    fs::read(format!("{}/data/{name}", env::var("TABIYA_SHARED").unwrap())).unwrap()
}

#[test]
#[ignore = "needs TABIYA_SHARED"]
fn real_exports_import_whole() {
    let files = [
        ("lichess-player_a.pgn", [2_110, 2_110, 0, 0]),
        ("chesscom-player_a.pgn", [1_790, 1_790, 0, 0]),
        ("lichess-player_b.pgn", [392, 392, 0, 0]),
        ("lichess-player_b.ndjson", [393, 1, 392, 0]),
        ("chesscom-player_b-archive.json", [145, 145, 0, 0]),
        ("lichess-player_c.pgn", [3_970, 3_967, 0, 3]),
        ("lichess-player_d.ndjson", [2_907, 2_907, 0, 0]),
    ];
    files.into_iter().fold(Scratch::new(), |scratch, (name, expected)| {
        let scratch = scratch.with("export", data(&format!("games/{name}")));
        let result = scratch.json("import export");
        assert_eq!(counts(&result), expected, "{name}");
        assert!(name.contains(result["player"].as_str().unwrap()));
        scratch
    });
}

#[test]
#[ignore = "needs TABIYA_SHARED, PolyGlot and python-chess"]
fn books_match_polyglots_and_python_chess_reads_them() {
    let games = zstd::decode_all(&data("games/corpus-lichess-2018-bands.pgn.zst")[..]).unwrap();
    let scratch =
        Scratch::new().with("a.pgn", games).with("real.bin", data("polyglot/pychess-book.bin"));
    let run = |program, arguments: &[&str]| {
        let output =
            Command::new(program).args(arguments).current_dir(&scratch.0).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    scratch.run("book build a.pgn -o ours.bin --min-percent 0 --drop-losers", 0);
    run(
        "polyglot",
        &["make-book", "-pgn", "a.pgn", "-bin", "theirs.bin", "-max-ply", "20", "-min-game", "3"],
    );
    let [ours, theirs] = ["ours.bin", "theirs.bin"].map(|name| {
        let bytes = fs::read(scratch.0.path().join(name)).unwrap();
        // PolyGlot keeps a header under the key zero.
        bytes
            .chunks(16)
            .filter(|entry| entry[..8] != [0; 8])
            .map(|entry| entry[..10].to_vec())
            .collect::<BTreeSet<_>>()
    });
    assert!(ours.len() > 1_000);
    assert_eq!(ours.symmetric_difference(&theirs).count(), 0);

    let list = "import sys, chess, chess.polyglot as p\nfor e in p.open_reader(sys.argv[1]).find_all(chess.Board(), minimum_weight=0): print(e.move, e.weight)";
    for book in ["ours.bin", "real.bin"] {
        let probed = scratch.json(&format!("book probe {book}"));
        let moves = probed["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|found| format!("{} {}", found["move"].as_str().unwrap(), found["weight"]));
        let expected: BTreeSet<_> =
            run("python3", &["-c", list, book]).lines().map(String::from).collect();
        assert!(expected.len() > 3 && moves.collect::<BTreeSet<_>>() == expected, "{book}");
    }
}

#[test]
#[ignore = "needs the real test data"]
fn parameters_fitted_to_a_real_log_are_adopted_once() {
    let log = std::env::var("TABIYA_SHARED").unwrap() + "/data/fsrs/review-log.csv";
    let scratch = Scratch::new().with("log.csv", std::fs::read(log).unwrap());
    let [first, second] = [(); 2].map(|()| scratch.json("drill --optimize log.csv"));
    assert_eq!([&first["adopted"], &second["adopted"]], [true, false], "{first}");
    assert_eq!(second["fit"]["loss_before"], first["fit"]["loss_after"]);
    scratch.run("drill --reset-parameters", 0);
    assert_eq!(scratch.json("drill --optimize log.csv"), first);
}

#[test]
#[ignore = "needs TABIYA_SHARED"]
fn real_repertoires_come_back_from_their_export() {
    // Study trees and model games, as SOURCES.md counts them.
    for (name, chapters, games) in
        [("black-french", 21, 59), ("white-smith-morra", 12, 27), ("both-colours-one-tree", 1, 0)]
    {
        let scratch = Scratch::new().with("in.pgn", data(&format!("repertoires/{name}.pgn")));
        let contents = scratch.json("repertoire import in.pgn");
        assert_eq!([&contents["chapters"], &contents["model_games"]], [chapters, games]);
        round_trip(&scratch);
    }
    let scratch = Scratch::new().with("in.pgn", data("games/lichess-player_c.pgn"));
    scratch.run("import in.pgn", 0);
    round_trip(&scratch);
}

fn round_trip(scratch: &Scratch) {
    scratch.run("repertoire export -o out.pgn", 0);
    scratch.run("repertoire import out.pgn --data copy", 0);
    let [original, copy] =
        ["", " --data copy"].map(|flags| crate::repertoire::accepted_moves(scratch, flags));
    assert!(original.len() > 200 && original == copy);
    assert!(scratch.run("repertoire export --data copy", 0).0 == scratch.read("out.pgn"));
}
