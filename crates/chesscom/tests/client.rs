//! The client against loopback servers that behave as Chess.com's rules say.

#[path = "../../../fixtures/server.rs"]
mod server;

use std::time::Duration;

use server::{Reply, Server, reply};
use tabiya_chesscom::{Client, Error, Month, Settings};

const PAUSE: Duration = Duration::from_millis(200);

fn client(server: &Server) -> Client {
    let mut settings = Settings::default();
    (settings.url, settings.pause) = (server.url.clone(), PAUSE);
    Client::new(settings).unwrap()
}

#[tokio::test]
async fn archives_are_fetched_from_our_own_base_and_only_if_changed() {
    let server =
        Server::start(|request, _| match (&*request.path, request.headers.get("if-none-match")) {
            ("/pub/player/someone/games/archives", _) => {
                reply(200, r#"{"archives":["https://elsewhere.invalid/games/2024/03"]}"#)
            }
            ("/pub/player/someone/games/2024/03", None) => Reply {
                headers: "ETag: \"v1\"\r\n".into(),
                ..reply(200, r#"{"games":[{"a":1},{}]}"#)
            },
            (_, tag) => reply(if tag.is_some_and(|tag| tag == "\"v1\"") { 304 } else { 400 }, ""),
        });
    let (client, march) = (client(&server), Month { year: 2024, month: 3 });
    assert_eq!(client.months("SomeOne").await.unwrap(), [march]);
    let archive = client.archive("SomeOne", march, None).await.unwrap().unwrap();
    assert_eq!(archive.games, [r#"{"a":1}"#, "{}"]);
    assert_eq!(client.archive("SomeOne", march, archive.tag.as_deref()).await.unwrap(), None);
    assert!(server.requests()[0].headers["user-agent"].contains("(contact: https://"));
}

#[tokio::test]
async fn passing_faults_are_waited_out_and_others_named() {
    let server = Server::start(|_, earlier| match earlier {
        0 => reply(429, ""),
        1 => Reply { breaks: true, ..reply(200, r#"{"archives":"#) },
        2 => reply(200, r#"{"archives":[]}"#),
        3 => reply(404, r#"{"code":0,"message":"User not found"}"#),
        _ => reply(403, "<html>"),
    });
    let client = client(&server);
    assert_eq!(client.months("me").await.unwrap(), []);
    assert!(server.requests()[1].at - server.requests()[0].at >= PAUSE);
    assert!(matches!(client.months("me").await, Err(Error::NotFound(_))));
    assert!(matches!(client.months("me").await, Err(Error::Refused(403))));
    assert!(matches!(client.months("a/b").await, Err(Error::Invalid(_))));
}
