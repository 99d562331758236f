//! What every command needs: the data folder, the clock, and the places to write to.

use std::{
    fmt::Display,
    io::{self, Write},
    path::PathBuf,
};

use anstyle::AnsiColor;
use anyhow::anyhow;
use jiff::{Timestamp, civil::DateTime, tz::Offset};
use serde::Serialize;

use crate::{arguments::Global, render::plain};

pub struct Context {
    data: Option<PathBuf>,
    pub json: bool,
    pub quiet: bool,
}

impl Context {
    pub fn new(Global { data, json, quiet, .. }: Global) -> Self {
        Self { data, json, quiet }
    }

    pub fn data(&self) -> anyhow::Result<PathBuf> {
        let usual = || Some(directories::BaseDirs::new()?.data_local_dir().join("tabiya"));
        self.data
            .clone()
            .or_else(usual)
            .ok_or_else(|| anyhow!("there is no home folder; choose one with --data DIR"))
    }

    /// Prints a result in the form that was asked for.
    pub fn print(&self, result: &impl Serialize, text: impl FnOnce() -> String) -> io::Result<()> {
        if !self.json {
            return anstream::stdout().write_all(text().as_bytes());
        }
        let mut output = io::BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut output, result)?;
        writeln!(output).and_then(|()| output.flush())
    }

    /// A line of progress.
    pub fn note(&self, text: impl Display) {
        if !self.quiet {
            let _ = writeln!(io::stderr(), "{}", plain(text));
        }
    }
}

/// Seconds since 1970, or what `TABIYA_NOW` says they are.
pub fn now() -> anyhow::Result<i64> {
    let Some(text) = std::env::var("TABIYA_NOW").ok().filter(|text| !text.is_empty()) else {
        return Ok(Timestamp::now().as_second());
    };
    let dated = || {
        text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())
    };
    let seconds = text.parse().ok().or_else(|| dated().map(Timestamp::as_second));
    seconds
        .ok_or_else(|| anyhow!("TABIYA_NOW is {text:?}; write a time such as 2025-03-01T12:00:00Z"))
}

pub fn complain(label: &str, text: impl Display) {
    let style =
        if label == "error" { AnsiColor::Red } else { AnsiColor::Yellow }.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", plain(text));
}
