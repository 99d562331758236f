//! The real binary, spoken to as a GUI would.

mod clients;
mod uci;
mod xboard;

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

const BINARY: &str = env!("CARGO_BIN_EXE_tabiya-engine");

struct Session {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Session {
    fn new() -> Self {
        Self::at_home(Path::new(env!("CARGO_TARGET_TMPDIR")))
    }

    /// With `home` as both the home and the working folder.
    fn at_home(home: &Path) -> Self {
        let mut command = Command::new(BINARY);
        command
            .current_dir(home)
            .env("HOME", home)
            .env("USERPROFILE", home)
            .env_remove("XDG_DATA_HOME");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Sends commands, and returns the replies up to and including a line that starts with `last`.
    fn ask(&mut self, commands: &str, last: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{commands}").unwrap();
        let mut replies = String::new();
        loop {
            let start = replies.len();
            assert!(
                self.output.read_line(&mut replies).unwrap() > 0,
                "the engine ended after: {replies}"
            );
            if replies[start..].starts_with(last) {
                return replies;
            }
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
