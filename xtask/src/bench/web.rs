//! The web app's response times, with 4,000 games and the analysis running.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use tabiya_board::Position;
use tabiya_opponent::Model;

use super::{Places, coach::timed};

const ROUNDS: usize = 30;
/// Time for the analysis to find something to show and to drill.
const WARM_UP: Duration = Duration::from_secs(40);
/// Between two requests, so that they meet all that the server does in the background.
const PAUSE: Duration = Duration::from_millis(60);

const THOUGHT: Duration = Duration::from_secs(5);

struct Visitor {
    client: reqwest::Client,
    url: String,
    milliseconds: BTreeMap<String, Vec<f64>>,
}

impl Visitor {
    /// A GET if `body` is null.
    async fn ask(&mut self, label: &str, path: &str, body: Value) -> anyhow::Result<Value> {
        tokio::time::sleep(PAUSE).await;
        let (url, started) = (format!("{}{path}", self.url), Instant::now());
        let request = match body {
            Value::Null => self.client.get(url),
            body => self
                .client
                .post(url)
                .header("content-type", "application/json")
                .body(body.to_string()),
        };
        let bytes = request.send().await?.error_for_status()?.bytes().await?;
        self.milliseconds
            .entry(label.into())
            .or_default()
            .push(1_000.0 * started.elapsed().as_secs_f64());
        Ok(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    /// The requests that each page needs before it shows.
    async fn browse(&mut self, round: usize) -> anyhow::Result<()> {
        let status = self.ask("page: status", "api/status", Value::Null).await?;
        ensure!(status["analysis"]["state"] == "running", "the analysis has stopped");
        self.ask("page: shell", "", Value::Null).await?;
        self.ask("page: inbox", "api/inbox", Value::Null).await?;
        let rows =
            self.ask("page: weaknesses", "api/weaknesses", Value::Null).await?["rows"].take();
        let row = rows.get(round % 5).context("the analysis has found too little")?;
        self.ask(
            "page: weakness",
            "api/weakness",
            json!({ "position": row["position"], "played": row["played"] }),
        )
        .await?;
        let games =
            self.ask("page: games", &format!("api/games?page={round}"), Value::Null).await?;
        self.ask("page: game", &format!("api/game?id={}", games["games"][0]["id"]), Value::Null)
            .await?;
        let (moves, color) = (&row["moves"], row["color"].as_str().unwrap_or_default());
        self.ask("page: position", "api/position", json!({ "moves": moves })).await?;
        self.ask("page: own results", "api/explorer", json!({ "moves": moves, "games": color }))
            .await?;
        self.ask("page: repertoire", &format!("api/repertoire?color={color}"), Value::Null).await?;
        self.ask(
            "page: book position",
            "api/repertoire/node",
            json!({ "moves": moves, "color": color }),
        )
        .await?;
        self.ask("page: journey", "api/journey", Value::Null).await?;
        Ok(())
    }

    /// A card as it goes for a learner: a move at random, then giving up, then the right move.
    async fn drill(&mut self, rng: &mut fastrand::Rng) -> anyhow::Result<()> {
        let mut state = self
            .ask(
                "drill: begin",
                "api/drill",
                json!({ "kind": "all", "new_per_day": 500, "minutes": 10 }),
            )
            .await?;
        let mut known = BTreeMap::new();
        while let Some(legal) = state["asked"]["legal"].as_array() {
            let position = state["asked"]["question"]["position"].clone();
            let (label, mv) = match known.get(&position.to_string()) {
                Some(best) => ("drill: right move", Value::clone(best)),
                None if rng.bool() => ("drill: give up", Value::Null),
                None => ("drill: random move", legal[rng.usize(..legal.len())]["move"].clone()),
            };
            state = self
                .ask(
                    label,
                    "api/drill/step",
                    json!({ "action": "answer", "position": position, "move": mv }),
                )
                .await?;
            known.insert(position.to_string(), state["graded"]["reply"]["best_line"][0].clone());
        }
        Ok(())
    }

    /// The costliest mistakes one by one, each answered after some thought with a move that the opponent model draws.
    async fn ponder(&mut self, rng: &mut fastrand::Rng) -> anyhow::Result<()> {
        let rows =
            self.ask("page: weaknesses", "api/weaknesses", Value::Null).await?["rows"].take();
        for row in rows.as_array().into_iter().flatten().take(ROUNDS) {
            let state = self
                .ask(
                    "paced: begin",
                    "api/drill",
                    json!({ "kind": "all", "position": row["position"] }),
                )
                .await?;
            let Ok(moves) =
                serde_json::from_value::<Vec<_>>(state["asked"]["question"]["moves"].clone())
            else {
                continue;
            };
            let mv =
                Model::default().policy(&Position::from_moves(&moves)?, 1_800).sample(rng.f64());
            tokio::time::sleep(THOUGHT).await;
            self.ask(
                "paced: human move",
                "api/drill/step",
                json!({ "action": "answer", "position": row["position"], "move": mv }),
            )
            .await?;
        }
        Ok(())
    }
}

fn print(label: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
    println!(
        "{label:<24} {:>4} requests: median {:>6.1} ms, 95th percentile {:>6.1}, longest {:>6.1}",
        times.len(),
        at(50),
        at(95),
        at(100)
    );
}

pub(super) fn run(places: &Places) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    timed(places.tabiya(folder.path(), &["import", &places.games("lichess-player_c.pgn")]))?;
    let mut server =
        places.tabiya(folder.path(), &["serve", "--port", "0"]).stdout(Stdio::piped()).spawn()?;
    let visit = async {
        let line = BufReader::new(server.stdout.take().context("no pipe")?)
            .lines()
            .next()
            .context("the server did not start")??;
        let url =
            serde_json::from_str::<Value>(&line)?["url"].as_str().unwrap_or_default().to_owned();
        let mut visitor = Visitor {
            client: reqwest::Client::builder().no_proxy().build()?,
            url,
            milliseconds: BTreeMap::new(),
        };
        tokio::time::sleep(WARM_UP).await;
        for round in 0..ROUNDS {
            visitor.browse(round).await?;
        }
        visitor.drill(&mut fastrand::Rng::with_seed(7)).await?;
        visitor.ponder(&mut fastrand::Rng::with_seed(7)).await?;
        visitor.ask("later: progress", "api/progress", Value::Null).await?;
        visitor.ask("later: scoring a game", "api/game?id=1&search=true", Value::Null).await?;
        anyhow::Ok(visitor.milliseconds)
    };
    let measured =
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(visit);
    server.kill().and_then(|()| server.wait())?;
    let measured = measured?;
    measured.iter().for_each(|(label, times)| print(label, times.clone()));
    for kinds in [&["page"][..], &["drill"], &["page", "drill"]] {
        let wanted =
            measured.iter().filter(|(label, _)| kinds.iter().any(|kind| label.starts_with(kind)));
        print(
            &format!("All: {}", kinds.join(" and ")),
            wanted.flat_map(|(_, times)| times.clone()).collect(),
        );
    }
    Ok(())
}
