//! Choices that outlast a run.

use rusqlite::{Connection, OptionalExtension};
use serde::{Serialize, de::DeserializeOwned};
use tabiya_analysis::EngineIdentity;
use tabiya_coach::Policy;

use crate::{
    Error, Library,
    database::{Failure, from_json, to_json},
};

const ANALYSIS: &str = "analysis";

pub(crate) fn read<T: DeserializeOwned>(
    connection: &Connection,
    name: &str,
) -> Result<Option<T>, Failure> {
    let query = "SELECT value FROM settings WHERE name = ? ORDER BY id DESC LIMIT 1";
    let value: Option<String> = connection.query_row(query, [name], |row| row.get(0)).optional()?;
    value.as_deref().map(from_json).transpose()
}

pub(crate) fn write(
    connection: &Connection,
    name: &str,
    value: &impl Serialize,
) -> Result<(), Failure> {
    let insert = "INSERT INTO settings (name, value) SELECT ?1, ?2
                  WHERE ?2 IS NOT (SELECT value FROM settings WHERE name = ?1 ORDER BY id DESC LIMIT 1)";
    Ok(connection.execute(insert, [name, &to_json(value)?]).map(drop)?)
}

impl Library {
    /// The engine and policy of the latest analysis.
    pub fn analysis(&self) -> Result<Option<(EngineIdentity, Policy)>, Error> {
        self.database.with(|connection| read(connection, ANALYSIS))
    }

    /// Makes an engine and a policy the latest.
    pub fn remember_analysis(&self, engine: &EngineIdentity, policy: &Policy) -> Result<(), Error> {
        self.database.with(|connection| write(connection, ANALYSIS, &(engine, policy)))
    }
}
