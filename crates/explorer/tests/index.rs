//! Indexes of small inputs, and of a real month against shakmaty.

use std::{fs, io::Read};

use futures_executor::block_on;
use tabiya_board::{Board, Position};
use tabiya_explorer::{Explorer, Filter, GameTree, Index, IndexBuilder, Statistics};
use tabiya_pgn::{Reader, Speed};
use tempfile::NamedTempFile;

fn build(pgn: impl Read + Send, min_games: u64) -> (Index, NamedTempFile) {
    let (mut builder, file) =
        (IndexBuilder::new(50, &std::env::temp_dir()), NamedTempFile::new().unwrap());
    builder.add_pgn(pgn).unwrap();
    builder.write(&file, min_games).unwrap();
    (Index::open(file.path()).unwrap(), file)
}

fn after(line: &str) -> Board {
    let mut position = Position::default();
    for san in line.split_whitespace() {
        position.play_san(san).unwrap();
    }
    position.board().clone()
}

fn text(found: &Statistics) -> String {
    let moves = found.moves.iter().map(|it| format!(" {}:{}", it.mv, it.results.games()));
    format!(
        "+{} ={} -{}{}",
        found.results.white,
        found.results.draws,
        found.results.black,
        moves.collect::<String>()
    )
}

#[test]
fn a_game_counts_once_across_transpositions_and_repetitions() {
    let pgn = "1. d4 e6 2. c4 Nf6 3. Nf3 d5 4. Nc3 1-0  1. Nf3 d5 2. d4 Nf6 3. c4 e6 0-1  1. a3 *
               1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 e5 6. Nf3 Nc6 7. Bc4 Bc5 8. O-O 1/2-1/2";
    let ((index, _file), mut tree) = (build(pgn.as_bytes(), 1), GameTree::new(""));
    assert_eq!(
        Reader::new(pgn.as_bytes()).filter(|game| tree.add(game.as_ref().unwrap())).count(),
        3
    );
    for (line, expected) in [
        ("", "+1 =1 -1 g1f3:2 d2d4:1 e2e4:1"),
        ("d4 e6 c4 Nf6 Nf3 d5", "+1 =0 -1 b1c3:1"),
        ("e4 e5 Nf3 Nc6 Bc4 Bc5", "+0 =1 -0 e1g1:1"),
        ("a3", "+0 =0 -0"),
    ] {
        for explorer in [&index as &dyn Explorer, &tree] {
            assert_eq!(
                text(&block_on(explorer.look_up(&after(line), &Filter::default())).unwrap()),
                expected
            );
        }
    }
    let (pruned, _file) = build(pgn.as_bytes(), 2);
    let games = |line| pruned.statistics(&after(line), &Filter::default()).unwrap().results.games();
    assert_eq!([games("Nf3"), games("d4")], [2, 0]);
}

#[test]
fn games_are_told_apart_by_mean_rating_and_speed() {
    let pgn = r#"[WhiteElo "1500"] [BlackElo "1720"] [TimeControl "180+2"] 1. e4 1-0
                 [WhiteElo "2500"] [BlackElo "2499"] [Event "World Rapid"] 1. d4 1-0
                 [White "unrated"] 1. c4 1-0"#;
    let (index, _file) = build(pgn.as_bytes(), 1);
    let found = |ratings: &[u16], speeds| {
        text(
            &index
                .statistics(
                    &Board::default(),
                    &Filter::new(ratings.iter().map(|&it| it.into()), speeds),
                )
                .unwrap(),
        )
    };
    assert_eq!(found(&[1700], &[Speed::Blitz]), "+1 =0 -0 e2e4:1");
    assert_eq!(found(&[2200], &[Speed::Rapid]), "+1 =0 -0 d2d4:1");
    assert_eq!(found(&[], &[Speed::Classical]), "+1 =0 -0 c2c4:1");
    assert_eq!(found(&[0, 1400, 2500], &[]), "+0 =0 -0");
}

