//! The uniform blocks of `mesh.glsl`.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, DVec4, Mat4, Vec2, Vec4};

use crate::assets::{AlphaMode, MaterialData};
use crate::gpu::{BindingKind, Interface};
use crate::pass::portal::level_color;
use crate::plan::index::item::NO_PLANE;
use crate::plan::{PortalClip, ViewNode};
use crate::scene::{Camera, Lighting};

/// Frame, view, material and user.
pub(crate) const INTERFACE: Interface = Interface {
    sets: &[
        &[BindingKind::Uniform, BindingKind::Texture, BindingKind::Texture, BindingKind::Storage],
        &[BindingKind::DynamicUniform],
        &[
            BindingKind::Uniform,
            BindingKind::Texture,
            BindingKind::Texture,
            BindingKind::Texture,
            BindingKind::Texture,
            BindingKind::Texture,
        ],
        &[BindingKind::Storage],
    ],
    push_bytes: 0,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PointLightData {
    position: Vec4,
    color: Vec4,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ShadowUniform {
    pub rows: [Vec4; 3],
    pub areas: [Vec4; 2],
    pub tiles: [Vec4; 2],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    clip_from_relative: Mat4,
    origin: Vec4,
    eye: Vec4,
    clip_plane: Vec4,
    clip_margins: Vec2,
    point_lights: [u32; 2],
    to_sun: Vec4,
    sun_color: Vec4,
    ambient: Vec4,
    tint: Vec4,
    pub shadow: ShadowUniform,
    /// Up to a multiple of any device's offset alignment.
    padding: [Vec4; 13],
}

const _: () = assert!(size_of::<ViewUniform>() == 512);

/// `plane` for positions that are measured from `origin`.
pub(crate) fn relative(plane: DVec4, origin: DVec3) -> Vec4 {
    plane.with_w(plane.dot(origin.extend(1.0))).as_vec4()
}

impl ViewUniform {
    /// A view that only places vertices, as a shadow tile does.
    pub fn bare(clip_from_world: DMat4, origin: DVec3) -> Self {
        let origin = origin.as_vec3();
        Self {
            clip_from_relative: (clip_from_world * DMat4::from_translation(origin.as_dvec3())).as_mat4(),
            origin: origin.extend(1.0),
            clip_plane: NO_PLANE,
            to_sun: Vec4::Y,
            ..Self::default()
        }
    }

    pub fn origin(&self) -> DVec3 {
        self.origin.truncate().as_dvec3()
    }

    /// Appends the point lights that reach into the view to `lights`.
    pub fn new(
        view: &ViewNode,
        camera: &Camera,
        clip: PortalClip,
        lighting: &Lighting,
        tint: f32,
        lights: &mut Vec<PointLightData>,
    ) -> Self {
        let mut uniform = Self::bare(camera.order_depth(view.clip_from_world), view.position());
        let origin = uniform.origin();
        uniform.eye = (view.eye - origin.extend(0.0) * view.eye.w).as_vec4();
        if let Some(exit) = view.exit {
            uniform.clip_margins = exit.margins();
            if clip == PortalClip::Distance {
                uniform.clip_plane = relative(exit.plane, origin);
            }
        }
        if let Some(sun) = lighting.sun {
            (uniform.to_sun, uniform.sun_color) =
                (-sun.direction.normalize().extend(0.0), sun.color.to_linear() * sun.intensity);
        }
        uniform.ambient = lighting.ambient.to_linear() * lighting.ambient_intensity;
        uniform.tint = level_color(view.level).to_linear().with_w(tint);
        let first = lights.len() as u32;
        for light in lighting.points.iter().filter(|light| view.reaches(light.position.as_dvec3(), light.range.into()))
        {
            let position = (light.position.as_dvec3() - origin).as_vec3().extend(light.range.powi(-2));
            lights.push(PointLightData { position, color: light.color.to_linear() * light.intensity });
        }
        uniform.point_lights = [first, lights.len() as u32];
        uniform
    }

    pub fn has_point_lights(&self) -> bool {
        self.point_lights[0] < self.point_lights[1]
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialUniform {
    base_color: Vec4,
    emissive: Vec4,
    factors: Vec4,
    uv_rows: [[Vec4; 2]; 5],
    uv_offsets: [Vec4; 5],
}

impl MaterialUniform {
    pub fn new(material: &MaterialData) -> Self {
        let cutoff = if let AlphaMode::Cut(cutoff) = material.alpha { cutoff } else { 0.0 };
        let base_color = material.base_color.to_linear();
        let mut uniform = Self {
            base_color: if material.alpha == AlphaMode::Opaque { base_color.with_w(1.0) } else { base_color },
            emissive: (material.emissive.to_linear() * material.emissive_strength).with_w(cutoff),
            factors: Vec4::new(
                material.metallic.clamp(0.0, 1.0),
                material.roughness.clamp(0.0, 1.0),
                material.normal_scale,
                material.occlusion_strength,
            ),
            ..Self::default()
        };
        for (place, map) in material.maps().into_iter().enumerate() {
            let Some(map) = map else { continue };
            let row = |row| Vec4::from(if map.second_uvs { (Vec2::ZERO, row) } else { (row, Vec2::ZERO) });
            uniform.uv_rows[place] = [0, 1].map(|index| row(map.transform.matrix2.row(index)));
            uniform.uv_offsets[place] = Vec4::from((map.transform.translation, Vec2::ZERO));
        }
        uniform
    }
}
