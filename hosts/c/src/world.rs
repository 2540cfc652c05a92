//! The world that holds portals, lamps and occluders.

use std::collections::HashMap;
use std::sync::RwLock;

use embrasure::{PortalId, World};

use crate::error::{EmbResult, guard};
use crate::handles::{Handle, handle};
use crate::pointers::put;
use crate::portals::EmbPortal;

/// Portals, lamps and occluders. It needs no GPU, and is meant to be kept and edited.
///
/// All that is in it is in a `space`: a separate place with its own coordinates, numbered as you like. A view shows
/// only the space that it is in, so spaces may overlap, and only portals lead from one to another.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbWorld {
    id: u64,
}
handle!(EmbWorld, RwLock<NamedWorld>);

/// A world, and the handles by which C knows its portals.
#[derive(Default)]
pub(crate) struct NamedWorld {
    pub world: World,
    pub portals: HashMap<PortalId, EmbPortal>,
}

impl NamedWorld {
    pub fn handle_of(&self, portal: PortalId) -> EmbPortal {
        self.portals[&portal]
    }
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_world(world: *mut EmbWorld) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(world, || Ok(EmbWorld::issue(RwLock::default()))) })
}

/// Destroys it with all that is in it.
#[unsafe(no_mangle)]
pub extern "C" fn emb_destroy_world(world: EmbWorld) -> EmbResult {
    guard(|| world.revoke_with_all_it_owns())
}
