//! What each release stored must open, whole, in this one.

use tabiya_analysis::{EngineIdentity, Score};
use tabiya_board::{Color, Position};
use tabiya_pgn::{GameResult, Speed};
use tabiya_store::Library;

#[test]
fn a_library_in_format_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let old = rusqlite::Connection::open(folder.path().join("library.db")).unwrap();
    old.execute_batch(include_str!("library-1.sql")).unwrap();
    drop(old);

    let library = Library::open(folder.path()).unwrap();
    let [player] = &library.players().unwrap()[..] else { panic!() };
    let [game] = &library.games(player).unwrap()[..] else { panic!() };
    assert_eq!(
        (game.color, game.rating, game.played_at),
        (Color::White, Some(900), Some(1_711_324_800))
    );
    assert_eq!(
        (game.result, game.speed),
        (Some(GameResult::Win(Color::Black)), Some(Speed::Blitz))
    );
    assert!(library.pgn(game.id).unwrap().unwrap().contains("[%clk 0:05:00]"));
    assert_eq!(library.kept(player).unwrap(), [(Position::default().key(), game.moves[0])]);

    let mut evidence = Vec::new();
    let engine = EngineIdentity::new("Tabiya 0.1.0 net 2daf");
    library
        .read_evidence(&engine, |subject, nodes, found| {
            evidence.push((subject.played, nodes, found.played.score))
        })
        .unwrap();
    assert_eq!(evidence, [500, 1_000].map(|nodes| (game.moves[2], nodes, Score::Mate(-1))));
}

#[test]
fn several_writers_can_create_and_share_a_library() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let path = folder.path();
            scope.spawn(move || {
                Library::open(path).unwrap().remember_player(&[name].into_iter().collect()).unwrap()
            });
        }
    });
    assert_eq!(Library::open(folder.path()).unwrap().players().unwrap().len(), 4);
}
