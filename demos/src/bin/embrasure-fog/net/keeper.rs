//! Keeps a client connected while no frames are drawn, as when its window is minimised or being dragged.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use anyhow::Result;

use super::client::Client;
use crate::game::TICK;

struct Shared {
    client: Client,
    /// What the polls since the last frame's have found.
    unread: Result<bool>,
}

/// A client that is also polled from a thread of its own.
pub struct Keeper {
    shared: Arc<Mutex<Shared>>,
    /// The thread ends when the sender is dropped.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Keeper {
    pub fn new(client: Client) -> Self {
        let (shared, (running, stopped)) = (Arc::new(Mutex::new(Shared { client, unread: Ok(false) })), channel());
        let polled = shared.clone();
        let thread = std::thread::spawn(move || {
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                lock(&polled).poll();
            }
        });
        Self { shared, thread: Some((running, thread)) }
    }

    /// Returns whether a newer tick has arrived since the last call.
    pub fn poll(&self) -> Result<bool> {
        let mut shared = lock(&self.shared);
        shared.poll();
        std::mem::replace(&mut shared.unread, Ok(false))
    }

    pub fn with<T>(&self, act: impl FnOnce(&mut Client) -> T) -> T {
        act(&mut lock(&self.shared).client)
    }
}

impl Shared {
    fn poll(&mut self) {
        if let Ok(before) = self.unread {
            self.unread = self.client.poll().map(|now| before || now);
        }
    }
}

impl Drop for Keeper {
    /// Waits for the thread, so that the client is dropped here and tells the server before the process ends.
    fn drop(&mut self) {
        if let Some((running, thread)) = self.thread.take() {
            drop(running);
            thread.join().ok();
        }
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
