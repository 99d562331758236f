//! Reading a reply as it arrives.

use std::time::Duration;

use tokio::sync::OwnedMutexGuard;

use super::{Error, throttle::Throttle};

/// The most that a reply, or one line of a stream, may hold.
const MAX_BYTES: usize = 64 << 20;

/// A reply that is still arriving. No other request goes out until it is dropped.
pub(super) struct Body {
    pub(super) response: reqwest::Response,
    pub(super) idle_timeout: Duration,
    pub(super) buffer: Vec<u8>,
    pub(super) _turn: OwnedMutexGuard<Throttle>,
}

impl Body {
    pub(super) async fn all(mut self) -> Result<Vec<u8>, Error> {
        while self.fill().await? {}
        Ok(self.buffer)
    }

    /// The next line that is not blank. The last need not end in a newline.
    pub(super) async fn line(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let mut searched = 0;
        loop {
            let length = match self.buffer[searched..].iter().position(|&byte| byte == b'\n') {
                Some(offset) => searched + offset + 1,
                None => {
                    searched = self.buffer.len();
                    match self.fill().await? {
                        true => continue,
                        false if searched == 0 => return Ok(None),
                        false => searched,
                    }
                }
            };
            let line: Vec<u8> = self.buffer.drain(..length).collect();
            if !line.trim_ascii().is_empty() {
                return Ok(Some(line));
            }
            searched = 0;
        }
    }

    /// Says whether there was more.
    async fn fill(&mut self) -> Result<bool, Error> {
        let next = tokio::time::timeout(self.idle_timeout, self.response.chunk()).await;
        let Some(chunk) =
            next.map_err(|_| Error::Idle(self.idle_timeout))?.map_err(Error::connection)?
        else {
            return Ok(false);
        };
        self.buffer.extend_from_slice(&chunk);
        if self.buffer.len() > MAX_BYTES {
            return Err(Error::Malformed("it is past the limit of 64 MiB".into()));
        }
        Ok(true)
    }
}

/// JSON that stops short is a broken download. The message leaves out the text, which might echo the token.
pub(super) fn parse<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(json).map_err(|error| match error.is_eof() {
        true => Error::Connection("the reply stops short".into()),
        false => Error::Malformed(format!("unexpected JSON at column {}", error.column())),
    })
}
