//! Objects: a mesh, a material and a place.

use glam::{Affine3A, Vec3, Vec4};

use super::billboard::Billboard;
use super::fog::FogResponse;
use super::space::Space;
use crate::assets::{Deformation, Material, Mesh};
use crate::bounds::Bounds;
use crate::color::Color;
use crate::error::{Result, check_finite};
use crate::handle::handle;
use crate::stencil::{ColorMask, StencilState};

handle!(
    /// An object in a [`World`](crate::World).
    ObjectId,
    "object"
);

/// The views that show an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ShownIn {
    /// Every view.
    #[default]
    All,
    /// Only the camera's own.
    Main,
    /// Only through portals and in mirrors, as for the player's body.
    Nested,
    /// Only the camera's own, over all of the world, as for a weapon in hand. No wall or portal cuts it, and it casts
    /// no shadow.
    Held,
    /// None. It stands in for something that a host draws: it hides what is behind it, so it must not be larger than
    /// that, and it casts a shadow.
    Occluder,
}

impl ShownIn {
    /// Whether such an object is there in a view at `level`, drawn or not.
    pub(crate) fn includes(self, level: u8) -> bool {
        match self {
            Self::All | Self::Occluder => true,
            Self::Main | Self::Held => level == 0,
            Self::Nested => level > 0,
        }
    }
}

/// One mesh in a world. Objects that share a mesh and a material are drawn together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its shape.
    pub mesh: Mesh,
    /// Its surface; without one it is white and matte.
    pub material: Option<Material>,
    /// From its own coordinates to its space's.
    pub transform: Affine3A,
    /// Multiplies the base colour. An alpha under 1 makes the object blended.
    pub color: Color,
    /// Shows the base colour as it is, whatever the material says.
    pub unlit: bool,
    /// The space that it is in.
    pub space: Space,
    /// The views that show it.
    pub shown_in: ShownIn,
    /// Whether it is sliced and shown at both ends while it is part way through a portal.
    pub travels: bool,
    /// The point, in its own coordinates, that must be in front of a portal for it to be sliced there: the same as its
    /// [`Traveller::pivot`](crate::Traveller::pivot).
    pub pivot: Vec3,
    /// Whether it blocks the light that has shadows. A blended object never does.
    pub casts_shadow: bool,
    /// What fog of war does to it.
    pub fog: FogResponse,
    /// Raw stencil state. Such objects are drawn after the other opaque ones of their view, by rising `order`.
    pub stencil: Option<StencilState>,
    /// Its place among the objects with raw stencil state.
    pub order: i16,
    /// The channels that it writes.
    pub color_mask: ColorMask,
    /// Whether it writes depth, if it is opaque.
    pub writes_depth: bool,
    /// Free for a custom shader, as `emb_instance_data`.
    pub data: [Vec4; 2],
    /// How it turns to the eye of each view, if it does.
    pub billboard: Option<Billboard>,
    /// The pose of its mesh, if that has joints or morph targets.
    pub deformation: Option<Deformation>,
    /// For a part of a model: from the mesh's coordinates to the model's, and the whole model's bounds, by which all
    /// its parts pass a portal together.
    pub(crate) part: Option<Box<(Affine3A, Bounds)>>,
}

impl Object {
    /// `mesh` at the origin of the default space.
    pub fn new(mesh: Mesh) -> Self {
        Self {
            mesh,
            material: None,
            transform: Affine3A::IDENTITY,
            color: Color::WHITE,
            unlit: false,
            space: Space::default(),
            shown_in: ShownIn::All,
            travels: false,
            pivot: Vec3::ZERO,
            casts_shadow: true,
            fog: FogResponse::default(),
            stencil: None,
            order: 0,
            color_mask: ColorMask::ALL,
            writes_depth: true,
            data: [Vec4::ZERO; 2],
            billboard: None,
            deformation: None,
            part: None,
        }
    }

    /// Sets the transform, from a [`Pose`](crate::Pose) or a matrix.
    #[must_use]
    pub fn at(self, transform: impl Into<Affine3A>) -> Self {
        Self { transform: transform.into(), ..self }
    }

    /// Stretches it along its own axes. Call this after [`Self::at`].
    #[must_use]
    pub fn stretched(self, scale: Vec3) -> Self {
        Self { transform: self.transform * Affine3A::from_scale(scale), ..self }
    }

    /// Sets the material.
    #[must_use]
    pub fn material(self, material: Material) -> Self {
        Self { material: Some(material), ..self }
    }

    /// Sets the colour.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Says whether lights are ignored.
    #[must_use]
    pub fn unlit(self, unlit: bool) -> Self {
        Self { unlit, ..self }
    }

    /// Puts it in another space.
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Sets the views that show it.
    #[must_use]
    pub fn shown_in(self, shown_in: ShownIn) -> Self {
        Self { shown_in, ..self }
    }

    /// Says whether it shows at both ends of a portal.
    #[must_use]
    pub fn travels(self, travels: bool) -> Self {
        Self { travels, ..self }
    }

    /// Sets the point by which it passes a portal.
    #[must_use]
    pub fn pivot(self, pivot: Vec3) -> Self {
        Self { pivot, ..self }
    }

    /// Says whether it blocks the light that has shadows.
    #[must_use]
    pub fn casts_shadow(self, casts_shadow: bool) -> Self {
        Self { casts_shadow, ..self }
    }

    /// Sets what fog of war does to it.
    #[must_use]
    pub fn fog(self, fog: FogResponse) -> Self {
        Self { fog, ..self }
    }

    /// Gives it raw stencil state, and its place among the objects that have some.
    #[must_use]
    pub fn stencil(self, stencil: impl Into<StencilState>, order: i16) -> Self {
        Self { stencil: Some(stencil.into()), order, ..self }
    }

    /// Sets the colour channels that it writes, and whether it writes depth.
    #[must_use]
    pub fn writes(self, color_mask: ColorMask, depth: bool) -> Self {
        Self { color_mask, writes_depth: depth, ..self }
    }

    /// Sets the data for a custom shader.
    #[must_use]
    pub fn data(self, data: [Vec4; 2]) -> Self {
        Self { data, ..self }
    }

    /// Has it face the eye of each view.
    #[must_use]
    pub fn billboard(self, billboard: Billboard) -> Self {
        Self { billboard: Some(billboard), ..self }
    }

    /// Skins or morphs its mesh.
    #[must_use]
    pub fn deformed(self, deformation: Deformation) -> Self {
        Self { deformation: Some(deformation), ..self }
    }

    /// From the mesh's coordinates to wherever `transform` puts the object.
    pub(crate) fn place_mesh(&self, transform: Affine3A) -> Affine3A {
        self.part.as_ref().map_or(transform, |part| transform * part.0)
    }

    /// The box, in the object's coordinates, that passes a portal as one.
    pub(crate) fn body(&self, mesh_bounds: Bounds) -> Bounds {
        match (&self.part, self.billboard) {
            (Some(part), _) => part.1,
            (None, Some(_)) => Billboard::turning_box(mesh_bounds, self.transform),
            (None, None) => mesh_bounds,
        }
    }

    pub(crate) fn check(&self, id: ObjectId) -> Result<()> {
        let (position, space) = (self.transform.translation, self.space.0);
        let parts = [
            ("transform", self.transform.is_finite()),
            ("pivot", self.pivot.is_finite()),
            ("colour", self.color.is_finite()),
        ];
        parts.into_iter().try_for_each(|(part, finite)| {
            check_finite(format_args!("the {part} of {id:?}, at {position} in space {space},"), finite)
        })
    }
}
