//! Where the queue is, how to get in, and how long to wait.

use std::{path::PathBuf, time::Duration};

/// How to reach a NATS server. It has no `Debug`, as it holds secrets.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// `nats://HOST:PORT` or `tls://HOST:PORT`, with `USER:PASSWORD@` or `TOKEN@` if need be.
    pub url: String,
    /// A user's name and password.
    pub user: Option<(String, String)>,
    /// A token.
    pub token: Option<String>,
    /// A `.creds` file, with a JWT and its seed.
    pub credentials: Option<PathBuf>,
    /// A file with an NKey seed.
    pub nkey: Option<PathBuf>,
    /// The authority that signed the server's certificate. With one, TLS is required.
    pub authority: Option<PathBuf>,
    /// A client certificate and its key. With one, TLS is required.
    pub certificate: Option<(PathBuf, PathBuf)>,
    /// The silence after which a worker's search goes to another; 15 s. The first worker of an engine sets it.
    pub lease: Duration,
    /// How often a worker lets a search be begun; 3.
    pub attempts: u32,
    /// How long a search waits while no worker answers; 60 s.
    pub patience: Duration,
}

impl Settings {
    /// With no credentials but those in the address.
    pub fn new(url: impl Into<String>) -> Self {
        let (user, token, credentials, nkey, authority, certificate) = Default::default();
        let (lease, attempts, patience) = (Duration::from_secs(15), 3, Duration::from_secs(60));
        Self {
            url: url.into(),
            user,
            token,
            credentials,
            nkey,
            authority,
            certificate,
            lease,
            attempts,
            patience,
        }
    }

    /// With those of the `nats` command's variables: `NATS_USER` and `NATS_PASSWORD`, `NATS_TOKEN`,
    /// `NATS_CREDS`, `NATS_NKEY`, `NATS_CA`, and `NATS_CERT` and `NATS_KEY`.
    pub fn from_env(url: impl Into<String>) -> Self {
        let text = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let path =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        Self {
            user: text("NATS_USER").zip(text("NATS_PASSWORD")),
            token: text("NATS_TOKEN"),
            credentials: path("NATS_CREDS"),
            nkey: path("NATS_NKEY"),
            authority: path("NATS_CA"),
            certificate: path("NATS_CERT").zip(path("NATS_KEY")),
            ..Self::new(url)
        }
    }
}
