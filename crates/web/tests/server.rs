//! The guards and limits, against a server on loopback.

use std::{
    io::{Read, Write},
    net::TcpStream,
    thread::{self, JoinHandle},
};

use serde_json::Value;
use tabiya_web::{Config, Server};
use tokio::{runtime::Runtime, sync::oneshot};
use tungstenite::{Message, client::IntoClientRequest};

const TOKEN: &str = "a-token-of-some-length";

struct Running {
    address: String,
    stop: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Running {
    fn new(token: Option<&str>) -> Self {
        let (folder, runtime, (stop, stopped)) =
            (tempfile::tempdir().unwrap(), Runtime::new().unwrap(), oneshot::channel());
        let mut config = Config::new(folder.path());
        (config.token, config.engine.program) = (token.map(String::from), Some("builtin".into()));
        let server = runtime.block_on(Server::bind(config)).unwrap();
        let address = server.url().split('/').nth(2).unwrap().to_owned();
        let thread = thread::spawn(move || {
            runtime.block_on(server.run(async { stopped.await.unwrap() })).unwrap();
            drop((runtime, folder));
        });
        Self { address, stop: Some((stop, thread)) }
    }

    /// The status, and the whole response. `headers` replace the usual ones of their names.
    fn ask(&self, line: &str, headers: &[(&str, &str)], body: &str) -> (u16, String) {
        let length = body.len().to_string();
        let usual = [
            ("Host", &*self.address),
            ("Content-Length", &length),
            ("Content-Type", "application/json"),
            ("Connection", "close"),
        ];
        let headers = usual
            .iter()
            .filter(|(name, _)| headers.iter().all(|(given, _)| given != name))
            .chain(headers);
        let head: String = headers.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        stream.write_all(format!("{line} HTTP/1.1\r\n{head}\r\n{body}").as_bytes()).unwrap();
        // A refusal may close the connection on unread input.
        let _ = stream.read_to_end(&mut response);
        let response = String::from_utf8(response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn socket(&self, header: (&'static str, &str)) -> Option<tungstenite::WebSocket<TcpStream>> {
        let mut request = format!("ws://{}/api/play", self.address).into_client_request().unwrap();
        request.headers_mut().insert(header.0, header.1.parse().unwrap());
        tungstenite::client(request, TcpStream::connect(&self.address).unwrap())
            .ok()
            .map(|(socket, _)| socket)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let (stop, thread) = self.stop.take().unwrap();
        stop.send(()).unwrap();
        thread.join().unwrap();
    }
}

#[test]
fn other_sites_are_refused() {
    let server = Running::new(None);
    let own = format!("http://{}", server.address);
    for (header, is_admitted) in [
        (("Origin", &*own), true),
        (("Host", "localhost:1234"), true),
        (("Host", "[::1]"), true),
        (("Host", "rebound.example"), false),
        (("Host", "localhost.example"), false),
        (("Host", "127.0.0.1.example"), false),
        (("Origin", "https://other.example"), false),
        (("Origin", "http://127.0.0.1:1"), false),
        (("Origin", "null"), false),
        (("Sec-Fetch-Site", "cross-site"), false),
    ] {
        let expected = if is_admitted { 200 } else { 403 };
        assert_eq!(server.ask("GET /api/status", &[header], "").0, expected, "{header:?}");
        assert_eq!(
            server.ask("POST /api/analysis", &[header], r#"{"running":false}"#).0,
            expected,
            "{header:?}"
        );
        assert_eq!(server.socket(header).is_some(), is_admitted, "{header:?}");
    }
    assert!(
        server
            .ask("GET /", &[], "")
            .1
            .contains("content-security-policy: default-src 'none'; script-src 'self';")
    );
}

#[test]
fn a_token_is_needed_everywhere_once_there_is_one() {
    let server = Running::new(Some(TOKEN));
    let (cookie, bearer) = (format!("a=b; tabiya_token={TOKEN}"), format!("Bearer {TOKEN}"));
    for line in ["GET /", "GET /main.js", "GET /api/status", "GET /?token=a-token-of-some-lengtH"] {
        assert_eq!(server.ask(line, &[("Cookie", "tabiya_token=")], "").0, 401, "{line}");
    }
    assert!(
        server.socket(("Cookie", "a=b")).is_none() && server.socket(("Cookie", &cookie)).is_some()
    );
    assert!(
        server
            .ask(&format!("GET /?token={TOKEN}"), &[], "")
            .1
            .contains(&format!("tabiya_token={TOKEN}; Path=/; HttpOnly; SameSite=Strict"))
    );
    assert_eq!(
        server
            .ask("GET /api/status", &[("Authorization", &bearer), ("Host", "desk.example")], "")
            .0,
        200
    );
    assert_eq!(
        server
            .ask("GET /api/status", &[("Cookie", &cookie), ("Origin", "http://other.example")], "")
            .0,
        403
    );
}

#[test]
fn bad_and_oversized_requests_get_a_reason() {
    let server = Running::new(None);
    let long = format!(r#"{{"moves":[],"fen":"{}"}}"#, "8".repeat(66_000));
    for (line, length, body, status, reason) in [
        ("POST /api/import?name=a.pgn", Some("268435457"), "", 413, "limit of 256 MiB"),
        ("POST /api/import?name=a.pgn", None, "a shopping list", 400, "from a.pgn:"),
        ("POST /api/position", None, &*long, 413, "limit"),
        ("POST /api/position", None, r#"{"moves":["e2e5"]}"#, 400, "not legal"),
        ("POST /api/position", None, r#"{"moves":"#, 400, "line 1"),
        (
            "POST /api/engine",
            None,
            r#"{"moves":[],"nodes":1,"fen":"4k3/8/8/8/8/8/4R3/4K3 w - - 0 1"}"#,
            400,
            "check",
        ),
        ("POST /api/drill/step", None, r#"{"action":"hint"}"#, 409, "begin another"),
        ("GET /api/game?id=1", None, "", 404, "no such game"),
    ] {
        let (found, response) =
            server.ask(line, length.map(|length| ("Content-Length", length)).as_slice(), body);
        let error: Value =
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        assert!(found == status && error["error"].as_str().unwrap().contains(reason), "{response}");
    }

    let mut socket = server.socket(("Host", "localhost")).unwrap();
    assert!(socket.read().unwrap().to_text().unwrap().contains(r#""type":"state""#));
    socket.send(Message::text("{}")).unwrap();
    assert!(socket.read().unwrap().to_text().unwrap().contains("cannot read the message"));
    let _ = socket.send(Message::text(long));
    assert!(!socket.read().is_ok_and(|message| message.is_text()));
}

#[test]
fn the_document_defines_all_that_it_refers_to() {
    let text = tabiya_web::openapi();
    let document: Value = serde_json::from_str(&text).unwrap();
    let names: Vec<_> = text
        .split("#/components/schemas/")
        .skip(1)
        .map(|rest| rest.split_once('"').unwrap().0)
        .collect();
    assert!(names.contains(&"Finding"));
    for name in names {
        assert!(document["components"]["schemas"][name].is_object(), "{name}");
    }
}
