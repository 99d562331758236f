//! Which engine to run, and how.

use std::{env, ffi::OsString, num::NonZero, path::PathBuf, thread, time::Duration};

/// The settings of a [`UciPool`](crate::UciPool).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UciConfig {
    /// The executable.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<OsString>,
    /// Added to the name in its identity, to tell it from the same engine with other arguments.
    pub label: Option<String>,
    /// Refuse an engine whose name does not start with this.
    pub expected_name: Option<String>,
    /// The most processes to run; one per core by default.
    pub engines: usize,
    /// Threads in each; 1 by default, which keeps results repeatable.
    pub threads: u16,
    /// Hash in each, in MiB; 16 by default.
    pub hash_mb: u32,
    /// Whether to clear the engine's memory before each search; true by default.
    pub resets: bool,
    /// How long the engine may take to start; 10 s by default. A search without
    /// a timeout of its own gets this plus a second for every 10,000 nodes, or
    /// plus an hour if limited by depth.
    pub patience: Duration,
}

impl UciConfig {
    /// The defaults for an executable, or else for a command line such as `ssh host stockfish`.
    ///
    /// Its words are split and unquoted as a shell would, but no shell runs it.
    pub fn from_command(command: impl Into<PathBuf>) -> Self {
        let command = command.into();
        let words = command
            .to_str()
            .filter(|_| !command.is_file())
            .and_then(shlex::split)
            .unwrap_or_default();
        // A mistyped path with spaces is reported whole.
        match words.split_first().filter(|(program, _)| which::which(program).is_ok()) {
            Some((program, rest)) => {
                Self {
                    arguments: rest.iter().map(OsString::from).collect(),
                    // Which host an engine runs on changes none of its answers.
                    label: (program != "ssh" && !rest.is_empty()).then(|| rest.join(" ")),
                    ..Self::new(program)
                }
            }
            None => Self::new(command),
        }
    }

    /// The defaults for one executable.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            label: None,
            expected_name: None,
            engines: thread::available_parallelism().map_or(1, NonZero::get),
            threads: 1,
            hash_mb: 16,
            resets: true,
            patience: Duration::from_secs(10),
        }
    }
}

/// Where package managers put Stockfish, often outside `PATH`.
const USUAL_FOLDERS: [&str; 6] = [
    "/usr/games",
    "/usr/local/games",
    "/usr/local/bin",
    "/opt/homebrew/bin",
    "/snap/bin",
    r"C:\Program Files\Stockfish",
];

/// `STOCKFISH_PATH` if it is set, else Stockfish on `PATH` or in the usual folders.
pub fn find_stockfish() -> Option<PathBuf> {
    let chosen = env::var_os("STOCKFISH_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    chosen.or_else(|| which::which("stockfish").ok()).or_else(|| {
        let name = format!("stockfish{}", env::consts::EXE_SUFFIX);
        USUAL_FOLDERS.iter().map(|folder| PathBuf::from(folder).join(&name)).find(|p| p.is_file())
    })
}
