//! Typed, generational handles that know who issued them.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use slotmap::{DefaultKey, Key, SlotMap};

use crate::error::{Error, Result};

/// A number that no other call in this process returns.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A slot map accepts another map's keys, so a handle carries its store's id as well.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct RawHandle {
    store: u64,
    key: DefaultKey,
}

#[cfg(feature = "vision")]
impl RawHandle {
    /// A number that no other live handle of its store has, and that is the same in every run.
    pub fn slot(self) -> u32 {
        slotmap::Key::data(&self.key).as_ffi() as u32
    }
}

impl std::fmt::Debug for RawHandle {
    /// The slot, and how often it has been used.
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:?}", self.key.data())
    }
}

pub(crate) trait Handle: Copy {
    /// What errors call it.
    const KIND: &'static str;
    fn wrap(raw: RawHandle) -> Self;
    fn raw(self) -> RawHandle;
}

/// Declares a public handle type: `handle!(/** docs */ Mesh, "mesh");`.
macro_rules! handle {
    ($(#[$docs:meta])* $name:ident, $kind:literal) => {
        $(#[$docs])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name($crate::handle::RawHandle);

        impl $crate::handle::Handle for $name {
            const KIND: &'static str = $kind;
            fn wrap(raw: $crate::handle::RawHandle) -> Self {
                Self(raw)
            }
            fn raw(self) -> $crate::handle::RawHandle {
                self.0
            }
        }
    };
}
pub(crate) use handle;

// It is declared this low because the profiler names portals.
handle!(
    /// A portal in a [`World`](crate::World).
    PortalId,
    "portal"
);

/// The values that handles of type `H` stand for.
#[derive(Debug)]
pub(crate) struct Store<H, T> {
    id: u64,
    /// Each value, with the store that issued its handle. A clone knows the handles from before it was made, and from
    /// then on issues its own.
    slots: SlotMap<DefaultKey, (u64, T)>,
    ancestors: Vec<u64>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Store<H, T> {
    fn default() -> Self {
        Self { id: unique_id(), slots: SlotMap::new(), ancestors: Vec::new(), handle: PhantomData }
    }
}

impl<H, T: Clone> Clone for Store<H, T> {
    fn clone(&self) -> Self {
        /// The handles of remoter ancestors still work. Only their errors say "foreign" where "stale" is meant.
        const REMEMBERED: usize = 8;
        let ancestors = [self.id].into_iter().chain(self.ancestors.iter().copied()).take(REMEMBERED).collect();
        Self { slots: self.slots.clone(), ancestors, ..Self::default() }
    }
}

impl<H: Handle, T> Store<H, T> {
    pub fn insert(&mut self, value: T) -> H {
        H::wrap(RawHandle { store: self.id, key: self.slots.insert((self.id, value)) })
    }

    pub fn get(&self, handle: H) -> Result<&T> {
        let RawHandle { store, key } = handle.raw();
        match self.slots.get(key) {
            Some((issuer, value)) if *issuer == store => Ok(value),
            None if store == self.id || self.ancestors.contains(&store) => Err(Error::StaleHandle(H::KIND)),
            _ => Err(Error::ForeignHandle(H::KIND)),
        }
    }

    pub fn get_mut(&mut self, handle: H) -> Result<&mut T> {
        self.get(handle)?;
        Ok(&mut self.slots[handle.raw().key].1)
    }

    pub fn remove(&mut self, handle: H) -> Result<T> {
        self.get(handle)?;
        self.slots.remove(handle.raw().key).map(|(_, value)| value).ok_or(Error::StaleHandle(H::KIND))
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.slots.iter().map(|(key, &(store, ref value))| (H::wrap(RawHandle { store, key }), value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.values_mut().map(|(_, value)| value)
    }
}
