//! Lending a fixed set of workers by priority, on any runtime.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use futures_channel::oneshot;

use crate::Priority;

/// Workers lent to the most urgent caller first, and in order of arrival among equals.
pub struct Pool<T>(Arc<Mutex<State<T>>>);

struct State<T> {
    idle: Vec<T>,
    waiting: BTreeMap<(Reverse<Priority>, u64), oneshot::Sender<Lease<T>>>,
    arrivals: u64,
}

/// A borrowed worker, which goes back when this is dropped.
pub struct Lease<T> {
    worker: Option<T>,
    pool: Pool<T>,
}

impl<T> Pool<T> {
    /// A pool of these workers. With none, [`Self::lease`] never returns.
    pub fn new(workers: impl IntoIterator<Item = T>) -> Self {
        let idle = workers.into_iter().collect();
        Self(Arc::new(Mutex::new(State { idle, waiting: BTreeMap::new(), arrivals: 0 })))
    }

    /// Waits for a worker. Dropping the future gives up the place in the queue.
    pub async fn lease(&self, priority: Priority) -> Lease<T> {
        loop {
            let (sender, receiver) = oneshot::channel();
            {
                let mut state = self.state();
                if let Some(worker) = state.idle.pop() {
                    return self.lend(worker);
                }
                state.arrivals += 1;
                let place = (Reverse(priority), state.arrivals);
                state.waiting.insert(place, sender);
            }
            if let Ok(lease) = receiver.await {
                return lease;
            }
        }
    }

    fn lend(&self, worker: T) -> Lease<T> {
        Lease { worker: Some(worker), pool: Self(Arc::clone(&self.0)) }
    }

    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Drop for Lease<T> {
    fn drop(&mut self) {
        while let Some(worker) = self.worker.take() {
            let mut state = self.pool.state();
            let Some((_, waiter)) = state.waiting.pop_first() else {
                return state.idle.push(worker);
            };
            // Sending may drop the new lease, which takes the lock again.
            drop(state);
            if let Err(mut unwanted) = waiter.send(self.pool.lend(worker)) {
                self.worker = unwanted.worker.take();
            }
        }
    }
}

impl<T> Deref for Lease<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.worker.as_ref().expect("a lease holds its worker until dropped")
    }
}

impl<T> DerefMut for Lease<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.worker.as_mut().expect("a lease holds its worker until dropped")
    }
}
