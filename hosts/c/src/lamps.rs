//! Lamps and the sun, and what a host's shaders need to be lit by them.

use embrasure::{Color, Lamp, LampId, Lighting, Space, Sun};

use crate::error::{EmbResult, Result, guard, invalid};
use crate::handles::{Handle, Shared, handle};
use crate::pointers::{Growing, fill, put, read, read_if_given};
use crate::prepared::EmbPrepared;
use crate::values::{EmbColor, EmbVec3};
use crate::vulkan::*;
use crate::world::EmbWorld;

/// Light from one point, all round or in a cone. As it comes out of a portal or off a mirror, it is a beam.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbLamp {
    id: u64,
}
handle!(EmbLamp, (EmbWorld, LampId));

/// All of a lamp.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbLampDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Where it is.
    pub position: EmbVec3,
    /// The space that it is in.
    pub space: u32,
    /// Its colour (white).
    pub color: EmbColor,
    /// At 1, white that faces it one unit away shows white. It falls with the square of the distance.
    pub intensity: f32,
    /// The distance at which it has faded to nothing.
    pub range: f32,
    /// A spot's axis (it shines all round).
    pub direction: EmbVec3,
    /// The radians from that axis within which it is at full strength.
    pub inner_angle: f32,
    /// The radians at which it has faded to nothing.
    pub outer_angle: f32,
    /// Whether occluders cast shadows in it.
    pub shadows: bool,
    /// How many portals and mirrors its light may pass.
    pub through_portals: u8,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbLampDesc {}

/// The sun of one space. You light your surfaces with it yourself; Embrasure gives you its beams.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbSunDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// The way that its light travels.
    pub direction: EmbVec3,
    /// Its colour (white).
    pub color: EmbColor,
    /// At 1, white that faces it shows white.
    pub intensity: f32,
    /// Whether occluders cast shadows in its beams.
    pub shadows: bool,
    /// How many portals and mirrors its light may pass.
    pub through_portals: u8,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbSunDesc {}

/// What `embrasure/v1/lamps.glsl` needs to light a surface with one space's lamps and beams. It lasts for the frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbLampBinding {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// A uniform texel buffer, declared as `usamplerBuffer`.
    pub records: VkBufferView,
    /// Another.
    pub links: VkBufferView,
    /// The shadow atlas, in `VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL`, declared as `sampler2DShadow`.
    pub shadows: VkImageView,
    /// Its sampler.
    pub sampler: VkSampler,
    /// The bytes of an `EmbLampGrid`, in std140 and std430 alike.
    pub grid: [u32; 16],
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbLampBinding {}

fn light_color(color: EmbColor) -> Color {
    if color == EmbColor::default() { Color::WHITE } else { color.into() }
}

unsafe fn described(desc: *const EmbLampDesc) -> Result<Lamp> {
    // SAFETY: the caller's promise.
    let desc = unsafe { read(desc) }?;
    let lamp = Lamp::new(desc.position.into(), light_color(desc.color), desc.intensity, desc.range)
        .in_space(Space(desc.space))
        .shadows(desc.shadows)
        .through_portals(desc.through_portals);
    let is_spot = desc.direction != EmbVec3::default();
    Ok(if is_spot { lamp.spot(desc.direction.into(), desc.inner_angle, desc.outer_angle) } else { lamp })
}

/// Adds a lamp.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_add_lamp(world: EmbWorld, desc: *const EmbLampDesc, lamp: *mut EmbLamp) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        put(lamp, || {
            world.change(|named| Ok(EmbLamp::issue_under(world.id(), (world, named.world.add_lamp(described(desc)?)?))))
        })
    })
}

/// Moves or changes a lamp. This is cheap enough for every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_update_lamp(lamp: EmbLamp, desc: *const EmbLampDesc) -> EmbResult {
    guard(|| {
        // SAFETY: the caller's promise.
        let ((world, id), changed) = (*lamp.get()?, unsafe { described(desc) }?);
        world.change(|named| Ok(named.world.replace_lamp(id, changed)?))
    })
}

/// Takes a lamp out.
#[unsafe(no_mangle)]
pub extern "C" fn emb_remove_lamp(lamp: EmbLamp) -> EmbResult {
    guard(|| {
        let (world, id) = *lamp.revoke()?;
        world.change(|named| Ok(named.world.remove_lamp(id).map(drop)?))
    })
}

/// Sets a space's sun, or with null takes it away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_set_sun(world: EmbWorld, space: u32, desc: *const EmbSunDesc) -> EmbResult {
    guard(|| {
        // SAFETY: the caller's promise.
        let sun = unsafe { read_if_given(desc) }?.map(|desc| {
            let sun = Sun::new(desc.direction.into()).color(light_color(desc.color), desc.intensity);
            sun.shadows(desc.shadows).through_portals(desc.through_portals)
        });
        world.change(|named| Ok(named.world.set_lighting(Space(space), Lighting::default().sun(sun))?))
    })
}

/// Gives the lamps and beams of a space that is in view, in a frame that was prepared with `lamps`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_get_lamp_binding(
    prepared: EmbPrepared,
    space: u32,
    binding: *mut EmbLampBinding,
) -> EmbResult {
    let find = || {
        let found = prepared.get()?.lamps.get(&space).copied().ok_or_else(|| {
            invalid(format!("no view shows space {space}, or the frame was prepared without EmbFrameDesc.lamps"))
        })?;
        Ok(EmbLampBinding {
            struct_size: 0,
            records: found.records,
            links: found.links,
            shadows: found.shadows,
            sampler: found.sampler,
            grid: bytemuck::cast(found.uniform),
        })
    };
    // SAFETY: the caller's promise.
    guard(|| unsafe { fill(binding, find) })
}
