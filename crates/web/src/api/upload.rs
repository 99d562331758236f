//! Receiving a file.

use std::path::{Path, PathBuf};

use axum::{
    body::Body,
    http::{HeaderMap, StatusCode, header},
};
use futures_util::StreamExt;
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;

use crate::failure::Failure;

const MAX_MEBIBYTES: usize = 256;

/// A file on disk, until this is dropped.
pub struct Upload {
    pub path: PathBuf,
    _folder: TempDir,
}

impl Upload {
    pub async fn receive(data: &Path, headers: &HeaderMap, body: Body) -> Result<Self, Failure> {
        let too_large = || {
            Failure::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!(
                    "the file is past the limit of {MAX_MEBIBYTES} MiB; the tabiya command takes larger ones"
                ),
            )
        };
        let mut room = MAX_MEBIBYTES << 20;
        if headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok())
            > Some(room)
        {
            return Err(too_large());
        }
        let folder = tempfile::Builder::new()
            .prefix(".upload")
            .tempdir_in(data)
            .map_err(Failure::internal)?;
        let path = folder.path().join("upload");
        let (mut file, mut chunks) = (
            tokio::fs::File::create(&path).await.map_err(Failure::internal)?,
            body.into_data_stream(),
        );
        while let Some(chunk) = chunks.next().await.transpose().map_err(Failure::bad)? {
            room = room.checked_sub(chunk.len()).ok_or_else(too_large)?;
            file.write_all(&chunk).await.map_err(Failure::internal)?;
        }
        file.flush().await.map_err(Failure::internal)?;
        Ok(Self { path, _folder: folder })
    }

    /// The error, naming the file as its sender knows it.
    pub fn blame(&self, name: &str, error: tabiya_app::Error) -> Failure {
        let mut failure = Failure::from(error);
        failure.error = failure.error.replace(&self.path.display().to_string(), name);
        failure
    }
}
