//! The pace of requests.

use std::{collections::VecDeque, time::Duration};

use tokio::time::Instant;

/// Lichess counts the explorer's requests apart from the others.
#[derive(Clone, Copy)]
pub(super) enum Service {
    Explorer,
    Site,
}

pub(super) struct Throttle {
    minute: Duration,
    /// By service: the requests allowed in a minute, and when the latest were sent.
    windows: [(usize, VecDeque<Instant>); 2],
    paused_until: Instant,
    refusals_in_a_row: u32,
}

impl Throttle {
    pub(super) fn new(minute: Duration) -> Self {
        Self {
            minute,
            windows: [25, 60].map(|allowed| (allowed, VecDeque::new())),
            paused_until: Instant::now(),
            refusals_in_a_row: 0,
        }
    }

    /// When the next request may go.
    pub(super) fn opens_at(&self, service: Service) -> Instant {
        let (allowed, sent) = &self.windows[service as usize];
        let oldest = sent.len().checked_sub(*allowed).map(|index| sent[index] + self.minute);
        oldest.map_or(self.paused_until, |free| free.max(self.paused_until))
    }

    pub(super) fn note_request(&mut self, service: Service) {
        let (allowed, sent) = &mut self.windows[service as usize];
        sent.push_back(Instant::now());
        sent.drain(..sent.len().saturating_sub(*allowed));
    }

    /// Whether the limit has outlasted its pauses, so that those who wait in line should not try in their turn.
    pub(super) fn is_hopeless(&self) -> bool {
        self.refusals_in_a_row >= super::TRIES && Instant::now() < self.paused_until
    }

    pub(super) fn note_answer(&mut self) {
        self.refusals_in_a_row = 0;
    }

    /// Stops all requests for a minute, and slows the service down for good.
    pub(super) fn note_refusal(&mut self, service: Service) {
        let (allowed, _) = &mut self.windows[service as usize];
        *allowed = (*allowed * 4 / 5).max(5);
        self.refusals_in_a_row += 1;
        self.paused_until = Instant::now() + self.minute;
    }
}
