//! What the player types, from a terminal or a pipe.

use std::{
    io::{self, BufRead, Read},
    thread,
};

use tokio::sync::mpsc;

/// The rest of a longer line is dropped.
const MAX_LINE: u64 = 200;

pub enum Input {
    /// A move, or any other text.
    Word(String),
    Hint,
    Show,
    Skip,
    Suspend,
    Undo,
    More,
    Help,
    Blank,
    Quit,
}

pub struct Keyboard(mpsc::Receiver<String>);

impl Keyboard {
    /// Reads on a thread of its own, which cannot hold up the end of the program.
    pub fn open() -> Self {
        let (sender, receiver) = mpsc::channel(1);
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            loop {
                let mut line = Vec::new();
                input
                    .by_ref()
                    .take(MAX_LINE)
                    .read_until(b'\n', &mut line)
                    .ok()
                    .filter(|&read| read > 0)?;
                if line.len() as u64 == MAX_LINE && !line.ends_with(b"\n") {
                    input.skip_until(b'\n').ok()?;
                }
                if sender.blocking_send(String::from_utf8_lossy(&line).into()).is_err() {
                    return Some(());
                }
            }
        });
        Self(receiver)
    }

    /// The end of the input is `Quit`.
    pub async fn next(&mut self) -> Input {
        let Some(line) = self.0.recv().await else { return Input::Quit };
        let line = line.trim_start_matches('\u{feff}').trim();
        match line.to_lowercase().as_str() {
            "hint" | "h" => Input::Hint,
            "show" => Input::Show,
            "skip" | "s" => Input::Skip,
            "suspend" => Input::Suspend,
            "undo" | "u" => Input::Undo,
            "more" | "m" => Input::More,
            "help" | "?" => Input::Help,
            "quit" | "q" | "exit" => Input::Quit,
            "" => Input::Blank,
            _ => Input::Word(line.into()),
        }
    }
}