/// The digest is from a Python rendering of the description on `PositionKey::digest`.
#[test]
fn format_1_is_pinned_and_other_files_are_refused() {
    let whole = [
        u128::from_be_bytes(*b"TabiyaIx\0\0\0\0\0\0\0\x01"),
        0x8363_4594_c5f1_b3dc_31c0_0111_0000_0007,
        7 << 64 | 1,
    ]
    .map(u128::to_be_bytes)
    .concat();
    let open = |bytes: &[u8]| {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        let filter = Filter::new([1600.into()], &[Speed::Blitz]);
        Index::open(file.path())
            .and_then(|index| index.statistics(&Board::default(), &filter))
            .map_or_else(|error| error.to_string(), |found| text(&found))
    };
    assert_eq!(open(&whole), "+7 =0 -0 e2e4:7");
    assert!(open(&whole[..32]).contains("cut short") && open(&whole[..47]).contains("cut short"));
    assert!(
        open(b"").contains("not an explorer index")
            && open(&[b'x'; 99]).contains("not an explorer index")
    );
    assert!(open(&[&whole[..15], &[2], &whole[16..]].concat()).contains("later release"));
}

mod shared {
    use std::collections::{BTreeMap, HashMap, HashSet};

    use shakmaty::{
        CastlingMode, Chess, EnPassantMode::Legal, Position, fen::Fen, san::SanPlus,
        zobrist::Zobrist64,
    };

    use super::*;

    /// The position before each of the first 50 plies, and the move made there.
    fn replay(movetext: &str) -> impl Iterator<Item = (Chess, Option<String>)> {
        let words = movetext
            .split('{')
            .flat_map(|part| part.rsplit('}').next().unwrap().split_whitespace());
        let sans =
            words.filter_map(|word| word.trim_end_matches(['?', '!']).parse::<SanPlus>().ok());
        sans.map(Some).chain([None]).take(50).scan(Chess::default(), |board, san| {
            let (before, mv) = (board.clone(), san.map(|san| san.san.to_move(board).unwrap()));
            mv.into_iter().for_each(|mv| board.play_unchecked(mv));
            Some((before, mv.map(|mv| mv.to_uci(CastlingMode::Standard).to_string())))
        })
    }

    #[test]
    #[ignore = "needs the real test data"]
    fn counts_equal_shakmatys_on_200_positions_of_a_real_month() {
        let path =
            std::env::var("TABIYA_SHARED").unwrap() + "/data/games/corpus-lichess-2013-01.pgn.zst";
        let pgn =
            String::from_utf8(zstd::decode_all(fs::File::open(path).unwrap()).unwrap()).unwrap();
        let games: Vec<_> =
            pgn.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('[')).collect();
        let ((index, _file), mut rng) = (build(pgn.as_bytes(), 1), fastrand::Rng::with_seed(2013));
        assert_eq!((games.len(), index.games()), (121_332, 121_332));

        let mut samples = HashMap::<Zobrist64, (Chess, [u64; 3], BTreeMap<String, u64>)>::new();
        while samples.len() < 200 {
            let plies = rng.usize(1..=50).min(rng.usize(1..=20 + samples.len() / 6));
            let (board, _) = replay(rng.choice(&games).unwrap()).take(plies).last().unwrap();
            samples.insert(board.zobrist_hash(Legal), (board, [0; 3], BTreeMap::new()));
        }
        for game in games {
            let result = ["1-0", "1/2-1/2", "0-1"]
                .iter()
                .position(|result| game.trim_end().ends_with(result))
                .unwrap();
            let (mut reached, mut played) = (HashSet::new(), HashSet::new());
            for (board, mv) in replay(game) {
                let hash = board.zobrist_hash(Legal);
                let Some((_, results, moves)) = samples.get_mut(&hash) else { continue };
                results[result] += u64::from(reached.insert(hash));
                mv.filter(|mv| played.insert((hash, mv.clone())))
                    .into_iter()
                    .for_each(|mv| *moves.entry(mv).or_default() += 1);
            }
        }
        for (board, results, moves) in samples.into_values() {
            let fen = Fen::from_position(&board, Legal).to_string();
            let ours = index.statistics(&fen.parse().unwrap(), &Filter::default()).unwrap();
            let our_moves = ours
                .moves
                .iter()
                .map(|found| (found.mv.to_string(), found.results.games()))
                .collect();
            assert_eq!(
                ([ours.results.white, ours.results.draws, ours.results.black], our_moves),
                (results, moves),
                "{fen}"
            );
        }
    }
}
