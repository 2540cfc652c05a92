//! Typed, generational handles that know who issued them.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use slotmap::{DefaultKey, SlotMap};

use crate::error::{Error, Result};

/// A number that no other call in this process returns.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A slot map accepts another map's keys, so a handle carries its store's id as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

/// The values that handles of type `H` stand for.
#[derive(Clone, Debug)]
pub(crate) struct Store<H, T> {
    id: u64,
    slots: SlotMap<DefaultKey, T>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Store<H, T> {
    fn default() -> Self {
        Self { id: unique_id(), slots: SlotMap::new(), handle: PhantomData }
    }
}

impl<H: Handle, T> Store<H, T> {
    pub fn insert(&mut self, value: T) -> H {
        H::wrap(RawHandle { store: self.id, key: self.slots.insert(value) })
    }

    fn key(&self, handle: H) -> Result<DefaultKey> {
        let RawHandle { store, key } = handle.raw();
        if store == self.id { Ok(key) } else { Err(Error::ForeignHandle(H::KIND)) }
    }

    pub fn get(&self, handle: H) -> Result<&T> {
        self.slots.get(self.key(handle)?).ok_or(Error::StaleHandle(H::KIND))
    }

    pub fn get_mut(&mut self, handle: H) -> Result<&mut T> {
        let key = self.key(handle)?;
        self.slots.get_mut(key).ok_or(Error::StaleHandle(H::KIND))
    }

    pub fn remove(&mut self, handle: H) -> Result<T> {
        self.slots.remove(self.key(handle)?).ok_or(Error::StaleHandle(H::KIND))
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.slots.iter().map(|(key, value)| (H::wrap(RawHandle { store: self.id, key }), value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.values_mut()
    }
}
