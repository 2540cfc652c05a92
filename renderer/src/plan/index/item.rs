//! An object in the form that culling and drawing want.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::assets::{Material, MaterialData, Mesh};
use crate::plan::volume::Volume;
use crate::scene::fog::FogResponse;
use crate::scene::{Billboard, Object, ShownIn, Space};
use crate::stencil::{ColorMask, StencilState};

/// What a vertex stage knows of an object.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub rows: [Vec4; 3],
    pub color: Vec4,
    pub slice: Vec4,
    pub data: [Vec4; 2],
    /// Up to a size that divides a row of the table that holds it.
    padding: Vec4,
}

impl Instance {
    /// `object` as if its transform were `transform`.
    pub fn new(object: &Object, transform: Affine3A, slice: Vec4) -> Self {
        let matrix = Mat4::from(object.place_mesh(transform));
        let rows = [0, 1, 2].map(|row| matrix.row(row));
        Self { rows, color: object.color.to_linear(), slice, data: object.data, padding: Vec4::ZERO }
    }

    /// From its mesh's coordinates to the world.
    pub fn placed(&self) -> Affine3A {
        let [x, y, z] = self.rows;
        Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
    }
}

/// A plane that everything is far in front of.
pub(crate) const NO_PLANE: Vec4 = Vec4::new(0.0, 0.0, 0.0, 1e9);

/// What objects must share to be drawn by one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BatchKey {
    pub mesh: Mesh,
    pub material: Option<Material>,
    pub unlit: bool,
    pub translucent: bool,
    pub mirrored: bool,
    pub sliced: bool,
    pub billboard: Option<Billboard>,
    pub deformed: bool,
    pub held: bool,
    pub fog_exempt: bool,
    pub writes_depth: bool,
    /// By how many steps of depth bias it gives way to objects that it lies level with.
    pub yields: u8,
    pub color_mask: ColorMask,
    pub stencil: Option<(i16, StencilState)>,
}

impl BatchKey {
    /// Whether it is laid over what is behind it.
    pub fn blends(&self, material: &MaterialData) -> bool {
        self.translucent || material.blends()
    }

    pub fn of(object: &Object, transform: Affine3A, sliced: bool) -> Self {
        Self {
            mesh: object.mesh,
            material: object.material,
            unlit: object.unlit,
            translucent: object.color.alpha() < 1.0,
            mirrored: object.place_mesh(transform).matrix3.determinant() < 0.0,
            sliced,
            billboard: object.billboard,
            deformed: object.deformation.is_some(),
            held: object.shown_in == ShownIn::Held,
            fog_exempt: object.fog == FogResponse::Exempt,
            writes_depth: object.writes_depth,
            yields: 0,
            color_mask: object.color_mask,
            stencil: object.stencil.map(|stencil| (object.order, stencil)),
        }
    }
}

/// An object, or one shard of a traveller.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Item {
    pub volume: Volume,
    /// Where the object's own origin is, which decides whether fog hides it.
    pub anchor: Vec3,
    /// Its place in the index's keys.
    pub key: u32,
    /// Its place in the index's instances.
    pub place: u32,
    /// Its object's place in the index's entries.
    pub entry: u32,
    pub space: Space,
    /// Which of its object's shards it is, if its key says that it is sliced.
    pub shard: u8,
    pub shown_in: ShownIn,
    pub fog: FogResponse,
    pub casts_shadow: bool,
    pub travels: bool,
    pub deformed: bool,
    /// Whether it can change a pixel at which it fails the depth test, or has none to pass.
    pub never_hidden: bool,
}

impl Item {
    /// Whether fog can hide it.
    pub fn follows_fog(&self) -> bool {
        !matches!(self.fog, FogResponse::Fogged | FogResponse::Exempt)
    }
}
