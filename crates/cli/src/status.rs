//! One line of progress: rewritten in place on a terminal, and logged now and then elsewhere.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{context::Context, render::plain};

pub const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct StatusLine<'c> {
    context: &'c Context,
    bar: ProgressBar,
    logged: Instant,
}

impl<'c> StatusLine<'c> {
    pub fn new(context: &'c Context) -> Self {
        let bar = if context.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        bar.set_style(
            ProgressStyle::with_template("{wide_msg}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner()),
        );
        Self { context, bar, logged: Instant::now() }
    }

    pub fn show(&mut self, text: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            self.bar.set_message(plain(text()));
        } else if self.logged.elapsed() >= LOG_INTERVAL {
            self.context.note(text());
            self.logged = Instant::now();
        }
    }
}

impl Drop for StatusLine<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
