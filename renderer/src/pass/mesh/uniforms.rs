//! The uniform blocks of `mesh.glsl`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, DVec4, Mat4, Vec2, Vec4};

use super::lamps::{LampUniform, Lamps};
use crate::assets::{AlphaMode, MaterialData, PanoramaEntry};
use crate::color::level_color;
use crate::gpu::BindingKind::{DynamicUniform, Storage, Texels, Texture, Uniform};
use crate::gpu::{BindingKind, Interface};
use crate::plan::batches::ExtraCuts;
use crate::plan::index::item::NO_PLANE;
use crate::plan::shadow::sun::SunTiles;
use crate::plan::{PortalClip, Stock, WorldPlan};
use crate::scene::Sky;

const FRAME_SET: &[BindingKind] =
    &[Uniform, Texture, Texture, Storage, Texture, Texture, Texels, Texels, Texture, Texture, Uniform];
const MATERIAL_SET: &[BindingKind] = &[Uniform, Texture, Texture, Texture, Texture, Texture];
/// The parameters, and a material's own textures.
const USER_SET: [BindingKind; 1 + MaterialData::MAX_TEXTURES] = [Storage, Texture, Texture, Texture, Texture];

/// Frame, view, material and user, for a material with so many `textures` of its own.
pub(super) fn interface(textures: usize) -> Interface {
    const fn sets(textures: usize) -> [&'static [BindingKind]; 4] {
        [FRAME_SET, &[DynamicUniform], MATERIAL_SET, (&USER_SET as &[_]).split_at(1 + textures).0]
    }
    static SETS: [[&[BindingKind]; 4]; USER_SET.len()] = [sets(0), sets(1), sets(2), sets(3), sets(4)];
    Interface { sets: &SETS[textures], push_bytes: 0 }
}

/// The inputs of `dressing.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DressingVertex {
    pub clip: Vec4,
    pub position: Vec4,
    pub normal: Vec4,
    pub color: Vec4,
    pub uvs: Vec4,
    pub tangent: Vec4,
}

/// `EmbSky` in `sky_light.glsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SkyUniform {
    harmonics: [Vec4; 9],
    setting: Vec4,
}

impl SkyUniform {
    pub fn new(sky: Sky, panorama: &PanoramaEntry) -> Self {
        Self {
            harmonics: panorama.harmonics,
            setting: (Vec2::from_angle(sky.turn), sky.intensity * sky.light, 0.0).into(),
        }
    }

