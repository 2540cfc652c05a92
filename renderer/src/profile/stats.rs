//! Counts of what was drawn.

/// What a frame drew, and what the renderer held at the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The views drawn, the camera's own included.
    pub views: u32,
    /// How many portals deep the deepest was.
    pub deepest_level: u8,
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
    /// How many pipelines the renderer has made in its life. It stays still in a steady frame.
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
            draw_calls: self.draw_calls + later.draw_calls,
            ui_draw_calls: self.ui_draw_calls + later.ui_draw_calls,
            triangles: self.triangles + later.triangles,
            ..later
        }
    }
}
