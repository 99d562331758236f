//! Real files, with the counts that their sources give.

use std::{env, fs, path::Path};

use tabiya_pgn::{ErrorKind, Reader};

use crate::{read, size};

fn file(name: &str) -> Vec<u8> {
    fs::read(Path::new(&env::var("TABIYA_SHARED").unwrap()).join(format!("data/{name}.pgn")))
        .unwrap()
}

#[test]
#[ignore = "needs TABIYA_SHARED"]
fn every_quirky_file_is_read_whole_and_round_trips() {
    let quirks = "arrows-cal-csl 1 chess960-cutechess 4 chess960-mainz 20 chessbase-8bit-crlf-dortmund 347
        chessbase-annotated-linares 42 chessbase-empty-line 1 engine-comments 1 eol-comments-wcc2023 3
        from-fen-mate-in-2 166 from-fen-mate-in-3 375 headers-and-moves-on-the-same-line 3 leading-whitespace 4
        lichess-study-arrows 18 lichess-study-variations 39 null-move-z0 1 null-moves-in-variations 1
        plain-kasparov-deep-blue 6 scid-latin1 1 scid-utf8 1 twic 110 uci-moves 1 utf8-bom-crlf-morphy 211 utf8-bom 2
        variant-antichess 2 variant-crazyhouse-lichess 1
        ../repertoires/black-french 94 ../repertoires/white-smith-morra 44 ../repertoires/both-colours-one-tree 1";
    for pair in quirks.split_whitespace().collect::<Vec<_>>().chunks(2) {
        let (name, text) = (pair[0], file(&format!("pgn-quirks/{}", pair[0])));
        let games: Vec<_> = Reader::new(&text[..]).collect();
        assert_eq!(games.len().to_string(), pair[1], "{name}");
        for game in games {
            match game {
                Ok(game) => assert!(
                    read(game.to_pgn().unwrap()) == [game.clone()],
                    "{name}: {:?}",
                    game.tags
                ),
                Err(error) => {
                    assert!(matches!(error.kind, ErrorKind::Variant { .. }), "{name}: {error}")
                }
            }
        }
    }
    assert_eq!(size(&read(file("repertoires/both-colours-one-tree"))[0].line), 547);
}
