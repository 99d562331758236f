#![doc = include_str!("../README.md")]

mod api;
mod failure;
mod frames;
mod guard;
mod pages;
mod snapshot;
mod state;
mod worker;

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
};

use tabiya_app::EngineChoice;
use tokio::net::TcpListener;

use crate::{guard::Guard, state::App};

/// The shortest token that is accepted.
const MIN_TOKEN: usize = 16;

/// What to serve, and to whom.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The data folder.
    pub data: PathBuf,
    /// Where to listen; by default a free port on loopback.
    pub address: SocketAddr,
    /// What every visitor must show. Beyond loopback, one is made up if there is none.
    pub token: Option<String>,
    /// The engine.
    pub engine: EngineChoice,
    /// Whether analysis starts by itself, as it does by default.
    pub analyses: bool,
    /// Seconds to add to the system's clock.
    pub clock_offset: i64,
}

impl Config {
    /// The defaults for a data folder.
    pub fn new(data: impl Into<PathBuf>) -> Self {
        let address = (Ipv4Addr::LOCALHOST, 0).into();
        Self {
            data: data.into(),
            address,
            token: None,
            engine: EngineChoice::default(),
            analyses: true,
            clock_offset: 0,
        }
    }
}

/// Why the server cannot run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address is taken or is not this machine's.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// The address.
        address: SocketAddr,
        /// Why not.
        cause: std::io::Error,
    },
    /// The token is too short or has other characters, or none can be made up.
    #[error("a token needs at least {MIN_TOKEN} letters, digits, - or _")]
    Token,
    /// The library or the engine failed.
    #[error(transparent)]
    App(#[from] tabiya_app::Error),
}

/// A server that has its port and its engine. It needs tokio's multi-threaded runtime.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    guard: Guard,
    app: Arc<App>,
}

impl Server {
    /// Opens the library, starts the engine and takes the port.
    pub async fn bind(config: Config) -> Result<Self, Error> {
        let guard = Guard::new(config.address.ip(), config.token.clone())?;
        let refused = |cause| Error::Listen { address: config.address, cause };
        let listener = TcpListener::bind(config.address).await.map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        Ok(Self { listener, address, guard, app: Arc::new(App::start(config).await?) })
    }

    /// The address to open, with the token if there is one.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!(
            "http://{address}/{}",
            self.guard.token().map(|token| format!("?token={token}")).unwrap_or_default()
        )
    }

    /// Serves until `stop` ends. Everything acknowledged is stored already.
    pub async fn run(self, stop: impl Future<Output = ()>) -> Result<(), Error> {
        let Self { listener, address, guard, app } = self;
        worker::spawn(&app);
        api::play::spawn(&app);
        let routes = api::routes().merge(pages::routes()).with_state(Arc::clone(&app));
        let routes =
            routes.layer(axum::middleware::from_fn_with_state(Arc::new(guard), guard::check));
        let ending = tokio::select! {
            ending = axum::serve(listener, routes).into_future() => ending,
            () = stop => Ok(()),
        };
        app.stopping.send_replace(true);
        ending.map_err(|cause| Error::Listen { address, cause })
    }
}

/// The OpenAPI document of the JSON API.
pub fn openapi() -> String {
    api::document().to_pretty_json().unwrap_or_default()
}
