//! The connection, and the two streams behind it.

use std::{fmt::Display, path::Path, time::Duration};

use async_nats::{
    Client, ConnectOptions, HeaderMap, ServerAddr,
    jetstream::{
        self,
        stream::{Config, RetentionPolicy, Stream},
    },
};

use crate::{
    Error, Settings,
    protocol::{JOBS, RESULTS, job_subject, result_subject},
};

/// How long the server keeps a job that no worker takes, and a result that nobody may have heard.
const JOB_AGE: Duration = Duration::from_secs(6 * 3_600);
const RESULT_AGE: Duration = Duration::from_secs(3_600);
pub(crate) const RETRY_PAUSE: Duration = Duration::from_millis(300);

/// A connection to a NATS server with JetStream. It reconnects by itself, and its clones share it.
#[derive(Clone)]
pub struct Queue {
    pub(crate) settings: Settings,
    pub(crate) client: Client,
    pub(crate) jobs: Stream,
    pub(crate) results: Stream,
    context: jetstream::Context,
    /// Without any secret of the address.
    server: String,
}

impl Queue {
    /// Connects, on a tokio runtime, and makes the streams if they are not there.
    pub async fn connect(settings: Settings) -> Result<Self, Error> {
        let address: ServerAddr = settings.url.parse().map_err(|_| Error::Address)?;
        let server = format!("{}:{}", address.host(), address.port());
        let failed = |cause: &dyn Display| Error::Server {
            server: server.clone(),
            cause: cause.to_string(),
        };
        let client =
            options(&settings, &address)?.connect(address).await.map_err(|error| failed(&error))?;
        let context = jetstream::new(client.clone());
        let stream = async |name: &str, subject, retention, max_age| {
            let config = Config {
                name: name.into(),
                subjects: vec![subject],
                retention,
                max_age,
                ..Config::default()
            };
            let made = context.get_or_create_stream(config).await;
            made.map_err(|error| {
                failed(&format_args!("{error}; it needs JetStream, as nats-server -js has"))
            })
        };
        let jobs = stream(JOBS, job_subject("*", "*"), RetentionPolicy::WorkQueue, JOB_AGE).await?;
        let results =
            stream(RESULTS, result_subject("*"), RetentionPolicy::Limits, RESULT_AGE).await?;
        Ok(Self { settings, client, jobs, results, context, server })
    }

    pub(crate) fn failure(&self, cause: impl Display) -> Error {
        Error::Server { server: self.server.clone(), cause: cause.to_string() }
    }

    /// Tries until the server has stored the message, which it does once for each subject. Returns its number.
    pub(crate) async fn store(&self, subject: String, payload: Vec<u8>) -> u64 {
        let mut headers = HeaderMap::new();
        headers.insert(async_nats::header::NATS_MESSAGE_ID, subject.as_str());
        loop {
            let sent = self
                .context
                .publish_with_headers(subject.clone(), headers.clone(), payload.clone().into())
                .await;
            if let Ok(pending) = sent
                && let Ok(stored) = pending.await
            {
                return stored.sequence;
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
    }
}

fn options(settings: &Settings, address: &ServerAddr) -> Result<ConnectOptions, Error> {
    let unreadable = |path: &Path, cause| Error::Credentials { path: path.into(), cause };
    let read = |path: &Path| std::fs::read_to_string(path).map_err(|cause| unreadable(path, cause));
    let needs_tls =
        address.tls_required() || settings.authority.is_some() || settings.certificate.is_some();
    let mut options = ConnectOptions::new().name("tabiya").require_tls(needs_tls);
    let (name, password) =
        (address.username().map(String::from), address.password().map(String::from));
    if let Some(token) = name.clone().filter(|_| password.is_none()).or(settings.token.clone()) {
        options = options.token(token);
    }
    if let Some((name, password)) = name.zip(password).or(settings.user.clone()) {
        options = options.user_and_password(name, password);
    }
    if let Some(path) = &settings.credentials {
        options = options.credentials(&read(path)?).map_err(|cause| unreadable(path, cause))?;
    }
    if let Some(path) = &settings.nkey {
        options = options.nkey(read(path)?.trim().into());
    }
    if let Some(path) = &settings.authority {
        options = read(path).map(|_| options.add_root_certificates(path.clone()))?;
    }
    if let Some((certificate, key)) = &settings.certificate {
        options = read(certificate)
            .and(read(key))
            .map(|_| options.add_client_certificate(certificate.clone(), key.clone()))?;
    }
    Ok(options)
}
