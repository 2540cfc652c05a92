//! A view, as a host that draws its own scene sees it.

use embrasure::host::View;

use crate::pointers::Growing;
use crate::portals::EmbPortal;
use crate::values::{EmbMat4, EmbVec2, EmbVec4};
use crate::vulkan::*;
use crate::world::NamedWorld;

/// The camera's own view, or the camera as it stands beyond some portals.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbView {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Its place among the views. The camera's own is the first, and a parent comes before its children.
    pub index: u32,
    /// The index of the view that it is seen in. The camera's own has 0.
    pub parent: u32,
    /// How many portals deep it is.
    pub level: u32,
    /// What the stencil holds inside it: its level, or after `emb_prepare_passes` its place among the view records.
    pub id: u32,
    /// The portal that it is seen through, or null.
    pub portal: EmbPortal,
    /// The space that it shows.
    pub space: u32,
    /// The view matrix. It is scaled beyond portals of unequal scale, and mirrored beyond a mirror.
    pub view_from_world: EmbMat4,
    /// The camera's own projection, unless views are clipped obliquely.
    pub projection: EmbMat4,
    /// The two together, multiplied in double precision.
    pub clip_from_world: EmbMat4,
    /// Only what is in front of this plane shows. Give it to `emb_clip_distance` of `embrasure/v1/portal.glsl`.
    pub clip_plane: EmbVec4,
    /// And this with it.
    pub clip_margins: EmbVec2,
    /// World planes of unit normal that face inwards, for culling. They last as long as the `EmbPrepared`.
    pub frustum: *const EmbVec4,
    /// How many there are.
    pub frustum_count: usize,
    /// The viewport.
    pub viewport: VkViewport,
    /// The pixels that it can touch.
    pub scissor: VkRect2D,
    /// How triangles that are counter-clockwise from the front wind in it.
    pub front_face: VkFrontFace,
    /// The stencil state, for both faces, that keeps a draw inside it.
    pub stencil: VkStencilOpState,
    /// The depth test that nearer fragments pass. In a later opaque pass, those at the same depth do too.
    pub depth_compare: VkCompareOp,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbView {}

/// A view, and the portal that it is seen through.
pub(crate) struct NamedView(pub View, EmbPortal);

impl NamedView {
    pub fn new(view: &View, world: &NamedWorld) -> Self {
        Self(view.clone(), view.parent.map(|(_, portal)| world.handle_of(portal)).unwrap_or_default())
    }

    pub fn for_c(&self) -> EmbView {
        self.as_in_pass(&self.0)
    }

    /// `view` is this one with the state of some pass.
    pub fn as_in_pass(&self, view: &View) -> EmbView {
        let Self(kept, portal) = self;
        EmbView {
            struct_size: size_of::<EmbView>() as u32,
            index: view.index as u32,
            parent: view.parent.map_or(0, |(parent, _)| parent as u32),
            level: view.level.into(),
            id: view.id.into(),
            portal: *portal,
            space: view.space.0,
            view_from_world: view.view_from_world.into(),
            projection: view.projection.into(),
            clip_from_world: view.clip_from_world.into(),
            clip_plane: view.clip_plane.into(),
            clip_margins: view.clip_margins.into(),
            frustum: kept.frustum.as_ptr().cast(),
            frustum_count: kept.frustum.len(),
            viewport: view.viewport,
            scissor: view.scissor,
            front_face: view.front_face,
            stencil: view.stencil,
            depth_compare: view.depth_compare,
        }
    }
}
