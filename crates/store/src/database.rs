//! Opening a SQLite file and bringing it up to date.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, ErrorKind};

/// How long to wait for another process to finish writing.
const PATIENCE: Duration = Duration::from_secs(60);

/// A kind of file. Migration `n` takes it from format `n` to `n + 1`, and never changes once released.
pub(crate) struct Format<'a> {
    pub(crate) application_id: u32,
    pub(crate) migrations: &'a [&'a str],
}

pub(crate) struct Database {
    connection: Connection,
    path: PathBuf,
}

/// An [`ErrorKind`] that `?` can make, without rusqlite showing in the public API.
pub(crate) struct Failure(ErrorKind);

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self(match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
                ErrorKind::Foreign(error.to_string())
            }
            _ => ErrorKind::Access(error.into()),
        })
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self(ErrorKind::Access(error.into()))
    }
}

impl From<tabiya_review::Error> for Failure {
    fn from(error: tabiya_review::Error) -> Self {
        Self(ErrorKind::Schedule(error))
    }
}

pub(crate) fn to_json(value: &(impl Serialize + ?Sized)) -> Result<String, Failure> {
    serde_json::to_string(value).map_err(damaged)
}

pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Failure> {
    serde_json::from_str(text).map_err(damaged)
}

/// For a stored value that does not parse.
pub(crate) fn damaged(cause: impl ToString) -> Failure {
    Failure(ErrorKind::Foreign(cause.to_string()))
}

impl Database {
    pub(crate) fn open(path: PathBuf, format: &Format) -> Result<Self, Error> {
        match connect(&path, format) {
            Ok(connection) => Ok(Self { connection, path }),
            Err(Failure(kind)) => Err(Error { path, kind }),
        }
    }

    pub(crate) fn with<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        work(&self.connection).map_err(|Failure(kind)| Error { path: self.path.clone(), kind })
    }

    /// All of `work` happens, or none.
    pub(crate) fn write<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        self.with(|connection| {
            let transaction =
                Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
    }
}

fn connect(path: &Path, format: &Format) -> Result<Connection, Failure> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // Absolute, so that a name that starts with "file:" is not read as a URI.
    let mut connection = Connection::open(std::path::absolute(path)?)?;
    connection.busy_timeout(PATIENCE)?;
    let found = version(&connection, format)?;
    let is_outdated = found < format.migrations.len();
    if is_outdated && found > 0 {
        back_up(&connection, path, found)?;
    }
    use_write_ahead_log(&connection)?;
    if is_outdated {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have got here first.
        for migration in &format.migrations[version(&transaction, format)?..] {
            transaction.execute_batch(migration)?;
        }
        transaction.pragma_update(None, "application_id", format.application_id)?;
        transaction.pragma_update(None, "user_version", format.migrations.len() as u32)?;
        transaction.commit()?;
    }
    Ok(connection)
}

fn version(connection: &Connection, format: &Format) -> Result<usize, Failure> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    let (id, found, objects): (i64, u32, u32) =
        connection.query_row(query, [], |row| row.try_into())?;
    let supported = format.migrations.len() as u32;
    if id != i64::from(format.application_id) && (id, found, objects) != (0, 0, 0) {
        Err(damaged("it belongs to another program"))
    } else if found > supported {
        Err(Failure(ErrorKind::Newer { found, supported }))
    } else {
        Ok(found as usize)
    }
}

fn back_up(connection: &Connection, path: &Path, version: usize) -> Result<(), Failure> {
    let backup = std::path::absolute(path.with_extension(format!("v{version}.backup")))?;
    let partial = backup.with_extension(format!("partial{}", std::process::id()));
    connection.execute("VACUUM INTO ?", [partial.to_string_lossy()])?;
    Ok(fs::rename(partial, backup)?)
}

fn use_write_ahead_log(connection: &Connection) -> rusqlite::Result<()> {
    let started = Instant::now();
    // Changing the journal mode fails at once, rather than waiting, when two processes try together.
    while let Err(error) = connection.pragma_update(None, "journal_mode", "WAL") {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
            || started.elapsed() > PATIENCE
        {
            return Err(error);
        }
        thread::sleep(Duration::from_millis(10));
    }
    // A killed process loses nothing; a power cut may lose the last writes, but damages nothing.
    connection.pragma_update(None, "synchronous", "NORMAL")
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "CREATE TABLE facts (a); INSERT INTO facts VALUES (7);";

    fn open(path: &Path, migrations: &[&str]) -> Result<Database, Error> {
        Database::open(path.into(), &Format { application_id: 1, migrations })
    }

    fn number(database: &Database, query: &str) -> i64 {
        database.with(|connection| Ok(connection.query_row(query, [], |row| row.get(0))?)).unwrap()
    }

    #[test]
    fn a_migration_backs_up_first_and_older_releases_then_refuse_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("library.db");
        open(&path, &[FIRST]).unwrap();
        let migrated = open(&path, &[FIRST, "ALTER TABLE facts ADD b DEFAULT 2;"]).unwrap();
        assert_eq!(number(&migrated, "SELECT a * b FROM facts"), 14);
        let backup = open(&folder.path().join("library.v1.backup"), &[FIRST]).unwrap();
        assert_eq!(number(&backup, "SELECT a FROM facts"), 7);
        let refusal = open(&path, &[FIRST]).err().unwrap();
        assert!(matches!(refusal.kind, ErrorKind::Newer { found: 2, supported: 1 }));
    }

    #[test]
    fn a_failed_migration_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("library.db");
        open(&path, &[FIRST]).unwrap();
        assert!(open(&path, &[FIRST, "DELETE FROM facts; nonsense;"]).is_err());
        assert_eq!(number(&open(&path, &[FIRST]).unwrap(), "SELECT a FROM facts"), 7);
    }

    #[test]
    fn other_programs_files_are_left_as_they_are() {
        let folder = tempfile::tempdir().unwrap();
        let (text, other) = (folder.path().join("text.db"), folder.path().join("other.db"));
        fs::write(&text, "a shopping list, long enough to have a header").unwrap();
        Connection::open(&other).unwrap().execute_batch(FIRST).unwrap();
        for path in [text, other] {
            let before = fs::read(&path).unwrap();
            assert!(matches!(open(&path, &[FIRST]).err().unwrap().kind, ErrorKind::Foreign(_)));
            assert_eq!(fs::read(&path).unwrap(), before);
        }
    }
}
