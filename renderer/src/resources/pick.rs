//! Picking.

use std::sync::PoisonError;

use super::Resources;
use crate::error::{Error, Result};
use crate::plan::{self, Pick, Picked};
use crate::scene::fog::{self, FogOverlay};
use crate::scene::{Ray, World};

impl Resources {
    /// The first object or world canvas that a ray meets through at most `depth` portals and mirrors: what a picture
    /// shows at the ray's pixel. It tests the triangles as they were given, whatever a texture, a shader or fog hides.
    pub fn pick(&self, world: &World, ray: Ray, depth: u8) -> Result<Option<Pick>> {
        self.pick_where(world, ray, depth, &[], |_| true)
    }

    /// As [`Self::pick`], but the ray goes on through the objects and canvases that `fogs` hide, and through whatever `wanted`
    /// refuses, such as a weapon or a sky. `wanted` must not pick.
    pub fn pick_where(
        &self,
        world: &World,
        ray: Ray,
        depth: u8,
        fogs: &[FogOverlay],
        mut wanted: impl FnMut(Picked) -> bool,
    ) -> Result<Option<Pick>> {
        fogs.iter().try_for_each(|fog| self.fog_binding(fog).map(drop))?;
        // A panic in `wanted` leaves the index as it was.
        let mut indices = self.indices.lock().unwrap_or_else(PoisonError::into_inner);
        let index = indices.update(world, &self.assets, self.context.frame())?;
        // A ray meets nothing of an object whose numbers are not finite, but a lost mesh could be anywhere.
        if let Some(fault) = index.faults().find(|fault| !matches!(fault, Error::Invalid { .. })) {
            return Err(fault.clone());
        }
        plan::pick((world, index), &self.assets, (ray, depth), |what, (response, space, anchor)| {
            fog::shows(fogs, &self.fogs, response, space, anchor) && wanted(what)
        })
    }
}
