//! A view, as a host that draws its own scene sees it.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{DMat4, Mat4, Vec2, Vec4};

use crate::plan::{ViewNode, ViewTree, clip_from_pixel};
use crate::scene::{Camera, PortalId, Space};
use crate::stencil::{StencilBits, StencilFace};

/// One view of the tree: the camera's own, or the camera as it stands beyond some portals.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// Its place in [`Prepared::views`](super::Prepared::views).
    pub index: usize,
    /// The view that it is seen in, and through which portal. The camera's own has none.
    pub parent: Option<(usize, PortalId)>,
    /// How many portals deep it is.
    pub level: u8,
    /// What the stencil holds inside it. In one pass that is its level. Over [several](super::Renderer::prepare_passes)
    /// no other view has the same, and it is its place in [`Prepared::view_records`](super::Prepared::view_records).
    pub id: u8,
    /// The space that it shows.
    pub space: Space,
    /// The view matrix. It is scaled beyond portals of unequal scale, and mirrored beyond a mirror.
    pub view_from_world: Mat4,
    /// The projection, in the camera's conventions. A custom one is unchanged, unless portals are clipped obliquely.
    pub projection: Mat4,
    /// The two together, multiplied in double precision.
    pub clip_from_world: Mat4,
    /// The exit's plane in the world; only what is in front of it shows. Everything is, in the camera's own view.
    pub clip_plane: Vec4,
    /// Goes with that plane to `emb_clip_distance` of `embrasure/v1/portal.glsl`.
    pub clip_margins: Vec2,
    /// World planes of unit normal that face inwards, for culling.
    pub frustum: Vec<Vec4>,
    /// The viewport, of negative height if the camera says so.
    pub viewport: vk::Viewport,
    /// The pixels that the view can touch.
    pub scissor: vk::Rect2D,
    /// How triangles that are counter-clockwise from the front wind in this view.
    pub front_face: vk::FrontFace,
    /// The stencil state, for both faces, that keeps a draw inside the view.
    pub stencil: vk::StencilOpState,
    /// The depth test that nearer fragments pass. In a later opaque pass, those at the same depth do too.
    pub depth_compare: vk::CompareOp,
}

impl View {
    pub(super) fn of_tree(tree: &ViewTree, camera: &Camera, area: vk::Rect2D, bits: StencilBits) -> Vec<Self> {
        tree.views.iter().enumerate().map(|(index, node)| Self::new(index, node, camera, area, bits)).collect()
    }

    fn new(index: usize, node: &ViewNode, camera: &Camera, area: vk::Rect2D, bits: StencilBits) -> Self {
        let projection = camera.flip_y(camera.order_depth(node.projection));
        let view_from_world = DMat4::from(node.view_from_world);
        let (top, height) = (area.offset.y as f32, area.extent.height as f32);
        let (y, height) = if camera.flipped_viewport { (top + height, -height) } else { (top, height) };
        Self {
            index,
            parent: node.parent,
            level: node.level,
            id: node.id,
            space: node.space,
            view_from_world: view_from_world.as_mat4(),
            projection: projection.as_mat4(),
            clip_from_world: (projection * view_from_world).as_mat4(),
            clip_plane: node.exit.map_or(Vec4::W, |exit| exit.plane.as_vec4()),
            clip_margins: node.exit.map_or(Vec2::ZERO, |exit| exit.margins()),
            frustum: node.bounding_planes().map(|plane| plane.as_vec4()).collect(),
            viewport: vk::Viewport {
                x: area.offset.x as f32,
                y,
                width: area.extent.width as f32,
                height,
                min_depth: 0.0,
                max_depth: 1.0,
            },
            scissor: node.shown.at(super::origin(area)),
            front_face: if node.reverses_winding() {
                vk::FrontFace::CLOCKWISE
            } else {
                vk::FrontFace::COUNTER_CLOCKWISE
            },
            stencil: StencilFace::equal(node.id, bits.mask()).into(),
            depth_compare: camera.depth_order().nearer(),
        }
    }
}

/// `EmbViewRecord` in `views.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewRecord {
    relative_from_pixel: Mat4,
    origin_and_scale: Vec4,
    eye: Vec4,
    far_depth: f32,
    space: u32,
    level: u32,
    parent: u32,
}

impl ViewRecord {
    /// Those of views that each have an id of their own, by that id.
    pub fn of_tree(tree: &ViewTree, camera: &Camera, area: vk::Rect2D) -> Vec<Self> {
        let (mut records, far_depth) = (vec![Self::zeroed(); tree.views.len()], camera.depth_order().far());
        for view in &tree.views {
            let origin = view.position().as_vec3();
            let clip_from_relative =
                camera.order_depth(view.clip_from_world) * DMat4::from_translation(origin.as_dvec3());
            records[usize::from(view.id)] = Self {
                relative_from_pixel: (clip_from_relative.inverse() * clip_from_pixel(area, far_depth)).as_mat4(),
                origin_and_scale: origin.extend(view.scale() as f32),
                eye: view.eye_from(origin.as_dvec3()),
                far_depth,
                space: view.space.0,
                level: view.level.into(),
                parent: view.parent.map_or(0, |(parent, _)| tree.views[parent].id.into()),
            };
        }
        records
    }
}
