//! An object in the form that culling and drawing want.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Mat4, Vec3A, Vec4};

use crate::assets::{Material, Mesh};
use crate::bounds::Bounds;
use crate::scene::fog::FogResponse;
use crate::scene::{Object, ShownIn, Space};
use crate::stencil::{ColorMask, StencilState};

/// The per-instance attributes of `mesh_vertex.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub rows: [Vec4; 3],
    pub color: Vec4,
    pub slice: Vec4,
    pub data: [Vec4; 2],
}

/// A plane that everything is far in front of.
pub(crate) const NO_PLANE: Vec4 = Vec4::new(0.0, 0.0, 0.0, 1e9);

/// What objects must share to be drawn by one call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BatchKey {
    pub mesh: Mesh,
    pub material: Option<Material>,
    pub unlit: bool,
    pub translucent: bool,
    pub mirrored: bool,
    pub sliced: bool,
    pub fog_exempt: bool,
    pub writes_depth: bool,
    /// By how many steps of depth bias it gives way to objects that it lies level with.
    pub yields: u8,
    pub color_mask: ColorMask,
    pub stencil: Option<(i16, StencilState)>,
}

impl BatchKey {
    pub fn of(object: &Object, transform: Affine3A, sliced: bool) -> Self {
        Self {
            mesh: object.mesh,
            material: object.material,
            unlit: object.unlit,
            translucent: object.color.alpha() < 1.0,
            mirrored: object.place_mesh(transform).matrix3.determinant() < 0.0,
            sliced,
            fog_exempt: object.fog == FogResponse::Exempt,
            writes_depth: object.writes_depth,
            yields: 0,
            color_mask: object.color_mask,
            stencil: object.stencil.map(|stencil| (object.order, stencil)),
        }
    }
}

/// A box at any angle.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Volume {
    pub center: Vec3A,
    /// Its rows lead from the centre to three faces.
    pub half_axes: Mat3A,
}

impl Volume {
    /// How far it reaches from its centre along a unit `direction`.
    pub fn reach(&self, direction: Vec3A) -> f32 {
        (self.half_axes * direction).abs().element_sum()
    }

    pub fn bounds(&self) -> Bounds {
        let reach = Vec3A::from_array(Vec3A::AXES.map(|axis| self.reach(axis)));
        Bounds { min: (self.center - reach).into(), max: (self.center + reach).into() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub volume: Volume,
    /// Its place in the index's kinds.
    pub kind: u32,
    pub space: Space,
    pub shown_in: ShownIn,
    pub fog: FogResponse,
    pub casts_shadow: bool,
    /// Where the object's own origin is, which decides whether fog hides it.
    pub anchor: Vec3A,
    pub instance: Instance,
}

impl Item {
    /// `object`, whose mesh has these `bounds`, as if its transform were `transform`.
    pub fn new(object: &Object, bounds: Bounds, transform: Affine3A, kind: u32) -> Self {
        let placed = object.place_mesh(transform);
        let matrix = Mat4::from(placed);
        Self {
            volume: Volume {
                center: placed.transform_point3a(bounds.center().into()),
                half_axes: (placed.matrix3 * Mat3A::from_diagonal(bounds.size() / 2.0)).transpose(),
            },
            kind,
            space: object.space,
            shown_in: object.shown_in,
            fog: object.fog,
            casts_shadow: object.casts_shadow,
            anchor: transform.translation,
            instance: Instance {
                rows: [0, 1, 2].map(|row| matrix.row(row)),
                color: object.color.to_linear(),
                slice: NO_PLANE,
                data: object.data,
            },
        }
    }
}
