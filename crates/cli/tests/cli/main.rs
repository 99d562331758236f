//! The real binary in scratch folders.

mod books;
mod coach;
mod config;
mod drill;
mod import;
#[cfg(target_os = "linux")]
mod interruption;
#[cfg(feature = "cluster")]
mod nats;
mod prep;
mod repertoire;
#[path = "../../../../fixtures/server.rs"]
mod server;
mod shared;
mod stockfish;
mod sync;

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::TempDir;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/games.pgn");
/// A whole analysis of the first moves, at small budgets.
const QUICK: &str = "--engine builtin --all --nodes 2k,8k,16k --full-moves 7";

struct Scratch(TempDir, Vec<(&'static str, String)>);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), Vec::new())
    }

    fn with_variable(mut self, name: &'static str, value: &str) -> Self {
        self.1.push((name, value.into()));
        self
    }

    fn online(self, server: &server::Server) -> Self {
        self.with_variable("TABIYA_LICHESS_URL", &server.url)
            .with_variable("TABIYA_CHESSCOM_URL", &server.url)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Words are split at spaces; within one, `~` stands for a space.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
        command.args(line.split(' ').map(|word| word.replace('~', " ")));
        command.current_dir(&self.0).env("TABIYA_DATA", "data").env("NO_COLOR", "1");
        command.env_remove("LICHESS_TOKEN").envs(self.1.clone());
        command
    }

    /// Checks the exit code, and returns standard output and standard error.
    fn run(&self, line: &str, code: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{line}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0).0).unwrap()
    }
}

fn with_sample() -> Scratch {
    Scratch::new().with("games.pgn", fs::read(SAMPLE).unwrap())
}

fn game(white: &str, black: &str, tags: &str, moves: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n{tags}\n\n{moves} *\n\n")
}

/// Read, imported, duplicates and skipped.
fn counts(result: &Value) -> [u64; 4] {
    ["read", "imported", "duplicates", "skipped"]
        .map(|field| result["games"][field].as_u64().unwrap())
}
