//! The light lists on the device, for Embrasure's shaders and for a host's.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec4, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::features::Features;
use crate::error::Result;
use crate::gpu::{Context, Sampler};
use crate::plan::light::grid::LightGrid;
use crate::plan::light::records::LightKinds;
use crate::plan::light::{LightPlan, Shining};
use crate::scene::{Space, Spot};

/// `struct EmbLampGrid` of the include `<embrasure/v1/lamps.glsl>`, in std140 and std430 alike. The default has no
/// lamps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LampUniform {
    origin: Vec4,
    placing: Vec4,
    last: Vec4,
    strides: UVec4,
}

/// What a shader needs to light a surface with the lamps and beams of one space, through the include
/// `<embrasure/v1/lamps.glsl>`. It lasts for the frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LampBinding {
    /// A uniform texel buffer, declared as `usamplerBuffer`.
    pub records: vk::BufferView,
    /// Another.
    pub links: vk::BufferView,
    /// The atlas of shadow maps, in `SHADER_READ_ONLY_OPTIMAL`, declared with its sampler as `sampler2DShadow`.
    pub shadows: vk::ImageView,
    /// That sampler.
    pub sampler: vk::Sampler,
    /// For positions in the world.
    pub uniform: LampUniform,
}

/// A lamp that reaches into a view, or a lamp or a sun as it stands beyond some portals.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightInView {
    /// The space that it lights.
    pub space: Space,
    /// Where it is, or with `w` zero the unit direction towards a sun.
    pub position: Vec4,
    /// Its linear colour one unit away, with any fade.
    pub color: Vec3,
    /// The distance at which it has faded to nothing; infinite for a sun.
    pub range: f32,
    /// Its cone.
    pub spot: Option<Spot>,
    /// For a beam, the plane of the portal that it comes out of.
    pub exit: Option<Vec4>,
    /// Whether objects cast shadows in it.
    pub shadows: bool,
}

pub(crate) struct Lamps {
    /// With no grid.
    pub(super) binding: LampBinding,
    atlas_side: u32,
    grids: FxHashMap<Space, (LightGrid, LightKinds)>,
    /// Filled only for a host that has asked.
    pub lights: Vec<LightInView>,
}

impl Lamps {
    pub(super) fn new(context: &mut Context, plan: &LightPlan, shadows: vk::ImageView, listed: bool) -> Result<Self> {
        let binding = LampBinding {
            records: context.stream_texels(
                "the size of the lights in view",
                vk::Format::R32G32B32A32_UINT,
                &plan.records,
            )?,
            links: context.stream_texels("the size of the light lists", vk::Format::R32G32_UINT, &plan.links)?,
            shadows,
            sampler: context.sampler(Sampler { compare: true, ..Sampler::clamped() })?,
            uniform: LampUniform::default(),
        };
        let describe = |Shining { light, presence, .. }: &Shining| LightInView {
            space: light.space,
            position: light.apex.as_vec4(),
            color: light.color * presence,
            range: light.range as f32,
            spot: light.spot,
            exit: light.mouth.map(|mouth| mouth.plane.as_vec4()),
            shadows: light.course.as_ref().is_some_and(|course| course.casts),
        };
        let lights = plan.shining.iter().filter(|it| listed && it.presence > 0.0).map(describe).collect();
        Ok(Self { binding, atlas_side: plan.lamp_atlas.side.max(1), grids: plan.grids.clone(), lights })
    }

    /// For positions that are measured from `origin`.
    pub fn binding(&self, space: Space, origin: DVec3) -> LampBinding {
        let uniform = |(grid, _): &(LightGrid, _)| LampUniform {
            origin: origin.as_vec3().extend((self.atlas_side as f32).recip()),
            placing: ((origin - grid.corner).extend(1.0) / grid.cell).as_vec4(),
            last: (grid.size - 1).as_vec3().extend(0.0),
            strides: grid.strides.extend(grid.mask).extend(grid.first),
        };
        LampBinding { uniform: self.grids.get(&space).map(uniform).unwrap_or_default(), ..self.binding }
    }

    pub(super) fn features(&self, space: Space) -> Features {
        self.grids.get(&space).map_or(Features::NONE, |(_, kinds)| {
            Features::LAMPS
                | Features::SPOTS.when(kinds.spots)
                | Features::MAPPED_LAMPS.when(kinds.mapped)
                | Features::BEAMS.when(kinds.beams)
                | Features::SUN_BEAMS.when(kinds.sun_beams)
        })
    }
}
