//! Drawing fog of war.

use embrasure::Extent;
use embrasure::fog::{Fog, FogOverlay, FogSettings};

use crate::device::EmbRenderer;
use crate::error::{EmbResult, Result, guard};
use crate::handles::{Exclusive, Handle, handle};
use crate::pointers::{Growing, fill, or_default, put, read, slice};
use crate::values::{EmbColor, EmbVec2};
use crate::vulkan::*;

/// Fades, blurs and draws a grid of unexplored, explored and visible cells.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmbFog {
    id: u64,
}
handle!(EmbFog, (EmbRenderer, Fog));

/// Cells on the world's XZ plane. Wherever they are listed, they go row by row.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbGrid {
    /// How many there are along X.
    pub columns: u32,
    /// How many there are along Z.
    pub rows: u32,
    /// The corner of least X and Z.
    pub origin: EmbVec2,
    /// A cell's size (1 by 1).
    pub cell_size: EmbVec2,
}

impl EmbGrid {
    pub(crate) fn cell_size(&self) -> [f32; 2] {
        or_default(self.cell_size.into(), [1.0; 2])
    }
}

/// How to make a fog.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbFogDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// Its cells.
    pub grid: EmbGrid,
    /// The blur's sigma in cells (none). From about 1, edges show no staircase.
    pub blur: f32,
    /// The seconds in which a cell goes from one state to another.
    pub fade_seconds: f32,
    /// Whether the blur is kept from lightening a cell, so that nothing shows through a wall.
    pub contain: bool,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbFogDesc {}

/// A fog, and the colours that it lays over the world by their alpha.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbFogOverlay {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// The fog.
    pub fog: EmbFog,
    /// Over what was never seen, and all outside the grid (black).
    pub unexplored: *const EmbColor,
    /// Over what was seen before, but is not now (black, with an alpha of 0.63).
    pub explored: *const EmbColor,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbFogOverlay {}

/// What `embrasure/v1/fog.glsl` needs to fog a surface, which is right through portals too.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbFogBinding {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// The blurred fog. It lasts as long as the fog, and is in `VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL` once
    /// anything has been prepared in the frame.
    pub view: VkImageView,
    /// Its sampler.
    pub sampler: VkSampler,
    /// The bytes of GLSL's `EmbFog`, in std140 and std430 alike.
    pub parameters: [f32; 16],
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbFogBinding {}

pub(crate) unsafe fn overlay(desc: *const EmbFogOverlay) -> Result<(EmbRenderer, FogOverlay)> {
    // SAFETY: the caller's promise.
    let desc = unsafe { read(desc) }?;
    // SAFETY: as above.
    let [unexplored, explored] = [desc.unexplored, desc.explored].map(|color| unsafe { color.as_ref() });
    let (renderer, fog) = *desc.fog.get()?;
    let overlay = FogOverlay::new(fog);
    let overlay = unexplored.map_or(overlay, |&color| overlay.unexplored(color.into()));
    Ok((renderer, explored.map_or(overlay, |&color| overlay.explored(color.into()))))
}

/// Makes a fog in which every cell is unexplored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_create_fog(renderer: EmbRenderer, desc: *const EmbFogDesc, fog: *mut EmbFog) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        put(fog, || {
            let EmbFogDesc { grid, blur, fade_seconds, contain, .. } = read(desc)?;
            let settings = FogSettings::new(Extent::new(grid.columns, grid.rows)).placed(grid.origin, grid.cell_size());
            let settings = settings.blur(blur).fade(fade_seconds).contain(contain);
            renderer.with(|adopted| {
                Ok(EmbFog::issue_under(renderer.id(), (renderer, adopted.renderer.resources().create_fog(settings)?)))
            })
        })
    })
}

/// Sets every cell to an `EmbCellState`, a byte each. Only what differs from before is uploaded and blurred again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_update_fog(fog: EmbFog, cells: *const u8, count: usize) -> EmbResult {
    guard(|| {
        // SAFETY: the caller's promise.
        let ((renderer, fog), cells) = (*fog.get()?, unsafe { slice("cells", cells, count) }?);
        renderer.with(|adopted| Ok(adopted.renderer.resources().update_fog(fog, cells)?))
    })
}

/// Lets `seconds` of its fade pass. Call it each frame, or with `INFINITY` to end the fade at once.
#[unsafe(no_mangle)]
pub extern "C" fn emb_advance_fog(fog: EmbFog, seconds: f32) -> EmbResult {
    guard(|| {
        let (renderer, fog) = *fog.get()?;
        renderer.with(|adopted| Ok(adopted.renderer.resources().advance_fog(fog, seconds).map(drop)?))
    })
}

/// Gives what your own shaders need to apply a fog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_get_fog_binding(fog: *const EmbFogOverlay, binding: *mut EmbFogBinding) -> EmbResult {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        fill(binding, || {
            let (renderer, overlay) = overlay(fog)?;
            let found = renderer.with(|adopted| Ok(adopted.renderer.resources().fog_binding(&overlay)?))?;
            let parameters = bytemuck::cast(found.uniform);
            Ok(EmbFogBinding { struct_size: 0, view: found.view, sampler: found.sampler, parameters })
        })
    })
}

/// Frees a fog once the frames that use it have finished.
#[unsafe(no_mangle)]
pub extern "C" fn emb_destroy_fog(fog: EmbFog) -> EmbResult {
    guard(|| {
        let (renderer, fog) = *fog.revoke()?;
        renderer.with(|adopted| Ok(adopted.renderer.resources().destroy_fog(fog)?))
    })
}