    /// The ambient light that comes nearest to it, for shaders that were compiled before there were skies.
    fn mean(&self) -> Vec4 {
        /// `emb_sky_share`, over all normals.
        const MEAN_SHARE: f32 = 0.75;
        self.harmonics[0] * self.setting.z / MEAN_SHARE
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PointLightData {
    position: Vec4,
    color: Vec4,
}

impl PointLightData {
    /// The points that reach into each view, and each view's range of them. They are listed only if `wanted`.
    pub fn of_views(plan: &WorldPlan, wanted: bool) -> (Vec<Self>, Vec<Range<u32>>) {
        let mut by_view = vec![Vec::new(); plan.tree.views.len()];
        for it in plan.lights.shining.iter().filter(|it| wanted && it.light.mouth.is_none() && it.light.spot.is_none())
        {
            for &view in &it.views {
                let origin = plan.tree.views[view as usize].position().as_vec3().as_dvec3();
                let position = (it.light.apex.truncate() - origin).extend(it.light.range.powi(-2)).as_vec4();
                by_view[view as usize].push(Self { position, color: it.light.color.extend(1.0) });
            }
        }
        let mut end = 0;
        let range = |points: &Vec<Self>| {
            end += points.len() as u32;
            end - points.len() as u32..end
        };
        (by_view.concat(), by_view.iter().map(range).collect())
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ShadowUniform {
    pub rows: [Vec4; 3],
    pub areas: [Vec4; 2],
    pub tiles: [Vec4; 2],
}

impl ShadowUniform {
    /// For a view whose positions are measured from `origin`, in a square atlas of `atlas_side` texels.
    fn new(tiles: &SunTiles, origin: DVec3, atlas_side: u32) -> Self {
        /// A few steps of 16-bit depth.
        const DEPTH_BIAS: f32 = 3.0 / 65535.0;
        /// In texels. The sharp square hands over before its edge; past the wide one's edge is its empty border.
        const EDGES: [f32; 2] = [-6.0, 2.0];
        let mut uniform = Self { rows: tiles[1].0.rows().map(|row| relative(row, origin)), ..Self::default() };
        uniform.rows[2].w -= DEPTH_BIAS;
        for (place, ((square, placement), edge)) in tiles.iter().zip(EDGES).enumerate() {
            let (texel, atlas_texel) = (square.texel() as f32, (atlas_side.max(1) as f32).recip());
            let shift = placement.map_or(Vec2::ZERO, |placement| (placement.corner - placement.area.min).as_vec2());
            uniform.areas[place] = Vec4::from((square.center.as_vec2(), square.half_side as f32 + texel * edge, texel));
            uniform.tiles[place] =
                Vec4::from(((shift + square.side as f32 / 2.0) * atlas_texel, atlas_texel / texel, atlas_texel));
        }
        uniform
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniform {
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
    shadow: ShadowUniform,
    lamp_grid: LampUniform,
    cuts: [Vec4; 6],
    haze: Vec4,
    /// Up to a multiple of any device's offset alignment.
    padding: [Vec4; 2],
}

const _: () = assert!(size_of::<ViewUniform>() == 512);

/// `plane` for positions that are measured from `origin`.
pub(super) fn relative(plane: DVec4, origin: DVec3) -> Vec4 {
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

    fn origin(&self) -> DVec3 {
        self.origin.truncate().as_dvec3()
    }

    /// That of the view at `place` in the plan.
    pub fn new(
        stock: &Stock<'_>,
        plan: &WorldPlan,
        place: usize,
        (lamps, points): (&Lamps, Range<u32>),
        sky: Option<&SkyUniform>,
    ) -> Self {
        let (view, lights) = (&plan.tree.views[place], &plan.lights);
        let mut uniform = Self::bare(plan.camera.order_depth(view.clip_from_world), view.position());
        let (origin, lighting) = (uniform.origin(), stock.world.lighting(view.space));
        uniform.eye = view.eye_from(origin);
        if let Some(exit) = view.exit {
            uniform.clip_margins = exit.margins();
            if plan.screen.clip == PortalClip::Distance {
                uniform.clip_plane = relative(exit.plane, origin);
            }
        }
        if let Some(sun) = lighting.sun {
            (uniform.to_sun, uniform.sun_color) =
                (-sun.direction.normalize().extend(0.0), sun.color.to_linear() * sun.intensity);
        }
        if let Some(tiles) = &lights.sun_tiles[place] {
            uniform.shadow = ShadowUniform::new(tiles, origin, lights.sun_atlas.side);
        }
        uniform.ambient = sky.map_or(lighting.ambient.to_linear() * lighting.ambient_intensity, SkyUniform::mean);
        uniform.haze = stock.frame.haze.map(|haze| haze.at_scale(view.scale())).unwrap_or_default();
        uniform.tint = level_color(view.level).to_linear().with_w(stock.frame.tint());
        uniform.lamp_grid = lamps.binding(view.space, origin).uniform;
        uniform.point_lights = [points.start, points.end];
        uniform
    }

    /// The same, for a batch that more cuts. The view's exit has a `relief` of this depth.
    #[must_use]
    pub fn cut(mut self, cuts: &ExtraCuts, relief: f64) -> Self {
        let (origin, mut planes) = (self.origin(), cuts.leg_ends.iter().chain(&cuts.planes));
        self.cuts = self.cuts.map(|_| planes.next().map_or(NO_PLANE, |&plane| relative(plane, origin)));
        // A shader that was compiled before there were cuts still has its clip plane.
        if !cuts.leg_ends.is_empty() {
            self.clip_plane = self.cuts[0];
        }
        self.clip_margins.x += if cuts.relief { relief as f32 } else { 0.0 };
        self
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialUniform {
    base_color: Vec4,
    emissive: Vec4,
    factors: Vec4,
    uv_rows: [[Vec4; 2]; 5],
    uv_offsets: [Vec4; 5],
    covers: Vec4,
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
            covers: Vec4::splat((material.alpha != AlphaMode::Add).into()),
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
