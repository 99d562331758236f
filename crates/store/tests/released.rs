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

    let [stored] = &library.cards(player).unwrap()[..] else { panic!() };
    assert_eq!(
        (stored.card.mistake, stored.state.lapses, stored.state.due_at),
        (game.moves[2], 1, 1_800_086_400)
    );
    assert_eq!(
        library
            .scheduler()
            .unwrap()
            .rebuild(&stored.state, &stored.reviews(), None)
            .unwrap()
            .memory,
        stored.state.memory
    );
    assert_eq!(library.analysis().unwrap().unwrap().1.confirmation_nodes, 1_000);
    assert_eq!(library.inbox_start(player).unwrap(), game.played_at);
    assert_eq!(library.book_events(player, Default::default()).unwrap().0.len(), 1);
    assert_eq!(library.accounts().unwrap()[0].next, 1_711_324_800_001);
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
