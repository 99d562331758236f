//! The replies that Lichess publishes as examples.

use super::*;

fn serving(file: &str) -> Client {
    let path = format!("{}/data/lichess-replies/{file}", std::env::var("TABIYA_SHARED").unwrap());
    let body = std::fs::read_to_string(path).unwrap();
    client(&Server::start(move |_, _| reply(200, &body)))
}

#[tokio::test]
#[ignore = "needs the real test data"]
async fn the_published_replies_are_read() {
    let slav = after("d4 d5 c4 c6 cxd5");
    let lichess =
        look_up(&serving("explorer-lichess.json"), Database::Lichess, &slav).await.unwrap();
    let listed: u64 = lichess.moves.iter().map(|found| found.results.games()).sum();
    assert_eq!((lichess.results.games(), lichess.moves.len(), listed), (10_012_361, 12, 9_998_741));
    let masters =
        look_up(&serving("explorer-masters.json"), Database::Masters, &slav).await.unwrap();
    assert_eq!(masters.moves[0].mv.to_string(), "c6d5");
    let player = look_up(
        &serving("explorer-player.ndjson"),
        Database::Player("me".into(), Color::White),
        &after("d4 d5"),
    )
    .await;
    assert_eq!(player.unwrap().moves[0].results.games(), 656);

    let cloud =
        serving("cloud-eval.json").cloud_evaluations(&after("e4 e5 Nf3 Nc6 Bb5 h6")).await.unwrap();
    assert_eq!(
        cloud.iter().map(|line| (line.score, line.depth)).collect::<Vec<_>>(),
        [41, 39, 37].map(|cp| (Score::Centipawns(cp), 29))
    );
    let game =
        serving("games-user.ndjson").games("me", 0).await.unwrap().next().await.unwrap().unwrap();
    assert_eq!((game.created_at, game.is_finished), (1_783_377_244_194, true));
    assert!(tabiya_lichess::parse_game(&game.json).unwrap().moves().count() > 48);
}
