//! Bringing games in, and the state of things.

use axum::{
    Json,
    body::Body,
    extract::{Query, State},
    http::HeaderMap,
};
use serde::{Deserialize, Serialize};
use tabiya_analysis::Engine;
use tabiya_app::{Filter, GameCounts, SiteClient, player_of};
use tabiya_coach::Progress;
use tabiya_store::{Account, Library, Player, Site};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Done, Routes, upload::Upload};
use crate::{
    failure::{Answer, Failure},
    state::{App, Shared, lock},
    worker::Activity,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(status))
        .routes(routes!(import))
        .routes(routes!(sync))
        .routes(routes!(analysis))
        .routes(routes!(player))
}

#[derive(Serialize, ToSchema)]
struct Status {
    /// The account names, joined by commas.
    player: String,
    /// The accounts of each player in the library, latest first.
    players: Vec<Vec<String>>,
    /// Those of the player's accounts that are fetched from a site.
    online: Vec<String>,
    games: usize,
    /// The positions that the book has an answer in.
    positions: usize,
    /// The questions in the inbox.
    questions: usize,
    /// Goes up whenever the games or the book have changed.
    edition: u64,
    engine: String,
    analysis: Activity,
    progress: Option<Progress>,
    /// The games fetched so far, while a download runs.
    fetched: Option<u64>,
}

fn accounts_of(library: &Library, player: &Player) -> Result<Vec<Account>, Failure> {
    Ok(library.accounts()?.into_iter().filter(|account| player.is_named(&account.name)).collect())
}

/// Whose library this is, and how far the analysis has come
#[utoipa::path(get, path = "/api/status", responses((status = 200, body = Status)))]
async fn status(State(app): Shared) -> Answer<Status> {
    app.answer(async |app, library| {
        let snapshot = app.snapshots.latest();
        Ok(Status {
            player: snapshot.player.to_string(),
            players: library
                .players()?
                .iter()
                .filter(|player| **player != Player::nameless())
                .map(|player| player.accounts().to_vec())
                .collect(),
            online: accounts_of(library, &snapshot.player)?
                .into_iter()
                .map(|account| format!("{} on {}", account.name, account.site))
                .collect(),
            games: snapshot.games,
            positions: snapshot.sides.iter().map(|side| side.positions).sum(),
            questions: snapshot.inbox.questions.len(),
            edition: snapshot.edition,
            engine: app.engines.identity().name.clone(),
            analysis: app.analysis.activity(),
            progress: app.analysis.report().map(|report| report.progress),
            fetched: *lock(&app.fetched),
        })
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct GamesFile {
    /// The file's name, for messages.
    name: String,
    /// Whose games to take; by default that is inferred.
    player: Option<String>,
}

/// Add a file of games, in any format that `tabiya import` reads
#[utoipa::path(post, path = "/api/import", params(GamesFile),
    request_body(content = String, content_type = "application/octet-stream"), responses((status = 200, body = GameCounts)))]
async fn import(
    State(app): Shared,
    Query(file): Query<GamesFile>,
    headers: HeaderMap,
    body: Body,
) -> Answer<GameCounts> {
    let upload = Upload::receive(&app.data, &headers, body).await?;
    app.answer(async move |app, library| {
        let accounts = player_of(library, file.player.as_slice())?;
        let imported = tabiya_app::import(
            library,
            std::slice::from_ref(&upload.path),
            accounts.accounts(),
            &Filter::default(),
        );
        let (_, mut counts) = imported.map_err(|error| upload.blame(&file.name, error))?;
        counts.errors.iter_mut().for_each(|fault| fault.file.clone_from(&file.name));
        app.announce(library)?;
        Ok(counts)
    })
    .await
}

#[derive(Deserialize, ToSchema)]
struct Download {
    /// A new account. With neither, the player's known ones are fetched.
    lichess: Option<String>,
    chesscom: Option<String>,
}

/// Fetch new games from Lichess or Chess.com
#[utoipa::path(post, path = "/api/sync", request_body = Download, responses((status = 200, body = GameCounts)))]
async fn sync(State(app): Shared, Json(wanted): Json<Download>) -> Answer<GameCounts> {
    app.answer(async move |app, library| {
        let named = [(Site::Lichess, wanted.lichess), (Site::Chesscom, wanted.chesscom)];
        let mut accounts: Vec<_> = named
            .into_iter()
            .filter_map(|(site, name)| Some(Account::new(site, &name?, 0)))
            .collect();
        let mut player = player_of(
            library,
            &Vec::from_iter(accounts.iter().map(|account| account.name.clone())),
        )?;
        if accounts.is_empty() {
            player = app.snapshots.latest().player.clone();
            accounts = accounts_of(library, &player)?;
        }
        {
            let mut fetched = lock(&app.fetched);
            if fetched.is_some() {
                return Err(Failure::stale("a download is running already; wait for it to end"));
            }
            *fetched = Some(0);
        }
        let counts = fetch(app, library, &player, &accounts).await;
        *lock(&app.fetched) = None;
        app.announce(library)?;
        counts
    })
    .await
}

async fn fetch(
    app: &App,
    library: &mut Library,
    player: &Player,
    accounts: &[Account],
) -> Result<GameCounts, Failure> {
    let mut counts = GameCounts::default();
    for account in accounts {
        let client = match account.site {
            Site::Chesscom => SiteClient::Chesscom(
                tabiya_chesscom::Client::new(tabiya_chesscom::Settings::from_env())?.into(),
            ),
            _ => SiteClient::Lichess(app.lichess.clone()),
        };
        let show = |counts: &GameCounts| *lock(&app.fetched) = Some(counts.read);
        client
            .sync(
                library,
                (&Account::new(account.site, &account.name, 0), player),
                app.now(),
                &mut counts,
                show,
            )
            .await?;
    }
    Ok(counts)
}

#[derive(Deserialize, ToSchema)]
struct AnalysisWish {
    running: bool,
}

/// Pause the analysis, or give it another ten minutes
#[utoipa::path(post, path = "/api/analysis", request_body = AnalysisWish, responses((status = 200, body = Done)))]
async fn analysis(State(app): Shared, Json(wish): Json<AnalysisWish>) -> Json<Done> {
    app.analysis.set_wanted(wish.running);
    Json(Done {})
}

#[derive(Deserialize, ToSchema)]
struct PlayerWish {
    /// Several names make one player of their games.
    accounts: Vec<String>,
}

/// Turn to another of the library's players
#[utoipa::path(post, path = "/api/player", request_body = PlayerWish, responses((status = 200, body = Done)))]
async fn player(State(app): Shared, Json(wish): Json<PlayerWish>) -> Answer<Done> {
    app.answer(async move |app, library| {
        let (known, player) = (library.players()?, Player::from_iter(&wish.accounts));
        if player.accounts().is_empty()
            || !player.accounts().iter().all(|name| known.iter().any(|known| known.is_named(name)))
        {
            return Err(Failure::bad("the library has no such player; import their games first"));
        }
        library.remember_player(&player)?;
        app.announce(library)?;
        Ok(Done {})
    })
    .await
}
