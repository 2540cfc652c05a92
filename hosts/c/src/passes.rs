//! Describing a host's passes, and preparing for them.

use std::mem::MaybeUninit;

use embrasure::Frame;
use embrasure::host::{HostDepth, PassLayout, PassRole, Prepared, Renderer};

use crate::device::{Adopted, EmbRenderer, msaa, present};
use crate::error::{EmbResult, Result, guard, invalid};
use crate::fog::{EmbFogOverlay, overlay};
use crate::frame::{EmbCamera, EmbFrameDesc, camera};
use crate::handles::Exclusive;
use crate::pointers::{Choice, Growing, choice, or_default, put, read, read_all, slice};
use crate::prepared::{EmbPrepared, Ready};
use crate::vulkan::*;

/// What one of several passes through the same views is for.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmbPassRole {
    /// A depth prepass, a G-buffer, decals and the like. You are asked for `EMB_PHASE_OPAQUE`.
    Opaque = 0,
    /// The one pass in which the lit picture gets the portals' rims and faces. You are asked for that and the sky.
    Forward = 1,
    /// A later one, in which you are asked for `EMB_PHASE_BLENDED`. It closes the portals.
    Blended = 2,
}
// SAFETY: its variants count from zero.
unsafe impl Choice for EmbPassRole {
    const COUNT: u32 = 3;
}

/// A render pass of yours, or dynamic rendering. Embrasure writes the first colour attachment alone. It cannot
/// be multiview, since each eye sees its own portals.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbPassDesc {
    /// Its own `sizeof`.
    pub struct_size: u32,
    /// The format of each colour attachment.
    pub color_formats: *const VkFormat,
    /// How many there are.
    pub color_count: usize,
    /// The depth-stencil attachment's (none). A world needs depth, and an open portal a stencil.
    pub depth_stencil_format: VkFormat,
    /// The attachments' sample count (1).
    pub samples: u32,
    /// The render pass (dynamic rendering).
    pub render_pass: VkRenderPass,
    /// Its subpass.
    pub subpass: u32,
    /// The part of the attachments to draw in.
    pub area: VkRect2D,
    /// What it is for, in `emb_prepare_passes`.
    pub role: MaybeUninit<EmbPassRole>,
}
// SAFETY: it starts with its size, and any field may be zero.
unsafe impl Growing for EmbPassDesc {}

impl EmbPassDesc {
    unsafe fn layout(&self) -> Result<PassLayout> {
        // SAFETY: the caller's promise.
        Ok(PassLayout::new(unsafe { slice("color_formats", self.color_formats, self.color_count) }?)
            .depth_stencil(self.depth_stencil_format)
            .msaa(msaa(or_default(self.samples, 1))?)
            .render_pass(self.render_pass, self.subpass))
    }

    unsafe fn role(&self) -> Result<PassRole> {
        // SAFETY: the caller's promise.
        Ok(match unsafe { choice(self.role) }? {
            EmbPassRole::Opaque => PassRole::Opaque,
            EmbPassRole::Forward => PassRole::Forward,
            EmbPassRole::Blended => PassRole::Blended,
        })
    }
}

unsafe fn prepare_frame(
    renderer: EmbRenderer,
    frame: *const EmbFrameDesc,
    prepared: *mut EmbPrepared,
    prepare: impl FnOnce(&mut Renderer, &Frame<'_>) -> Result<Prepared>,
) -> EmbResult {
    // SAFETY: the caller's promise.
    let issue = |adopted: &mut Adopted| unsafe {
        let desc = read(frame)?;
        let ready =
            desc.locked(|frame, world| Ok(Ready::of_frame(prepare(&mut adopted.renderer, frame)?, world, desc.lamps)))?;
        Ok(ready.issue(renderer, adopted))
    };
    // SAFETY: as above.
    guard(|| unsafe { put(prepared, || renderer.with(issue)) })
}

/// Plans a frame for `pass`, and records its uploads, compute work and shadows. `commands` is recording, outside any
/// pass, and runs before that one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_prepare(
    renderer: EmbRenderer,
    commands: VkCommandBuffer,
    frame: *const EmbFrameDesc,
    pass: *const EmbPassDesc,
    prepared: *mut EmbPrepared,
) -> EmbResult {
    // SAFETY: the caller's promise.
    unsafe {
        prepare_frame(renderer, frame, prepared, |renderer, frame| {
            let pass = read(pass)?;
            Ok(renderer.prepare(present("the VkCommandBuffer", commands)?, frame, pass.layout()?, pass.area)?)
        })
    }
}

/// As `emb_prepare`, for an engine that goes through the same views in several passes, such as a deferred one. They
/// share one area and one depth-stencil attachment, and each is recorded with `emb_draw_pass`.
///
/// The first opens the portals, and they stay open until a blended one. Meanwhile the depth goes on through them, and
/// the stencil holds the `id` of the view that owns each sample, so there are at most 256 views. The frame's canvas is
/// prepared for the last pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_prepare_passes(
    renderer: EmbRenderer,
    commands: VkCommandBuffer,
    frame: *const EmbFrameDesc,
    passes: *const EmbPassDesc,
    pass_count: usize,
    prepared: *mut EmbPrepared,
) -> EmbResult {
    // SAFETY: the caller's promise.
    unsafe {
        prepare_frame(renderer, frame, prepared, |renderer, frame| {
            let passes = read_all(passes, pass_count)?;
            let area = passes.first().map(|pass| pass.area).unwrap_or_default();
            if passes.iter().any(|pass| pass.area != area) {
                return Err(invalid("the passes must all have one area"));
            }
            let passes: Vec<_> = passes.iter().map(|pass| Ok((pass.role()?, pass.layout()?))).collect::<Result<_>>()?;
            Ok(renderer.prepare_passes(present("the VkCommandBuffer", commands)?, frame, &passes, area)?)
        })
    }
}

/// As `emb_prepare`, for fog over whatever you drew through `camera`, with no change to your shaders. It is drawn in a
/// later pass, which does not write that depth. `depth` is a view of the depth aspect alone, with as many samples as
/// the pass, and is then in `depth_layout`. A portal is fogged as the surface that it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emb_prepare_fog(
    renderer: EmbRenderer,
    commands: VkCommandBuffer,
    fog: *const EmbFogOverlay,
    camera: *const EmbCamera,
    depth: VkImageView,
    depth_layout: VkImageLayout,
    pass: *const EmbPassDesc,
    prepared: *mut EmbPrepared,
) -> EmbResult {
    // SAFETY: the caller's promise.
    let prepare = |adopted: &mut Adopted| unsafe {
        let (commands, (_, fog)) = (present("the VkCommandBuffer", commands)?, overlay(fog)?);
        let depth = HostDepth::new(present("the depth's VkImageView", depth)?, depth_layout);
        let (pass, camera) = (read(pass)?, self::camera(camera)?);
        let made = adopted.renderer.prepare_fog(commands, &fog, &camera, depth, pass.layout()?, pass.area)?;
        Ok(Ready::of_fog(made).issue(renderer, adopted))
    };
    // SAFETY: the caller's promise.
    guard(|| unsafe { put(prepared, || renderer.with(prepare)) })
}
