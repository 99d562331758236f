//! The analysis board.

use std::collections::BTreeMap;

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use tabiya_analysis::{Engine, Limit, Priority, Score, SearchRequest};
use tabiya_app::{CachedExplorer, default_index, open_index, read_line, short_line};
use tabiya_board::{Board, Color, Move};
use tabiya_explorer::{Explorer, Filter, RatingBand, Results};
use tabiya_lichess::Database;
use tabiya_repertoire::Role;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::{
    failure::{Answer, Failure},
    frames::{Frame, Legal, Place},
    state::Shared,
};

const MAX_NODES: u64 = 50_000_000;
const ENGINE_LINES: u8 = 3;
const MAX_MOVES: usize = 12;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(position))
        .routes(routes!(read))
        .routes(routes!(engine))
        .routes(routes!(explorer))
}

#[derive(Serialize, ToSchema)]
struct PositionView {
    /// The start, and the position after each move.
    frames: Vec<Frame>,
    legal: Vec<Legal>,
    opening: Option<&'static str>,
}

/// A line's positions, and the legal moves at its end
#[utoipa::path(post, path = "/api/position", request_body = Place, responses((status = 200, body = PositionView)))]
async fn position(Json(place): Json<Place>) -> Answer<PositionView> {
    let position = place.position()?;
    let opening = position.opening().map(|opening| opening.name);
    Ok(Json(PositionView {
        frames: Frame::history(&position),
        legal: Legal::all(position.board()),
        opening,
    }))
}

#[derive(Deserialize, ToSchema)]
struct Typed {
    fen: String,
    /// One move or several, as people type them.
    text: String,
}

#[derive(Serialize, ToSchema)]
struct Read {
    moves: Vec<Move>,
    /// Why there are none.
    fault: Option<String>,
}

/// Read typed moves
#[utoipa::path(post, path = "/api/read", request_body = Typed, responses((status = 200, body = Read)))]
async fn read(Json(typed): Json<Typed>) -> Answer<Read> {
    let board = Board::from_fen(&typed.fen).map_err(Failure::bad)?;
    let read = match board.parse_typed(typed.text.trim()) {
        Err(_) if typed.text.trim().contains(char::is_whitespace) => read_line(board, &typed.text)
            .map(|line| line.moves().to_vec())
            .map_err(|error| error.to_string()),
        one => one.map(|mv| vec![mv]).map_err(|error| error.to_string()),
    };
    Ok(Json(Read { fault: read.clone().err(), moves: read.unwrap_or_default() }))
}

#[derive(Deserialize, ToSchema)]
struct Search {
    #[serde(flatten)]
    place: Place,
    /// At most 50 million.
    nodes: u64,
}

#[derive(Serialize, ToSchema)]
struct EngineLine {
    /// From White's side.
    score: Score,
    /// White's, from 0 to 100.
    chances: f64,
    depth: u16,
    moves: Vec<Move>,
    text: String,
}

/// The engine's three best lines; none if there is no legal move
#[utoipa::path(post, path = "/api/engine", request_body = Search, responses((status = 200, body = Vec<EngineLine>)))]
async fn engine(State(app): Shared, Json(search): Json<Search>) -> Answer<Vec<EngineLine>> {
    let position = search.place.position()?;
    let board = position.board().clone();
    if !board.has_legal_move() {
        return Ok(Json(Vec::new()));
    }
    let request = SearchRequest::new(position, Limit::Nodes(search.nodes.clamp(1_000, MAX_NODES)));
    let lines = app
        .engines
        .search(&request.with_lines(ENGINE_LINES).with_priority(Priority::Interactive))
        .await?;
    let lines = lines.into_iter().map(|line| {
        let score = board.turn().pick(line.score, line.score.reversed());
        EngineLine {
            score,
            chances: score.win_points().get(),
            depth: line.depth,
            text: short_line(&board, &line.line),
            moves: line.line,
        }
    });
    Ok(Json(lines.collect()))
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Games {
    /// The player's own, with White.
    White,
    Black,
    /// Those of `tabiya explore build`.
    Local,
    /// Lichess's, in the band of the player's opponents. This and `masters` need a token.
    Lichess,
    Masters,
}

#[derive(Deserialize, ToSchema)]
struct LookUp {
    #[serde(flatten)]
    place: Place,
    games: Games,
}

#[derive(Serialize, ToSchema)]
struct PlayedMove {
    #[serde(rename = "move")]
    mv: Move,
    san: String,
    results: Results,
    /// Its standing in the player's book.
    role: Option<Role>,
}

/// What is played in a position, and how it ends
#[utoipa::path(post, path = "/api/explorer", request_body = LookUp, responses((status = 200, body = Vec<PlayedMove>)))]
async fn explorer(
    State(app): Shared,
    Json(LookUp { place, games }): Json<LookUp>,
) -> Answer<Vec<PlayedMove>> {
    let position = place.position()?;
    let board = position.board().clone();
    let remote = |database| {
        Ok::<_, Failure>(CachedExplorer::new(app.lichess.explorer(database)?, &app.data)?)
    };
    let band = Filter::new([RatingBand::from(app.snapshots.latest().forecast.rating())], &[]);
    let looked_up = match games {
        Games::White | Games::Black => None,
        Games::Local => {
            Some(open_index(&default_index(&app.data))?.look_up(&board, &Filter::default()).await)
        }
        Games::Lichess => Some(remote(Database::Lichess)?.look_up(&board, &band).await),
        Games::Masters => {
            Some(remote(Database::Masters)?.look_up(&board, &Filter::default()).await)
        }
    };
    let looked_up =
        looked_up.transpose().map_err(|error| Failure::new(StatusCode::BAD_GATEWAY, error))?;
    app.answer(async move |app, library| {
        let book = app.book(library)?;
        let mut moves = BTreeMap::from_iter(
            looked_up.iter().flat_map(|found| &found.moves).map(|found| (found.mv, found.results)),
        );
        let side = if matches!(games, Games::White) { Color::White } else { Color::Black };
        for (game, ply) in
            looked_up.is_none().then(|| book.games_through(&position)).into_iter().flatten()
        {
            let Some((&mv, result)) =
                game.moves.get(ply).zip(game.result).filter(|_| game.color == side)
            else {
                continue;
            };
            *moves.entry(mv).or_default() += Results::of(result, 1);
        }
        let node =
            book.book().node(board.key()).filter(|_| looked_up.is_some() || side == board.turn());
        let describe = |(mv, results)| PlayedMove {
            mv,
            san: board.san(mv).unwrap_or_default(),
            results,
            role: node.and_then(|node| Some(node.get(mv)?.role)),
        };
        let mut moves: Vec<_> = moves.into_iter().map(describe).collect();
        moves.sort_by_key(|found| std::cmp::Reverse(found.results.games()));
        moves.truncate(MAX_MOVES);
        Ok(moves)
    })
    .await
}
