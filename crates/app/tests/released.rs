//! A stored repertoire must mean the same in every later release.

use tabiya_app::{Repertoire, Sparring};
use tabiya_board::Color;
use tabiya_repertoire::{ChangeKind::*, Outcome};
use tabiya_store::{Library, Player};

#[test]
fn a_library_in_format_2_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let old = rusqlite::Connection::open(folder.path().join("library.db")).unwrap();
    old.execute_batch(include_str!("../../store/tests/library-2.sql")).unwrap();
    drop(old);

    let library = Library::open(folder.path()).unwrap();
    let repertoire = Repertoire::open(&library, &Player::default(), 1_800_000_000).unwrap();
    let (book, player) = (repertoire.book(), repertoire.player());
    let kinds: Vec<_> = book.changes().iter().map(|change| change.kind).collect();
    assert_eq!(
        kinds,
        [Confirm, Confirm, Confirm, Challenge, Promote, Reverse, Adopt, Adopt, Pin, Pin, Retire]
    );
    assert_eq!(
        (book.challenges()[0].outcome, book.settings().audit_depth),
        (Some(Outcome::Promoted), 4)
    );
    let pgn = repertoire.to_pgn(&Color::ALL).unwrap();
    assert!(
        ["e5", "2. Nf3", "2. c3 { Alapin }", "e6 { The French. } 2. d4 d5"]
            .iter()
            .all(|part| pgn.contains(part)),
        "{pgn}"
    );
    assert_eq!(book.nodes().iter().filter(|node| node.is_dropped).count(), 1);

    let [stored] = &library.cards(player).unwrap()[..] else { panic!() };
    assert!(stored.card.from_book && stored.state.reviews == 1);
    let game = Sparring::latest(&library, player).unwrap().unwrap();
    assert_eq!((game.end.unwrap().rating, repertoire.games().len()), (1484.0, 6));
}
