//! Counts of what was drawn.

/// What a frame drew, and what the renderer held at the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The views drawn, the camera's own included.
    pub views: u32,
    /// How many portals deep the deepest was.
    pub deepest_level: u8,
    /// The portals that faced a view from within its frustum, but were hidden. Each view counts its own.
    pub hidden_portals: u32,
    /// Likewise the objects. A hidden group counts whole, even if some of it is outside the frustum.
    pub hidden_objects: u64,
    /// The lamps and point lights that reached something in view.
    pub lamps: u32,
    /// The beams that did: lamps and suns as they come out of portals and mirrors.
    pub beams: u32,
    /// The beams and shadowed lamps that were dark for want of a place in the [budgets](crate::LightLimits).
    pub lights_dropped: u32,
    /// The texels of the shadow maps of lamps and beams that were in use.
    pub shadow_texels: u64,
    /// The shadow maps that were drawn, whole or in part, the sun's included.
    pub shadow_maps_drawn: u32,
    /// Every draw call: objects, shadows, portal outlines, fog and canvases.
    pub draw_calls: u32,
    /// Those of canvases.
    pub ui_draw_calls: u32,
    /// The triangles of objects, their shadows and canvases.
    pub triangles: u64,
    /// The device memory that the renderer holds, including what waits to be freed.
    pub gpu_bytes: u64,
    /// The part of it that is colour and depth attachments.
    pub attachment_bytes: u64,
    /// The part of it that is shadow maps.
    pub shadow_bytes: u64,
    /// How many pipelines the renderer has made in its life, other than by a warm-up. It stays still in a steady frame.
    pub pipelines_made: u64,
    /// How many times it has asked its allocator for memory. This stays still too.
    pub allocations_made: u64,
}

impl FrameStats {
    /// The counts of two pictures in one frame.
    pub(super) fn followed_by(self, later: Self) -> Self {
        Self {
            views: self.views + later.views,
            deepest_level: self.deepest_level.max(later.deepest_level),
            hidden_portals: self.hidden_portals + later.hidden_portals,
            hidden_objects: self.hidden_objects + later.hidden_objects,
            lamps: self.lamps + later.lamps,
            beams: self.beams + later.beams,
            lights_dropped: self.lights_dropped + later.lights_dropped,
            shadow_texels: self.shadow_texels + later.shadow_texels,
            shadow_maps_drawn: self.shadow_maps_drawn + later.shadow_maps_drawn,
            draw_calls: self.draw_calls + later.draw_calls,
            ui_draw_calls: self.ui_draw_calls + later.ui_draw_calls,
            triangles: self.triangles + later.triangles,
            ..later
        }
    }
}
