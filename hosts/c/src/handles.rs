//! The one table behind every handle. An id is never used twice, so a stale handle can only miss.
//!
//! A call that locks several objects takes them in this order: renderer, sight, world, canvas. No caller's code runs
//! under these locks, so a draw callback may call back in.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use crate::error::{EmbResult, Failure, Result};

struct Entry {
    /// The id of what takes this with it when it is destroyed, or 0.
    owner: u64,
    value: Arc<dyn Any + Send + Sync>,
}

static TABLE: RwLock<BTreeMap<u64, Entry>> = RwLock::new(BTreeMap::new());

pub(crate) trait Handle: Copy {
    type Value: Any + Send + Sync;
    /// Its name in the header.
    const NAME: &'static str;
    fn from_id(id: u64) -> Self;
    fn id(self) -> u64;

    fn issue(value: Self::Value) -> Self {
        Self::issue_under(0, value)
    }

    fn issue_under(owner: u64, value: Self::Value) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        TABLE.write().unwrap_or_else(PoisonError::into_inner).insert(id, Entry { owner, value: Arc::new(value) });
        Self::from_id(id)
    }

    fn get(self) -> Result<Arc<Self::Value>> {
        let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
        table.get(&self.id()).and_then(|entry| entry.value.clone().downcast().ok()).ok_or_else(|| {
            let why = if self.id() == 0 { "is null" } else { "is stale: it, or what it belonged to, is gone" };
            Failure(EmbResult::BadHandle, format!("the {} {why}", Self::NAME))
        })
    }

    /// For a handle that may be left null.
    fn given(self) -> Option<Self> {
        (self.id() != 0).then_some(self)
    }

    fn revoke(self) -> Result<Arc<Self::Value>> {
        let value = self.get()?;
        TABLE.write().unwrap_or_else(PoisonError::into_inner).remove(&self.id());
        Ok(value)
    }

    fn revoke_with_all_it_owns(self) -> Result {
        let value = self.revoke()?;
        let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
        let owned: Vec<_> = table.extract_if(.., |_, entry| entry.owner == self.id()).collect();
        // Freeing may be slow, and what a renderer owns must go before it.
        drop((table, owned, value));
        Ok(())
    }
}

/// `handle!(EmbWorld, RwLock<World>)` says what a handle stands for.
macro_rules! handle {
    ($name:ident, $value:ty) => {
        impl $crate::handles::Handle for $name {
            type Value = $value;
            const NAME: &'static str = stringify!($name);
            fn from_id(id: u64) -> Self {
                Self { id }
            }
            fn id(self) -> u64 {
                self.id
            }
        }
    };
}
pub(crate) use handle;

fn broken<H: Handle>() -> Failure {
    Failure(EmbResult::Internal, format!("an earlier fault in Embrasure broke this {}; destroy it", H::NAME))
}

/// A handle to something that many threads may read at once.
pub(crate) trait Shared<T>: Handle<Value = RwLock<T>> {
    fn read<R>(self, look: impl FnOnce(&T) -> Result<R>) -> Result<R> {
        look(&*self.get()?.read().map_err(|_| broken::<Self>())?)
    }

    fn read_if_given<R>(self, look: impl FnOnce(Option<&T>) -> Result<R>) -> Result<R> {
        match self.given() {
            Some(handle) => handle.read(|value| look(Some(value))),
            None => look(None),
        }
    }

    fn change<R>(self, change: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        change(&mut *self.get()?.write().map_err(|_| broken::<Self>())?)
    }
}

impl<T, H: Handle<Value = RwLock<T>>> Shared<T> for H {}

/// A handle to something that threads take in turns.
pub(crate) trait Exclusive<T>: Handle<Value = Mutex<T>> {
    fn with<R>(self, change: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        change(&mut *self.get()?.lock().map_err(|_| broken::<Self>())?)
    }
}

impl<T, H: Handle<Value = Mutex<T>>> Exclusive<T> for H {}
