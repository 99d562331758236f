use std::time::Duration;

use futures_executor::block_on;
use futures_util::FutureExt;
use tabiya_analysis::{Engine, EngineError, Evaluation, Limit, Score, SearchRequest};
use tabiya_board::{Board, Position};
use tabiya_search::{BuiltinEngine, Limits, Options, Searcher, Signals};

use crate::{position, search};

fn ask(request: &SearchRequest) -> Vec<Evaluation> {
    block_on(BuiltinEngine::new(1, &Options::default()).unwrap().search(request)).unwrap()
}

#[test]
fn mates_are_found_and_counted_for_the_mover() {
    for (fen, mv, score) in [
        ("6k1/5ppp/8/7q/8/8/4BPPP/1R4K1 w - - 0 1", "b1b8", Score::Mate(1)),
        // The smothered mate.
        ("5rk1/5Npp/4Q3/8/8/8/6K1/8 w - - 0 1", "f7h6", Score::Mate(3)),
        ("7k/8/6K1/8/8/8/8/R7 b - - 0 1", "h8g8", Score::Mate(-1)),
        // Only a knight mates.
        ("6nb/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", "f7f8n", Score::Mate(1)),
    ] {
        let best = &ask(&SearchRequest::new(position(fen), Limit::Nodes(100_000)))[0];
        assert_eq!((best.line[0].to_string().as_str(), best.score), (mv, score), "{fen}");
    }
}

#[test]
fn a_search_for_mate_sees_zugzwang_and_ends_if_there_is_none() {
    let solve = |fen, moves| {
        let mut limits = Limits::default();
        limits.mate = Some(moves);
        Searcher::default()
            .search(&position(fen), &limits, &Signals::default(), |_| {})
            .unwrap()
            .lines
            .remove(0)
    };
    let morphy = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
    assert_eq!(
        (solve(morphy, 2).moves[0].to_string(), solve(morphy, 2).score),
        ("a1a6".into(), Score::Mate(2))
    );
    assert!(!solve(morphy, 1).score.mates());
}

#[test]
fn draws_by_rule_are_seen() {
    let score =
        |position: &Position| search(&mut Searcher::default(), position, 20_000).lines[0].score;
    let mut game = position("6k1/8/8/8/8/8/8/Q5K1 w - - 0 1");
    for (ply, mv) in "g1h1 g8h7 h1g1 h7g8 g1h1 g8h7 h1g1".split(' ').enumerate() {
        game.play(mv.parse().unwrap()).unwrap();
        // Coming back to a position once is no draw.
        assert!(ply != 2 || score(&game) < Score::Centipawns(-500));
    }
    assert_eq!(score(&game), Score::Centipawns(0));
    assert_eq!(score(&position("6k1/8/8/8/8/8/8/Q5K1 w - - 99 90")), Score::Centipawns(0));
    assert_eq!(score(&position("6k1/8/6K1/8/8/8/8/Q7 w - - 99 90")), Score::Mate(1));
}

#[test]
fn a_request_always_gets_the_same_answer_within_its_nodes() {
    let engine = BuiltinEngine::new(1, &Options::default()).unwrap();
    let request = SearchRequest::new(Position::default(), Limit::Nodes(30_000));
    block_on(engine.search(&SearchRequest::new(Position::default(), Limit::Depth(9)))).unwrap();
    let answer = block_on(engine.search(&request)).unwrap();
    assert_eq!(answer, ask(&request));
    assert!((30_000..30_010).contains(&answer[0].nodes));
}

#[test]
fn random_requests_get_distinct_sorted_legal_lines_from_their_root_moves() {
    let mut rng = fastrand::Rng::with_seed(1);
    let engine = BuiltinEngine::new(1, &Options::default()).unwrap();
    for start in
        [Board::default(), "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb -".parse().unwrap()]
            .iter()
            .cycle()
            .take(4)
    {
        let mut game = Position::from(start.clone());
        while let Some(next) =
            rng.choice(game.board().legal_moves()).filter(|_| game.moves().len() < 150)
        {
            let root_moves =
                game.board().legal_moves().into_iter().filter(|&mv| mv == next || rng.bool());
            let request =
                SearchRequest::new(game.clone(), Limit::Nodes(1 + game.moves().len() as u64 * 9))
                    .only(root_moves)
                    .with_lines(3);
            let lines = block_on(engine.search(&request)).unwrap();
            let firsts: std::collections::HashSet<_> =
                lines.iter().map(|line| line.line[0]).collect();
            assert_eq!(firsts.len(), request.root_moves.len().min(3));
            assert!(firsts.iter().all(|mv| request.root_moves.contains(mv)));
            assert!(lines.is_sorted_by(|a, b| a.score >= b.score));
            assert!(lines.iter().all(|line| game.board().line_san(&line.line).is_ok()));
            game.play(next).unwrap();
        }
    }
}

#[test]
fn an_endless_search_ends_when_dropped_or_timed_out() {
    let engine = BuiltinEngine::new(1, &Options::default()).unwrap();
    let endless = SearchRequest::new(Position::default(), Limit::Nodes(u64::MAX));
    assert!(engine.search(&endless).now_or_never().is_none());
    let late = block_on(engine.search(&endless.with_timeout(Duration::from_millis(20))));
    assert!(matches!(late, Err(EngineError::Timeout(_))));
}

#[test]
fn threads_and_the_barest_settings_still_find_the_mate() {
    for (threads, hash_mb, quiescence_depth) in [(4, 16, 8), (1, 0, 0)] {
        let (mut searcher, mut options) = (Searcher::default(), Options::default());
        (options.threads, options.hash_mb, options.quiescence_depth) =
            (threads, hash_mb, quiescence_depth);
        searcher.configure(options).unwrap();
        let report =
            search(&mut searcher, &position("5rk1/5Npp/4Q3/8/8/8/6K1/8 w - - 0 1"), 300_000);
        assert_eq!(report.lines[0].score, Score::Mate(3));
    }
}
